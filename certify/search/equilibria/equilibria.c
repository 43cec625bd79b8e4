#include "certify/search/equilibria/equilibria.h"

size_t gc_search_equilibria(GC_UNUSED struct gc_search *search,
                            GC_UNUSED struct gc_certificate *certificate,
                            GC_UNUSED const struct gc_vector *start, GC_UNUSED bool until_refuted,
                            GC_UNUSED struct gc_matrix *unproved)
{
    return 0;
}
