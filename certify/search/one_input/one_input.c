#include "certify/search/one_input/one_input.h"

#include "certify/search/decide.h"
#include "certify/search/instability/instability.h"
#include "certify/search/one_input/narrowing.h"
#include "certify/search/steady.h"
#include "verify/claim_decision.h"
#include "verify/claim_equilibria.h"

enum { REHEARSED_ORDER = 2000 };           /* above it, one equilibrium takes many seconds */
enum { CHEAP_CONE = 12, MOST_CONE = 100 }; /* neurons, between which `relu-cone` is rehearsed */
enum { FIRST_BOX_STEPS = 7 };

/* The claim's condition with the narrower slopes, verified. */
static enum gc_verdict prove_narrowed(struct gc_search *search, struct gc_certificate *certificate,
                                      const struct gc_narrowing *narrowing, bool refutation_counts)
{
    gc_vector_copy(gc_part_numbers(&certificate->claim.parts, "lower"), &narrowing->lower);
    gc_vector_copy(gc_part_numbers(&certificate->claim.parts, "upper"), &narrowing->upper);
    certificate->network.low = narrowing->lower;
    certificate->network.high = narrowing->upper;
    enum gc_verdict verdict = gc_propose(search, certificate);
    certificate->network.low = certificate->network.high = (struct gc_vector){0};
    if (verdict == GC_REFUTED && !refutation_counts)
        return verdict;
    gc_parts_merge(&certificate->proof.parts, &narrowing->parts);
    return gc_submit(search, certificate, verdict);
}

/* Moves the parts of the claim aside, to leave one about every input. */
static struct gc_parts take_input(struct gc_certificate *certificate)
{
    struct gc_parts parts = certificate->claim.parts;
    certificate->claim.parts = (struct gc_parts){0};
    return parts;
}

enum gc_verdict gc_prove_at_input(struct gc_search *search, struct gc_certificate *certificate)
{
    const struct gc_condition *condition = certificate->claim.condition;
    GC_SCOPED(gc_narrowing) narrowing = {0};
    struct gc_reason unused;
    if (!gc_takes_box(condition))
        return gc_prove(search, certificate);
    bool narrows = gc_narrow_to_box(&narrowing, certificate, GC_MOST_BOX_STEPS, &unused) &&
                   narrowing.box.n > 0;
    GC_SCOPED(gc_parts) input = take_input(certificate);
    search->unexplained = narrows;
    enum gc_verdict verdict = gc_propose(search, certificate);
    if (verdict == GC_PROVED)
        return gc_submit(search, certificate, verdict);
    gc_parts_copy(&certificate->claim.parts, &input);
    search->unexplained = false;
    return narrows ? prove_narrowed(search, certificate, &narrowing, true)
                   : gc_submit(search, certificate, verdict);
}

void gc_local_facts_clear(struct gc_local_facts *facts)
{
    gc_claim_clear(&facts->enclosed.claim);
    gc_proof_clear(&facts->enclosed.proof);
    gc_unproved_clear(&facts->unproved);
}

/* Refuted if the equilibria show that; otherwise they stay in `facts`, not yet verified. */
static enum gc_verdict examine_equilibria(struct gc_search *search,
                                          struct gc_certificate *certificate,
                                          struct gc_local_facts *facts)
{
    struct gc_certificate *enclosed = &facts->enclosed;
    *enclosed = (struct gc_certificate){certificate->network};
    gc_parts_copy(&enclosed->claim.parts, &certificate->claim.parts);
    enclosed->claim.condition =
        gc_condition_find("equilibria", &certificate->network, &search->why);
    if (!enclosed->claim.condition || !gc_begin(search, enclosed, GC_HOLDS))
        return GC_ERROR;
    if (gc_search_equilibria(search, enclosed, &(struct gc_vector){0}, true, &facts->unproved) == 0)
        return GC_ERROR;
    if (!gc_equilibria_show(enclosed))
        return GC_UNDECIDED;
    certificate->claim.condition = gc_condition_named("stability");
    gc_proof_clear(&certificate->proof);
    gc_parts_copy(&certificate->proof.parts, &enclosed->proof.parts);
    return gc_submit(search, certificate, GC_REFUTED) == GC_REFUTED ? GC_REFUTED : GC_ERROR;
}

/* With `rest`, which encloses the equilibrium, only the tests that take its secants are tried. */
static bool passes_narrowed(struct gc_search *search, struct gc_certificate *certificate,
                            const struct gc_narrowing *narrowing, const char *const *names)
{
    const struct gc_network *network = &certificate->network;
    bool secants = gc_part(&narrowing->parts, "tangents")->keyword;
    for (; *names && !gc_effort_expired(&search->effort); names++) {
        const struct gc_condition *condition = gc_condition_find(*names, network, &search->why);
        if (!condition || (secants && !gc_takes_secants(condition, network)))
            continue;
        certificate->claim.condition = condition;
        if (prove_narrowed(search, certificate, narrowing, false) == GC_PROVED)
            return true;
    }
    gc_part_remove(&certificate->claim.parts, "lower");
    gc_part_remove(&certificate->claim.parts, "upper");
    return false;
}

