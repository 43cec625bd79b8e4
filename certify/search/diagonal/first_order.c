/* Runs the first-order searches on a large component, for a fraction of what CSDP would cost. */
#include "certify/search/diagonal/diagonal.h"

#include "solvers/first_order/ascent.h"

#include <math.h>
#include <string.h>

enum {
    LEAST_ORDER = 100,    /* below this, CSDP is about as quick */
    LEAST_PRODUCTS = 50,  /* by A, without which Burer-Monteiro is not begun */
    DENSE_PRODUCTS = 200, /* which it always gets on a dense A below DENSE_ORDER */
    DENSE_ORDER = 1000,
    MOST_PRODUCTS = 20000,
    RANK_STEP = 8,      /* its rank is this for a sparse A, and else a multiple near sqrt(n) */
    LEAST_FACTORS = 20, /* without which the barrier method is not begun */
    MOST_FACTORS = 1000,
    MOST_DIRECT_ROWS = 16384,  /* on which a refutation is sought by the direct stages, */
    MOST_SEARCHED_ROWS = 1024, /* or by all */
    QUICK_ORDER = 64,          /* the max_order of the first of those searches */
};

#define DIRECT_SHARE 0.5    /* of all rows: a further bound on the first of those counts, */
#define SEARCHED_SHARE 0.25 /* and on the second */

/* Work is counted in products of dense single-precision algebra. */
#define SDP_SHARE 50            /* times n^3: the budget where CSDP can take over */
#define LONG_WORK 1e13          /* minutes: the budget where it cannot */
#define SHORT_WORK 1e11         /* seconds: the budget where no Gamma could be checked */
#define ROW_WORK 400            /* a row and column of V, in a step of Burer-Monteiro, */
#define ENTRY_WORK 40.0         /* and each entry of a sparse A there */
#define FACTOR_WORK 6           /* each product of the factor, in a step of the barrier method, */
#define BARRIER_ENTRY_WORK 2000 /* and each entry of A there */
#define PLAN_SHARE 10  /* times LEAST_FACTORS: a factor's products must fit the budget so often */
#define TABLE_BYTES 64 /* for each entry of the factor: three tables stay under half the memory */
#define FILLED 3000    /* products of the factor for each entry of A, where it has filled in */

static bool try_gamma(void *component, const double *g)
{
    return gc_accept_gamma(component, g);
}

static bool try_witness(void *data, const double *V, size_t rank)
{
    struct gc_scaled_component *component = data;
    if (rank > 1)
        return gc_accept_witness(component, V, rank);
    GC_FREED double *v = memcpy(gc_reals(component->n, 0), V, component->n * sizeof *V);
    return gc_accept_vector(component, v);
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
 * Pays where the witness is local. First the direct stages on up to half the rows; then all stages
 * on a small neighbourhood, since light rows may carry the feedback between heavy ones.
 */
static bool try_rows(void *data, const double *weight)
{
    const struct gc_scaled_component *component = data;
    const struct gc_sparse *A = &component->A;
    const struct gc_search *search = component->search;
    if (search->probing)
        return false;
    struct gc_scaled_component quick = *component; /* borrowed */
    quick.search = &(struct gc_search){search->effort, search->limits, .max_order = QUICK_ORDER,
                                       .unexplained = true, .recurse = search->recurse};
    if (gc_refute_on_heaviest(&quick, weight, (size_t)fmin(DIRECT_SHARE * A->n, MOST_DIRECT_ROWS)))
        return true;
    GC_FREED double *shared = gc_sparse_is_full(A) ? NULL : share_weights(A, weight);
    return gc_refute_on_heaviest(component, shared ? shared : weight,
                                 (size_t)fmin(SEARCHED_SHARE * A->n, MOST_SEARCHED_ROWS));
}

static bool run_burer_monteiro(const struct gc_ascent *ascent, double budget)
{
    const struct gc_sparse *A = ascent->A;
    double n = (double)A->n;
    bool full = gc_sparse_is_full(A);
    size_t rank = RANK_STEP * (full ? (size_t)ceil(sqrt(n) / RANK_STEP) : 1);
    double cost = (double)rank * (ROW_WORK * n + (full ? n * n : ENTRY_WORK * A->start[A->n]));
    int steps =
        (int)fmin(fmax(budget / cost, full && n < DENSE_ORDER ? DENSE_PRODUCTS : 0), MOST_PRODUCTS);
    return steps >= LEAST_PRODUCTS && gc_burer_monteiro_bytes(A, rank) < ascent->effort->bytes &&
           gc_burer_monteiro(ascent, rank, steps);
}

/* A failure leaves its last Gamma as the scale: other methods are slow to find its long trends. */
static bool run_barrier(const struct gc_ascent *ascent, const struct gc_supernodal *plan, int steps)
{
    GC_FREED double *g = gc_reals(plan->n, 1);
    bool ended = gc_log_det_barrier(g, ascent, plan, steps);
    if (!ended)
        gc_scaled_rescale(ascent->data, g);
    return ended;
}

static bool run_sparse(const struct gc_ascent *ascent, double budget)
{
    GC_SCOPED(gc_supernodal) plan = {0};
    double entries = (double)ascent->A->start[ascent->A->n];
    bool fits = gc_supernodal_plan(&plan, ascent->A, ascent->effort->bytes / TABLE_BYTES,
                                   budget / (PLAN_SHARE * LEAST_FACTORS));
    /* Where the factor fills in, many products by A cost less than one step of the barrier. */
    double cost = FACTOR_WORK * plan.products + BARRIER_ENTRY_WORK * entries;
    bool filled = !fits || plan.products > FILLED * entries;
    int steps = (int)fmin(budget / 2 / cost, MOST_FACTORS); /* each method gets half */
    return (filled && run_burer_monteiro(ascent, fmin(budget / 2, LEAST_FACTORS * cost))) ||
           (fits && steps >= LEAST_FACTORS && run_barrier(ascent, &plan, steps)) ||
           run_burer_monteiro(ascent, budget / 2);
}

bool gc_decide_by_first_order(struct gc_scaled_component *component)
{
    struct gc_ascent ascent = {&component->A, try_gamma, try_witness,
                               try_rows,      component, &component->search->effort};
    double n = (double)component->n, budget = SDP_SHARE * n * n * n;
    if (!gc_scaled_fits_sdp(component))
        budget = LONG_WORK;
    else if (n < LEAST_ORDER)
        return false;
    if (!gc_scaled_cholesky(component))
        return run_burer_monteiro(&ascent, SHORT_WORK);
    return (gc_sparse_is_full(&component->A) ? run_burer_monteiro : run_sparse)(&ascent, budget);
}
