/* The best margin that any G gives: the greatest least eigenvalue of sym(G^1/2 A G^-1/2). */
#ifndef GC_OPTIMUM_H
#define GC_OPTIMUM_H

#include "solvers/linalg/sparse.h"

struct gc_optimum {
    double margin; /* that g attains; NAN where no method suits, as for most large sparse A */
    double *g;
    double *V; /* NULL, or a witness for A - (margin + slack) I, of n rows and `rank` columns */
    size_t rank;
    double slack;
};

/*
 * For a balanced, strongly connected A with all its diagonal stored, to the relative `precision`.
 * Stops early once the margin is above `ceiling`.
 */
struct gc_optimum gc_best_margin(const struct gc_sparse *A, double precision, double ceiling,
                                 const struct gc_effort *effort);

void gc_optimum_clear(struct gc_optimum *optimum);

#endif
