#include "certify/search/pencil/interval_matrix.h"

#include "certify/search/given/given.h"
#include "formats/real.h"

#include <math.h>
#include <stdlib.h>

#define LEAST_MARGIN 1e-11 /* a smaller t is lost in rounding errors */

struct gc_matrix gc_less_reserve(const struct gc_matrix *B, const struct gc_matrix *K,
                                 const struct gc_vector *reserve)
{
    if (K->rows == 0)
        return gc_lowered(B, reserve);
    GC_SCOPED(gc_matrix) reserved = {0};
    struct gc_matrix less;
    gc_matrix_copy(&reserved, K);
    gc_matrix_scale(&reserved, reserve, NULL);
    gc_matrix_sum(&less, B, -1, &reserved);
    return less;
}

bool gc_gamma_for_reserve(const struct gc_search *search, struct gc_vector *gamma,
                          const struct gc_matrix *B, const struct gc_matrix *K,
                          const struct gc_vector *reserve)
{
    GC_SCOPED(gc_matrix) reduced = gc_less_reserve(B, K, reserve);
    GC_SCOPED(gc_proof) proof = {0};
    struct gc_search plain = {search->effort, search->limits, .max_order = search->max_order,
                              .unexplained = true};
    return gc_search_diagonal(&plain, &proof, &reduced) == GC_PROVED &&
           gc_assemble(&plain, gamma, &proof, &reduced, NULL);
}

/* Reserving d_p for y_p = z_p - a z_q takes a further a^2 d_p gamma_p / gamma_q from row q. */
static void add_spill(struct gc_number *sum, const struct gc_matrix *K, const struct gc_vector *d,
                      const struct gc_vector *gamma, size_t p)
{
    size_t q = K->rows / 2 + p;
    GC_SCOPED(gc_number) spill = {0};
    gc_number_multiply(&spill, gc_matrix_entry(K, p, q), gc_matrix_entry(K, p, q));
    gc_number_shift(&spill, -2, 0);
    gc_number_multiply(&spill, &spill, &d->at[p]);
    gc_number_multiply(&spill, &spill, &gamma->at[p]);
    gc_number_divide(&spill, &spill, &gamma->at[q]);
    gc_number_add(sum, &spill);
}

void gc_reserve_for_load(struct gc_vector *d, const struct gc_matrix *B, const struct gc_matrix *K,
                         const struct gc_vector *gamma, const struct gc_vector *s, int digits)
{
    struct gc_check unlimited = {.max_work = UINT64_MAX};
    struct gc_number share = gc_number_of(false, 1, -digits, -digits);
    GC_SCOPED(gc_number) term = {0}, scratch = {0};
    size_t pairs = K->rows / 2;
    for (size_t i = 0; i < B->rows; i++) {
        gc_number_multiply(&term, &gamma->at[i], &s->at[i]);
        gc_number_divide(&term, &d->at[i], &term);
        gc_number_shift(&term, -1, 0);
        gc_add_product(&unlimited, &term, &share, gc_matrix_entry(B, i, i), &scratch);
        if (pairs > 0 && i >= pairs)
            add_spill(&term, K, d, gamma, i - pairs);
        gc_number_round(&d->at[i], &term, digits + 1, GC_ROUND_UP);
    }
}

/* The matrix of y'Ey as a form in z: [0, 0; E, -Ea] where y = (z_1 - a z_2, z_2). */
static struct gc_matrix in_own_coordinates(const struct gc_matrix *E, const struct gc_matrix *K)
{
    size_t pairs = K->rows / 2;
    struct gc_matrix out;
    GC_SCOPED(gc_number) entry = {0};
    for (gc_matrix_init(&out, E->rows); out.rows < E->rows; gc_matrix_end_row(&out)) {
        size_t first = E->start[out.rows], end = E->start[out.rows + 1];
        for (size_t k = first; k < end; k++)
            gc_matrix_push(&out, E->index[k], &E->value[k]);
        for (size_t k = first; pairs > 0 && k < end; k++) {
            size_t j = E->index[k];
            gc_number_multiply(&entry, &E->value[k], gc_matrix_entry(K, j, pairs + j));
            gc_number_shift(&entry, -1, 0);
            gc_matrix_push(&out, pairs + j, &entry);
        }
    }
    return out;
}

