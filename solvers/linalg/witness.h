/* Floating-point witnesses: X = V V' with s_i = (AX)_ii < 0 wherever row i of V is not 0. */
#ifndef GC_WITNESS_H
#define GC_WITNESS_H

#include "solvers/linalg/sparse.h"

/* The least -s_i, relative to the size of its terms: positive for a witness. V is n by rank. */
double gc_witness_slack(const struct gc_sparse *A, const double *V, size_t rank);

/* Zeroes entries of v until the rest is a witness; false if nothing is left. */
bool gc_witness_prune(double *v, const struct gc_sparse *A);

/*
 * Looks for a witness of low rank within a dense X >= 0, by dropping rows and then small
 * eigenvalues. Returns V, which the caller frees, or NULL.
 */
double *gc_witness_extract(size_t *rank, const struct gc_sparse *A, const double *X);

/*
 * Cuts a dense X >= 0 to about rank sqrt(2n), which an extreme witness never passes, and repairs
 * the diagonal of A V V'. Returns V with that diagonal negative, which the caller frees, or NULL.
 */
double *gc_lowrank_witness(size_t *rank, const struct gc_sparse *A, const double *X);

#endif
