#include "theorem.h"

#include <string.h>

const char *const gc_heading_names[] = {"equation",   "assuming", "condition",
                                        "conclusion", "transfer", NULL};

static const char *const equations[] = {
    [GC_LOCAL_FIELD] = "C u' = -A u + W g(u) + q, for any constant input q",
    [GC_STATIC] = "T x' = -x + g(Wx + q), for any constant input q",
    [GC_BCOP] = "T x' = -x + g(Wx + q) with W = I - SQ for the weights Q, for any constant q",
    [GC_BSB] = "T x' = -x + g(Wx + q) with W = I + SV for the weights V, for any constant q",
    [GC_DISCRETE] = "x+ = (1 - a) x + a g(Wx + input), for any input sequence",
    [GC_LOTKA_VOLTERRA] = "x_i' = x_i (r + Wx)_i on x ≥ 0, for any growth rates r",
};

static const char *const conclusions[] = {
    [GC_EXPONENTIAL] = "exactly one equilibrium, and it is globally exponentially stable",
    [GC_ASYMPTOTIC] = "exactly one equilibrium, and it is globally asymptotically stable",
    [GC_CONVERGENT] = "every trajectory converges to an equilibrium",
    [GC_AT_MOST_ONE] =
        "at most one equilibrium; this shows neither that one exists nor how it behaves",
    [GC_FINITELY_MANY] = "finitely many equilibria, at most 3^n for n neurons",
    [GC_CONTRACTION] = "any two trajectories with the same input contract in a weighted norm",
    [GC_ECHO_STATE] = "the echo-state property: the state forgets where it started",
    [GC_POSITIVE_ATTRACTOR] = ("exactly one x* ≥ 0 has r + Wx* ≤ 0 and x*_i (r + Wx*)_i = 0; it is "
                               "stable within x ≥ 0 and attracts every positive start"),
};

static struct gc_reason *add(struct gc_theorem *theorem, enum gc_heading heading)
{
    theorem->line[theorem->count].heading = heading;
    return &theorem->line[theorem->count++].words;
}

/* "0.5", or "0.5 to 2 by neuron". */
static struct gc_reason range(const struct gc_vector *v)
{
    struct gc_reason words;
    const struct gc_number *least = gc_vector_extreme(v, -1), *most = gc_vector_extreme(v, 1);
    gc_say(&words, "%s", gc_number_brief(least).text);
    if (least != most)
        gc_say(&words, "%s to %s by neuron", words.text, gc_number_brief(most).text);
    return words;
}

static void state_activation(struct gc_theorem *theorem, const struct gc_certificate *certificate)
{
    const struct gc_network *network = &certificate->network;
    const struct gc_condition *condition = certificate->claim.condition;
    bool beta = condition->recipe == GC_B_BETA, every = certificate->claim.every_gain;
    struct gc_reason *line = add(theorem, GC_ASSUMPTION);
    if (network->activation == GC_DECLARED) {
        gc_say(line,
               "(g_i(s) - g_i(t))(s - t) %s (g_i(s) - g_i(t))² whenever s and t are the "
               "arguments of g_i at two equilibria, with %s = %s",
               beta ? "≤ β_i" : "≥ α_i", beta ? "β" : "α",
               every ? "anything positive"
                     : range(&network->parameter[beta ? GC_BETA : GC_ALPHA]).text);
        return;
    }
    gc_say(line, "g_i(s) = φ(k_i s) with φ = %s",
           network->activation == GC_MONOTONE ? "any function with slopes in [0, 1]"
                                              : gc_activation_names[network->activation]);
    if (network->activation == GC_PROJECTION)
        gc_say(line, "g(s) = P(k s) with P the projection on any nonempty closed convex set");
    for (size_t k = 0; k < network->shape.n; k++)
        gc_say(line, "%s:%s", line->text, gc_number_brief(&network->shape.at[k]).text);
    gc_say(line, "%s%s; gain k = %s", line->text,
           network->activation == GC_GELU ? " (erf form)" : "",
           every ? "anything positive" : range(&network->parameter[GC_GAIN]).text);
    struct gc_vector low = {0}, high = {0};
    gc_network_slopes(&low, &high, network);
    if (!every && (beta || condition->recipe == GC_B_TWO_SIDED))
        gc_say(line, "%s; least slope l = %s%s", line->text, beta ? "1/β = " : "",
               range(&low).text);
    if (!every && !beta)
        gc_say(line, "%s; slope bound L = %s%s", line->text,
               condition->tags == GC_BIT(GC_AT_MOST_ONE) ? "1/α = " : "", range(&high).text);
    gc_vector_clear(&low);
    gc_vector_clear(&high);
}

