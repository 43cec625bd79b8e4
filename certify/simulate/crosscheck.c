/*
 * Compares trajectories with a certificate's conclusions. A margin can be so thin that a stable
 * network seems to stall or to circle, so slowness alone never counts as a contradiction.
 */
#include "certify/simulate/simulate.h"

#include <math.h>

enum { CHECKED_BOXES = 8 };
static const struct gc_accuracy finest = {1e-14, 1e-14}; /* of a state that was not integrated */

/* Only the first is kept. */
static void contradict(struct gc_simulation *simulation, struct gc_reason how)
{
    if (!simulation->contradicted)
        simulation->contradiction = how;
    simulation->contradicted = true;
}

static double largest_entry(const double *x, size_t n)
{
    double largest = 0;
    for (size_t i = 0; i < n; i++)
        largest = fabs(x[i]) > largest ? fabs(x[i]) : largest;
    return largest;
}

/* With a rate r, V e^(2rt) cannot grow either. */
static void check_lyapunov(struct gc_simulation *simulation, size_t k, const struct gc_run *run,
                           const double *equilibrium)
{
    const struct gc_lyapunov *V = &simulation->lyapunov;
    struct gc_accuracy accuracy = simulation->plan.accuracy;
    GC_FREED double *velocity = gc_reals(run->n, 0);
    double size = 0, before = NAN, slack_before = 0;
    if (equilibrium) { /* its own speed bounds how far it is from being one */
        gc_dynamics_velocity(velocity, V->dynamics, equilibrium);
        size = largest_entry(equilibrium, run->n);
    }
    double drift = largest_entry(velocity, run->n), steps = 100 + (double)run->steps / run->count;
    for (size_t s = 0; s < run->count; s++) {
        const double *x = run->x + s * run->n, elapsed = s ? run->t[s] - run->t[s - 1] : 0;
        double scale = fmax(size, largest_entry(x, run->n)), slack;
        double error = steps * (accuracy.absolute + accuracy.relative * scale) + drift * elapsed;
        double value = gc_lyapunov_value(&slack, V, x, equilibrium, error);
        double most = (before + slack_before) * exp(-2 * simulation->rate * elapsed);
        if (value - slack > most)
            contradict(simulation, gc_words("from start %zu, the Lyapunov function is %.6g at t = "
                                            "%.6g, above the %.6g that "
                                            "the certificate allows",
                                            k + 1, value, run->t[s], most));
        simulation->saw_lyapunov |= isfinite(value - most);
        if (V->kind == GC_ENERGY ? isfinite(value) : value > slack)
            gc_points_add(&simulation->outcome[k].lyapunov, run->t[s], value);
        before = value;
        slack_before = slack;
    }
}

static void check_envelope(struct gc_simulation *simulation, size_t k, const struct gc_run *run,
                           const double *equilibrium)
{
    const struct gc_points *distance = &simulation->outcome[k].distance;
    double blur = gc_blur(run->n, equilibrium, simulation->plan.accuracy);
    simulation->saw_envelope = true;
    for (size_t s = 0; s < distance->n; s++) {
        struct gc_point at = distance->at[s];
        double most = simulation->constant * exp(-simulation->rate * at.x) * distance->at[0].y;
        double error = blur + gc_blur(run->n, run->x + s * run->n, simulation->plan.accuracy);
        if (at.y > most + (1 + simulation->constant) * error)
            contradict(simulation, gc_words("from start %zu, the distance to the equilibrium is "
                                            "%.6g at t = %.6g, above the "
                                            "certified bound %.6g",
                                            k + 1, at.y, at.x, most));
    }
}

/* An oscillation is no slow decay if a start far closer to the equilibrium grows into it. */
static bool attracts_from_inside(const struct gc_simulation *simulation, const struct gc_run *run,
                                 const double *equilibrium)
{
    const double *end = run->x + (run->count - 1) * run->n;
    GC_FREED double *start = gc_reals(run->n, 0);
    for (int power = 2; power <= 5; power += 3) {
        for (size_t i = 0; i < run->n; i++)
            start[i] = equilibrium[i] + pow(10, -power) * (end[i] - equilibrium[i]);
        GC_SCOPED(gc_run) inner = gc_run(&simulation->model, start, &simulation->plan);
        if (inner.fate != GC_OSCILLATING || !(fabs(inner.swing - run->swing) < 0.02 * run->swing))
            return false;
    }
    return true;
}

