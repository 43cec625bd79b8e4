/* Products and inverses of dense arrays, by columns. */
#ifndef GC_DENSE_H
#define GC_DENSE_H

#include "solvers/effort.h"

/*
 * out = A B, or A' B if `transposed`. The result is rows x columns, and B has `inner` rows. It is
 * quick where a factor is mostly zeros.
 */
void gc_dense_product(double *out, size_t rows, size_t columns, size_t inner, const double *A,
                      bool transposed, const double *B);

/* Inverts A in place, unless it is singular. If not NULL, `log_size` gets log |det A|. */
bool gc_dense_invert(double *A, size_t n, double *log_size);

#endif
