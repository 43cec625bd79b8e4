/* If x solves the static model, Wx + q solves the local-field one. W need not be invertible. */
#include "certify/simulate/simulate.h"

#include <math.h>

enum { SAMPLES = 60 };

bool gc_twin_applies(const struct gc_simulation *simulation, struct gc_reason *why)
{
    const struct gc_network *network = simulation->model.network;
    return (network->model <= GC_BSB && gc_vector_is_ones(&network->parameter[GC_LEAK]) &&
            gc_vector_is_constant(&network->parameter[GC_TAU])) ||
           gc_fail(why, "--both-models needs a static or local-field network with leak 1 and one "
                        "time constant for all neurons");
}

bool gc_simulate_twin(struct gc_simulation *simulation, struct gc_reason *why)
{
    struct gc_model_in_doubles model = simulation->model; /* borrowed */
    struct gc_plan plan = simulation->plan;
    size_t n = model.dynamics.n, shown = simulation->shown[0];
    GC_FREED double *start = gc_reals(n, 0), *mapped = gc_reals(n, 0);
    if (plan.horizon == 0) /* in a longer time, chaos could magnify the error of integration */
        plan.horizon = 10 * model.slowest;
    plan.samples = n > 100000 ? 10 : SAMPLES;
    gc_simulation_start(start, simulation, 0);
    gc_dynamics_drive(mapped, &model.dynamics, start);
    model.dynamics.form = GC_EQUATION_STATIC;
    GC_SCOPED(gc_run) x = gc_run(&model, start, &plan);
    model.dynamics.form = GC_EQUATION_FIELD;
    GC_SCOPED(gc_run) u = gc_run(&model, mapped, &plan);
    for (size_t s = 0; s < x.count && s < u.count && x.t[s] == u.t[s]; s++) {
        gc_dynamics_drive(mapped, &model.dynamics, x.x + s * n);
        simulation->twin_gap = fmax(simulation->twin_gap, gc_distance(n, mapped, u.x + s * n));
        simulation->twin_size = fmax(simulation->twin_size, gc_distance(n, u.x + s * n, NULL));
        gc_points_add(&simulation->twin_static, x.t[s], mapped[shown]);
        gc_points_add(&simulation->twin_field, u.t[s], u.x[s * n + shown]);
    }
    return simulation->twin_field.n > 1 || gc_fail(why, "the two models could not be integrated");
}
