/*
 * The secant method on y = log(1 - m), where m is the best margin of B with a unit diagonal. It is
 * nearly linear in x, the logarithm of the gain or of cap/(cap - rate). Each margin is found only
 * as well as the next step needs, from the Gamma of the last.
 */
#include "certify/search/margins/least_margin.h"

#include "formats/real.h"

#include <math.h>

#define FIRST_ERROR 3e-2 /* of y; */
#define ERROR_SHARE 5e-3 /* later errors are this share of the last y */
#define MOST_STEP 3      /* in x */
#define LEAST_SLOPE 0.05
#define FIRST_SLOPE 0.7 /* between that of a doubled matrix and that of a plain one */

enum { ROUNDS = 20 };

struct sample {
    double x, y, error;
};

struct continuation {
    struct gc_search *search;
    const struct gc_certificate *original;
    enum gc_quantity quantity;
    double cap;
    bool factored;
    double slope, slope_error; /* the latter is relative */
    double low, high;          /* an x with y < 0 and one with y > 0, or infinite */
};

static double value_at(const struct continuation *c, double x)
{
    return c->quantity == GC_OF_GAIN ? exp(x) : -c->cap * expm1(-x);
}

/* Infinite if a diagonal entry is not positive. `step` is how far y should be from the last one. */
static double measure(struct continuation *c, double x, double error, double step)
{
    struct gc_number value = gc_number_of_double(value_at(c, x));
    GC_SCOPED(gc_end) end;
    GC_SCOPED(gc_matrix) B = {0};
    GC_SCOPED(gc_vector) d = {0};
    gc_end_init(&end, c->original, c->quantity, &value);
    gc_build(&B, &end.certificate);
    for (size_t i = 0; i < B.rows; i++)
        gc_vector_push(&d, gc_matrix_entry(&B, i, i));
    if (gc_vector_first_nonpositive(&d) < d.n)
        return INFINITY;
    struct gc_aim aim = {error, INFINITY, -1, step};
    struct gc_estimate e = gc_least_margin(c->search, &B, &d, &gc_one, aim, GC_MARGIN_ALONE);
    c->factored = !e.too_large;
    gc_effort_report(&c->search->effort, "margin %.2e at %.9g", 1 + e.critical, value_at(c, x));
    return log(-e.critical);
}

/* A secant errs by the noise of its ends, and by the curvature between them. */
static void update_slope(struct continuation *c, struct sample last, struct sample next)
{
    double rise = next.y - last.y, run = next.x - last.x;
    double error = (last.error + next.error) / fabs(rise) + fabs(last.y) + fabs(next.y);
    if (isfinite(rise) && rise / run > 0 && (error < c->slope_error || fabs(next.y) > 0.1)) {
        c->slope = fmax(rise / run, LEAST_SLOPE);
        c->slope_error = fmin(error, 1);
    }
}

/* A step that leaves the interval known to hold the root is replaced by its middle. */
static double next_x(struct continuation *c, struct sample s)
{
    if (fabs(s.y) > 2 * s.error)
        *(s.y < 0 ? &c->low : &c->high) = s.x;
    double x = s.x - fmax(fmin(s.y / c->slope, MOST_STEP), -MOST_STEP);
    return x > c->low && x < c->high ? x : (c->low + c->high) / 2;
}

struct gc_estimate gc_continue_to_critical(struct gc_search *search,
                                           const struct gc_certificate *original,
                                           enum gc_quantity quantity, double precision)
{
    GC_SCOPED(gc_number) cap = {0};
    bool of_gain = quantity == GC_OF_GAIN;
    if (!of_gain)
        gc_rate_cap(&cap, &original->network);
    struct continuation c = {search,  original,    quantity, gc_number_to_double(&cap, 0),
                             true,    FIRST_SLOPE, 1,        of_gain ? -INFINITY : 0,
                             INFINITY};
    struct sample last = {.y = INFINITY};
    double x = 0, error = FIRST_ERROR;
    gc_vector_clear(&search->hint);
    for (int round = 0; round < ROUNDS && !gc_effort_expired(&search->effort); round++) {
        struct sample s = {x, measure(&c, x, error, fmin(fabs(last.y) + last.error, 1)), error};
        if (!(s.y > -INFINITY) || (!of_gain && x == 0 && s.y >= 0))
            break;
        update_slope(&c, last, s);
        x = next_x(&c, last = s);
        double needed = precision * c.slope * (of_gain ? 1 : fmin(expm1(x), 1)) / 2;
        needed = c.factored ? needed : fmax(needed, GC_UNFACTORED_PRECISION);
        if (error <= 2 * needed && fabs(s.y) * c.slope_error <= needed)
            return (struct gc_estimate){value_at(&c, x), value_at(&c, x), .refuted = INFINITY,
                                        !c.factored};
        error = fmin(ERROR_SHARE * fabs(s.y), FIRST_ERROR);
        if (error < GC_ROUGH_PRECISION / 10) /* the barrier costs about the same at any precision */
            error = needed;
        else
            error = fmax(fmax(error, GC_ROUGH_PRECISION), needed);
    }
    gc_vector_clear(&search->hint);
    return GC_NO_ESTIMATE;
}
