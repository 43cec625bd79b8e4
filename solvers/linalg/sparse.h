/* Square floating-point matrices in compressed rows. Dense arrays are by columns. */
#ifndef GC_SPARSE_H
#define GC_SPARSE_H

#include "solvers/effort.h"

#include <stdint.h>

/* Row i has value[k] in column index[k], ascending, for start[i] <= k < start[i + 1]. */
struct gc_sparse {
    size_t n;
    size_t *start;
    uint32_t *index;
    double *value;
};

void gc_sparse_init(struct gc_sparse *A, size_t n, size_t nonzeros); /* zeroed arrays */
void gc_sparse_clear(struct gc_sparse *A);
struct gc_sparse gc_sparse_transposed(const struct gc_sparse *A); /* the caller clears it */

/* The place of entry (i, j) in the arrays, or SIZE_MAX. */
size_t gc_sparse_find(const struct gc_sparse *A, size_t i, size_t j);

/* Whether dense routines suit A better. */
bool gc_sparse_is_full(const struct gc_sparse *A);
double *gc_sparse_to_dense(const struct gc_sparse *A); /* the caller frees it */
double gc_sparse_largest(const struct gc_sparse *A);   /* entry, in size */

/* Adds weight (GA + A'G) to the dense M. */
void gc_sparse_add_form(double *M, double weight, const struct gc_sparse *A, const double *g);

/* out = A x, for `columns` vectors that follow each other. */
void gc_sparse_multiply(double *out, const struct gc_sparse *A, const double *x, size_t columns);

/* Term k of a fixed sequence in [-1, 1] that has no pattern, for starting vectors. */
double gc_scatter(size_t k);

#endif
