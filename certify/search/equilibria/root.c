/* Damped Newton steps, with Deuflhard's test: the next correction must be the shorter one. */
#include "certify/search/equilibria/steps.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

#define NOISE 4e-15      /* of a velocity, relative to its terms */
#define LEAST_STEP 1e-14 /* relative to x: a shorter one is rounding error */
#define KEPT_FACTOR 0.2  /* a factor serves again if the correction shrinks by this much */
#define LEAST_SHARE 1e-3 /* of a step: Newton's method has stalled if it must take less */

/* Implicit steps: their times, in time constants, and their errors, as shares of their lengths. */
#define FIRST_TIME 64
#define ENDLESS_TIME 1e7
#define AIMED_ERROR 0.25
#define MOST_ERROR 0.75
#define MOST_TIME_CHANGE 4.0 /* the factor from one step to the next */

enum { MOST_STEPS = 200, MOST_DAMPED_STEPS = 16, MOST_IMPLICIT_STEPS = 48 };
/* In multiplications of a product with a vector. Those of a factor are so many times quicker. */
enum { CALL_WORK = 400, CURVE_WORK = 80, ENTRY_WORK = 12, FACTOR_SPEED = 4 };

void gc_root_finder_init(struct gc_root_finder *finder, const struct gc_dynamics *dynamics,
                         double unit)
{
    size_t n = dynamics->n;
    *finder = (struct gc_root_finder){dynamics, n, unit};
    finder->velocity_work =
        gc_dynamics_products(dynamics) + CURVE_WORK * dynamics->inputs + CALL_WORK;
    finder->factor_work = (double)n * n * (n / 3.0 / FACTOR_SPEED + ENTRY_WORK) +
                          2 * finder->velocity_work + 4 * CALL_WORK;
    finder->at_zero = gc_pool_reals(&finder->pool, n, 0);
    finder->noise = gc_pool_reals(&finder->pool, n, 0);
    finder->LU = gc_pool_reals(&finder->pool, n * n, 0);
    finder->pivots = gc_pool_array(&finder->pool, n, sizeof *finder->pivots);
    gc_jacobian_init(&finder->J, dynamics);
    gc_root_velocity(finder->at_zero, finder, finder->noise);
}

void gc_root_finder_clear(struct gc_root_finder *finder)
{
    gc_jacobian_clear(&finder->J);
    gc_pool_clear(&finder->pool);
}

void gc_root_confine(double *x, const struct gc_root_finder *finder)
{
    const struct gc_dynamics *dynamics = finder->dynamics;
    for (size_t i = 0; dynamics->gates.rows.n > 0 && i < dynamics->W.n; i++)
        x[i] = fmax(-1, fmin(x[i], 1));
}

bool gc_root_velocity(double *out, struct gc_root_finder *finder, const double *x)
{
    finder->work += finder->velocity_work;
    return gc_dynamics_velocity(out, finder->dynamics, x);
}

static bool is_noise(const struct gc_root_finder *finder, const double *velocity, double slack)
{
    size_t i = 0;
    while (i < finder->n && fabs(velocity[i]) <= slack * finder->noise[i])
        i++;
    return i == finder->n;
}

bool gc_root_is_at_rest(struct gc_root_finder *finder, const double *x, double slack)
{
    GC_FREED double *velocity = gc_reals(finder->n, 0);
    return gc_root_velocity(velocity, finder, x) && is_noise(finder, velocity, slack);
}

/*
 * Factors J less `shift` times each neuron's own rate of decay. LAPACK sees the transpose, so its
 * pivots do not depend on the time constants.
 */
static bool factor_shifted(struct gc_root_finder *finder, const double *x, double shift)
{
    const struct gc_dynamics *dynamics = finder->dynamics;
    size_t n = finder->n;
    finder->work += finder->factor_work;
    gc_jacobian_move(&finder->J, x);
    gc_jacobian_dense(finder->LU, &finder->J);
    for (size_t i = 0; i < n; i++) {
        double terms = fabs(finder->at_zero[i]) + fabs(x[i]) * dynamics->leak[i] / dynamics->tau[i];
        for (size_t j = 0; j < n; j++)
            terms += fabs(finder->LU[i * n + j] * x[j]);
        finder->noise[i] = NOISE * terms;
        finder->LU[i * n + i] -= shift * dynamics->leak[i] / dynamics->tau[i];
    }
    return LAPACKE_dgetrf_work(LAPACK_COL_MAJOR, (int)n, (int)n, finder->LU, (int)n,
                               finder->pivots) == 0;
}

