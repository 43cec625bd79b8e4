/*
 * The exact product of two matrices. Each row of A and column of B is scaled to integers, which are
 * cut into signed pieces so short that a whole dot product of pieces fits 128 bits.
 */
#include "claim_form.h"

#include <stdlib.h>
#include <string.h>

__extension__ typedef __int128 wide;
__extension__ typedef unsigned __int128 unsigned_wide;

enum { FEW_PRODUCTS = 3 }; /* for each entry of the result: so few do not repay the cutting */

enum { COPY_WORK = 10 };

/* Entry k of row i is the sum of piece[p * length + k] 2^(p bits) over p < count, over c_i. */
struct cut_rows {
    size_t n;
    struct cut_row {
        size_t count, length;
        int64_t *piece;
        struct gc_number c;
    } * row;
};

static void cut_rows_clear(struct cut_rows *rows)
{
    for (size_t i = 0; i < rows->n; i++) {
        free(rows->row[i].piece);
        gc_number_clear(&rows->row[i].c);
    }
    free(rows->row);
}

/* With `spread`, entry k is that of column k, and otherwise the k-th that is stored. */
static bool cut(struct gc_check *check, struct cut_rows *out, const struct gc_matrix *A, int bits,
                bool spread)
{
    GC_SCOPED(gc_integers) z = gc_integers_new(A->columns + 1);
    mpz_ptr piece = z.at[A->columns];
    uint64_t total = 0;
    *out = (struct cut_rows){A->rows, gc_allocate(A->rows, sizeof *out->row)};
    for (size_t i = 0; i < A->rows; i++) {
        struct cut_row *row = &out->row[i];
        struct gc_vector x = {A->start[i + 1] - A->start[i], A->value + A->start[i]};
        row->count = (gc_scale_to_integers(check, z.at, &row->c, x, NULL) + bits - 1) / bits;
        row->length = spread ? A->columns : x.n;
        total += row->count * row->length;
        if (check->over_limit || !gc_afford_table(check, total, sizeof *row->piece) ||
            !gc_afford(check, row->count * row->length, row->count))
            return false;
        row->piece = gc_allocate(row->count * row->length, sizeof *row->piece);
        for (size_t k = 0; k < x.n; k++) {
            int64_t *place = row->piece + (spread ? A->index[A->start[i] + k] : k);
            for (; mpz_sgn(z.at[k]) != 0; place += row->length) {
                mpz_tdiv_r_2exp(piece, z.at[k], bits);
                mpz_tdiv_q_2exp(z.at[k], z.at[k], bits);
                *place = mpz_get_si(piece);
            }
        }
    }
    return true;
}

static wide dot(const int64_t *x, const uint32_t *index, size_t count, const int64_t *y)
{
    wide even = 0, odd = count % 2 ? (wide)x[count - 1] * y[index[count - 1]] : 0;
    for (size_t k = 1; k < count; k += 2) {
        even += (wide)x[k - 1] * y[index[k - 1]];
        odd += (wide)x[k] * y[index[k]];
    }
    return even + odd;
}

static void add_wide(mpz_ptr sum, wide x)
{
    unsigned_wide size = x < 0 ? -x : x;
    const mp_limb_t limbs[] = {(mp_limb_t)size, (mp_limb_t)(size >> 64)};
    mpz_add(sum, sum, mpz_roinit_n((mpz_t){0}, limbs, x < 0 ? -2 : 2));
}

/* By Horner's rule in 2^bits, over the pairs of pieces p and q with p + q = level. */
static void multiply_rows(mpz_ptr sum, const struct cut_row *a, const uint32_t *index,
                          const struct cut_row *b, int bits)
{
    mpz_set_ui(sum, 0);
    for (size_t level = a->count + b->count - 1; level-- > 0;) {
        mpz_mul_2exp(sum, sum, bits);
        for (size_t p = level < b->count ? 0 : level - b->count + 1; p <= level && p < a->count;
             p++)
            add_wide(sum, dot(a->piece + p * a->length, index, a->length,
                              b->piece + (level - p) * b->length));
    }
}

