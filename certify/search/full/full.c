#include "certify/search/full/full.h"

enum gc_verdict gc_search_full(struct gc_search *search,
                               GC_UNUSED struct gc_certificate *certificate)
{
    gc_fail(&search->why, "there is no search for this claim");
    return GC_UNDECIDED;
}
