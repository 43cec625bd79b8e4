/*
 * With u_i^2 = gamma_i k_ii, the exact form in (f, h) is twice the one in doubles at (uf, uh/r),
 * and Q_ij = 2 u_i u_j X_ij.
 */
#include "certify/search/delay/delay_component.h"

#include "formats/real.h"
#include "verify/claim_delay.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define FIRST_SLACK 0.01 /* the least eigenvalue that a proof is rounded for; then less */
#define LESS_SLACK 10
#define FIRST_SHRINK 0.01 /* the share that a witness takes off h, to be strictly inside */
#define LEAST_SHRINK 1e-12

enum { GUARD_DIGITS = 2, WITNESS_DIGITS = 16 };

/* The caller clears it. */
static struct gc_vector units_of(const struct gc_delay_component *c, const struct gc_vector *gamma)
{
    struct gc_vector u = {0};
    for (size_t i = 0; i < gamma->n; i++) {
        double square =
            gc_real_log2(&gamma->at[i]) + gc_real_log2(gc_matrix_entry(c->scaled.B, i, i));
        struct gc_number root = gc_number_of_power(square / 2);
        gc_vector_push(&u, &root);
    }
    return u;
}

static int digits_for(double error)
{
    return (int)fmin(GUARD_DIGITS - log10(error), DBL_DECIMAL_DIG);
}

/* X solves the equation for a shift of -2 slack, so X + slack I leaves the form above slack I. */
static void round_history(struct gc_delay_component *c, double slack)
{
    size_t n = c->members.n;
    GC_SCOPED(gc_vector) u = units_of(c, &c->gamma);
    GC_SCOPED(gc_number) entry = {0};
    int digits = digits_for(slack / sqrt((double)n));
    for (gc_matrix_init(&c->Q, n); c->Q.rows < n; gc_matrix_end_row(&c->Q)) {
        for (size_t i = c->Q.rows, j = 0; j < n; j++) {
            double x = c->form.reduction.X[i < j ? j + i * n : i + j * n] + (i == j ? slack : 0);
            struct gc_number twice =
                gc_number_of_double(fabs(x) * n < slack / LESS_SLACK ? 0 : 2 * x);
            gc_number_multiply(&entry, &u.at[i], &u.at[j]);
            gc_number_multiply(&entry, &entry, &twice);
            gc_number_round(&entry, &entry, digits, GC_ROUND_NEAREST);
            gc_matrix_push(&c->Q, j, &entry);
        }
    }
}

static bool try_gamma(void *data, const double *g)
{
    struct gc_delay_component *c = data;
    double noise = gc_scaled_noise(&c->scaled) * c->ratio;
    GC_SCOPED(gc_vector) exact = gc_exact_gamma(&c->scaled, g);
    for (double slack = FIRST_SLACK; slack > noise && !gc_effort_expired(c->form.effort);
         slack /= LESS_SLACK) {
        GC_SCOPED(gc_vector) gamma = gc_vector_rounded(&exact, digits_for(slack));
        GC_FREED double *rounded = gc_real_gamma(&c->scaled, c->given ? c->given : &gamma);
        if (isnan(gc_delay_reduce(&c->form, rounded, -2 * slack))) {
            if (slack == FIRST_SLACK && isnan(gc_delay_reduce(&c->form, g, -2 * noise)))
                return false;
            continue;
        }
        gc_vector_copy(&c->gamma, c->given ? c->given : &gamma);
        round_history(c, slack);
        return true;
    }
    return false;
}

/* Whether the sums are negative with h shrunk to this share: each, or for a given Gamma in all. */
static bool sums_are_negative(const struct gc_delay_component *c, const double *g, const double *Z,
                              double share)
{
    size_t n = c->members.n;
    GC_FREED double *s = gc_reals(n, 0);
    gc_delay_sums(s, NULL, &c->form, g, Z, share);
    double total = 0, most = -INFINITY;
    for (size_t i = 0; i < n; i++) {
        total += s[i];
        most = fmax(most, s[i]);
    }
    return total < 0 && (c->given || most < 0);
}

