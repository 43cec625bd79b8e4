/* The class of delays, which every claim about a network with delays carries. */
#include "claim_delay.h"

#include <string.h>

const char *const gc_delay_names[] = {"any", "per-neuron", "common", NULL};
const char *const gc_delay_tests[] = {"delay-any", "delay-per-neuron", "delay-common", NULL};

enum gc_delays gc_delays(const struct gc_parts *parts)
{
    int kind = gc_name_index(gc_delay_names, gc_part(parts, "delays")->word);
    return kind < 0 ? GC_ANY_DELAYS : kind;
}

static const struct gc_number *slope_of(const struct gc_parts *parts)
{
    const struct gc_vector *slope = &gc_part(parts, "delay-slope")->numbers;
    return slope->n > 0 ? slope->at : &gc_zero;
}

void gc_delay_speed(struct gc_number *out, const struct gc_claim *claim)
{
    gc_number_difference(out, &gc_one, slope_of(&claim->parts));
}

const struct gc_matrix *gc_delayed_weights(const struct gc_network *net)
{
    return &gc_part(&net->parts, "delayed")->matrix;
}

static bool has_delays(const struct gc_parts *parts)
{
    return gc_part(parts, "delays")->keyword || gc_part(parts, "delay-slope")->keyword;
}

static bool made(const struct gc_certificate *cert)
{
    return cert->network.model == GC_DELAYED_FIELD || has_delays(&cert->claim.parts);
}

static bool is_class(const struct gc_parts *parts, struct gc_reason *why)
{
    const char *word = gc_part(parts, "delays")->word;
    size_t slopes = gc_part(parts, "delay-slope")->numbers.n;
    if (gc_name_index(gc_delay_names, word) < 0)
        return gc_fail(why, "the class of delays must be any, per-neuron or common, not '%s'",
                       word);
    if (gc_delays(parts) == GC_ANY_DELAYS)
        return slopes == 0 || gc_fail(why, "delays of the class any vary at will, so a bound on "
                                           "their slope needs --delays per-neuron or common");
    if (slopes != 1 || gc_number_sign(slope_of(parts)) < 0 ||
        gc_number_compare(slope_of(parts), &gc_one) >= 0)
        return gc_fail(why, "the slope of the delays must be one number M with 0 <= M < 1");
    return true;
}

static bool test_covers(const struct gc_condition *test, const struct gc_parts *parts,
                        struct gc_reason *why)
{
    int widest = gc_name_index(gc_delay_tests, test->name); /* -1 for `stability` */
    return widest <= (int)gc_delays(parts) ||
           gc_fail(why, "%s does not cover the class of delays %s; it is for --delays %s",
                   test->name, gc_delay_names[gc_delays(parts)], gc_delay_names[widest]);
}

static bool validate(const struct gc_certificate *cert, struct gc_reason *why)
{
    const struct gc_claim *claim = &cert->claim;
    if (cert->network.model != GC_DELAYED_FIELD)
        return gc_fail(why, "a class of delays needs a network with delayed weights");
    if (!gc_part(&claim->parts, "delays")->keyword)
        return gc_fail(why, "a claim about a network with delays must name their class");
    return is_class(&claim->parts, why) && test_covers(claim->condition, &claim->parts, why);
}

static void name(struct gc_reason *name, const struct gc_claim *claim)
{
    static const char *const words[] = {"any delays", "one delay per neuron", "one common delay"};
    enum gc_delays kind = gc_delays(&claim->parts);
    bool varying = gc_number_sign(slope_of(&claim->parts)) != 0;
    if (varying || !GC_IS_ONE_OF(claim->condition, gc_delay_tests[kind]))
        gc_say(name, "%s with %s", name->text, words[kind]);
    if (varying)
        gc_say(name, "%s of slope at most %s", name->text,
               gc_number_brief(slope_of(&claim->parts)).text);
}