static const char *const diagonal_tests[] = {"P1", "contraction", NULL};

/*
 * The diagonal tests; an error if the slopes cannot be narrowed. The verifier checks every box, so
 * a large network tries the early ones first.
 */
static enum gc_verdict prove_on_box(struct gc_search *search, struct gc_certificate *certificate,
                                    struct gc_narrowing *narrowing)
{
    bool large = certificate->network.W.rows > GC_QUICK_ORDER;
    for (int steps = large ? FIRST_BOX_STEPS : GC_MOST_BOX_STEPS;; steps *= 2) {
        if (!gc_narrow_to_box(narrowing, certificate, steps, &search->why))
            return GC_ERROR;
        if (narrowing->box.n > 0 && passes_narrowed(search, certificate, narrowing, diagonal_tests))
            return GC_PROVED;
        if (!narrowing->unsettled || steps >= GC_MOST_BOX_STEPS)
            return GC_UNDECIDED;
        gc_narrowing_clear(narrowing);
        *narrowing = (struct gc_narrowing){0};
    }
}

/* The diagonal tests with secants from `rest`, if there is one; then the full ones. */
static bool passes_with_best_slopes(struct gc_search *search, struct gc_certificate *certificate,
                                    struct gc_narrowing *narrowing,
                                    const struct gc_certificate *rest)
{
    static const char *const full_tests[] = {"circle", "popov", NULL};
    bool secants = rest && gc_narrow_to_secants(narrowing, rest, search->limits);
    if (secants && passes_narrowed(search, certificate, narrowing, diagonal_tests))
        return true;
    struct gc_network narrowed = certificate->network; /* borrowed */
    narrowed.low = narrowing->lower;
    narrowed.high = narrowing->upper;
    return (narrowing->box.n > 0 || secants) && !gc_fails_on_steady_motions(search, &narrowed) &&
           passes_narrowed(search, certificate, narrowing, full_tests);
}

/* Whether a diagonal test would pass with the secants from these arguments. */
static bool secants_would_pass(struct gc_search *search, const struct gc_certificate *certificate,
                               const struct gc_intervals *arguments)
{
    GC_SCOPED(gc_narrowing) narrowing = {0};
    struct gc_certificate trial = {certificate->network}; /* borrowed */
    if (!gc_narrow_to_box(&narrowing, certificate, GC_MOST_BOX_STEPS, &search->why))
        return false;
    gc_guess_secants(&narrowing, arguments, search->limits);
    trial.network.low = narrowing.lower;
    trial.network.high = narrowing.upper;
    for (const char *const *name = diagonal_tests; *name; name++) {
        const struct gc_condition *test = gc_condition_find(*name, &trial.network, &search->why);
        GC_SCOPED(gc_proof) unused = {0};
        if (test && gc_takes_secants(test, &trial.network) &&
            gc_search_condition(search, &unused, &trial, *name) == GC_PROVED)
            return true;
    }
    return false;
}

/* False, with the reason, if a costly enclosure would only show local stability. */
static bool is_worth_enclosing(struct gc_search *search, const struct gc_certificate *certificate,
                               bool narrows)
{
    const struct gc_network *network = &certificate->network;
    size_t n = gc_state_length(network);
    struct gc_check check = search->limits;
    GC_SCOPED(gc_intervals) arguments = {0};
    if (n <= REHEARSED_ORDER || (GC_BIT(network->model) & (GC_LURE_SYSTEMS | GC_CELLS)) ||
        !gc_afford_equilibrium(&check, network))
        return true;
    enum gc_outlook outlook = gc_rehearse(&arguments, search, certificate);
    if (outlook == GC_TWO_ATTRACTORS && !gc_afford_equilibrium(&check, network))
        return gc_fail(&search->why, "simulations settled at two equilibria, but for both, %s",
                       check.why.text);
    return outlook != GC_ONE_ATTRACTOR ||
           (narrows && secants_would_pass(search, certificate, &arguments)) ||
           gc_fail(&search->why,
                   "a few simulations all settled at one equilibrium; `equilibria` can prove it "
                   "locally stable, with dense matrices of order %zu and %.0e units of work",
                   n, (double)check.work);
}

