/* Runs from several starts, and what they show together. */
#include "certify/simulate/simulate.h"

#include "solvers/random.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void forget_curves(struct gc_outcome_of_start *outcome)
{
    gc_points_clear(&outcome->distance);
    gc_points_clear(&outcome->lyapunov);
    gc_points_clear(&outcome->path);
}

void gc_simulation_forget_runs(struct gc_simulation *simulation)
{
    for (size_t k = 0; simulation->outcome && k < simulation->plan.starts; k++)
        forget_curves(&simulation->outcome[k]);
    for (size_t e = 0; e < simulation->equilibrium_count; e++)
        free(simulation->equilibria[e].x);
    for (size_t p = 0; p < GC_SHOWN_NEURONS; p++)
        gc_points_clear(&simulation->states[p]);
    free(simulation->outcome);
    free(simulation->equilibria);
    memset(simulation->fates, 0, sizeof simulation->fates);
    simulation->equilibria = NULL;
    simulation->equilibrium_count = simulation->steps = 0;
}

/* The second random start mirrors the first, so that both sides of the origin are always tried. */
void gc_simulation_start(double *out, const struct gc_simulation *simulation, size_t k)
{
    const struct gc_plan *plan = &simulation->plan;
    const struct gc_dynamics *dynamics = &simulation->model.dynamics;
    if (k < plan->leads) {
        memcpy(out, simulation->leads + k * dynamics->n, dynamics->n * sizeof *out);
        return;
    }
    k -= plan->leads;
    struct gc_random random = {plan->seed};
    random.state = gc_random_bits(&random) + (k == 1 ? 0 : k);
    random.state = gc_random_bits(&random);
    for (size_t i = 0; i < dynamics->n; i++) {
        double u = k == 1 ? 1 - gc_random_uniform(&random) : gc_random_uniform(&random);
        out[i] = plan->start
                     ? plan->start[i]
                     : plan->spread * (dynamics->form == GC_EQUATION_ECOLOGY ? u : 2 * u - 1);
    }
}

/* The place of x among the equilibria, where it is added if it is new. */
static size_t note_equilibrium(struct gc_simulation *simulation, const double *x)
{
    size_t n = simulation->model.dynamics.n, count = simulation->equilibrium_count;
    double blur = gc_blur(n, x, simulation->plan.accuracy);
    for (size_t e = 0; e < count; e++) {
        if (gc_distance(n, x, simulation->equilibria[e].x) <= blur)
            return e;
    }
    simulation->equilibria = gc_grow(simulation->equilibria, count, sizeof *simulation->equilibria);
    simulation->equilibria[count] =
        (struct gc_equilibrium){memcpy(gc_reals(n, 0), x, n * sizeof *x), NAN};
    return simulation->equilibrium_count++;
}

/* Newton's method from x, which it spoils. Of populations, only attractors are of interest. */
static const double *seek_equilibrium(struct gc_simulation *simulation, double *x)
{
    const struct gc_dynamics *dynamics = &simulation->model.dynamics;
    if (gc_effort_expired(&simulation->plan.effort) ||
        !gc_equilibrium_find(x, dynamics, INFINITY, simulation->plan.accuracy))
        return NULL;
    for (size_t i = 0; dynamics->form == GC_EQUATION_ECOLOGY && i < dynamics->n; i++) {
        if (x[i] <= gc_blur(dynamics->n, x, simulation->plan.accuracy))
            return NULL;
    }
    size_t e = note_equilibrium(simulation, x);
    return simulation->equilibria[e].x;
}

