#include "claim_support.h"

bool gc_parse_delays(GC_UNUSED struct gc_parts *parts, GC_UNUSED const char *kind,
                     GC_UNUSED const char *slope, struct gc_reason *why)
{
    return gc_fail(why, "no condition covers delays");
}

const struct gc_claim_kind gc_claim_delay = {0};
