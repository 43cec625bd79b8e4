/* The least and the greatest secant from an equilibrium: found in doubles, kept if they verify. */
#include "certify/search/one_input/narrowing.h"

#include "formats/real.h"
#include "verify/claim_equilibria.h"

#include <math.h>

enum { HALVINGS = 60, POINT_DIGITS = 9 };
static const double slack = 1e-4; /* by which a bound exceeds the secant */
static const double gap = 1e-5;   /* around the point of tangency, as a share of its distance */

/* One neuron, mirrored where needed, so that it rests at m, to the right of its steepest point. */
struct view {
    const struct gc_curve *curve;
    double gain, side, middle, m;
};

static double value(const struct view *v, double y)
{
    return v->side * gc_curve_value(v->curve, v->side * v->gain * y);
}

static double slope(const struct view *v, double y)
{
    return v->gain * gc_curve_slope(v->curve, v->side * v->gain * y);
}

static double secant(const struct view *v, double a, double b)
{
    return (value(v, b) - value(v, a)) / (b - a);
}

/* The first point from `left` on at which the slope passes `level`; for NAN, the secant to m. */
static double crossing(const struct view *v, double left, double level)
{
    double right = v->middle;
    for (int k = 0; k < HALVINGS; k++) {
        double t = (left + right) / 2;
        *(slope(v, t) > (isnan(level) ? secant(v, t, v->m) : level) ? &right : &left) = t;
    }
    return right;
}

static void set_decimal(struct gc_number *out, double x)
{
    struct gc_number exact = gc_number_of_double(isfinite(x) ? x : 0);
    gc_number_round(out, &exact, POINT_DIGITS, GC_ROUND_NEAREST);
}

/* The greatest secant touches the curve between the mirror image of m and the steepest point. */
static void find_upper(struct gc_number *upper, struct gc_interval *tangent, const struct view *v,
                       const struct gc_interval *box)
{
    const struct gc_number *end = !box ? NULL : v->side > 0 ? &box->low : &box->high;
    double edge = end ? v->side * gc_number_to_double(end, 0) : -INFINITY;
    double left = fmax(edge, 2 * v->middle - v->m);
    double touch = left < v->middle ? crossing(v, left, NAN) : left;
    double level = (1 + slack) * secant(v, touch, v->m);
    set_decimal(upper, level);
    if (end && (edge >= v->middle || slope(v, edge) > level)) {
        gc_number_copy(&tangent->low, end);
        gc_number_copy(&tangent->high, end);
        return;
    }
    double turn = crossing(v, left, level);
    set_decimal(&tangent->low, v->side * (turn - gap * (v->m - turn)));
    set_decimal(&tangent->high, v->side * (turn + gap * (v->m - turn)));
}

static void narrow_neuron(struct gc_narrowing *narrowing, const struct gc_precision *precision,
                          size_t i, const struct gc_interval *rest, struct gc_interval *tangent)
{
    const struct gc_dynamics *dynamics = &narrowing->model.dynamics;
    const struct gc_interval *box = narrowing->box.n ? &narrowing->box.at[i] : NULL;
    const struct gc_curve *curve = &dynamics->curve;
    double middle =
        curve->kind == GC_CURVE_CLAMP ? (curve->low + curve->high) / 2 / dynamics->gain[i] : 0;
    double y = gc_number_to_double(&rest->low, 0), side = y > middle ? 1 : -1;
    struct view v = {curve, dynamics->gain[i], side, side * middle,
                     side * gc_number_to_double(side > 0 ? &rest->low : &rest->high, 0)};
    GC_SCOPED(gc_interval) found = {0}, before = {0};
    struct gc_number *lower = &narrowing->lower.at[i], *upper = &narrowing->upper.at[i];
    gc_interval_copy(&before, &(struct gc_interval){*lower, *upper});
    find_upper(&found.high, tangent, &v, box);
    if (box)
        set_decimal(&found.low,
                    (1 - slack) * fmin(secant(&v, side * gc_number_to_double(&box->low, 0), v.m),
                                       secant(&v, side * gc_number_to_double(&box->high, 0), v.m)));
    gc_tighten(narrowing, i, &found);
    struct gc_sector sector = {gc_neuron_of(narrowing->model.network, i), box, lower, upper};
    if (!gc_secants_below(precision, &sector, rest, &tangent->low, &tangent->high))
        gc_number_copy(upper, &before.high);
    if (!gc_secants_above(precision, &sector, rest))
        gc_number_copy(lower, &before.low);
}

void gc_guess_secants(struct gc_narrowing *narrowing, const struct gc_intervals *arguments,
                      struct gc_check check)
{
    const struct gc_precision precision = {&check, GC_BOX_BITS};
    GC_SCOPED(gc_interval) tangent = {0};
    for (size_t i = 0; i < arguments->n; i++)
        narrow_neuron(narrowing, &precision, i, &arguments->at[i], &tangent);
}

bool gc_narrow_to_secants(struct gc_narrowing *narrowing, const struct gc_certificate *rest,
                          struct gc_check check)
{
    const struct gc_precision precision = {&check, GC_BOX_BITS};
    GC_SCOPED(gc_intervals) arguments = {0}, tangents = gc_intervals_new(rest->network.W.rows);
    if (!gc_equilibrium_arguments(&check, &arguments, rest))
        return false;
    for (size_t i = 0; i < tangents.n; i++)
        narrow_neuron(narrowing, &precision, i, &arguments.at[i], &tangents.at[i]);
    gc_parts_merge(&narrowing->parts, &rest->proof.parts);
    struct gc_matrix *listed = gc_part_matrix(&narrowing->parts, "tangents");
    gc_matrix_init(listed, tangents.n);
    gc_list_ends(listed, &tangents);
    return !check.over_limit;
}