bool gc_root_factor(struct gc_root_finder *finder, const double *x)
{
    return factor_shifted(finder, x, 0);
}

void gc_root_solve(double *b, const struct gc_root_finder *finder)
{
    int n = (int)finder->n;
    LAPACKE_dgetrs_work(LAPACK_COL_MAJOR, 'T', n, 1, finder->LU, n, finder->pivots, b, n);
}

/* Sets the correction J^-1 velocity at x, and returns its length: 0 at rest, or infinity. */
static double correct(double *correction, struct gc_root_finder *finder, const double *x)
{
    if (!gc_root_velocity(correction, finder, x))
        return INFINITY;
    if (is_noise(finder, correction, 1))
        return 0;
    finder->work += 2.0 * finder->n * finder->n + CALL_WORK;
    gc_root_solve(correction, finder);
    double length = gc_distance(finder->n, correction, NULL);
    return isnan(length) ? INFINITY : length;
}

bool gc_root_find(double *x, struct gc_root_finder *finder)
{
    size_t n = finder->n;
    GC_FREED double *step = gc_reals(n, 0), *trial = gc_reals(n, 0), *next = gc_reals(n, 0);
    double length = 0;
    bool fresh = true; /* the factor is to be that of x */
    gc_root_confine(x, finder);
    for (int count = 0, damped = 0; count < MOST_STEPS && damped < MOST_DAMPED_STEPS; count++) {
        if (fresh && !gc_root_factor(finder, x))
            return gc_root_is_at_rest(finder, x, 1);
        length = fresh ? correct(step, finder, x) : length;
        if (!isfinite(length) || length <= LEAST_STEP * gc_distance(n, x, NULL))
            return isfinite(length);
        double share = 2, following = INFINITY;
        while (following > (1 - share / 4) * length && (share /= 2) >= (fresh ? LEAST_SHARE : 1)) {
            memcpy(trial, x, n * sizeof *x);
            cblas_daxpy((int)n, -share, step, 1, trial, 1);
            gc_root_confine(trial, finder);
            following = correct(next, finder, trial);
        }
        if (following > (1 - share / 4) * length) {
            if (fresh)
                return false;
            fresh = true;
            continue;
        }
        memcpy(x, trial, n * sizeof *x);
        memcpy(step, next, n * sizeof *step);
        damped += share < 1;
        /* The noise belongs to the point of the factor, which may have been far away. */
        fresh = share < 1 || following > KEPT_FACTOR * length || following == 0;
        length = following;
    }
    return false;
}

/* One linearly implicit Euler step from x to `end`. Returns its relative error, or infinity. */
static double step_implicitly(double *end, struct gc_root_finder *finder, const double *x,
                              double time)
{
    const struct gc_dynamics *dynamics = finder->dynamics;
    size_t n = finder->n;
    GC_FREED double *step = gc_reals(n, 0), *error = gc_reals(n, 0);
    double length = factor_shifted(finder, x, 1 / time) ? correct(step, finder, x) : INFINITY;
    for (size_t i = 0; i < n; i++)
        end[i] = x[i] - step[i];
    if (length == 0 || !isfinite(length))
        return length;
    if (!gc_root_velocity(error, finder, end))
        return INFINITY;
    for (size_t i = 0; i < n; i++)
        error[i] += step[i] / time * dynamics->leak[i] / dynamics->tau[i];
    gc_root_solve(error, finder);
    double share = gc_distance(n, error, NULL) / length;
    return isnan(share) ? INFINITY : share;
}

/* Pseudo-transient continuation: as the time of a step grows, it turns into Newton's step. */
bool gc_root_settle(double *x, struct gc_root_finder *finder)
{
    GC_FREED double *end = gc_reals(finder->n, 0);
    double time = FIRST_TIME;
    for (int count = 0; count < MOST_IMPLICIT_STEPS && time >= 1 && time < ENDLESS_TIME; count++) {
        double error = step_implicitly(end, finder, x, time);
        if (error <= MOST_ERROR)
            memcpy(x, end, finder->n * sizeof *x);
        time *= fmax(1 / MOST_TIME_CHANGE, fmin(sqrt(AIMED_ERROR / error), MOST_TIME_CHANGE));
    }
    return time >= ENDLESS_TIME;
}
