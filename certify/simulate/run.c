/* One trajectory: its samples, and what became of it. */
#include "certify/simulate/simulate.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Time is cut into stretches that double, and each is judged by the box that holds it. */
struct watch {
    const struct gc_model_in_doubles *model;
    const struct gc_plan *plan;
    struct gc_ode ode;
    double horizon, ceiling;
    size_t most_steps, stride;
    double *previous, previous_t, *low, *high;
    double stretch_end, path, whole_path, next_try;
    bool hovering; /* it circles by no more than the errors of integration can sustain */
    int steady;    /* how many stretches in a row swung as widely as the one before */
};

static void record(struct gc_run *run, const struct gc_ode *ode)
{
    run->t[run->count] = ode->t;
    memcpy(run->x + run->count++ * run->n, ode->x, run->n * sizeof *run->x);
}

/* Keeps every stride-th step, and thins the samples when they fill their room. */
static void sample_step(struct gc_run *run, struct watch *watch)
{
    if (run->steps % watch->stride != 0)
        return;
    record(run, &watch->ode);
    if (run->count < run->capacity)
        return;
    for (size_t k = 1; 2 * k < run->count; k++) {
        run->t[k] = run->t[2 * k];
        memcpy(run->x + k * run->n, run->x + 2 * k * run->n, run->n * sizeof *run->x);
    }
    run->count = (run->count + 1) / 2;
    watch->stride *= 2;
}

static void end_stretch(struct gc_run *run, struct watch *watch)
{
    size_t n = run->n;
    double swing = gc_distance(n, watch->high, watch->low);
    double sustained = watch->model->dynamics.discrete ? 1 : 100; /* by errors of integration */
    bool wide = swing > sustained * gc_blur(n, watch->ode.x, watch->plan->accuracy);
    bool circling = watch->path > 4 * swing;
    bool steady = wide && circling && swing > 0.99 * run->swing && swing < 1.2 * run->swing;
    watch->hovering = circling && !wide;
    watch->steady = steady ? watch->steady + 1 : 0;
    run->swing = swing;
    for (size_t i = 0; i < n; i++) {
        run->centre[i] = (watch->low[i] + watch->high[i]) / 2;
        watch->low[i] = watch->high[i] = watch->ode.x[i];
    }
    watch->path = 0;
    while (watch->stretch_end <= watch->ode.t)
        watch->stretch_end *= 2;
}

/* A species that is rare but growing has not come to rest. */
static bool can_invade(const struct gc_run *run, const struct gc_dynamics *dynamics, double blur)
{
    gc_dynamics_drive(dynamics->work, dynamics, run->limit);
    for (size_t i = 0; i < run->n; i++) {
        if (run->x[i] > 0 && run->limit[i] < blur && dynamics->work[i] > 1e-12)
            return true;
    }
    return false;
}

static bool has_settled(struct gc_run *run, const struct watch *watch)
{
    const struct gc_dynamics *dynamics = &watch->model->dynamics;
    double blur = gc_blur(run->n, watch->ode.x, watch->plan->accuracy);
    double reach = blur + (watch->hovering ? run->swing : 0);
    memcpy(run->limit, watch->ode.x, run->n * sizeof *run->limit);
    return gc_equilibrium_find(run->limit, dynamics, reach, watch->plan->accuracy) &&
           !(dynamics->form == GC_EQUATION_ECOLOGY && can_invade(run, dynamics, blur));
}

/* Takes in the latest step. GC_MOVING means that the run should go on. */
static enum gc_fate observe(struct gc_run *run, struct watch *watch)
{
    size_t n = run->n;
    const double *x = watch->ode.x, t = watch->ode.t;
    double moved = gc_distance(n, x, watch->previous), elapsed = t - watch->previous_t;
    for (size_t i = 0; i < n; i++) {
        watch->previous[i] = x[i];
        watch->low[i] = x[i] < watch->low[i] ? x[i] : watch->low[i];
        watch->high[i] = x[i] > watch->high[i] ? x[i] : watch->high[i];
    }
    watch->previous_t = t;
    watch->path += moved;
    watch->whole_path += moved;
    if (t >= watch->stretch_end)
        end_stretch(run, watch);
    if (!(gc_distance(n, x, NULL) < watch->ceiling))
        return GC_DIVERGED;
    if (watch->plan->horizon > 0)
        return GC_MOVING;
    double blur = gc_blur(n, x, watch->plan->accuracy);
    if (t >= watch->next_try && (watch->hovering || moved * t <= 4 * blur * elapsed) &&
        (t >= watch->model->fastest || watch->whole_path > 1000 * blur)) {
        watch->next_try = 1.5 * t;
        if (has_settled(run, watch))
            return GC_SETTLED;
    }
    return watch->steady >= 2 && !watch->plan->patient ? GC_OSCILLATING : GC_MOVING;
}

