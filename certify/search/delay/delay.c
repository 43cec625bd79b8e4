#include "certify/search/delay/delay.h"

enum gc_verdict gc_search_delay(struct gc_search *search,
                                GC_UNUSED struct gc_certificate *certificate)
{
    gc_fail(&search->why, "there is no search for this claim");
    return GC_UNDECIDED;
}

enum gc_verdict gc_prove_with_delays(struct gc_search *search,
                                     GC_UNUSED struct gc_certificate *certificate)
{
    gc_fail(&search->why, "there is no search for this claim");
    return GC_UNDECIDED;
}
