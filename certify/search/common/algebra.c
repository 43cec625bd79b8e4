/* Small exact vectors and matrices that the searches build from others. */
#include "certify/search/common/proof.h"

struct gc_vector gc_vector_filled(size_t n, const struct gc_number *x)
{
    struct gc_vector out = {0};
    while (out.n < n)
        gc_vector_push(&out, x);
    return out;
}

void gc_vector_fill(struct gc_vector *out, size_t n, const struct gc_number *x)
{
    gc_vector_clear(out);
    *out = gc_vector_filled(n, x);
}

struct gc_vector gc_subvector(const struct gc_vector *v, const struct gc_indices *members)
{
    struct gc_vector out = {0};
    for (size_t p = 0; p < members->n; p++)
        gc_vector_push(&out, gc_vector_entry(v, members->at[p]));
    return out;
}

struct gc_indices gc_first_indices(size_t n)
{
    struct gc_indices out = {0};
    while (out.n < n)
        gc_indices_push(&out, out.n);
    return out;
}

struct gc_matrix gc_submatrix(const struct gc_matrix *B, const struct gc_indices *members)
{
    struct gc_matrix out;
    GC_FREED uint32_t *place = gc_allocate(B->rows, sizeof *place);
    gc_matrix_select(&out, B, members, place);
    return out;
}

struct gc_matrix gc_transposed(const struct gc_matrix *B)
{
    struct gc_matrix out;
    gc_matrix_transpose(&out, B);
    return out;
}

struct gc_matrix gc_lowered(const struct gc_matrix *B, const struct gc_vector *d)
{
    struct gc_matrix out;
    gc_matrix_copy(&out, B);
    gc_matrix_add_diagonal(&out, -1, d);
    return out;
}

int gc_compare_pair(const struct gc_matrix *B, size_t i, size_t j)
{
    GC_SCOPED(gc_number) cross = {0}, straight = {0};
    gc_number_multiply(&cross, gc_matrix_entry(B, i, j), gc_matrix_entry(B, j, i));
    gc_number_multiply(&straight, gc_matrix_entry(B, i, i), gc_matrix_entry(B, j, j));
    return gc_number_compare(&cross, &straight);
}
