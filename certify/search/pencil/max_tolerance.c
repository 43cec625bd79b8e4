/*
 * The largest factor on the bounds that passes the test of a tolerance, by Newton's method on the
 * optimum t of its semidefinite program. A solution (G, R, t) also passes with R + tI, and so with
 * every factor below 1/rho((R + tI)^-1 sym(GF)).
 */
#include "certify/search/pencil/pencil.h"

#include "certify/search/pencil/interval_matrix.h"
#include "verify/build.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 20, POWER_STEPS = 300 };

struct solution {
    const struct gc_interval_component *interval;
    double *g, *r; /* of the last iterate with t > 0; r includes t */
    double gap;    /* the relative gap at which to stop */
    bool found;
};

static bool watch(void *data, const struct gc_iterate *iterate)
{
    struct solution *s = data;
    if (iterate->t <= 0)
        return gc_interval_is_hopeless(s->interval, iterate);
    for (size_t i = 0; i < s->interval->A.n; i++) {
        s->g[i] = iterate->g[i];
        s->r[i] = iterate->r[i] + iterate->t;
    }
    s->found = true;
    return iterate->bound - iterate->t < s->gap * iterate->t;
}

/* Bounds that spectral radius from above, by the largest ratio along a power iteration. */
static double radius(const struct solution *s)
{
    const struct gc_sparse *F = &s->interval->F;
    size_t n = F->n;
    double *x = gc_reals(2 * n, 1), *y = x + n, most = INFINITY, least = 0;
    for (int step = 0; step < POWER_STEPS && 1 - most < 0.99 * (1 - least); step++) {
        memset(y, 0, n * sizeof *y);
        for (size_t i = 0; i < n; i++) {
            for (size_t k = F->start[i]; k < F->start[i + 1]; k++) {
                y[i] += s->g[i] * F->value[k] * x[F->index[k]] / 2;
                y[F->index[k]] += s->g[i] * F->value[k] * x[i] / 2;
            }
        }
        double pulled = 0, held = 0;
        most = 0;
        for (size_t i = 0; i < n; i++) {
            pulled += x[i] * y[i];
            held += x[i] * s->r[i] * x[i];
            most = fmax(most, y[i] / (s->r[i] * x[i]));
        }
        least = pulled / held;
        for (size_t i = 0; i < n; i++)
            x[i] = x[i] / 4 + 0.75 * y[i] / (s->r[i] * most);
    }
    free(x);
    return most < 1 ? most : least;
}

/*
 * Each round leaves about 3% of its step still to go. It stops early at the ceiling, where another
 * component is already tighter.
 */
static double widen(struct gc_interval_component *interval, double precision, double ceiling)
{
    size_t n = interval->A.n;
    struct solution s = {interval, gc_reals(n, 0), gc_reals(n, 0), 0.1};
    struct gc_sdp sdp = {&interval->A, &interval->F, watch, &s, &interval->search->effort};
    double factor = 1, step = INFINITY;
    for (int round = 0; round < ROUNDS && 0.03 * step > precision && factor < ceiling; round++) {
        s.found = false;
        if (gc_interval_affords(interval, &sdp))
            gc_sdp_solve(&sdp);
        if (!s.found)
            break;
        step = 1 / radius(&s) - 1;
        factor *= 1 + 0.99 * step; /* keeps the next program strictly feasible */
        gc_interval_rescale(interval, s.g);
        for (size_t k = 0; k < interval->F.start[n]; k++)
            interval->F.value[k] *= factor;
        s.gap = 0.02;
    }
    free(s.g);
    free(s.r);
    return factor;
}

double gc_max_tolerance(struct gc_search *search, const struct gc_certificate *certificate,
                        double precision)
{
    struct gc_check check = search->limits;
    struct gc_matrix B, E;
    struct gc_interval_matrix whole;
    double least = INFINITY;
    if (!gc_effective_bounds(&check, &E, certificate))
        return NAN;
    gc_build(&B, certificate);
    bool usable = gc_interval_matrix_init(&whole, &B, &E) && gc_has_positive_off_diagonal(&B);
    for (size_t c = 0; usable && c < whole.scc.components.count; c++) {
        struct gc_interval_component interval = {search};
        gc_interval_init(&interval, &whole, c);
        if (interval.E.nonzeros > 0 && gc_has_positive_off_diagonal(&interval.B))
            least = fmin(least, widen(&interval, precision, least));
        gc_interval_clear(&interval);
    }
    gc_interval_matrix_clear(&whole);
    gc_matrix_clear(&B);
    gc_matrix_clear(&E);
    return isfinite(least) ? least : NAN;
}
