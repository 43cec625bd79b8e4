/* The library's answer to "is this network stable?", and what is known where there is none. */
#include "certify/handle.h"

#include "certify/search/margins/stability.h"
#include "certify/search/one_input/one_input.h"
#include "verify/claim_equilibria.h"

static void note_equilibria(struct gammacert *handle, const struct gc_local_facts *facts)
{
    handle->known = json_object();
    if (facts->enclosed.claim.condition) {
        gc_json_set(handle->known, "known",
                    "this equilibrium is proved locally stable; there may be others");
        json_object_set_new(handle->known, "equilibria", gc_equilibria_json(&facts->enclosed));
    }
    json_object_set_new(handle->known, "unproved_equilibria", gc_unproved_json(&facts->unproved));
}

static enum gc_verdict decide_at_input(struct gammacert *handle, struct gc_search *search,
                                       unsigned tags)
{
    GC_SCOPED(gc_local_facts) facts = {0};
    struct gc_certificate *certificate = &handle->certificate;
    if (certificate->network.model == GC_DELAYED_FIELD) {
        gc_fail(&search->why, "with delays, every claim is about all inputs; leave out --input");
        return GC_ERROR;
    }
    enum gc_verdict verdict = gc_decide_at_input(search, certificate, tags, &facts);
    if (verdict == GC_UNDECIDED)
        note_equilibria(handle, &facts);
    return verdict;
}

static void note_end(json_t *known, struct gc_reason *words, const char *key, const char *phrase,
                     const struct gc_end *end)
{
    if (!end->found)
        return;
    json_object_set_new(known, key, gc_json_number(&end->value));
    gc_append_item(words, ", and ", "%s %s", phrase, gc_number_brief(&end->value).text);
}

static enum gc_verdict decide_for_all(struct gammacert *handle, struct gc_search *search,
                                      unsigned tags)
{
    GC_SCOPED(gc_bracket) bracket = {0};
    enum gc_verdict verdict = gc_decide(search, &handle->certificate, tags);
    struct gc_reason why = search->why, words = {""};
    if (verdict == GC_UNDECIDED &&
        gc_rough_stability_bracket(search, &bracket, &handle->certificate, tags)) {
        handle->known = json_object();
        note_end(handle->known, &words, "lower", "stable up to", &bracket.lower);
        note_end(handle->known, &words, "upper", "not stable at", &bracket.upper);
        gc_json_set(handle->known, "known",
                    gc_words("with a factor on the gains, it is %s; `margin --of stability` "
                             "narrows that",
                             words.text)
                        .text);
    }
    search->why = why;
    return verdict;
}

enum gammacert_verdict gammacert_decide(struct gammacert *handle,
                                        const struct gammacert_options *options)
{
    GC_SCOPED(gc_search) search = {0};
    struct gammacert_options all = gc_with_file_options(handle, options);
    struct gc_certificate *certificate = &handle->certificate;
    unsigned tags = 0;
    /* A cell can only be refuted, and a refutation at one input answers for all. */
    bool assumed = !all.input && (GC_BIT(certificate->network.model) & GC_CELLS);
    if (assumed)
        all.input = "0";
    if (!gc_begin_question(handle, &search, &all) ||
        !gc_request_tags(&tags, all.require, &handle->why) ||
        !gc_request_parts(&certificate->claim.parts, &certificate->network, &all, &handle->why) ||
        !gc_request_input(&certificate->claim.parts, handle, &all, &handle->why))
        return gc_conclude(handle, GC_ERROR, false);
    if (all.condition || all.rate || all.tolerance) {
        gc_fail(&handle->why,
                "decide chooses its own test, and takes no condition, rate or tolerance");
        return gc_conclude(handle, GC_ERROR, false);
    }
    enum gc_verdict verdict = (all.input ? decide_at_input : decide_for_all)(handle, &search, tags);
    handle->why = search.why;
    if (verdict == GC_UNDECIDED && assumed)
        gc_append(&handle->why, "; it was judged at input 0, and --input names another");
    return gc_conclude(handle, verdict, false);
}
