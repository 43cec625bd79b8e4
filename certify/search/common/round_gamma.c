/*
 * From a floating-point Gamma to the shortest decimals that work. A candidate whose margin is well
 * above the noise is taken at once, so that its only exact check is the verifier's own.
 */
#include "certify/search/common/scaled_component.h"

#include "formats/real.h"
#include "solvers/linalg/comparison.h"
#include "solvers/linalg/spectrum.h"

#include <float.h>
#include <math.h>

#define THIN 100         /* a margin below this many times the noise may need an exact check */
#define SURE_SLACK 1e-10 /* a slack of dominance above this needs none */

enum { MANY_ROWS = 10000, ROUGH_STEPS = 2 /* of inverse iteration */, LANCZOS_STEPS = 60 };

int gc_next_digits(int digits)
{
    return digits >= DBL_DECIMAL_DIG ? 0 : digits + (digits < 8 || digits > 13 ? 1 : 2);
}

struct gc_vector gc_vector_rounded(const struct gc_vector *v, int digits)
{
    struct gc_vector out = gc_vector_filled(v->n, &gc_zero);
    for (size_t i = 0; i < v->n; i++)
        gc_number_round(&out.at[i], &v->at[i], digits, GC_ROUND_NEAREST);
    return out;
}

static bool accept(struct gc_search *search, double margin)
{
    search->margin = fmin(search->margin, fmax(margin, 0));
    return true;
}

static bool all_positive(const double *x, size_t n)
{
    size_t i = 0;
    while (i < n && x[i] > 0 && isfinite(x[i]))
        i++;
    return i == n;
}

bool gc_accept_gamma(struct gc_scaled_component *component, const double *g)
{
    size_t n = component->n;
    double noise = gc_scaled_noise(component);
    struct gc_cholesky *c = all_positive(g, n) ? gc_scaled_cholesky(component) : NULL;
    if (c && gc_scaled_factor_is_dear(component) &&
        gc_least_ritz_value(&component->A, g, LANCZOS_STEPS, -noise) < -noise)
        return false;
    /* An exact check of a small block is cheap, so that gets the benefit of the doubt. */
    double benefit = n <= GC_EXACT_ORDER ? noise : 0;
    if (!c || !gc_cholesky_factor(c, &component->A, g, benefit))
        return false;
    GC_SCOPED(gc_vector) exact = gc_exact_gamma(component, g);
    enum gc_method method = n <= GC_EXACT_ORDER ? GC_EXACT : GC_ROUNDED;
    if (component->search->probing) {
        gc_proof_add_ordered(component->out, method, n, c->order, &exact, NULL);
        return true;
    }
    bool thin = benefit > 0 || gc_cholesky_least(c, NULL, ROUGH_STEPS) < THIN * noise;
    for (int digits = 1; digits && !gc_effort_expired(&component->search->effort);
         digits = gc_next_digits(digits)) {
        GC_SCOPED(gc_vector) gamma = gc_vector_rounded(&exact, digits);
        GC_FREED double *rounded = gc_real_gamma(component, &gamma);
        bool certain = gc_cholesky_factor(c, &component->A, rounded, -noise);
        if (!certain && !(thin && gc_cholesky_factor(c, &component->A, rounded, benefit)))
            continue;
        gc_proof_add_ordered(component->out, method, n, c->order, &gamma, NULL);
        if (!certain && !gc_keep_candidate(component))
            continue;
        double least = gc_cholesky_least(c, NULL, GC_MARGIN_STEPS) + (certain ? noise : -benefit);
        return accept(component->search, noise < 1 ? least : 0); /* no margin is above 1 */
    }
    return false;
}

bool gc_accept_dominance(struct gc_scaled_component *component, const double *g,
                         const struct gc_vector *gamma, const double *u)
{
    size_t n = component->n;
    bool usable = all_positive(u, n) && (!g || all_positive(g, n));
    double slack = usable ? gc_dominance_slack(&component->A, g, u) : 0;
    if (slack <= 0)
        return false;

    GC_SCOPED(gc_vector) exact_gamma = g ? gc_exact_gamma(component, g) : gc_ones;
    GC_SCOPED(gc_vector) exact_u = gc_scale_to_exact(u, &component->column, NULL);
    /* Among many rows, some row is sure to need about as many digits as the slack has zeros. */
    int first = n > MANY_ROWS || component->search->probing
                    ? (int)fmin(2 - log10(slack), DBL_DECIMAL_DIG)
                    : 1;
    for (int digits = first; digits; digits = gc_next_digits(digits)) {
        GC_SCOPED(gc_vector) short_gamma = gc_vector_rounded(&exact_gamma, digits);
        GC_SCOPED(gc_vector) short_u = gc_vector_rounded(&exact_u, digits);
        GC_FREED double *rounded_g = g ? gc_real_gamma(component, &short_gamma) : NULL;
        GC_FREED double *rounded_u = gc_scale_from_exact(&short_u, &component->column, NULL);
        double left = gc_dominance_slack(&component->A, rounded_g, rounded_u);
        if (left <= 0)
            continue;
        gc_proof_add_ordered(component->out, GC_DOMINANCE, n, NULL, g ? &short_gamma : gamma,
                             &short_u);
        if (left > SURE_SLACK || gc_keep_candidate(component))
            return accept(component->search, g ? slack : left);
    }
    return false;
}
