/* C1 and H: no principal minor of B is 0. With blocks, each is a product of the blocks' minors. */
#include "claim_support.h"

/*
 * A holds the minors that border `previous`, the nonzero minor of a set S of rows below `first`.
 * Checks the minor of S with each nonempty set of rows from `first` on. Deeper calls use the
 * tables that follow A. On failure, the rows added to S are appended to `singular`.
 */
static bool minors_nonzero(mpz_t *A, size_t n, size_t first, mpz_srcptr previous,
                           struct gc_indices *singular)
{
    for (size_t k = first; k < n; k++) {
        bool nonzero = mpz_sgn(A[k * n + k]) != 0;
        if (nonzero)
            gc_bareiss_step(A + n * n, A, n, k, previous);
        if (!nonzero || !minors_nonzero(A + n * n, n, k + 1, A[k * n + k], singular)) {
            if (singular)
                gc_indices_push(singular, k);
            return false;
        }
    }
    return true;
}

bool gc_check_minors(struct gc_check *check, const struct gc_matrix *B, struct gc_indices *singular)
{
    size_t n = B->rows;
    uint64_t bits = 0, entries = n < 60 ? 6ULL << n : UINT64_MAX / 2;
    if (!gc_afford_bareiss(check, entries, 0))
        return false;
    GC_SCOPED(gc_integers) tables = gc_integers_new(n * n * (n + 1));
    GC_SCOPED(gc_number) factor = {0}; /* scaling a row leaves each minor 0 or not */
    for (size_t i = 0; i < n && !check->over_limit; i++) {
        struct gc_vector row = {B->start[i + 1] - B->start[i], B->value + B->start[i]};
        bits +=
            gc_scale_to_integers(check, tables.at + i * n, &factor, row, B->index + B->start[i]);
        gc_afford_table(check, n, bits / 8);
    }
    if (check->over_limit || !gc_afford_bareiss(check, 2 * entries, bits))
        return false;
    return minors_nonzero(tables.at, n, 0, NULL, singular) ||
           gc_fail(&check->why, "a principal minor is 0");
}

static bool holds(struct gc_check *check, const struct gc_matrix *B, const struct gc_proof *proof)
{
    if (!gc_check_triangular(check, B, proof))
        return false;
    GC_SCOPED(gc_indices) place = {B->rows, gc_allocate(B->rows, sizeof(uint32_t))};
    for (size_t b = 0; b < proof->block_count; b++) {
        const struct gc_block *block = &proof->blocks[b];
        if (block->method != GC_MINORS)
            return gc_fail(&check->why, "the method %s does not show this condition",
                           gc_method_names[block->method]);
        if (!gc_vector_positive(&block->gamma, 0, "Γ", &check->why) ||
            !gc_vector_positive(&block->weights, 0, "u", &check->why))
            return false;
        GC_SCOPED(gc_matrix) cut = {0};
        gc_matrix_select(&cut, B, &block->members, place.at);
        if (!gc_check_minors(check, &cut, NULL))
            return gc_fail(&check->why, "block %zu: %s", b + 1, check->why.text);
    }
    return true;
}

/* For one vector v, s_i = d v_i (Bv)_i; so s = 0 makes B singular on the support of v. */
static bool fails(struct gc_check *check, const struct gc_matrix *B, const struct gc_proof *proof)
{
    GC_SCOPED(gc_vector) s = {0};
    if (proof->V.rows != 1)
        return gc_fail(&check->why, "the refutation has the wrong number or size of vectors");
    if (!gc_check_witness(check, B, proof, false, &s))
        return false;
    for (size_t i = 0; i < s.n; i++) {
        if (gc_number_sign(&s.at[i]) != 0)
            return gc_fail(&check->why, "entry %zu of diag(BX) is not 0", i + 1);
    }
    return true;
}

const struct gc_test gc_minors_test = {holds, fails};

/* clang-format off */
static const struct gc_condition conditions[] = {
    {"C1", GC_CONTINUOUS, &gc_box, gc_build_slopes, &gc_minors_test,
     "no principal minor of A/L - W is 0", GC_FEW, {"H"}},
    {"H", GC_CONTINUOUS, &gc_box, gc_build_slopes, &gc_minors_test,
     "no principal minor of A/L - W is 0", GC_FEW, {"C1"}, .implied_by = "P3"},
};
/* clang-format on */

const struct gc_claim_kind gc_claim_minors = {conditions, GC_COUNT(conditions)};
