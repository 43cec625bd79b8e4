/* Is there a Gamma? Each strongly connected component is asked alone, cheapest method first. */
#include "certify/search/stages.h"

#include "certify/search/boundary/boundary.h"
#include "certify/search/common/proof.h"
#include "certify/search/common/scc.h"
#include "certify/search/diagonal/diagonal.h"
#include "certify/search/pencil/pencil.h"

#include <math.h>
#include <stdlib.h>

static enum gc_verdict run_stages(struct gc_search *search, struct gc_proof *out,
                                  struct gc_scaled_component *component)
{
    enum gc_verdict verdict =
        search->only_sdp ? GC_UNDECIDED : gc_decide_cheaply(search, out, component);
    if (verdict != GC_UNDECIDED)
        return verdict;
    if (!search->only_sdp && component->n > GC_EXACT_ORDER &&
        gc_refute_by_ring_witness(search, out, component))
        return GC_REFUTED;
    if (search->max_order && component->n > search->max_order) {
        gc_fail(&search->why, "a component of %zu neurons needs the full search", component->n);
        return GC_UNDECIDED;
    }
    verdict = search->only_sdp ? GC_UNDECIDED : gc_decide_by_first_order(search, out, component);
    if (verdict != GC_UNDECIDED)
        return verdict;
    gc_fail(
        &search->why,
        "a component of %zu neurons is on the boundary, or nearer to it than the search can tell",
        component->n);
    bool fits = gc_scaled_fits_sdp(search, component);
    if (!fits && !search->only_sdp && !gc_scaled_cholesky(search, component)) {
        gc_fail(&search->why, "a component of %zu neurons is not dominant, and %s", component->n,
                search->why.text);
        return GC_UNDECIDED;
    }
    verdict = gc_decide_by_sdp(search, out, component);
    if (verdict != GC_UNDECIDED || !fits || search->probing || gc_effort_expired(&search->effort))
        return verdict;
    struct gc_reason why = search->why;
    verdict = gc_decide_last(search, out, component);
    search->why = why;
    return verdict;
}

static enum gc_verdict decide_component(struct gc_search *search, struct gc_proof *out,
                                        const struct gc_matrix *B, const struct gc_indices *members)
{
    struct gc_scaled_component component;
    gc_scaled_init(&component, B);
    if (search->hint.n > 0) {
        struct gc_vector hint = {0};
        double *g = gc_reals(component.n, 0);
        gc_vector_select(&hint, &search->hint, members);
        gc_scale_from_exact(g, &hint, component.n, &component.row, &component.column);
        gc_scaled_rescale(&component, g);
        gc_vector_clear(&hint);
        free(g);
    }
    enum gc_verdict verdict = run_stages(search, out, &component);
    if (verdict == GC_REFUTED && !search->probing && !search->unexplained)
        gc_shrink_refutation(search, out, &component);
    gc_scaled_clear(&component);
    return verdict;
}

static int by_size(const void *a, const void *b, void *scc)
{
    size_t c = *(const uint32_t *)a, d = *(const uint32_t *)b;
    size_t first = gc_scc_members(scc, c).n, second = gc_scc_members(scc, d).n;
    return first != second ? (first > second) - (first < second) : (c > d) - (c < d);
}

/* Fills block c of `out`, or replaces `out` by a refutation. */
static enum gc_verdict fill_block(struct gc_search *search, struct gc_proof *out,
                                  struct gc_scc *scc, size_t c)
{
    struct gc_indices members = gc_scc_members(scc, c);
    struct gc_proof local = {0};
    enum gc_verdict verdict = decide_component(search, &local, gc_scc_matrix(scc, c), &members);
    if (verdict == GC_REFUTED)
        gc_proof_clear(out);
    gc_proof_lift(out, &local, &members, scc->B->rows);
    if (local.block_count > 0)
        out->blocks[c] = out->blocks[--out->block_count];
    gc_proof_clear(&local);
    return verdict;
}

enum gc_verdict gc_search_diagonal(struct gc_search *search, struct gc_proof *out,
                                   const struct gc_matrix *B)
{
    for (size_t i = 0; i < B->rows; i++) {
        if (gc_number_sign(gc_matrix_entry(B, i, i)) <= 0) {
            gc_proof_add_pair(out, B->rows, i, &gc_one, i, &gc_zero);
            return GC_REFUTED;
        }
    }
    struct gc_scc scc;
    struct gc_indices larger = {0};
    gc_scc_init(&scc, B);
    for (size_t c = 0; c < scc.components.count; c++) {
        struct gc_indices members = gc_scc_members(&scc, c);
        if (members.n == 1) {
            gc_proof_add_ordered(out, GC_EXACT, 1, members.at, &(struct gc_vector){0}, NULL);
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
                                    : fill_block(search, out, &scc, larger.at[p]);
        verdict = found == GC_PROVED ? verdict : found;
        if (found == GC_UNDECIDED)
            why = search->why;
    }
    if (verdict == GC_UNDECIDED) {
        gc_proof_clear(out);
        search->why = why;
    }
    gc_indices_clear(&larger);
    gc_scc_clear(&scc);
    return verdict;
}
