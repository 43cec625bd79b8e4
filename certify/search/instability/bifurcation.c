/* Which search runs on which neurons: real eigenvalues first, since a vector proves those. */
#include "certify/search/instability/bifurcation.h"

#include "certify/search/common/proof.h"
#include "solvers/linalg/graph.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_SEEDS = 8,
    FIRST_SUBSET = 16, /* of the neurons that matter most; each further subset is */
    SUBSET_RATIO = 4,  /* so many times larger */
    WEIGHING_STEPS = 30,
};

struct gc_bifurcation gc_bifurcation_of(struct gc_search *search, const struct gc_network *network,
                                        double gain)
{
    size_t n = network->W.rows;
    struct gc_bifurcation best = {search, network, .patience = 1, gain};
    best.slope = gc_reals(n, 0);
    best.v = gc_reals(n, 0);
    if (!(GC_BIT(network->model) & GC_LURE_SYSTEMS))
        best.loop = gc_loop_of(network);
    return best;
}

void gc_bifurcation_clear(struct gc_bifurcation *best)
{
    gc_loop_clear(&best->loop);
    free(best->slope);
    free(best->v);
}

struct gc_vector gc_witness_vector(const struct gc_proof *witness, size_t row, size_t n)
{
    const struct gc_matrix *V = &witness->V;
    struct gc_vector v = gc_vector_filled(n, &gc_zero);
    for (size_t k = V->start[row], first = V->columns - n; k < V->start[row + 1]; k++) {
        if (V->index[k] >= first)
            gc_number_copy(&v.at[V->index[k] - first], &V->value[k]);
    }
    return v;
}

/* The first vectors of a witness, in the loop's scale; and the neurons that any of them has. */
struct seeds {
    size_t count;
    double *at, *weight;
};

static void seeds_clear(struct seeds *seeds)
{
    free(seeds->at);
    free(seeds->weight);
}

static struct seeds seeds_of(const struct gc_loop *loop, const struct gc_proof *hint)
{
    size_t n = loop->n, count = hint->V.columns < n ? 0 : hint->V.rows;
    struct seeds seeds = {count < MOST_SEEDS ? count : MOST_SEEDS};
    seeds.at = gc_reals(seeds.count * n, 0);
    seeds.weight = gc_reals(n, 0);
    for (size_t c = 0; c < seeds.count; c++) {
        GC_SCOPED(gc_vector) v = gc_witness_vector(hint, c, n);
        gc_scaled_doubles(seeds.at + c * n, &v, loop->power, hint->transposed ? 1 : -1);
        for (size_t i = 0; i < n; i++)
            seeds.weight[i] = hypot(seeds.weight[i], seeds.at[c * n + i]);
    }
    return seeds;
}

/* No row of |SK| sums to 1 at the best gain, so no slopes are unstable. */
static bool has_small_gain(const struct gc_bifurcation *best, const struct gc_indices *rows,
                           const uint32_t *component)
{
    const struct gc_sparse *K = &best->loop.K;
    for (size_t p = 0; p < rows->n; p++) {
        size_t i = rows->at[p];
        double sum = 0;
        for (size_t k = K->start[i]; k < K->start[i + 1]; k++)
            sum += component[K->index[k]] == component[i] ? fabs(K->value[k]) : 0;
        if (sum * best->loop.range.most * best->gain >= 1)
            return false;
    }
    return true;
}

/* The strongest neuron alone, and then each seed as it stands. */
static void try_plain_vectors(struct gc_bifurcation *best, enum gc_bifurcation_kind kind,
                              const struct gc_loop *part, const struct seeds *seeds)
{
    size_t strongest = 0;
    GC_FREED double *slope = gc_reals(part->n, 0), *v = gc_reals(part->n, 0);
    for (size_t i = 0; i < part->n; i++) {
        size_t k = gc_sparse_find(&part->K, i, i);
        slope[i] = k == SIZE_MAX ? 0 : part->K.value[k];
        strongest = slope[i] > slope[strongest] ? i : strongest;
    }
    for (size_t c = 0; c <= (seeds->count > 0) && !gc_is_finished(best); c++) {
        for (size_t i = 0; i < part->n; i++) {
            v[i] = c == 0 ? i == strongest : seeds->at[part->member[i]];
            slope[i] = v[i] != 0 ? part->range.most : gc_resting_slope(&part->range);
        }
        gc_try_vector(best, kind, part, slope, v);
    }
}

static void search_real(struct gc_bifurcation *best, const struct gc_indices *rows,
                        const struct seeds *seeds, bool plain)
{
    GC_SCOPED(gc_loop) part = gc_loop_select(&best->loop, rows);
    for (int flips = 0; flips <= part.discrete && !gc_is_finished(best); flips++) {
        enum gc_bifurcation_kind kind = flips ? GC_FLIP : GC_FOLD;
        if (flips)
            gc_loop_flip(&part);
        if (plain)
            try_plain_vectors(best, kind, &part, seeds);
        else
            gc_ascend_real(best, kind, &part, seeds->at, seeds->count);
    }
}

