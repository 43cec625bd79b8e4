/*
 * From a floating-point Gamma to the shortest decimals that work. A candidate whose margin is well
 * above the noise is taken at once, so that its only exact check is the verifier's own.
 */
#include "certify/search/common/round.h"

#include "certify/search/common/proof.h"
#include "formats/real.h"
#include "solvers/linalg/comparison.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#define THIN 100         /* a margin below this many times the noise may need an exact check */
#define SURE_SLACK 1e-10 /* a slack of dominance above this needs none */

enum { MANY_ROWS = 10000, ROUGH_STEPS = 2 /* of inverse iteration */ };

int gc_next_digits(int digits)
{
    return digits >= DBL_DECIMAL_DIG ? 0 : digits + (digits < 8 || digits > 13 ? 1 : 2);
}

void gc_vector_round(struct gc_vector *out, const struct gc_vector *v, int digits)
{
    gc_vector_fill(out, v->n, &gc_zero);
    for (size_t i = 0; i < v->n; i++)
        gc_number_round(&out->at[i], &v->at[i], digits, GC_ROUND_NEAREST);
}

static void note_margin(struct gc_search *search, double margin)
{
    search->margin = fmin(search->margin, fmax(margin, 0));
}

static bool all_positive(const double *x, size_t n)
{
    size_t i = 0;
    while (i < n && x[i] > 0 && isfinite(x[i]))
        i++;
    return i == n;
}

bool gc_accept_gamma(struct gc_search *search, struct gc_proof *out,
                     struct gc_scaled_component *component, const double *g)
{
    size_t n = component->n;
    double noise = gc_scaled_noise(component);
    struct gc_cholesky *c = all_positive(g, n) ? gc_scaled_cholesky(search, component) : NULL;
    /* An exact check of a small block is cheap, so that gets the benefit of the doubt. */
    double benefit = n <= GC_EXACT_ORDER ? noise : 0;
    if (!c || !gc_cholesky_factor(c, &component->A, g, benefit))
        return false;
    GC_SCOPED(gc_vector) exact = {0}, gamma = {0};
    enum gc_method method = n <= GC_EXACT_ORDER ? GC_EXACT : GC_ROUNDED;
    gc_scale_to_exact(&exact, g, n, &component->row, &component->column);
    if (search->probing) {
        gc_proof_add_ordered(out, method, n, c->order, &exact, NULL);
        gc_vector_clear(&exact);
        return true;
    }
    bool thin = benefit > 0 || gc_cholesky_least(c, NULL, ROUGH_STEPS) < THIN * noise,
         accepted = false;
    GC_FREED double *rounded = gc_reals(n, 0);
    for (int digits = 1; digits && !accepted && !gc_effort_expired(&search->effort);
         digits = gc_next_digits(digits)) {
        gc_vector_round(&gamma, &exact, digits);
        gc_scale_from_exact(rounded, &gamma, n, &component->row, &component->column);
        bool certain = gc_cholesky_factor(c, &component->A, rounded, -noise);
        if (!certain && !(thin && gc_cholesky_factor(c, &component->A, rounded, benefit)))
            continue;
        gc_proof_add_ordered(out, method, n, c->order, &gamma, NULL);
        accepted = certain || gc_keep_block(search, out, component->B, &gc_diagonal_test);
        if (accepted)
            note_margin(search,
                        gc_cholesky_least(c, NULL, GC_MARGIN_STEPS) + (certain ? noise : -benefit));
    }
    return accepted;
}

bool gc_accept_dominance(struct gc_search *search, struct gc_proof *out,
                         struct gc_scaled_component *component, const double *g,
                         const struct gc_vector *gamma, const double *u)
{
    size_t n = component->n;
    bool usable = all_positive(u, n) && (!g || all_positive(g, n));
    double slack = usable ? gc_dominance_slack(&component->A, g, u) : 0;
    if (slack <= 0)
        return false;

    GC_SCOPED(gc_vector) exact_gamma = {0}, exact_u = {0}, short_gamma = {0}, short_u = {0};
    GC_FREED double *rounded = gc_reals(2 * n, 0);
    double *rounded_u = rounded + n;
    if (g)
        gc_scale_to_exact(&exact_gamma, g, n, &component->row, &component->column);
    gc_scale_to_exact(&exact_u, u, n, &component->column, NULL);
    bool accepted = false;
    /* Among many rows, some row is sure to need about as many digits as the slack has zeros. */
    int first = n > MANY_ROWS || search->probing ? (int)fmin(2 - log10(slack), DBL_DECIMAL_DIG) : 1;
    for (int digits = first; digits && !accepted; digits = gc_next_digits(digits)) {
        gc_vector_round(&short_gamma, &exact_gamma, digits);
        gc_vector_round(&short_u, &exact_u, digits);
        if (g)
            gc_scale_from_exact(rounded, &short_gamma, n, &component->row, &component->column);
        gc_scale_from_exact(rounded_u, &short_u, n, &component->column, NULL);
        double left = gc_dominance_slack(&component->A, g ? rounded : NULL, rounded_u);
        if (left <= 0)
            continue;
        gc_proof_add_ordered(out, GC_DOMINANCE, n, NULL, g ? &short_gamma : gamma, &short_u);
        accepted = left > SURE_SLACK || gc_keep_block(search, out, component->B, &gc_diagonal_test);
        if (accepted)
            note_margin(search, g ? slack : left);
    }
    return accepted;
}
