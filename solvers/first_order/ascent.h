/*
 * Searches that raise the margin of a balanced A with all its diagonal stored: the least eigenvalue
 * of M = sym(G^1/2 A G^-1/2). It is concave in x, where G = exp(2x). Each proposes what it meets.
 * Costs and budgets are times, counted in products of dense algebra.
 */
#ifndef GC_ASCENT_H
#define GC_ASCENT_H

#include "solvers/linalg/supernodal_cholesky.h"

enum { GC_ASCENT_ORDER = 32 }; /* below this, CSDP is about as quick */

#define GC_ROUGH_PRECISION 1e-4 /* for a finer one, gc_ascend goes straight to the barrier */

/* A search returns true as soon as one of these callbacks does. */
struct gc_ascent {
    const struct gc_sparse *A;
    /* The margin of g seems to be above the ceiling. NULL if no G is of use. */
    bool (*try_gamma)(void *data, const double *g);
    /* V, by columns, is a witness against A - level I. NULL if a precise margin is enough. */
    bool (*try_witness)(void *data, const double *V, size_t rank);
    /* A witness may lie on the heaviest rows. May be NULL. */
    bool (*try_rows)(void *data, const double *weight);
    void *data;
    const struct gc_effort *effort;
    double *g; /* where a search starts, and the last that it reached */

    /* With a precision, the level follows above the margin, and ends by being that near to it. */
    double precision, ceiling;
    double margin, level;
    double shift; /* if the margin is the level as far as doubles can tell, the last s; or 0 */
};

/* Sets the margin, known to within `doubt`, and the level that goes with it. */
void gc_ascent_reach(struct gc_ascent *ascent, double margin, double doubt);

/* Whether the level is as near to the margin as the precision asks. */
bool gc_ascent_is_precise(const struct gc_ascent *ascent);

/*
 * ascent.c. Both searches below, the cheaper first. The plan is ordered for A, or NULL if there is
 * no room or use for a factor. `rival` is the cost of what would follow a failure, or INFINITY.
 */
bool gc_ascend(struct gc_ascent *ascent, struct gc_supernodal *plan, double rival);

/* Follows the central path of log det(M + sI), with a plan that is laid out. */
bool gc_log_det_barrier(struct gc_ascent *ascent, const struct gc_supernodal *plan, double budget);
double gc_barrier_cost(const struct gc_sparse *A, const struct gc_supernodal *plan); /* typically */
double gc_barrier_bytes(const struct gc_sparse *A, const struct gc_supernodal *plan);

/* Minimises trace(V'MV) over V of a low rank, with products by A and by A' alone. */
bool gc_burer_monteiro(struct gc_ascent *ascent, double budget, bool try_rows);
double gc_burer_monteiro_step_cost(const struct gc_sparse *A);
double gc_burer_monteiro_bytes(const struct gc_sparse *A);

#endif
