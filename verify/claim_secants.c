/*
 * Bounds on the secants from an equilibrium y*. Since g' rises and then falls, h(y) = g(y) - c y
 * falls, rises and falls again for every c; so a few points decide how it compares with h(y*).
 */
#include "claim_box.h"

/* In a static model, y = Wx + q follows a local field only if there is one time constant. */
bool gc_takes_secants(const struct gc_condition *condition, const struct gc_network *net)
{
    if (GC_IS_ONE_OF(condition, "P1", "P3"))
        return net->model == GC_LOCAL_FIELD || gc_vector_is_constant(&net->parameter[GC_TAU]);
    return GC_IS_ONE_OF(condition, "contraction", "circle", "popov");
}

/* Encloses g(b) - g(a) - c (to - from). */
static void excess(const struct gc_precision *p, struct gc_interval *out, const struct gc_neuron *g,
                   const struct gc_number *a, const struct gc_number *b, const struct gc_number *c,
                   const struct gc_number *from, const struct gc_number *to)
{
    GC_SCOPED(gc_interval) term = {0};
    gc_enclose_values(p, out, g, GC_POINT(b));
    gc_enclose_values(p, &term, g, GC_POINT(a));
    gc_interval_subtract(p, out, out, &term);
    gc_interval_subtract(p, &term, GC_POINT(to), GC_POINT(from));
    gc_interval_multiply(p, &term, &term, GC_POINT(c));
    gc_interval_subtract(p, out, out, &term);
}

/* h(lo) <= h(y*) <= h(hi) for c = l > 0. The box holds y* in its interior. */
bool gc_secants_above(const struct gc_precision *p, const struct gc_sector *sector,
                      const struct gc_interval *rest)
{
    const struct gc_interval *box = sector->box;
    GC_SCOPED(gc_interval) left = {0}, right = {0};
    if (!box)
        return false;
    excess(p, &left, &sector->g, &box->low, &rest->low, sector->lower, &box->low, &rest->high);
    excess(p, &right, &sector->g, &rest->high, &box->high, sector->lower, &rest->low, &box->high);
    return gc_number_sign(&left.low) >= 0 && gc_number_sign(&right.low) >= 0;
}

/* For c = s, and t1 <= t2 < m <= y*: h falls up to t1, rises at t2, and is above h(m) between. */
bool gc_secants_below(const struct gc_precision *p, const struct gc_sector *sector,
                      const struct gc_interval *rest, const struct gc_number *t1,
                      const struct gc_number *t2)
{
    int side = gc_number_compare(t2, &rest->low) < 0 ? 1 : -1; /* -1 for the mirror image */
    const struct gc_number *m = side > 0 ? &rest->low : &rest->high, *s = sector->upper;
    const struct gc_number *end = !sector->box ? NULL
                                  : side > 0   ? &sector->box->low
                                               : &sector->box->high;
    GC_SCOPED(gc_interval) x = {0};
    if (side * gc_number_compare(t1, t2) > 0 || side * gc_number_compare(t2, m) >= 0)
        return false;
    gc_enclose_slopes(p, &x, &sector->g, GC_POINT(t2));
    if (gc_number_compare(&x.low, s) <= 0)
        return false;
    gc_enclose_slopes(p, &x, &sector->g, GC_POINT(t1));
    bool outside = end && side * gc_number_compare(t1, end) <= 0;
    if (!outside && gc_number_compare(&x.high, s) > 0)
        return false;
    excess(p, &x, &sector->g, t1, m, s, t2, m);
    return side > 0 ? gc_number_sign(&x.high) <= 0 : gc_number_sign(&x.low) >= 0;
}
