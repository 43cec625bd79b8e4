/* Witnesses of low rank, which are found sooner than full ones and are quicker to check. */
#ifndef GC_LOWRANK_H
#define GC_LOWRANK_H

#include "solvers/linalg/sparse.h"

/*
 * Cuts a dense X >= 0 to about rank sqrt(2n), which an extreme witness never passes, and repairs
 * the diagonal of A V V'. Returns V with that diagonal negative, which the caller frees, or NULL.
 */
double *gc_lowrank_witness(size_t *rank, const struct gc_sparse *A, const double *X);

#endif
