/* `gamma-holds` and `gamma-fails`: the very multiplier that is listed is a proof, or is none. */
#include "claim_delay.h"
#include "claim_form.h"

static bool made(const struct gc_certificate *cert)
{
    return cert->claim.outcome == GC_GAMMA_HOLDS || cert->claim.outcome == GC_GAMMA_FAILS;
}

static bool validate(const struct gc_certificate *cert, struct gc_reason *why)
{
    const struct gc_condition *condition = cert->claim.condition;
    const struct gc_test *test = condition->test;
    bool has_gamma =
        test == &gc_diagonal_test || test == &gc_semidefinite_test || test == &gc_dominant_test;
    if (GC_IS_ONE_OF(condition, "circle"))
        return gc_input(&cert->claim)->n == 0 ||
               gc_fail(why, "someone's P and Λ are judged for every input, not for one");
    if (GC_IS_ONE_OF(condition, "delay-common"))
        return true;
    if (condition->decide)
        return gc_fail(why, "%s has no one multiplier to judge", condition->name);
    if (!has_gamma && !gc_is_row_test(test) && !gc_needs_symmetry(condition))
        return gc_fail(why, "%s has no multiplier to choose", condition->name);
    if (cert->claim.outcome == GC_GAMMA_FAILS && gc_is_any_of(condition))
        return gc_fail(why, "a counterexample must name one of D1 to D8");
    return true;
}

/* The multiplier of H1 and `convergence` is their symmetrizer; any other must be one whole. */
static bool check_whole(struct gc_goal *goal)
{
    const struct gc_certificate *cert = goal->certificate;
    if (cert->claim.outcome == GC_GAMMA_FAILS || gc_needs_symmetry(cert->claim.condition) ||
        gc_is_row_test(goal->tested.test) || cert->claim.condition->decide)
        return true;
    return gc_check_one_block(goal->check, &cert->proof);
}

static bool is_dominant(const struct gc_goal *goal, const struct gc_vector *gamma)
{
    GC_SCOPED(gc_indices) rows = {0};
    GC_SCOPED(gc_vector) u = {0};
    for (size_t i = 0; i < gamma->n; i++) {
        gc_indices_push(&rows, i);
        gc_vector_push(&u, &gc_one);
    }
    struct gc_block block = {GC_DOMINANCE, rows, *gamma, u};
    uint64_t taken = goal->check->taken; /* this block is not the proof's */
    bool dominant = gc_dominant_test.holds(goal->check, &goal->B,
                                           &(struct gc_proof){.block_count = 1, .blocks = &block});
    goal->check->taken = taken;
    return dominant;
}

/* The multiplier is no proof, and check->why says where it fails. */
static bool multiplier_fails(const struct gc_goal *goal, const struct gc_vector *gamma)
{
    struct gc_check *check = goal->check;
    const struct gc_test *test = goal->tested.test;
    bool symmetric = gc_needs_symmetry(goal->certificate->claim.condition), passes;
    bool delayed = GC_IS_ONE_OF(&goal->tested, "delay-common");
    size_t n = symmetric || delayed ? goal->network.W.rows : goal->B.rows;
    if (gamma->n != n)
        return gc_fail(&check->why, "the multiplier has %zu entries, not %zu", gamma->n, n);
    if (!gc_vector_positive(gamma, n, "the multiplier", &check->why))
        return true;
    if (delayed) {
        bool fails = gc_check_common_delay(goal, gamma);
        if (fails)
            gc_say(&check->why, "exact vectors show that no Q goes with it");
        return fails;
    }
    if (symmetric) {
        passes = gc_check_symmetry(check, &goal->network, gamma);
    } else if (gc_is_row_test(test)) {
        passes = gc_check_rows(check, &goal->B, gamma, test);
    } else if (test == &gc_dominant_test) {
        passes = is_dominant(goal, gamma);
    } else {
        bool strict = test == &gc_semidefinite_test;
        gc_say(&check->why, "an exact vector v has v'Mv %s 0", strict ? "<" : "<=");
        return gc_check_trace(check, &goal->B, &goal->certificate->proof, gamma, strict);
    }
    return passes ? gc_fail(&check->why, "the multiplier passes the test") : !check->over_limit;
}

static bool is_counterexample(const struct gc_goal *goal)
{
    struct gc_check *check = goal->check;
    const struct gc_certificate *cert = goal->certificate;
    bool fails = GC_IS_ONE_OF(cert->claim.condition, "circle")
                     ? gc_circle_fails(goal)
                     : multiplier_fails(goal, &gc_take(check, &cert->proof, "multiplier")->numbers);
    if (!fails)
        return false;
    gc_say(&check->why, "the given multiplier is no proof of %s: %s",
           gc_claim_name(&goal->certificate->claim).text, check->why.text);
    return true;
}

static void restate(struct gc_goal *goal)
{
    bool holds = goal->certificate->claim.outcome == GC_GAMMA_HOLDS;
    goal->verdict = holds ? GC_PROVED : GC_REJECTED;
    if (!holds)
        goal->decide = is_counterexample;
}

static void state(struct gc_theorem *theorem, GC_UNUSED const struct gc_certificate *cert)
{
    gc_say(&theorem->condition, "%s; the given multiplier does", theorem->condition.text);
}

const struct gc_claim_kind gc_claim_given = {
    .made = made, .validate = validate, .restate = restate, .check = check_whole, .state = state};
