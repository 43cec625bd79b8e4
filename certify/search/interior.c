/* A component through the semidefinite program, stopping at the first iterate that decides it. */
#include "certify/search/part.h"

#include "solvers/sdp.h"
#include "solvers/witness.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 4 };

struct run {
    struct gc_search *search;
    struct gc_proof *out;
    struct gc_part *part;
    double *g, *weight; /* of the last iterate; the weights are the diagonal of X */
    enum gc_verdict verdict;
};

static bool watch(void *data, const struct gc_iterate *iterate)
{
    struct run *run = data;
    size_t n = run->part->n, rank;
    for (size_t i = 0; i < n; i++) {
        run->g[i] = iterate->g[i];
        run->weight[i] = iterate->X[i * (n + 1)];
    }
    if (gc_accept_gamma(run->search, run->out, run->part, iterate->g)) {
        run->verdict = GC_PROVED;
        return true;
    }
    double *V = gc_witness_extract(&rank, &run->part->A, iterate->X);
    if (V && gc_accept_witness(run->search, run->out, run->part, V, rank))
        run->verdict = GC_REFUTED;
    free(V);
    return run->verdict == GC_REFUTED;
}

/* Centres the next round on the last Gamma, moving no entry by more than a factor 1e8. */
static void recentre(struct run *run)
{
    double largest = 0;
    for (size_t i = 0; i < run->part->n; i++)
        largest = fmax(largest, run->g[i]);
    for (size_t i = 0; i < run->part->n; i++)
        run->g[i] = 1e4 * fmax(run->g[i] / largest, 1e-8);
    gc_part_rescale(run->part, run->g);
}

enum gc_verdict gc_decide_by_sdp(struct gc_search *search, struct gc_proof *out,
                                 struct gc_part *part)
{
    size_t n = part->n;
    struct run run = {search, out, part, .verdict = GC_UNDECIDED};
    struct gc_sdp sdp = {&part->A, NULL, watch, &run, &search->effort};
    if (gc_sdp_bytes(&sdp) > search->effort.bytes) {
        gc_fail(&search->why,
                "a component of %zu neurons needs the semidefinite program, which would take %.0f "
                "MB; the limit is %.0f MB (--max-memory)",
                n, gc_sdp_bytes(&sdp) / 1e6, search->effort.bytes / 1e6);
        return GC_UNDECIDED;
    }
    run.g = gc_reals(2 * n, 1);
    run.weight = run.g + n;
    for (int round = 0; round < ROUNDS && !gc_effort_expired(&search->effort); round++) {
        if (gc_sdp_solve(&sdp) || search->probing)
            break;
        /* Where Gamma runs off to 0 or infinity, X tends to live on a few rows. */
        size_t heavy = 0;
        for (size_t i = 0; i < n; i++)
            heavy += run.weight[i] > 1e-6 / (double)n;
        if (gc_refute_on_heaviest(search, out, part->B, run.weight, heavy < n ? heavy : n - 1)) {
            run.verdict = GC_REFUTED;
            break;
        }
        recentre(&run);
    }
    free(run.g);
    return run.verdict;
}
