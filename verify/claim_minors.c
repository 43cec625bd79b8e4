/* C1 and H: no principal minor of B is 0. With blocks, each is a product of the blocks' minors. */
#include "claim_support.h"

#include <stdlib.h>

__extension__ typedef unsigned __int128 wide;

enum { PRIME_BITS = 61 };
static const uint64_t prime = (1ULL << PRIME_BITS) - 1;

/* x modulo the prime, for x < 2 prime^2. Since 2^61 leaves 1, the high bits add to the low ones. */
static uint64_t residue(wide x)
{
    uint64_t sum = ((uint64_t)x & prime) + (uint64_t)(x >> PRIME_BITS);
    sum = (sum & prime) + (sum >> PRIME_BITS);
    return sum >= prime ? sum - prime : sum;
}

/*
 * Whether no principal minor of R, from row `first` on, is 0 modulo the prime. The next table gets
 * the Schur complement of a pivot times that pivot, which leaves each minor 0 or not.
 */
static bool residues_nonzero(uint64_t *R, size_t n, size_t first)
{
    for (size_t k = first; k < n; k++) {
        if (R[k * n + k] == 0)
            return false;
        for (size_t i = k + 1; i < n; i++) {
            for (size_t j = k + 1; j < n; j++)
                R[n * n + i * n + j] = residue((wide)R[i * n + j] * R[k * n + k] +
                                               (wide)(prime - R[i * n + k]) * R[k * n + j]);
        }
        if (k + 1 < n && !residues_nonzero(R + n * n, n, k + 1))
            return false;
    }
    return true;
}

/*
 * A holds the minors that border `previous`, the nonzero minor of a set S of rows below `first`.
 * Checks the minor of S with each nonempty set of rows from `first` on. Deeper calls use the
 * tables that follow A. On failure, the rows added to S are appended to `singular`.
 *
 * By Sylvester's identity, those minors are the principal minors of A over powers of `previous`.
 * An integer with a nonzero residue is not 0, so the tables R settle most calls at once.
 */
static bool minors_nonzero(mpz_t *A, uint64_t *R, size_t n, size_t first, mpz_srcptr previous,
                           struct gc_indices *singular)
{
    for (size_t i = first; i < n; i++) {
        for (size_t j = first; j < n; j++)
            R[i * n + j] = mpz_fdiv_ui(A[i * n + j], prime);
    }
    if (residues_nonzero(R, n, first))
        return true;
    for (size_t k = first; k < n; k++) {
        bool nonzero = mpz_sgn(A[k * n + k]) != 0;
        if (nonzero)
            gc_bareiss_step(A + n * n, A, n, k, previous);
        if (!nonzero || !minors_nonzero(A + n * n, R, n, k + 1, A[k * n + k], singular)) {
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
    uint64_t *residues = gc_allocate(tables.n, sizeof *residues);
    bool nonzero = minors_nonzero(tables.at, residues, n, 0, NULL, singular);
    free(residues);
    return nonzero || gc_fail(&check->why, "a principal minor is 0");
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
