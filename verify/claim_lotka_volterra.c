/* Lotka-Volterra systems: the diagonal test of B = -W. */
#include "claim_support.h"

static const struct gc_activations none = {GC_BIT(GC_NO_ACTIVATION), "no activation"};

/* clang-format off */
static const struct gc_condition conditions[] = {
    {"lotka-volterra", GC_BIT(GC_LOTKA_VOLTERRA), &none, gc_build_negated, &gc_diagonal_test,
     GC_DEFINITE_WORDS("-W"), GC_BIT(GC_POSITIVE_ATTRACTOR),
     "exactly one x* ≥ 0 has r + Wx* ≤ 0 and x*_i (r + Wx*)_i = 0; "
     "it is stable within x ≥ 0 and attracts every positive start"},
};
/* clang-format on */

const struct gc_claim_kind gc_claim_lotka_volterra = {conditions, GC_COUNT(conditions)};
