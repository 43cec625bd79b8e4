/* The best margin that any G gives: the greatest least eigenvalue of sym(G^1/2 A G^-1/2). */
#ifndef GC_OPTIMUM_H
#define GC_OPTIMUM_H

#include "solvers/linalg/supernodal_cholesky.h"

struct gc_optimum {
    double margin; /* that g attains, or nearly; NAN if no method has found it */
    double *g;
    double *V; /* NULL, or a witness against A - level I, of n rows and `rank` columns */
    size_t rank;
    double level;
};

/*
 * For a balanced, strongly connected A with all its diagonal stored, to the relative `precision`.
 * Stops early once the margin is above `ceiling`. The plan, and the cost of a semidefinite program,
 * are as gc_ascend takes them.
 */
struct gc_optimum gc_best_margin(const struct gc_sparse *A, struct gc_supernodal *plan,
                                 double sdp_cost, double precision, double ceiling,
                                 const struct gc_effort *effort);

void gc_optimum_clear(struct gc_optimum *optimum);

#endif
