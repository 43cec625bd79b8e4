#include "certify/commands/command.h"

#include "certify/search/margins/margins.h"
#include "formats/real.h"
#include "formats/write/certificate.h"
#include "formats/write/output.h"
#include "verify/theorem.h"

#include <stdlib.h>

enum { OF, PRECISION };

static const struct gc_option options[] = {
    [OF] = {"of", "WHAT", "gain (default), rate or tolerance"},
    [PRECISION] = {"precision", "P", "the relative width of the bracket, from 1e-13; default 1e-6"},
    {0},
};

static const char *const quantities[] = {"gain", "rate", "tolerance", NULL};
static const char *const end_names[] = {"lower", "upper"};

struct result {
    struct gammacert handle;
    enum gc_quantity quantity;
    double precision;
    struct gc_bracket bracket;
    const struct gc_end *ends[2];
    char *saved[2];
};

static bool read_request(struct result *r, struct gc_call *call)
{
    struct gc_reason *why = &r->handle.why;
    int quantity =
        call->own[OF] ? gc_choose(quantities, call->own[OF], "quantity", why) : GC_OF_GAIN;
    r->precision = 1e-6;
    if (quantity < 0 || (call->own[PRECISION] &&
                         !gc_parse_positive(&r->precision, "precision", call->own[PRECISION], why)))
        return false;
    r->quantity = quantity;
    if (r->precision < 0.999e-13 || r->precision > 1)
        return gc_fail(why, "--precision must be from 1e-13 to 1");
    if (quantity == GC_OF_RATE && call->options.rate)
        return gc_fail(why, "--of rate finds the rate, so it excludes --rate");
    if (quantity == GC_OF_TOLERANCE && !call->options.tolerance)
        call->options.tolerance = "1"; /* only its kind matters */
    if (!gammacert_read_weights(&r->handle, call->operands[0], &call->options) ||
        !gc_request_claim(&r->handle.certificate, &call->options, why))
        return false;
    const struct gc_condition *condition = r->handle.certificate.claim.condition;
    if (!(condition->flags & (quantity == GC_OF_GAIN ? GC_BY_GAIN : GC_QUANTIFIED)))
        return gc_fail(
            why, "%s has no margin of %s; that is for %s", condition->name, quantities[quantity],
            quantity == GC_OF_GAIN ? "P1, P3, C4 and contraction, which are monotone in the gain"
                                   : "P1 and P3");
    return !call->out_dir || gc_make_folder(call->out_dir, why);
}

static bool save_ends(struct result *r, const struct gc_call *call)
{
    for (int side = 0; side < 2 && call->out_dir; side++) {
        if (!r->ends[side]->found)
            continue;
        r->saved[side] = gc_printed("%s/%s.cert", call->out_dir, end_names[side]);
        if (!gc_may_write(call, r->saved[side], &r->handle.why) ||
            !gc_certificate_save(&r->ends[side]->certificate, r->saved[side], &r->handle.why))
            return false;
    }
    return true;
}

/* A value as certify takes it, so a relative tolerance is a percentage. */
static struct gc_reason value_text(const struct result *r, const struct gc_end *end)
{
    bool percent =
        r->quantity == GC_OF_TOLERANCE && r->handle.certificate.claim.tolerance.kind == GC_RELATIVE;
    struct gc_number shown = {0};
    struct gc_reason text;
    gc_number_multiply(&shown, &end->value, percent ? &(struct gc_number){.word = 100} : &gc_one);
    gc_say(&text, "%s%s", gc_number_brief(&shown).text, percent ? "%" : "");
    gc_number_clear(&shown);
    return text;
}

static bool is_wide(const struct result *r)
{
    double width = gc_real_log2(&r->bracket.upper.value) - gc_real_log2(&r->bracket.lower.value);
    return width > 1.5 * r->precision + 1e-13;
}

static struct gc_reason summary(const struct result *r)
{
    const struct gc_bracket *b = &r->bracket;
    const struct gc_claim *claim = &r->handle.certificate.claim;
    const char *name = claim->condition->name;
    const char *what = r->quantity == GC_OF_GAIN            ? "a factor on the gains of"
                       : r->quantity == GC_OF_RATE          ? "a rate of"
                       : claim->tolerance.kind == GC_BOUNDS ? "a factor on the bounds of"
                                                            : "a tolerance of";
    struct gc_reason text = r->handle.why;
    if (r->handle.verdict == GC_REFUTED)
        gc_say(&text, "%s cannot hold even without a %s", name, quantities[r->quantity]);
    else if (r->handle.verdict != GC_PROVED)
        return text;
    else if (b->unbounded)
        gc_say(&text, "%s holds at every gain: the margin is unbounded", name);
    else if (b->at_cap)
        gc_say(&text, "%s holds at %s %s, which is the cap: half the slowest leak rate", name, what,
               value_text(r, &b->lower).text);
    else if (!b->upper.found)
        gc_say(&text, "%s holds up to %s %s; no upper end was proved", name, what,
               value_text(r, &b->lower).text);
    else
        gc_say(&text, "%s holds up to %s %s, and cannot hold from %s on%s", name, what,
               value_text(r, &b->lower).text, value_text(r, &b->upper).text,
               is_wide(r) ? "; between them it is undecided" : "");
    return text;
}

