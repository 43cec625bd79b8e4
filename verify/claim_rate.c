/*
 * A decay rate rho: P1 or P3 with A - rho C in place of A, or in discrete time a contraction by
 * the factor 1 - rho in each step. docs/margins.md has the proofs.
 */
#include "claim_contraction.h"

#include <string.h>

bool gc_takes_quantities(const struct gc_condition *condition)
{
    return GC_IS_ONE_OF(condition, "P1", "P3") ||
           (GC_IS_ONE_OF(condition, "contraction") && (condition->models & GC_LEAKY_MAPS));
}

bool gc_require_quantities(const struct gc_condition *condition, struct gc_reason *why)
{
    return gc_takes_quantities(condition) ||
           gc_fail(why,
                   "%s takes no rate or tolerance; only P1 and P3 do, and contraction in discrete "
                   "time",
                   condition->name);
}

const struct gc_vector *gc_rate(const struct gc_claim *claim)
{
    return &gc_part(&claim->parts, "rate")->numbers;
}

const struct gc_number *gc_rate_or_zero(const struct gc_claim *claim)
{
    return gc_rate(claim)->n > 0 ? gc_rate(claim)->at : &gc_zero;
}

static bool made(const struct gc_certificate *cert)
{
    return gc_part(&cert->claim.parts, "rate")->keyword;
}

/* This runs before any limit applies, so it keeps no table of quotients, which may be long. */
void gc_rate_cap(struct gc_number *out, const struct gc_network *net)
{
    const struct gc_vector *a = &net->parameter[GC_LEAK], *c = &net->parameter[GC_TAU];
    GC_SCOPED(gc_number) rate = {0}, two = gc_number_of(false, 1, 1, 0);
    /* The least quotient, if the leak or tau is one number for all neurons. */
    gc_number_divide(out, gc_vector_extreme(a, -1), gc_vector_extreme(c, 1));
    for (size_t i = 0; a->n > 1 && c->n > 1 && i < a->n; i++) {
        gc_number_divide(&rate, &a->at[i], &c->at[i]);
        if (i == 0 || gc_number_compare(&rate, out) < 0)
            gc_number_copy(out, &rate);
    }
    gc_number_divide(out, out, gc_is_leaky_map(net) ? &gc_one : &two);
}

static bool validate(const struct gc_certificate *cert, struct gc_reason *why)
{
    const struct gc_vector *rate = gc_rate(&cert->claim);
    if (!gc_require_quantities(cert->claim.condition, why))
        return false;
    if (rate->n != 1 || gc_number_sign(rate->at) <= 0)
        return gc_fail(why, "the rate must be one positive number");
    GC_SCOPED(gc_number) cap = {0};
    gc_rate_cap(&cap, &cert->network);
    if (gc_number_compare(rate->at, &cap) > 0)
        return gc_fail(
            why, "the rate %s is above the cap %s, %s, beyond which the condition proves nothing",
            gc_number_brief(rate->at).text, gc_number_brief(&cap).text,
            gc_is_leaky_map(&cert->network) ? "the least leak" : "half the slowest leak rate");
    return true;
}

void gc_leak_at_rate(struct gc_vector *out, const struct gc_certificate *cert)
{
    struct gc_number rate = *gc_rate_or_zero(&cert->claim); /* borrowed */
    gc_vector_combine(out, &(struct gc_vector){1, &rate}, gc_number_multiply,
                      &cert->network.parameter[GC_TAU]);
    gc_vector_combine(out, &cert->network.parameter[GC_LEAK], gc_number_difference, out);
}

void gc_build_at_rate(struct gc_goal *goal)
{
    uint64_t words = gc_vector_extra_words(gc_rate(&goal->certificate->claim));
    if (!gc_afford_entries(goal->check, &(struct gc_matrix){0}, goal->network.W.rows, words))
        return;
    if (gc_is_leaky_map(&goal->network)) { /* this B reads the rate itself */
        goal->certificate->claim.condition->build(goal);
        return;
    }
    GC_SCOPED(gc_vector) leak = {0};
    gc_leak_at_rate(&leak, goal->certificate);
    goal->network.parameter[GC_LEAK] = leak;
    gc_build_slopes(goal);
    goal->network.parameter[GC_LEAK] = goal->certificate->network.parameter[GC_LEAK];
}

