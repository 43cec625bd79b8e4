/* The vector of a fold or flip: from rough slopes to an eigenvector, to few neurons, to decimals.
 */
#include "certify/search/instability/bifurcation.h"

#include "certify/search/common/scaled_component.h"
#include "formats/real.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define NOISE (16 * DBL_EPSILON) /* of an entry of Kv, relative to the size of its terms */
#define FINE_RESIDUAL 1e-12
#define RESIDUAL_SHARE 1e-3 /* of the distance from the gain of interest, for a first find */
#define VISITS 5e7          /* to entries of K, that the power steps on one vector may make */
#define KEPT_SLACK 0.25     /* the share that a vector on fewer neurons keeps, */
#define AMPLE_SLACK 0.2     /* of a slack that counts as no more than this */
#define LIFT 0.125          /* of the slack, by which a least slope above 0 is raised */
#define NEGLIGIBLE 1e-4     /* of the largest entry */

enum {
    ROUND = 10, /* power steps between two looks at the vector */
    LEAST_STEPS = 60,
    MOST_STEPS = 2000,
    SHRINKING_STEPS = 40,
    TRIM_SWEEPS = 30,
    GREEDY_ORDER = 32, /* up to which neurons are dropped one at a time */
};

static double *copy_of(const double *x, size_t n)
{
    return memcpy(gc_reals(n, 0), x, n * sizeof *x);
}

static double dot(const double *x, const double *y, size_t n)
{
    double sum = 0;
    for (size_t i = 0; i < n; i++)
        sum += x[i] * y[i];
    return sum;
}

/* Adding v to its image, at the same length, damps the eigenvalues that are not positive. */
struct gc_eigenvalue gc_power_steps(double *v, const struct gc_sparse *K, const double *slope,
                                    size_t steps, double residual)
{
    size_t n = K->n;
    GC_FREED double *y = gc_reals(n, 0);
    struct gc_eigenvalue found = {0, INFINITY};
    for (size_t step = 0; step < steps && found.residual > residual; step++) {
        gc_sparse_multiply(y, K, v, 1);
        for (size_t i = 0; i < n; i++)
            y[i] *= slope[i];
        double length = sqrt(dot(v, v, n)), image = sqrt(dot(y, y, n)), squares = 0;
        if (!(image > 0 && isfinite(image)))
            return (struct gc_eigenvalue){0, INFINITY};
        found.value = dot(v, y, n) / (length * length);
        for (size_t i = 0; i < n; i++) {
            double error = y[i] - found.value * v[i];
            squares += error * error;
            v[i] = (v[i] / length + y[i] / image) / 2;
        }
        found.residual = sqrt(squares) / image;
    }
    return found;
}

static size_t affordable_steps(const struct gc_loop *loop)
{
    return (size_t)fmin(fmax(VISITS / (double)(loop->K.start[loop->n] + 1), LEAST_STEPS),
                        MOST_STEPS);
}

/* The least gain at which row i passes the verifier's test, if it passes at this one; or INFINITY.
 */
static double row_gain(const double *v, const struct gc_loop *loop, size_t i, double gain)
{
    const struct gc_sparse *K = &loop->K;
    const struct gc_slope_range *range = &loop->range;
    double y = 0, size = 0;
    if (v[i] == 0 && range->least <= 0)
        return 0;
    for (size_t k = K->start[i]; k < K->start[i + 1]; k++) {
        double term = K->value[k] * v[K->index[k]];
        y += term;
        size += fabs(term);
    }
    if (v[i] == 0 && size == 0)
        return 0;
    double slope = (y > 0) == (v[i] > 0) ? range->most : fmax(-range->least, 0);
    double most = slope * (fabs(y) - NOISE * size), least = range->least * (fabs(y) + NOISE * size);
    return gain * least < fabs(v[i]) && fabs(v[i]) < gain * most ? fabs(v[i]) / most : INFINITY;
}

static bool passes(const double *v, const struct gc_loop *loop, double gain)
{
    for (size_t i = 0; i < loop->n; i++) {
        if (isinf(row_gain(v, loop, i, gain)))
            return false;
    }
    return true;
}

/* Zeroes entries of v until it passes. Returns the least gain at which it does, or INFINITY. */
static double trim(double *v, const struct gc_loop *loop, double gain)
{
    double needed = INFINITY;
    for (int sweep = 0; sweep < TRIM_SWEEPS && isinf(needed); sweep++) {
        needed = 0;
        for (size_t i = 0; i < loop->n; i++) {
            double least = row_gain(v, loop, i, gain);
            needed = fmax(needed, least);
            v[i] = isinf(least) ? 0 : v[i];
        }
    }
    return needed > 0 ? needed : INFINITY;
}

