/* A verified certificate's theorem, in words. It decides nothing; each claim adds its own lines. */
#include "claim_support.h"

const char *const gc_heading_names[] = {"equation",   "assuming", "condition",
                                        "conclusion", "transfer", NULL};

static const char any_q[] = "for any constant input q", any_input[] = "for any input sequence";
static const struct {
    const char *words, *inputs;
} equations[] = {
    [GC_LOCAL_FIELD] = {"C u' = -A u + W g(u) + q", any_q},
    [GC_STATIC] = {"T x' = -x + g(Wx + q)", any_q},
    [GC_BCOP] = {"T x' = -x + g(Wx + q) with W = I - SQ for the weights Q", "for any constant q"},
    [GC_BSB] = {"T x' = -x + g(Wx + q) with W = I + SV for the weights V", "for any constant q"},
    [GC_DISCRETE] = {"x+ = (1 - a) x + a g(Wx + input)", any_input},
    [GC_LOTKA_VOLTERRA] = {"x_i' = x_i (r + Wx)_i on x ≥ 0", "for any growth rates r"},
    [GC_DISCRETE_FIELD] = {"x+ = (1 - a) x + a (W g(x) + input)", any_input},
    [GC_LURE] = {"x' = Ax + Bf + r with f = g(Cx + Df + q)", "for any constant inputs q and r"},
    [GC_DISCRETE_LURE] = {"x+ = Ax + Bf + r with f = g(Cx + Df + q)", "for any inputs q and r"},
    [GC_GRU] = {"h+ = (1 - z) tanh(q_n + r (W h + b)) + z h, with gates (r, z) = σ(G h + q)",
                any_q},
    [GC_LSTM] =
        {"c+ = f c + i tanh(W h + q_g) and h+ = o tanh(c+), with gates (i, f, o) = σ(G h + q)",
         any_q},
    [GC_DELAYED_FIELD] = {"C u' = -A u + W0 g(u) + W1 g(u(t - τ)) + q", any_q},
};

/* The new line is the last under its heading. */
struct gc_reason *gc_theorem_add(struct gc_theorem *theorem, enum gc_heading heading)
{
    size_t k = theorem->count++;
    for (; k > 0 && theorem->line[k - 1].heading > heading; k--)
        theorem->line[k] = theorem->line[k - 1];
    theorem->line[k].heading = heading;
    return &theorem->line[k].words;
}

/* Appends the words, and "0.5" or "0.5 to 2 by neuron". */
static void append_range(struct gc_reason *line, const char *words, const struct gc_vector *v)
{
    const struct gc_number *least = gc_vector_extreme(v, -1), *most = gc_vector_extreme(v, 1);
    gc_say(line, "%s%s%s", line->text, words, gc_number_brief(least).text);
    if (least != most)
        gc_say(line, "%s to %s by neuron", line->text, gc_number_brief(most).text);
}

static void state_activation(struct gc_reason *line, const struct gc_network *net,
                             enum gc_parameter constant)
{
    bool beta = constant == GC_BETA;
    if (net->activation == GC_DECLARED) {
        gc_say(line,
               "(g_i(s) - g_i(t))(s - t) %s (g_i(s) - g_i(t))² whenever s and t are the arguments "
               "of g_i at two equilibria",
               beta ? "≤ β_i" : "≥ α_i");
        append_range(line, beta ? ", with β = " : ", with α = ", &net->parameter[constant]);
        return;
    }
    gc_say(line, "g_i(s) = φ(k_i s) with φ = %s",
           net->activation == GC_MONOTONE ? "any function with slopes in [0, 1]"
                                          : gc_activation_names[net->activation]);
    if (net->activation == GC_PROJECTION)
        gc_say(line, "g(s) = P(k s) with P the projection on any nonempty closed convex set");
    for (size_t k = 0; k < net->shape.n; k++)
        gc_say(line, "%s:%s", line->text, gc_number_brief(&net->shape.at[k]).text);
    append_range(line, net->activation == GC_GELU ? " (erf form); gain k = " : "; gain k = ",
                 &net->parameter[GC_GAIN]);
    GC_SCOPED(gc_vector) low = {0}, high = {0};
    gc_network_slopes(&low, &high, net);
    if (beta || gc_number_sign(low.at) < 0)
        append_range(line, beta ? "; least slope l = 1/β = " : "; least slope l = ", &low);
    if (!beta)
        append_range(
            line, constant == GC_ALPHA ? "; slope bound L = 1/α = " : "; slope bound L = ", &high);
}

