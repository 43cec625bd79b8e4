/* The searches for proofs with a full matrix. */
#ifndef GC_FULL_H
#define GC_FULL_H

#include "certify/search/search.h"

/* Proposes a proof of the claim's condition, with the slopes of gc_network_slopes. */
enum gc_verdict gc_search_full(struct gc_search *search, struct gc_certificate *certificate);

/* Like gc_prove_given, for someone's symmetric P and Lambda for `circle`, of the right sizes. */
enum gc_verdict gc_prove_given_storage(struct gc_search *search, struct gc_certificate *certificate,
                                       const struct gc_matrix *P, const struct gc_vector *lambda);

#endif
