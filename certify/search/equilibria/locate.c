/*
 * Starts for Newton's method. The end of a trajectory leads to a stable equilibrium, and its mean
 * to the centre of an oscillation. Saddles tend to lie between other equilibria. The search goes
 * on until so much work has brought nothing new, so its result does not depend on the clock.
 */
#include "certify/search/equilibria/steps.h"

#include "solvers/random.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SAME 1e-9       /* relative distance within which two roots are one */
#define CAPTURED 1e-2   /* and within which a trajectory is left to a known one */
#define SETTLED 1e-4    /* relative length of the step at which a trajectory ends */
#define LEAST_WORK 4e7  /* that is spent in vain, and at least that of PATIENT_FACTORS factors */
#define OFF_CENTRE 0.38 /* a share of a segment that no symmetry singles out */

enum { PATIENT_FACTORS = 60, TRAJECTORY_STEPS = 120, FLAT_SLACK = 16 };
enum { IF_SEVERAL = 5, IF_NONE = 20 }; /* times the patience, with so many roots known */

struct locator {
    struct gc_root_finder *finder;
    struct gc_listener listener;
    const struct gc_effort *effort;
    size_t n, count;
    double **root;
    size_t paired; /* the roots before this one have been tried with each other */
    double fruitful_work, patience;
    bool stopped;
    struct gc_random random;
    struct gc_pool pool;
};

static void locator_clear(struct locator *l)
{
    free(l->root);
    gc_pool_clear(&l->pool);
}

static bool goes_on(const struct locator *l)
{
    double patience = l->patience * (l->count == 0 ? IF_NONE : l->count > 1 ? IF_SEVERAL : 1);
    return !l->stopped && l->finder->work - l->fruitful_work < patience &&
           !gc_effort_expired(l->effort);
}

static void between(double *out, const double *a, const double *b, double share, size_t n)
{
    for (size_t i = 0; i < n; i++)
        out[i] = a[i] + share * (b[i] - a[i]);
}

/* Nothing is relatively near 0, so there the scale of the activations counts. */
static bool is_near(const struct locator *l, const double *x, const double *root, double share)
{
    double size = gc_distance(l->n, root, NULL);
    return gc_distance(l->n, x, root) <= share * (size > 0 ? size : l->finder->unit);
}

/* A multiple root is found only roughly, and a line of roots anywhere: all is at rest between. */
static bool is_known(struct locator *l, const double *x)
{
    GC_FREED double *inner = gc_reals(l->n, 0);
    for (size_t k = 0; k < l->count; k++) {
        between(inner, x, l->root[k], OFF_CENTRE, l->n);
        if (is_near(l, x, l->root[k], SAME) || gc_root_is_at_rest(l->finder, inner, FLAT_SLACK))
            return true;
    }
    return false;
}

static void try_start(struct locator *l, const double *start)
{
    GC_FREED double *x = memcpy(gc_reals(l->n, 0), start, l->n * sizeof *start);
    if (l->stopped || !gc_root_find(x, l->finder) || is_known(l, x))
        return;
    l->root = gc_grow(l->root, l->count, sizeof *l->root);
    l->root[l->count++] = memcpy(gc_pool_reals(&l->pool, l->n, 0), x, l->n * sizeof *x);
    l->stopped = !l->listener.found(l->listener.data, x);
    l->fruitful_work = l->finder->work;
}

static bool is_captured(const struct locator *l, const double *x)
{
    for (size_t k = 0; k < l->count; k++) {
        if (is_near(l, x, l->root[k], CAPTURED))
            return true;
    }
    return false;
}

/*
 * Euler's steps, of up to one time constant for each neuron, and halved when they overshoot. The
 * path need not be accurate: only its end and the mean of its second half are used.
 */
static void try_trajectory(struct locator *l, const double *start)
{
    const struct gc_dynamics *dynamics = l->finder->dynamics;
    size_t n = l->n;
    GC_FREED double *x = memcpy(gc_reals(n, 0), start, n * sizeof *start), *mean = gc_reals(n, 0);
    GC_FREED double *move = gc_reals(n, 0), *last = gc_reals(n, 0);
    double pace = 1, time = 0;
    bool settled = false;
    for (int step = 0; step < TRAJECTORY_STEPS && !settled; step++) {
        if (!gc_root_velocity(move, l->finder, x) || is_captured(l, x))
            return;
        double agreement = 0;
        for (size_t i = 0; i < n; i++) {
            move[i] *= dynamics->tau[i] / dynamics->leak[i];
            agreement += move[i] * last[i];
            last[i] = move[i];
        }
        pace = agreement < 0 ? pace / 2 : fmin(1, pace * 9 / 8);
        for (size_t i = 0; i < n; i++)
            x[i] += pace * move[i];
        if (step >= TRAJECTORY_STEPS / 2)
            between(mean, mean, x, pace / (time += pace), n);
        settled = gc_distance(n, move, NULL) <= SETTLED * gc_distance(n, x, NULL);
    }
    try_start(l, x);
    if (!settled && goes_on(l))
        try_start(l, mean);
}

static void try_pairs(struct locator *l)
{
    static const double shares[] = {0.5, 0.25, 0.75};
    GC_FREED double *x = gc_reals(l->n, 0);
    size_t last = l->paired++;
    for (size_t k = 0; k < last * GC_COUNT(shares) && k < PATIENT_FACTORS && goes_on(l); k++) {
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
}

void gc_locate_equilibria(struct gc_root_finder *finder, const double *start,
                          struct gc_listener listener, const struct gc_effort *effort)
{
    size_t n = finder->n;
    GC_SCOPED(locator) l = {finder, listener, effort, n, .random = {1}};
    GC_FREED double *x = gc_reals(n, 0);
    l.patience = fmax(LEAST_WORK, PATIENT_FACTORS * finder->factor_work);
    if (start && gc_distance(n, finder->at_zero, NULL) > 0)
        try_start(&l, start);
    try_start(&l, x);
    if (start) {
        try_start(&l, start);
        try_trajectory(&l, start);
    }
    try_trajectory(&l, x);
    for (size_t round = 0; goes_on(&l); round++) {
        draw_start(x, &l, round);
        try_trajectory(&l, x);
        if (l.paired < l.count)
            try_pairs(&l);
        if (l.count != 1 || finder->factor_work < TRAJECTORY_STEPS * finder->velocity_work / 20)
            try_start(&l, x);
        for (size_t i = 0; i < n; i++)
            x[i] = -x[i];
        if (goes_on(&l))
            try_trajectory(&l, x);
    }
}
