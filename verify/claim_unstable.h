/* What the proofs of instability share with their search. */
#ifndef GC_CLAIM_UNSTABLE_H
#define GC_CLAIM_UNSTABLE_H

#include "claim_decision.h"

/*
 * Slopes that φ takes or approaches, at points near which it is smooth: all from `least` to
 * `unbroken`, and `most` and `also`. The numbers are borrowed.
 */
struct gc_usable_slopes {
    struct gc_number least, unbroken, also, most;
};
struct gc_usable_slopes gc_usable_slopes(const struct gc_network *net);

/*
 * For a model that is no Lur'e system, initialises W to its weights at zero delay, and c to the
 * factors with which diag(c) W is the gain around the loop: at rest, or with `flip` for signals
 * that change their sign at each step.
 */
void gc_loop_weights(struct gc_matrix *W, const struct gc_network *net);
void gc_loop_factors(struct gc_vector *c, const struct gc_network *net, bool flip);

/*
 * Initialises J to A + B diag(k slopes) C, if the slopes are usable. In a network, the neurons with
 * slope 0 are left out; the eigenvalues of the rest are still those of the whole.
 */
bool gc_build_jacobian(struct gc_check *check, struct gc_matrix *J, const struct gc_network *net,
                       const struct gc_vector *slopes);

#endif
