/* Is the network stable for every constant input? The tests of both kinds, cheapest first. */
#include "certify/search/decide.h"

#include "certify/search/delay/delay.h"
#include "certify/search/instability/instability.h"
#include "certify/search/steady.h"
#include "formats/common.h"

struct decision {
    struct gc_search *search;
    struct gc_certificate *certificate;
    unsigned tags;
    struct gc_proof witness;   /* against the diagonal test */
    bool ruled_out;            /* no test with one multiplier for each neuron can pass */
    struct gc_reason attempts; /* why each test failed */
};

static void decision_clear(struct decision *d)
{
    gc_proof_clear(&d->witness);
}

static bool concludes(const struct gc_condition *condition, unsigned tags)
{
    return condition && !condition->needed_for &&
           !((tags | GC_BIT(GC_ASYMPTOTIC)) & ~gc_tags_closure(condition->tags));
}

static void note_attempt(struct decision *d, const char *name, const char *words)
{
    gc_append_item(&d->attempts, "; ", "%s: %.300s", name, words);
}

/* False if the test does not apply, concludes too little, or does not pass. */
static bool passes(struct decision *d, const char *name)
{
    struct gc_search *search = d->search;
    struct gc_certificate *certificate = d->certificate;
    const struct gc_condition *condition =
        gc_condition_find(name, &certificate->network, &search->why);
    if (!concludes(condition, d->tags) || gc_effort_expired(&search->effort))
        return false;
    certificate->claim.condition = condition;
    enum gc_verdict verdict = gc_propose(search, certificate);
    if (verdict == GC_PROVED && gc_submit(search, certificate, verdict) == GC_PROVED)
        return true;
    if (verdict != GC_ERROR)
        note_attempt(d, name, verdict == GC_REFUTED ? "no multiplier passes" : search->why.text);
    if (verdict == GC_REFUTED && !condition->decide) {
        gc_proof_clear(&d->witness);
        d->witness = certificate->proof;
        certificate->proof = (struct gc_proof){0};
    }
    return false;
}

/* In continuous time with a least slope of 0, what is left of those tests at rest is P1. */
static bool passes_diagonal(struct decision *d)
{
    const struct gc_network *network = &d->certificate->network;
    if (network->model == GC_DELAYED_FIELD) {
        bool proved = !(d->tags & (GC_BIT(GC_CONTRACTION) | GC_BIT(GC_ECHO_STATE))) &&
                      gc_prove_with_delays(d->search, d->certificate) == GC_PROVED;
        note_attempt(d, "delays", d->search->why.text);
        return proved;
    }
    if (passes(d, "P1") || passes(d, "theorem-5") || passes(d, "contraction"))
        return true;
    GC_SCOPED(gc_vector) low = {0}, high = {0};
    gc_network_slopes(&low, &high, network);
    d->ruled_out = d->witness.d.n > 0 && (GC_BIT(network->model) & GC_CONTINUOUS) &&
                   gc_number_sign(low.at) == 0;
    return false;
}

static bool passes_full(struct decision *d)
{
    if (d->ruled_out)
        return false;
    if (gc_fails_on_steady_motions(d->search, &d->certificate->network)) {
        note_attempt(d, "full matrices", "in floating point, none passes on steady motions");
        return false;
    }
    return passes(d, "circle") || passes(d, "popov") || passes(d, "zames-falb");
}

static bool is_unstable(struct decision *d)
{
    struct gc_search *search = d->search;
    struct gc_certificate *certificate = d->certificate;
    certificate->claim.condition = gc_condition_named("stability");
    if (!gc_begin(search, certificate, GC_FAILS) || gc_effort_expired(&search->effort))
        return false;
    enum gc_verdict verdict = gc_search_instability(search, certificate, &d->witness);
    if (gc_submit(search, certificate, verdict) == GC_REFUTED)
        return true;
    note_attempt(d, "instability", search->why.text);
    return false;
}

/* Whether some test that applies could conclude all of this. */
static bool can_conclude(struct decision *d)
{
    const struct gc_network *network = &d->certificate->network;
    const struct gc_condition *row;
    for (size_t k = 0; (row = gc_condition_at(k)); k++) {
        if (concludes(row, d->tags) &&
            gc_condition_find(row->name, network, &d->search->why) == row)
            return true;
    }
    return gc_fail(&d->search->why, "no test concludes %s for the %s model with activation %s",
                   d->tags ? "all that is required" : "stability", gc_model_names[network->model],
                   gc_activation_names[network->activation]);
}

static enum gc_verdict decide(struct gc_search *search, struct gc_certificate *certificate,
                              unsigned tags, bool may_refute)
{
    GC_SCOPED(decision) d = {search, certificate, tags};
    bool refutable =
        may_refute && !tags && gc_condition_find("stability", &certificate->network, &search->why);
    if (!can_conclude(&d) && !refutable)
        return GC_ERROR;
    search->unexplained = true; /* a refuted test is only a step on the way */
    if (passes_diagonal(&d))
        return GC_PROVED;
    if (may_refute && is_unstable(&d))
        return GC_REFUTED;
    if (passes_full(&d))
        return GC_PROVED;
    gc_proof_clear(&certificate->proof);
    certificate->claim.condition = gc_condition_named("stability");
    gc_fail(&search->why, "no test settled it (%s)", d.attempts.text);
    return gc_submit(search, certificate, GC_UNDECIDED);
}

enum gc_verdict gc_prove_stable(struct gc_search *search, struct gc_certificate *certificate,
                                unsigned tags)
{
    return decide(search, certificate, tags, false);
}

enum gc_verdict gc_prove_stable_by_diagonal(struct gc_search *search,
                                            struct gc_certificate *certificate, unsigned tags,
                                            bool *ruled_out)
{
    GC_SCOPED(decision) d = {search, certificate, tags};
    if (!can_conclude(&d))
        return GC_ERROR;
    search->unexplained = true;
    bool proved = passes_diagonal(&d);
    *ruled_out = d.ruled_out;
    return proved ? GC_PROVED : GC_UNDECIDED;
}

/* Slopes that are unstable at some input defeat these tests, and are far cheaper to find. */
bool gc_proves_stable_by_full_matrix(struct gc_search *search, struct gc_certificate *certificate,
                                     unsigned tags)
{
    GC_SCOPED(decision) d = {search, certificate, tags};
    return !gc_has_unstable_slopes(search, &certificate->network) && passes_full(&d);
}

enum gc_verdict gc_decide(struct gc_search *search, struct gc_certificate *certificate,
                          unsigned tags)
{
    return decide(search, certificate, tags, true);
}
