/*
 * From vectors that are a witness on average to ones that are a witness in every row. Throughout,
 * S = G^1/2 A G^-1/2 - level I, `root` is G^1/2, and V has n rows of `rank` entries. The slack is
 * -trace(V'SV).
 */
#ifndef GC_REPAIR_H
#define GC_REPAIR_H

#include "solvers/first_order/ascent.h"
#include "solvers/linalg/lu.h"

/* Looks near V for a witness, and returns whether the ascent's callback took one. */
bool gc_propose_repaired(const struct gc_ascent *ascent, const double *root, const double *V,
                         size_t rank, double slack, double budget);

/* reweigh.c. Turns and scales the columns, so that less is left to repair. Returns the slack. */
double gc_reweigh_witness(double *V, size_t rank, const struct gc_sparse *A, const double *root,
                          double level);

/* lengths.c. Scales the rows to a witness, if it can. The plan is for the pattern of S. */
bool gc_repair_lengths(double *V, size_t rank, const struct gc_sparse *S, struct gc_lu *lu,
                       double slack);

/* The square roots of the diagonal of S, kept above 0. The caller frees them. */
double *gc_diagonal_roots(const struct gc_sparse *A, double level);

#endif
