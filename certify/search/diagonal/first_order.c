/* A large component through the first-order searches, for a share of what CSDP would cost. */
#include "certify/search/diagonal/diagonal.h"

#include "certify/search/common/round.h"
#include "solvers/first_order/ascent.h"
#include "solvers/linalg/witness.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_ORDER = 100, MOST_PRODUCTS = 20000, MOST_FACTORS = 1000 };
enum { MOST_HEAVY = 1024, MOST_CHEAP = 16384 }; /* the rows that a refutation is sought on */

/* Work is counted in products of dense single-precision algebra. These take minutes and seconds. */
#define LONG_WORK 1e13
#define SHORT_WORK 1e11

struct climb {
    struct gc_search *search;
    struct gc_proof *out;
    struct gc_scaled_component *component;
};

static bool try_gamma(void *data, const double *g)
{
    struct climb *climb = data;
    return gc_accept_gamma(climb->search, climb->out, climb->component, g);
}

static bool try_witness(void *data, const double *V, size_t rank)
{
    struct climb *climb = data;
    struct gc_scaled_component *component = climb->component;
    double *U = memcpy(gc_reals(component->n * rank, 0), V, component->n * rank * sizeof *V);
    bool refuted = (rank > 1 || gc_witness_prune(U, &component->A)) &&
                   gc_accept_witness(climb->search, climb->out, component, U, rank);
    free(U);
    return refuted;
}

/* Each row's weight with that of its neighbours. */
static double *share_weights(const struct gc_sparse *A, const double *weight)
{
    double *shared = gc_reals(A->n, 0);
    for (size_t i = 0; i < A->n; i++) {
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++) {
            shared[i] += weight[A->index[k]];
            shared[A->index[k]] += weight[i];
        }
    }
    return shared;
}

/*
 * First the cheap tries on up to half the rows. Then the whole search on a small neighbourhood,
 * since light rows may carry the feedback between heavy ones.
 */
static bool try_rows(void *data, const double *weight)
{
    struct climb *climb = data;
    const struct gc_sparse *A = &climb->component->A;
    const struct gc_matrix *B = climb->component->B;
    struct gc_search *search = climb->search;
    if (search->probing)
        return false;
    struct gc_search cheap = {search->effort, search->limits, .max_order = 64, .unexplained = true};
    if (gc_refute_on_heaviest(&cheap, climb->out, B, weight, (size_t)fmin(0.5 * A->n, MOST_CHEAP)))
        return true;
    double *shared = gc_sparse_is_full(A) ? NULL : share_weights(A, weight);
    bool refuted = gc_refute_on_heaviest(search, climb->out, B, shared ? shared : weight,
                                         (size_t)fmin(0.25 * A->n, MOST_HEAVY));
    free(shared);
    return refuted;
}

static bool climb_by_low_rank(const struct gc_ascent *ascent, double budget)
{
    const struct gc_sparse *A = ascent->A;
    double n = (double)A->n;
    bool full = gc_sparse_is_full(A);
    size_t rank = full ? 8 * (size_t)ceil(sqrt(n) / 8) : 8;
    double cost = (double)rank * (400 * n + (full ? n * n : 40.0 * A->start[A->n]));
    int steps = (int)fmin(fmax(budget / cost, full && n < 1000 ? 200 : 0), MOST_PRODUCTS);
    return steps >= 50 && gc_burer_monteiro_bytes(A, rank) < ascent->effort->bytes &&
           gc_burer_monteiro(ascent, rank, steps);
}

/* What follows starts from the last centre, whose long-range trends it would find only slowly. */
static bool climb_by_barrier(const struct gc_ascent *ascent, const struct gc_supernodal *supernodal,
                             int steps)
{
    struct climb *climb = ascent->data;
    double *g = gc_reals(supernodal->n, 1);
    bool ended = gc_log_det_barrier(g, ascent, supernodal, steps);
    if (!ended)
        gc_scaled_rescale(climb->component, g);
    free(g);
    return ended;
}

static bool climb_sparse(const struct gc_ascent *ascent, double budget)
{
    struct gc_supernodal supernodal;
    double entries = (double)ascent->A->start[ascent->A->n];
    bool fits =
        gc_supernodal_plan(&supernodal, ascent->A, ascent->effort->bytes / 64, budget / 200);
    /* Where the factor fills in, many products by A cost less than one step of the barrier. */
    double cost = 6 * supernodal.products + 2000 * entries;
    bool filled = !fits || supernodal.products > 3000 * entries;
    int steps = (int)fmin(budget / 2 / cost, MOST_FACTORS);
    bool ended = (filled && climb_by_low_rank(ascent, fmin(budget / 2, 20 * cost))) ||
                 (fits && steps >= 20 && climb_by_barrier(ascent, &supernodal, steps)) ||
                 climb_by_low_rank(ascent, budget / 2);
    gc_supernodal_clear(&supernodal);
    return ended;
}

enum gc_verdict gc_decide_by_first_order(struct gc_search *search, struct gc_proof *out,
                                         struct gc_scaled_component *component)
{
    struct climb climb = {search, out, component};
    struct gc_ascent ascent = {&component->A, try_gamma, try_witness,
                               try_rows,      &climb,    &search->effort};
    double n = (double)component->n, budget = 50 * n * n * n;
    if (!gc_scaled_fits_sdp(search, component))
        budget = LONG_WORK;
    else if (n < LEAST_ORDER)
        return GC_UNDECIDED;
    bool ended;
    if (!gc_scaled_cholesky(search, component)) /* no Gamma could be checked, but a witness could */
        ended = climb_by_low_rank(&ascent, SHORT_WORK);
    else
        ended = gc_sparse_is_full(&component->A) ? climb_by_low_rank(&ascent, budget)
                                                 : climb_sparse(&ascent, budget);
    return !ended ? GC_UNDECIDED : out->d.n > 0 ? GC_REFUTED : GC_PROVED;
}
