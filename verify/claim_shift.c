/* A tolerance fails if the condition does for the weights plus a shift that lies within it. */
#include "claim_support.h"

static bool made(const struct gc_certificate *cert)
{
    return gc_part(&cert->proof.parts, "shift")->keyword;
}

static bool refutes_tolerance(const struct gc_claim *claim)
{
    return claim->outcome == GC_FAILS && gc_tolerance(&claim->parts) != GC_RIGID;
}

static void build_shifted(struct gc_goal *goal)
{
    const struct gc_network *net = &goal->certificate->network;
    const struct gc_matrix *shift = &gc_part(&goal->certificate->proof.parts, "shift")->matrix;
    /* B has the weights times the steps, or in discrete time the weights times the leaks. */
    enum gc_parameter factor = GC_BIT(net->model) & GC_MAPS ? GC_LEAK : GC_STEP;
    if (!gc_afford_entries(goal->check, shift, 0, gc_vector_extra_words(&net->parameter[factor])))
        return;
    GC_SCOPED(gc_matrix) shifted = {0};
    gc_matrix_sum(&shifted, &net->W, 1, shift);
    goal->network.W = shifted;
    gc_build_at_rate(goal);
    goal->network.W = net->W;
}

static void restate(struct gc_goal *goal)
{
    if (refutes_tolerance(&goal->certificate->claim))
        goal->tested.build = build_shifted;
}

static bool check(struct gc_goal *goal)
{
    const struct gc_certificate *cert = goal->certificate;
    const struct gc_matrix *shift = &gc_take(goal->check, &cert->proof, "shift")->matrix;
    if (!refutes_tolerance(&cert->claim))
        return gc_fail(&goal->check->why, "the shift is a part that this claim does not use");
    return gc_check_within(goal->check, shift, &cert->claim.parts, &cert->network);
}

const struct gc_claim_kind gc_claim_shift = {.syntax[GC_OF_PROOF][7] = {"shift", GC_MATRIX},
                                             .made = made,
                                             .restate = restate,
                                             .check = check};
