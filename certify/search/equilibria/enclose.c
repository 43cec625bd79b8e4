/*
 * From an equilibrium in doubles to its proof. The radii balance the Jacobian, and are so small
 * that the slopes hardly change on the box. The centre must be closer still, which takes Newton
 * steps on the exact imbalance. After a failure the box shrinks, and takes the shape of the form.
 */
#include "certify/search/equilibria/steps.h"

#include "formats/real.h"

#include <cblas.h>
#include <float.h>
#include <lapacke.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LAST_STEP 0.1    /* of the centre, in radii: the next would be 2^-50 of that or so */
#define KINK_DELTA 1e-9  /* relative to J: a greater one is due to a jump of the slope */
#define LEAST_GAP 1e-10  /* an eigenvalue nearer to the boundary is reported as on it */
#define LIKELY_NOISE 0.1 /* a share of the root finder's bound on rounding errors */

#define ROOM 4.0        /* another verifier's delta and epsilon may be so many times ours; */
#define KINK_ROOM 1.125 /* or its delta only this, where a slope may jump */

enum { SHALLOW_DEPTH = 24, SHALLOW_PRECISION = 62 };
enum { CENTRE_BITS = 60, GUARD_BITS = 16, MOST_REFINEMENTS = 40 }; /* the bits below a radius */
static const long depths[] = {44, 100, 200}; /* the bits from the scale of the state to a radius */

struct attempt {
    struct gc_precision precision;
    struct gc_root_finder *finder;
    const struct gc_system *system;
    struct gc_enclosed_equilibrium *out;
    long *shape; /* the exponents of the radii, up to a constant */
    bool factored;
};

void gc_enclosed_equilibrium_clear(struct gc_enclosed_equilibrium *enclosed)
{
    gc_state_box_clear(&enclosed->box);
    free(enclosed->P);
    free(enclosed->escape);
    *enclosed = (struct gc_enclosed_equilibrium){0};
}

/* Sets the shape, and J to the Jacobian of F in the coordinates of such a box, by columns. */
static void balance(struct attempt *a, double *J, const double *x)
{
    int n = (int)a->finder->n, first, last;
    GC_FREED double *scale = gc_reals(a->finder->n, 1);
    gc_jacobian_move(&a->finder->J, x);
    gc_jacobian_dense(J, &a->finder->J);
    for (size_t i = 0, order = a->finder->n; i < order; i++)
        cblas_dswap((int)i, J + i, n, J + i * order, 1);
    LAPACKE_dgebal(LAPACK_COL_MAJOR, 'S', n, J, n, &first, &last, scale);
    for (size_t i = 0; i < a->finder->n; i++) {
        a->shape[i] = ilogb(scale[i]);
        J[i * n + i] += a->system->discrete;
    }
}

/* Sets the radii and the precision, and returns the greatest exponent. */
static long size_box(struct attempt *a, const double *x, long depth)
{
    struct gc_state_box *box = &a->out->box;
    size_t n = a->finder->n;
    double size = fabs(x[cblas_idamax((int)n, x, 1)]), unit = a->finder->unit;
    long top = ilogb(size > 0 ? fmin(size, unit) : unit) - depth, most = LONG_MIN, least = LONG_MAX;
    for (size_t i = 0; i < n; i++) {
        most = a->shape[i] > most ? a->shape[i] : most;
        least = a->shape[i] < least ? a->shape[i] : least;
    }
    gc_vector_clear(&box->radius);
    for (size_t i = 0; i < n; i++) {
        box->exponent[i] = a->shape[i] - most + top;
        struct gc_number radius = gc_number_ldexp(1, box->exponent[i]);
        gc_vector_push(&box->radius, &radius);
    }
    long bits = ilogb(fmax(size, unit)) - (least - most + top) + CENTRE_BITS + GUARD_BITS;
    a->out->precision = a->precision.bits = bits < GC_MOST_PRECISION ? bits : GC_MOST_PRECISION;
    return top;
}