/* The slope of log distance, by least squares, over the later half of its fall to `floor`. */
static double decay_rate(const struct gc_points *distance, double floor, bool settled)
{
    const struct gc_point *at = distance->at;
    size_t end = distance->n, first = 0;
    double top = 0, mean_t = 0, covariance = 0, variance = 0;
    if (settled && end > 0)
        floor = fmax(floor, 10 * at[end - 1].y);
    while (end > 0 && at[end - 1].y < floor)
        end--;
    for (size_t k = 0; k < end; k++)
        top = fmax(top, at[k].y);
    if (end < 2 || top < 3 * at[end - 1].y)
        return NAN;
    for (size_t k = 0; k + 1 < end; k++)
        first = at[k].y >= sqrt(top * at[end - 1].y) ? k : first;
    for (size_t k = first; k < end; k++)
        mean_t += at[k].x / (double)(end - first);
    for (size_t k = first; k < end; k++) {
        covariance += (at[k].x - mean_t) * log(at[k].y);
        variance += (at[k].x - mean_t) * (at[k].x - mean_t);
    }
    return covariance < 0 ? -covariance / variance : NAN;
}

/* The state in which the enclosed equilibria differ most, and the liveliest other one. */
static void choose_plane(struct gc_simulation *simulation)
{
    const struct gc_enclosed *box = simulation->enclosed;
    size_t *plane = simulation->plane;
    double widest = 0;
    plane[0] = simulation->shown[0];
    for (size_t e = 1; e < simulation->enclosed_count; e++) {
        for (size_t i = 0; i < simulation->model.dynamics.n; i++) {
            double gap = fabs(box[e].centre[i] - box[0].centre[i]);
            plane[0] = gap > widest ? i : plane[0];
            widest = fmax(widest, gap);
        }
    }
    plane[1] = simulation->shown[simulation->shown_count > 1 && simulation->shown[0] == plane[0]];
    for (int k = 0; k < 2; k++)
        simulation->axis[k] = gc_state_name(simulation->model.network, plane[k]);
}

static void keep_states(struct gc_simulation *simulation, const struct gc_run *run)
{
    GC_FREED double *travel = gc_reals(run->n, 0);
    for (size_t k = 1; k < run->count; k++) {
        for (size_t i = 0; i < run->n; i++)
            travel[i] += fabs(run->x[k * run->n + i] - run->x[(k - 1) * run->n + i]);
    }
    simulation->shown_count = run->n < GC_SHOWN_NEURONS ? run->n : GC_SHOWN_NEURONS;
    for (size_t p = 0; p < simulation->shown_count; p++) {
        size_t best = p;
        for (size_t i = 0; run->n > GC_SHOWN_NEURONS && i < run->n; i++)
            best = travel[i] > travel[best] ? i : best;
        travel[best] = -1;
        simulation->shown[p] = best;
        for (size_t k = 0; k < run->count; k++)
            gc_points_add(&simulation->states[p], run->t[k], run->x[k * run->n + best]);
    }
    choose_plane(simulation);
}

/* The equilibrium from which a run's distance is measured, or NULL. */
static const double *reference(struct gc_simulation *simulation, size_t k, struct gc_run *run)
{
    if (run->fate == GC_SETTLED) {
        size_t e = simulation->outcome[k].equilibrium = note_equilibrium(simulation, run->limit);
        simulation->equilibria[e].reached++;
        return simulation->equilibria[e].x;
    }
    if (run->fate == GC_DIVERGED)
        memcpy(run->centre, run->x, run->n * sizeof *run->x);
    const double *found = k < 2 || run->n <= 100 ? seek_equilibrium(simulation, run->centre) : NULL;
    return found || simulation->equilibrium_count != 1 ? found : simulation->equilibria[0].x;
}

