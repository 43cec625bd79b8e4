/*
 * `every-gain`: the condition holds whatever the gains. A semidefinite block of -W becomes definite
 * with any positive diagonal added. Blocks of -|W| are semidefinite only if they are 0: then W has
 * no cycle, as contraction and the tests for delays need.
 */
#include "claim_delay.h"

static bool may_hold_at_every_gain(const struct gc_condition *condition)
{
    return GC_IS_ONE_OF(condition, "P1", "P3", "C4", "contraction") ||
           gc_name_index(gc_delay_tests, condition->name) >= 0;
}

bool gc_scales_with_gain(const struct gc_condition *condition)
{
    return may_hold_at_every_gain(condition) || GC_IS_ONE_OF(condition, "circle");
}

bool gc_every_gain(const struct gc_claim *claim)
{
    return gc_part(&claim->parts, "every-gain")->keyword;
}

static bool made(const struct gc_certificate *cert)
{
    return gc_every_gain(&cert->claim);
}

static bool validate(const struct gc_certificate *cert, struct gc_reason *why)
{
    /* The only other parts that a test for delays takes are those of the class. */
    bool alone = cert->claim.parts.n == 1 || cert->network.model == GC_DELAYED_FIELD;
    if (!may_hold_at_every_gain(cert->claim.condition))
        return gc_fail(why, "%s cannot be claimed for every gain", cert->claim.condition->name);
    if (cert->claim.outcome != GC_HOLDS || !alone)
        return gc_fail(why, "only a plain `holds` can be claimed for every gain");
    return true;
}

static void build(struct gc_goal *goal)
{
    gc_build_effective(&goal->B, &goal->network);
    if (GC_IS_ONE_OF(&goal->tested, "contraction"))
        gc_matrix_abs(&goal->B);
    gc_matrix_negate(&goal->B);
}

static bool by_blocks(const struct gc_goal *goal)
{
    return gc_check_semidefinite_blocks(goal->check, &goal->B, &goal->certificate->proof);
}

static void restate(struct gc_goal *goal)
{
    goal->tested.build =
        goal->network.model == GC_DELAYED_FIELD ? gc_build_delayed_couplings : build;
    goal->tested.doubled = false;
    goal->decide = by_blocks;
}

static void name(struct gc_reason *name, GC_UNUSED const struct gc_claim *claim)
{
    gc_say(name, "%s at every gain", name->text);
}

static void state(struct gc_theorem *theorem, const struct gc_certificate *cert)
{
    gc_say(gc_theorem_add(theorem, GC_ASSUMPTION), "in place of the %s above, anything positive",
           cert->network.activation == GC_DECLARED ? "α" : "gain k");
}

const struct gc_claim_kind gc_claim_every_gain = {.syntax[GC_OF_CLAIM][0] = {"every-gain"},
                                                  .made = made,
                                                  .validate = validate,
                                                  .restate = restate,
                                                  .name = name,
                                                  .state = state};
