/* Contraction: in discrete time, and in continuous time for activations with negative slopes. */
#include "claim_contraction.h"

/* out = -left W right, where left and right may be NULL. */
static void negate_scaled(struct gc_matrix *out, const struct gc_vector *left,
                          const struct gc_matrix *W, const struct gc_vector *right)
{
    gc_matrix_copy(out, W);
    if (left || right)
        gc_matrix_scale(out, left, right);
    gc_matrix_negate(out);
}

static bool dips(const struct gc_network *net)
{
    return GC_BIT(net->activation) & GC_DIPPING;
}

const struct gc_vector *gc_contraction_leak(const struct gc_network *net)
{
    return dips(net) ? &gc_ones : &net->parameter[GC_LEAK];
}

/* The Jacobians of a field are similar to the transposed ones of the `discrete` model with W'. */
void gc_contraction_orient(struct gc_matrix *out, const struct gc_matrix *W,
                           const struct gc_network *net)
{
    (net->model == GC_DISCRETE_FIELD ? gc_matrix_transpose : gc_matrix_copy)(out, W);
}

/* out = 2 - a - rho. */
static void two_step_factor(struct gc_vector *out, const struct gc_certificate *cert)
{
    struct gc_number two = gc_number_of(false, 2, 0, 0), rate = *gc_rate_or_zero(&cert->claim);
    gc_vector_combine(out, &(struct gc_vector){1, &two}, gc_number_difference,
                      &cert->network.parameter[GC_LEAK]);
    gc_vector_combine(out, out, gc_number_difference, &(struct gc_vector){1, &rate});
}

/*
 * [1 - rho/a, -2(1 - rho); -W, (2 - a - rho)/L + Wa], where the rate rho may be 0. Slopes in
 * [-L, L] get the Stein test [I, -2I; -W, (1 - rho/a)/L + W].
 */
static void build_discrete(struct gc_goal *goal)
{
    const struct gc_network *net = &goal->network;
    size_t n = net->W.rows;
    struct gc_number minus_two = gc_number_of(true, 2, 0, 0);
    struct gc_matrix quarter[4];
    GC_SCOPED(gc_matrix) W = {0};
    GC_SCOPED(gc_vector) low = {0}, high = {0}, share = {0}, d = {0};
    GC_SCOPED(gc_number) coupling = {0};
    gc_network_slopes(&low, &high, net);
    gc_leak_at_rate(&share, goal->certificate);
    gc_vector_combine(&share, &share, gc_number_divide, &net->parameter[GC_LEAK]);
    two_step_factor(&d, goal->certificate);
    gc_vector_combine(&d, dips(net) ? &share : &d, gc_number_divide, &high);
    gc_number_difference(&coupling, &gc_one,
                         dips(net) ? &gc_zero : gc_rate_or_zero(&goal->certificate->claim));
    gc_number_multiply(&coupling, &coupling, &minus_two);
    gc_contraction_orient(&W, &net->W, net);
    gc_matrix_diagonal(&quarter[0], n, dips(net) ? &gc_ones : &share);
    gc_matrix_diagonal(&quarter[1], n, &(struct gc_vector){1, &coupling});
    negate_scaled(&quarter[2], NULL, &W, NULL);
    negate_scaled(&quarter[3], NULL, &quarter[2], gc_contraction_leak(net));
    gc_matrix_add_diagonal(&quarter[3], 1, &d);
    gc_matrix_join(&goal->B, quarter, n);
}

/* gamma_i / a_i (2 - a_i - rho), or gamma_i / (a_i - rho) for a dip; times a_i^2 for a field. */
void gc_contraction_norm(struct gc_vector *out, const struct gc_certificate *cert,
                         const struct gc_vector *gamma)
{
    const struct gc_network *net = &cert->network;
    const struct gc_vector *a = &net->parameter[GC_LEAK];
    if (dips(net)) {
        gc_leak_at_rate(out, cert);
    } else {
        two_step_factor(out, cert);
        gc_vector_combine(out, out, gc_number_multiply, a);
    }
    gc_vector_combine(out, &(struct gc_vector){net->W.rows, gamma->at}, gc_number_divide, out);
    if (net->model == GC_DISCRETE_FIELD) {
        gc_vector_combine(out, out, gc_number_multiply, a);
        gc_vector_combine(out, out, gc_number_multiply, a);
    }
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

static const struct gc_activations dipping = {
    GC_DIPPING, "gelu or silu in continuous time (P1 serves the monotone activations)"};

#define CONTRACTING                                                                                \
    GC_BIT(GC_CONTRACTION) | GC_STABLE, .title = "the contraction test", .doubled = true

/* clang-format off */
static const struct gc_condition conditions[] = {
    {"contraction", GC_LEAKY_MAPS, &gc_any_slopes, build_discrete, &gc_diagonal_test,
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

static void state_discrete(struct gc_reason *condition, const struct gc_certificate *cert)
{
    const struct gc_vector *rate = gc_rate(&cert->claim);
    if (rate->n > 0)
        gc_say(condition, "%s" GC_DEFINITE_WORDS("%s") ", for ρ = %s",
               cert->claim.outcome == GC_FAILS ? "it is false that " : "",
               dips(&cert->network) ? "[I, -2I; -W, (1 - ρ/a)/L + W]"
                                    : "[1 - ρ/a, 2ρ - 2; -W, (2 - a - ρ)/L + Wa]",
               gc_number_brief(rate->at).text);
    else if (dips(&cert->network))
        gc_say(condition, "%s, with I in place of a", condition->text);
    if (cert->network.model == GC_DISCRETE_FIELD)
        gc_say(condition, "%s, where W is transposed", condition->text);
}

static void state(struct gc_theorem *theorem, const struct gc_certificate *cert)
{
    if (gc_is_leaky_map(&cert->network))
        state_discrete(&theorem->condition, cert);
    if (theorem->tags & GC_BIT(GC_CONTRACTION))
        gc_say(gc_theorem_add(theorem, GC_CONCLUSION),
               "any two trajectories with the same input contract in a weighted norm");
    if (theorem->tags & GC_BIT(GC_ECHO_STATE))
        gc_say(gc_theorem_add(theorem, GC_CONCLUSION),
               "the echo-state property: the state forgets where it started");
}

const struct gc_claim_kind gc_claim_contraction = {conditions, GC_COUNT(conditions), .made = made,
                                                   .state = state};
