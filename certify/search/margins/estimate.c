/*
 * Gain and rate mostly move B along B0 + s D, for a diagonal D >= 0. The condition then holds
 * exactly when s is above minus the margin of B0. Other diagonal tests are left to continuation.
 */
#include "certify/search/margins/least_margin.h"

#include "formats/real.h"

#include <math.h>

#define PAST_CAP 1.01 /* a rate this far above its cap is not estimated further */

enum {
    /* At the factor t, a diagonal entry that should be still is off by 2^-bits/t of itself. */
    STILL_BITS = 34,
    LEAST_ORDER = 64, /* of B, from which these and continuation are quicker than bisection */
};

static double gain_of_margin(double margin)
{
    return margin >= 0 ? INFINITY : -1 / margin;
}

/* At the factor t on the gains, B has become B - D + D/t. */
static struct gc_estimate estimate_gain(struct gc_search *search, struct gc_matrix *B,
                                        const struct gc_vector *d, double precision,
                                        enum gc_margin_task task)
{
    struct gc_estimate e =
        gc_least_margin(search, B, d, &gc_one, (struct gc_aim){precision, 0}, task);
    return (struct gc_estimate){gain_of_margin(e.critical), gain_of_margin(e.provable), e.witness,
                                gain_of_margin(e.refuted), e.too_large};
}

/* Finds D from the B of half the gains. Returns how many rows move; 0 if there is no D. */
static size_t find_direction(struct gc_vector *d, const struct gc_matrix *B,
                             const struct gc_certificate *original)
{
    struct gc_number half = gc_number_of(false, 1, -1, 0);
    GC_SCOPED(gc_end) halved;
    GC_SCOPED(gc_matrix) other = {0}, change = {0};
    gc_end_init(&halved, original, GC_OF_GAIN, &half);
    gc_build(&other, &halved.certificate);
    gc_matrix_sum(&change, &other, -1, B);
    size_t moving = 0;
    for (size_t i = 0; i < B->rows; i++) {
        const struct gc_number *step = gc_matrix_entry(&change, i, i);
        moving += gc_number_sign(step) > 0;
        gc_vector_push(d, gc_number_sign(step) > 0 ? step : gc_matrix_entry(B, i, i));
        if (gc_number_sign(step) <= 0)
            gc_number_shift(&d->at[i], -STILL_BITS, 0);
    }
    return moving == change.nonzeros && gc_vector_first_nonpositive(d) == d->n ? moving : 0;
}

/* Only the barrier copes with a nearly singular D. */
static struct gc_estimate estimate_other(struct gc_search *search, struct gc_matrix *B,
                                         const struct gc_certificate *original,
                                         enum gc_quantity quantity, double precision)
{
    GC_SCOPED(gc_vector) d = {0};
    size_t moving = quantity == GC_OF_GAIN ? find_direction(&d, B, original) : 0;
    if (moving == B->rows)
        return estimate_gain(search, B, &d, precision, GC_MARGIN_IN_FULL);
    if (B->rows < LEAST_ORDER)
        return GC_NO_ESTIMATE;
    double provable = INFINITY;
    if (moving > 0) {
        bool fine = precision < GC_ROUGH_PRECISION;
        struct gc_estimate direct = estimate_gain(search, B, &d, precision,
                                                  fine ? GC_MARGIN_BY_FACTOR : GC_MARGIN_DOMINANCE);
        if (fine && !direct.too_large)
            return direct;
        provable = direct.provable;
        gc_proof_clear(&direct.witness);
    }
    struct gc_estimate e = gc_continue_to_critical(search, original, quantity, precision);
    e.provable = fmin(e.provable, e.too_large ? provable : NAN);
    return e;
}

struct gc_estimate gc_estimate_critical(struct gc_search *search,
                                        const struct gc_certificate *original,
                                        enum gc_quantity quantity, double precision)
{
    const struct gc_network *network = &original->network;
    const struct gc_condition *condition = original->claim.condition;
    if (gc_tolerance(&original->claim.parts) != GC_RIGID || condition->decide ||
        condition->test == &gc_identity_test)
        return GC_NO_ESTIMATE;
    GC_SCOPED(gc_vector) d = {0}, leak = {0};
    GC_SCOPED(gc_matrix) B = {0};
    gc_build(&B, original);
    if (condition->build != gc_build_slopes)
        return estimate_other(search, &B, original, quantity, precision);
    gc_leak_at_rate(&leak, original);
    struct gc_network at_rate = *network; /* borrowed */
    at_rate.parameter[GC_LEAK] = leak;
    gc_build_diagonal(&d, &at_rate, GC_ALPHA);
    if (quantity == GC_OF_GAIN)
        return estimate_gain(search, &B, &d, precision, GC_MARGIN_IN_FULL);
    GC_SCOPED(gc_number) cap = {0}; /* B - rate C/L */
    gc_rate_cap(&cap, network);
    gc_vector_combine(&d, &d, gc_number_multiply, &network->parameter[GC_TAU]);
    gc_vector_combine(&d, &d, gc_number_divide, &network->parameter[GC_LEAK]);
    struct gc_aim aim = {precision, PAST_CAP * gc_number_to_double(&cap, 0)};
    return gc_least_margin(search, &B, &d, &gc_zero, aim, GC_MARGIN_IN_FULL);
}
