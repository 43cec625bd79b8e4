/* The searches for proofs that a network is not stable, for some input. */
#ifndef GC_INSTABILITY_H
#define GC_INSTABILITY_H

#include "certify/search/search.h"

/*
 * Proposes a refutation of `stability`, which gc_begin has set up; otherwise undecided. The hint is
 * a witness against the network's diagonal test, or empty.
 */
enum gc_verdict gc_search_instability(struct gc_search *search, struct gc_certificate *certificate,
                                      const struct gc_proof *hint);

/* For such a verified refutation: the neurons involved, ascending. */
void gc_unstable_neurons(struct gc_indices *out, const struct gc_certificate *certificate);
/* An input and a start, in short decimals, that show the failure; false for other certificates. */
bool gc_failing_input(struct gc_vector *input, struct gc_vector *start,
                      const struct gc_certificate *certificate);

/* Whether floating point finds slopes at which the network is unstable. Nothing is proved. */
bool gc_has_unstable_slopes(struct gc_search *search, const struct gc_network *network);
/* The same with every neuron at its greatest slope. A large network is not looked at. */
bool gc_is_unstable_when_linear(struct gc_search *search, const struct gc_network *network);

#endif
