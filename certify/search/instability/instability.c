#include "certify/search/instability/instability.h"

#include "certify/search/instability/bifurcation.h"

/* A witness of rank one against P1 is a fold if it is strict, however thin its margin. */
static bool hint_is_fold(struct gc_search *search, struct gc_certificate *certificate,
                         const struct gc_proof *hint)
{
    size_t n = certificate->network.W.rows;
    if (hint->V.rows != 1 || hint->V.columns != n || hint->transposed)
        return false;
    struct gc_check check = search->limits;
    *gc_part_numbers(&certificate->proof.parts, "fold") = gc_witness_vector(hint, 0, n);
    return gc_verify(&check, certificate) == GC_REFUTED;
}

static bool has_slopes(struct gc_search *search, const struct gc_network *network)
{
    return !gc_has_feedthrough(network) && gc_condition_find("stability", network, &search->why);
}

bool gc_is_unstable_when_linear(struct gc_search *search, const struct gc_network *network)
{
    if (gc_state_length(network) + network->W.rows > GC_QUICK_ORDER || !has_slopes(search, network))
        return false;
    GC_SCOPED(gc_bifurcation) best = gc_bifurcation_of(search, network, 1);
    return gc_growth_at_greatest_slopes(&best) > 0;
}

bool gc_has_unstable_slopes(struct gc_search *search, const struct gc_network *network)
{
    if (!has_slopes(search, network))
        return false;
    GC_SCOPED(gc_bifurcation) best = gc_bifurcation_of(search, network, 1);
    best.first = true;
    gc_find_bifurcation(&best, &(struct gc_proof){0});
    return best.kind != GC_NO_BIFURCATION;
}

enum gc_verdict gc_search_instability(struct gc_search *search, struct gc_certificate *certificate,
                                      const struct gc_proof *hint)
{
    const struct gc_network *network = &certificate->network;
    GC_SCOPED(gc_bifurcation) best = gc_bifurcation_of(search, network, 1);
    gc_effort_report(&search->effort, "looking for unstable slopes");
    best.first = true;
    gc_find_bifurcation(&best, hint);
    if (best.kind == GC_NO_BIFURCATION && gc_state_length(network) > GC_MOST_LYAPUNOV_ORDER)
        gc_fail(&search->why,
                "no unstable slopes were found; an oscillation of more than %d states would need "
                "too large a Lyapunov matrix",
                GC_MOST_LYAPUNOV_ORDER);
    else if (best.kind == GC_NO_BIFURCATION)
        gc_fail(&search->why, "no unstable slopes were found");
    else if (gc_prove_bifurcation(&certificate->proof, &best, network, 1))
        return GC_REFUTED;
    gc_proof_clear(&certificate->proof);
    if (hint_is_fold(search, certificate, hint))
        return GC_REFUTED;
    gc_proof_clear(&certificate->proof);
    return GC_UNDECIDED;
}
