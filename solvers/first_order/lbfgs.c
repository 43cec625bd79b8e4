#include "solvers/first_order/lbfgs.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

/* Armijo's line search: a step must give this share of the promised fall, or it is cut back. */
#define ARMIJO 1e-4
#define BACKTRACK 0.3
enum { TRIALS = 8 };

/* The vectors: scratch, and then each remembered step with its change of gradient. */
enum { DIRECTION, POINT, GRADIENT, PAIRS };

static double *vector(const struct gc_lbfgs *d, size_t k)
{
    return d->vectors + k * d->n;
}

static double *step_of(const struct gc_lbfgs *d, size_t k)
{
    return vector(d, PAIRS + 2 * k);
}

static double *change_of(const struct gc_lbfgs *d, size_t k)
{
    return vector(d, PAIRS + 2 * k + 1);
}

/* OpenBLAS shares longer vectors among threads, which gains nothing here and changes the sums. */
enum { CHUNK = 8192 };

static int chunk(const struct gc_lbfgs *d, size_t from)
{
    return d->n - from < CHUNK ? (int)(d->n - from) : CHUNK;
}

static double dot(const struct gc_lbfgs *d, const double *x, const double *y)
{
    double sum = 0;
    for (size_t from = 0; from < d->n; from += CHUNK)
        sum += cblas_ddot(chunk(d, from), x + from, 1, y + from, 1);
    return sum;
}

static void add(const struct gc_lbfgs *d, double *y, double a, const double *x)
{
    for (size_t from = 0; from < d->n; from += CHUNK)
        cblas_daxpy(chunk(d, from), a, x + from, 1, y + from, 1);
}

void gc_lbfgs_init(struct gc_lbfgs *lbfgs, struct gc_pool *pool)
{
    lbfgs->x = gc_pool_reals(pool, lbfgs->n, 0);
    lbfgs->gradient = gc_pool_reals(pool, lbfgs->n, 0);
    lbfgs->memory = lbfgs->memory ? lbfgs->memory : GC_LBFGS_MEMORY;
    lbfgs->vectors = gc_pool_reals(pool, (PAIRS + 2 * lbfgs->memory) * lbfgs->n, 0);
}

bool gc_lbfgs_refresh(struct gc_lbfgs *lbfgs)
{
    lbfgs->value = lbfgs->evaluate(lbfgs->data, lbfgs->gradient, lbfgs->x, INFINITY);
    return isfinite(lbfgs->value);
}

/* The two-loop recursion, for the H that maps each remembered change to its step. */
void gc_lbfgs_apply(const struct gc_lbfgs *d, double *p)
{
    size_t oldest = d->pairs > d->memory ? d->pairs - d->memory : 0;
    double share[GC_LBFGS_MOST_MEMORY] = {0};
    for (size_t pair = d->pairs; pair-- > oldest;) {
        size_t k = pair % d->memory;
        share[k] = dot(d, step_of(d, k), p) / d->curvature[k];
        add(d, p, -share[k], change_of(d, k));
    }
    if (d->precondition)
        d->precondition(d->data, p);
    cblas_dscal((int)d->n, d->scale, p, 1);
    for (size_t pair = oldest; pair < d->pairs; pair++) {
        size_t k = pair % d->memory;
        double back = dot(d, change_of(d, k), p) / d->curvature[k];
        add(d, p, share[k] - back, step_of(d, k));
    }
}

/* Moves to the trial point, which is x + length p, and remembers the step if it curves upward. */
static void move(struct gc_lbfgs *d, double length)
{
    double *p = vector(d, DIRECTION), *gradient = vector(d, GRADIENT), *change = vector(d, POINT);
    memcpy(d->x, vector(d, POINT), d->n * sizeof *p);
    for (size_t i = 0; i < d->n; i++) {
        change[i] = gradient[i] - d->gradient[i];
        d->gradient[i] = gradient[i];
        p[i] *= length;
    }
    double curvature = dot(d, p, change);
    if (!(curvature > 0))
        return;
    size_t k = d->pairs++ % d->memory;
    d->curvature[k] = curvature;
    memcpy(step_of(d, k), p, d->n * sizeof *p);
    memcpy(change_of(d, k), change, d->n * sizeof *p);
    if (d->precondition)
        d->precondition(d->data, change);
    d->scale = curvature / dot(d, change_of(d, k), change);
}

bool gc_lbfgs_step(struct gc_lbfgs *lbfgs)
{
    double *p = vector(lbfgs, DIRECTION), *point = vector(lbfgs, POINT), length = 1;
    gc_lbfgs_apply(lbfgs, memcpy(p, lbfgs->gradient, lbfgs->n * sizeof *p));
    lbfgs->promise = dot(lbfgs, p, lbfgs->gradient);
    for (int trial = 0; trial < TRIALS && lbfgs->promise > 0; trial++) {
        for (size_t i = 0; i < lbfgs->n; i++)
            point[i] = lbfgs->x[i] - length * p[i];
        double ceiling = lbfgs->value - ARMIJO * length * lbfgs->promise;
        double value = lbfgs->evaluate(lbfgs->data, vector(lbfgs, GRADIENT), point, ceiling);
        if (value <= ceiling) {
            lbfgs->value = value;
            move(lbfgs, -length);
            return true;
        }
        length *= BACKTRACK;
    }
    lbfgs->pairs = 0;
    return false;
}
