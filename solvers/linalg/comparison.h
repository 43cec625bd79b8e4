/*
 * The comparison matrix K of A has its positive diagonal, and -|a_ij| elsewhere. It is an M-matrix
 * exactly when some u > 0 has Ku > 0.
 */
#ifndef GC_COMPARISON_H
#define GC_COMPARISON_H

#include "solvers/linalg/sparse.h"

enum gc_m_matrix { GC_M_MATRIX_UNKNOWN, GC_M_MATRIX_YES, GC_M_MATRIX_NO };

/*
 * YES: u > 0 and Ku > 0. NO: u >= 0 is not 0, and (Ku)_i < 0 wherever u_i > 0. UNKNOWN: u is the
 * best guess at the Perron vector. With `transposed`, all this is said of K'.
 */
enum gc_m_matrix gc_comparison_solve(double *u, const struct gc_sparse *A, bool transposed,
                                     const struct gc_effort *effort);

/*
 * The least relative excess of a diagonal entry of sym(GK) over its row, with weights u. If it is
 * positive, sym(GA) is dominant with those weights.
 */
double gc_dominance_slack(const struct gc_sparse *A, const double *g, const double *u);

/* YES: sym(GA) is dominant with the weights u. NO: u is as in gc_comparison_solve. */
enum gc_m_matrix gc_dominant_multiplier(double *g, double *u, const struct gc_sparse *A,
                                        const struct gc_effort *effort);

/* For F >= 0, solves (diag(r) - sym(GF)) s = 1 on a dense factor; false unless that is definite. */
bool gc_spread_solve(double *s, const struct gc_sparse *F, const double *g, const double *r);

#endif
