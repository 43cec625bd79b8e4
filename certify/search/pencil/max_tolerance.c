/*
 * The largest factor on the bounds that passes the test of a tolerance, by Newton's method on the
 * optimum t of its semidefinite program. A solution (G, Delta, t) also passes with Delta + tI, and
 * so with every factor below 1/rho((Delta + tI)^-1 sym(GF)).
 */
#include "certify/search/pencil/pencil.h"

#include "certify/search/pencil/interval_matrix.h"

#include <math.h>
#include <string.h>

enum { ROUNDS = 20, POWER_STEPS = 300 };

#define FIRST_GAP 0.1   /* the first solve stops at this gap, relative to t */
#define LATER_GAP 0.02  /* and the others at this */
#define STEP_SHARE 0.99 /* of a step is taken, so that the next program is strictly feasible */
#define STEP_LEFT 0.03  /* about the share of its step that a round leaves still to go */
#define DAMPING 0.25    /* keeps the power iteration from oscillating on a bipartite graph */

struct solution {
    const struct gc_interval_component *interval;
    double *g, *delta; /* of the last iterate with t > 0; delta includes t */
    double gap;        /* the relative gap at which to stop */
    bool found;
};

static bool watch(void *data, const struct gc_iterate *iterate)
{
    struct solution *s = data;
    if (iterate->t <= 0)
        return gc_interval_is_hopeless(s->interval, iterate);
    for (size_t i = 0; i < s->interval->component.n; i++) {
        s->g[i] = iterate->Y[GC_GAMMA_UNKNOWN][i];
        s->delta[i] = iterate->Y[GC_DELTA_UNKNOWN][i] + iterate->t;
    }
    s->found = true;
    return iterate->bound - iterate->t < s->gap * iterate->t;
}

/*
 * Bounds that spectral radius along a power iteration: from above by the largest ratio
 * (Collatz-Wielandt), and from below by the Rayleigh quotient, which serves if the first is no use.
 */
static double spectral_radius(const struct solution *s)
{
    const struct gc_sparse *F = &s->interval->F;
    size_t n = F->n;
    GC_FREED double *x = gc_reals(n, 1), *y = gc_reals(n, 0);
    double most = INFINITY, least = 0;
    for (int step = 0; step < POWER_STEPS && 1 - most < STEP_SHARE * (1 - least); step++) {
        memset(y, 0, n * sizeof *y);
        for (size_t i = 0; i < n; i++) {
            for (size_t k = F->start[i]; k < F->start[i + 1]; k++) {
                y[i] += s->g[i] * F->value[k] * x[F->index[k]] / 2;
                y[F->index[k]] += s->g[i] * F->value[k] * x[i] / 2;
            }
        }
        double numerator = 0, denominator = 0;
        most = 0;
        for (size_t i = 0; i < n; i++) {
            numerator += x[i] * y[i];
            denominator += x[i] * s->delta[i] * x[i];
            most = fmax(most, y[i] / (s->delta[i] * x[i]));
        }
        least = numerator / denominator;
        for (size_t i = 0; i < n; i++)
            x[i] = DAMPING * x[i] + (1 - DAMPING) * y[i] / (s->delta[i] * most);
    }
    return most < 1 ? most : least;
}

/* Stops early at the ceiling, where another component is already tighter. */
static double max_factor(struct gc_interval_component *interval, double precision, double ceiling)
{
    size_t n = interval->component.n;
    GC_FREED double *g = gc_reals(n, 0), *delta = gc_reals(n, 0);
    struct solution s = {interval, g, delta, FIRST_GAP};
    double factor = 1, step = INFINITY;
    for (int round = 0; round < ROUNDS && STEP_LEFT * step > precision && factor < ceiling;
         round++) {
        s.found = false;
        gc_interval_solve(interval, watch, &s);
        if (!s.found)
            break;
        step = 1 / spectral_radius(&s) - 1;
        factor *= 1 + STEP_SHARE * step;
        gc_interval_rescale(interval, s.g);
        for (size_t k = 0; k < interval->F.start[n]; k++)
            interval->pencil.term[GC_TERM_E].R.value[k] = interval->F.value[k] *= factor;
        s.gap = LATER_GAP;
    }
    return factor;
}

double gc_max_tolerance(struct gc_search *search, const struct gc_certificate *certificate,
                        double precision)
{
    struct gc_check check = search->limits;
    GC_SCOPED(gc_matrix) B = {0}, E = {0}, K = {0};
    GC_SCOPED(gc_interval_matrix) whole = {0};
    double least = INFINITY;
    if (!gc_reserve_terms(&check, &E, &K, certificate) || K.rows > 0) /* Delta + tI needs K = I */
        return NAN;
    gc_build(&B, certificate);
    bool usable = gc_interval_matrix_init(&whole, &B, &E, &K) && gc_has_positive_off_diagonal(&B);
    for (size_t c = 0; usable && c < whole.scc.count; c++) {
        GC_SCOPED(gc_interval_component) interval = {search};
        gc_interval_init(&interval, &whole, c);
        if (interval.E.nonzeros > 0 && gc_has_positive_off_diagonal(&interval.B))
            least = fmin(least, max_factor(&interval, precision, least));
    }
    return isfinite(least) ? least : NAN;
}
