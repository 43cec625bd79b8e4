#include "audit.h"

#include "theorem.h"

#include <string.h>

static bool rate_at_most(const struct gc_vector *a, const struct gc_vector *b)
{
    return a->n == 0 || (b->n > 0 && gc_number_compare(a->at, b->at) <= 0);
}

static bool tolerance_at_most(struct gc_check *check, const struct gc_tolerance *a,
                              const struct gc_tolerance *b, const struct gc_matrix *W)
{
    if (a->kind == GC_RIGID)
        return true;
    struct gc_matrix small = {0}, large = {0};
    bool ok = gc_tolerance_bounds(check, &small, a, W) &&
              gc_tolerance_bounds(check, &large, b, W) && gc_check_within(check, &small, &large);
    gc_matrix_clear(&small);
    gc_matrix_clear(&large);
    return ok;
}

static bool proof_settles(struct gc_check *check, const struct gc_certificate *certificate,
                          const struct gc_question *question, const struct gc_condition *asked)
{
    const struct gc_claim *claim = &certificate->claim;
    const char *name = claim->condition->name;
    unsigned missing = question->tags & ~gc_tags_closure(claim->condition->tags);
    if (question->condition && !gc_condition_implies(claim->condition, asked))
        return gc_fail(&check->why, "it is about %s, which does not give %s", name, asked->name);
    if (missing)
        return gc_fail(&check->why, "%s does not conclude %s", name,
                       gc_tag_names[__builtin_ctz(missing)]);
    if (!rate_at_most(&question->rate, &claim->rate))
        return gc_fail(&check->why, "it claims %s rate, and %s is required",
                       claim->rate.n ? "a smaller" : "no", gc_number_brief(question->rate.at).text);
    return tolerance_at_most(check, &question->tolerance, &claim->tolerance,
                             &certificate->network.W) ||
           gc_fail(&check->why, "it claims a smaller tolerance than required: %s", check->why.text);
}

/* The question fails too if it asks at least as much as the refuted claim. */
static bool refutation_settles(struct gc_check *check, const struct gc_certificate *certificate,
                               const struct gc_question *question, const struct gc_condition *asked)
{
    const struct gc_claim *claim = &certificate->claim;
    if (question->tags)
        return gc_fail(&check->why, "a refutation of %s neither proves nor rules out a conclusion",
                       gc_claim_name(claim).text);
    if (!gc_condition_implies(asked, claim->condition))
        return gc_fail(&check->why, "it refutes %s, which leaves %s open",
                       gc_claim_name(claim).text, asked->name);
    return (rate_at_most(&claim->rate, &question->rate) &&
            tolerance_at_most(check, &claim->tolerance, &question->tolerance,
                              &certificate->network.W)) ||
           check->over_limit ||
           gc_fail(&check->why, "it refutes only a larger rate or tolerance than the one asked");
}

static bool settles(struct gc_check *check, const struct gc_certificate *certificate,
                    const struct gc_question *question)
{
    const struct gc_condition *asked =
        gc_condition_find(question->condition, &certificate->network, &check->why);
    bool fails = certificate->claim.outcome == GC_FAILS;
    bool named = question->condition || question->tags;
    bool quantified = question->rate.n || question->tolerance.kind;
    /* A gate that names no claim asks for stability, where the default condition gives it. */
    bool gate = !named && (question->network || quantified) && asked &&
                (gc_tags_closure(asked->tags) & GC_BIT(GC_ASYMPTOTIC));
    if (!named && !quantified && !gate)
        return true;
    struct gc_question whole = *question;
    whole.tags |= gate ? GC_BIT(GC_ASYMPTOTIC) : 0;
    bool ok = asked && (fails ? refutation_settles(check, certificate, question, asked)
                              : proof_settles(check, certificate, &whole, asked));
    return ok || gc_fail(&check->why, "the certificate does not settle the question: %s",
                         check->why.text);
}

enum gc_verdict gc_audit(struct gc_check *check, const struct gc_certificate *certificate,
                         const struct gc_question *question)
{
    const struct gc_network *network = &certificate->network;
    if (question->condition && !gc_condition_named(question->condition)) {
        gc_fail(&check->why, "there is no condition '%s'", question->condition);
        return GC_ERROR;
    }
    if (!gc_network_validate(network, &check->why) ||
        !gc_claim_validate(&certificate->claim, network, &check->why))
        return GC_ERROR;
    if (question->network && !gc_network_equal(network, question->network, &check->why))
        return GC_REJECTED;
    if (!gc_tolerance_validate(&question->tolerance, network->W.rows, &check->why))
        return GC_ERROR;
    bool settled = settles(check, certificate, question);
    return check->over_limit ? GC_UNDECIDED : settled ? gc_verify(check, certificate) : GC_REJECTED;
}

bool gc_parse_tag(unsigned *tags, const char *text, struct gc_reason *why)
{
    int tag = gc_name_index(gc_tag_names, text);
    if (tag < 0)
        return gc_fail(why, "there is no conclusion '%s'", text);
    *tags |= GC_BIT(tag);
    return true;
}

bool gc_parse_rate(struct gc_vector *rate, const char *text, struct gc_reason *why)
{
    gc_vector_clear(rate);
    gc_vector_push(rate, &gc_zero);
    return (!gc_number_parse(rate->at, text, strlen(text)) && gc_number_sign(rate->at) > 0) ||
           gc_fail(why, "the rate must be a positive number, not '%s'", text);
}

bool gc_parse_limit(uint64_t *limit, const char *text, struct gc_reason *why)
{
    struct gc_number x = {0};
    mpz_t whole;
    mpz_init(whole);
    if (!gc_number_parse(&x, text, strlen(text)))
        gc_number_floor(whole, &x, 0);
    bool ok = mpz_sgn(whole) > 0;
    *limit = mpz_size(whole) > 1 ? UINT64_MAX : mpz_get_ui(whole);
    mpz_clear(whole);
    gc_number_clear(&x);
    return ok || gc_fail(why, "a limit must be a number of at least 1, not '%s'", text);
}

bool gc_parse_tolerance(struct gc_tolerance *tolerance, const char *text, bool keep_zeros)
{
    size_t length = strlen(text);
    bool percent = length > 0 && text[length - 1] == '%';
    gc_tolerance_clear(tolerance);
    if (gc_number_parse(&tolerance->size, text, length - percent)) {
        gc_tolerance_clear(tolerance);
        return false;
    }
    if (percent)
        gc_number_divide(&tolerance->size, &tolerance->size,
                         &(struct gc_number){.word = 1, .two = 2, .five = 2});
    tolerance->kind = percent ? GC_RELATIVE : keep_zeros ? GC_NONZERO : GC_ABSOLUTE;
    return true;
}
