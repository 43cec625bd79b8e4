/*
 * Projected gradient ascent on the slopes S, for an eigenvalue of A + BSC of any kind. Each step
 * finds all eigenvectors, so the number of steps falls with the order. It starts from the greatest
 * slopes, from the corners of their range, and from inside it where the activation allows.
 */
#include "certify/search/instability/bifurcation.h"

#include "formats/real.h"
#include "solvers/random.h"

#include <cblas.h>
#include <complex.h>
#include <float.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

#define EVALUATIONS 20000 /* over the order to the power 3/2 */
#define MOST_EVALUATIONS 800
#define VALUES_SHARE 0.5 /* of an evaluation, that the eigenvalues alone cost */
#define FIRST_STEP                                                                                 \
    64 /* for the steepest slope, in widths of the range: so nearly all go to an end */
#define LAST_STEP 1e-3
#define SHORTER 0.51 /* so that one step takes only the steepest slope past the middle */
#define NOISE (64 * DBL_EPSILON) /* of an eigenvalue, relative to the largest */
#define FIRST_STRIDE 0.02        /* relative, in looking for a stable gain below an unstable one */
#define CROSSING_WIDTH 1e-10
#define IMPROVEMENT 1e-6 /* of the gain, that is worth recording */
#define HIGH_SHARE 0.65  /* of the slopes in a corner that is drawn */
#define KEPT_GROWTH 0.25 /* the share that fewer neurons must keep */

enum {
    LEAST_EVALUATIONS = 2,
    CROSSING_STEPS = 40,
    GREEDY_ORDER = 32,  /* up to which neurons are dropped one at a time */
    INSIDE_DECADES = 4, /* that the slopes of a start inside the range may span */
};

struct ascent {
    struct gc_bifurcation *best;
    const struct gc_loop *part;
    struct gc_slope_range range;
    bool discrete;
    int states, n;
    double *A, *B, *C; /* by columns */
    double *J, *SC, *real, *imaginary, *left, *right;
    double evaluations; /* that are left */
    struct gc_pool pool;
};

/* Slopes, and how near to instability they are at some gain. */
struct point {
    double *slope, *gradient;
    double growth; /* positive if an eigenvalue is unstable beyond doubt */
    double value;  /* what is ascended */
};

static void ascent_clear(struct ascent *a)
{
    gc_pool_clear(&a->pool);
}

static void take_loop(struct ascent *a, const struct gc_loop *loop)
{
    for (size_t i = 0, n = loop->n; i < n; i++) {
        a->A[i + i * n] = loop->discrete - loop->rate[i];
        a->B[i + i * n] = loop->rate[i];
        for (size_t k = loop->K.start[i]; k < loop->K.start[i + 1]; k++)
            a->C[i + loop->K.index[k] * n] = loop->K.value[k];
    }
}

/* Balances [A, B; kC, 0] as one matrix. */
static void take_system(struct ascent *a, const struct gc_network *network)
{
    GC_SCOPED(gc_lure) lure = {0};
    GC_SCOPED(gc_matrix) whole = {0};
    size_t states = (size_t)a->states;
    GC_FREED long *power = gc_workspace(states + (size_t)a->n, sizeof *power);
    gc_lure_of(&lure, network);
    gc_matrix_scale(&lure.C, &network->parameter[GC_GAIN], NULL);
    gc_matrix_init(&whole, states + (size_t)a->n);
    for (size_t i = 0; i < whole.columns; i++, gc_matrix_end_row(&whole)) {
        const struct gc_matrix *M = i < states ? &lure.A : &lure.C;
        size_t row = i < states ? i : i - states;
        for (size_t k = M->start[row]; k < M->start[row + 1]; k++)
            gc_matrix_push(&whole, M->index[k], &M->value[k]);
        for (size_t k = i < states ? lure.B.start[i] : 0; i < states && k < lure.B.start[i + 1];
             k++)
            gc_matrix_push(&whole, states + lure.B.index[k], &lure.B.value[k]);
    }
    gc_balancing_powers(power, &whole, &gc_ones);
    gc_balanced_dense(a->A, &lure.A, power, power, 0);
    gc_balanced_dense(a->B, &lure.B, power, power + states, 0);
    gc_balanced_dense(a->C, &lure.C, power + states, power, 0);
}

static struct ascent ascent_of(struct gc_bifurcation *best, const struct gc_loop *part,
                               double share)
{
    const struct gc_network *network = best->network;
    size_t states = part ? part->n : gc_state_length(network), n = part ? part->n : network->W.rows;
    struct ascent a = {
        best,        part,  gc_slope_range_of(network), GC_BIT(network->model) & GC_MAPS,
        (int)states, (int)n};
    double **square[] = {&a.A, &a.J, &a.left, &a.right}, **oblong[] = {&a.B, &a.C, &a.SC};
    for (size_t k = 0; k < GC_COUNT(square); k++)
        *square[k] = gc_pool_reals(&a.pool, states * states, 0);
    for (size_t k = 0; k < GC_COUNT(oblong); k++)
        *oblong[k] = gc_pool_reals(&a.pool, states * n, 0);
    a.real = gc_pool_reals(&a.pool, states, 0);
    a.imaginary = gc_pool_reals(&a.pool, states, 0);
    a.evaluations = fmin(EVALUATIONS / pow((double)states, 1.5), MOST_EVALUATIONS);
    a.evaluations = fmax(a.evaluations * share * best->patience, LEAST_EVALUATIONS);
    if (part)
        take_loop(&a, part);
    else
        take_system(&a, network);
    return a;
}

