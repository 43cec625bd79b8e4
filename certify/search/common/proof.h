/* Exact work: putting proofs together and checking them, elimination, trees and components. */
#ifndef GC_PROOF_H
#define GC_PROOF_H

#include "certify/search/search.h"

/*
 * Appends the term d v v' to X, scaled to integers; d is NULL for the only term. v is given on
 * ascending `members`, or on all rows.
 */
void gc_proof_add_vector(struct gc_proof *proof, size_t order, const struct gc_number *d,
                         const struct gc_vector *v, const struct gc_indices *members);

/* Refutes with the single vector that is a at row i and b at row j; b may be 0, and then j = i. */
void gc_proof_add_pair(struct gc_proof *proof, size_t order, size_t i, const struct gc_number *a,
                       size_t j, const struct gc_number *b);

/* Refutes with v_j = 1 and a power of two for v_i that makes diagonal + coupling v_i < 0. */
void gc_proof_add_outweighing(struct gc_proof *proof, size_t order, size_t i, size_t j,
                              const struct gc_number *diagonal, const struct gc_number *coupling);

/*
 * Appends a block of the n rows in `order`, or in their own if that is NULL. Gamma and u are
 * parameters by row, or NULL where the method has none.
 */
void gc_proof_add_ordered(struct gc_proof *proof, enum gc_method method, size_t n,
                          const uint32_t *order, const struct gc_vector *gamma,
                          const struct gc_vector *u);

/* Appends the proof `local`, whose rows are the ascending `members`; or the same, for NULL. */
void gc_proof_lift(struct gc_proof *out, const struct gc_proof *local,
                   const struct gc_indices *members, size_t order);

/* The blocks' Gamma by row, each block in its own scale; 1 where there is none. */
void gc_proof_gamma(struct gc_vector *out, const struct gc_proof *proof, size_t order);

/* What a search has shown, if it leaves blocks only as a proof and vectors only as a refutation. */
enum gc_verdict gc_proof_verdict(const struct gc_proof *proof);

void gc_vector_fill(struct gc_vector *out, size_t n, const struct gc_number *x);

/* The caller clears what these return. */
struct gc_vector gc_vector_filled(size_t n, const struct gc_number *x);
struct gc_vector gc_subvector(const struct gc_vector *v, const struct gc_indices *members);
struct gc_indices gc_first_indices(size_t n); /* 0 to n - 1 */
struct gc_matrix gc_submatrix(const struct gc_matrix *B, const struct gc_indices *members);
struct gc_matrix gc_transposed(const struct gc_matrix *B);
struct gc_matrix gc_lowered(const struct gc_matrix *B, const struct gc_vector *d); /* B - diag(d) */

/* The sign of b_ij b_ji - b_ii b_jj. */
int gc_compare_pair(const struct gc_matrix *B, size_t i, size_t j);

/* Exact checks of a candidate for B, its one block or its vectors. If it fails it is cleared. */
bool gc_keep_block(const struct gc_search *search, struct gc_proof *proof,
                   const struct gc_matrix *B, const struct gc_test *test);
bool gc_keep_vectors(const struct gc_search *search, struct gc_proof *proof,
                     const struct gc_matrix *B, const struct gc_test *test,
                     const struct gc_vector *gamma);

/* The work of an exact elimination so far. */
struct gc_tally {
    const struct gc_effort *effort;
    double work;
};

/* x -= a b. */
void gc_subtract_product(struct gc_tally *tally, struct gc_number *x, const struct gc_number *a,
                         const struct gc_number *b);
bool gc_tally_allows(const struct gc_tally *tally);

/*
 * Eliminates A in order until a pivot is 0, or negative unless `any_sign`. If pivot k stops it,
 * returns k, with x_k = 1, x = 0 after k and (Ax)_i = 0 before k. Otherwise returns the order of A,
 * with Ax = 1. Returns SIZE_MAX if the numbers grow too long.
 */
size_t gc_exact_pivots(struct gc_vector *x, const struct gc_matrix *A, bool any_sign,
                       const struct gc_effort *effort);

/*
 * The v with b_ii v_i + b_ij v_j = 0 along a spanning tree of the strongly connected B. It moves
 * with any diagonal similarity. False, and v empty, if it grows too long.
 */
bool gc_tree_vector(struct gc_vector *v, const struct gc_matrix *B);

/*
 * Likewise Gamma with gamma_i |w_ij| = gamma_j |w_ji| along a spanning forest. Unless `parent` is
 * NULL, it gets the parent of each row that is not a root.
 */
bool gc_tree_multiplier(struct gc_vector *gamma, uint32_t *parent, const struct gc_matrix *W);

/* The strongly connected components of B, visited one at a time. */
struct gc_scc {
    const struct gc_matrix *B;
    size_t count;
    uint32_t *start, *member, *place; /* as gc_strong_components and gc_matrix_select take them */
    struct gc_matrix submatrix;
};

struct gc_scc gc_scc_of(const struct gc_matrix *B);
void gc_scc_clear(struct gc_scc *scc);
struct gc_indices gc_scc_members(const struct gc_scc *scc, size_t c); /* borrowed */
/* B on component c, valid until the next call. */
const struct gc_matrix *gc_scc_matrix(struct gc_scc *scc, size_t c);

#endif
