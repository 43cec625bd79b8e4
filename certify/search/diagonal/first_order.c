/* Runs the ascents on a component, for a fraction of what CSDP would cost. */
#include "certify/search/diagonal/diagonal.h"

#include "solvers/first_order/ascent.h"

#include <math.h>
#include <string.h>

enum {
    MOST_DIRECT_ROWS = 16384,  /* on which a refutation is sought by the direct stages, */
    MOST_SEARCHED_ROWS = 1024, /* or by all */
    QUICK_ORDER = 64,          /* the max_order of the first of those searches */
};

#define DIRECT_SHARE 0.5    /* of all rows: a further bound on the first of those counts, */
#define SEARCHED_SHARE 0.25 /* and on the second */
#define CLEAR_MARGIN 1e-4   /* of the low-rank method, at which no witness is expected */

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

/* A failure leaves its last Gamma as the scale: other methods are slow to find its long trends. */
bool gc_decide_by_first_order(struct gc_scaled_component *component)
{
    if (component->n < GC_ASCENT_ORDER && gc_scaled_fits_sdp(component))
        return false;
    struct gc_supernodal *plan = gc_scaled_supernodal(component);
    GC_FREED double *g = gc_reals(component->n, 1);
    struct gc_ascent ascent = {&component->A,
                               plan ? try_gamma : NULL,
                               try_witness,
                               try_rows,
                               component,
                               &component->search->effort,
                               g};
    if (gc_ascend(&ascent, plan, gc_scaled_sdp_cost(component)))
        return true;
    gc_scaled_rescale(component, g);
    component->shift = ascent.shift;
    component->hopeless = !plan && ascent.margin > CLEAR_MARGIN;
    return false;
}
