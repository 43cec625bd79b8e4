#include "matrix.h"

#include <stdlib.h>

const struct gc_vector gc_ones = {0};

void gc_vector_push(struct gc_vector *v, const struct gc_number *x)
{
    struct gc_number copy = {0};
    gc_number_copy(&copy, x);
    v->at = gc_grow(v->at, v->n, sizeof *v->at);
    v->at[v->n++] = copy;
}

void gc_vector_clear(struct gc_vector *v)
{
    for (size_t i = 0; i < v->n; i++)
        gc_number_clear(&v->at[i]);
    free(v->at);
    *v = (struct gc_vector){0};
}

const struct gc_number *gc_vector_entry(const struct gc_vector *v, size_t i)
{
    return v->n == 0 ? &gc_one : &v->at[v->n == 1 ? 0 : i];
}

/* By halves, so that one long entry is not compared with every other. */
const struct gc_number *gc_vector_extreme(const struct gc_vector *v, int sign)
{
    if (v->n < 2)
        return gc_vector_entry(v, 0);
    struct gc_vector front = {v->n / 2, v->at}, back = {v->n - front.n, v->at + front.n};
    const struct gc_number *a = gc_vector_extreme(&front, sign),
                           *b = gc_vector_extreme(&back, sign);
    return gc_number_compare(b, a) == sign ? b : a;
}

void gc_vector_combine(struct gc_vector *out, const struct gc_vector *a, gc_operation *operation,
                       const struct gc_vector *b)
{
    struct gc_vector result = {0};
    GC_SCOPED(gc_number) x = {0};
    for (size_t i = 0; i == 0 || i < a->n || i < b->n; i++) {
        operation(&x, gc_vector_entry(a, i), gc_vector_entry(b, i));
        gc_vector_push(&result, &x);
    }
    gc_vector_clear(out);
    *out = result;
}

uint64_t gc_vector_extra_words(const struct gc_vector *v)
{
    uint64_t most = 1;
    for (size_t i = 0; i < v->n; i++)
        most = gc_number_words(&v->at[i]) > most ? gc_number_words(&v->at[i]) : most;
    return most - 1;
}

bool gc_vector_positive(const struct gc_vector *v, size_t n, const char *name,
                        struct gc_reason *why)
{
    if (v->n != n)
        return gc_fail(why, "%s has %zu entries, not %zu", name, v->n, n);
    for (size_t i = 0; i < n; i++) {
        if (gc_number_sign(&v->at[i]) <= 0)
            return gc_fail(why, "%s must be positive, but entry %zu of %s is %s", name, i + 1, name,
                           gc_number_brief(&v->at[i]).text);
    }
    return true;
}

void gc_indices_push(struct gc_indices *list, size_t index)
{
    list->at = gc_grow(list->at, list->n, sizeof *list->at);
    list->at[list->n++] = (uint32_t)index;
}

void gc_indices_clear(struct gc_indices *list)
{
    free(list->at);
    *list = (struct gc_indices){0};
}

void gc_matrix_init(struct gc_matrix *A, size_t columns)
{
    *A = (struct gc_matrix){.columns = columns,
                            .start = gc_allocate(1, sizeof *A->start),
                            .index = gc_allocate(1, sizeof *A->index),
                            .value = gc_allocate(1, sizeof *A->value)};
}

void gc_matrix_push(struct gc_matrix *A, size_t column, const struct gc_number *x)
{
    if (gc_number_sign(x) == 0)
        return;
    A->index = gc_grow(A->index, A->nonzeros, sizeof *A->index);
    A->value = gc_grow(A->value, A->nonzeros, sizeof *A->value);
    A->index[A->nonzeros] = (uint32_t)column;
    A->value[A->nonzeros] = gc_zero;
    gc_number_copy(&A->value[A->nonzeros++], x);
}

void gc_matrix_end_row(struct gc_matrix *A)
{
    A->start = gc_grow(A->start, ++A->rows, sizeof *A->start);
    A->start[A->rows] = A->nonzeros;
}

void gc_matrix_clear(struct gc_matrix *A)
{
    gc_vector_clear(&(struct gc_vector){A->nonzeros, A->value});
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

bool gc_matrix_differ(size_t *i, size_t *j, const struct gc_matrix *A, const struct gc_matrix *B)
{
    for (*i = 0; *i < A->rows; ++*i) { /* the rows above are equal, so both start at one place */
        for (size_t k = A->start[*i]; k < A->start[*i + 1] || k < B->start[*i + 1]; k++) {
            size_t in_a = k < A->start[*i + 1] ? A->index[k] : SIZE_MAX;
            size_t in_b = k < B->start[*i + 1] ? B->index[k] : SIZE_MAX;
            *j = in_a < in_b ? in_a : in_b;
            if (in_a != in_b || gc_number_compare(&A->value[k], &B->value[k]) != 0)
                return true;
        }
    }
    return false;
}

bool gc_afford_entries(struct gc_check *check, const struct gc_matrix *A, uint64_t more,
                       uint64_t shared)
{
    uint64_t words = more * shared;
    bool ok = gc_afford(check, more, 10 * shared * shared);
    for (size_t k = 0; ok && k < A->nonzeros; k++) {
        uint64_t extra = shared + gc_number_words(&A->value[k]) - 1;
        words += extra;
        ok = extra == 0 || gc_afford(check, 10 * extra, extra);
    }
    return ok && gc_afford_table(check, words, 8);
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
            gc_number_copy(&out->value[slot], &A->value[k]);
        }
    }
}

void gc_matrix_diagonal(struct gc_matrix *out, size_t n, const struct gc_vector *d)
{
    for (gc_matrix_init(out, n); out->rows < n; gc_matrix_end_row(out))
        gc_matrix_push(out, out->rows, gc_vector_entry(d, out->rows));
}

/* out = sign s_i x. Without s, a copy is much quicker than a product. */
static const struct gc_number *scaled(struct gc_number *out, int sign, const struct gc_vector *s,
                                      size_t i, const struct gc_number *x)
{
    if (s->n > 0)
        gc_number_multiply(out, gc_vector_entry(s, i), x);
    else
        gc_number_copy(out, x);
    if (sign < 0)
        gc_number_negate(out);
    return out;
}

void gc_matrix_affine(struct gc_matrix *out, const struct gc_vector *d, int sign,
                      const struct gc_vector *s, const struct gc_matrix *A)
{
    GC_SCOPED(gc_number) entry = {0}, diagonal = {0};
    gc_matrix_init(out, A->columns);
    for (size_t i = 0; i < A->rows; i++) {
        size_t k = A->start[i], end = A->start[i + 1];
        for (; k < end && A->index[k] < i; k++)
            gc_matrix_push(out, A->index[k], scaled(&entry, sign, s, i, &A->value[k]));
        scaled(&entry, -sign, s, i, k < end && A->index[k] == i ? &A->value[k++] : &gc_zero);
        gc_number_difference(&diagonal, gc_vector_entry(d, i), &entry);
        gc_matrix_push(out, i, &diagonal);
        for (; k < end; k++)
            gc_matrix_push(out, A->index[k], scaled(&entry, sign, s, i, &A->value[k]));
        gc_matrix_end_row(out);
    }
}
