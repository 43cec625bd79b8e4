#include "certify/commands/command.h"

#include "certify/search/margins/stability.h"
#include "formats/real.h"
#include "formats/write/certificate.h"

#include <stdlib.h>

#define DEFAULT_PRECISION 1e-6
#define STABILITY_PRECISION 1e-4 /* its lower end is bisected, with costly tests */
#define OPEN_PRECISION 2e-3      /* by default, of a costly lower end that no upper end meets */

enum { OF, PRECISION, INPUT };
enum { OF_STABILITY = GC_OF_TOLERANCE + 1 }; /* a factor on the gains, but for the network itself */

static const struct gc_option options[] = {
    [OF] = {"of", "WHAT", "gain (default), rate, tolerance or stability"},
    [PRECISION] = {"precision", "P",
                   "the relative width, from 1e-13; default 1e-6, for stability 1e-4"},
    [INPUT] = {"input", "VECTOR", "is refused: a margin is about every input"},
    {0},
};

static const char *const quantities[] = {"gain", "rate", "tolerance", "stability", NULL};
static const char *const end_names[] = {"lower", "upper"};

struct result {
    struct gammacert handle;
    enum gc_quantity quantity;
    bool of_stability;
    unsigned tags; /* that a proof of stability must also conclude */
    enum gc_tolerance kind;
    enum gc_verdict as_given; /* of the handle's claim, which has lost the bracketed quantity */
    struct gc_resolution precision;
    struct gc_bracket bracket;
    const struct gc_end *ends[2];
    char *saved[2];
};

static void result_clear(struct result *r)
{
    free(r->saved[0]);
    free(r->saved[1]);
    gc_bracket_clear(&r->bracket);
    gc_handle_clear(&r->handle);
}

static bool read_condition(struct result *r, struct gc_call *call)
{
    struct gc_reason *why = &r->handle.why;
    enum gc_quantity quantity = r->quantity;
    if (call->options.require)
        return gc_fail(why, "--require chooses among the tests of --of stability");
    if (quantity == GC_OF_RATE && call->options.rate)
        return gc_fail(why, "--of rate finds the rate, so it excludes --rate");
    if (quantity == GC_OF_TOLERANCE && !call->options.tolerance)
        call->options.tolerance = "1"; /* only its kind matters */
    if (!gammacert_read_weights(&r->handle, call->file, &call->options) ||
        !gc_request_claim(&r->handle, &call->options, why))
        return false;
    const struct gc_condition *condition = r->handle.certificate.claim.condition;
    if (!(quantity == GC_OF_GAIN ? gc_scales_with_gain : gc_takes_quantities)(condition))
        return gc_fail(why, "%s has no margin of %s; that is for %s", condition->name,
                       quantities[quantity],
                       quantity == GC_OF_GAIN ? "P1, P3, C4, contraction, circle and the tests for "
                                                "delays, which are monotone in the gain"
                                              : "P1 and P3, and contraction in discrete time");
    return true;
}

static bool read_network(struct result *r, const struct gc_call *call)
{
    struct gc_reason *why = &r->handle.why;
    struct gc_certificate *given = &r->handle.certificate;
    const struct gammacert_options *asked = &call->options;
    if (asked->condition || asked->rate || asked->tolerance)
        return gc_fail(why, "--of stability is about the network itself, so it excludes "
                            "--condition, --rate and --tolerance");
    return gc_request_tags(&r->tags, asked->require, why) &&
           gammacert_read_weights(&r->handle, call->file, asked) &&
           gc_request_parts(&given->claim.parts, &given->network, asked, why);
}

