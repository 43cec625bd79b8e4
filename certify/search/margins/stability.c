/*
 * The diagonal test gives a first lower end, and so the scale. The upper end comes straight from
 * the slopes that need the least gain. Only the better tests of stability are bisected.
 */
#include "certify/search/margins/stability.h"

#include "certify/search/common/proof.h"
#include "certify/search/instability/bifurcation.h"
#include "certify/search/margins/bisection.h"
#include "certify/search/prove.h"
#include "formats/real.h"
#include "verify/claim_delay.h"

#include <math.h>

#define COARSE 1.0       /* the precision of a lower end that a better test will raise, */
#define ROUGH 0.05       /* and of a bracket that is only an aside */
#define THOROUGH 4       /* the patience of the search for the upper end */
#define MOST_GAIN 1e20   /* over the first lower end, at which instability is sought */
#define EXCESS_SHARE 0.1 /* of the precision: the first step past the least unstable gain */
#define MOST_EXCESS 1    /* in bits */

static const struct gc_window JUST_BELOW = {-1, -0.75};

enum { DOUBLING_GAIN = 64 };

struct stability_margin {
    struct gc_search *search;
    struct gc_bracket *bracket;
    const struct gc_certificate *original;
    unsigned tags;
    struct gc_resolution precision;
    double patience;
    struct gc_end witness; /* against the diagonal test */
};

static void stability_margin_clear(struct stability_margin *m)
{
    gc_end_clear(&m->witness);
}

/* With one multiplier for each neuron and no negative slope, nothing beats P1. */
static bool is_best_test(const struct gc_certificate *claimed)
{
    GC_SCOPED(gc_vector) low = {0}, high = {0};
    gc_network_slopes(&low, &high, &claimed->network);
    if (GC_IS_ONE_OF(claimed->claim.condition, "delay-any"))
        return gc_delays(&claimed->claim.parts) == GC_ANY_DELAYS;
    return gc_number_sign(low.at) >= 0 && !GC_IS_ONE_OF(claimed->claim.condition, "contraction");
}

/* True if the lower end is then final. */
static bool bracket_diagonal(struct stability_margin *m)
{
    static const char *const tests[] = {"P1", "theorem-5", "contraction", "delay-any"};
    struct gc_certificate claimed = {m->original->network, m->original->claim}; /* borrowed */
    struct gc_reason unused;
    for (size_t k = 0; k < GC_COUNT(tests); k++) {
        const struct gc_condition *test = gc_condition_find(tests[k], &claimed.network, &unused);
        if (!test || ((m->tags | GC_BIT(GC_ASYMPTOTIC)) & ~gc_tags_closure(test->tags)))
            continue;
        claimed.claim.condition = test;
        bool best = is_best_test(&claimed);
        double width = best ? m->precision.width / 2 : COARSE;
        gc_find_bracket(m->search, m->bracket, &claimed, GC_OF_GAIN,
                        (struct gc_resolution){width, width});
        m->witness = m->bracket->upper;
        m->bracket->upper = (struct gc_end){0};
        gc_vector_clear(&m->search->hint);
        return best && m->bracket->lower.found;
    }
    return false;
}

/* False, with the reason, if no test applies. */
static bool raise_lower_end(struct stability_margin *m, struct gc_resolution precision)
{
    struct gc_bracket *bracket = m->bracket;
    GC_SCOPED(gc_bisection) b;
    gc_bisection_init(&b, m->search, bracket, m->original, GC_OF_GAIN);
    gc_bisection_set_precision(&b, precision);
    gc_widen_slopes(&b);
    b.tags = m->tags | GC_BIT(GC_ASYMPTOTIC);
    gc_number_copy(&b.stop, &bracket->upper.value);
    if (bracket->upper.found) /* the best test is often tight */
        gc_probe_in(&b, &bracket->upper.value, JUST_BELOW, b.goal / 2);
    else if (!bracket->lower.found && gc_probe(&b, &gc_one) == GC_ERROR)
        return false;
    gc_enclose(&b, 2);
    gc_bisect(&b);
    return true;
}

/* Tries a gain a little above the critical one, and further above if that cannot be proved. */
static void prove_upper_end(struct stability_margin *m, const struct gc_bifurcation *best,
                            const struct gc_number *base)
{
    struct gc_end *upper = &m->bracket->upper;
    GC_SCOPED(gc_number) value = {0}, gain = {0};
    for (double excess = EXCESS_SHARE * m->precision.width; excess < MOST_EXCESS && !upper->found;
         excess *= 8) {
        gc_short_multiple(&value, base, log2(best->gain) + excess, log2(best->gain) + 4 * excess);
        gc_number_divide(&gain, &value, base);
        gc_end_init(upper, m->original, GC_OF_GAIN, &value);
        struct gc_certificate *certificate = &upper->certificate;
        certificate->claim.condition = gc_condition_named("stability");
        if (!gc_prove_bifurcation(&certificate->proof, best, &certificate->network,
                                  gc_number_to_double(&gain, 0)) ||
            gc_submit(m->search, certificate, GC_REFUTED) != GC_REFUTED)
            gc_end_clear(upper);
    }
}