/* Takes one Newton step, in units of 2^top. Returns its length in radii. */
static double refine(struct attempt *a, long top)
{
    struct gc_state_box *box = &a->out->box;
    size_t n = a->finder->n;
    GC_SCOPED(gc_intervals) imbalance = {0};
    GC_SCOPED(gc_integers) z = gc_integers_new(1);
    GC_FREED double *step = gc_reals(n, 0);
    gc_enclose_imbalance(&a->precision, &imbalance, a->system, &box->centre);
    for (size_t i = 0; i < n; i++) {
        gc_number_add(&imbalance.at[i].low, &imbalance.at[i].high);
        step[i] = gc_number_to_double(&imbalance.at[i].low, -top - 1);
    }
    gc_root_solve(step, a->finder);
    if (!isfinite(cblas_dasum((int)n, step, 1)))
        return INFINITY;
    double longest = 0;
    for (size_t i = 0; i < n; i++) {
        struct gc_number move = gc_number_ldexp(step[i], top), *centre = &box->centre.at[i];
        struct gc_number half = gc_number_ldexp(0.5, box->exponent[i] - CENTRE_BITS);
        gc_number_subtract(centre, &move);
        gc_number_add(centre, &half);
        gc_number_floor(*z.at, centre, CENTRE_BITS - box->exponent[i]);
        gc_number_set_mpz(centre, *z.at);
        gc_number_shift(centre, box->exponent[i] - CENTRE_BITS, 0);
        longest = fmax(longest, scalbln(fabs(step[i]), top - box->exponent[i]));
    }
    return longest;
}

/* Ends with the first step that is shorter than `last` radii, or that has not halved. */
static void refine_centre(struct attempt *a, long top, double last)
{
    double before = INFINITY;
    for (int count = 0; a->factored && count < MOST_REFINEMENTS; count++) {
        double length = refine(a, top);
        if (length < last || !(length < before / 2))
            return;
        before = length;
    }
}

/* The entries times a power of two, rounded to integers that the verifier takes. */
static int64_t *to_integers(const double *x, size_t count)
{
    int64_t *whole = gc_workspace(count, sizeof *whole);
    double scale = ldexp(1, GC_FORM_BITS - 1 - ilogb(x[cblas_idamax((int)count, x, 1)]));
    for (size_t k = 0; k < count; k++)
        whole[k] = (int64_t)(x[k] * scale);
    return whole;
}

static void round_form(struct gc_enclosed_equilibrium *out, const struct gc_decreasing_form *form,
                       size_t n)
{
    free(out->P);
    free(out->escape);
    out->P = to_integers(form->P, n * n);
    out->escape = form->escape ? to_integers(form->escape, n) : NULL;
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < i; j++)
            out->P[j * n + i] = out->P[i * n + j];
    }
}

static bool is_smooth(const struct gc_system *system)
{
    return GC_BIT(system->network->activation) & (GC_SIGMOID | GC_DIPPING);
}

/* Whether the rounded form proves the equilibrium, with room for another verifier's rounding. */
static bool check_form(struct attempt *a, struct gc_linearisation *linear)
{
    const struct gc_enclosed_equilibrium *out = a->out;
    struct gc_number room = gc_number_of_double(ROOM), at_kink = gc_number_of_double(KINK_ROOM);
    GC_FREED int64_t *none = gc_workspace(linear->n, sizeof *none);
    gc_number_multiply(&linear->delta, &linear->delta, is_smooth(a->system) ? &room : &at_kink);
    gc_number_multiply(&linear->epsilon, &linear->epsilon, &room);
    return gc_check_decrease(a->precision.check, linear, out->P) &&
           gc_check_inertia(a->precision.check, out->P, out->escape ? out->escape : none,
                            linear->n);
}

/* About epsilon, for a centre in doubles: the velocity as computed, and its likely error. */
static double likely_epsilon(const struct attempt *a, const double *x)
{
    GC_FREED double *velocity = gc_reals(a->finder->n, 0);
    double sum = 0;
    gc_root_velocity(velocity, a->finder, x);
    for (size_t i = 0; i < a->finder->n; i++)
        sum += scalbln(fabs(velocity[i]) + LIKELY_NOISE * a->finder->noise[i],
                       -a->out->box.exponent[i]);
    return sum;
}

/*
 * A proof that is only estimated to pass, which saves repeating the verifier's work. Where the form
 * is well conditioned, a wider box even spares the exact Newton step, and one word is precise
 * enough.
 */
