/* Other names of P1: D, D4, and "one of D1 to D8" (P2, P4), since each of those implies D4. */
#include "claim_support.h"

/* clang-format off */
static const struct gc_condition conditions[] = {
    {"P2", GC_CONTINUOUS, &gc_monotone, gc_build_slopes, &gc_diagonal_test,
     "one of D1 to D8 holds", GC_STABLE, {"P1"}, .implied_by = "P1"},
    {"P4", GC_CONTINUOUS, &gc_clipping, gc_build_slopes, &gc_diagonal_test,
     "one of D1 to D8 holds", GC_STABLE, {"P3"}, .implied_by = "P3"},
    {"D", GC_CONTINUOUS, &gc_monotone, gc_build_slopes, &gc_diagonal_test,
     GC_DEFINITE_WORDS("A/L - W"), GC_STABLE, {"P1"}, .implied_by = "P1"},
    {"D4", GC_CONTINUOUS, &gc_monotone, gc_build_slopes, &gc_diagonal_test,
     GC_DEFINITE_WORDS("A/L - W"), GC_STABLE, {"P1"}, .implied_by = "P1"},
};
/* clang-format on */

bool gc_is_any_of(const struct gc_condition *condition)
{
    return GC_IS_ONE_OF(condition, "P2", "P4");
}

const struct gc_claim_kind gc_claim_equivalents = {conditions, GC_COUNT(conditions)};