bool gc_split_by_reserve(struct gc_check *check, struct gc_matrix *B, struct gc_matrix *second,
                         const struct gc_certificate *certificate, const struct gc_proof *proof)
{
    const struct gc_vector *reserve = gc_numbers(&proof->parts, "reserve");
    GC_SCOPED(gc_matrix) E = {0}, K = {0};
    if (!gc_reserve_terms(check, &E, &K, certificate))
        return false;
    GC_SCOPED(gc_matrix) whole = *B, bounds = in_own_coordinates(&E, &K);
    *B = gc_less_reserve(&whole, &K, reserve);
    *second = gc_less_reserve(&bounds, &K, reserve);
    gc_matrix_negate(second);
    return true;
}

bool gc_interval_matrix_init(struct gc_interval_matrix *whole, const struct gc_matrix *B,
                             const struct gc_matrix *E, const struct gc_matrix *K)
{
    GC_SCOPED(gc_matrix) comparison = {0};
    *whole = (struct gc_interval_matrix){B, E, K};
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
    GC_SCOPED(gc_matrix) E = in_own_coordinates(&interval->E, &interval->K);
    struct gc_pencil exact = gc_tolerance_pencil(&interval->B, &E);
    exact.term[GC_TERM_RESERVED].R = exact.term[GC_TERM_SPENT].R = interval->K;
    gc_rounded_pencil_clear(&interval->pencil);
    gc_sparse_clear(&interval->F);
    interval->pencil = gc_round_pencil(&exact, &interval->component);
    interval->F = gc_scaled_image(&interval->component, &interval->E);
    interval->form.A = &interval->pencil.term[GC_TERM_B].R;
    interval->form.F = &interval->F;
    const struct gc_sparse *K = &interval->pencil.term[GC_TERM_RESERVED].R;
    for (size_t p = 0; p < interval->form.pairs; p++) /* row p is (1, -2 alpha), scaled */
        interval->form.alpha[p] = -K->value[K->start[p] + 1] / (2 * K->value[K->start[p]]);
}

void gc_interval_init(struct gc_interval_component *interval, struct gc_interval_matrix *whole,
                      size_t c)
{
    struct gc_indices members = gc_scc_members(&whole->scc, c);
    interval->direction = gc_reals(members.n * GC_DIRECTION_RANK, 1);
    gc_matrix_select(&interval->B, whole->B, &members, whole->scc.place);
    gc_matrix_select(&interval->E, whole->E, &members, whole->scc.place);
    if (whole->K->rows > 0 && members.n > 1)
        gc_matrix_select(&interval->K, whole->K, &members, whole->scc.place);
    interval->form.pairs = interval->K.rows / 2;
    interval->form.alpha = gc_reals(interval->form.pairs, 0);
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
    gc_matrix_clear(&interval->K);
    gc_sparse_clear(&interval->F);
    free(interval->form.alpha);
    free(interval->direction);
}

double *gc_interval_budget(const struct gc_interval_component *interval, const double *delta)
{
    const struct gc_sparse *K = &interval->pencil.term[GC_TERM_RESERVED].R;
    size_t n = interval->component.n, pairs = interval->form.pairs;
    double *budget = gc_reals(n, 0);
    for (size_t i = 0; i < n; i++)
        budget[i] = delta[i] * (pairs > 0 ? K->value[K->start[i]] : 1);
    for (size_t p = 0; p < pairs; p++)
        budget[pairs + p] -= pow(interval->form.alpha[p], 2) * budget[p];
    return budget;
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
 * With d_i^2 = x_ii in y, pair the first inequality with X and the second with dd'. Delta drops
 * out, and the sum of g_i ((AX)_ii - d_i (Fd)_i) is left. It cannot be positive if no bracket is.
 */
bool gc_interval_is_hopeless(const struct gc_interval_component *interval,
                             const struct gc_iterate *iterate)
{
    const struct gc_sparse *A = interval->form.A, *F = interval->form.F;
    const double *X = iterate->X[0];
    size_t n = A->n, pairs = interval->form.pairs;
    GC_FREED double *d = gc_reals(n, 0);
    for (size_t i = 0; i < n; i++) {
        double alpha = i < pairs ? interval->form.alpha[i] : 0;
        size_t j = i < pairs ? pairs + i : i;
        d[i] = sqrt(X[i * (n + 1)] - 2 * alpha * X[i * n + j] + alpha * alpha * X[j * (n + 1)]);
    }
    double bracket = 0;
    for (size_t i = 0; i < n && bracket <= 0; i++) {
        bracket = 0;
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++)
            bracket += A->value[k] * X[i * n + A->index[k]];
        for (size_t k = F->start[i]; k < F->start[i + 1]; k++)
            bracket -= F->value[k] * d[i] * d[F->index[k]];
    }
    return bracket <= 0 || iterate->bound < LEAST_MARGIN;
}
