/* Fraction-free elimination in GMP's integers: exact LDL', and all principal minors. */
#include "check.h"

#include <stdlib.h>

/*
 * Fills a zeroed n x n table with the rows of A, each scaled to integers by a positive factor,
 * which changes the sign of no minor. Adds the length in bits of each row's longest to *bits.
 */
static bool fill_integers(struct gc_check *check, mpz_t *table, const struct gc_matrix *A,
                          uint64_t *bits)
{
    size_t n = A->rows;
    mpz_t *row = gc_integers_new(n);
    struct gc_number factor = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < n; i++) {
        size_t first = A->start[i], count = A->start[i + 1] - first, longest = 1;
        ok = gc_integer_row(check, row, &factor, A, i);
        for (size_t k = 0; ok && k < count; k++) {
            longest = mpz_sizeinbase(row[k], 2) > longest ? mpz_sizeinbase(row[k], 2) : longest;
            mpz_swap(table[i * n + A->index[first + k]], row[k]);
        }
        *bits += longest;
        ok = ok && gc_afford_table(check, gc_times(*bits / 8, n));
    }
    gc_integers_free(row, n);
    gc_number_clear(&factor);
    return ok;
}

/*
 * One step of Bareiss: `out` gets the entries below and right of the pivot (k, k). If the entries
 * of A are the minors that border a principal minor `previous`, those of `out` are the minors
 * that border the pivot, by Sylvester's identity; so the division is exact. `out` may be A.
 */
static void eliminate(mpz_t *out, mpz_t *A, size_t n, size_t k, mpz_srcptr previous)
{
    for (size_t i = k + 1; i < n; i++) {
        for (size_t j = k + 1; j < n; j++) {
            mpz_ptr entry = out[i * n + j];
            mpz_mul(entry, A[i * n + j], A[k * n + k]);
            mpz_submul(entry, A[i * n + k], A[k * n + j]);
            mpz_divexact(entry, entry, previous);
        }
    }
}

/*
 * The pivots of LDL' have the signs of the entries (k, k). M is positive definite iff all are
 * > 0; and semidefinite iff all are >= 0 and each zero pivot has a zero row, which is passed over.
 */
static bool pivots_pass(struct gc_check *check, mpz_t *A, size_t n, bool semidefinite)
{
    mpz_t one;
    mpz_srcptr previous = mpz_roinit_n(one, &gc_one.word, 1);
    for (size_t k = 0; k < n; k++) {
        if (mpz_sgn(A[k * n + k]) > 0) {
            eliminate(A, A, n, k, previous);
            previous = A[k * n + k];
            continue;
        }
        size_t j = k;
        while (j < n && mpz_sgn(A[k * n + j]) == 0)
            j++;
        if (!semidefinite || j < n)
            return gc_fail(&check->why, "M is not positive %sdefinite: pivot %zu is not positive",
                           semidefinite ? "semi" : "", k + 1);
    }
    return true;
}

static bool build_form(struct gc_check *check, struct gc_matrix *M, const struct gc_form *form)
{
    struct gc_number entry = {0}, scratch = {0};
    bool ok = true;
    gc_matrix_init(M, form->B->rows);
    for (size_t i = 0; i < form->B->rows; i++) {
        struct gc_row_pair pair = gc_row_pair(form->B, form->transpose, i);
        while (ok && gc_row_pair_next(&pair)) {
            ok = gc_form_entry(check, &entry, form, &pair, &scratch);
            gc_matrix_push(M, pair.j, &entry);
        }
        gc_matrix_end_row(M);
    }
    gc_number_clear(&entry);
    gc_number_clear(&scratch);
    return ok;
}

/* The work of one updated entry, for minors of half the rows of a matrix of so many bits. */
static uint64_t entry_work(uint64_t bits)
{
    return gc_times(bits / 128 + 10, bits / 128 + 10);
}

bool gc_check_exact(struct gc_check *check, const struct gc_form *form)
{
    size_t n = form->B->rows;
    uint64_t bits = 0, steps = gc_times(n * n, n) / 3 + 1;
    if (!gc_afford(check, gc_times(steps, entry_work(n))) ||
        !gc_afford_table(check, n * n * 3 * sizeof(mpz_t)))
        return false;
    struct gc_matrix M;
    mpz_t *table = gc_integers_new(n * n);
    bool ok = build_form(check, &M, form) && fill_integers(check, table, &M, &bits) &&
              gc_afford(check, gc_times(steps, entry_work(bits))) &&
              gc_afford_table(check, gc_times(bits / 16, n * n)) &&
              pivots_pass(check, table, n, form->semidefinite);
    gc_integers_free(table, n * n);
    gc_matrix_clear(&M);
    return ok;
}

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
            eliminate(A + n * n, A, n, k, previous);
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
    uint64_t bits = 0, steps = n < 60 ? 6ULL << n : UINT64_MAX;
    if (!gc_afford(check, gc_times(steps, entry_work(0))))
        return false;
    mpz_t one, *tables = gc_integers_new(n * n * (n + 1));
    bool ok = fill_integers(check, tables, B, &bits) &&
              gc_afford(check, gc_times(steps, 2 * entry_work(bits))) &&
              (minors_nonzero(tables, n, 0, mpz_roinit_n(one, &gc_one.word, 1), singular) ||
               gc_fail(&check->why, "a principal minor is 0"));
    gc_integers_free(tables, n * n * (n + 1));
    return ok;
}
