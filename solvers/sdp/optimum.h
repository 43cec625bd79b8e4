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

struct gc_aim {
    double precision;    /* relative */
    double ceiling;      /* the search stops early once the margin is above this */
    double guess, doubt; /* with a doubt above 0, G = I is about that near to the best margin */
    bool alone;          /* no witness is needed */
};

/*
 * For a balanced, strongly connected A with all its diagonal stored. The plan, and the cost of a
 * semidefinite program, are as gc_ascend takes them.
 */
struct gc_optimum gc_best_margin(const struct gc_sparse *A, struct gc_supernodal *plan,
                                 double sdp_cost, struct gc_aim aim,
                                 const struct gc_effort *effort);

void gc_optimum_clear(struct gc_optimum *optimum);

#endif
