/*
 * A few trajectories show whether a dear step could lead to a verdict: enclosing an equilibrium,
 * which takes dense tables however sparse the weights, or a large semidefinite program. The steps
 * are Heun's, so a stiff network runs out of them, and then nothing is concluded.
 */
#include "certify/search/one_input/narrowing.h"

#include "formats/real.h"
#include "solvers/random.h"

#include <cblas.h>
#include <math.h>

#define SPREAD 4        /* of the starts, in the argument of phi */
#define MOST_CHANGE 0.2 /* of the velocity within one step */
#define SETTLED 1e-7    /* a move in one time constant, relative to the unit; */
#define SAME 1e-4       /* the distance between two ends that count as one; */
#define FAR 1e15        /* and the size at which a state has diverged */
#define MOST_WORK 2e9   /* of one run, in multiplications */
enum { STARTS = 8, MOST_STEPS = 10000, CURVE_WORK = 80 };

struct rehearsal {
    struct gc_model_in_doubles model;
    const struct gc_effort *effort;
    double spread, unit; /* the second is the least change of a state that bends phi */
    double *first;       /* the end of the first run */
};

static void rehearsal_clear(struct rehearsal *r)
{
    gc_model_clear(&r->model);
    free(r->first);
}

static double largest(const double *x, size_t n)
{
    return fabs(x[cblas_idamax((int)n, x, 1)]);
}

/* Moves x, unless the step is too long, and sets the next length. `room` has 2n entries. */
static bool step(double *x, double *length, const double *velocity, double *room,
                 const struct gc_dynamics *dynamics)
{
    int n = (int)dynamics->n;
    double *trial = room, *next = room + n;
    if (dynamics->discrete) {
        cblas_daxpy(n, 1, velocity, 1, x, 1);
        return true;
    }
    cblas_dcopy(n, x, 1, trial, 1);
    cblas_daxpy(n, *length, velocity, 1, trial, 1);
    if (!gc_dynamics_velocity(next, dynamics, trial))
        return false;
    double change = gc_distance(n, next, velocity) / gc_distance(n, velocity, NULL) / MOST_CHANGE;
    for (int i = 0; i < n && change <= 1; i++)
        x[i] += *length * (velocity[i] + next[i]) / 2;
    *length /= fmax(1.2 * change, 0.5);
    return true;
}

static enum gc_fate run(double *x, const struct rehearsal *r)
{
    const struct gc_dynamics *dynamics = &r->model.dynamics;
    size_t n = dynamics->n;
    GC_FREED double *velocity = gc_reals(n, 0), *room = gc_reals(2 * n, 0);
    double length = MOST_CHANGE * r->model.fastest;
    double work = 2 * (gc_dynamics_products(dynamics) + CURVE_WORK * (double)n);
    for (int k = 0; k < fmin(MOST_STEPS, MOST_WORK / work) && !gc_effort_expired(r->effort); k++) {
        if (largest(x, n) > FAR * r->spread)
            return GC_DIVERGED;
        if (!gc_dynamics_velocity(velocity, dynamics, x))
            break;
        if (largest(velocity, n) * r->model.slowest <= SETTLED * r->unit)
            return GC_SETTLED;
        if (!step(x, &length, velocity, room, dynamics))
            break;
    }
    return GC_MOVING;
}

static bool rests_at_zero(const struct gc_dynamics *dynamics)
{
    GC_FREED double *zero = gc_reals(dynamics->n, 0), *velocity = gc_reals(dynamics->n, 0);
    return gc_dynamics_velocity(velocity, dynamics, zero) && largest(velocity, dynamics->n) == 0;
}

/* The first run that does not end where the others did is the last. */
static enum gc_outlook rehearse(struct rehearsal *r, const struct gc_certificate *certificate)
{
    struct gc_dynamics *dynamics = &r->model.dynamics;
    struct gc_reason unused;
    struct gc_random random = {1};
    if (!gc_model_init(&r->model, &certificate->network, false, &unused))
        return GC_NO_OUTLOOK;
    size_t n = dynamics->n;
    free(dynamics->input);
    dynamics->input = gc_vector_in_doubles(gc_input(&certificate->claim), dynamics->inputs);
    r->first = gc_reals(n, 0);
    r->unit = INFINITY;
    for (size_t i = 0; i < dynamics->W.n; i++) {
        double unit = dynamics->form == GC_EQUATION_FIELD ? 1 / dynamics->gain[i] : 1;
        r->spread = fmax(r->spread, SPREAD * unit);
        r->unit = fmin(r->unit, unit);
    }
    GC_FREED double *later = gc_reals(n, 0);
    for (int start = 0; start < STARTS; start++) {
        double *x = start == 0 ? r->first : later;
        for (size_t i = 0; i < n; i++) /* the second start lies opposite the first end */
            x[i] = start == 1 ? -r->first[i] : r->spread * (2 * gc_random_uniform(&random) - 1);
        enum gc_fate fate = run(x, r);
        if (fate != GC_SETTLED)
            return fate == GC_DIVERGED ? GC_DIVERGENCE : GC_NO_OUTLOOK;
        if (gc_distance(n, x, r->first) > SAME * r->unit * sqrt(n))
            return rests_at_zero(dynamics) ? GC_NO_OUTLOOK : GC_TWO_ATTRACTORS;
    }
    return GC_ONE_ATTRACTOR;
}

enum gc_outlook gc_rehearse(struct gc_intervals *arguments, const struct gc_search *search,
                            const struct gc_certificate *certificate)
{
    GC_SCOPED(rehearsal) r = {.effort = &search->effort};
    const struct gc_dynamics *dynamics = &r.model.dynamics;
    enum gc_outlook outlook = rehearse(&r, certificate);
    if (outlook != GC_ONE_ATTRACTOR || !arguments)
        return outlook;
    GC_FREED double *drive = gc_reals(dynamics->n, 0);
    const double *y = dynamics->form == GC_EQUATION_FIELD ? r.first : drive;
    gc_dynamics_drive(drive, dynamics, r.first);
    *arguments = gc_intervals_new(dynamics->n);
    for (size_t i = 0; i < dynamics->n; i++)
        arguments->at[i].low = arguments->at[i].high = gc_number_of_double(y[i]);
    return outlook;
}
