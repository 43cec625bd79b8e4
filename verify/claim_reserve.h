/* The proof of a tolerance, as the search needs it too. */
#ifndef GC_CLAIM_RESERVE_H
#define GC_CLAIM_RESERVE_H

#include "claim_contraction.h"

/*
 * Initialises E to the claim's bounds in the order of B, and K to the matrix that spreads a reserve
 * over B. K is left zeroed where it is I, as in continuous time.
 */
bool gc_reserve_terms(struct gc_check *check, struct gc_matrix *E, struct gc_matrix *K,
                      const struct gc_certificate *cert);
void gc_reserve_factor(struct gc_matrix *K, const struct gc_network *net); /* K alone */

/* Fills the empty `load` with (Gamma E + E' Gamma) s, for the claim's absolute tolerance. */
bool gc_uniform_load(struct gc_check *check, struct gc_vector *load,
                     const struct gc_certificate *cert, const struct gc_vector *gamma,
                     const struct gc_vector *s);

/* The terms of gc_tolerance_pencil. K may replace the factor I of the two with Delta. */
enum { GC_TERM_B, GC_TERM_RESERVED, GC_TERM_SPENT, GC_TERM_E };

#endif
