/*
 * First-order searches, for a balanced A with a unit diagonal. With G = exp(2x), let
 * M = sym(G^1/2 A G^-1/2). Each raises the least eigenvalue of M, and proposes what it meets.
 */
#ifndef GC_ASCENT_H
#define GC_ASCENT_H

#include "solvers/linalg/supernodal_cholesky.h"

/* A search returns true as soon as one of these callbacks does. */
struct gc_ascent {
    const struct gc_sparse *A;
    bool (*try_gamma)(void *data, const double *g);
    bool (*try_witness)(void *data, const double *V, size_t rank);
    bool (*try_rows)(void *data, const double *weight); /* a witness may lie on the heaviest */
    void *data;
    const struct gc_effort *effort;
};

/*
 * Maximises log det(M + sI) for falling s, with about `steps` factors of the planned kind. Sets g
 * to each centre that it reaches.
 */
bool gc_log_det_barrier(double *g, const struct gc_ascent *ascent, const struct gc_supernodal *plan,
                        int steps);

/* Minimises trace(V'MV) over V of `rank` columns, with about `steps` products by A and by A'. */
bool gc_burer_monteiro(const struct gc_ascent *ascent, size_t rank, int steps);
double gc_burer_monteiro_bytes(const struct gc_sparse *A, size_t rank);

#endif
