#include "certify/search/pencil/interval_matrix.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

#define LEAST_MARGIN 1e-11 /* a smaller t is lost in rounding errors */

bool gc_interval_matrix_init(struct gc_interval_matrix *whole, const struct gc_matrix *B,
                             const struct gc_matrix *E)
{
    GC_SCOPED(gc_matrix) comparison = {0};
    *whole = (struct gc_interval_matrix){B, E};
    gc_matrix_copy(&comparison, B);
    gc_comparison_matrix(&comparison, false);
    gc_matrix_sum(&whole->worst, &comparison, -1, E);
    whole->scc = gc_scc_of(&whole->worst);
    size_t i = 0;
    while (i < B->rows && gc_number_sign(gc_matrix_entry(&whole->worst, i, i)) > 0)
        i++;
    return i == B->rows;
}

void gc_interval_matrix_clear(struct gc_interval_matrix *whole)
{
    gc_scc_clear(&whole->scc);
    gc_matrix_clear(&whole->worst);
}

static void round_pencil(struct gc_interval_component *interval)
{
    enum { B_TERM = 0, E_TERM = 3 };
    struct gc_pencil exact = gc_tolerance_pencil(&interval->B, &interval->E);
    assert(exact.term[B_TERM].R.start == interval->B.start);
    assert(exact.term[E_TERM].R.start == interval->E.start);
    gc_rounded_pencil_clear(&interval->pencil);
    interval->pencil = gc_round_pencil(&exact, &interval->component);
    interval->A = &interval->pencil.term[B_TERM].R;
    interval->F = &interval->pencil.term[E_TERM].R;
}

void gc_interval_init(struct gc_interval_component *interval, struct gc_interval_matrix *whole,
                      size_t c)
{
    struct gc_indices members = gc_scc_members(&whole->scc, c);
    interval->direction = gc_reals(members.n, 1);
    gc_matrix_select(&interval->B, whole->B, &members, whole->scc.place);
    gc_matrix_select(&interval->E, whole->E, &members, whole->scc.place);
    interval->component =
        gc_scaled_of(interval->search, interval->out, gc_scc_matrix(&whole->scc, c));
    round_pencil(interval);
}

void gc_interval_rescale(struct gc_interval_component *interval, const double *g)
{
    gc_scaled_rescale(&interval->component, g);
    round_pencil(interval);
}

void gc_interval_component_clear(struct gc_interval_component *interval)
{
    gc_scaled_component_clear(&interval->component);
    gc_rounded_pencil_clear(&interval->pencil);
    gc_matrix_clear(&interval->B);
    gc_matrix_clear(&interval->E);
    free(interval->direction);
}

bool gc_interval_solve(const struct gc_interval_component *interval, gc_sdp_watch *watch,
                       void *data)
{
    const struct gc_search *search = interval->search;
    if (search->max_order && interval->component.n > search->max_order)
        return false;
    return gc_sdp_cost(&interval->pencil).bytes < search->effort.bytes &&
           gc_sdp_solve(&interval->pencil, watch, data, &search->effort);
}

/*
 * With d_i^2 = x_ii, pair the first inequality with X and the second with dd'. Delta drops out, and
 * the sum of g_i ((AX)_ii - d_i (Fd)_i) is left. It cannot be positive if no bracket is.
 */
bool gc_interval_is_hopeless(const struct gc_interval_component *interval,
                             const struct gc_iterate *iterate)
{
    const struct gc_sparse *A = interval->A, *F = interval->F;
    const double *X = iterate->X[0];
    size_t n = A->n;
    double bracket = 0;
    for (size_t i = 0; i < n && bracket <= 0; i++) {
        bracket = 0;
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++)
            bracket += A->value[k] * X[i * n + A->index[k]];
        for (size_t k = F->start[i]; k < F->start[i + 1]; k++)
            bracket -= F->value[k] * sqrt(X[i * (n + 1)] * X[F->index[k] * (n + 1)]);
    }
    return bracket <= 0 || iterate->bound < LEAST_MARGIN;
}
