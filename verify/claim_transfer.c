/* With leak 1 the two plain models share B, so a condition that covers both holds for both. */
#include "claim_support.h"

const char *gc_theorem_transfer(const struct gc_certificate *cert)
{
    const struct gc_network *net = &cert->network;
    if (cert->claim.outcome == GC_FAILS || cert->claim.condition->decide ||
        gc_input(&cert->claim)->n || (cert->claim.condition->models & GC_PLAIN) != GC_PLAIN ||
        !gc_vector_is_ones(&net->parameter[GC_LEAK]))
        return NULL;
    return gc_model_names[net->model == GC_LOCAL_FIELD ? GC_STATIC : GC_LOCAL_FIELD];
}

static bool made(const struct gc_certificate *cert)
{
    return gc_theorem_transfer(cert);
}

static void state(struct gc_theorem *theorem, const struct gc_certificate *cert)
{
    bool local = cert->network.model == GC_LOCAL_FIELD;
    gc_say(gc_theorem_add(theorem, GC_TRANSFER), "the same holds for the %s model %s%s",
           gc_theorem_transfer(cert), local ? "C x' = -x + g(Wx + q)" : "T u' = -u + W g(u) + q",
           gc_rate(&cert->claim)->n ? ", for some other K" : "");
}

const struct gc_claim_kind gc_claim_transfer = {.made = made, .state = state};
