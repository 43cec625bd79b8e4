/*
 * Gain and rate both move B along B0 + s D, for a positive diagonal D. With D scaled to I, the
 * condition holds exactly when s is above minus the best margin of B0.
 */
#include "certify/search/margins/margins.h"

#include "certify/search/common/scaled_component.h"
#include "formats/real.h"
#include "solvers/linalg/spectrum.h"
#include "solvers/sdp/optimum.h"

#include <math.h>

#define TIE                                                                                        \
    0.125 /* of the precision: a margin so near to the least so far need not be told from it */
#define PAST_CAP 1.01 /* a rate this far above its cap is not estimated further */

enum {
    STILL_BITS = 27,   /* a diagonal entry that the gain leaves alone moves by 2^-bits of itself */
    LEAST_STILL = 100, /* the order from which that is quicker than bisection */
};

/* The components are taken in turn, with `estimate` in margins until the end. */
struct walk {
    struct gc_search *search;
    struct gc_estimate *estimate;
    double precision, ceiling;
};

/* The margin up to which A is dominant: that of its comparison matrix. */
static double dominant_margin(const struct walk *walk, const struct gc_sparse *A)
{
    GC_FREED double *value = gc_reals(A->start[A->n], 0);
    for (size_t i = 0; i < A->n; i++) {
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++)
            value[k] = A->index[k] == i ? A->value[k] : -fabs(A->value[k]);
    }
    return gc_leftmost_eigenvalue(&(struct gc_sparse){A->n, A->start, A->index, value},
                                  walk->precision / 100, &walk->search->effort);
}

/* `shape` is B0 with D for its diagonal; `diagonal` has the entries b0_ii / d_i. */
static void visit_component(struct walk *walk, const struct gc_matrix *shape,
                            const struct gc_indices *members, const double *diagonal)
{
    struct gc_search *search = walk->search;
    struct gc_estimate *e = walk->estimate;
    GC_SCOPED(gc_proof) local = {0};
    GC_SCOPED(gc_scaled_component) component = gc_scaled_of(search, &local, shape);
    for (size_t p = 0; p < component.n; p++)
        component.A.value[gc_sparse_find(&component.A, p, p)] = diagonal[members->at[p]];
    struct gc_supernodal *plan = gc_scaled_supernodal(&component);
    double ceiling = fmin(walk->ceiling, e->critical - TIE * walk->precision * fabs(e->critical));
    GC_SCOPED(gc_optimum) best = gc_best_margin(&component.A, plan, gc_scaled_sdp_cost(&component),
                                                walk->precision, ceiling, &search->effort);
    e->critical = best.margin >= e->critical ? e->critical : best.margin; /* NAN stays */
    if (!plan)
        e->provable = fmin(e->provable, dominant_margin(walk, &component.A));
    GC_SCOPED(gc_vector) gamma = gc_exact_gamma(&component, best.g);
    for (size_t p = 0; p < component.n; p++) {
        if (plan && gc_number_sign(&gamma.at[p]) > 0)
            search->hint.at[members->at[p]] = gamma.at[p];
        component.A.value[gc_sparse_find(&component.A, p, p)] -= best.level;
    }
    if (best.V && best.level < e->refuted && gc_accept_witness(&component, best.V, best.rank)) {
        gc_proof_clear(&e->witness);
        gc_proof_lift(&e->witness, &local, members, search->hint.n);
        e->refuted = best.level;
    }
}

