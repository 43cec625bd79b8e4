#include "claim_decision.h"

bool gc_check_unstable(const struct gc_goal *goal)
{
    return gc_fail(&goal->check->why, "this verifier has no such proof");
}

unsigned gc_unstable_shows(GC_UNUSED const struct gc_certificate *cert)
{
    return 0;
}

const struct gc_claim_kind gc_claim_unstable = {0};
