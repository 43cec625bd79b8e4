/* The cross-checks that look at one equilibrium, through the Jacobian there. */
#include "certify/simulate/simulate.h"

#include <lapacke.h>
#include <math.h>

#define ROUNDING 1e-15 /* of the Jacobian, relative to its size */
#define CAUTION 1000   /* times the first-order error of an eigenvalue */

/* The Jacobian at x + shift times a fixed pattern of signs. The caller frees it. */
static double *jacobian_near(const struct gc_dynamics *dynamics, const double *x, double shift)
{
    size_t n = dynamics->n;
    GC_FREED double *near = gc_reals(n, 0);
    GC_SCOPED(gc_jacobian) J = {0};
    double *dense = gc_reals(n * n, 0);
    for (size_t i = 0; i < n; i++)
        near[i] = x[i] + shift * (1 + gc_scatter(i) / 2) * (gc_scatter(n + i) < 0 ? -1 : 1);
    gc_jacobian_init(&J, dynamics);
    gc_jacobian_move(&J, near);
    gc_jacobian_dense(dense, &J);
    return dense;
}

/* A kink within the doubt makes the Jacobians on the two sides differ, and so widens the error. */
enum gc_local_look gc_look_at(const struct gc_dynamics *dynamics, const double *x, double doubt)
{
    size_t n = dynamics->n;
    if (n > GC_MOST_LINEARISED || !isfinite(doubt))
        return GC_LOOKS_UNCLEAR;
    GC_FREED double *J = jacobian_near(dynamics, x, doubt),
                    *other = jacobian_near(dynamics, x, -doubt);
    double error = gc_distance(n * n, J, other) +
                   ROUNDING * (gc_distance(n * n, J, NULL) + 1 / dynamics->tau[0]);
    GC_FREED double *real = gc_reals(n, 0), *imaginary = gc_reals(n, 0),
                    *right = gc_reals(n * n, 0), *scale = gc_reals(n, 0),
                    *firmness = gc_reals(n, 0), *unused = gc_reals(n, 0);
    int order = (int)n, first, last;
    double norm;
    if (!isfinite(error) || LAPACKE_dgeevx(LAPACK_COL_MAJOR, 'N', 'V', 'V', 'E', order, J, order,
                                           real, imaginary, other, order, right, order, &first,
                                           &last, scale, &norm, firmness, unused) != 0)
        return GC_LOOKS_UNCLEAR;
    enum gc_local_look look = GC_LOOKS_STABLE;
    for (size_t k = 0; k < n; k++) {
        double growth = dynamics->discrete ? hypot(1 + real[k], imaginary[k]) - 1 : real[k];
        double margin = CAUTION * error / firmness[k];
        if (growth > margin)
            return GC_LOOKS_UNSTABLE;
        look = growth < -margin ? look : GC_LOOKS_UNCLEAR;
    }
    return look;
}

bool gc_may_rest_within(const struct gc_model_in_doubles *model, const double *x, double distance)
{
    const struct gc_dynamics *dynamics = &model->dynamics;
    size_t n = dynamics->n;
    if (n > GC_MOST_LINEARISED)
        return true;
    GC_FREED double *J = jacobian_near(dynamics, x, 0), *velocity = gc_reals(n, 0);
    double steepness = gc_distance(n * n, J, NULL) + 1 / model->fastest;
    double rounding = ROUNDING * gc_distance(dynamics->inputs, dynamics->input, NULL);
    return !gc_dynamics_velocity(velocity, dynamics, x) ||
           !(gc_distance(n, velocity, NULL) > CAUTION * steepness * (distance + rounding));
}