static void state_assumptions(struct gc_theorem *theorem, const struct gc_certificate *certificate)
{
    const struct gc_network *network = &certificate->network;
    const struct gc_vector *parameter = network->parameter;
    if (network->model == GC_LOTKA_VOLTERRA)
        return;
    state_activation(theorem, certificate);
    struct gc_reason *line = add(theorem, GC_ASSUMPTION);
    bool local = network->model == GC_LOCAL_FIELD, discrete = network->model == GC_DISCRETE;
    gc_say(line, "leak %s = %s", discrete ? "a" : "A", range(&parameter[GC_LEAK]).text);
    if (!discrete)
        gc_say(line, "%s; time constants %s = %s", line->text, local ? "C" : "T",
               range(&parameter[GC_TAU]).text);
    if (gc_network_uses(network, GC_STEP))
        gc_say(line, "%s; steps S = %s", line->text, range(&parameter[GC_STEP]).text);

    const struct gc_tolerance *tolerance = &certificate->claim.tolerance;
    const char *size = tolerance->kind == GC_BOUNDS ? "its listed bound" : NULL;
    if (tolerance->kind != GC_RIGID)
        gc_say(add(theorem, GC_ASSUMPTION), "each weight may be off by a constant of at most %s%s",
               size ? size : gc_number_brief(&tolerance->size).text,
               tolerance->kind == GC_RELATIVE   ? " times its size, so zero weights stay zero"
               : tolerance->kind == GC_NONZERO  ? ", but zero weights stay zero"
               : tolerance->kind == GC_ABSOLUTE ? ", zero weights too"
                                                : ", be the weight zero or not");
}

static void state_condition(struct gc_theorem *theorem, const struct gc_certificate *certificate)
{
    const struct gc_claim *claim = &certificate->claim;
    const struct gc_network *network = &certificate->network;
    struct gc_reason *line = add(theorem, GC_CONDITION);
    bool fails = claim->outcome == GC_FAILS;
    bool tolerant = claim->tolerance.kind != GC_RIGID;
    gc_say(line, "%s%s%s",
           !tolerant ? ""
           : fails   ? "for at least one W within the tolerance, "
                     : "for each W within the tolerance, ",
           fails ? "it is false that " : "", claim->condition->statement);
    if (claim->rate.n)
        gc_say(line, "%s, with A - %s %s in place of A", line->text,
               gc_number_brief(claim->rate.at).text, network->model == GC_LOCAL_FIELD ? "C" : "T");
    if (network->model == GC_DISCRETE && network->activation >= GC_GELU)
        gc_say(line, "%s, with I in place of a", line->text);
    if (claim->outcome == GC_GAMMA_HOLDS)
        gc_say(line, "%s; the given multiplier does", line->text);
    if (certificate->proof.via)
        gc_say(line, "%s (shown via %s)", line->text, certificate->proof.via->name);
}

static void state_rate(struct gc_theorem *theorem, const struct gc_certificate *certificate)
{
    const struct gc_claim *claim = &certificate->claim;
    struct gc_number cap = {0};
    gc_rate_cap(&cap, &certificate->network);
    const char *x = certificate->network.model == GC_LOCAL_FIELD ? "u" : "x";
    gc_say(add(theorem, GC_CONCLUSION), "|%s(t) - %s*| ≤ K e^(-%s t) |%s(0) - %s*| %s%s%s", x, x,
           gc_number_brief(claim->rate.at).text, x, x,
           claim->constant.n ? "with K = " : "for some K",
           claim->constant.n ? gc_number_brief(claim->constant.at).text : "",
           gc_number_compare(claim->rate.at, &cap) == 0
               ? "; this rate is at the cap, half the slowest leak rate"
               : "");
    gc_number_clear(&cap);
}

