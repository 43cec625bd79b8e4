/*
 * The semidefinite program, on CSDP: maximise t subject to sym(GA) >= tI, for diagonal G >= 0 of
 * trace at most n. With a matrix E >= 0 of bounds there is also a diagonal R, and the constraints
 * are sym(GA) - R >= tI and R - sym(GE) >= tI.
 */
#ifndef GC_SDP_H
#define GC_SDP_H

#include "solvers/linalg/sparse.h"

struct gc_iterate {
    int number;
    const double *g, *r; /* the diagonals of G and R; r is NULL without E */
    const double *X;     /* the dual matrix of the first constraint, dense */
    double t, bound;     /* the objective, and the dual's bound on it */
};

struct gc_sdp {
    const struct gc_sparse *A, *E; /* balanced; E may be NULL */
    /* Sees each iterate, which is valid only during the call. True ends the solve. */
    bool (*watch)(void *data, const struct gc_iterate *iterate);
    void *data;
    const struct gc_effort *effort;
    int schur_count; /* set by the solve: how often our Schur complement was formed */
};

double gc_sdp_bytes(const struct gc_sdp *sdp);

/*
 * Runs until `watch` ends it, which returns true, or until CSDP can do no more. One solve runs at a
 * time in a process; `watch` must not start another.
 */
bool gc_sdp_solve(struct gc_sdp *sdp);

#endif
