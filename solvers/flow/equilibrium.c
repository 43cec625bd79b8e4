#include "solvers/flow/equilibrium.h"

#include <math.h>
#include <string.h>

#define STEP_PRECISION 1e-4  /* of the linear solve for a Newton step, */
#define DOUBT_PRECISION 1e-7 /* and for the response to an imbalance */

#define BLUR 100         /* times the accuracy of a step */
#define DOUBT 1000       /* times the response to one random imbalance */
#define LEAST_STEP 1e-13 /* relative to x: a shorter one is rounding error */
#define BALANCED 1e-14   /* an imbalance that need not fall further */
#define ROUNDING 1e-15   /* of an imbalance, relative to its terms */

enum { HALVINGS = 8, STEPS = 60, LARGE_ORDER = 1000, LARGE_STEPS = 12 };

double gc_blur(size_t n, const double *x, struct gc_accuracy accuracy)
{
    return BLUR * (accuracy.absolute * sqrt(n) + accuracy.relative * gc_distance(n, x, NULL));
}

/* Sets the velocity, and returns its size with the time constants taken out. */
static double imbalance(double *velocity, const struct gc_dynamics *dynamics, const double *x)
{
    if (!gc_dynamics_velocity(velocity, dynamics, x))
        return INFINITY;
    for (size_t i = 0; i < dynamics->n; i++)
        dynamics->work[i] = velocity[i] * dynamics->tau[i];
    return gc_distance(dynamics->n, dynamics->work, NULL);
}

/* Takes the step, halved until the imbalance falls. */
static bool descend(double *x, double *velocity, double *size, const double *step,
                    const struct gc_dynamics *dynamics)
{
    double taken = 0;
    for (int halvings = 0; halvings < HALVINGS; halvings++) {
        double share = ldexp(1, -halvings);
        for (size_t i = 0; i < dynamics->n; i++)
            x[i] += (share - taken) * step[i];
        taken = share;
        double next = imbalance(velocity, dynamics, x);
        if (next < *size) {
            *size = next;
            return true;
        }
    }
    return false;
}

bool gc_equilibrium_find(double *x, const struct gc_dynamics *dynamics, double reach,
                         struct gc_accuracy accuracy)
{
    size_t n = dynamics->n;
    GC_FREED double *velocity = gc_reals(n, 0), *step = gc_reals(n, 0);
    GC_FREED double *start = memcpy(gc_reals(n, 0), x, n * sizeof *x);
    double size = imbalance(velocity, dynamics, x);
    GC_SCOPED(gc_jacobian) J = {0};
    gc_jacobian_init(&J, dynamics);
    bool found = size == 0;
    for (int count = 0; !found && count < (n < LARGE_ORDER ? STEPS : LARGE_STEPS) && isfinite(size);
         count++) {
        gc_jacobian_move(&J, x);
        if (!gc_ode_solve(step, &J, velocity, STEP_PRECISION))
            break;
        /* A short step alone could be due to a steep activation, so the imbalance must fall too. */
        double before = size, length = gc_distance(n, step, NULL);
        bool fell = descend(x, velocity, &size, step, dynamics);
        if (gc_distance(n, x, start) > reach)
            break;
        found =
            size == 0 || length <= LEAST_STEP * gc_distance(n, x, NULL) ||
            (length <= gc_blur(n, x, accuracy) / BLUR && (size <= before / 2 || size < BALANCED));
        if (!fell)
            break;
    }
    return found;
}

/* The response to a random imbalance as large as the one left, and as its rounding error. */
double gc_equilibrium_doubt(const double *x, const struct gc_dynamics *dynamics)
{
    size_t n = dynamics->n;
    GC_FREED double *push = gc_reals(n, 0), *response = gc_reals(n, 0);
    double size = imbalance(push, dynamics, x) +
                  ROUNDING * (gc_distance(dynamics->inputs, dynamics->input, NULL) +
                              (1 + gc_distance(n, x, NULL)) * (1 + gc_dynamics_largest(dynamics)));
    for (size_t i = 0; i < n; i++)
        push[i] = size * gc_scatter(i) / dynamics->tau[i];
    GC_SCOPED(gc_jacobian) J = {0};
    gc_jacobian_init(&J, dynamics);
    gc_jacobian_move(&J, x);
    return gc_ode_solve(response, &J, push, DOUBT_PRECISION)
               ? DOUBT * gc_distance(n, response, NULL)
               : INFINITY;
}
