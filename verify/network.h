/* A network: its equation, activation, parameters and exact weights. */
#ifndef GC_NETWORK_H
#define GC_NETWORK_H

#include "matrix.h"

enum { GC_MAX_NEURONS = 10000000 };

/* clang-format off */
enum gc_model {
    GC_LOCAL_FIELD, GC_STATIC, GC_BCOP, GC_BSB, GC_DISCRETE, GC_LOTKA_VOLTERRA,
    GC_DISCRETE_FIELD, GC_LURE, GC_DISCRETE_LURE, GC_GRU, GC_LSTM, GC_DELAYED_FIELD
};
/* `monotone` is any function with slopes in [0, 1]; `declared` is known by alpha or beta alone. */
enum gc_activation {
    GC_MONOTONE, GC_TANH, GC_LOGISTIC, GC_RELU, GC_LEAKY_RELU, GC_ELU, GC_SOFTPLUS, GC_SOFTSIGN,
    GC_ARCTAN, GC_SAT, GC_CLAMP, GC_PROJECTION, GC_GELU, GC_SILU, GC_DECLARED, GC_NO_ACTIVATION
};
/* clang-format on */
enum gc_parameter { GC_GAIN, GC_LEAK, GC_TAU, GC_STEP, GC_ALPHA, GC_BETA, GC_PARAMETER_COUNT };
extern const char *const gc_model_names[], *const gc_activation_names[],
                                               *const gc_parameter_names[];

/* Sets of models and of activations. A sigmoid is bounded, with secant slopes strictly below L. */
enum {
    GC_PLAIN = GC_BIT(GC_LOCAL_FIELD) | GC_BIT(GC_STATIC),
    GC_CONTINUOUS = GC_PLAIN | GC_BIT(GC_BCOP) | GC_BIT(GC_BSB),
    GC_LEAKY_MAPS = GC_BIT(GC_DISCRETE) | GC_BIT(GC_DISCRETE_FIELD),
    GC_CELLS = GC_BIT(GC_GRU) | GC_BIT(GC_LSTM),
    GC_MAPS = GC_LEAKY_MAPS | GC_CELLS | GC_BIT(GC_DISCRETE_LURE), /* all in discrete time */
    GC_CLIPPING = GC_BIT(GC_SAT) | GC_BIT(GC_CLAMP) | GC_BIT(GC_RELU),
    GC_SIGMOID = GC_BIT(GC_TANH) | GC_BIT(GC_LOGISTIC) | GC_BIT(GC_SOFTSIGN) | GC_BIT(GC_ARCTAN),
    GC_NONDECREASING = GC_CLIPPING | GC_SIGMOID | GC_BIT(GC_MONOTONE) | GC_BIT(GC_LEAKY_RELU) |
                       GC_BIT(GC_ELU) | GC_BIT(GC_SOFTPLUS),
};

/* An optional line, such as `rate 0.1`. It means something only to the claim that declares it. */
struct gc_part {
    const char *keyword; /* NULL if the part is absent */
    char word[32];
    struct gc_vector numbers;
    struct gc_indices neurons;
    struct gc_matrix matrix;
};
enum { GC_MAX_PARTS = 60 };
struct gc_parts {
    size_t n;
    struct gc_part *at;
};

struct gc_network {
    enum gc_model model;
    enum gc_activation activation;
    struct gc_vector shape;                         /* A of leaky-relu and elu; LO, HI of clamp */
    struct gc_vector parameter[GC_PARAMETER_COUNT]; /* each of 0 (absent), 1 or n entries */
    struct gc_matrix W;                             /* entry (i, j) is the effect of j on i */
    size_t label_count;                             /* 0 or n */
    char **labels;
    struct gc_parts parts;      /* what some models have besides */
    struct gc_vector low, high; /* only in a goal, and borrowed: slopes that a claim has narrowed */
};

const char *gc_model_time(enum gc_model model); /* in words */
/* Whether the parameter appears in the network's equation. */
bool gc_network_uses(const struct gc_network *net, enum gc_parameter parameter);
/* Checks every size and range but those of the parts. */
bool gc_validate_parameters(const struct gc_network *net, struct gc_reason *why);
/* Every secant slope of g_i lies in [low_i, high_i]. Not for declared activations. */
void gc_network_slopes(struct gc_vector *low, struct gc_vector *high, const struct gc_network *net);
/* out = diag(d) + sign W, where W is the weights, or for bcop and bsb I -+ S times them. */
void gc_network_matrix(struct gc_matrix *out, const struct gc_vector *d, int sign,
                       const struct gc_network *net);

#endif