static void restate(struct gc_goal *goal)
{
    goal->tested.build = gc_build_at_rate;
}

static void name(struct gc_reason *name, const struct gc_claim *claim)
{
    gc_say(name, "%s at rate %s", name->text, gc_number_brief(gc_rate(claim)->at).text);
}

static struct gc_reason constant_in_words(const struct gc_claim *claim)
{
    const struct gc_number *K = gc_part(&claim->parts, "constant")->numbers.at;
    struct gc_reason words = {"for some K"};
    if (K)
        gc_say(&words, "with K = %s", gc_number_brief(K).text);
    return words;
}

/* claim_contraction.c words the condition. */
static void state_discrete(struct gc_theorem *theorem, const struct gc_claim *claim)
{
    GC_SCOPED(gc_number) factor = {0};
    gc_number_difference(&factor, &gc_one, gc_rate(claim)->at);
    struct gc_reason theta = gc_number_brief(&factor);
    gc_say(gc_theorem_add(theorem, GC_CONCLUSION),
           "each step multiplies their distance in that norm by at most 1 - %s = %s",
           gc_number_brief(gc_rate(claim)->at).text, theta.text);
    gc_say(gc_theorem_add(theorem, GC_CONCLUSION),
           "|x(t) - y(t)| ≤ K (%s)^t |x(0) - y(0)| after t steps, %s", theta.text,
           constant_in_words(claim).text);
}

static void state_continuous(struct gc_theorem *theorem, const struct gc_certificate *cert)
{
    const struct gc_number *rate = gc_rate(&cert->claim)->at;
    bool local = cert->network.model == GC_LOCAL_FIELD;
    const char *x = local ? "u" : "x";
    GC_SCOPED(gc_number) cap = {0};
    gc_rate_cap(&cap, &cert->network);
    gc_say(&theorem->condition, "%s, with A - %s %s in place of A", theorem->condition.text,
           gc_number_brief(rate).text, local ? "C" : "T");
    if (cert->claim.outcome == GC_FAILS)
        return;
    gc_say(gc_theorem_add(theorem, GC_CONCLUSION), "|%s(t) - %s*| ≤ K e^(-%s t) |%s(0) - %s*| %s%s",
           x, x, gc_number_brief(rate).text, x, x, constant_in_words(&cert->claim).text,
           gc_number_compare(rate, &cap) == 0
               ? "; this rate is at the cap, half the slowest leak rate"
               : "");
}

static void state(struct gc_theorem *theorem, const struct gc_certificate *cert)
{
    if (!gc_is_leaky_map(&cert->network))
        state_continuous(theorem, cert);
    else if (cert->claim.outcome != GC_FAILS)
        state_discrete(theorem, &cert->claim);
}

bool gc_parse_rate(struct gc_parts *parts, const char *text, struct gc_reason *why)
{
    GC_SCOPED(gc_number) rate = {0};
    if (gc_number_parse(&rate, text, strlen(text)) || gc_number_sign(&rate) <= 0)
        return gc_fail(why, "the rate must be a positive number, not '%s'", text);
    gc_vector_push(&gc_part_add(parts, "rate")->numbers, &rate);
    return true;
}

static bool ask(struct gc_parts *asked, const char **texts, GC_UNUSED size_t neurons,
                struct gc_reason *why)
{
    return !texts[0] || gc_parse_rate(asked, texts[0], why);
}

static bool covers(struct gc_check *check, const struct gc_parts *a, const struct gc_parts *b,
                   GC_UNUSED const struct gc_certificate *cert)
{
    const struct gc_number *rate = gc_part(a, "rate")->numbers.at,
                           *least = gc_part(b, "rate")->numbers.at;
    if (least && (!rate || gc_number_compare(rate, least) < 0))
        return gc_fail(&check->why, "it claims %s rate, and %s is required",
                       rate ? "a smaller" : "no", gc_number_brief(least).text);
    return true;
}

const struct gc_claim_kind gc_claim_rate = {
    .syntax[GC_OF_CLAIM][1] = {"rate", GC_NUMBERS},
    .made = made,
    .validate = validate,
    .restate = restate,
    .name = name,
    .state = state,
    .options = {{"rate", required_argument}},
    .help = "  --rate R          it must prove at least this decay rate\n",
    .ask = ask,
    .covers = covers};