/* Adds the vector (f, h) for a column of the factor of Z. */
static void add_vector(struct gc_delay_component *c, const struct gc_vector *u,
                       const double *column, double share)
{
    size_t n = c->members.n, neurons = c->certificate->network.W.rows;
    GC_SCOPED(gc_vector) v = gc_vector_filled(2 * n, &gc_zero);
    GC_SCOPED(gc_indices) rows = {0};
    for (size_t p = 0; p < 2 * n; p++) {
        struct gc_number x = gc_number_of_double(column[p] * (p < n ? 1 : share * c->ratio));
        size_t member = p < n ? p : p - n;
        gc_number_divide(&v.at[p], &x, &u->at[member]);
        gc_number_round(&v.at[p], &v.at[p], WITNESS_DIGITS, GC_ROUND_NEAREST);
        gc_indices_push(&rows, c->members.at[member] + (p < n ? 0 : neurons));
    }
    gc_proof_add_vector(&c->witness, 2 * neurons, &gc_one, &v, &rows);
}

static bool witness_passes(struct gc_delay_component *c)
{
    struct gc_certificate trial = {c->certificate->network, c->certificate->claim, c->witness};
    struct gc_check check = c->search->limits;
    trial.claim.outcome = GC_FAILS; /* all borrowed */
    struct gc_goal goal = {&trial, trial.network, .check = &check};
    return gc_check_common_delay(&goal, c->given);
}

static bool try_witness(void *data, const double *g, const double *Z)
{
    struct gc_delay_component *c = data;
    size_t order = 2 * c->members.n;
    double shrink = FIRST_SHRINK;
    if (!sums_are_negative(c, g, Z, 1))
        return false;
    while (shrink > LEAST_SHRINK && !sums_are_negative(c, g, Z, 1 - 2 * shrink))
        shrink /= LESS_SLACK;
    GC_FREED double *factor = memcpy(gc_reals(order * order, 0), Z, order * order * sizeof *Z);
    if (!gc_dense_cholesky(factor, order))
        return false;
    GC_SCOPED(gc_vector) gamma = gc_exact_gamma(&c->scaled, g), u = units_of(c, &gamma);
    for (size_t k = 0; k < order; k++)
        add_vector(c, &u, factor + k * order, 1 - shrink);
    if (witness_passes(c))
        return true;
    gc_proof_clear(&c->witness);
    return false;
}

void gc_delay_component_init(struct gc_delay_component *c, const struct gc_matrix *K,
                             const struct gc_matrix *B, const struct gc_matrix *W1,
                             const struct gc_vector *start)
{
    GC_SCOPED(gc_number) ratio = {0};
    gc_delay_ratio(&ratio, &c->certificate->claim, true);
    c->ratio = gc_number_to_double(&ratio, 0);
    c->scaled = gc_scaled_of(c->search, NULL, K);
    if (start->n > 0) {
        GC_FREED double *g = gc_real_gamma(&c->scaled, start);
        gc_scaled_rescale(&c->scaled, g);
    }
    c->form =
        (struct gc_delay_form){{gc_scaled_image(&c->scaled, B), gc_scaled_image(&c->scaled, W1)},
                               {0},
                               try_gamma,
                               try_witness,
                               c,
                               &c->search->effort};
    for (size_t k = 0; k < W1->nonzeros; k++)
        c->form.A[1].value[k] *= c->ratio;
}

void gc_delay_component_clear(struct gc_delay_component *c)
{
    gc_scaled_component_clear(&c->scaled);
    gc_sparse_clear(&c->form.A[0]);
    gc_sparse_clear(&c->form.A[1]);
    gc_pool_clear(&c->pool);
    gc_vector_clear(&c->gamma);
    gc_matrix_clear(&c->Q);
    gc_proof_clear(&c->witness);
}
