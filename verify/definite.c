/* Definiteness by exact LDL' in GMP's integers, and by dominance. */
#include "pencil.h"

#include <stdlib.h>

struct gc_integers gc_integers_new(size_t n)
{
    struct gc_integers integers = {n, gc_allocate(n, sizeof(mpz_t))};
    for (size_t k = 0; k < n; k++)
        mpz_init(integers.at[k]);
    return integers;
}

void gc_integers_clear(struct gc_integers *integers)
{
    for (size_t k = 0; k < integers->n; k++)
        mpz_clear(integers->at[k]);
    free(integers->at);
}

uint64_t gc_scale_to_integers(struct gc_check *check, mpz_t *out, struct gc_number *c,
                              struct gc_vector x, const uint32_t *place)
{
    GC_SCOPED(gc_number) product = {0};
    uint64_t longest = 1;
    gc_number_copy(c, &gc_one);
    for (size_t k = 0; k < x.n && !check->over_limit; k++) {
        uint64_t words = gc_number_words(&x.at[k]);
        gc_afford(check, 10 * (words + 3), words + gc_number_words(c));
        gc_number_cover_denominator(c, &x.at[k]);
    }
    for (size_t k = 0, words = 0; k < x.n && !check->over_limit; k++) {
        mpz_ptr z = out[place ? place[k] : k];
        gc_number_multiply(&product, c, &x.at[k]);
        gc_number_floor(z, &product, 0);
        longest = mpz_sizeinbase(z, 2) > longest ? mpz_sizeinbase(z, 2) : longest;
        gc_afford(check, mpz_size(z), mpz_size(z));
        gc_afford_table(check, words += mpz_size(z), 8);
    }
    return check->over_limit ? 0 : longest;
}

bool gc_afford_bareiss(struct gc_check *check, uint64_t entries, uint64_t bits)
{
    uint64_t words = bits / 128 + 10; /* of a minor of half the rows, with the overhead */
    return gc_afford(check, entries, words >> 31 ? UINT64_MAX : words * words);
}

/*
 * One step of Bareiss on an n x n table: `out`, which may be A, gets the entries below and right of
 * the pivot (k, k). If those of A are the minors that border a principal minor `previous`, those of
 * `out` are the minors that border the pivot, by Sylvester's identity; so the division is exact.
 */
void gc_bareiss_step(mpz_t *out, mpz_t *A, size_t n, size_t k, mpz_srcptr previous)
{
    for (size_t i = k + 1; i < n; i++) {
        for (size_t j = k + 1; j < n; j++) {
            mpz_mul(out[i * n + j], A[i * n + j], A[k * n + k]);
            mpz_submul(out[i * n + j], A[i * n + k], A[k * n + j]);
            if (previous)
                mpz_divexact(out[i * n + j], out[i * n + j], previous);
        }
    }
}

/*
 * Scaling a row by a positive factor changes the sign of no minor, so the pivots of LDL' have the
 * signs of the entries (k, k). M is positive definite iff all are > 0; and semidefinite iff all are
 * >= 0 and each zero pivot has a zero row, which is passed over.
 */
static bool check_exact(struct gc_check *check, struct gc_symmetric *M, bool semidefinite)
{
    uint64_t n = M->order, bits = 0, entries = n >> 20 ? UINT64_MAX : n * n * n / 3 + 1;
    if (!gc_afford_bareiss(check, entries, n) || !gc_afford_table(check, n * n, 3 * sizeof(mpz_t)))
        return false;
    GC_SCOPED(gc_integers) A = gc_integers_new(n * n);
    GC_SCOPED(gc_number) c = {0};
    for (size_t i = 0; i < n && !check->over_limit && M->make(check, M, i, n); i++) {
        struct gc_vector row = {M->count, M->value.at};
        bits += gc_scale_to_integers(check, A.at + i * n, &c, row, M->column);
        gc_afford_table(check, n * n, bits / 16);
    }
    if (check->over_limit || !gc_afford_bareiss(check, entries, bits))
        return false;
    mpz_srcptr previous = NULL;
    for (size_t k = 0; k < n; k++) {
        size_t j = k;
        while (j < n && mpz_sgn(A.at[k * n + j]) == 0)
            j++;
        if (semidefinite && j == n)
            continue;
        if (mpz_sgn(A.at[k * n + k]) <= 0)
            return gc_fail(&check->why, "pivot %zu of M is not positive", k + 1);
        gc_bareiss_step(A.at, A.at, n, k, previous);
        previous = A.at[k * n + k];
    }
    return true;
}

/* If u > 0 and M_ii u_i > sum of |M_ij| u_j, Gershgorin's discs of U^-1 M U lie right of 0. */
static bool check_dominance(struct gc_check *check, struct gc_symmetric *M,
                            const struct gc_vector *u, bool semidefinite)
{
    GC_SCOPED(gc_number) sum = {0}, scratch = {0};
    for (size_t i = 0; i < M->order && M->make(check, M, i, M->order); i++) {
        gc_number_set_zero(&sum);
        for (size_t p = 0; p < M->count; p++) {
            if (M->column[p] != i && gc_number_sign(&M->value.at[p]) > 0)
                gc_number_negate(&M->value.at[p]);
            if (!gc_add_product(check, &sum, &M->value.at[p], &u->at[M->column[p]], &scratch))
                return false;
        }
        if (gc_number_sign(&sum) < (semidefinite ? 0 : 1))
            return gc_fail(&check->why, "row %zu of M is not diagonally dominant", i + 1);
    }
    return !check->over_limit;
}

bool gc_check_definite(struct gc_check *check, struct gc_symmetric *M, const struct gc_block *block,
                       bool semidefinite)
{
    size_t weight_count = block->method == GC_DOMINANCE ? M->order : 0;
    if (!gc_vector_positive(&block->weights, weight_count, "u", &check->why))
        return false;
    if (block->method == GC_EXACT || check->exact)
        return check_exact(check, M, semidefinite);
    if (block->method == GC_DOMINANCE)
        return check_dominance(check, M, &block->weights, semidefinite);
    return gc_check_rounded(check, M);
}
