/* A pencil in doubles: inequalities F(Y) = F0 + sum of coefficient sym(L' Y R) > 0. */
#ifndef GC_SDP_PENCIL_H
#define GC_SDP_PENCIL_H

#include "solvers/linalg/sparse.h"

enum gc_sdp_cone { GC_SDP_DIAGONAL, GC_SDP_DEFINITE, GC_SDP_FREE };

enum { GC_SDP_UNKNOWNS = 4, GC_SDP_INEQUALITIES = 4, GC_SDP_TERMS = 12 };

/* A zeroed L or R stands for I, and a zeroed F0 for 0. */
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

#endif