static bool read_request(struct result *r, struct gc_call *call)
{
    struct gc_reason *why = &r->handle.why;
    int quantity = gc_choose(quantities, call->own[OF], "quantity", why);
    r->of_stability = quantity == OF_STABILITY;
    double width = r->of_stability ? STABILITY_PRECISION : DEFAULT_PRECISION;
    if (quantity < 0 || !gc_parse_positive(&width, "precision", call->own[PRECISION], why))
        return false;
    r->quantity = r->of_stability ? GC_OF_GAIN : quantity;
    if (width < 0.999e-13 || width > 1)
        return gc_fail(why, "--precision must be from 1e-13 to 1");
    if (call->own[INPUT])
        return gc_fail(why, "a margin is about every input, since a proof for one covers no "
                            "smaller gain; `decide --input` judges one gain");
    if (!(r->of_stability ? read_network(r, call) : read_condition(r, call)))
        return false;
    r->precision = (struct gc_resolution){width, call->own[PRECISION] ? width : OPEN_PRECISION};
    if (call->out_dir && !gc_make_folder(call->out_dir, why))
        return false;
    for (int side = 0; side < 2 && call->out_dir; side++) {
        r->saved[side] = gc_printed("%s/%s.cert", call->out_dir, end_names[side]);
        if (!gc_may_write(call, r->saved[side], why))
            return false;
    }
    return true;
}

/* The network as given is at the factor 1 on the gains, or has no rate or tolerance at all. */
static enum gc_verdict judge_as_given(struct gc_search *search, struct result *r)
{
    const struct gc_end *lower = &r->bracket.lower, *upper = &r->bracket.upper;
    const struct gc_number *given = r->quantity == GC_OF_GAIN ? &gc_one : &gc_zero;
    struct gc_claim *claim = &r->handle.certificate.claim;
    r->kind = gc_tolerance(&claim->parts);
    if (r->quantity == GC_OF_TOLERANCE)
        gc_part_remove(&claim->parts, "tolerance");
    if (lower->found && (r->bracket.unbounded || gc_number_compare(given, &lower->value) <= 0)) {
        claim->outcome = GC_HOLDS;
        return GC_PROVED;
    }
    if (upper->found && gc_number_compare(given, &upper->value) >= 0) {
        claim->outcome = GC_FAILS;
        return GC_REFUTED;
    }
    search->max_order = gc_order_as_given(&r->bracket);
    bool out_of_time = search->effort.deadline > 0 && r->handle.verdict == GC_UNDECIDED;
    bool worth_a_search = r->quantity == GC_OF_GAIN && !out_of_time;
    return worth_a_search ? gc_prove(search, &r->handle.certificate) : GC_UNDECIDED;
}

static void find_ends(struct gc_search *search, struct result *r)
{
    struct gammacert *handle = &r->handle;
    struct gc_certificate *given = &handle->certificate;
    if (!r->of_stability) {
        handle->verdict = gc_find_bracket(search, &r->bracket, given, r->quantity, r->precision);
        handle->why = search->why;
        r->as_given = judge_as_given(search, r);
        return;
    }
    handle->verdict =
        gc_bracket_stability(search, &r->bracket, given, &r->as_given, r->tags, r->precision);
    handle->why = search->why;
}

static bool save_ends(struct result *r)
{
    for (int side = 0; side < 2; side++) {
        if (r->saved[side] && r->ends[side]->found &&
            !gc_certificate_save(&r->ends[side]->certificate, r->saved[side], &r->handle.why))
            return false;
    }
    return true;
}

/* A value as certify takes it, so a relative tolerance is a percentage. */
static struct gc_reason value_text(const struct result *r, const struct gc_end *end)
{
    bool percent = r->quantity == GC_OF_TOLERANCE && r->kind == GC_RELATIVE;
    GC_SCOPED(gc_number) shown = gc_number_of(false, percent ? 100 : 1, 0, 0);
    gc_number_multiply(&shown, &end->value, &shown);
    return gc_words("%s%s", gc_number_brief(&shown).text, percent ? "%" : "");
}

static bool is_wide(const struct result *r)
{
    double width = gc_real_log2(&r->bracket.upper.value) - gc_real_log2(&r->bracket.lower.value);
    return width > 1.5 * r->precision.width + 1e-13;
}

