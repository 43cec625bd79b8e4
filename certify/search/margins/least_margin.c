#include "certify/search/margins/least_margin.h"

#include "certify/search/common/scaled_component.h"
#include "formats/real.h"
#include "solvers/linalg/spectrum.h"

#include <math.h>

/* Margins within this share of the precision need not be told apart. */
#define TIE 0.125

struct walk {
    struct gc_search *search;
    struct gc_aim aim;
    enum gc_margin_task task;
    double *diagonal; /* b_ii / d_i - offset */
    struct gc_estimate estimate;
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
                                  walk->aim.precision / 100, &walk->search->effort);
}

static void set_diagonal(struct gc_sparse *A, const struct walk *walk,
                         const struct gc_indices *members, double shift)
{
    for (size_t p = 0; p < A->n; p++)
        A->value[gc_sparse_find(A, p, p)] = walk->diagonal[members->at[p]] - shift;
}

static struct gc_optimum optimise(const struct walk *walk, struct gc_scaled_component *component)
{
    struct gc_aim aim = walk->aim;
    double least = walk->estimate.critical;
    aim.alone = walk->task == GC_MARGIN_ALONE;
    if (!gc_scaled_supernodal(component))
        aim.precision = fmax(aim.precision, GC_UNFACTORED_PRECISION);
    aim.ceiling = fmin(aim.ceiling, least - TIE * aim.precision * fabs(least));
    return gc_best_margin(&component->A, gc_scaled_supernodal(component),
                          gc_scaled_sdp_cost(component), aim, &component->search->effort);
}

/* The low-rank method leaves Gamma astray on the light rows of a sparse matrix. */
static void keep_gamma(struct walk *walk, const struct gc_scaled_component *component,
                       const struct gc_indices *members, const double *g)
{
    if (walk->task == GC_MARGIN_ALONE && walk->aim.precision >= GC_ROUGH_PRECISION &&
        !gc_sparse_is_full(&component->A))
        g = NULL;
    GC_FREED double *ones = gc_reals(component->n, 1);
    GC_SCOPED(gc_vector) gamma = gc_exact_gamma(component, g ? g : ones);
    for (size_t p = 0; p < component->n; p++) {
        if (gc_number_sign(&gamma.at[p]) > 0)
            walk->search->hint.at[members->at[p]] = gamma.at[p];
    }
}

/* `shape` is B with D for its diagonal. */
static void visit_component(struct walk *walk, const struct gc_matrix *shape,
                            const struct gc_indices *members)
{
    struct gc_search *search = walk->search;
    struct gc_estimate *e = &walk->estimate;
    GC_SCOPED(gc_proof) local = {0};
    GC_SCOPED(gc_scaled_component) component = gc_scaled_of(search, &local, shape);
    bool factored = gc_scaled_supernodal(&component);
    if (walk->aim.doubt > 0 && factored) {
        GC_SCOPED(gc_vector) hint = gc_subvector(&search->hint, members);
        GC_FREED double *g = gc_real_gamma(&component, &hint);
        gc_scaled_rescale(&component, g);
    }
    set_diagonal(&component.A, walk, members, 0);
    e->too_large |= !factored;
    if (!factored && walk->task != GC_MARGIN_ALONE)
        e->provable = fmin(e->provable, dominant_margin(walk, &component.A));
    if (walk->task == GC_MARGIN_DOMINANCE || (!factored && walk->task == GC_MARGIN_BY_FACTOR))
        return;
    GC_SCOPED(gc_optimum) best = optimise(walk, &component);
    e->critical = best.margin >= e->critical ? e->critical : best.margin; /* NAN stays */
    if (factored)
        keep_gamma(walk, &component, members, best.g);
    if (walk->task == GC_MARGIN_ALONE || !best.V || !(best.level < e->refuted))
        return;
    set_diagonal(&component.A, walk, members, best.level);
    if (gc_accept_witness(&component, best.V, best.rank)) {
        gc_proof_clear(&e->witness);
        gc_proof_lift(&e->witness, &local, members, search->hint.n);
        e->refuted = best.level;
    }
}

struct gc_estimate gc_least_margin(struct gc_search *search, struct gc_matrix *B,
                                   const struct gc_vector *d, const struct gc_number *offset,
                                   struct gc_aim aim, enum gc_margin_task task)
{
    GC_SCOPED(gc_vector) change = {0};
    GC_SCOPED(gc_number) x = {0};
    GC_FREED double *diagonal = gc_reals(B->rows, 0);
    struct walk walk = {search, aim, task, diagonal, {INFINITY, INFINITY, .refuted = INFINITY}};
    struct gc_estimate *e = &walk.estimate;
    for (size_t i = 0; i < B->rows; i++) {
        gc_number_divide(&x, gc_matrix_entry(B, i, i), gc_vector_entry(d, i));
        gc_number_subtract(&x, offset);
        e->critical = fmin(e->critical, diagonal[i] = gc_number_to_double(&x, 0));
        gc_number_difference(&x, gc_vector_entry(d, i), gc_matrix_entry(B, i, i));
        gc_vector_push(&change, &x);
    }
    gc_matrix_add_diagonal(B, 1, &change);
    GC_SCOPED(gc_scc) scc = gc_scc_of(B);
    if (search->hint.n != B->rows) {
        gc_vector_fill(&search->hint, B->rows, &gc_one);
        walk.aim.doubt = 0;
    }
    for (size_t c = 0; c < scc.count && !isnan(e->critical); c++) {
        struct gc_indices members = gc_scc_members(&scc, c);
        if (members.n > 1)
            visit_component(&walk, gc_scc_matrix(&scc, c), &members);
    }
    if (isnan(e->critical))
        gc_vector_clear(&search->hint);
    e->provable = fmin(e->provable, e->critical);
    return *e;
}