static bool estimate(struct attempt *a, const double *J, const double *x)
{
    const struct gc_root_finder *finder = a->finder;
    int n = (int)finder->n;
    GC_SCOPED(gc_decreasing_form) form = {0};
    bool discrete = a->system->discrete;
    if (!a->factored || !((discrete && gc_sum_decreasing_form(&form, J, finder->n)) ||
                          gc_find_decreasing_form(&form, J, finder->n, discrete)))
        return false;
    double j = LAPACKE_dlange(LAPACK_COL_MAJOR, 'I', n, n, J, n);
    double allowed = form.decrease / ROOM / LAPACKE_dlange(LAPACK_COL_MAJOR, '1', n, n, form.P, n) /
                     (discrete ? 1 + 2 * j : 1);
    double bending = 3 * j * sqrt(n) / finder->unit; /* about delta, over the greatest radius */
    long top = size_box(a, x, SHALLOW_DEPTH);
    a->out->precision = SHALLOW_PRECISION;
    if (likely_epsilon(a, x) + scalbln(bending, top) > allowed) {
        top = size_box(a, x, depths[0]);
        double error = scalbln(bending, top) + j * n * DBL_EPSILON;
        if (error > allowed)
            return false;
        refine_centre(a, top, LAST_STEP * sqrt(allowed / error)); /* s radii leave s^2 error */
    }
    round_form(a->out, &form, finder->n);
    return true;
}

static enum gc_obstacle prove(struct attempt *a)
{
    size_t n = a->finder->n;
    GC_SCOPED(gc_linearisation) linear = {0};
    GC_SCOPED(gc_decreasing_form) form = {0};
    GC_FREED double *J = gc_reals(n * n, 0);
    if (!gc_linearise(&a->precision, &linear, a->system, &a->out->box))
        return GC_TOO_SENSITIVE;
    double quantum = scalbln(1, -linear.shift);
    for (size_t k = 0; k < n * n; k++)
        J[k] = (double)linear.entry[k] * quantum;
    bool solved = gc_find_decreasing_form(&form, J, n, linear.discrete);
    if (solved)
        round_form(a->out, &form, n);
    if (solved && check_form(a, &linear))
        return GC_NO_OBSTACLE;
    for (size_t i = 0; solved && i < n; i++)
        a->shape[i] -= form.P[i * n + i] != 0 ? ilogb(form.P[i * n + i]) / 2 : 0;
    double size = fabs(J[cblas_idamax((int)(n * n), J, 1)]) + linear.discrete;
    double jump = KINK_DELTA * size + (double)n * DBL_MIN; /* even J = 0 is charged for rounding */
    if (!is_smooth(a->system) && gc_number_to_double(&linear.delta, 0) > jump)
        return GC_ON_A_KINK;
    return form.gap < LEAST_GAP || !a->factored ? GC_NOT_HYPERBOLIC : GC_TOO_SENSITIVE;
}

enum gc_obstacle gc_enclose_equilibrium(struct gc_check *check, struct gc_enclosed_equilibrium *out,
                                        struct gc_root_finder *finder,
                                        const struct gc_system *system, const double *x, bool hasty)
{
    size_t n = finder->n;
    GC_FREED long *shape = gc_workspace(n, sizeof *shape);
    struct attempt a = {{check}, finder, system, out, shape, gc_root_factor(finder, x)};
    out->box.exponent = gc_workspace(n, sizeof *out->box.exponent);
    for (size_t i = 0; i < n; i++) {
        struct gc_number entry = gc_number_of_double(x[i]);
        gc_vector_push(&out->box.centre, &entry);
    }
    GC_FREED double *J = gc_reals(n * n, 0);
    balance(&a, J, x);
    if (hasty && is_smooth(system) && estimate(&a, J, x))
        return GC_NO_OBSTACLE;
    enum gc_obstacle obstacle = GC_TOO_SENSITIVE;
    for (size_t k = 0; k < GC_COUNT(depths) && obstacle && !check->over_limit; k++) {
        long top = size_box(&a, x, depths[k]);
        if (out->precision == GC_MOST_PRECISION)
            break;
        refine_centre(&a, top, LAST_STEP);
        obstacle = prove(&a);
    }
    return obstacle;
}
