/* The last resort, for components on the boundary or nearer to it than doubles can see. */
#include "certify/search/boundary/boundary.h"

#include "certify/search/common/elimination.h"
#include "certify/search/common/proof.h"
#include "certify/search/diagonal/diagonal.h"
#include "certify/search/given/given.h"

static bool refute_by_minor(struct gc_search *search, struct gc_proof *out,
                            const struct gc_matrix *B)
{
    struct gc_vector x = {0};
    bool refuted = gc_exact_pivots(&x, B, false, &search->effort) < B->rows;
    if (refuted)
        gc_proof_add_vector(out, B->rows, NULL, &x, NULL);
    gc_vector_clear(&x);
    return refuted;
}

enum gc_verdict gc_decide_last(struct gc_search *search, struct gc_proof *out,
                               struct gc_scaled_component *component)
{
    /* Even a user who asks for CSDP gets the other methods' answer where it has none. */
    enum gc_verdict verdict =
        search->only_sdp ? gc_decide_cheaply(search, out, component) : GC_UNDECIDED;
    if (verdict != GC_UNDECIDED)
        return verdict;
    if (gc_refute_by_ring_witness(search, out, component))
        return GC_REFUTED;
    if (gc_plain_gamma_passes(search, out, component->B, GC_TEST_DIAGONAL))
        return GC_PROVED;
    if (refute_by_minor(search, out, component->B))
        return GC_REFUTED;
    return gc_decide_by_path_following(search, out, component);
}
