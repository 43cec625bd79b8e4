/* The conditions with Gamma = I: sym(B) itself is positive definite. */
#include "claim_support.h"

static bool holds(struct gc_check *check, const struct gc_matrix *B, const struct gc_proof *proof)
{
    if (!gc_check_one_block(check, proof))
        return false;
    if (!gc_vector_is_ones(&proof->blocks->gamma))
        return gc_fail(&check->why, "this condition allows only Γ = I");
    return gc_diagonal_test.holds(check, B, proof);
}

static bool fails(struct gc_check *check, const struct gc_matrix *B, const struct gc_proof *proof)
{
    return gc_check_trace(check, B, proof, &gc_ones, false);
}

const struct gc_test gc_identity_test = {holds, fails};

/* B = (min a_i/L_i) I - W. */
static void build_least_slope(struct gc_goal *goal)
{
    GC_SCOPED(gc_vector) d = {0};
    gc_build_diagonal(&d, &goal->network, GC_ALPHA);
    struct gc_number least = *gc_vector_extreme(&d, -1); /* borrowed */
    gc_network_matrix(&goal->B, &(struct gc_vector){1, &least}, -1, &goal->network);
}

static const struct gc_activations projection = {GC_BIT(GC_PROJECTION),
                                                 "the activation projection"};
static const struct gc_activations with_alpha = {
    GC_NONDECREASING | GC_BIT(GC_DECLARED) | GC_BIT(GC_PROJECTION),
    "a monotone activation, a projection or a declared alpha", GC_ALPHA};

/* clang-format off */
static const struct gc_condition conditions[] = {
    {"theorem-5", GC_CONTINUOUS, &projection, gc_build_slopes, &gc_identity_test,
     "A/L - sym(W) is positive definite", GC_STABLE, {"C2"}},
    {"li-chen", GC_CONTINUOUS, &gc_monotone, gc_build_slopes, &gc_identity_test,
     "A/L - sym(W) is positive definite", GC_STABLE, {"P1", "C2"}},
    {"li-chen-corollary", GC_CONTINUOUS, &gc_monotone, build_least_slope, &gc_identity_test,
     "every eigenvalue of sym(W) is below every a_i/L_i", GC_STABLE, {"li-chen"}},
    {"C2", GC_CONTINUOUS, &with_alpha, gc_build_slopes, &gc_identity_test,
     "Aα - sym(W) is positive definite", GC_ONE_AT_MOST, {"C4"}},
    {"C3", GC_PLAIN, &gc_with_beta, gc_build_beta, &gc_identity_test,
     "sym(W) - Aβ is positive definite", GC_ONE_AT_MOST, {"C5"}},
    {"H4", GC_CONTINUOUS, &gc_box, gc_build_signed, &gc_identity_test,
     "A/L - sym(W) is positive or negative definite", GC_FEW, {"H"}},
};
/* clang-format on */

const struct gc_claim_kind gc_claim_identity = {conditions, GC_COUNT(conditions)};
