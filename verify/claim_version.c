/* Version 2 of the format extends version 1. A file must not use more than it declares. */
#include "claim_support.h"

/* Other parts of version 2 are used only by claims that this finds. */
int gc_version_needed(const struct gc_certificate *cert)
{
    const struct gc_claim *claim = &cert->claim;
    if (cert->network.model > GC_LOTKA_VOLTERRA)
        return 2;
    if (!claim->condition)
        return 1;
    bool quantities = gc_rate(claim)->n > 0 || gc_tolerance(&claim->parts) != GC_RIGID;
    bool beyond = claim->condition->decide || gc_input(claim)->n > 0 ||
                  (quantities && !GC_IS_ONE_OF(claim->condition, "P1", "P3"));
    return beyond ? 2 : 1;
}

static bool made(const struct gc_certificate *cert)
{
    return cert->version > 0;
}

static bool validate(const struct gc_certificate *cert, struct gc_reason *why)
{
    return cert->version >= gc_version_needed(cert) ||
           gc_fail(why, "this needs version %d of the format", gc_version_needed(cert));
}

const struct gc_claim_kind gc_claim_version = {.made = made, .validate = validate};
