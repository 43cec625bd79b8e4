/* Many products of one matrix with blocks of vectors. A block has n rows of `width` entries. */
#ifndef GC_PRODUCT_H
#define GC_PRODUCT_H

#include "solvers/linalg/sparse.h"

struct gc_product {
    const struct gc_sparse *A;
    size_t width;
    struct gc_sparse transpose; /* of a sparse A */
    double *dense;              /* a full A by rows; */
    float *single, *in, *out;   /* or that in single precision, with scratch */
    struct gc_pool pool;
};

/* `rough` allows single precision, which is twice as fast on a full A. */
struct gc_product gc_product_of(const struct gc_sparse *A, size_t width, bool rough);
void gc_product_clear(struct gc_product *product);

/* Of a step of descent on such a block, with products by A and A': in products of dense algebra. */
double gc_product_step_cost(const struct gc_sparse *A, size_t width, bool rough);

/* out = diag(left) A diag(right) V, or the same with A'. A NULL diagonal is I. */
void gc_product_apply(const struct gc_product *product, double *out, const double *left,
                      bool transposed, const double *right, const double *V);

/* out = A V, with no preparation. */
void gc_sparse_multiply_rows(double *out, const struct gc_sparse *A, const double *V, size_t width);

/* out_i = the product of row i of U and row i of V. Returns their sum. */
double gc_row_products(double *out, const double *U, const double *V, size_t n, size_t width);

#endif
