/*
 * Gain and rate both move B along B0 + s D, for a positive diagonal D. With D scaled to I, the
 * condition holds exactly when s is above minus the best margin of B0.
 */
#include "certify/search/margins/margins.h"

#include "certify/search/common/scaled_component.h"
#include "formats/real.h"
#include "solvers/sdp/optimum.h"

#include <math.h>

#define PAST_CAP 1.01 /* a rate this far above its cap is not estimated further */

/* `shape` is B0 with D for its diagonal; `diagonal` has the entries b0_ii / d_i. */
static double component_margin(struct gc_search *search, struct gc_proof *witness,
                               const struct gc_matrix *shape, const struct gc_indices *members,
                               const double *diagonal, double precision, double ceiling)
{
    GC_SCOPED(gc_proof) local = {0};
    GC_SCOPED(gc_scaled_component) component = gc_scaled_of(search, &local, shape);
    for (size_t p = 0; p < component.n; p++)
        component.A.value[gc_sparse_find(&component.A, p, p)] = diagonal[members->at[p]];
    GC_SCOPED(gc_optimum) best =
        gc_best_margin(&component.A, gc_scaled_supernodal(&component),
                       gc_scaled_sdp_cost(&component), precision, ceiling, &search->effort);
    GC_SCOPED(gc_vector) gamma = gc_exact_gamma(&component, best.g);
    for (size_t p = 0; p < component.n; p++) {
        if (gc_number_sign(&gamma.at[p]) > 0)
            search->hint.at[members->at[p]] = gamma.at[p];
        component.A.value[gc_sparse_find(&component.A, p, p)] -= best.level;
    }
    if (best.V && best.margin < ceiling && gc_accept_witness(&component, best.V, best.rank)) {
        gc_proof_clear(witness);
        gc_proof_lift(witness, &local, members, search->hint.n);
    }
    return best.margin;
}

/* The least best margin of the components of B - offset D, or a value above the ceiling. */
static double least_margin(struct gc_search *search, struct gc_proof *witness, struct gc_matrix *B,
                           const struct gc_vector *d, const struct gc_number *offset,
                           double precision, double ceiling)
{
    GC_SCOPED(gc_vector) change = {0};
    GC_SCOPED(gc_number) x = {0};
    GC_FREED double *diagonal = gc_reals(B->rows, 0);
    double least = INFINITY;
    for (size_t i = 0; i < B->rows; i++) {
        gc_number_divide(&x, gc_matrix_entry(B, i, i), gc_vector_entry(d, i));
        gc_number_subtract(&x, offset);
        least = fmin(least, diagonal[i] = gc_number_to_double(&x, 0));
        gc_number_difference(&x, gc_vector_entry(d, i), gc_matrix_entry(B, i, i));
        gc_vector_push(&change, &x);
    }
    gc_matrix_add_diagonal(B, 1, &change);
    GC_SCOPED(gc_scc) scc = gc_scc_of(B);
    gc_vector_fill(&search->hint, B->rows, &gc_one);
    for (size_t c = 0; c < scc.count && !isnan(least); c++) {
        struct gc_indices members = gc_scc_members(&scc, c);
        if (members.n == 1)
            continue;
        double margin =
            component_margin(search, witness, gc_scc_matrix(&scc, c), &members, diagonal, precision,
                             fmin(ceiling, least + precision * fabs(least)));
        least = margin >= least ? least : margin;
    }
    if (isnan(least))
        gc_vector_clear(&search->hint);
    return least;
}

double gc_estimate_critical(struct gc_search *search, struct gc_proof *witness,
                            const struct gc_certificate *original, enum gc_quantity quantity,
                            double precision)
{
    const struct gc_network *network = &original->network;
    if (gc_tolerance(&original->claim.parts) != GC_RIGID ||
        original->claim.condition->build != gc_build_slopes)
        return NAN;
    GC_SCOPED(gc_vector) d = {0}, leak = {0};
    GC_SCOPED(gc_matrix) B = {0};
    gc_build(&B, original);
    gc_leak_at_rate(&leak, original);
    struct gc_network at_rate = *network; /* borrowed */
    at_rate.parameter[GC_LEAK] = leak;
    gc_build_diagonal(&d, &at_rate, GC_ALPHA);
    if (quantity == GC_OF_GAIN) { /* B = D/t - W */
        double margin = least_margin(search, witness, &B, &d, &gc_one, precision, 0);
        return margin >= 0 ? INFINITY : -1 / margin;
    }
    GC_SCOPED(gc_number) cap = {0}; /* B - rate C/L */
    gc_rate_cap(&cap, network);
    gc_vector_combine(&d, &d, gc_number_multiply, &network->parameter[GC_TAU]);
    gc_vector_combine(&d, &d, gc_number_divide, &network->parameter[GC_LEAK]);
    return least_margin(search, witness, &B, &d, &gc_zero, precision,
                        PAST_CAP * gc_number_to_double(&cap, 0));
}
