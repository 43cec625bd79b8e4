/* The searches for networks with delays. */
#ifndef GC_DELAY_H
#define GC_DELAY_H

#include "certify/search/search.h"

/* Proposes a proof or a refutation of the claim. */
enum gc_verdict gc_search_delay(struct gc_search *search, struct gc_certificate *certificate);

/* A verified proof by the cheapest test that covers the claim's delays; otherwise undecided. */
enum gc_verdict gc_prove_with_delays(struct gc_search *search, struct gc_certificate *certificate);

#endif