/* Records what is left of v at this gain, if anything is. */
static bool record_trimmed(struct gc_bifurcation *best, enum gc_bifurcation_kind kind,
                           const struct gc_loop *part, const double *slope, const double *v,
                           double gain)
{
    GC_FREED double *trimmed = copy_of(v, part->n), *kept = copy_of(slope, part->n);
    double needed = trim(trimmed, part, gain);
    if (!isfinite(needed))
        return false;
    for (size_t i = 0; i < part->n; i++)
        kept[i] = trimmed[i] != 0 ? kept[i] : 0;
    gc_record(best, kind, needed, part, kept, trimmed);
    return true;
}

/* Takes at most so many power steps, and records the vector if it needs less than `gain`. */
static bool settle(struct gc_bifurcation *best, enum gc_bifurcation_kind kind,
                   const struct gc_loop *part, const double *slope, double *v, double gain,
                   size_t steps)
{
    struct gc_eigenvalue found = {0, INFINITY};
    double enough = FINE_RESIDUAL;
    for (size_t step = 0; step < steps && found.residual > enough; step += ROUND) {
        found = gc_power_steps(v, &part->K, slope, ROUND, FINE_RESIDUAL);
        double excess = found.value * gain - 1;
        if (best->first || excess < 0)
            enough = fmax(RESIDUAL_SHARE * fmin(fabs(excess), 1), FINE_RESIDUAL);
    }
    if (!(found.value * gain > 1))
        return false;
    if (part->range.least > 0) { /* its vector is made later, for the gain in question */
        bool converged = found.residual <= fmax(enough, NEGLIGIBLE * NEGLIGIBLE);
        if (converged)
            gc_record(best, kind, 1 / found.value, part, slope, v);
        return converged;
    }
    double slack = fmax(found.residual, FINE_RESIDUAL);
    while ((slack *= 10) < 1) {
        double near = (1 + slack) / found.value;
        if (near < gain && record_trimmed(best, kind, part, slope, v, near))
            return true;
    }
    return record_trimmed(best, kind, part, slope, v, gain);
}

/* The same on some rows alone. */
static bool settle_on(struct gc_bifurcation *best, enum gc_bifurcation_kind kind,
                      const struct gc_loop *part, const struct gc_indices *rows,
                      const double *slope, const double *v, double gain, size_t steps)
{
    GC_SCOPED(gc_loop) active = gc_loop_select(part, rows);
    GC_FREED double *s = gc_reals(rows->n, 0), *x = gc_reals(rows->n, 0);
    for (size_t p = 0; p < rows->n; p++) {
        s[p] = slope[rows->at[p]];
        x[p] = v[rows->at[p]];
    }
    return rows->n > 0 &&
           settle(best, kind, &active, s, x, gain, steps ? steps : affordable_steps(&active));
}

void gc_try_vector(struct gc_bifurcation *best, enum gc_bifurcation_kind kind,
                   const struct gc_loop *part, const double *slope, const double *v)
{
    GC_SCOPED(gc_indices) rows = gc_largest_rows(slope, part->n, part->n);
    settle_on(best, kind, part, &rows, slope, v, best->gain, 0);
}

/* The loop on the neurons that take part in the best vector, and that vector and its slopes. */
struct support {
    struct gc_loop loop;
    double *slope, *v;
};

static struct support support_of(const struct gc_bifurcation *best)
{
    GC_SCOPED(gc_indices) rows = gc_largest_rows(best->slope, best->loop.n, best->loop.n);
    struct support s = {gc_loop_select(&best->loop, &rows)};
    s.slope = gc_pool_reals(&s.loop.pool, rows.n, 0);
    s.v = gc_pool_reals(&s.loop.pool, rows.n, 0);
    for (size_t p = 0; p < rows.n; p++) {
        s.slope[p] = best->slope[rows.at[p]];
        s.v[p] = best->v[rows.at[p]];
    }
    if (best->kind == GC_FLIP)
        gc_loop_flip(&s.loop);
    return s;
}

static void support_clear(struct support *s)
{
    gc_loop_clear(&s->loop);
}

