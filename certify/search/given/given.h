/* Questions about one Gamma that is already chosen. */
#ifndef GC_GIVEN_H
#define GC_GIVEN_H

#include "certify/search/search.h"

/*
 * Decides the definite or semidefinite test for one Gamma > 0 on the whole of B: one block, or one
 * vector.
 */
enum gc_verdict gc_examine(struct gc_search *search, struct gc_proof *out,
                           const struct gc_matrix *B, const struct gc_vector *gamma,
                           const struct gc_test *test);

/* Whether Gamma passes such a test, or &gc_dominant_test. Otherwise `out` is left empty. */
bool gc_gamma_passes(struct gc_search *search, struct gc_proof *out, const struct gc_matrix *B,
                     const struct gc_vector *gamma, const struct gc_test *test);

/* Looks for weights with which sym(Gamma B) is dominant. The caller clears `out` either way. */
bool gc_find_dominance(struct gc_search *search, struct gc_proof *out, const struct gc_matrix *B,
                       const struct gc_vector *gamma);

/*
 * Weights the proof's blocks into one Gamma, by rows, that passes on the whole of B, and of
 * `second` unless that is NULL.
 */
bool gc_assemble(struct gc_search *search, struct gc_vector *gamma, const struct gc_proof *proof,
                 const struct gc_matrix *B, const struct gc_matrix *second);

/* Under a tolerance E with the reserve R, one Gamma serves both B - R and R - E. In place. */
void gc_apply_reserve(struct gc_matrix *B, struct gc_matrix *E, const struct gc_vector *reserve);

/* Gives a proved rate an explicit constant, unless that is too costly. */
void gc_add_constant(struct gc_search *search, struct gc_certificate *certificate,
                     const struct gc_matrix *B);

#endif
