/* A claim about one constant input, where the others are about every input. */
#include "claim_box.h"

#include <string.h>

static bool made(const struct gc_certificate *cert)
{
    return gc_part(&cert->claim.parts, "input")->keyword;
}

static bool has_length(const struct gc_vector *input, const struct gc_network *net,
                       struct gc_reason *why)
{
    return input->n == 1 || input->n == gc_input_length(net) ||
           gc_fail(why, "the input has %zu entries, not 1 or %zu", input->n, gc_input_length(net));
}

static bool validate(const struct gc_certificate *cert, struct gc_reason *why)
{
    const struct gc_claim *claim = &cert->claim;
    bool narrowed =
        gc_part(&claim->parts, "lower")->keyword && gc_part(&claim->parts, "upper")->keyword;
    if (!GC_IS_ONE_OF(claim->condition, "stability", "equilibria", "repeated", "relu-cone") &&
        !gc_takes_box(claim->condition))
        return gc_fail(why, "%s is about every input, so it takes no --input",
                       claim->condition->name);
    if (claim->outcome != GC_HOLDS && claim->outcome != GC_FAILS)
        return gc_fail(why, "a given multiplier is judged for every input");
    if (cert->network.model == GC_DELAYED_FIELD)
        return gc_fail(why, "with delays, every claim is about all inputs");
    if (claim->parts.n > (narrowed ? 3 : 1))
        return gc_fail(why, "a claim about one input takes no rate, tolerance or every-gain");
    return has_length(gc_input(claim), &cert->network, why);
}

static bool afford(struct gc_goal *goal)
{
    const struct gc_vector *input = gc_input(&goal->certificate->claim);
    return gc_afford_entries(goal->check, &(struct gc_matrix){0}, gc_input_length(&goal->network),
                             gc_vector_extra_words(input));
}

static void name(struct gc_reason *name, GC_UNUSED const struct gc_claim *claim)
{
    gc_say(name, "%s at the given input", name->text);
}

static void state(struct gc_theorem *theorem, const struct gc_certificate *cert)
{
    enum { SHOWN = 8 };
    const struct gc_vector *input = gc_input(&cert->claim);
    size_t count = gc_vector_is_constant(input) ? 1 : input->n;
    struct gc_reason *line = gc_theorem_add(theorem, GC_ASSUMPTION);
    gc_say(line, "the input, biases included, is");
    for (size_t i = 0; i < count && i < SHOWN; i++)
        gc_say(line, "%s%s %s", line->text, i ? "," : "", gc_number_brief(&input->at[i]).text);
    if (count > SHOWN)
        gc_say(line, "%s and %zu more", line->text, count - SHOWN);
    gc_say(line, "%s%s", line->text, count == 1 ? " throughout" : "");
}

static bool ask(struct gc_parts *asked, const char **texts, GC_UNUSED size_t neurons,
                struct gc_reason *why)
{
    GC_SCOPED(gc_number) x = {0};
    for (const char *at = texts[0]; at; at = strchr(at, ',') ? strchr(at, ',') + 1 : NULL) {
        if (gc_number_parse(&x, at, strcspn(at, ",")))
            return gc_fail(why, "the input must be numbers with commas between them, not '%s'",
                           texts[0]);
        gc_vector_push(&gc_part_add(asked, "input")->numbers, &x);
    }
    return true;
}

/* Every input covers any one, and one input covers only itself. */
static bool covers(struct gc_check *check, const struct gc_parts *a, const struct gc_parts *b,
                   const struct gc_certificate *cert)
{
    const struct gc_network *net = &cert->network;
    const struct gc_vector *p = &gc_part(a, "input")->numbers, *q = &gc_part(b, "input")->numbers;
    if ((p->n > 0 && !has_length(p, net, &check->why)) ||
        (q->n > 0 && !has_length(q, net, &check->why)))
        return false;
    if (p->n > 0 && q->n == 0)
        return gc_fail(&check->why, "it is about one input, and without --input all are asked");
    for (size_t i = 0; p->n > 0 && (i < p->n || i < q->n); i++) {
        if (gc_number_compare(gc_vector_entry(p, i), gc_vector_entry(q, i)) != 0)
            return gc_fail(&check->why, "it is about another input: entry %zu differs", i + 1);
    }
    return true;
}

const struct gc_claim_kind gc_claim_input = {
    .syntax[GC_OF_CLAIM][4] = {"input", GC_NUMBERS},
    .made = made,
    .validate = validate,
    .check = afford,
    .name = name,
    .state = state,
    .options = {{"input", required_argument}},
    .help = "  --input Q1,Q2,... it need hold only for this constant input, biases included\n",
    .ask = ask,
    .covers = covers};
