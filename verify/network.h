/* A network: its equation, activation, parameters and exact weights. */
#ifndef GC_NETWORK_H
#define GC_NETWORK_H

#include "matrix.h"

#define GC_BIT(member) (1U << (member))

enum gc_model {
    GC_LOCAL_FIELD,
    GC_STATIC,
    GC_BCOP,
    GC_BSB,
    GC_DISCRETE,
    GC_LOTKA_VOLTERRA,
    GC_MODEL_COUNT
};

enum gc_activation {
    GC_MONOTONE, /* any function with slopes in [0, 1] */
    GC_TANH,
    GC_LOGISTIC,
    GC_RELU,
    GC_LEAKY_RELU,
    GC_ELU,
    GC_SOFTPLUS,
    GC_SOFTSIGN,
    GC_ARCTAN,
    GC_SAT,
    GC_CLAMP,
    GC_PROJECTION,
    GC_GELU,
    GC_SILU,
    GC_DECLARED, /* known only by its constants alpha or beta */
    GC_NO_ACTIVATION,
    GC_ACTIVATION_COUNT
};

enum gc_parameter { GC_GAIN, GC_LEAK, GC_TAU, GC_STEP, GC_ALPHA, GC_BETA, GC_PARAMETER_COUNT };

/* Each list of names ends with NULL. */
extern const char *const gc_model_names[], *const gc_activation_names[],
                                               *const gc_parameter_names[];

/* The position of a name in such a list, or -1. */
int gc_name_index(const char *const *names, const char *name);

struct gc_network {
    enum gc_model model;
    enum gc_activation activation;
    struct gc_vector shape;                         /* A of leaky-relu and elu; LO, HI of clamp */
    struct gc_vector parameter[GC_PARAMETER_COUNT]; /* each of 0 (absent), 1 or n entries */
    struct gc_matrix W;                             /* entry (i, j) is the effect of j on i */
    size_t label_count;                             /* 0 or n */
    char **labels;
};

/* Whether the parameter appears in the network's equation. */
bool gc_network_uses(const struct gc_network *network, enum gc_parameter parameter);

/* Checks every size and range. All other functions assume a network that passed. */
bool gc_network_validate(const struct gc_network *network, struct gc_reason *why);

/* Names the first difference. Labels count only where both networks have them. */
bool gc_network_equal(const struct gc_network *certified, const struct gc_network *asked,
                      struct gc_reason *why);

/* Every secant slope of g_i lies in [low_i, high_i]. Not for declared activations. */
void gc_network_slopes(struct gc_vector *low, struct gc_vector *high,
                       const struct gc_network *network);

#endif
