/*
 * The semidefinite program of a pencil, on CSDP: maximise t subject to F(Y) >= tI for each F.
 * Each Y is >= 0, or >= -I if it is free, and the mean of all their diagonal entries is at most 1.
 * Without constants those bounds only fix the scale of Y; with them, scale the pencil to suit.
 */
#ifndef GC_SDP_H
#define GC_SDP_H

#include "solvers/sdp/pencil.h"

struct gc_iterate {
    int number;
    const double *Y[GC_SDP_UNKNOWNS];     /* the diagonal, or the upper triangle by columns */
    const double *X[GC_SDP_INEQUALITIES]; /* the dual matrices, dense */
    double t, bound;                      /* the objective, and the dual's bound on it */
};

/* Sees each iterate, which is valid only during the call. True ends the solve. */
typedef bool gc_sdp_watch(void *data, const struct gc_iterate *iterate);

struct gc_sdp_cost {
    double bytes, flops; /* of the whole solve, and of one iteration */
};

struct gc_sdp_cost gc_sdp_cost(const struct gc_real_pencil *pencil);

/*
 * Runs until `watch` ends it, which returns true, or until CSDP can do no more. One solve runs at a
 * time in a process; `watch` must not start another.
 */
bool gc_sdp_solve(const struct gc_real_pencil *pencil, gc_sdp_watch *watch, void *data,
                  const struct gc_effort *effort);

#endif
