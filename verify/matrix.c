#include "matrix.h"

#include <stdlib.h>

void gc_vector_push(struct gc_vector *v, const struct gc_number *x)
{
    struct gc_number copy = {0};
    gc_number_copy(&copy, x);
    v->at = gc_grow(v->at, v->n, sizeof *v->at);
    v->at[v->n++] = copy;
}

void gc_vector_copy(struct gc_vector *out, const struct gc_vector *v)
{
    gc_vector_clear(out);
    for (size_t i = 0; i < v->n; i++)
        gc_vector_push(out, &v->at[i]);
}

static void free_numbers(struct gc_number *numbers, size_t count)
{
    for (size_t k = 0; k < count; k++) {
        if (numbers[k].is_big)
            gc_number_clear(&numbers[k]);
    }
    free(numbers);
}

void gc_vector_clear(struct gc_vector *v)
{
    free_numbers(v->at, v->n);
    *v = (struct gc_vector){0};
}

const struct gc_number *gc_vector_entry(const struct gc_vector *v, size_t i)
{
    return v->n == 0 ? &gc_one : &v->at[v->n == 1 ? 0 : i];
}

const struct gc_number *gc_vector_extreme(const struct gc_vector *v, int sign)
{
    const struct gc_number *best = gc_vector_entry(v, 0);
    for (size_t i = 1; i < v->n; i++) {
        if (gc_number_compare(&v->at[i], best) == sign)
            best = &v->at[i];
    }
    return best;
}

bool gc_vector_is_constant(const struct gc_vector *v)
{
    return gc_vector_extreme(v, -1) == gc_vector_extreme(v, 1);
}

bool gc_vector_is_ones(const struct gc_vector *v)
{
    return gc_vector_is_constant(v) && gc_number_compare(gc_vector_entry(v, 0), &gc_one) == 0;
}

void gc_vector_combine(struct gc_vector *out, const struct gc_vector *a,
                       void (*operation)(struct gc_number *, const struct gc_number *,
                                         const struct gc_number *),
                       const struct gc_vector *b)
{
    struct gc_vector result = {0};
    struct gc_number x = {0};
    for (size_t i = 0; i == 0 || i < a->n || i < b->n; i++) {
        operation(&x, gc_vector_entry(a, i), gc_vector_entry(b, i));
        gc_number_reduce(&x);
        gc_vector_push(&result, &x);
    }
    gc_number_clear(&x);
    gc_vector_clear(out);
    *out = result;
}

size_t gc_vector_first_nonpositive(const struct gc_vector *v)
{
    size_t i = 0;
    while (i < v->n && gc_number_sign(&v->at[i]) > 0)
        i++;
    return i;
}

void gc_indices_push(struct gc_indices *list, size_t index)
{
    list->at = gc_grow(list->at, list->n, sizeof *list->at);
    list->at[list->n++] = (uint32_t)index;
}

void gc_matrix_init(struct gc_matrix *A, size_t columns)
{
    *A = (struct gc_matrix){.columns = columns,
                            .start = gc_allocate(1, sizeof *A->start),
                            .index = gc_allocate(1, sizeof *A->index)};
}

void gc_matrix_push(struct gc_matrix *A, size_t column, const struct gc_number *x)
{
    if (gc_number_sign(x) == 0)
        return;
    A->index = gc_grow(A->index, A->nonzeros, sizeof *A->index);
    A->value = gc_grow(A->value, A->nonzeros, sizeof *A->value);
    A->index[A->nonzeros] = (uint32_t)column;
    A->value[A->nonzeros] = x->is_big ? gc_zero : *x;
    if (x->is_big)
        gc_number_copy(&A->value[A->nonzeros], x);
    A->nonzeros++;
}

void gc_matrix_end_row(struct gc_matrix *A)
{
    A->start = gc_grow(A->start, ++A->rows, sizeof *A->start);
    A->start[A->rows] = A->nonzeros;
}

void gc_matrix_clear(struct gc_matrix *A)
{
    free_numbers(A->value, A->nonzeros);
    free(A->start);
    free(A->index);
    *A = (struct gc_matrix){0};
}

const struct gc_number *gc_matrix_entry(const struct gc_matrix *A, size_t i, size_t j)
{
    for (size_t low = A->start[i], high = A->start[i + 1]; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (A->index[middle] == j)
            return &A->value[middle];
        if (A->index[middle] < j)
            low = middle + 1;
        else
            high = middle;
    }
    return &gc_zero;
}

void gc_matrix_transpose(struct gc_matrix *out, const struct gc_matrix *A)
{
    *out = (struct gc_matrix){.rows = A->columns, .columns = A->rows, .nonzeros = A->nonzeros};
    out->start = gc_allocate(out->rows + 2, sizeof *out->start);
    out->index = gc_allocate(A->nonzeros, sizeof *out->index);
    out->value = gc_allocate(A->nonzeros, sizeof *out->value);
    for (size_t k = 0; k < A->nonzeros; k++)
        out->start[A->index[k] + 2]++;
    for (size_t j = 0; j < out->rows; j++)
        out->start[j + 2] += out->start[j + 1];
    /* start[j + 1] runs from the beginning of row j to its end. */
    for (size_t i = 0; i < A->rows; i++) {
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++) {
            size_t slot = out->start[A->index[k] + 1]++;
            out->index[slot] = (uint32_t)i;
            out->value[slot] = A->value[k].is_big ? gc_zero : A->value[k];
            if (A->value[k].is_big)
                gc_number_copy(&out->value[slot], &A->value[k]);
        }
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
    struct gc_number sum = {0};
    gc_matrix_init(out, A->columns);
    for (size_t i = 0; i < A->rows; i++) {
        for (struct gc_row_pair pair = gc_row_pair(A, B, i); gc_row_pair_next(&pair);) {
            gc_number_copy(&sum, pair.b);
            if (sign < 0)
                gc_number_negate(&sum);
            if (gc_number_sign(&sum) != 0)
                gc_number_add(&sum, pair.a);
            gc_matrix_push(out, pair.j, pair.b == &gc_zero ? pair.a : &sum);
        }
        gc_matrix_end_row(out);
    }
    gc_number_clear(&sum);
}

void gc_matrix_diagonal(struct gc_matrix *out, size_t n, const struct gc_vector *d)
{
    gc_matrix_init(out, n);
    for (size_t i = 0; i < n; i++) {
        gc_matrix_push(out, i, gc_vector_entry(d, i));
        gc_matrix_end_row(out);
    }
}

void gc_matrix_add_diagonal(struct gc_matrix *A, int sign, const struct gc_vector *d)
{
    struct gc_matrix D, sum;
    gc_matrix_diagonal(&D, A->rows, d);
    gc_matrix_sum(&sum, A, sign, &D);
    gc_matrix_clear(&D);
    gc_matrix_clear(A);
    *A = sum;
}

void gc_matrix_scale(struct gc_matrix *A, const struct gc_vector *left,
                     const struct gc_vector *right)
{
    struct gc_number product = {0};
    for (size_t i = 0; i < A->rows; i++) {
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++) {
            gc_number_multiply(&product, &A->value[k], left ? gc_vector_entry(left, i) : &gc_one);
            if (right)
                gc_number_multiply(&product, &product, gc_vector_entry(right, A->index[k]));
            gc_number_copy(&A->value[k], &product);
        }
    }
    gc_number_clear(&product);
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

void gc_matrix_compare(struct gc_matrix *B, bool diagonal_too)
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
