/* Questions about one Gamma that is already chosen. */
#ifndef GC_GIVEN_H
#define GC_GIVEN_H

#include "certify/search/search.h"

/*
 * Decides the definite or semidefinite test for one Gamma > 0 on the whole of B: one block, or one
 * vector. GC_TEST_DOMINANT asks for a proof by dominance, with any weights.
 */
enum gc_verdict gc_examine(struct gc_search *search, struct gc_proof *out,
                           const struct gc_matrix *B, const struct gc_vector *gamma,
                           enum gc_test test);

/* Whether that ends proved; otherwise `out` is left empty. */
bool gc_gamma_passes(struct gc_search *search, struct gc_proof *out, const struct gc_matrix *B,
                     const struct gc_vector *gamma, enum gc_test test);

/* The same for Gamma = I, and then for the Gamma that evens out opposite entries of Gamma B. */
bool gc_plain_gamma_passes(struct gc_search *search, struct gc_proof *out,
                           const struct gc_matrix *B, enum gc_test test);

/*
 * Weights the proof's blocks into one Gamma, by rows, that passes on the whole of B, and of
 * `second` unless that is NULL.
 */
bool gc_assemble(struct gc_search *search, struct gc_vector *gamma, const struct gc_proof *proof,
                 const struct gc_matrix *B, const struct gc_matrix *second);

/* Gives a proved rate an explicit constant, unless that is too costly. */
void gc_add_constant(struct gc_search *search, struct gc_certificate *certificate,
                     const struct gc_matrix *B);

#endif
