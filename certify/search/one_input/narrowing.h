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
};

/* box.c. Shrinks the box until it settles, and takes the slopes on it. The output starts zeroed. */
bool gc_narrow_to_box(struct gc_narrowing *out, const struct gc_certificate *certificate,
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

#endif
