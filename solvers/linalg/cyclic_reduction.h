/*
 * The infinite block tridiagonal matrix T with A on its diagonal, -C above it and -C' below. It is
 * definite exactly when A - zC - C'/z is for all complex z of modulus 1; and exactly when some X
 * makes [A - X, -C; -C', X] definite. All arrays are dense, of order n, by columns.
 */
#ifndef GC_CYCLIC_REDUCTION_H
#define GC_CYCLIC_REDUCTION_H

#include "solvers/effort.h"

enum { GC_REDUCTION_ARRAYS = 7, GC_REDUCTION_FLOPS = 50 /* times n^3, typically */ };

struct gc_reduction {
    size_t n;
    double *A, *C; /* the input: the lower triangle of A, which is overwritten, and C */
    double *X;     /* the lower triangle of the largest solution of X + C X^-1 C' = A */
    double *coupling, *factor, *left, *right;
};

struct gc_reduction gc_reduction_new(size_t n, struct gc_pool *pool);

/* Sets X and returns log det X, the mean log det on the circle; NAN unless T looks definite. */
double gc_reduce(struct gc_reduction *r);

/* After a success: sets Z, of order 2n, to two by two adjacent blocks of the inverse of T. */
void gc_reduction_inverse(struct gc_reduction *r, double *Z);

/* Replaces a symmetric matrix by its lower Cholesky factor, with zeros above; false if none. */
bool gc_dense_cholesky(double *M, size_t n);

#endif
