/*
 * Newton steps for the equations G A V + A' G V = 0 and diag(A V V') = 0. A point holds V, n by
 * rank, and then the diagonal of G. A residual holds the two left sides in the same way.
 */
#ifndef GC_NEWTON_H
#define GC_NEWTON_H

#include "solvers/linalg/sparse.h"

struct gc_newton {
    const struct gc_sparse *A;
    size_t rank;
    double *L, *K, *H; /* allocated on first use */
};

/*
 * The point with G = I and V V' the part of X >= 0 above the steepest fall in its eigenvalues, of
 * norm 1. The caller frees it. NULL if there is no such fall.
 */
double *gc_newton_start(size_t *rank, const double *X, size_t n);

/* The lower triangle of X = (sym(A) + shift I)^-1, which the caller frees; NULL unless definite. */
double *gc_newton_centre(const struct gc_sparse *A, double shift);

/* Factors the Jacobian at a point; false if sym(GA) is far from semidefinite there. */
bool gc_newton_linearise(struct gc_newton *newton, const double *point);

/* Replaces a residual by the step to subtract from the point; false if that is not finite. */
bool gc_newton_solve(const struct gc_newton *newton, double *residual);

void gc_newton_clear(struct gc_newton *newton);

#endif
