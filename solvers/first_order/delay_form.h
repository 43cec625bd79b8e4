/*
 * The test for a common delay, in doubles. With G diagonal, S_k = G^1/2 A_k G^-1/2 and a symmetric
 * X, the form in (f, h) is f'S_0 f - f'S_1 h - f'Xf + h'Xh. For a given G, cyclic reduction finds
 * X.
 */
#ifndef GC_DELAY_FORM_H
#define GC_DELAY_FORM_H

#include "solvers/linalg/cyclic_reduction.h"
#include "solvers/linalg/sparse.h"

struct gc_delay_form {
    struct gc_sparse A[2];
    struct gc_reduction reduction;
    /* A search returns true as soon as one of these does. Z is a dual matrix for G, of order 2n. */
    bool (*try_gamma)(void *data, const double *g);
    bool (*try_witness)(void *data, const double *g, const double *Z);
    void *data;
    const struct gc_effort *effort;
};

/* gc_reduce for sym(S_0) + shift I and S_1 / 2. */
double gc_delay_reduce(struct gc_delay_form *form, const double *g, double shift);

/* Adds the terms of trace(S_0 Z_ff) - share trace(S_1 Z_hf) by rows, and by columns if not NULL. */
void gc_delay_sums(double *rows, double *columns, const struct gc_delay_form *form, const double *g,
                   const double *Z, double share);

/*
 * An upper bound on the least eigenvalue of the Hermitian part of A_0 - (x + iy) A_1. The pattern
 * holds the entries of both.
 */
double gc_delay_least_at(const struct gc_delay_form *form, const struct gc_sparse *pattern,
                         double x, double y);

/* Follows the centres of the mean log det from G = I, with about so many reductions. */
bool gc_delay_barrier(struct gc_delay_form *form, int reductions);

/* Looks for a witness against G = I alone. */
bool gc_delay_counterexample(struct gc_delay_form *form);

/* The semidefinite program in G and X. Past `flops` for one iteration, it only returns false. */
bool gc_delay_sdp(struct gc_delay_form *form, double flops);

#endif