/* Finds the eigenvalues, and if asked the vectors. Returns the growth, or -INFINITY on a failure.
 */
static double solve(struct ascent *a, const double *slope, double gain, bool vectors)
{
    int states = a->states, n = a->n;
    char job = vectors ? 'V' : 'N';
    a->evaluations -= vectors ? 1 : VALUES_SHARE;
    for (size_t k = 0; k < (size_t)states * (size_t)n; k++)
        a->SC[k] = gain * slope[k % (size_t)n] * a->C[k];
    memcpy(a->J, a->A, (size_t)states * (size_t)states * sizeof *a->J);
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, states, states, n, 1, a->B, states,
                a->SC, n, 1, a->J, states);
    if (!isfinite(cblas_dasum(states * states, a->J, 1)) ||
        LAPACKE_dgeev(LAPACK_COL_MAJOR, job, job, states, a->J, states, a->real, a->imaginary,
                      a->left, states, a->right, states))
        return -INFINITY;
    double growth = -INFINITY, largest = 0;
    for (int k = 0; k < states; k++) {
        double modulus = hypot(a->real[k], a->imaginary[k]);
        growth = fmax(growth, a->discrete ? modulus - 1 : a->real[k]);
        largest = fmax(largest, modulus);
    }
    return growth - NOISE * largest;
}

/*
 * The value of an eigenvalue, and the factor whose product with a change of it has the change of
 * the value for its real part. By angle, it is minus the damping ratio of an oscillation: slow
 * neurons, whose eigenvalues are near the boundary at any slopes, then hide no faster one.
 */
static double value_of(double complex *factor, double complex eigenvalue, bool discrete,
                       bool by_angle)
{
    double complex z = discrete ? clog(eigenvalue) : eigenvalue;
    double size = cabs(z);
    *factor = by_angle ? 1 / size - creal(z) * conj(z) / (size * size * size) : 1;
    *factor /= discrete ? eigenvalue : 1;
    return by_angle ? creal(z) / size : creal(z);
}

/* The eigenvalue's derivative in s_i is gain (w*B)_i (Cx)_i / w*x, for its two vectors w and x. */
static void set_gradient(double *gradient, const struct ascent *a, int k, double complex factor)
{
    int states = a->states, n = a->n, parts = a->imaginary[k] != 0 ? 2 : 1;
    const double *w = a->left + (size_t)k * states, *x = a->right + (size_t)k * states;
    GC_FREED double *wB = gc_reals(4 * (size_t)n, 0);
    double *Cx = wB + 2 * (size_t)n;
    double complex wx = 0;
    cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, n, parts, states, 1, a->B, states, w,
                states, 0, wB, n);
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, parts, states, 1, a->C, n, x, states,
                0, Cx, n);
    for (int i = 0; i < states; i++)
        wx += parts == 2 ? CMPLX(w[i], -w[states + i]) * CMPLX(x[i], x[states + i]) : w[i] * x[i];
    factor *= conj(wx); /* only the gradient's direction matters */
    for (int i = 0; i < n; i++)
        gradient[i] = creal(factor * CMPLX(wB[i], -wB[n + i]) * CMPLX(Cx[i], Cx[n + i]));
}

static void evaluate(struct point *point, struct ascent *a, double gain, bool by_angle)
{
    point->growth = solve(a, point->slope, gain, true);
    point->value = -INFINITY;
    int leading = -1;
    double complex factor = 0, own;
    for (int k = 0; k < a->states && isfinite(point->growth); k++) {
        double value = value_of(&own, CMPLX(a->real[k], a->imaginary[k]), a->discrete, by_angle);
        if (a->imaginary[k] >= 0 && value > point->value) {
            point->value = value;
            leading = k;
            factor = own;
        }
    }
    memset(point->gradient, 0, (size_t)a->n * sizeof *point->gradient);
    if (leading >= 0)
        set_gradient(point->gradient, a, leading, factor);
}

/* Lowers the gain until unstable slopes are only just so, by the Illinois rule of false position.
 */
static double crossing(struct ascent *a, const double *slope, double gain, double growth)
{
    double low = gain, below = growth;
    for (double stride = FIRST_STRIDE; below > 0 && gain > GC_LEAST_GAIN; stride *= 4) {
        gain = low;
        growth = below;
        low = gain / (1 + stride);
        below = solve(a, slope, low, false);
    }
    for (int step = 0, side = 0; step < CROSSING_STEPS && below <= 0 && isfinite(below) &&
                                 gain - low > CROSSING_WIDTH * gain;
         step++) {
        double middle = low + (gain - low) * below / (below - growth);
        double found = solve(a, slope, middle, false);
        if (found > 0) {
            below /= side > 0 ? 2 : 1;
            gain = middle;
            growth = found;
        } else {
            growth /= side < 0 ? 2 : 1;
            low = middle;
            below = found;
        }
        side = found > 0 ? 1 : -1;
    }
    return gain;
}