static void state_parameters(struct gc_reason *line, const struct gc_network *net)
{
    gc_say(line, "leak %s", GC_BIT(net->model) & GC_MAPS ? "a" : "A");
    append_range(line, " = ", &net->parameter[GC_LEAK]);
    if (gc_network_uses(net, GC_TAU))
        append_range(
            line, gc_network_uses(net, GC_LEAK) ? "; time constants C = " : "; time constants T = ",
            &net->parameter[GC_TAU]);
    if (gc_network_uses(net, GC_STEP))
        append_range(line, "; steps S = ", &net->parameter[GC_STEP]);
}

/* Only contraction says anything about inputs that vary. */
static const char *inputs_of(const struct gc_certificate *cert)
{
    unsigned model = GC_BIT(cert->network.model), tags = cert->claim.condition->tags;
    if (gc_input(&cert->claim)->n > 0)
        return model & GC_LURE_SYSTEMS ? "for the given constant input q, and r = 0"
                                       : "for the given constant input";
    if (cert->claim.condition->needed_for)
        return "with a constant input";
    if ((model & GC_MAPS) && !(tags & GC_BIT(GC_CONTRACTION)))
        return "for any constant input";
    return equations[cert->network.model].inputs;
}

void gc_theorem_state(struct gc_theorem *out, const struct gc_certificate *cert)
{
    const struct gc_condition *condition = cert->claim.condition;
    const struct gc_network *net = &cert->network;
    bool fails = cert->claim.outcome == GC_FAILS;
    out->count = 0;
    out->tags = fails ? 0 : gc_goal_of(cert).tags;
    out->headline = gc_headline(cert);
    gc_say(gc_theorem_add(out, GC_EQUATION), "%s, %s", equations[net->model].words,
           inputs_of(cert));
    if (net->activation != GC_NO_ACTIVATION && !(GC_BIT(net->model) & GC_CELLS))
        state_activation(gc_theorem_add(out, GC_ASSUMPTION), net, condition->activations->constant);
    if (gc_network_uses(net, GC_LEAK) || gc_network_uses(net, GC_TAU))
        state_parameters(gc_theorem_add(out, GC_ASSUMPTION), net);
    gc_say(&out->condition, "%s%s", fails ? "it is false that " : "", condition->statement);
    if (!fails && out->tags == condition->tags) /* a claim that lowers them words its own */
        gc_say(gc_theorem_add(out, GC_CONCLUSION), "%s", condition->conclusion);
    if (fails && !condition->needed_for)
        gc_say(gc_theorem_add(out, GC_CONCLUSION),
               "none: the condition is only sufficient, so its failure leaves the network's "
               "behaviour open");
    GC_EACH_KIND (kind) {
        if (kind->state && kind->made(cert))
            kind->state(out, cert);
    }
    *gc_theorem_add(out, GC_CONDITION) = out->condition;
}

void gc_theorem_print(FILE *file, const struct gc_theorem *theorem)
{
    for (size_t k = 0; k < theorem->count; k++)
        fprintf(file, "  %-11s %s\n", gc_heading_names[theorem->line[k].heading],
                theorem->line[k].words.text);
}

static void print(const struct gc_certificate *cert)
{
    struct gc_theorem theorem;
    gc_theorem_state(&theorem, cert);
    gc_theorem_print(stdout, &theorem);
}

const struct gc_claim_kind gc_claim_theorem = {.print = print};
