/* Exact operations that several claims need, and the kernel does not. */
#ifndef GC_CLAIM_ALGEBRA_H
#define GC_CLAIM_ALGEBRA_H

#include "matrix.h"

void gc_number_abs(struct gc_number *x);
void gc_number_add(struct gc_number *sum, const struct gc_number *x);

void gc_vector_copy(struct gc_vector *out, const struct gc_vector *v);
bool gc_vector_is_constant(const struct gc_vector *v);
bool gc_vector_is_ones(const struct gc_vector *v);

/* Visits the columns in which row i of A or of B has an entry, ascending. */
struct gc_row_pair {
    const struct gc_matrix *A, *B;
    size_t i, next_a, next_b;
    size_t j;                      /* the current column */
    const struct gc_number *a, *b; /* the two entries there; one may be 0 */
};

struct gc_row_pair gc_row_pair(const struct gc_matrix *A, const struct gc_matrix *B, size_t i);
bool gc_row_pair_next(struct gc_row_pair *pair);

/* These initialise `out`. */
void gc_matrix_copy(struct gc_matrix *out, const struct gc_matrix *A);
/* out = A + sign B, for sign 1 or -1. */
void gc_matrix_sum(struct gc_matrix *out, const struct gc_matrix *A, int sign,
                   const struct gc_matrix *B);
/* The principal submatrix on distinct members, in their order. `place` is A->rows zeros. */
void gc_matrix_select(struct gc_matrix *out, const struct gc_matrix *A,
                      const struct gc_indices *members, uint32_t *place);
/* out = [quarter 0, quarter 1; quarter 2, quarter 3], which are cleared. A zeroed one is 0. */
void gc_matrix_join(struct gc_matrix *out, struct gc_matrix quarter[4], size_t n);

/* These work in place. The first adds sign d_i to entry (i, i). */
void gc_matrix_add_diagonal(struct gc_matrix *A, int sign, const struct gc_vector *d);
/* Multiplies entry (i, j) by left_i right_j. Each is a vector without zeros, or NULL. */
void gc_matrix_scale(struct gc_matrix *A, const struct gc_vector *left,
                     const struct gc_vector *right);
void gc_matrix_negate(struct gc_matrix *A);
void gc_matrix_abs(struct gc_matrix *A);
/* Turns each entry off the diagonal into minus its size; and each on it into its size, if asked. */
void gc_comparison_matrix(struct gc_matrix *B, bool diagonal_too);

bool gc_has_positive_off_diagonal(const struct gc_matrix *B);

#endif
