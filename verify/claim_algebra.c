#include "claim_algebra.h"

#include <stdlib.h>

void gc_number_abs(struct gc_number *x)
{
    if (gc_number_sign(x) < 0)
        gc_number_negate(x);
}

void gc_number_add(struct gc_number *sum, const struct gc_number *x)
{
    GC_SCOPED(gc_number) opposite = {0};
    gc_number_copy(&opposite, x);
    gc_number_negate(&opposite);
    gc_number_difference(sum, sum, &opposite);
}

void gc_vector_copy(struct gc_vector *out, const struct gc_vector *v)
{
    gc_vector_clear(out);
    for (size_t i = 0; i < v->n; i++)
        gc_vector_push(out, &v->at[i]);
}

bool gc_vector_is_constant(const struct gc_vector *v)
{
    size_t i = 1;
    while (i < v->n && gc_number_compare(&v->at[i - 1], &v->at[i]) == 0)
        i++;
    return i >= v->n;
}

bool gc_vector_is_ones(const struct gc_vector *v)
{
    return gc_vector_is_constant(v) && gc_number_compare(gc_vector_entry(v, 0), &gc_one) == 0;
}

void gc_matrix_copy(struct gc_matrix *out, const struct gc_matrix *A)
{
    gc_matrix_init(out, A->columns);
    for (size_t i = 0; i < A->rows; i++) {
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++)
            gc_matrix_push(out, A->index[k], &A->value[k]);
        gc_matrix_end_row(out);
    }
}

struct gc_row_pair gc_row_pair(const struct gc_matrix *A, const struct gc_matrix *B, size_t i)
{
    return (struct gc_row_pair){A, B, i, .next_a = A->start[i], .next_b = B->start[i]};
}

bool gc_row_pair_next(struct gc_row_pair *pair)
{
    const struct gc_matrix *A = pair->A, *B = pair->B;
    size_t in_a = pair->next_a < A->start[pair->i + 1] ? A->index[pair->next_a] : SIZE_MAX;
    size_t in_b = pair->next_b < B->start[pair->i + 1] ? B->index[pair->next_b] : SIZE_MAX;
    pair->j = in_a < in_b ? in_a : in_b;
    if (pair->j == SIZE_MAX)
        return false;
    pair->a = in_a == pair->j ? &A->value[pair->next_a++] : &gc_zero;
    pair->b = in_b == pair->j ? &B->value[pair->next_b++] : &gc_zero;
    return true;
}

void gc_matrix_sum(struct gc_matrix *out, const struct gc_matrix *A, int sign,
                   const struct gc_matrix *B)
{
    GC_SCOPED(gc_number) sum = {0};
    gc_matrix_init(out, A->columns);
    for (size_t i = 0; i < A->rows; i++) {
        for (struct gc_row_pair pair = gc_row_pair(A, B, i); gc_row_pair_next(&pair);) {
            gc_number_copy(&sum, pair.b);
            if (sign < 0)
                gc_number_negate(&sum);
            if (gc_number_sign(&sum) != 0)
                gc_number_add(&sum, pair.a);
            gc_matrix_push(out, pair.j, gc_number_sign(pair.b) == 0 ? pair.a : &sum);
        }
        gc_matrix_end_row(out);
    }
}

static int compare_keys(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

void gc_matrix_select(struct gc_matrix *out, const struct gc_matrix *A,
                      const struct gc_indices *members, uint32_t *place)
{
    uint64_t *keys = gc_allocate(members->n, sizeof *keys); /* new column, then place in the row */
    for (size_t p = 0; p < members->n; p++)
        place[members->at[p]] = (uint32_t)p + 1;
    gc_matrix_init(out, members->n);
    for (size_t p = 0; p < members->n; p++) {
        size_t first = A->start[members->at[p]], end = A->start[members->at[p] + 1], count = 0;
        bool ascending = true;
        for (size_t k = first; k < end; k++) {
            if (place[A->index[k]]) {
                keys[count] = (uint64_t)(place[A->index[k]] - 1) << 32 | (k - first);
                ascending = ascending && (count == 0 || keys[count - 1] < keys[count]);
                count++;
            }
        }
        if (!ascending)
            qsort(keys, count, sizeof *keys, compare_keys);
        for (size_t k = 0; k < count; k++)
            gc_matrix_push(out, keys[k] >> 32, &A->value[first + (uint32_t)keys[k]]);
        gc_matrix_end_row(out);
    }
    for (size_t p = 0; p < members->n; p++)
        place[members->at[p]] = 0;
    free(keys);
}

void gc_matrix_add_diagonal(struct gc_matrix *A, int sign, const struct gc_vector *d)
{
    GC_SCOPED(gc_matrix) D = {0}, old = *A;
    gc_matrix_diagonal(&D, old.rows, d);
    gc_matrix_sum(A, &old, sign, &D);
}

void gc_matrix_scale(struct gc_matrix *A, const struct gc_vector *left,
                     const struct gc_vector *right)
{
    GC_SCOPED(gc_number) product = {0};
    for (size_t i = 0; i < A->rows; i++) {
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++) {
            gc_number_multiply(&product, &A->value[k], left ? gc_vector_entry(left, i) : &gc_one);
            if (right)
                gc_number_multiply(&product, &product, gc_vector_entry(right, A->index[k]));
            gc_number_copy(&A->value[k], &product);
        }
    }
}

void gc_matrix_negate(struct gc_matrix *A)
{
    for (size_t k = 0; k < A->nonzeros; k++)
        gc_number_negate(&A->value[k]);
}

void gc_matrix_abs(struct gc_matrix *A)
{
    for (size_t k = 0; k < A->nonzeros; k++)
        gc_number_abs(&A->value[k]);
}

void gc_comparison_matrix(struct gc_matrix *B, bool diagonal_too)
{
    for (size_t i = 0; i < B->rows; i++) {
        for (size_t k = B->start[i]; k < B->start[i + 1]; k++) {
            if (B->index[k] != i || diagonal_too)
                gc_number_abs(&B->value[k]);
            if (B->index[k] != i)
                gc_number_negate(&B->value[k]);
        }
    }
}

void gc_matrix_join(struct gc_matrix *out, struct gc_matrix quarter[4], size_t n)
{
    gc_matrix_init(out, 2 * n);
    for (size_t i = 0; i < 2 * n; i++) {
        for (size_t side = 0; side < 2; side++) {
            const struct gc_matrix *A = &quarter[i / n * 2 + side];
            for (size_t k = A->rows ? A->start[i % n] : 0; A->rows && k < A->start[i % n + 1]; k++)
                gc_matrix_push(out, side * n + A->index[k], &A->value[k]);
        }
        gc_matrix_end_row(out);
    }
    for (int k = 0; k < 4; k++)
        gc_matrix_clear(&quarter[k]);
}

bool gc_has_positive_off_diagonal(const struct gc_matrix *B)
{
    for (size_t i = 0; i < B->rows; i++) {
        for (size_t k = B->start[i]; k < B->start[i + 1]; k++) {
            if (B->index[k] != i && gc_number_sign(&B->value[k]) > 0)
                return true;
        }
    }
    return false;
}
