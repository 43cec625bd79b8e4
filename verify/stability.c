/* C4, C5, P1 and P3. docs/proofs.md shows why their conclusions follow. */
#include "claims.h"

#define MONOTONE "a monotone activation that acts on each neuron alone"
#define STEEP "slopes bounded away from 0 (leaky-relu with A > 0) or a declared beta"
#define DECLARED GC_BIT(GC_DECLARED)
const struct gc_activations gc_monotone = {GC_NONDECREASING, MONOTONE};
const struct gc_activations gc_clipping = {GC_CLIPPING,
                                           "a diagonal projection (sat, clamp or relu)"};
const struct gc_activations gc_with_alpha = {GC_NONDECREASING | DECLARED, MONOTONE, GC_ALPHA};
const struct gc_activations gc_with_beta = {GC_BIT(GC_LEAKY_RELU) | DECLARED, STEEP, GC_BETA};

void gc_build_diagonal(struct gc_vector *d, const struct gc_network *net, enum gc_parameter bound)
{
    const struct gc_vector *leak = &net->parameter[GC_LEAK];
    GC_SCOPED(gc_vector) low = {0}, high = {0};
    gc_network_slopes(&low, &high, net);
    if (net->activation == GC_DECLARED)
        gc_vector_combine(d, leak, gc_number_multiply, &net->parameter[bound]);
    else
        gc_vector_combine(d, leak, gc_number_divide, bound == GC_ALPHA ? &high : &low);
}

/* B = A alpha - W. */
void gc_build_slopes(struct gc_goal *goal)
{
    GC_SCOPED(gc_vector) d = {0};
    gc_build_diagonal(&d, &goal->network, GC_ALPHA);
    gc_network_matrix(&goal->B, &d, -1, &goal->network);
}

/* B = W - A beta. */
void gc_build_beta(struct gc_goal *goal)
{
    GC_SCOPED(gc_vector) d = {0};
    gc_build_diagonal(&d, &goal->network, GC_BETA);
    for (size_t i = 0; i < d.n; i++)
        gc_number_negate(&d.at[i]);
    gc_network_matrix(&goal->B, &d, 1, &goal->network);
}

/* clang-format off */
static const struct gc_condition conditions[] = {
    {"P1", GC_CONTINUOUS, &gc_monotone, gc_build_slopes, &gc_diagonal_test,
     GC_DEFINITE_WORDS("A/L - W"), GC_STABLE, {"P3", "C4"}},
    {"P3", GC_CONTINUOUS, &gc_clipping, gc_build_slopes, &gc_diagonal_test,
     GC_DEFINITE_WORDS("A/L - W"), GC_STABLE, {"P1"}},
    {"C4", GC_CONTINUOUS, &gc_with_alpha, gc_build_slopes, &gc_diagonal_test,
     GC_DEFINITE_WORDS("Aα - W"), GC_ONE_AT_MOST},
    {"C5", GC_PLAIN, &gc_with_beta, gc_build_beta, &gc_diagonal_test,
     GC_DEFINITE_WORDS("W - Aβ"), GC_ONE_AT_MOST},
};
/* clang-format on */

const struct gc_claim_kind gc_stability = {conditions, GC_COUNT(conditions)};
