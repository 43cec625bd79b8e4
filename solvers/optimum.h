/* The best margin that any G gives: the greatest least eigenvalue of sym(G^1/2 A G^-1/2). */
#ifndef GC_OPTIMUM_H
#define GC_OPTIMUM_H

#include "solvers/sparse.h"

/*
 * Estimates it for a balanced, strongly connected A with all its diagonal stored, to the relative
 * `precision`, and sets g to a near-best G. Stops early once the margin is above `ceiling`.
 * Returns NAN if no method fits.
 */
double gc_best_margin(double *g, const struct gc_sparse *A, double precision, double ceiling,
                      const struct gc_effort *effort);

/* The least real part of an eigenvalue of A, by ARPACK; NAN if that does not converge. */
double gc_leftmost_eigenvalue(const struct gc_sparse *A, double precision,
                              const struct gc_effort *effort);

#endif