/* With leak 1 the two models share B, and each theorem here is proved for both. */
const char *gc_theorem_transfer(const struct gc_certificate *certificate)
{
    const struct gc_network *network = &certificate->network;
    const struct gc_vector *leak = &network->parameter[GC_LEAK];
    if (network->model > GC_BSB || certificate->claim.outcome == GC_FAILS ||
        certificate->claim.condition->recipe == GC_B_TWO_SIDED || !gc_vector_is_ones(leak))
        return NULL;
    return gc_model_names[network->model == GC_LOCAL_FIELD ? GC_STATIC : GC_LOCAL_FIELD];
}

const char *gc_model_time(enum gc_model model)
{
    return model == GC_DISCRETE ? "discrete time" : "continuous time";
}

struct gc_reason gc_claim_name(const struct gc_claim *claim)
{
    struct gc_reason name;
    const struct gc_tolerance *tolerance = &claim->tolerance;
    const char *condition = claim->condition->name;
    bool property = strcmp(condition, "contraction") == 0 || strcmp(condition, "convergence") == 0;
    gc_say(&name, property ? "the %s test" : "%s", condition);
    if (claim->every_gain)
        gc_say(&name, "%s at every gain", name.text);
    if (claim->rate.n)
        gc_say(&name, "%s at rate %s", name.text, gc_number_brief(claim->rate.at).text);
    bool relative = tolerance->kind == GC_RELATIVE;
    struct gc_number size = gc_number_of(false, relative ? 100 : 1, 0, 0);
    gc_number_multiply(&size, &size, &tolerance->size);
    if (tolerance->kind == GC_BOUNDS)
        gc_say(&name, "%s with the listed tolerances", name.text);
    else if (tolerance->kind != GC_RIGID)
        gc_say(&name, "%s with tolerance %s%s", name.text, gc_number_brief(&size).text,
               relative                        ? "%"
               : tolerance->kind == GC_NONZERO ? " on nonzero weights"
                                               : "");
    gc_number_clear(&size);
    return name;
}

void gc_theorem_state(struct gc_theorem *out, const struct gc_certificate *certificate)
{
    const struct gc_claim *claim = &certificate->claim;
    const struct gc_network *network = &certificate->network;
    bool fails = claim->outcome == GC_FAILS;
    out->count = 0;
    out->tags = fails ? 0 : claim->condition->tags;
    gc_say(&out->headline, "%s %s for this %s network of %zu neuron%s, in %s",
           gc_claim_name(claim).text, fails ? "fails" : "holds", gc_model_names[network->model],
           network->W.rows, network->W.rows == 1 ? "" : "s", gc_model_time(network->model));
    gc_say(add(out, GC_EQUATION), "%s", equations[network->model]);
    state_assumptions(out, certificate);
    state_condition(out, certificate);
    if (fails)
        gc_say(add(out, GC_CONCLUSION), "none: the condition is only sufficient, so its failure "
                                        "leaves the network's behaviour open");
    for (size_t tag = 0; tag < GC_COUNT(conclusions); tag++) {
        if ((out->tags & GC_BIT(tag)) && conclusions[tag])
            gc_say(add(out, GC_CONCLUSION), "%s%s",
                   network->model == GC_DISCRETE && tag == GC_EXPONENTIAL ? "for a constant input, "
                                                                          : "",
                   conclusions[tag]);
    }
    if (!fails && claim->rate.n)
        state_rate(out, certificate);
    if (gc_theorem_transfer(certificate))
        gc_say(add(out, GC_TRANSFER), "the same holds for the %s model %s%s",
               gc_theorem_transfer(certificate),
               network->model == GC_LOCAL_FIELD ? "C x' = -x + g(Wx + q)"
                                                : "T u' = -u + W g(u) + q",
               claim->rate.n ? ", for some other K" : "");
}

void gc_theorem_print(FILE *file, const struct gc_theorem *theorem)
{
    for (size_t k = 0; k < theorem->count; k++)
        fprintf(file, "  %-11s %s\n", gc_heading_names[theorem->line[k].heading],
                theorem->line[k].words.text);
}
