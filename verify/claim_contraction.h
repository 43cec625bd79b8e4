/* What the rate, its constant and the tolerance need to know of `contraction` in discrete time. */
#ifndef GC_CLAIM_CONTRACTION_H
#define GC_CLAIM_CONTRACTION_H

#include "claim_support.h"

/* Whether the model is `discrete` or `discrete-field`. */
static inline bool gc_is_leaky_map(const struct gc_network *net)
{
    return GC_BIT(net->model) & GC_LEAKY_MAPS;
}

/* The a in B: the leaks, or 1 for gelu and silu. */
const struct gc_vector *gc_contraction_leak(const struct gc_network *net);
/* Initialises `out` to the weights, or bounds on them, as B has them: transposed for a field. */
void gc_contraction_orient(struct gc_matrix *out, const struct gc_matrix *W,
                           const struct gc_network *net);
/* The n weights of the norm that contracts under the 2n entries of Gamma, or their inverses. */
void gc_contraction_norm(struct gc_vector *out, const struct gc_certificate *cert,
                         const struct gc_vector *gamma);

#endif
