/* Putting proofs together: components of exact matrices, vectors, and exact elimination. */
#ifndef GC_PIECES_H
#define GC_PIECES_H

#include "certify/search/search.h"
#include "solvers/linalg/graph.h"

/* The strongly connected components of B, visited one at a time. */
struct gc_split {
    const struct gc_matrix *B;
    struct gc_components components;
    uint32_t *place;
    struct gc_matrix part;
};

void gc_split_init(struct gc_split *split, const struct gc_matrix *B);
void gc_split_clear(struct gc_split *split);
struct gc_indices gc_split_members(const struct gc_split *split, size_t c); /* borrowed */
/* B on component c, valid until the next call. */
const struct gc_matrix *gc_split_matrix(struct gc_split *split, size_t c);

/*
 * Appends the term d v v' to X, scaled to integers; d is NULL for the only term. v is given on
 * ascending `members`, or on all rows.
 */
void gc_proof_add_vector(struct gc_proof *proof, size_t order, const struct gc_number *d,
                         const struct gc_vector *v, const struct gc_indices *members);

/* Refutes with the single vector that is a at row i and b at row j; b may be 0, and then j = i. */
void gc_proof_add_pair(struct gc_proof *proof, size_t order, size_t i, const struct gc_number *a,
                       size_t j, const struct gc_number *b);

/*
 * Appends a block of the n rows in `order`, or in their own if that is NULL. Gamma and u are
 * parameters by row, or NULL where the method has none.
 */
void gc_proof_add_ordered(struct gc_proof *proof, enum gc_method method, size_t n,
                          const uint32_t *order, const struct gc_vector *gamma,
                          const struct gc_vector *u);

/* Appends the blocks and vectors of `part`, whose rows are the ascending `members`, or the same. */
void gc_proof_lift(struct gc_proof *out, const struct gc_proof *part,
                   const struct gc_indices *members, size_t order);

/* The blocks' Gamma (or u) by row, each block in its own scale. */
void gc_proof_gamma(struct gc_vector *out, const struct gc_proof *proof, size_t order,
                    bool weights);

void gc_vector_fill(struct gc_vector *out, size_t n, const struct gc_number *x);
void gc_vector_select(struct gc_vector *out, const struct gc_vector *v,
                      const struct gc_indices *members);

/* Exact checks of a candidate for B: its one block, or its vectors. */
bool gc_block_passes(const struct gc_search *search, const struct gc_matrix *B,
                     const struct gc_block *block, enum gc_test test);
bool gc_vectors_pass(const struct gc_search *search, const struct gc_matrix *B,
                     const struct gc_proof *proof, enum gc_test test,
                     const struct gc_vector *gamma);

/* The work of an exact elimination so far. Its owner clears `product`. */
struct gc_tally {
    const struct gc_effort *effort;
    double work;
    struct gc_number product;
};

/* x -= a b. */
void gc_subtract_product(struct gc_tally *tally, struct gc_number *x, const struct gc_number *a,
                         const struct gc_number *b);
bool gc_tally_allows(const struct gc_tally *tally);

/*
 * The v with b_ii v_i + b_ij v_j = 0 along a spanning tree of the strongly connected B. It moves
 * with any diagonal similarity. False, and v empty, if it grows too long.
 */
bool gc_tree_vector(struct gc_vector *v, const struct gc_matrix *B);

/*
 * Eliminates A in order until a pivot is 0, or negative unless `any_sign`. If pivot k stops it,
 * returns k, with x_k = 1, x = 0 after k and (Ax)_i = 0 before k. Otherwise returns the order of A,
 * with Ax = 1. Returns SIZE_MAX if the numbers grow too long.
 */
size_t gc_exact_pivots(struct gc_vector *x, const struct gc_matrix *A, bool any_sign,
                       const struct gc_effort *effort);

/*
 * Proposes x > 0 in integers with (Ax)_i = 0 in all rows but the last, which is a null vector of
 * an irreducible singular M-matrix. Where there is no such x, the proposal is worthless.
 */
bool gc_lift_null_vector(struct gc_vector *x, const struct gc_matrix *A,
                         const struct gc_effort *effort);

#endif
