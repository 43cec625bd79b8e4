/* Contraction: in discrete time, and in continuous time for activations with negative slopes. */
#include "claim_support.h"

enum { DIPPING = GC_BIT(GC_GELU) | GC_BIT(GC_SILU) };

/* out = -left W right, where left and right may be NULL. */
static void negate_scaled(struct gc_matrix *out, const struct gc_vector *left,
                          const struct gc_matrix *W, const struct gc_vector *right)
{
    gc_matrix_copy(out, W);
    if (left || right)
        gc_matrix_scale(out, left, right);
    gc_matrix_negate(out);
}

/* [I, -2I; -W, (2I - a)/L + Wa]. With a = I it is the Stein test, valid for slopes in [-L, L]. */
static void build_discrete(struct gc_goal *goal)
{
    const struct gc_network *net = &goal->network;
    const struct gc_vector *a =
        GC_BIT(net->activation) & DIPPING ? &gc_ones : &net->parameter[GC_LEAK];
    struct gc_number two = gc_number_of(false, 2, 0, 0);
    struct gc_vector twos = {1, &two};
    struct gc_matrix quarter[4];
    GC_SCOPED(gc_vector) low = {0}, high = {0}, d = {0};
    gc_network_slopes(&low, &high, net);
    gc_vector_combine(&d, &twos, gc_number_difference, a);
    gc_vector_combine(&d, &d, gc_number_divide, &high);
    gc_matrix_diagonal(&quarter[0], net->W.rows, &gc_ones);
    negate_scaled(&quarter[1], &twos, &quarter[0], NULL);
    negate_scaled(&quarter[2], NULL, &net->W, NULL);
    negate_scaled(&quarter[3], NULL, &quarter[2], a);
    gc_matrix_add_diagonal(&quarter[3], 1, &d);
    gc_matrix_join(&goal->B, quarter, net->W.rows);
}

/* [A - Wl, -W; -(L - l), I] for the local field, and [I - lW, -I; -(L - l)W, I] if static. */
static void build_two_sided(struct gc_goal *goal)
{
    const struct gc_network *net = &goal->network;
    bool local = net->model == GC_LOCAL_FIELD;
    struct gc_matrix quarter[4];
    GC_SCOPED(gc_vector) low = {0}, high = {0}, width = {0};
    gc_network_slopes(&low, &high, net);
    gc_vector_combine(&width, &high, gc_number_difference, &low);
    gc_matrix_diagonal(&quarter[3], net->W.rows, &gc_ones);
    negate_scaled(&quarter[0], local ? NULL : &low, &net->W, local ? &low : NULL);
    gc_matrix_add_diagonal(&quarter[0], 1, &net->parameter[GC_LEAK]);
    negate_scaled(&quarter[1], NULL, local ? &net->W : &quarter[3], NULL);
    negate_scaled(&quarter[2], &width, local ? &quarter[3] : &net->W, NULL);
    gc_matrix_join(&goal->B, quarter, net->W.rows);
}

static const struct gc_activations any_slopes = {
    GC_NONDECREASING | DIPPING,
    "a monotone activation that acts on each neuron alone, gelu or silu"};
static const struct gc_activations dipping = {
    DIPPING, "gelu or silu in continuous time (P1 serves the monotone activations)"};

#define CONTRACTING                                                                                \
    GC_BIT(GC_CONTRACTION) | GC_STABLE, .title = "the contraction test", .doubled = true

/* clang-format off */
static const struct gc_condition conditions[] = {
    {"contraction", GC_BIT(GC_DISCRETE), &any_slopes, build_discrete, &gc_diagonal_test,
     GC_DEFINITE_WORDS("[I, -2I; -W, (2I - a)/L + Wa]"),
     GC_BIT(GC_CONTRACTION) | GC_BIT(GC_ECHO_STATE) | GC_BIT(GC_UNIQUE) | GC_BIT(GC_EXPONENTIAL),
     "for a constant input, exactly one equilibrium, and it is globally exponentially stable",
     .title = "the contraction test", .doubled = true},
    {"contraction", GC_BIT(GC_LOCAL_FIELD), &dipping, build_two_sided, &gc_diagonal_test,
     GC_DEFINITE_WORDS("[A - Wl, -W; l - L, I]"), CONTRACTING},
    {"contraction", GC_BIT(GC_STATIC), &dipping, build_two_sided, &gc_diagonal_test,
     GC_DEFINITE_WORDS("[I - lW, -I; (l - L)W, I]"), CONTRACTING},
};
/* clang-format on */

static bool made(const struct gc_certificate *cert)
{
    return GC_IS_ONE_OF(cert->claim.condition, "contraction");
}

static void state(struct gc_theorem *theorem, const struct gc_certificate *cert)
{
    if (cert->network.model == GC_DISCRETE && (GC_BIT(cert->network.activation) & DIPPING))
        gc_say(&theorem->condition, "%s, with I in place of a", theorem->condition.text);
    if (theorem->tags & GC_BIT(GC_CONTRACTION))
        gc_say(gc_theorem_add(theorem, GC_CONCLUSION),
               "any two trajectories with the same input contract in a weighted norm");
    if (theorem->tags & GC_BIT(GC_ECHO_STATE))
        gc_say(gc_theorem_add(theorem, GC_CONCLUSION),
               "the echo-state property: the state forgets where it started");
}

const struct gc_claim_kind gc_claim_contraction = {conditions, GC_COUNT(conditions), .made = made,
                                                   .state = state};
