/* D3: some Gamma makes sym(Gamma B) strictly diagonally dominant, and so positive definite. */
#include "claim_support.h"

static bool holds(struct gc_check *check, const struct gc_matrix *B, const struct gc_proof *proof)
{
    if (!gc_check_one_block(check, proof))
        return false;
    if (proof->blocks->method != GC_DOMINANCE)
        return gc_fail(&check->why, "the method %s does not show this condition",
                       gc_method_names[proof->blocks->method]);
    if (!gc_vector_is_ones(&proof->blocks->weights))
        return gc_fail(&check->why, "this condition allows only u = 1");
    bool exact = check->exact;
    check->exact = false; /* elimination would show less than dominance */
    bool dominant = gc_diagonal_test.holds(check, B, proof);
    check->exact = exact;
    return dominant;
}

/* Where no Gamma gives a definite matrix, none gives a dominant one. */
static bool fails(struct gc_check *check, const struct gc_matrix *B, const struct gc_proof *proof)
{
    return gc_check_witness(check, B, proof, true, NULL);
}

const struct gc_test gc_dominant_test = {holds, fails};

/* clang-format off */
static const struct gc_condition conditions[] = {
    {"D3", GC_CONTINUOUS, &gc_monotone, gc_build_slopes, &gc_dominant_test,
     "some positive diagonal Γ makes sym(Γ(A/L - W)) strictly diagonally dominant", GC_STABLE,
     {"P1"}},
};
/* clang-format on */

const struct gc_claim_kind gc_claim_dominant = {conditions, GC_COUNT(conditions)};