static struct gc_reason stability_summary(const struct result *r)
{
    const struct gc_bracket *b = &r->bracket;
    struct gc_reason upper =
        gc_words("not stable for some input at %s", value_text(r, &b->upper).text);
    if (r->handle.verdict == GC_REFUTED)
        return gc_words(
            "not stable for some input at a factor on the gains of %s; no lower end was proved",
            value_text(r, &b->upper).text);
    if (b->unbounded)
        return gc_words("stable at every gain: the margin is unbounded");
    return gc_words("stable for every input up to a factor on the gains of %s%s%s%s",
                    value_text(r, &b->lower).text, b->upper.found ? ", and " : "; ",
                    b->upper.found ? upper.text : "no upper end was proved",
                    b->upper.found && is_wide(r) ? "; between them it is undecided" : "");
}

static struct gc_reason summary(const struct result *r)
{
    if (r->of_stability)
        return gc_is_settled(r->handle.verdict) ? stability_summary(r) : r->handle.why;
    const struct gc_bracket *b = &r->bracket;
    struct gc_reason claim = gc_claim_name(&r->handle.certificate.claim);
    const char *name = claim.text;
    const char *what = r->quantity == GC_OF_GAIN   ? "a factor on the gains of"
                       : r->quantity == GC_OF_RATE ? "a rate of"
                       : r->kind == GC_BOUNDS      ? "a factor on the bounds of"
                       : r->kind == GC_NONZERO     ? "a tolerance on nonzero weights of"
                                                   : "a tolerance of";
    if (r->handle.verdict == GC_REFUTED)
        return gc_words("%s fails even without a %s", name, quantities[r->quantity]);
    if (r->handle.verdict != GC_PROVED)
        return r->handle.why;
    if (b->unbounded)
        return gc_words("%s holds at every gain: the margin is unbounded", name);
    struct gc_reason lower = gc_words("%s %s", what, value_text(r, &b->lower).text);
    if (b->at_cap)
        return gc_words("%s holds at %s, which is the cap: half the slowest leak rate", name,
                        lower.text);
    if (!b->upper.found)
        return gc_words("%s holds up to %s; no upper end was proved", name, lower.text);
    return gc_words("%s holds up to %s, and fails from %s on%s", name, lower.text,
                    value_text(r, &b->upper).text,
                    is_wide(r) ? "; between them it is undecided" : "");
}

static struct gc_reason as_given_in_words(const struct result *r)
{
    const struct gc_certificate *given = &r->handle.certificate;
    if (r->of_stability && gc_is_settled(r->as_given))
        return gc_words("as given: %s, is %s", gc_network_phrase(&given->network).text,
                        r->as_given == GC_PROVED ? "stable" : "not stable for some input");
    const char *outcome = r->as_given == GC_PROVED    ? "holds"
                          : r->as_given == GC_REFUTED ? "fails"
                                                      : "is undecided";
    return gc_words("as given: %s %s for %s", gc_claim_name(&given->claim).text, outcome,
                    gc_network_phrase(&given->network).text);
}

/* A theorem is stated only about the network as given, which the ends of a gain are not. */
static enum gc_verdict stated_verdict(const struct result *r)
{
    return r->handle.verdict == GC_UNDECIDED ? GC_UNDECIDED : r->as_given;
}

static const struct gc_certificate *stated(const struct result *r)
{
    bool at_lower_end = r->quantity != GC_OF_GAIN && r->handle.verdict == GC_PROVED;
    return at_lower_end ? &r->bracket.lower.certificate : &r->handle.certificate;
}

