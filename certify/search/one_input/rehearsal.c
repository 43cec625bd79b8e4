/*
 * A few trajectories show whether a dear step could lead to a verdict: enclosing an equilibrium,
 * which takes dense tables however sparse the weights, or a large semidefinite program.
 */
#include "certify/search/one_input/narrowing.h"

#include "formats/real.h"

#include <math.h>

enum { STARTS = 8 };
static const double wide_spread = 4; /* of the starts, in the argument of phi */
static const struct gc_accuracy rough = {1e-5, 1e-7};

/* Stops at the first run that does not settle where the others did. */
static bool rehearse(struct gc_simulation *simulation, const struct gc_search *search,
                     const struct gc_certificate *certificate)
{
    const struct gc_dynamics *dynamics = &simulation->model.dynamics;
    struct gc_plan *plan = &simulation->plan;
    struct gc_reason unused;
    if (!gc_simulation_init(simulation, &certificate->network, NULL, &unused))
        return false;
    GC_FREED double *input = gc_vector_in_doubles(gc_input(&certificate->claim), dynamics->inputs);
    gc_simulation_set_input(simulation, input, true);
    for (size_t i = 0; dynamics->form == GC_EQUATION_FIELD && i < dynamics->W.n; i++)
        plan->spread = fmax(plan->spread, wide_spread / dynamics->gain[i]);
    plan->starts = STARTS;
    plan->accuracy = rough;
    plan->effort = search->effort;
    plan->until_disagreement = true;
    gc_simulate(simulation);
    return true;
}

bool gc_looks_divergent(const struct gc_search *search, const struct gc_certificate *certificate)
{
    GC_SCOPED(gc_simulation) simulation = {0};
    return rehearse(&simulation, search, certificate) && simulation.fates[GC_DIVERGED] > 0;
}

bool gc_settles_at_one_point(struct gc_intervals *arguments, const struct gc_search *search,
                             const struct gc_certificate *certificate)
{
    GC_SCOPED(gc_simulation) simulation = {0};
    const struct gc_dynamics *dynamics = &simulation.model.dynamics;
    if ((GC_BIT(certificate->network.model) & (GC_LURE_SYSTEMS | GC_CELLS)) ||
        !rehearse(&simulation, search, certificate) ||
        simulation.fates[GC_SETTLED] < simulation.plan.starts || simulation.equilibrium_count != 1)
        return false;
    size_t n = dynamics->n;
    bool field = dynamics->form == GC_EQUATION_FIELD;
    GC_FREED double *drive = gc_reals(n, 0);
    const double *x = simulation.equilibria[0].x;
    gc_dynamics_drive(drive, dynamics, x);
    *arguments = gc_intervals_new(n);
    for (size_t i = 0; i < n; i++)
        arguments->at[i].low = arguments->at[i].high = gc_number_of_double(field ? x[i] : drive[i]);
    return true;
}