/* `repeated` would prove the linear activation of the greatest slope stable too. */
static bool is_hopeless_at_zero(struct gc_search *search, const struct gc_certificate *certificate)
{
    size_t n = certificate->network.W.rows;
    if (GC_IS_ONE_OF(certificate->claim.condition, "repeated"))
        return gc_is_unstable_when_linear(search, &certificate->network) &&
               !gc_fail(&search->why, "with a linear activation the network looks unstable");
    return n > CHEAP_CONE && n <= MOST_CONE &&
           gc_rehearse(NULL, search, certificate) == GC_DIVERGENCE &&
           !gc_fail(&search->why, "a simulation diverged");
}

/* These tests refuse any input but 0. Why they fail is added to `obstacles`. */
static bool passes_at_zero(struct gc_search *search, struct gc_certificate *certificate,
                           unsigned tags, struct gc_reason *obstacles)
{
    static const char *const names[] = {"repeated", "relu-cone"};
    for (size_t k = 0; k < GC_COUNT(names) && !gc_effort_expired(&search->effort); k++) {
        const struct gc_condition *condition =
            gc_condition_find(names[k], &certificate->network, &search->why);
        if (!condition)
            continue;
        certificate->claim.condition = condition;
        if ((tags & ~gc_tags_closure(gc_goal_of(certificate).tags)) ||
            !gc_begin(search, certificate, GC_HOLDS))
            continue;
        if (!is_hopeless_at_zero(search, certificate) && gc_prove(search, certificate) == GC_PROVED)
            return true;
        gc_append_item(obstacles, "; ", "%s: %.200s", names[k], search->why.text);
    }
    return false;
}

static struct gc_reason what_is_left(const struct gc_network *network, const char *obstacle)
{
    if (GC_BIT(network->model) & GC_CELLS)
        return gc_words(
            "for a gated cell there is no test of stability, so it can only be refuted, "
            "and no refutation was found%s%s",
            *obstacle ? ": " : "", obstacle);
    return gc_words("no test proved it stable, for every input or for this one, and no refutation "
                    "was found%s%s",
                    *obstacle ? ": " : "", obstacle);
}

/* The claim loses its input if this passes, and is otherwise as it was. */
static bool passes_for_every_input(struct gc_search *search, struct gc_certificate *certificate,
                                   unsigned tags)
{
    GC_SCOPED(gc_parts) asked = take_input(certificate);
    if (gc_proves_stable_by_full_matrix(search, certificate, tags))
        return true;
    gc_parts_copy(&certificate->claim.parts, &asked);
    return false;
}

enum gc_verdict gc_decide_at_input(struct gc_search *search, struct gc_certificate *certificate,
                                   unsigned tags, struct gc_local_facts *facts)
{
    const struct gc_network *network = &certificate->network;
    bool ruled_out = GC_BIT(network->model) & GC_CELLS;
    GC_SCOPED(gc_parts) asked = take_input(certificate);
    enum gc_verdict verdict =
        ruled_out ? GC_UNDECIDED
                  : gc_prove_stable_by_diagonal(search, certificate, tags, &ruled_out);
    if (verdict != GC_UNDECIDED)
        return verdict;
    gc_parts_copy(&certificate->claim.parts, &asked);
    search->unexplained = true;

    /* A proof for every input says more, but only the box is as sparse as the weights. */
    bool large = network->W.rows > GC_QUICK_ORDER;
    if (!ruled_out && !large && passes_for_every_input(search, certificate, tags))
        return GC_PROVED;
    GC_SCOPED(gc_narrowing) narrowing = {0};
    bool plain = GC_BIT(network->model) & GC_UNDELAYED;
    bool suffices = !(tags & ~gc_tags_closure(GC_BIT(GC_ASYMPTOTIC) | GC_BIT(GC_UNIQUE)));
    verdict = plain && suffices ? prove_on_box(search, certificate, &narrowing) : GC_ERROR;
    bool narrows = verdict != GC_ERROR;
    if (verdict == GC_PROVED)
        return verdict;
    if (!ruled_out && large && passes_for_every_input(search, certificate, tags))
        return GC_PROVED;

    verdict = is_worth_enclosing(search, certificate, narrows)
                  ? examine_equilibria(search, certificate, facts)
                  : GC_ERROR;
    if (verdict == GC_REFUTED)
        return verdict;
    struct gc_reason obstacle = verdict == GC_ERROR ? search->why : (struct gc_reason){""};
    const struct gc_certificate *rest = verdict == GC_UNDECIDED ? &facts->enclosed : NULL;
    if ((narrows && passes_with_best_slopes(search, certificate, &narrowing, rest)) ||
        (plain && passes_at_zero(search, certificate, tags, &obstacle)))
        return GC_PROVED;

    if (!rest || gc_submit(search, &facts->enclosed, GC_PROVED) != GC_PROVED)
        facts->enclosed.claim.condition = NULL;
    gc_proof_clear(&certificate->proof);
    certificate->claim.condition = gc_condition_named("stability");
    search->why = what_is_left(network, obstacle.text);
    return gc_submit(search, certificate, GC_UNDECIDED);
}
