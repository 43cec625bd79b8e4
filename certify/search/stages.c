/* Is there a Gamma? Each strongly connected component is asked alone, cheapest method first. */
#include "certify/search/search.h"

#include "certify/search/boundary/boundary.h"
#include "certify/search/diagonal/diagonal.h"
#include "certify/search/pencil/pencil.h"

#include <assert.h>
#include <stdlib.h>

enum kind {
    DIRECT,    /* a few factors or linear solves: always runs */
    ITERATIVE, /* runs up to the search's max_order */
    PRECISE, /* beyond doubles: runs only where the semidefinite program did, and not in a probe */
};

/* A stage may be only for components whose factor is cheap, or only for the others. */
enum factor { ANY, CHEAP, DEAR };

/* docs/search.md describes these, in this order. */
static const struct stage {
    gc_stage *decide;
    enum kind kind;
    enum factor factor;
    size_t above, up_to; /* the orders of component that it is for; 0 for no limit */
} stages[] = {
    {gc_refute_by_pair, DIRECT},
    {gc_decide_by_comparison, DIRECT, .above = GC_SMALL_ORDER},
    {gc_prove_by_cancelling, DIRECT, .factor = DEAR},
    {gc_prove_by_plain_gamma, DIRECT},
    {gc_decide_by_comparison, DIRECT, .up_to = GC_SMALL_ORDER},
    {gc_refute_by_failed_pivot, DIRECT, .factor = CHEAP},
    {gc_refute_by_null_vector, DIRECT},
    {gc_refute_by_rotation, DIRECT},
    {gc_decide_by_first_order, ITERATIVE},
    {gc_refute_by_failed_pivot, DIRECT, .factor = DEAR},
    {gc_decide_by_refining_centre, PRECISE},
    {gc_decide_by_sdp, ITERATIVE},
    {gc_prove_by_exact_plain_gamma, PRECISE},
    {gc_refute_by_leading_minor, PRECISE},
    {gc_decide_by_path_following, PRECISE},
};

static bool allows(const struct gc_scaled_component *component, enum kind kind)
{
    if (kind != DIRECT && component->search->max_order &&
        component->n > component->search->max_order)
        return false;
    return kind != PRECISE || (gc_scaled_fits_sdp(component) && !component->search->probing &&
                               !gc_effort_expired(&component->search->effort));
}

static bool run_stages(struct gc_scaled_component *component)
{
    /* A user who asks for CSDP gets the other stages only where it ran and decided nothing. */
    if (component->search->only_sdp && allows(component, ITERATIVE)) {
        if (gc_decide_by_sdp(component))
            return true;
        if (!allows(component, PRECISE))
            return false;
    }
    for (const struct stage *stage = stages; stage < stages + GC_COUNT(stages); stage++) {
        assert(gc_proof_verdict(component->out) == GC_UNDECIDED);
        if (component->hopeless)
            break;
        if (component->n <= stage->above || (stage->up_to && component->n > stage->up_to))
            continue;
        if (component->search->only_sdp && stage->kind == ITERATIVE)
            continue;
        if (stage->factor != ANY && (stage->factor == DEAR) != gc_scaled_factor_is_dear(component))
            continue;
        if (allows(component, stage->kind) && stage->decide(component))
            return true;
    }
    return false;
}

/* Says why no stage decided, unless the semidefinite program has said that it does not fit. */
static void explain(struct gc_scaled_component *component)
{
    struct gc_reason *why = &component->search->why;
    size_t n = component->n;
    bool fits = gc_scaled_fits_sdp(component);
    if (!allows(component, ITERATIVE))
        gc_fail(why, "a component of %zu neurons needs the full search", n);
    else if ((fits || !component->search->only_sdp) && !gc_scaled_cholesky(component))
        gc_fail(why, "a component of %zu neurons is not dominant, and %s", n, why->text);
    else if (fits)
        gc_fail(why,
                "a component of %zu neurons is on the boundary, or nearer to it than the search "
                "can tell",
                n);
}

static int by_size(const void *a, const void *b, void *scc)
{
    size_t c = *(const uint32_t *)a, d = *(const uint32_t *)b;
    size_t first = gc_scc_members(scc, c).n, second = gc_scc_members(scc, d).n;
    return first != second ? (first > second) - (first < second) : (c > d) - (c < d);
}

/* Fills block c of `out`, or replaces `out` by a refutation. */
static enum gc_verdict decide_component(struct gc_search *search, struct gc_proof *out,
                                        struct gc_scc *scc, size_t c)
{
    struct gc_indices members = gc_scc_members(scc, c);
    GC_SCOPED(gc_proof) local = {0};
    GC_SCOPED(gc_scaled_component) component = gc_scaled_of(search, &local, gc_scc_matrix(scc, c));
    if (search->hint.n > 0) {
        GC_SCOPED(gc_vector) hint = gc_subvector(&search->hint, &members);
        GC_FREED double *g = gc_real_gamma(&component, &hint);
        gc_scaled_rescale(&component, g);
    }
    if (!run_stages(&component)) {
        explain(&component);
        return GC_UNDECIDED;
    }
    if (gc_proof_verdict(&local) == GC_REFUTED) {
        if (!search->probing && !search->unexplained)
            gc_shrink_refutation(&component);
        gc_proof_clear(out);
        gc_proof_lift(out, &local, &members, scc->B->rows);
        return GC_REFUTED;
    }
    assert(local.block_count == 1);
    gc_proof_lift(out, &local, &members, scc->B->rows);
    out->blocks[c] = out->blocks[--out->block_count];
    return GC_PROVED;
}

enum gc_verdict gc_search_diagonal(struct gc_search *search, struct gc_proof *out,
                                   const struct gc_matrix *B)
{
    search->recurse = gc_search_diagonal;
    for (size_t i = 0; i < B->rows; i++) {
        if (gc_number_sign(gc_matrix_entry(B, i, i)) <= 0) {
            gc_proof_add_pair(out, B->rows, i, &gc_one, i, &gc_zero);
            return GC_REFUTED;
        }
    }
    GC_SCOPED(gc_scc) scc = gc_scc_of(B);
    GC_SCOPED(gc_indices) larger = {0};
    for (size_t c = 0; c < scc.count; c++) {
        struct gc_indices members = gc_scc_members(&scc, c);
        if (members.n == 1) {
            gc_proof_add_ordered(out, GC_EXACT, 1, members.at, &gc_ones, NULL);
        } else {
            gc_proof_add_block(out);
            gc_indices_push(&larger, c);
        }
    }
    /* Small components first: one of them may refute, and spare the large ones. */
    if (larger.n > 1)
        qsort_r(larger.at, larger.n, sizeof *larger.at, by_size, &scc);
    enum gc_verdict verdict = GC_PROVED;
    struct gc_reason why = {""};
    for (size_t p = 0; p < larger.n && verdict != GC_REFUTED; p++) {
        enum gc_verdict found = gc_effort_expired(&search->effort)
                                    ? GC_UNDECIDED
                                    : decide_component(search, out, &scc, larger.at[p]);
        verdict = found == GC_PROVED ? verdict : found;
        if (found == GC_UNDECIDED)
            why = search->why;
    }
    if (verdict == GC_UNDECIDED) {
        gc_proof_clear(out);
        search->why = why;
    }
    return verdict;
}
