/* D5: some Gamma makes sym(Gamma B) positive semidefinite, for B = -W. */
#include "claim_support.h"

bool gc_check_semidefinite_blocks(struct gc_check *check, const struct gc_matrix *B,
                                  const struct gc_proof *proof)
{
    struct gc_pencil pencil = gc_diagonal_pencil(B);
    GC_SCOPED(gc_vector) gamma = {0};
    return gc_gather_gamma(&gamma, B->rows, proof, &check->why) &&
           gc_check_pencil(check, &pencil, 0, &gamma, proof, true);
}

/* Semidefinite blocks have no room for the entries between them, so there must be one. */
static bool holds(struct gc_check *check, const struct gc_matrix *B, const struct gc_proof *proof)
{
    return gc_check_one_block(check, proof) && gc_check_semidefinite_blocks(check, B, proof);
}

/* If diag(BX) <= 0 has a negative entry, then trace(MX) < 0 for every Gamma. */
static bool fails(struct gc_check *check, const struct gc_matrix *B, const struct gc_proof *proof)
{
    GC_SCOPED(gc_vector) s = {0};
    if (!gc_check_witness(check, B, proof, true, &s))
        return false;
    return gc_number_sign(gc_vector_extreme(&s, -1)) < 0 ||
           gc_fail(&check->why, "the vectors do not make trace(MX) negative");
}

const struct gc_test gc_semidefinite_test = {holds, fails};

/* clang-format off */
static const struct gc_condition conditions[] = {
    {"D5", GC_CONTINUOUS, &gc_monotone, gc_build_negated, &gc_semidefinite_test,
     "some positive diagonal Γ makes sym(ΓW) negative semidefinite", GC_STABLE, {"P1"}},
};
/* clang-format on */

const struct gc_claim_kind gc_claim_semidefinite = {conditions, GC_COUNT(conditions)};
