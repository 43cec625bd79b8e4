/* A component through the semidefinite program, stopping at the first iterate that decides it. */
#include "certify/search/pencil/pencil.h"

#include "certify/search/boundary/boundary.h"
#include "certify/search/diagonal/diagonal.h"
#include "solvers/linalg/witness.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Each round solves, and rescales by its Gamma. Rounds are cut short once Gamma has settled. */
enum { ROUNDS = 24, SETTLED_ROUNDS = 3, IDLE_ITERATES = 3 };

#define NEAR_GAP 1e-3     /* an iterate with a wider gap is not worth refining */
#define FINAL_GAP 1e-8    /* below this, slow progress means that doubles can do no more */
#define SLOW_PROGRESS 0.7 /* the share of the gap that an idle iterate leaves */
#define NOISY_GAP 1e-11   /* below this, refining does better than exact checks of small iterates */
#define SETTLED_RATIO 10  /* Gamma has settled if its entries are within this factor */
#define GREATEST_STEP 1e4 /* one round multiplies or divides an entry of Gamma by at most this */
#define HEAVY_SHARE 1e-6  /* a row is in the support of X above this share of the mean weight */

struct run {
    struct gc_scaled_component *component;
    double *g, *weight; /* of the iterate of least gap; the weights are the diagonal of X */
    double *X, gap;     /* X is kept only once the gap is narrow */
    int idle;           /* iterates in a row that have gained little on a final gap */
    int settled;        /* rounds in which Gamma had settled */
    bool converged;     /* an iterate has been refined, and no other would give more */
    bool narrowed;      /* the support of X has been searched alone */
};

static void remember(struct run *run, const struct gc_iterate *iterate)
{
    size_t n = run->component->n;
    double gap = fabs(iterate->bound - iterate->t);
    run->idle = run->gap < FINAL_GAP && gap > SLOW_PROGRESS * run->gap ? run->idle + 1 : 0;
    if (gap > run->gap)
        return;
    run->gap = gap;
    for (size_t i = 0; i < n; i++) {
        run->g[i] = iterate->Y[0][i];
        run->weight[i] = iterate->X[0][i * (n + 1)];
    }
    if (gap < NEAR_GAP && !run->component->search->probing) {
        run->X = run->X ? run->X : gc_reals(n * n, 0);
        memcpy(run->X, iterate->X[0], n * n * sizeof *run->X);
    }
}

static bool watch(void *data, const struct gc_iterate *iterate)
{
    struct run *run = data;
    size_t rank;
    bool noisy = run->gap < NOISY_GAP && run->component->n <= GC_EXACT_ORDER;
    if (!noisy && gc_accept_gamma(run->component, iterate->Y[0]))
        return true;
    GC_FREED double *V = gc_witness_extract(&rank, &run->component->A, iterate->X[0]);
    if (V && gc_accept_witness(run->component, V, rank))
        return true;
    remember(run, iterate);
    return run->idle >= IDLE_ITERATES;
}

/* Rescales A and X so that g becomes all ones, as far as one step may. */
static void recentre(struct run *run)
{
    size_t n = run->component->n;
    double largest = 0, least = INFINITY;
    for (size_t i = 0; i < n; i++) {
        largest = fmax(largest, run->g[i]);
        least = fmin(least, run->g[i]);
    }
    run->settled += largest < SETTLED_RATIO * least;
    for (size_t i = 0; i < n; i++)
        run->g[i] = fmax(GREATEST_STEP * (run->g[i] / largest), 1 / GREATEST_STEP);
    gc_scaled_rescale(run->component, run->g);
    for (size_t k = 0; run->X && k < n * n; k++)
        run->X[k] *= sqrt(run->g[k / n] * run->g[k % n]);
}

/*
 * After a solve that decided nothing. Where Gamma runs off to 0 or infinity, or the boundary is
 * that of a part of the network, X lives on fewer rows.
 */
static bool follow_up(struct run *run)
{
    struct gc_scaled_component *component = run->component;
    size_t n = component->n, heavy = 0;
    for (size_t i = 0; i < n; i++)
        heavy += run->weight[i] > HEAVY_SHARE / (double)n;
    if (heavy < n && !run->narrowed) {
        run->narrowed = true;
        if (gc_refute_on_support(component, run->weight, heavy))
            return true;
    }
    recentre(run);
    if (run->gap < NEAR_GAP && gc_decide_by_refining(component, run->X, &run->converged))
        return true;
    return gc_refute_on_heaviest(component, run->weight, heavy < n ? heavy : n - 1);
}

bool gc_decide_by_sdp(struct gc_scaled_component *component)
{
    size_t n = component->n;
    struct gc_pencil exact = gc_diagonal_pencil(component->B);
    struct gc_real_pencil pencil = gc_real_diagonal_pencil(&component->A);
    double bytes = gc_sdp_cost(&pencil).bytes;
    if (bytes > component->search->effort.bytes)
        return gc_fail(
            &component->search->why,
            "a component of %zu neurons needs the semidefinite program, which would take %.0f "
            "MB; the limit is %.0f MB (--max-memory)",
            n, bytes / 1e6, component->search->effort.bytes / 1e6);
    GC_FREED double *g = gc_reals(n, 1), *weight = gc_reals(n, 1);
    struct run run = {component, g, weight};
    for (int round = 0; round < ROUNDS && run.settled < SETTLED_ROUNDS && !run.converged; round++) {
        run.gap = INFINITY;
        pencil = gc_round_pencil(&exact, component);
        gc_sdp_solve(&pencil, watch, &run, &component->search->effort);
        gc_rounded_pencil_clear(&pencil);
        if (gc_proof_verdict(component->out) != GC_UNDECIDED || component->search->probing ||
            gc_effort_expired(&component->search->effort) || follow_up(&run))
            break;
    }
    free(run.X);
    return gc_proof_verdict(component->out) != GC_UNDECIDED;
}
