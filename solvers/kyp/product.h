/* Products of dense arrays, by columns, in which one factor is often mostly zeros. */
#ifndef GC_PRODUCT_H
#define GC_PRODUCT_H

#include "solvers/effort.h"

/* out = A B, or A' B if `transposed`. The result is rows x columns, and B has `inner` rows. */
void gc_product(double *out, size_t rows, size_t columns, size_t inner, const double *A,
                bool transposed, const double *B);

#endif
