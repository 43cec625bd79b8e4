/*
 * Starts for Newton's method. The end of a trajectory leads to a stable equilibrium, and its mean
 * to the centre of an oscillation. Saddles tend to lie between other equilibria. The search goes
 * on until so much work has brought nothing new, so its result does not depend on the clock.
 */
#include "certify/search/equilibria/steps.h"

#include "solvers/random.h"

#include <cblas.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SAME 1e-9        /* relative distance within which two roots are one */
#define CAPTURED 1e-2    /* and within which a trajectory is left to a known one */
#define FALLING 0.25     /* or the share of its distance that is left after one leg */
#define SETTLED 1e-4     /* relative length of the step at which a trajectory ends */
#define QUICKENING 1.125 /* of a step that has not overshot */
#define LEAST_WORK 2e7   /* that is spent in vain, and at least that of PATIENT_FACTORS factors */
#define MOST_EXTRA 1e10  /* that IF_INTRICATE and IF_NONE may add to it: a few seconds */
#define OFF_CENTRE 0.38  /* a share of a segment that no symmetry singles out */

enum { PATIENT_FACTORS = 16, FLAT_SLACK = 16, SEPARATION_WORK = 16 };
enum { IF_INTRICATE = 20, IF_NONE = 100 }; /* times that patience; the second with no root known */
enum { RUNNERS = 96, FIRST_LEG = 10, RACE_STEPS = 320, LONGEST_LEG = 4096, NEWTON_STARTS = 16 };

struct locator {
    struct gc_root_finder *finder;
    struct gc_listener listener;
    const struct gc_effort *effort;
    size_t n, count;
    double **root;
    size_t paired; /* the roots before this one have been tried with each other */
    double fruitful_work, patience;
    bool intricate; /* there are several roots, or a trajectory has led to none; or as asked */
    bool stopped;
    struct gc_random random;
    struct gc_pool pool;
};

static void locator_clear(struct locator *l)
{
    free(l->root);
    gc_pool_clear(&l->pool);
}

static bool is_over(const struct locator *l)
{
    return l->stopped || gc_effort_expired(l->effort);
}

static bool goes_on(const struct locator *l)
{
    double times = l->count == 0 ? IF_NONE : l->intricate ? IF_INTRICATE : 1;
    double patience = fmin(times * l->patience, l->patience + MOST_EXTRA);
    return !is_over(l) && l->finder->work - l->fruitful_work < patience;
}

static void between(double *out, const double *a, const double *b, double share, size_t n)
{
    for (size_t i = 0; i < n; i++)
        out[i] = a[i] + share * (b[i] - a[i]);
}

/* The relative distance from root k. Nothing is relatively near 0, so there the unit counts. */
static double separation(struct locator *l, const double *x, size_t k)
{
    double size = gc_distance(l->n, l->root[k], NULL);
    l->finder->work += SEPARATION_WORK * (double)l->n;
    return gc_distance(l->n, x, l->root[k]) / (size > 0 ? size : l->finder->unit);
}

/* A multiple root is found only roughly, and a line of roots anywhere: all is at rest between. */
static bool is_known(struct locator *l, const double *x)
{
    GC_FREED double *inner = gc_reals(l->n, 0);
    for (size_t k = 0; k < l->count; k++) {
        between(inner, x, l->root[k], OFF_CENTRE, l->n);
        if (separation(l, x, k) <= SAME || gc_root_is_at_rest(l->finder, inner, FLAT_SLACK))
            return true;
    }
    return false;
}

/* Whether Newton's method converges from here, to a new root or a known one. */
static bool try_start(struct locator *l, const double *start)
{
    GC_FREED double *x = memcpy(gc_reals(l->n, 0), start, l->n * sizeof *start);
    if (is_over(l) || !gc_root_find(x, l->finder))
        return false;
    if (is_known(l, x))
        return true;
    l->root = gc_grow(l->root, l->count, sizeof *l->root);
    l->root[l->count++] = memcpy(gc_pool_reals(&l->pool, l->n, 0), x, l->n * sizeof *x);
    l->stopped = !l->listener.found(l->listener.data, x);
    l->intricate |= l->count > 1;
    l->fruitful_work = l->finder->work;
    return true;
}

/* A trajectory. It need not be accurate: only its end, and the mean of its last leg, are used. */
struct runner {
    double *x, *mean, *move;
    double pace;
    double novelty; /* its relative distance from the nearest known root; negative once it is out */
};

static double novelty(struct locator *l, const double *x)
{
    double least = INFINITY;
    for (size_t k = 0; k < l->count; k++)
        least = fmin(least, separation(l, x, k));
    return least;
}

