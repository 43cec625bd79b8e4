/*
 * The semidefinite program of a pencil, on CSDP: maximise t subject to F(Y) >= tI for each F.
 * Each Y is >= 0, or >= -I if it is free, and the mean of all their diagonal entries is at most 1.
 * Without constants those bounds only fix the scale of Y; with them, scale the pencil to suit.
 */
#ifndef GC_SDP_H
#define GC_SDP_H

#include "solvers/linalg/sparse.h"

enum gc_sdp_cone { GC_SDP_DIAGONAL, GC_SDP_DEFINITE, GC_SDP_FREE };

enum { GC_SDP_UNKNOWNS = 4, GC_SDP_INEQUALITIES = 4, GC_SDP_TERMS = 12 };

/*
 * A pencil in doubles: inequalities F(Y) = F0 + sum of coefficient sym(L' Y R) > 0. A zeroed L or R
 * stands for I, and a zeroed F0 for 0.
 */
struct gc_real_pencil {
    size_t unknown_count, inequality_count, term_count;
    struct gc_real_unknown {
        enum gc_sdp_cone cone;
        size_t order;
    } unknown[GC_SDP_UNKNOWNS];
    struct gc_real_inequality {
        size_t order;
        struct gc_sparse F0; /* symmetric */
    } inequality[GC_SDP_INEQUALITIES];
    struct gc_real_term {
        size_t inequality, unknown;
        double coefficient;
        struct gc_sparse L, R; /* a row for each of Y, and a column for each of F */
    } term[GC_SDP_TERMS];
};

/* sym(GA) > 0, for a matrix that exists only in doubles. It borrows the arrays of A. */
static inline struct gc_real_pencil gc_real_diagonal_pencil(const struct gc_sparse *A)
{
    return (struct gc_real_pencil){
        1, 1, 1, {{GC_SDP_DIAGONAL, A->n}}, {{A->n}}, {{.coefficient = 1, .R = *A}}};
}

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
