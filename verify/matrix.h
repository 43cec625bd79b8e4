/* Exact vectors and sparse matrices. Clearing a zeroed one is safe. */
#ifndef GC_MATRIX_H
#define GC_MATRIX_H

#include "number.h"

enum { GC_MAX_NEURONS = 10000000 };

struct gc_vector {
    size_t n;
    struct gc_number *at;
};

void gc_vector_push(struct gc_vector *v, const struct gc_number *x); /* appends a copy */
void gc_vector_copy(struct gc_vector *out, const struct gc_vector *v);
void gc_vector_clear(struct gc_vector *v);

/* Entry i of a parameter. One entry stands for all neurons, and none for all ones. */
const struct gc_number *gc_vector_entry(const struct gc_vector *v, size_t i);

/* The least (sign -1) or greatest (sign 1) entry of a parameter. */
const struct gc_number *gc_vector_extreme(const struct gc_vector *v, int sign);
bool gc_vector_is_constant(const struct gc_vector *v);
bool gc_vector_is_ones(const struct gc_vector *v);

/* out_i = operation(a_i, b_i), for parameters; `out` may be either of them. */
void gc_vector_combine(struct gc_vector *out, const struct gc_vector *a,
                       void (*operation)(struct gc_number *, const struct gc_number *,
                                         const struct gc_number *),
                       const struct gc_vector *b);

/* The first entry that is not positive, or v->n. */
size_t gc_vector_first_nonpositive(const struct gc_vector *v);

struct gc_indices {
    size_t n;
    uint32_t *at;
};

void gc_indices_push(struct gc_indices *list, size_t index);

/*
 * Compressed rows: row i has value[k] in column index[k], for start[i] <= k < start[i + 1].
 * Columns ascend within a row, and no stored value is 0.
 */
struct gc_matrix {
    size_t rows, columns, nonzeros;
    size_t *start;
    uint32_t *index;
    struct gc_number *value;
};

/* A matrix is built row by row: init, then for each row push its entries and end it. */
void gc_matrix_init(struct gc_matrix *A, size_t columns);
void gc_matrix_push(struct gc_matrix *A, size_t column, const struct gc_number *x); /* a copy */
void gc_matrix_end_row(struct gc_matrix *A);
void gc_matrix_clear(struct gc_matrix *A);

const struct gc_number *gc_matrix_entry(const struct gc_matrix *A, size_t i, size_t j);

/* These initialise `out`; the result of a transposition cannot be pushed to. */
void gc_matrix_transpose(struct gc_matrix *out, const struct gc_matrix *A);
/* out = A + sign B, for sign 1 or -1. */
void gc_matrix_sum(struct gc_matrix *out, const struct gc_matrix *A, int sign,
                   const struct gc_matrix *B);
void gc_matrix_diagonal(struct gc_matrix *out, size_t n, const struct gc_vector *d);
/* Adds sign d_i to entry (i, i), in place. */
void gc_matrix_add_diagonal(struct gc_matrix *A, int sign, const struct gc_vector *d);
/* Multiplies entry (i, j) by left_i right_j, in place. Both are parameters without zeros, or NULL.
 */
void gc_matrix_scale(struct gc_matrix *A, const struct gc_vector *left,
                     const struct gc_vector *right);
void gc_matrix_copy(struct gc_matrix *out, const struct gc_matrix *A);
void gc_matrix_negate(struct gc_matrix *A);
void gc_matrix_abs(struct gc_matrix *A);
/* Turns each entry off the diagonal into minus its size; and each on it into its size, if asked. */
void gc_matrix_compare(struct gc_matrix *B, bool diagonal_too);

/*
 * The principal submatrix on distinct `members`, in their order. `place` is scratch space of
 * A->rows zeros, and is left so.
 */
void gc_matrix_select(struct gc_matrix *out, const struct gc_matrix *A,
                      const struct gc_indices *members, uint32_t *place);

/* Visits the columns in which row i of A or of B has an entry, ascending. */
struct gc_row_pair {
    const struct gc_matrix *A, *B;
    size_t i, next_a, next_b;
    size_t j;                      /* the current column */
    const struct gc_number *a, *b; /* the two entries there; one may be 0 */
};

struct gc_row_pair gc_row_pair(const struct gc_matrix *A, const struct gc_matrix *B, size_t i);
bool gc_row_pair_next(struct gc_row_pair *pair);

#endif
