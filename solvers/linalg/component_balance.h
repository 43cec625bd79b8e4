/* The balance of one strongly connected component of a matrix, at any range of sizes. */
#ifndef GC_COMPONENT_BALANCE_H
#define GC_COMPONENT_BALANCE_H

#include "solvers/linalg/sparse.h"

/*
 * The principal submatrix on `count` ascending rows, which the caller clears. `place` is A->n
 * zeros, before and after.
 */
struct gc_sparse gc_sparse_principal(const struct gc_sparse *A, const uint32_t *row, size_t count,
                                     uint32_t *place);

/*
 * The values of `logs` are log2 |a_ij| for a strongly connected matrix, and are overwritten. Sets
 * the units u so that a_ij 2^(u_j - u_i) has about the least Frobenius norm. Returns roughly log2
 * of its largest entry.
 */
double gc_balance_component(double *units, struct gc_sparse *logs);

#endif