static void print_json(const struct result *r, const char *input)
{
    struct gc_reason message = gc_words("%s; %s", as_given_in_words(r).text, summary(r).text);
    json_t *result = gc_json_verdict(stated_verdict(r), stated(r), message.text);
    gc_json_set(result, "verdict", gc_verdict_name(r->handle.verdict));
    gc_json_set(result, "as_given", gc_verdict_name(r->as_given));
    if (!json_object_get(result, "theorem") && r->handle.verdict == GC_PROVED)
        json_object_set_new(result, "theorem", json_array());
    gc_json_set(result, "file", input);
    gc_json_set(result, "read", r->handle.description);
    gc_json_set(result, "of", quantities[r->of_stability ? OF_STABILITY : r->quantity]);
    for (int side = 0; side < 2; side++)
        json_object_set_new(result, end_names[side],
                            r->ends[side]->found ? gc_json_number(&r->ends[side]->value)
                                                 : json_null());
    if (r->of_stability && r->bracket.lower.found)
        gc_json_set(result, "lower_by", r->bracket.lower.certificate.claim.condition->name);
    if (r->bracket.unbounded || r->bracket.at_cap)
        json_object_set_new(result, r->bracket.at_cap ? "at_cap" : "unbounded", json_true());
    gc_json_print(stdout, result);
}

static struct gc_reason shown_at(const struct result *r, int side)
{
    if (side == 0 && r->of_stability)
        return gc_words("proved by %s", r->bracket.lower.certificate.claim.condition->name);
    return gc_words("%s", side ? "refuted" : "proved");
}

static void print_text(const struct result *r)
{
    puts(as_given_in_words(r).text);
    printf("%s: %s\n", gc_verdict_name(r->handle.verdict), summary(r).text);
    gc_print_line("read", "%s", r->handle.description);
    for (int side = 0; side < 2; side++) {
        if (r->ends[side]->found)
            gc_print_line(end_names[side], "%s, %s%s%s",
                          r->bracket.unbounded ? "every gain" : value_text(r, r->ends[side]).text,
                          shown_at(r, side).text, r->saved[side] ? " in " : "",
                          r->saved[side] ? r->saved[side] : "");
    }
    if (gc_is_settled(stated_verdict(r))) {
        struct gc_theorem theorem;
        gc_theorem_state(&theorem, stated(r));
        gc_theorem_print(stdout, &theorem);
    }
}

static int run(struct gc_call *call)
{
    GC_SCOPED(result) r = {.ends = {&r.bracket.lower, &r.bracket.upper}};
    GC_SCOPED(gc_search) search = {0};
    struct gammacert *handle = &r.handle;
    /* The grace is for verifying the ends found so far. */
    if (!gc_request_search(&search, &call->options, &handle->why) ||
        !gc_start_timer(call, 0.25, &handle->why) || !read_request(&r, call))
        return gc_report_error(call, handle->why.text);
    find_ends(&search, &r);
    gc_end_work();
    if (handle->verdict == GC_ERROR || !save_ends(&r))
        return gc_report_error(call, handle->why.text);
    if (call->json)
        print_json(&r, call->file);
    else
        print_text(&r);
    return gc_verdict_exit_code(handle->verdict);
}

const struct gc_command gc_margin_command = {
    "margin",
    "WEIGHTS",
    "bracket the largest gain, decay rate or tolerance",
    "Finds where the condition stops holding, as a bracket: `lower` has a proof and `upper` a\n"
    "refutation. For gain it is a factor on all gains. For tolerance it is absolute, unless\n"
    "--tolerance gives a percentage or a file of bounds to scale.\n"
    "For stability it is a factor on all gains, for the network itself: up to `lower` it is "
    "stable\n"
    "by the best test, and at `upper` it is not stable for some input.\n"
    "The first line says whether the network passes as given. The exit code is 0 whenever `lower`\n"
    "is proved, so for a gate use certify or verify.\n",
    "  gammacert margin weights.csv --out-dir bracket\n"
    "  gammacert margin weights.csv --of stability --activation tanh\n"
    "  gammacert margin weights.csv --of rate\n"
    "  gammacert margin weights.csv --of tolerance --tolerance 1%\n",
    1,
    1,
    GC_NETWORK_OPTIONS | GC_CONDITION_OPTIONS | GC_DELAY_OPTIONS | GC_TOLERANCE_OPTIONS |
        GC_SEARCH_OPTIONS | GC_LIMIT_OPTIONS | GC_OUT_DIR_OPTION | GC_JSON_OPTION |
        GC_REQUIRE_OPTION,
    options,
    run,
};
