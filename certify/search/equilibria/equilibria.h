/* The search for the equilibria of one input, and for their enclosures. */
#ifndef GC_EQUILIBRIA_H
#define GC_EQUILIBRIA_H

#include "certify/search/search.h"

/* Why an equilibrium has no proof. A zeroed one is none. */
enum gc_obstacle { GC_NO_OBSTACLE, GC_ON_A_KINK, GC_NOT_HYPERBOLIC, GC_TOO_SENSITIVE };

/* What a search leaves open. */
struct gc_unproved {
    struct gc_matrix states; /* a row for each point that looks like an equilibrium */
    struct gc_indices obstacles;
    bool cut_short; /* a limit on their number, or on time or work, ended the search */
};
void gc_unproved_clear(struct gc_unproved *unproved);

/*
 * Adds to the proof every equilibrium of the claim's input that it can enclose, and returns how
 * many; with none, the search has the reason. `start` is a state to try too, or empty. With
 * `until_refuted` it stops as soon as they show that the network is not stable. `unproved` starts
 * zeroed.
 */
size_t gc_search_equilibria(struct gc_search *search, struct gc_certificate *certificate,
                            const struct gc_vector *start, bool until_refuted,
                            struct gc_unproved *unproved);
/* The same for the claim `equilibria`, with the verifier's verdict on the whole list. */
enum gc_verdict gc_prove_equilibria(struct gc_search *search, struct gc_certificate *certificate,
                                    const struct gc_vector *start, struct gc_unproved *unproved);

#endif
