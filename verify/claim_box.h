/* Slopes that hold only where one input keeps the network. docs/given-input.md has the proofs. */
#ifndef GC_CLAIM_BOX_H
#define GC_CLAIM_BOX_H

#include "claim_interval.h"
#include "claim_support.h"

enum { GC_BOX_BITS = 64 };

/* claim_box.c. The activations that are bounded, and whose slope rises and then falls. */
extern const struct gc_activations gc_bounded;
struct gc_interval gc_range_of(const struct gc_network *net); /* of such a g; borrowed */
/* Whether the condition may use the slopes on the box. */
bool gc_takes_box(const struct gc_condition *condition);

/* One neuron: its last box, or NULL for the whole line; and the bounds that are claimed. */
struct gc_sector {
    struct gc_neuron g;
    const struct gc_interval *box;
    const struct gc_number *lower, *upper;
};

/* claim_secants.c. Whether the condition's proof compares a trajectory with the equilibrium alone.
 */
bool gc_takes_secants(const struct gc_condition *condition, const struct gc_network *net);
/* Every secant from a point of `rest` to one of the box is at least, or at most, the bound. */
bool gc_secants_above(const struct gc_precision *p, const struct gc_sector *sector,
                      const struct gc_interval *rest);
bool gc_secants_below(const struct gc_precision *p, const struct gc_sector *sector,
                      const struct gc_interval *rest, const struct gc_number *t1,
                      const struct gc_number *t2);

#endif