/* The theorem on populations is about starts at which every species is present. */
static bool is_covered(const struct gc_simulation *simulation, const struct gc_run *run)
{
    for (size_t i = 0; simulation->model.dynamics.form == GC_EQUATION_ECOLOGY && i < run->n; i++) {
        if (run->x[i] <= 0)
            return false;
    }
    return true;
}

void gc_check_run(struct gc_simulation *simulation, size_t k, const struct gc_run *run,
                  const double *equilibrium)
{
    if (!simulation->plan.patient || !is_covered(simulation, run))
        return;
    if (equilibrium && simulation->constant > 0)
        check_envelope(simulation, k, run, equilibrium);
    if (simulation->lyapunov.kind != GC_NO_FUNCTION)
        check_lyapunov(simulation, k, run, equilibrium);
    /* Long chains amplify without limit, but then no Gamma of moderate range exists. */
    if (run->fate == GC_DIVERGED && simulation->lyapunov.kind != GC_NO_FUNCTION &&
        gc_distance(run->n, run->x, NULL) + gc_dynamics_largest(&simulation->model.dynamics) +
                gc_distance(simulation->model.dynamics.inputs, simulation->model.dynamics.input,
                            NULL) <
            1e20)
        contradict(simulation, gc_words("start %zu diverges", k + 1));
    if (run->fate == GC_OSCILLATING && equilibrium && k == 0 && !simulation->contradicted &&
        attracts_from_inside(simulation, run, equilibrium))
        contradict(
            simulation,
            gc_words("start %zu oscillates, and starts close to the equilibrium grow into the same "
                     "oscillation",
                     k + 1));
}

static double doubt_of(struct gc_equilibrium *at, const struct gc_dynamics *dynamics)
{
    if (isnan(at->doubt))
        at->doubt = gc_equilibrium_doubt(at->x, dynamics);
    return at->doubt;
}

/* Two equilibria count only if floating point can tell them apart. */
static void check_uniqueness(struct gc_simulation *simulation)
{
    const struct gc_dynamics *dynamics = &simulation->model.dynamics;
    struct gc_equilibrium *at = simulation->equilibria;
    if (!(simulation->tags & (GC_BIT(GC_AT_MOST_ONE) | GC_BIT(GC_POSITIVE_ATTRACTOR))))
        return;
    for (size_t a = 1; a < simulation->equilibrium_count; a++) {
        for (size_t b = 0; b < a && !simulation->contradicted; b++) {
            double gap = gc_distance(dynamics->n, at[a].x, at[b].x);
            if (gap > doubt_of(&at[a], dynamics) + doubt_of(&at[b], dynamics))
                contradict(simulation,
                           gc_words("equilibria %zu and %zu are %.6g apart", b + 1, a + 1, gap));
        }
    }
}

/* Where no Lyapunov function is at hand. A claim about delays covers the delay 0. */
static void check_attraction(struct gc_simulation *simulation)
{
    const struct gc_dynamics *dynamics = &simulation->model.dynamics;
    struct gc_equilibrium *at = simulation->equilibria;
    if (!(simulation->tags & GC_BIT(GC_ASYMPTOTIC)) || simulation->saw_lyapunov ||
        simulation->equilibrium_count != 1 || at->reached > 0)
        return;
    double doubt = doubt_of(at, dynamics) + gc_blur(dynamics->n, at->x, finest);
    if (gc_look_at(dynamics, at->x, doubt) == GC_LOOKS_UNSTABLE)
        contradict(simulation, gc_words("the equilibrium has an unstable eigenvalue"));
}

static void check_enclosure(struct gc_simulation *simulation, size_t e)
{
    const struct gc_dynamics *dynamics = &simulation->model.dynamics;
    const struct gc_enclosed *box = &simulation->enclosed[e];
    double doubt =
        box->radius * sqrt((double)dynamics->n) + gc_blur(dynamics->n, box->centre, finest);
    if (!gc_may_rest_within(&simulation->model, box->centre, doubt))
        contradict(simulation, gc_words("the state is far from rest in box %zu", e + 1));
    if (gc_look_at(dynamics, box->centre, doubt) ==
        (box->stable ? GC_LOOKS_UNSTABLE : GC_LOOKS_STABLE))
        contradict(simulation, gc_words("the eigenvalues in box %zu are those of %s equilibrium",
                                        e + 1, box->stable ? "an unstable" : "a stable"));
}

void gc_check_fates(struct gc_simulation *simulation)
{
    check_uniqueness(simulation);
    check_attraction(simulation);
    for (size_t e = 0; e < simulation->enclosed_count && e < CHECKED_BOXES; e++)
        check_enclosure(simulation, e);
}
