/* The search for the equilibria of one input, and for their enclosures. */
#ifndef GC_EQUILIBRIA_H
#define GC_EQUILIBRIA_H

#include "certify/search/search.h"

/*
 * Puts into the proof every equilibrium of the claim's input that it can enclose, and returns how
 * many. `start` is a state to try too, or empty. With `until_refuted` it stops as soon as they show
 * that the network is not stable. `unproved` gets a row for each other one that it saw.
 */
size_t gc_search_equilibria(struct gc_search *search, struct gc_certificate *certificate,
                            const struct gc_vector *start, bool until_refuted,
                            struct gc_matrix *unproved);

#endif
