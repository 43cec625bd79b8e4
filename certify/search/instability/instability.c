#include "certify/search/instability/instability.h"

enum gc_verdict gc_search_instability(struct gc_search *search,
                                      GC_UNUSED struct gc_certificate *certificate,
                                      GC_UNUSED const struct gc_proof *hint)
{
    gc_fail(&search->why, "there is no search for this claim");
    return GC_UNDECIDED;
}

void gc_unstable_neurons(GC_UNUSED struct gc_indices *out,
                         GC_UNUSED const struct gc_certificate *certificate)
{
}

bool gc_failing_input(GC_UNUSED struct gc_vector *input, GC_UNUSED struct gc_vector *start,
                      GC_UNUSED const struct gc_certificate *certificate)
{
    return false;
}