/* out = A C'. The work follows the stored entries of A. */
static bool multiply(struct gc_check *check, struct gc_matrix *out, const struct gc_matrix *A,
                     const struct gc_matrix *C)
{
    int bits = (63 + __builtin_clzll(A->columns)) / 2; /* columns 2^(2 bits) < 2^127 */
    GC_SCOPED(cut_rows) left = {0}, right = {0};
    GC_SCOPED(gc_integers) sum = gc_integers_new(1);
    GC_SCOPED(gc_number) x = {0}, c = {0};
    gc_matrix_init(out, C->rows);
    if (!cut(check, &left, A, bits, false) || !cut(check, &right, C, bits, true))
        return false;
    for (uint64_t i = 0, words = 0; i < A->rows; i++) {
        const struct cut_row *a = &left.row[i];
        for (size_t j = 0; j < C->rows && a->length > 0; j++) {
            const struct cut_row *b = &right.row[j];
            uint64_t length = a->count + b->count + gc_number_words(&a->c) + gc_number_words(&b->c);
            if (!gc_afford(check, a->count * b->count, a->length + length) ||
                !gc_afford(check, 4 * length, length))
                return false;
            multiply_rows(*sum.at, a, A->index + A->start[i], b, bits);
            if (mpz_sgn(*sum.at) == 0)
                continue;
            if (!gc_afford_table(check, words += length + 10, 8))
                return false;
            gc_number_set_mpz(&x, *sum.at);
            gc_number_multiply(&c, &a->c, &b->c);
            gc_number_divide(&x, &x, &c);
            gc_matrix_push(out, j, &x);
        }
        gc_matrix_end_row(out);
    }
    return true;
}

static bool is_plain_one(const struct gc_number *x)
{
    return memcmp(x, &gc_one, sizeof *x) == 0;
}

void gc_accumulate(struct gc_check *check, struct gc_number *sum, const struct gc_number *a,
                   const struct gc_number *b, struct gc_number *scratch)
{
    if (gc_number_sign(a) == 0 || gc_number_sign(b) == 0)
        return;
    const struct gc_number *other = is_plain_one(a) ? b : is_plain_one(b) ? a : NULL;
    if (!other || gc_number_sign(sum) != 0)
        gc_add_product(check, sum, a, b, scratch);
    else if (gc_afford(check, gc_number_words(other) + COPY_WORK, 1))
        gc_number_copy(sum, other);
}

/* Row by row, one product of entries at a time. */
static bool multiply_sparse(struct gc_check *check, struct gc_matrix *out,
                            const struct gc_matrix *A, const struct gc_matrix *B)
{
    GC_SCOPED(gc_vector) row = {B->columns, gc_allocate(B->columns, sizeof gc_zero)};
    GC_SCOPED(gc_number) scratch = {0};
    gc_matrix_init(out, B->columns);
    for (uint64_t i = 0, words = 0; i < A->rows && gc_afford(check, B->columns, 1); i++) {
        for (size_t k = A->start[i]; k < A->start[i + 1] && !check->over_limit; k++) {
            for (size_t p = B->start[A->index[k]]; p < B->start[A->index[k] + 1]; p++)
                gc_accumulate(check, &row.at[B->index[p]], &A->value[k], &B->value[p], &scratch);
        }
        for (size_t j = 0; j < B->columns; j++) {
            if (gc_number_sign(&row.at[j]) == 0)
                continue;
            if (!gc_afford_table(check, words += gc_number_words(&row.at[j]) + 10, 8))
                return false;
            gc_matrix_push(out, j, &row.at[j]);
            gc_number_clear(&row.at[j]);
        }
        gc_matrix_end_row(out);
    }
    return !check->over_limit;
}

bool gc_matrix_product(struct gc_check *check, struct gc_matrix *out, const struct gc_matrix *A,
                       const struct gc_matrix *B)
{
    uint64_t products = 0;
    for (size_t k = 0; k < A->nonzeros; k++)
        products += B->start[A->index[k] + 1] - B->start[A->index[k]];
    if (products <= FEW_PRODUCTS * A->rows * B->columns)
        return multiply_sparse(check, out, A, B);
    GC_SCOPED(gc_matrix) columns = {0}, transpose = {0};
    gc_matrix_transpose(&columns, B);
    if (A->nonzeros / A->rows <= 2 * (B->nonzeros / B->columns))
        return multiply(check, out, A, &columns);
    bool done = multiply(check, &transpose, &columns, A); /* B is the sparser factor */
    gc_matrix_transpose(out, &transpose);
    return done;
}
