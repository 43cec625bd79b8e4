/* The slope bounds that one input allows, and the parts of a proof that show them. */
#ifndef GC_NARROWING_H
#define GC_NARROWING_H

#include "certify/simulate/simulate.h"
#include "verify/claim_box.h"

struct gc_narrowing {
    struct gc_model_in_doubles model;
    struct gc_intervals box;       /* the last one; empty for the whole line */
    struct gc_vector lower, upper; /* for the claim */
    struct gc_parts parts;         /* for the proof */
    bool unsettled;                /* more steps would shrink the box further */
};

enum { GC_MOST_BOX_STEPS = 200 };

/* box.c. Shrinks the box for at most `steps`, and takes the slopes on it. `out` starts zeroed. */
bool gc_narrow_to_box(struct gc_narrowing *out, const struct gc_certificate *certificate, int steps,
                      struct gc_reason *why);
void gc_narrowing_clear(struct gc_narrowing *narrowing);
/* Appends two rows: the low ends, and the high ends. */
void gc_list_ends(struct gc_matrix *boxes, const struct gc_intervals *box);
/* Sets neuron i's bounds to short decimals around these, where that narrows them. */
void gc_tighten(struct gc_narrowing *narrowing, size_t i, const struct gc_interval *slopes);

/* secants.c. Narrows them further, to the secants from the first equilibrium that `rest` encloses.
 */
bool gc_narrow_to_secants(struct gc_narrowing *narrowing, const struct gc_certificate *rest,
                          struct gc_check check);

/* The same bounds around these arguments of g, for an equilibrium that has no proof yet. */
void gc_guess_secants(struct gc_narrowing *narrowing, const struct gc_intervals *arguments,
                      struct gc_check check);

/* rehearsal.c. What a few simulations suggest. */
enum gc_outlook {
    GC_NO_OUTLOOK,
    GC_ONE_ATTRACTOR,
    GC_TWO_ATTRACTORS, /* and no equilibrium at 0, which is easy to find and may be unstable */
    GC_DIVERGENCE,
};
/* With one attractor, sets the arguments of g there; give NULL for a Lur'e system or a cell. */
enum gc_outlook gc_rehearse(struct gc_intervals *arguments, const struct gc_search *search,
                            const struct gc_certificate *certificate);

#endif