/* Tries the largest 1, 2, 4, ... entries, and then all entries but one. */
static bool shrink_once(struct gc_bifurcation *best, double gain)
{
    GC_SCOPED(support) s = support_of(best);
    size_t n = s.loop.n;
    for (size_t count = 1; 2 * count <= n; count *= 2) {
        GC_SCOPED(gc_indices) rows = gc_largest_rows(s.v, n, count);
        if (settle_on(best, best->kind, &s.loop, &rows, s.slope, s.v, gain, SHRINKING_STEPS))
            return true;
    }
    for (size_t dropped = 0; dropped < n && n <= GREEDY_ORDER; dropped++) {
        GC_SCOPED(gc_indices) rows = {0};
        for (size_t i = 0; i < n; i++) {
            if (i != dropped)
                gc_indices_push(&rows, i);
        }
        if (settle_on(best, best->kind, &s.loop, &rows, s.slope, s.v, gain, SHRINKING_STEPS))
            return true;
    }
    return false;
}

void gc_shrink_vector(struct gc_bifurcation *best)
{
    double gain = 1 - KEPT_SLACK * fmin(1 - best->gain, AMPLE_SLACK);
    while (best->loop.range.least <= 0 && shrink_once(best, gain))
        continue;
}

/*
 * Where no slope is 0, v = gain SKv must hold with every slope strictly inside its range. The low
 * ones are raised a little, and at each step the high ones are lowered until v keeps its length.
 * Entries that the large ones do not drive have to be exactly 0, so all small ones start at 0.
 */
static void move_slopes_inside(struct support *s, double gain, double slack)
{
    const struct gc_slope_range *range = &s->loop.range;
    size_t n = s->loop.n, steps = affordable_steps(&s->loop) * ROUND;
    GC_FREED double *y = gc_reals(n, 0);
    double low = range->least + LIFT * slack * fmin(range->least, range->most - range->least);
    double largest = 0;
    for (size_t i = 0; i < n; i++)
        largest = fmax(largest, fabs(s->v[i]));
    for (size_t i = 0; i < n; i++)
        s->v[i] = fabs(s->v[i]) > NEGLIGIBLE * largest ? s->v[i] : 0;
    for (size_t step = 0; step < steps; step++) {
        if (step % ROUND == 0 && passes(s->v, &s->loop, gain))
            return;
        double squares[2] = {0, 0}; /* at the low slopes, and at the high ones */
        gc_sparse_multiply(y, &s->loop.K, s->v, 1);
        for (size_t i = 0; i < n; i++)
            squares[s->slope[i] == range->most] += gain * gain * y[i] * y[i];
        double high = sqrt((dot(s->v, s->v, n) - low * low * squares[0]) / squares[1]);
        if (!isfinite(high))
            return;
        for (size_t i = 0; i < n; i++)
            s->v[i] = (s->v[i] + gain * (s->slope[i] == range->most ? high : low) * y[i]) / 2;
    }
}

/* Rounds to the fewest digits with which it passes in floating point; the largest entry is 1. */
bool gc_prove_vector(struct gc_proof *out, const struct gc_bifurcation *best, double gain)
{
    GC_SCOPED(support) s = support_of(best);
    size_t n = s.loop.n;
    if (s.loop.range.least > 0)
        move_slopes_inside(&s, gain, 1 - best->gain / gain);
    GC_SCOPED(gc_indices) top = gc_largest_rows(s.v, n, 1);
    GC_SCOPED(gc_vector) exact = {0};
    GC_FREED double *rounded = gc_reals(n, 0);
    if (top.n == 0 || !isfinite(dot(s.v, s.v, n)))
        return false;
    long unit = s.loop.power[*top.at];
    for (size_t p = 0; p < n; p++) {
        struct gc_number x = gc_number_ldexp(s.v[p] / s.v[*top.at], s.loop.power[p] - unit);
        gc_vector_push(&exact, &x);
    }
    for (int digits = gc_next_digits(0); digits; digits = gc_next_digits(digits)) {
        GC_SCOPED(gc_vector) v = gc_vector_rounded(&exact, digits);
        for (size_t p = 0; p < n; p++)
            rounded[p] = gc_number_to_double(&v.at[p], unit - s.loop.power[p]);
        if (!passes(rounded, &s.loop, gain))
            continue;
        struct gc_vector *whole =
            gc_part_numbers(&out->parts, best->kind == GC_FLIP ? "flip" : "fold");
        gc_vector_fill(whole, best->loop.n, &gc_zero);
        for (size_t p = 0; p < n; p++)
            gc_number_copy(&whole->at[s.loop.member[p]], &v.at[p]);
        return true;
    }
    return false;
}
