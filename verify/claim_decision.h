/* The proofs that a network is not stable. */
#ifndef GC_CLAIM_DECISION_H
#define GC_CLAIM_DECISION_H

#include "claim_support.h"

enum gc_instability { GC_SEVERAL_EQUILIBRIA, GC_UNSTABLE_EQUILIBRIUM };
extern const char *const gc_instability_names[];

/* claim_decision.c. What a verified certificate shows to be wrong, as bits; perhaps nothing. */
unsigned gc_instability(const struct gc_certificate *cert);

/* claim_unstable.c, for some input: the check, and what a proof that passes it shows. */
bool gc_check_unstable(const struct gc_goal *goal);
unsigned gc_unstable_shows(const struct gc_certificate *cert);

/* claim_equilibria.c, for the claim's input: every equilibrium is enclosed and classified. */
bool gc_check_equilibria(const struct gc_goal *goal);
unsigned gc_equilibria_show(const struct gc_certificate *cert);

#endif