/* Puts neurons to rest one at a time, while the rest stay clearly unstable. */
static void shrink(struct ascent *a, double *slope, double gain, double growth)
{
    double resting = gc_resting_slope(&a->range);
    for (int i = 0; i < a->n && a->n <= GREEDY_ORDER && a->states <= GREEDY_ORDER; i++) {
        double old = slope[i];
        slope[i] = resting;
        if (old != resting && solve(a, slope, gain, false) < KEPT_GROWTH * growth)
            slope[i] = old;
    }
}

/* A usable slope, which has few digits unless it is one of the named ones. */
static double snapped(const struct gc_slope_range *range, double slope)
{
    if (slope == 0 || !(slope > range->least && slope < range->unbroken))
        return gc_nearest_usable(range, slope);
    double unit = pow(10, floor(log10(fabs(slope))) + 1 - GC_SLOPE_DIGITS);
    return gc_nearest_usable(range, round(slope / unit) * unit);
}

/* Whether a step of this length moves any slope. */
static bool step_from(double *out, const struct point *here, const struct ascent *a, double length)
{
    double steepest = 0;
    bool moved = false;
    for (int i = 0; i < a->n; i++) {
        if (here->slope[i] != (here->gradient[i] > 0 ? a->range.most : a->range.least))
            steepest = fmax(steepest, fabs(here->gradient[i]));
    }
    for (int i = 0; i < a->n && steepest > 0 && isfinite(steepest); i++) {
        double change = length * (a->range.most - a->range.least) * here->gradient[i] / steepest;
        out[i] = snapped(&a->range, here->slope[i] + change);
        moved = moved || out[i] != here->slope[i];
    }
    return moved;
}

static bool may_go_on(const struct ascent *a)
{
    return a->evaluations > 0 && !gc_is_finished(a->best);
}

/* Evaluates just below the best gain. Unstable slopes are recorded, and lower that gain. */
static bool improves(struct point *point, struct ascent *a, bool by_angle)
{
    double gain = a->best->gain * (a->best->first ? 1 : 1 - IMPROVEMENT);
    evaluate(point, a, gain, by_angle);
    if (!(point->growth > 0))
        return false;
    if (a->best->first)
        shrink(a, point->slope, gain, point->growth);
    else
        gain = crossing(a, point->slope, gain, point->growth);
    gc_record(a->best, GC_ANY_EIGENVALUE, gain, a->part, point->slope, NULL);
    if (!gc_is_finished(a->best))
        evaluate(point, a, gain * (1 - IMPROVEMENT), by_angle);
    return true;
}

static void ascend(struct ascent *a, struct point here, struct point next, bool by_angle)
{
    improves(&here, a, by_angle);
    double length = FIRST_STEP;
    while (length > LAST_STEP && may_go_on(a) && step_from(next.slope, &here, a, length)) {
        if (improves(&next, a, by_angle) || next.value > here.value) {
            struct point old = here;
            here = next;
            next = old;
            length = fmin(2 * length, FIRST_STEP);
        } else {
            length *= length > 1 ? SHORTER * SHORTER : SHORTER;
        }
    }
}

/* Starts come in pairs, of which one ascends by angle. */
static void choose_start(double *slope, const struct ascent *a, struct gc_random *random, int pair)
{
    const struct gc_slope_range *range = &a->range;
    bool inside = pair % 2 == 0 && range->unbroken > range->least;
    double decades = INSIDE_DECADES * gc_random_uniform(random);
    for (int i = 0; i < a->n; i++) {
        double u = gc_random_uniform(random);
        slope[i] = pair == 0        ? range->most
                   : inside         ? snapped(range, range->most * pow(10, -decades * u))
                   : u < HIGH_SHARE ? range->most
                                    : range->least;
    }
}

double gc_growth_at_greatest_slopes(struct gc_bifurcation *best)
{
    GC_SCOPED(ascent) a = ascent_of(best, best->loop.n > 0 ? &best->loop : NULL, 1);
    GC_FREED double *slope = gc_reals((size_t)a.n, a.range.most);
    return solve(&a, slope, best->gain, false);
}

void gc_ascend_eigenvalue(struct gc_bifurcation *best, const struct gc_loop *part, double share)
{
    GC_SCOPED(ascent) a = ascent_of(best, part, share);
    struct gc_random random = {0};
    struct point points[2];
    for (int k = 0; k < 2; k++)
        points[k] = (struct point){gc_pool_reals(&a.pool, (size_t)a.n, 0),
                                   gc_pool_reals(&a.pool, (size_t)a.n, 0)};
    for (int start = 0; may_go_on(&a); start++) {
        choose_start(points[0].slope, &a, &random, start / 2);
        ascend(&a, points[0], points[1], start % 2);
    }
}
