/* Eigenvalues, for pictures and estimates. */
#ifndef GC_SPECTRUM_H
#define GC_SPECTRUM_H

#include "solvers/linalg/sparse.h"

/*
 * Writes eigenvalues to arrays of A->n entries, and returns their number: all for a small matrix,
 * and otherwise rough values of a few of the largest, perhaps of none.
 */
size_t gc_spectrum(double *real, double *imaginary, const struct gc_sparse *A);

/* The least real part of an eigenvalue of A, by ARPACK; NAN if that does not converge. */
double gc_leftmost_eigenvalue(const struct gc_sparse *A, double precision,
                              const struct gc_effort *effort);

/*
 * An upper bound on the least eigenvalue of sym(G^1/2 A G^-1/2), from so many steps of Lanczos. It
 * stops early once that is below `enough`. A NULL g is all ones.
 */
double gc_least_ritz_value(const struct gc_sparse *A, const double *g, int steps, double enough);

/* The least eigenvalue of sym(A), by LAPACK; or NAN. */
double gc_least_symmetric_eigenvalue(const struct gc_sparse *A);

/* The largest eigenvalue of a symmetric matrix, or NAN. */
double gc_top_eigenvalue(const struct gc_sparse *A);

#endif