/* How much each neuron carries of what grows fastest under K. */
static double *weigh_neurons(const struct gc_loop *part)
{
    size_t n = part->n;
    GC_FREED double *x = gc_reals(2 * n, 0);
    double *weight = gc_reals(n, 0), *image = x + n;
    for (size_t i = 0; i < n; i++)
        x[i] = gc_scatter(i);
    for (int step = 0; step < WEIGHING_STEPS; step++) {
        double largest = 0;
        gc_sparse_multiply(image, &part->K, x, 1);
        for (size_t i = 0; i < n; i++)
            largest = fmax(largest, fabs(image[i]));
        for (size_t i = 0; i < n && largest > 0; i++) {
            x[i] = image[i] / largest;
            weight[i] += 2 * step < WEIGHING_STEPS ? 0 : x[i] * x[i];
        }
    }
    return weight;
}

static void search_subset(struct gc_bifurcation *best, const struct gc_loop *part,
                          const double *weight, size_t count, double share)
{
    GC_SCOPED(gc_indices) rows = gc_largest_rows(weight, part->n, count);
    if (rows.n == 0 || rows.n == part->n || gc_is_finished(best))
        return;
    GC_SCOPED(gc_loop) subset = gc_loop_select(part, &rows);
    gc_ascend_eigenvalue(best, &subset, share * (double)rows.n / (double)part->n);
}

/* Where slope 0 silences the others, the seeds' neurons and the heaviest come before the whole. */
static void search_complex(struct gc_bifurcation *best, const struct gc_indices *rows,
                           const struct seeds *seeds)
{
    GC_SCOPED(gc_loop) part = gc_loop_select(&best->loop, rows);
    double share = (double)part.n / (double)best->loop.n;
    if (part.range.least <= 0 && part.n > 2 * (size_t)FIRST_SUBSET) {
        GC_FREED double *seeded = gc_reals(part.n, 0), *weight = weigh_neurons(&part);
        size_t count = 0;
        for (size_t i = 0; i < part.n; i++) {
            seeded[i] = seeds->weight[part.member[i]];
            count += seeded[i] != 0;
        }
        if (2 * count <= part.n && count <= GC_MOST_LYAPUNOV_ORDER)
            search_subset(best, &part, seeded, count, share);
        for (count = FIRST_SUBSET; 2 * count < part.n && 2 * count <= GC_MOST_LYAPUNOV_ORDER;
             count *= SUBSET_RATIO)
            search_subset(best, &part, weight, count, share);
    }
    if (part.n <= GC_MOST_LYAPUNOV_ORDER && !gc_is_finished(best))
        gc_ascend_eigenvalue(best, &part, share);
}

/* Slope 0 cuts the strongly connected components apart, so each is then searched alone. */
static void search_network(struct gc_bifurcation *best, const struct gc_proof *hint)
{
    enum { REAL, COMPLEX };
    size_t n = best->loop.n, count = 1;
    GC_SCOPED(seeds) seeds = seeds_of(&best->loop, hint);
    GC_FREED uint32_t *start = gc_workspace(3 * n + 1, sizeof *start);
    uint32_t *member = start + n + 1, *component = member + n;
    start[1] = (uint32_t)n;
    for (size_t i = 0; i < n; i++)
        member[i] = (uint32_t)i;
    struct gc_indices all = {n, member};
    search_real(best, &all, &seeds, true);
    if (best->loop.range.least <= 0 && !gc_is_finished(best))
        count = gc_strong_components(start, member, &best->loop.K);
    for (size_t c = 0; c < count; c++) {
        for (size_t p = start[c]; p < start[c + 1]; p++)
            component[member[p]] = (uint32_t)c;
    }
    for (int stage = REAL; stage <= COMPLEX; stage++) {
        for (size_t c = 0; c < count && !gc_is_finished(best); c++) {
            struct gc_indices rows = {start[c + 1] - start[c], member + start[c]};
            if ((rows.n == 1 && count > 1 && best->loop.range.least == 0) ||
                has_small_gain(best, &rows, component))
                continue;
            if (stage == REAL)
                search_real(best, &rows, &seeds, false);
            else
                search_complex(best, &rows, &seeds);
        }
    }
}

void gc_find_bifurcation(struct gc_bifurcation *best, const struct gc_proof *hint)
{
    if (best->loop.n > 0)
        search_network(best, hint);
    else if (gc_state_length(best->network) <= GC_MOST_LYAPUNOV_ORDER &&
             best->network->W.rows <= GC_MOST_LYAPUNOV_ORDER)
        gc_ascend_eigenvalue(best, NULL, 1);
    if (best->first && (best->kind == GC_FOLD || best->kind == GC_FLIP))
        gc_shrink_vector(best);
}

bool gc_prove_bifurcation(struct gc_proof *out, const struct gc_bifurcation *best,
                          const struct gc_network *scaled, double gain)
{
    if (best->kind != GC_ANY_EIGENVALUE && gc_prove_vector(out, best, gain))
        return true;
    GC_SCOPED(gc_indices) active = gc_largest_rows(best->slope, scaled->W.rows, scaled->W.rows);
    if (active.n > GC_MOST_LYAPUNOV_ORDER)
        return gc_fail(&best->search->why,
                       "some slopes look unstable, but they need a Lyapunov matrix of order %zu",
                       active.n);
    return gc_prove_by_lyapunov(best->search, out, scaled, best->slope);
}
