/* Putting proofs together: blocks, vectors, and their exact checks. */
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

/*
 * Appends a block of the n rows in `order`, or in their own if that is NULL. Gamma and u are
 * parameters by row, or NULL where the method has none.
 */
void gc_proof_add_ordered(struct gc_proof *proof, enum gc_method method, size_t n,
                          const uint32_t *order, const struct gc_vector *gamma,
                          const struct gc_vector *u);

/* Appends the blocks and vectors of `local`, whose rows are the ascending `members`, or the same.
 */
void gc_proof_lift(struct gc_proof *out, const struct gc_proof *local,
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

#endif