static void state(struct gc_theorem *theorem, const struct gc_certificate *cert)
{
    static const char *const words[] = {
        "each weight of W1 has its own delay τ(t) ≥ 0, which is bounded and may vary at will",
        "the output of each neuron has its own bounded delay τ(t) ≥ 0",
        "all weights of W1 share one bounded delay τ(t) ≥ 0"};
    const struct gc_claim *claim = &cert->claim;
    if (claim->condition->needed_for) /* claim_unstable.c says that the delay is 0 */
        return;
    struct gc_reason *line = gc_theorem_add(theorem, GC_ASSUMPTION);
    gc_say(line, "%s", words[gc_delays(&claim->parts)]);
    if (gc_delays(&claim->parts) != GC_ANY_DELAYS)
        gc_say(line, "%s, constant or varying with τ' ≤ M = %s", line->text,
               gc_number_brief(slope_of(&claim->parts)).text);
    if (claim->outcome != GC_FAILS)
        gc_say(gc_theorem_add(theorem, GC_CONCLUSION),
               "this holds for bounded delays of any size; only the rate of decay depends on it");
}

bool gc_parse_delays(struct gc_parts *parts, const char *kind, const char *slope,
                     struct gc_reason *why)
{
    struct gc_part *part = gc_part_add(parts, "delays");
    GC_SCOPED(gc_number) M = {0};
    snprintf(part->word, sizeof part->word, "%.31s", kind ? kind : gc_delay_names[GC_ANY_DELAYS]);
    if (slope && gc_number_parse(&M, slope, strlen(slope)))
        return gc_fail(why, "the slope of the delays must be a number, not '%s'", slope);
    /* 0 is the option's default, so it may be spelt out for any class. */
    if (gc_number_sign(&M) != 0 || gc_delays(parts) != GC_ANY_DELAYS)
        gc_vector_push(&gc_part_add(parts, "delay-slope")->numbers, &M);
    return is_class(parts, why);
}

static bool ask(struct gc_parts *asked, const char **texts, GC_UNUSED size_t neurons,
                struct gc_reason *why)
{
    return (!texts[0] && !texts[1]) || gc_parse_delays(asked, texts[0], texts[1], why);
}

static const char *default_condition(const struct gc_parts *asked)
{
    return has_delays(asked) ? gc_delay_tests[gc_delays(asked)] : NULL;
}

/* Every delay of class b is in class a. Stability is refuted at the delay 0, which is in all. */
static bool covers(struct gc_check *check, const struct gc_parts *a, const struct gc_parts *b,
                   const struct gc_certificate *cert)
{
    if (cert->network.model != GC_DELAYED_FIELD)
        return (!has_delays(a) && !has_delays(b)) ||
               gc_fail(&check->why, "it is about a network without delays");
    if (!test_covers(cert->claim.condition, a, &check->why))
        return false;
    if (cert->claim.condition->needed_for || gc_delays(a) == GC_ANY_DELAYS)
        return true;
    if (gc_delays(a) > gc_delays(b))
        return gc_fail(&check->why, "it covers only the class of delays %s, and %s is asked",
                       gc_delay_names[gc_delays(a)], gc_delay_names[gc_delays(b)]);
    if (gc_number_compare(slope_of(a), slope_of(b)) < 0)
        return gc_fail(&check->why, "it covers delays only up to the slope %s, and %s is asked",
                       gc_number_brief(slope_of(a)).text, gc_number_brief(slope_of(b)).text);
    return true;
}

const struct gc_claim_kind gc_claim_delay = {
    .syntax[GC_OF_CLAIM] = {[5] = {"delays", GC_WORD}, [6] = {"delay-slope", GC_NUMBERS}},
    .made = made,
    .validate = validate,
    .name = name,
    .state = state,
    .options = {{"delays", required_argument}, {"delay-slope", required_argument}},
    .help =
        "  --delays CLASS    the delays that it must cover: any (default), per-neuron or common\n"
        "  --delay-slope M   per-neuron or common delays may grow as fast as M; default 0\n",
    .ask = ask,
    .covers = covers,
    .default_condition = default_condition};
