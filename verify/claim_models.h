/* The models beyond the kernel's, and the form that all models but the cells share. */
#ifndef GC_CLAIM_MODELS_H
#define GC_CLAIM_MODELS_H

#include "claims.h"

enum {
    GC_LURE_SYSTEMS = GC_BIT(GC_LURE) | GC_BIT(GC_DISCRETE_LURE),
    GC_UNDELAYED = GC_CONTINUOUS | GC_LEAKY_MAPS | GC_LURE_SYSTEMS, /* these have a Lur'e form */
    GC_DIPPING = GC_BIT(GC_GELU) | GC_BIT(GC_SILU),
};

/* All activations that act on each neuron alone, with known bounds on their slopes. */
extern const struct gc_activations gc_any_slopes;

/*
 * x' or x+ = Ax + Bf + r, with f = g(Cx + Df + q) and the slopes of g_i in [low_i, high_i]. The
 * state x is that of the model's own equation, and there is one f_i for each neuron.
 */
struct gc_lure {
    bool discrete;
    struct gc_matrix A, B, C, D;
    struct gc_vector low, high; /* one entry for all neurons, or one for each */
};

/* For a model in GC_UNDELAYED; or for a delayed network with every delay 0. */
void gc_lure_of(struct gc_lure *out, const struct gc_network *net);
void gc_lure_clear(struct gc_lure *lure);

/* The length of the state: that of A for a Lur'e system, and h and then c for an LSTM. */
size_t gc_state_length(const struct gc_network *net);
/* Whether a Lur'e system has a D that is not 0. */
bool gc_has_feedthrough(const struct gc_network *net);

#endif
