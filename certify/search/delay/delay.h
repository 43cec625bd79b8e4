/* The searches for networks with delays. */
#ifndef GC_DELAY_H
#define GC_DELAY_H

#include "certify/search/search.h"
#include "verify/claim_delay.h"

/* Proposes a proof or a refutation of the claim. */
enum gc_verdict gc_search_delay(struct gc_search *search, struct gc_certificate *certificate);

/* A verified proof by the cheapest test that covers the claim's delays; otherwise undecided. */
enum gc_verdict gc_prove_with_delays(struct gc_search *search, struct gc_certificate *certificate);

/* If the claim's condition is a test for delays, adds that test's own class, with the slope 0. */
void gc_add_own_delays(struct gc_claim *claim);

/* common_delay.c. The proposal for `delay-common`; with that very Gamma > 0, if `given` is one. */
enum gc_verdict gc_search_common_delay(struct gc_search *search, struct gc_certificate *certificate,
                                       const struct gc_vector *given);

#endif