/*
 * A Lur'e system can be stable again at a higher gain, so its first gains only double. Without a
 * lower end, it is likely to be unstable at the smallest gains.
 */
static void find_upper_end(struct stability_margin *m)
{
    const struct gc_end *lower = &m->bracket->lower;
    bool system = GC_BIT(m->original->network.model) & GC_LURE_SYSTEMS;
    GC_SCOPED(gc_end) base = {0};
    if (gc_has_feedthrough(&m->original->network) ||
        !gc_condition_find("stability", &m->original->network, &m->search->why))
        return;
    GC_SCOPED(gc_bisection) shown; /* in the progress line */
    gc_bisection_init(&shown, m->search, m->bracket, m->original, GC_OF_GAIN);
    shown.tags = GC_BIT(GC_ASYMPTOTIC);
    struct gc_number start = system ? gc_number_of(false, 1, -6, -6) : gc_one;
    gc_end_init(&base, m->original, GC_OF_GAIN, lower->found ? &lower->value : &start);
    GC_SCOPED(gc_bifurcation) best =
        gc_bifurcation_of(m->search, &base.certificate.network, system ? 2 : 4);
    best.patience = m->patience;
    best.enough = lower->found ? 1 + m->precision.width / 2 : 0; /* the bracket is then closed */
    while (best.kind == GC_NO_BIFURCATION && best.gain < MOST_GAIN && !gc_is_finished(&best)) {
        gc_find_bifurcation(&best, &m->witness.certificate.proof);
        if (best.kind == GC_NO_BIFURCATION)
            best.gain *= system && best.gain < DOUBLING_GAIN ? 2 : best.gain;
    }
    if (best.kind != GC_NO_BIFURCATION)
        prove_upper_end(m, &best, &base.value);
}

/* The search for the least gain need not have met the slopes that refuted the network as given. */
static void keep_refutation(struct stability_margin *m)
{
    struct gc_end *upper = &m->bracket->upper;
    if (upper->found && gc_number_compare(&upper->value, &gc_one) <= 0)
        return;
    gc_end_clear(upper);
    gc_end_init(upper, m->original, GC_OF_GAIN, &gc_one);
    gc_proof_lift(&upper->certificate.proof, &m->original->proof, NULL, 0);
    gc_parts_copy(&upper->certificate.proof.parts, &m->original->proof.parts);
    if (gc_submit(m->search, &upper->certificate, GC_REFUTED) != GC_REFUTED)
        gc_end_clear(upper);
}

/* False, with the reason, if no test applies. */
static bool find_ends(struct stability_margin *m)
{
    struct gc_bracket *bracket = m->bracket;
    bool final = bracket_diagonal(m);
    if (bracket->unbounded)
        return true;
    if (!bracket->lower.found && !raise_lower_end(m, (struct gc_resolution){INFINITY, INFINITY}))
        return false;
    find_upper_end(m);
    if (!final && bracket->lower.found)
        raise_lower_end(m, m->precision);
    return true;
}

enum gc_verdict gc_bracket_stability(struct gc_search *search, struct gc_bracket *out,
                                     struct gc_certificate *original, enum gc_verdict *as_given,
                                     unsigned tags, struct gc_resolution precision)
{
    GC_SCOPED(stability_margin) m = {search, out, original, tags, precision, THOROUGH};
    if (!find_ends(&m))
        return GC_ERROR;
    bool expired = gc_effort_expired(&search->effort);
    search->max_order = gc_order_as_given(out);
    *as_given = gc_decide(search, original, tags);
    if (*as_given == GC_ERROR)
        return GC_ERROR;
    if (*as_given == GC_REFUTED)
        keep_refutation(&m);
    gc_fail(&search->why, expired ? "the time limit was reached"
                                  : "no gain was proved stable, and none unstable");
    if (expired || (!out->lower.found && !out->upper.found))
        return GC_UNDECIDED;
    return out->lower.found ? GC_PROVED : GC_REFUTED;
}

bool gc_rough_stability_bracket(struct gc_search *search, struct gc_bracket *out,
                                const struct gc_certificate *original, unsigned tags)
{
    const struct gc_network *network = &original->network;
    if (network->W.rows > GC_QUICK_ORDER || gc_state_length(network) > GC_QUICK_ORDER)
        return false;
    GC_SCOPED(stability_margin) m = {search, out, original, tags, {ROUGH, ROUGH}, 1};
    find_ends(&m);
    return out->lower.found || out->upper.found;
}
