/* `via`: a proof tests a stronger condition than the claimed one, or a refutation a weaker one. */
#include "claim_delay.h"

static bool made(const struct gc_certificate *cert)
{
    return gc_part(&cert->proof.parts, "via")->keyword;
}

static const struct gc_condition *find(const struct gc_certificate *cert, struct gc_reason *why)
{
    return gc_condition_find(gc_part(&cert->proof.parts, "via")->word, &cert->network, why);
}

const struct gc_condition *gc_certificate_tested(const struct gc_certificate *cert)
{
    struct gc_reason unused;
    return made(cert) ? find(cert, &unused) : cert->claim.condition;
}

/* `convergence` is H and symmetry, and the symmetry is checked whatever is tested. */
static bool follows(const struct gc_claim *claim, const struct gc_condition *via)
{
    bool convergence = GC_IS_ONE_OF(claim->condition, "convergence");
    if (claim->outcome == GC_FAILS)
        return gc_condition_implies(claim->condition, via);
    if (claim->outcome == GC_GAMMA_FAILS)
        return false;
    if (claim->outcome == GC_GAMMA_HOLDS && !convergence && !gc_is_any_of(claim->condition))
        return false; /* the multiplier would be another condition's */
    return gc_condition_implies(via, convergence ? gc_condition_named("H") : claim->condition);
}

/* A test for delays may be proved by one for a wider class; by the row test only at the slope 0. */
static bool widens_delays(const struct gc_claim *claim, const struct gc_condition *via)
{
    GC_SCOPED(gc_number) speed = {0};
    int own = gc_name_index(gc_delay_tests, claim->condition->name),
        other = gc_name_index(gc_delay_tests, via->name);
    gc_delay_speed(&speed, claim);
    return claim->outcome == GC_HOLDS && !gc_every_gain(claim) && other >= 0 && other < own &&
           (other != GC_ANY_DELAYS || gc_number_compare(&speed, &gc_one) == 0);
}

static bool validate(const struct gc_certificate *cert, struct gc_reason *why)
{
    const struct gc_condition *via = find(cert, why);
    if (!via)
        return false;
    if (widens_delays(&cert->claim, via))
        return true;
    /* No arrow carries a rate, a tolerance or every gain, or serves a check of its own. */
    if (cert->claim.parts.n > 0 || cert->claim.condition->decide || gc_needs_symmetry(via) ||
        !follows(&cert->claim, via))
        return gc_fail(why, "this claim about %s cannot go via %s", cert->claim.condition->name,
                       via->name);
    return true;
}

static void restate(struct gc_goal *goal)
{
    goal->tested = *gc_certificate_tested(goal->certificate);
}

static bool check(struct gc_goal *goal)
{
    return gc_take(goal->check, &goal->certificate->proof, "via")->keyword;
}

static void state(struct gc_theorem *theorem, const struct gc_certificate *cert)
{
    gc_say(&theorem->condition, "%s (shown via %s)", theorem->condition.text,
           gc_certificate_tested(cert)->name);
}

const struct gc_claim_kind gc_claim_via = {.syntax[GC_OF_PROOF][0] = {"via", GC_WORD},
                                           .made = made,
                                           .validate = validate,
                                           .restate = restate,
                                           .check = check,
                                           .state = state};
