#include "certify/search/pencil/interval_matrix.h"

#include <math.h>
#include <stdlib.h>

bool gc_interval_matrix_init(struct gc_interval_matrix *whole, const struct gc_matrix *B,
                             const struct gc_matrix *E)
{
    struct gc_matrix comparison;
    *whole = (struct gc_interval_matrix){B, E};
    gc_matrix_copy(&comparison, B);
    gc_matrix_compare(&comparison, false);
    gc_matrix_sum(&whole->worst, &comparison, -1, E);
    gc_matrix_clear(&comparison);
    gc_scc_init(&whole->scc, &whole->worst);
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

static void take_images(struct gc_interval_component *interval)
{
    gc_sparse_clear(&interval->A);
    gc_sparse_clear(&interval->F);
    gc_scaled_image(&interval->A, &interval->component, &interval->B);
    gc_scaled_image(&interval->F, &interval->component, &interval->E);
}

void gc_interval_init(struct gc_interval_component *interval, struct gc_interval_matrix *whole,
                      size_t c)
{
    struct gc_indices members = gc_scc_members(&whole->scc, c);
    interval->leaning = gc_reals(members.n, 1);
    gc_matrix_select(&interval->B, whole->B, &members, whole->scc.place);
    gc_matrix_select(&interval->E, whole->E, &members, whole->scc.place);
    gc_scaled_init(&interval->component, gc_scc_matrix(&whole->scc, c));
    take_images(interval);
}

void gc_interval_rescale(struct gc_interval_component *interval, const double *g)
{
    gc_scaled_rescale(&interval->component, g);
    take_images(interval);
}

void gc_interval_clear(struct gc_interval_component *interval)
{
    gc_scaled_clear(&interval->component);
    gc_sparse_clear(&interval->A);
    gc_sparse_clear(&interval->F);
    gc_matrix_clear(&interval->B);
    gc_matrix_clear(&interval->E);
    free(interval->leaning);
}

bool gc_interval_affords(const struct gc_interval_component *interval, const struct gc_sdp *sdp)
{
    const struct gc_search *search = interval->search;
    return (!search->max_order || interval->A.n <= search->max_order) &&
           gc_sdp_bytes(sdp) < search->effort.bytes;
}

/*
 * With d_i^2 = x_ii, pair the first constraint with X and the second with dd'. R drops out, and
 * their sum is that of g_i ((AX)_ii - d_i (Fd)_i), which cannot be positive if no bracket is.
 */
bool gc_interval_is_hopeless(const struct gc_interval_component *interval,
                             const struct gc_iterate *iterate)
{
    const struct gc_sparse *A = &interval->A, *F = &interval->F;
    const double *X = iterate->X;
    size_t n = A->n;
    double bracket = 0;
    for (size_t i = 0; i < n && bracket <= 0; i++) {
        bracket = 0;
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++)
            bracket += A->value[k] * X[i * n + A->index[k]];
        for (size_t k = F->start[i]; k < F->start[i + 1]; k++)
            bracket -= F->value[k] * sqrt(X[i * (n + 1)] * X[F->index[k] * (n + 1)]);
    }
    return bracket <= 0 || iterate->bound < 1e-11;
}