static void take_run(struct gc_simulation *simulation, size_t k, struct gc_run *run)
{
    struct gc_outcome_of_start *outcome = &simulation->outcome[k];
    *outcome = (struct gc_outcome_of_start){run->fate, run->t[run->count - 1], NAN, run->swing};
    simulation->fates[run->fate]++;
    simulation->steps += run->steps;
    simulation->stiff |= run->stiff;
    simulation->exhausted |= run->exhausted;
    const double *equilibrium = reference(simulation, k, run);
    for (size_t s = 0; equilibrium && s < run->count; s++)
        gc_points_add(&outcome->distance, run->t[s],
                      gc_distance(run->n, run->x + s * run->n, equilibrium));
    if (equilibrium &&
        (run->fate == GC_SETTLED || (run->fate == GC_MOVING && simulation->plan.horizon > 0)))
        outcome->rate = decay_rate(&outcome->distance,
                                   2 * gc_blur(run->n, equilibrium, simulation->plan.accuracy),
                                   run->fate == GC_SETTLED);
    gc_check_run(simulation, k, run, equilibrium);
    if (k == 0)
        keep_states(simulation, run);
    for (size_t s = 0; s < run->count; s++) {
        const double *x = run->x + s * run->n;
        gc_points_add(&outcome->path, run->n > 1 ? x[simulation->plane[0]] : run->t[s],
                      x[simulation->plane[1]]);
    }
    if (simulation->plan.csv)
        gc_write_run(simulation->plan.csv, k, run, simulation->model.network);
    if (k >= GC_SHOWN_STARTS)
        forget_curves(outcome);
}

/* A centre that Newton's method cannot improve is as good as floating point can make it. */
static void note_enclosed(struct gc_simulation *simulation, const struct gc_enclosed *box)
{
    size_t n = simulation->model.dynamics.n;
    GC_FREED double *x = memcpy(gc_reals(n, 0), box->centre, n * sizeof *x);
    double reach = box->radius * sqrt((double)n);
    bool moved =
        reach > gc_blur(n, x, simulation->plan.accuracy) / 2 &&
        gc_equilibrium_find(x, &simulation->model.dynamics, reach, simulation->plan.accuracy);
    size_t e = note_equilibrium(simulation, moved ? x : box->centre);
    simulation->equilibria[e].box = box;
}

static void run_all(struct gc_simulation *simulation)
{
    size_t n = simulation->model.dynamics.n;
    GC_FREED double *x = gc_reals(n, 0);
    double cost = 0;
    simulation->outcome = gc_allocate(simulation->plan.starts, sizeof *simulation->outcome);
    for (size_t e = 0; e < simulation->enclosed_count; e++)
        note_enclosed(simulation, &simulation->enclosed[e]);
    for (size_t k = 0; k < simulation->plan.starts; k++) {
        gc_simulation_start(x, simulation, k);
        GC_SCOPED(gc_run) run = gc_run(&simulation->model, x, &simulation->plan);
        take_run(simulation, k, &run);
        cost += run.cost;
        if (!simulation->plan.every_start && (simulation->exhausted || (k > 0 && cost > 1)))
            simulation->plan.starts = k + 1;
    }
    /* A suggested start is near an equilibrium, perhaps an unstable one, and a given one may be. */
    for (size_t k = 0; k < (simulation->plan.start ? 1 : simulation->plan.leads); k++) {
        gc_simulation_start(x, simulation, k);
        seek_equilibrium(simulation, x);
    }
    /* Between two attractors there is often an equilibrium that no trajectory shows. */
    size_t tried = (size_t)fmin(simulation->equilibrium_count, n <= 100 ? 8 : 2);
    for (size_t a = 0; a < tried; a++) {
        for (size_t b = 0; b < a; b++) {
            for (size_t i = 0; i < n; i++)
                x[i] = (simulation->equilibria[a].x[i] + simulation->equilibria[b].x[i]) / 2;
            seek_equilibrium(simulation, x);
        }
    }
    gc_check_fates(simulation);
}

/* A contradiction counts only if it survives a far more accurate integration. */
void gc_simulate(struct gc_simulation *simulation)
{
    struct gc_plan *plan = &simulation->plan;
    run_all(simulation);
    if (!simulation->contradicted)
        return;
    gc_simulation_forget_runs(simulation);
    simulation->contradicted = simulation->exhausted = false;
    plan->csv = NULL;
    plan->accuracy = (struct gc_accuracy){fmin(plan->accuracy.relative, 1e-10),
                                          fmin(plan->accuracy.absolute, 1e-12)};
    run_all(simulation);
}