static const struct gc_certificate *stated(const struct result *r)
{
    enum gc_verdict verdict = r->handle.verdict;
    return verdict == GC_UNDECIDED ? &r->handle.certificate
                                   : &r->ends[verdict == GC_REFUTED]->certificate;
}

static void print_json(const struct result *r, const char *input)
{
    json_t *result = gc_json_verdict(r->handle.verdict, stated(r), summary(r).text);
    json_object_set_new(result, "file", gc_json_text(input));
    json_object_set_new(result, "read", gc_json_text(r->handle.description));
    json_object_set_new(result, "of", json_string(quantities[r->quantity]));
    for (int side = 0; side < 2; side++)
        json_object_set_new(result, end_names[side],
                            r->ends[side]->found ? gc_json_number(&r->ends[side]->value)
                                                 : json_null());
    if (r->bracket.unbounded || r->bracket.at_cap)
        json_object_set_new(result, r->bracket.at_cap ? "at_cap" : "unbounded", json_true());
    gc_json_print(stdout, result);
}

static void print_text(const struct result *r)
{
    printf("%s: %s\n", gc_verdict_name(r->handle.verdict), summary(r).text);
    gc_print_line("read", "%s", r->handle.description);
    for (int side = 0; side < 2; side++) {
        if (r->ends[side]->found)
            gc_print_line(end_names[side], "%s, %s%s%s",
                          r->bracket.unbounded ? "every gain" : value_text(r, r->ends[side]).text,
                          side ? "refuted" : "proved", r->saved[side] ? " in " : "",
                          r->saved[side] ? r->saved[side] : "");
    }
    if (r->handle.verdict != GC_UNDECIDED) {
        struct gc_theorem theorem;
        gc_theorem_state(&theorem, stated(r));
        gc_theorem_print(stdout, &theorem);
    }
}

static int run(struct gc_call *call)
{
    struct result r = {.ends = {&r.bracket.lower, &r.bracket.upper}};
    struct gc_search search = {0};
    struct gammacert *handle = &r.handle;
    /* The grace is for verifying the ends found so far. */
    if (gc_request_search(&search, &call->options, &handle->why) &&
        gc_start_timer(call, call->operands[0], 0.25, &handle->why) && read_request(&r, call)) {
        handle->verdict =
            gc_find_bracket(&search, &r.bracket, &handle->certificate, r.quantity, r.precision);
        handle->why = search.why;
    }
    gc_end_work();
    int exit_code = gc_verdict_exit_code(handle->verdict);
    if (handle->verdict == GC_ERROR || !save_ends(&r, call))
        exit_code = gc_report_error(call, &handle->why);
    else if (call->json)
        print_json(&r, call->operands[0]);
    else
        print_text(&r);
    free(r.saved[0]);
    free(r.saved[1]);
    gc_bracket_clear(&r.bracket);
    gc_search_clear(&search);
    gc_handle_clear(handle);
    return exit_code;
}

const struct gc_command gc_margin_command = {
    "margin",
    "WEIGHTS",
    "bracket the largest gain, decay rate or tolerance",
    "Finds where the condition stops holding, as a bracket: `lower` has a proof and `upper` a\n"
    "refutation. For gain it is a factor on all gains. For tolerance it is absolute, unless\n"
    "--tolerance gives a percentage or a file of bounds to scale.\n",
    "  gammacert margin weights.csv --out-dir bracket\n"
    "  gammacert margin weights.csv --of rate\n"
    "  gammacert margin weights.csv --of tolerance --tolerance 1%\n",
    1,
    1,
    GC_NETWORK_OPTIONS | GC_CONDITION_OPTIONS | GC_TOLERANCE_OPTIONS | GC_SEARCH_OPTIONS |
        GC_LIMIT_OPTIONS | GC_OUT_DIR_OPTION | GC_JSON_OPTION,
    options,
    run,
};
