/*
 * A pencil's program in standard form: Z = sum of y_i A_i - C >= 0, where y holds the entries of
 * the unknowns and then t. The A_i are never formed: each operator works from the factors.
 */
#ifndef GC_SDP_PROGRAM_H
#define GC_SDP_PROGRAM_H

#include "solvers/sdp/sdp.h"

/* An entry of an unknown, and the place of its value in y. */
struct gc_sdp_entry {
    uint32_t row, column, variable;
};

/* A dense factor F, as F', with room for Z^-1 F' and X F'. All are NULL for I. */
struct gc_sdp_factor {
    double *transpose, *product[2];
};

struct gc_sdp_term {
    double coefficient;
    const struct gc_sdp_entry *entry; /* of Y, by ascending variable */
    size_t order, entry_count;
    struct gc_sdp_factor factor[2]; /* L and R; if only one is I, it is L */
    int sides;                      /* 1 if L = R, so that the term is symmetric as it is; else 2 */
};

/* One dense block of Z: an inequality less tI, or an unknown that is not diagonal. */
struct gc_sdp_block {
    size_t order, term_count;
    struct gc_sdp_term term[GC_SDP_TERMS + 1];
    double *scratch[2];
};

struct gc_program {
    double scale; /* of the inequalities: a power of two that brings their largest entry near 1 */
    size_t variable_count, first_variable[GC_SDP_UNKNOWNS];
    size_t block_count;
    struct gc_sdp_block block[GC_SDP_INEQUALITIES + GC_SDP_UNKNOWNS]; /* the inequalities first */
    size_t diagonal_count;
    uint32_t *diagonal; /* the variables on the diagonals of the unknowns */
    struct gc_pool pool;
};

/* False, with nothing to clear, if the pencil's entries are too large or small for doubles. */
bool gc_program_init(struct gc_program *program, const struct gc_real_pencil *pencil);
void gc_program_clear(struct gc_program *program);

/* Adds to F a matrix whose symmetric part is the sum of y_i A_i. */
void gc_sdp_apply(double *F, const struct gc_sdp_block *block, const double *y);

/* Adds trace(A_i X) to out[i]. X need not be symmetric. */
void gc_sdp_adjoint(double *out, const struct gc_sdp_block *block, const double *X);

/* Adds trace(A_i Z^-1 A_j X) to O[i + j stride] for i <= j: the Schur complement. */
void gc_sdp_schur(double *O, size_t stride, const struct gc_sdp_block *block,
                  const double *Z_inverse, const double *X);

#endif