/* Euler's steps, of up to one time constant for each neuron, and halved when they overshoot. */
static void run_leg(struct locator *l, struct runner *r, int steps)
{
    const struct gc_dynamics *dynamics = l->finder->dynamics;
    size_t n = l->n;
    GC_FREED double *velocity = gc_reals(n, 0);
    double time = 0, before = novelty(l, r->x);
    r->novelty = -1;
    for (int step = 0; step < steps; step++) {
        if (!gc_root_velocity(velocity, l->finder, r->x))
            return;
        double agreement = 0;
        for (size_t i = 0; i < n; i++) {
            double move = velocity[i] * dynamics->tau[i] / dynamics->leak[i];
            agreement += move * r->move[i];
            r->move[i] = move;
        }
        r->pace = agreement < 0 ? r->pace / 2 : fmin(1, r->pace * QUICKENING);
        cblas_daxpy((int)n, r->pace, r->move, 1, r->x, 1);
        between(r->mean, r->mean, r->x, r->pace / (time += r->pace), n);
    }
    double distance = novelty(l, r->x);
    if (distance < CAPTURED || distance < fmin(1, before) * FALLING)
        return;
    if (gc_distance(n, r->move, NULL) <= SETTLED * gc_distance(n, r->x, NULL))
        try_start(l, r->x);
    else
        r->novelty = distance;
}

/* A slow trajectory may need implicit steps, or further legs, before Newton's method converges. */
static void finish(struct locator *l, struct runner *r)
{
    for (int leg = RACE_STEPS; r->novelty > 0 && novelty(l, r->x) >= CAPTURED; leg *= 2) {
        if (try_start(l, r->x) || (try_start(l, r->mean) && novelty(l, r->mean) < CAPTURED))
            return;
        l->intricate = true;
        if (goes_on(l) && gc_root_settle(r->x, l->finder) && try_start(l, r->x))
            return;
        if (leg > LONGEST_LEG || !goes_on(l))
            return;
        run_leg(l, r, leg);
    }
}

static int by_novelty(const void *a, const void *b)
{
    const struct runner *r = a, *s = b;
    return r->novelty != s->novelty ? (r->novelty < s->novelty ? 1 : -1) : r->x > s->x ? 1 : -1;
}

/*
 * Successive halving: after each leg, only the half that is furthest from the known roots runs on,
 * for as long again. So a basin with a few percent of the starts is found for a few trajectories.
 */
static void race(struct locator *l, const double *starts, size_t count)
{
    size_t n = l->n;
    GC_FREED struct runner *runner = gc_workspace(count, sizeof *runner);
    GC_FREED double *room = gc_reals(3 * n * count, 0);
    for (size_t k = 0; k < count; k++) {
        double *x = memcpy(room + 3 * n * k, starts + n * k, n * sizeof *starts);
        runner[k] = (struct runner){x, x + n, x + 2 * n, .pace = 1};
    }
    for (int steps = 0, leg = FIRST_LEG; steps < RACE_STEPS; steps += leg, leg = steps) {
        for (size_t k = 0; k < count && !is_over(l); k++)
            run_leg(l, &runner[k], leg);
        qsort(runner, count, sizeof *runner, by_novelty);
        size_t kept = (count + 1) / 2;
        for (count = 0; count < kept && runner[count].novelty > 0;)
            count++;
    }
    for (size_t k = 0; k < count; k++)
        finish(l, &runner[k]);
}

static void try_pairs(struct locator *l)
{
    static const double shares[] = {0.5, 0.25, 0.75};
    GC_FREED double *x = gc_reals(l->n, 0);
    size_t last = l->paired++;
    for (size_t k = 0; k < last * GC_COUNT(shares) && k < NEWTON_STARTS && goes_on(l); k++) {
        between(x, l->root[last], l->root[k % last], shares[k / last], l->n);
        try_start(l, x);
    }
}

/* The entries are about as large as those of a known root, or as the first move from 0. */
static void draw_start(double *x, struct locator *l, size_t round)
{
    static const double spreads[] = {2, 8, 0.5, 32, 1};
    const struct gc_root_finder *finder = l->finder;
    const struct gc_dynamics *dynamics = finder->dynamics;
    for (size_t i = 0; i < l->n; i++)
        x[i] = l->count ? l->root[gc_random_bits(&l->random) % l->count][i]
                        : finder->at_zero[i] * dynamics->tau[i] / dynamics->leak[i];
    double size = fmax(gc_distance(l->n, x, NULL) / sqrt(l->n), finder->unit);
    for (size_t i = 0; i < l->n; i++) {
        double own = round % 3 == 2 ? fabs(x[i]) + finder->unit : size;
        x[i] = spreads[round % GC_COUNT(spreads)] * own * (2 * gc_random_uniform(&l->random) - 1);
    }
    gc_root_confine(x, finder);
}

void gc_locate_equilibria(struct gc_root_finder *finder, const double *start,
                          struct gc_listener listener, const struct gc_effort *effort,
                          bool thorough)
{
    size_t n = finder->n;
    GC_SCOPED(locator) l = {finder, listener, effort, n, .intricate = thorough, .random = {1}};
    GC_FREED double *x = gc_reals(RUNNERS * n, 0);
    l.patience = fmax(LEAST_WORK, PATIENT_FACTORS * finder->factor_work);
    try_start(&l, x);
    race(&l, x, 1);
    if (start) {
        try_start(&l, start);
        race(&l, start, 1);
    }
    for (size_t round = 0; round == 0 || goes_on(&l); round++) {
        for (size_t k = 0; k < RUNNERS; k++)
            draw_start(x + k * n, &l, round);
        race(&l, x, RUNNERS);
        for (size_t k = 0; k < NEWTON_STARTS && goes_on(&l); k++) {
            if (l.paired < l.count)
                try_pairs(&l);
            try_start(&l, x + k * n);
        }
    }
}
