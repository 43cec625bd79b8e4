/* The reachable box, in doubles with room for their errors, and the slopes on it. */
#include "certify/search/one_input/narrowing.h"

#include "formats/real.h"

#include <math.h>

enum { END_DIGITS = 9, SLOPE_DIGITS = 6, QUICK_DECADES = 100 };
static const double room = 1e-10;       /* relative to the terms of a sum */
static const double settled = 1e-4;     /* the last move of an end, in the argument of phi */
static const double least_slope = 1e-9; /* as a share of L, where the slope is 0 */

void gc_narrowing_clear(struct gc_narrowing *narrowing)
{
    gc_model_clear(&narrowing->model);
    gc_intervals_clear(&narrowing->box);
    gc_vector_clear(&narrowing->lower);
    gc_vector_clear(&narrowing->upper);
    gc_parts_clear(&narrowing->parts);
}

/* A short decimal beyond x, on this side of it. */
static void round_outwards(struct gc_number *out, double x, int side)
{
    double decade = floor(log10(fabs(x))) + 1 - END_DIGITS;
    if (fabs(decade) < QUICK_DECADES) { /* the errors of doubles are well within the room */
        double whole = side * ceil(side * x * pow(10, -decade));
        gc_number_clear(out);
        *out = gc_number_of(whole < 0, (uint64_t)fabs(whole), (int)decade, (int)decade);
        return;
    }
    struct gc_number exact = gc_number_of_double(x);
    gc_number_round(out, &exact, END_DIGITS, side * x > 0 ? GC_ROUND_UP : GC_ROUND_DOWN);
}

/* Replaces the box by the image of g in [least, most]; returns the largest move, or NAN. */
static double take_image(struct gc_narrowing *narrowing, const double *least, const double *most,
                         const struct gc_vector *input, double size)
{
    const struct gc_dynamics *dynamics = &narrowing->model.dynamics;
    const struct gc_sparse *W = &dynamics->W;
    double move = 0;
    for (size_t i = 0; i < W->n; i++) {
        double q = gc_number_to_double(gc_vector_entry(input, i), 0);
        double low = q, high = q, terms = fabs(q) + room / dynamics->gain[i];
        for (size_t k = W->start[i]; k < W->start[i + 1]; k++) {
            double w = W->value[k];
            low += w * (w > 0 ? least : most)[W->index[k]];
            high += w * (w > 0 ? most : least)[W->index[k]];
            terms += fabs(w) * size;
        }
        low = (low - room * terms) / dynamics->leak[i];
        high = (high + room * terms) / dynamics->leak[i];
        if (!isfinite(high - low))
            return NAN;
        struct gc_interval *box = &narrowing->box.at[i];
        double width = gc_number_to_double(&box->high, 0) - gc_number_to_double(&box->low, 0);
        move = fmax(move, fabs(width - (high - low)) * dynamics->gain[i]);
        round_outwards(&box->low, low, -1);
        round_outwards(&box->high, high, 1);
    }
    return move;
}

void gc_list_ends(struct gc_matrix *boxes, const struct gc_intervals *box)
{
    for (int upper = 0; upper < 2; upper++) {
        for (size_t i = 0; i < box->n; i++)
            gc_matrix_push(boxes, i, upper ? &box->at[i].high : &box->at[i].low);
        gc_matrix_end_row(boxes);
    }
}

static bool shrink_box(struct gc_narrowing *narrowing, const struct gc_certificate *certificate,
                       int steps)
{
    const struct gc_dynamics *dynamics = &narrowing->model.dynamics;
    struct gc_interval range = gc_range_of(&certificate->network);
    size_t n = certificate->network.W.rows;
    GC_FREED double *least = gc_reals(n, gc_number_to_double(&range.low, 0));
    GC_FREED double *most = gc_reals(n, gc_number_to_double(&range.high, 0));
    double size = fmax(fabs(*least), fabs(*most)), move = INFINITY;
    struct gc_matrix *boxes = gc_part_matrix(&narrowing->parts, "box");
    gc_matrix_init(boxes, n);
    narrowing->box = gc_intervals_new(n);
    for (int step = 0; step < steps && step < GC_MOST_BOX_STEPS && move > settled; step++) {
        move = take_image(narrowing, least, most, gc_input(&certificate->claim), size);
        gc_list_ends(boxes, &narrowing->box);
        for (size_t i = 0; i < n; i++) {
            const struct gc_interval *box = &narrowing->box.at[i];
            least[i] = gc_curve_value(&dynamics->curve,
                                      dynamics->gain[i] * gc_number_to_double(&box->low, 0));
            most[i] = gc_curve_value(&dynamics->curve,
                                     dynamics->gain[i] * gc_number_to_double(&box->high, 0));
        }
    }
    narrowing->unsettled = move > settled;
    return !isnan(move);
}

void gc_tighten(struct gc_narrowing *narrowing, size_t i, const struct gc_interval *slopes)
{
    struct gc_number *lower = &narrowing->lower.at[i], *upper = &narrowing->upper.at[i];
    struct gc_number floor = gc_number_of_double(least_slope * narrowing->model.dynamics.gain[i]);
    struct gc_number almost_one = gc_number_of(false, 9999, -4, -4);
    GC_SCOPED(gc_number) x = {0};
    bool flat = gc_number_compare(&slopes->high, &floor) < 0;
    gc_number_round(&x, flat ? &floor : &slopes->high, SLOPE_DIGITS, GC_ROUND_UP);
    if (gc_number_compare(&x, upper) < 0)
        gc_number_copy(upper, &x);
    /* The searches need an interval that is not a point. */
    gc_number_multiply(&x, &slopes->low, &almost_one);
    gc_number_round(&x, &x, SLOPE_DIGITS, GC_ROUND_DOWN);
    if (gc_number_compare(&x, lower) > 0)
        gc_number_copy(lower, &x);
}

bool gc_narrow_to_box(struct gc_narrowing *out, const struct gc_certificate *certificate, int steps,
                      struct gc_reason *why)
{
    const struct gc_network *network = &certificate->network;
    if (!(gc_bounded.members & GC_BIT(network->activation)) || gc_has_feedthrough(network))
        return gc_fail(why, "one input narrows the slopes only for %s, and without a feedthrough D",
                       gc_bounded.words);
    if (!gc_model_init(&out->model, network, false, why))
        return false;
    if (!(GC_BIT(network->model) & GC_LURE_SYSTEMS) && !shrink_box(out, certificate, steps))
        return gc_fail(why, "the reachable box is past the range of floating point");
    struct gc_precision precision = {&(struct gc_check){0}, GC_BOX_BITS};
    GC_SCOPED(gc_vector) low = {0}, high = {0};
    GC_SCOPED(gc_interval) slopes = {0};
    gc_network_slopes(&low, &high, network);
    for (size_t i = 0; i < network->W.rows; i++) {
        struct gc_neuron g = gc_neuron_of(network, i);
        gc_vector_push(&out->lower, &gc_zero);
        gc_vector_push(&out->upper, gc_vector_entry(&high, i));
        if (out->box.n > 0) {
            gc_enclose_slopes(&precision, &slopes, &g, &out->box.at[i]);
            gc_tighten(out, i, &slopes);
        }
    }
    return true;
}