/* The least best margin of the components of B - offset D, or a value above the ceiling. */
static struct gc_estimate least_margin(struct gc_search *search, struct gc_matrix *B,
                                       const struct gc_vector *d, const struct gc_number *offset,
                                       double precision, double ceiling)
{
    struct gc_estimate e = {INFINITY, INFINITY, .refuted = INFINITY};
    GC_SCOPED(gc_vector) change = {0};
    GC_SCOPED(gc_number) x = {0};
    GC_FREED double *diagonal = gc_reals(B->rows, 0);
    for (size_t i = 0; i < B->rows; i++) {
        gc_number_divide(&x, gc_matrix_entry(B, i, i), gc_vector_entry(d, i));
        gc_number_subtract(&x, offset);
        e.critical = fmin(e.critical, diagonal[i] = gc_number_to_double(&x, 0));
        gc_number_difference(&x, gc_vector_entry(d, i), gc_matrix_entry(B, i, i));
        gc_vector_push(&change, &x);
    }
    gc_matrix_add_diagonal(B, 1, &change);
    GC_SCOPED(gc_scc) scc = gc_scc_of(B);
    gc_vector_fill(&search->hint, B->rows, &gc_one);
    struct walk walk = {search, &e, precision, ceiling};
    for (size_t c = 0; c < scc.count && !isnan(e.critical); c++) {
        struct gc_indices members = gc_scc_members(&scc, c);
        if (members.n > 1)
            visit_component(&walk, gc_scc_matrix(&scc, c), &members, diagonal);
    }
    if (isnan(e.critical))
        gc_vector_clear(&search->hint);
    e.provable = fmin(e.provable, e.critical);
    return e;
}

static double gain_of_margin(double margin)
{
    return margin >= 0 ? INFINITY : -1 / margin;
}

/* At the factor t on the gains, B has become B - D + D/t. */
static struct gc_estimate estimate_gain(struct gc_search *search, struct gc_matrix *B,
                                        const struct gc_vector *d, double precision)
{
    struct gc_estimate e = least_margin(search, B, d, &gc_one, precision, 0);
    return (struct gc_estimate){gain_of_margin(e.critical), gain_of_margin(e.provable), e.witness,
                                gain_of_margin(e.refuted)};
}

/* Finds such a D for another diagonal test, from its B at half the gains; if there is one. */
static bool find_direction(struct gc_vector *d, const struct gc_matrix *B,
                           const struct gc_certificate *halved)
{
    GC_SCOPED(gc_matrix) other = {0}, change = {0};
    gc_build(&other, halved);
    gc_matrix_sum(&change, &other, -1, B);
    size_t moving = 0;
    for (size_t i = 0; i < B->rows; i++) {
        const struct gc_number *step = gc_matrix_entry(&change, i, i);
        moving += gc_number_sign(step) > 0;
        gc_vector_push(d, gc_number_sign(step) > 0 ? step : gc_matrix_entry(B, i, i));
        if (gc_number_sign(step) <= 0)
            gc_number_shift(&d->at[i], -STILL_BITS, 0);
    }
    return moving == change.nonzeros && gc_vector_first_nonpositive(d) == d->n &&
           (moving == B->rows || B->rows >= LEAST_STILL);
}

struct gc_estimate gc_estimate_critical(struct gc_search *search,
                                        const struct gc_certificate *original,
                                        const struct gc_certificate *halved,
                                        enum gc_quantity quantity, double precision)
{
    const struct gc_network *network = &original->network;
    const struct gc_condition *condition = original->claim.condition;
    const struct gc_estimate none = {NAN, NAN, .refuted = INFINITY};
    bool slopes = condition->build == gc_build_slopes;
    if (gc_tolerance(&original->claim.parts) != GC_RIGID || condition->decide ||
        network->model == GC_DELAYED_FIELD || condition->test == &gc_identity_test ||
        (!slopes && (quantity != GC_OF_GAIN || condition->test != &gc_diagonal_test)))
        return none;
    GC_SCOPED(gc_vector) d = {0}, leak = {0};
    GC_SCOPED(gc_matrix) B = {0};
    gc_build(&B, original);
    if (!slopes)
        return find_direction(&d, &B, halved) ? estimate_gain(search, &B, &d, precision) : none;
    gc_leak_at_rate(&leak, original);
    struct gc_network at_rate = *network; /* borrowed */
    at_rate.parameter[GC_LEAK] = leak;
    gc_build_diagonal(&d, &at_rate, GC_ALPHA);
    if (quantity == GC_OF_GAIN)
        return estimate_gain(search, &B, &d, precision);
    GC_SCOPED(gc_number) cap = {0}; /* B - rate C/L */
    gc_rate_cap(&cap, network);
    gc_vector_combine(&d, &d, gc_number_multiply, &network->parameter[GC_TAU]);
    gc_vector_combine(&d, &d, gc_number_divide, &network->parameter[GC_LEAK]);
    return least_margin(search, &B, &d, &gc_zero, precision,
                        PAST_CAP * gc_number_to_double(&cap, 0));
}
