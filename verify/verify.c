/* From a certificate to a verdict. */
#include "claims.h"

static bool by_test(const struct gc_goal *goal)
{
    bool fails = goal->certificate->claim.outcome == GC_FAILS;
    gc_checker *test = fails ? goal->tested.test->fails : goal->tested.test->holds;
    return test(goal->check, &goal->B, &goal->certificate->proof);
}

struct gc_goal gc_goal_of(const struct gc_certificate *cert)
{
    struct gc_goal goal = {cert, cert->network, *cert->claim.condition};
    goal.decide = goal.tested.decide ? goal.tested.decide : by_test;
    goal.tags = goal.tested.tags;
    if (cert->claim.outcome == GC_HOLDS || cert->claim.outcome == GC_FAILS)
        goal.verdict = cert->claim.outcome == GC_HOLDS ? GC_PROVED : GC_REFUTED;
    GC_EACH_KIND (kind) {
        if (kind->restate && kind->made(cert))
            kind->restate(&goal);
    }
    return goal;
}

bool gc_claim_validate(const struct gc_certificate *cert, struct gc_reason *why)
{
    const struct gc_claim *claim = &cert->claim;
    if (gc_condition_find(claim->condition->name, &cert->network, why) != claim->condition)
        return false;
    GC_EACH_KIND (kind) {
        if (kind->validate && kind->made(cert) && !kind->validate(cert, why))
            return false;
    }
    return gc_goal_of(cert).verdict != GC_ERROR ||
           gc_fail(why, "this verifier knows no such outcome");
}

/* A few bytes such as 1e30000 become long in a sum, and one long parameter enters every entry. */
static bool afford_long_numbers(struct gc_check *check, const struct gc_certificate *cert)
{
    uint64_t shared = gc_vector_extra_words(&cert->network.shape);
    for (int p = 0; p < GC_PARAMETER_COUNT; p++)
        shared += gc_vector_extra_words(&cert->network.parameter[p]);
    for (size_t k = 0; k < cert->network.parts.n; k++)
        gc_afford_entries(check, &cert->network.parts.at[k].matrix, 0, shared);
    return !check->over_limit &&
           gc_afford_entries(check, &cert->network.W, cert->network.W.rows, shared);
}

/* A limit is sticky, and only ever makes the verdict undecided; so a check may run on past one. */
static bool establish(struct gc_check *check, struct gc_goal *goal)
{
    const struct gc_certificate *cert = goal->certificate;
    check->taken = 0;
    goal->check = check;
    if (!afford_long_numbers(check, cert))
        return false;
    if (goal->tested.build)
        goal->tested.build(goal);
    GC_EACH_KIND (kind) {
        if (check->over_limit || (kind->check && kind->made(cert) && !kind->check(goal)))
            return false;
    }
    if (!goal->decide(goal) || check->over_limit)
        return false;
    const struct gc_proof *proof = &cert->proof;
    uint64_t present = ((1ULL << proof->parts.n) - 1) | (proof->block_count ? GC_BLOCKS : 0) |
                       (proof->transposed ? GC_TRANSPOSED : 0) | (proof->d.n ? GC_VECTORS : 0);
    if (present & ~check->taken)
        return gc_fail(&check->why, "the proof has a part that this claim does not use");
    return true;
}

enum gc_verdict gc_verify(struct gc_check *check, const struct gc_certificate *cert)
{
    if (!gc_network_validate(&cert->network, &check->why) || !gc_claim_validate(cert, &check->why))
        return GC_ERROR;
    struct gc_goal goal = gc_goal_of(cert);
    check->established = establish(check, &goal);
    gc_matrix_clear(&goal.B);
    if (check->established)
        return goal.verdict;
    if (check->over_limit)
        return GC_UNDECIDED;
    gc_say(&check->why, "the certificate does not show its claim: %s", check->why.text);
    return GC_REJECTED;
}
