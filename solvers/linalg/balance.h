/* Diagonal similarities that make the entries of a strongly connected matrix small. */
#ifndef GC_BALANCE_H
#define GC_BALANCE_H

#include "solvers/linalg/sparse.h"

/*
 * A first balance at any range of sizes. The values of `logs` are log2 |a_ij|, and x is set so
 * that a_ij 2^(x_i - x_j) is moderate. If a similarity can make |A| symmetric, this is it.
 */
void gc_balance_logs(double *x, const struct gc_sparse *logs);

/* Osborne's balance: sets g so that G^1/2 A G^-1/2 has about the least Frobenius norm. */
void gc_balance(double *g, const struct gc_sparse *A);

#endif
