#include "solvers/descent.h"

#include <cblas.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The vectors in `memory`: each remembered step, each one's change of gradient, and scratch. */
enum { CHANGES = GC_DESCENT_MEMORY, DIRECTION = 2 * GC_DESCENT_MEMORY, POINT, GRADIENT, VECTORS };

static double *vector(const struct gc_descent *d, size_t k)
{
    return d->memory + k * d->n;
}

void gc_descent_init(struct gc_descent *descent)
{
    descent->x = gc_reals(descent->n, 0);
    descent->gradient = gc_reals(descent->n, 0);
    descent->memory = gc_reals(VECTORS * descent->n, 0);
}

void gc_descent_clear(struct gc_descent *descent)
{
    free(descent->x);
    free(descent->gradient);
    free(descent->memory);
}

bool gc_descent_refresh(struct gc_descent *descent)
{
    descent->value = descent->evaluate(descent->data, descent->gradient, descent->x, INFINITY);
    return isfinite(descent->value);
}

/* The two-loop recursion: p = H gradient, where H maps each remembered change to its step. */
static void find_direction(const struct gc_descent *d, double *p)
{
    int n = (int)d->n;
    size_t oldest = d->pairs > GC_DESCENT_MEMORY ? d->pairs - GC_DESCENT_MEMORY : 0;
    double share[GC_DESCENT_MEMORY] = {0};
    memcpy(p, d->gradient, d->n * sizeof *p);
    for (size_t pair = d->pairs; pair-- > oldest;) {
        size_t k = pair % GC_DESCENT_MEMORY;
        share[k] = cblas_ddot(n, vector(d, k), 1, p, 1) / d->curvature[k];
        cblas_daxpy(n, -share[k], vector(d, CHANGES + k), 1, p, 1);
    }
    if (d->precondition)
        d->precondition(d->data, p);
    cblas_dscal(n, d->scale, p, 1);
    for (size_t pair = oldest; pair < d->pairs; pair++) {
        size_t k = pair % GC_DESCENT_MEMORY;
        double back = cblas_ddot(n, vector(d, CHANGES + k), 1, p, 1) / d->curvature[k];
        cblas_daxpy(n, share[k] - back, vector(d, k), 1, p, 1);
    }
}

/* Moves to the trial point, which is x + length p, and remembers the step if it curves upward. */
static void move(struct gc_descent *d, double length)
{
    int n = (int)d->n;
    double *p = vector(d, DIRECTION), *gradient = vector(d, GRADIENT), *change = vector(d, POINT);
    memcpy(d->x, vector(d, POINT), d->n * sizeof *p);
    for (int i = 0; i < n; i++) {
        change[i] = gradient[i] - d->gradient[i];
        d->gradient[i] = gradient[i];
        p[i] *= length;
    }
    double curvature = cblas_ddot(n, p, 1, change, 1);
    if (!(curvature > 0))
        return;
    size_t k = d->pairs++ % GC_DESCENT_MEMORY;
    d->curvature[k] = curvature;
    memcpy(vector(d, k), p, d->n * sizeof *p);
    memcpy(vector(d, CHANGES + k), change, d->n * sizeof *p);
    if (d->precondition)
        d->precondition(d->data, change);
    d->scale = curvature / cblas_ddot(n, vector(d, CHANGES + k), 1, change, 1);
}

bool gc_descent_step(struct gc_descent *descent)
{
    double *p = vector(descent, DIRECTION), *point = vector(descent, POINT), length = 1;
    find_direction(descent, p);
    descent->promise = cblas_ddot((int)descent->n, p, 1, descent->gradient, 1);
    for (int trial = 0; trial < 8 && descent->promise > 0; trial++) {
        for (size_t i = 0; i < descent->n; i++)
            point[i] = descent->x[i] - length * p[i];
        double ceiling = descent->value - 1e-4 * length * descent->promise;
        double value = descent->evaluate(descent->data, vector(descent, GRADIENT), point, ceiling);
        if (value <= ceiling) {
            descent->value = value;
            move(descent, -length);
            return true;
        }
        length *= 0.3;
    }
    descent->pairs = 0;
    return false;
}