/* A few seconds' worth, counted in products so that results do not depend on the machine. */
static double affordable_steps(const struct gc_dynamics *dynamics)
{
    return 5e9 / (gc_dynamics_products(dynamics) + 60.0 * fmax(dynamics->n, dynamics->inputs));
}

static void set_limits(struct watch *watch, const double *start)
{
    const struct gc_dynamics *dynamics = &watch->model->dynamics;
    const struct gc_plan *plan = watch->plan;
    size_t n = dynamics->n;
    double size =
        1 + gc_distance(n, start, NULL) + gc_distance(dynamics->inputs, dynamics->input, NULL);
    watch->horizon =
        plan->horizon > 0 ? plan->horizon : 1e9 * (watch->model->slowest + dynamics->delay);
    bool bounded = dynamics->curve.kind <= GC_CURVE_CLAMP && dynamics->other != &gc_lure_equation;
    watch->ceiling = plan->patient || bounded ? 1e120 : fmin(1e15 * size, 1e120);
    watch->most_steps = (size_t)fmin(fmax(affordable_steps(dynamics), 500), 1e5);
    if (plan->horizon > 0)
        watch->most_steps = 100000000;
    watch->stretch_end = ldexp(watch->horizon, -60);
}

static enum gc_fate follow(struct gc_run *run, struct watch *watch)
{
    const struct gc_plan *plan = watch->plan;
    struct gc_ode *ode = &watch->ode;
    enum gc_fate fate = GC_MOVING;
    while (fate == GC_MOVING && ode->t < watch->horizon && run->steps < watch->most_steps &&
           !gc_effort_expired(&plan->effort)) {
        bool last = !plan->samples || run->count == plan->samples;
        double stop = last ? watch->horizon : watch->horizon * run->count / plan->samples;
        if (!gc_ode_step(ode, stop)) /* populations can explode in finite time */
            return gc_distance(run->n, ode->x, NULL) > watch->ceiling / 1e7 ? GC_DIVERGED
                                                                            : GC_BROKEN;
        if (++run->steps % 64 == 0)
            gc_effort_report(&plan->effort, "simulating: t = %.3g", ode->t);
        if (!plan->samples)
            sample_step(run, watch);
        else if (ode->t >= stop)
            record(run, ode);
        fate = observe(run, watch);
    }
    if (fate != GC_MOVING)
        return fate;
    if (watch->steady > 0)
        return GC_OSCILLATING;
    return has_settled(run, watch) ? GC_SETTLED : GC_MOVING;
}

static double *copy_of(const double *x, size_t n)
{
    return memcpy(gc_reals(n, 0), x, n * sizeof *x);
}

struct gc_run gc_run(const struct gc_model_in_doubles *model, const double *start,
                     const struct gc_plan *plan)
{
    size_t n = model->dynamics.n;
    size_t capacity = plan->samples ? plan->samples + 2 : (size_t)fmin(fmax(4e6 / n, 16), 4096);
    struct gc_run run = {.n = n,
                         .capacity = capacity,
                         .t = gc_reals(capacity, 0),
                         .x = gc_workspace(capacity * n, sizeof *run.x),
                         .limit = gc_reals(n, 0),
                         .centre = copy_of(start, n)};
    GC_FREED double *previous = copy_of(start, n), *low = copy_of(start, n),
                    *high = copy_of(start, n);
    struct watch watch = {model, plan, .stride = 1, .previous = previous, .low = low, .high = high};
    set_limits(&watch, start);
    gc_ode_init(&watch.ode, &model->dynamics, start, plan->accuracy, watch.horizon);
    record(&run, &watch.ode);
    run.fate = follow(&run, &watch);
    if (watch.ode.t > run.t[run.count - 1])
        record(&run, &watch.ode);
    run.stiff = watch.ode.stiff;
    run.cost = run.steps / affordable_steps(&model->dynamics);
    run.exhausted = run.steps == watch.most_steps && run.fate != GC_SETTLED;
    gc_ode_clear(&watch.ode);
    return run;
}

void gc_run_clear(struct gc_run *run)
{
    free(run->t);
    free(run->x);
    free(run->limit);
    free(run->centre);
}
