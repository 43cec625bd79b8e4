/*
 * Enclosures of an activation and of its slopes. Each phi is continuous and piecewise smooth, so a
 * secant is a mean of phi'. Between its turning points a function is monotone, so its range on an
 * interval is spanned by its values at the ends and at the turning points within.
 */
#include "claim_algebra.h"
#include "claim_interval.h"

const struct gc_activations gc_enclosed = {
    GC_CLIPPING | GC_BIT(GC_LEAKY_RELU) | GC_BIT(GC_TANH) | GC_BIT(GC_LOGISTIC) |
        GC_BIT(GC_SOFTSIGN) | GC_BIT(GC_ELU) | GC_BIT(GC_SILU),
    "an activation that is enclosed exactly: tanh, logistic, softsign, elu, silu, relu, "
    "leaky-relu, sat or clamp"};

#define ONE GC_POINT(&gc_one)

struct gc_neuron gc_neuron_of(const struct gc_network *net, size_t i)
{
    return (struct gc_neuron){net->activation, net->shape.at,
                              gc_vector_entry(&net->parameter[GC_GAIN], i)};
}

/* A function of phi's own argument s, enclosed at one point. `out` is not s. */
typedef void at_point(const struct gc_precision *p, struct gc_interval *out,
                      const struct gc_neuron *g, const struct gc_number *s);

/* e = exp(-|s|), or for tanh exp(-2|s|); for softsign, |s| itself. Also 1 + e. */
static void decay(const struct gc_precision *p, struct gc_interval *e, struct gc_interval *sum,
                  const struct gc_neuron *g, const struct gc_number *s)
{
    struct gc_number factor =
        gc_number_of(gc_number_sign(s) < 0, g->activation == GC_TANH ? 2 : 1, 0, 0);
    GC_SCOPED(gc_number) t = {0};
    gc_number_multiply(&t, &factor, s);
    if (g->activation == GC_SOFTSIGN)
        gc_interval_copy(e, GC_POINT(&t));
    else
        gc_interval_decay(p, e, &t);
    gc_interval_add(p, sum, ONE, e);
}

/* t exp(-t) falls for t >= 1, so past the range of exp a bound at its end serves for t = |s|. */
static void silu_factor(const struct gc_precision *p, struct gc_interval *t,
                        const struct gc_number *s)
{
    struct gc_interval far = {.high = gc_number_of(false, GC_DECAY_RANGE * p->bits, 0, 0)};
    gc_interval_copy(t, GC_POINT(s));
    if (gc_number_sign(s) < 0)
        gc_interval_negate(t);
    if (gc_number_compare(&t->high, &far.high) >= 0)
        gc_interval_copy(t, &far);
}

/* tanh |s| = (1 - e)/(1 + e), and logistic(-|s|) = e/(1 + e), which is also softsign |s|. */
static void smooth_value(const struct gc_precision *p, struct gc_interval *out,
                         const struct gc_neuron *g, const struct gc_number *s)
{
    GC_SCOPED(gc_interval) sum = {0}, t = {0};
    bool negative = gc_number_sign(s) < 0;
    decay(p, out, &sum, g, s);
    if (g->activation == GC_TANH)
        gc_interval_subtract(p, out, ONE, out);
    gc_interval_divide(p, out, g->activation == GC_LOGISTIC && !negative ? ONE : out, &sum);
    if (g->activation == GC_SILU) { /* max(s, 0) - |s| logistic(-|s|) */
        silu_factor(p, &t, s);
        gc_interval_multiply(p, out, out, &t);
        gc_interval_subtract(p, out, GC_POINT(negative ? &gc_zero : s), out);
    } else if (g->activation != GC_LOGISTIC && negative) {
        gc_interval_negate(out);
    }
}

/* Over (1 + e)^2: 4e for tanh, e for logistic, 1 for softsign, e(1 + e - |s|) for silu at -|s|. */
static void smooth_slope(const struct gc_precision *p, struct gc_interval *out,
                         const struct gc_neuron *g, const struct gc_number *s)
{
    GC_SCOPED(gc_interval) sum = {0}, t = {0};
    struct gc_number four = gc_number_of(false, 4, 0, 0);
    decay(p, out, &sum, g, s);
    if (g->activation == GC_TANH)
        gc_interval_multiply(p, out, out, GC_POINT(&four));
    if (g->activation == GC_SILU) {
        silu_factor(p, &t, s);
        gc_interval_subtract(p, &t, &sum, &t);
        gc_interval_multiply(p, out, out, &t);
    }
    gc_interval_multiply(p, &sum, &sum, &sum);
    gc_interval_divide(p, out, g->activation == GC_SOFTSIGN ? ONE : out, &sum);
    if (g->activation == GC_SILU && gc_number_sign(s) >= 0)
        gc_interval_subtract(p, out, ONE, out);
}

/* The piecewise activations have slope 1 from `low` on, and up to `high` if they are bounded. */
static bool is_bounded(const struct gc_neuron *g)
{
    return g->activation == GC_SAT || g->activation == GC_CLAMP;
}

/* The ends are borrowed. */
static struct gc_interval kinks(const struct gc_neuron *g)
{
    if (g->activation == GC_CLAMP)
        return (struct gc_interval){g->shape[0], g->shape[1]};
    return (struct gc_interval){gc_number_of(is_bounded(g), is_bounded(g), 0, 0), gc_one};
}

/* The slope of the piece to the left of the first kink, at s or at the kink if s is past it. */
static void left_slope(const struct gc_precision *p, struct gc_interval *out,
                       const struct gc_neuron *g, const struct gc_number *s)
{
    GC_SCOPED(gc_interval) sum = {0};
    gc_interval_copy(out, GC_POINT(GC_BIT(g->activation) & GC_CLIPPING ? &gc_zero : g->shape));
    if (g->activation == GC_ELU && gc_number_sign(s) < 0) {
        decay(p, out, &sum, g, s);
        gc_interval_multiply(p, out, out, GC_POINT(g->shape));
    }
}

static void piecewise_value(const struct gc_precision *p, struct gc_interval *out,
                            const struct gc_neuron *g, const struct gc_number *s)
{
    struct gc_interval kink = kinks(g);
    GC_SCOPED(gc_interval) sum = {0};
    gc_interval_copy(out, GC_POINT(s));
    if (is_bounded(g) && gc_number_compare(s, &kink.high) > 0)
        gc_interval_copy(out, GC_POINT(&kink.high));
    if (gc_number_compare(s, &kink.low) >= 0)
        return;
    if (g->activation == GC_ELU) {
        decay(p, out, &sum, g, s);
        gc_interval_subtract(p, out, out, ONE);
    }
    if (GC_BIT(g->activation) & GC_CLIPPING)
        gc_interval_copy(out, GC_POINT(&kink.low));
    else
        gc_interval_multiply(p, out, out, GC_POINT(g->shape));
}

static void span_ends(const struct gc_precision *p, struct gc_interval *out, at_point *f,
                      const struct gc_neuron *g, const struct gc_interval *s)
{
    GC_SCOPED(gc_interval) other = {0};
    f(p, out, g, &s->low);
    if (gc_number_compare(&s->low, &s->high) == 0)
        return;
    f(p, &other, g, &s->high);
    gc_interval_include(out, &other);
}

static void piecewise_slopes(const struct gc_precision *p, struct gc_interval *out,
                             const struct gc_neuron *g, const struct gc_interval *s)
{
    struct gc_interval kink = kinks(g);
    bool below = gc_number_compare(&s->low, &kink.low) < 0;
    bool above = is_bounded(g) && gc_number_compare(&s->high, &kink.high) > 0;
    if (below)
        span_ends(p, out, left_slope, g, s);
    else
        gc_interval_copy(out, GC_POINT(above ? &gc_zero : &gc_one));
    if (gc_number_compare(&s->high, &kink.low) > 0 &&
        (!is_bounded(g) || gc_number_compare(&s->low, &kink.high) < 0))
        gc_interval_include(out, ONE);
}

/*
 * Includes f at a turning point that lies within `width` above `from`, in units of 10^-4, if s may
 * hold it. There |f'| <= 1, so f is no further from its value at a point than its argument is.
 */
static void include_turn(const struct gc_precision *p, struct gc_interval *out, at_point *f,
                         const struct gc_neuron *g, const struct gc_interval *s, int from,
                         int width)
{
    int to = from + width;
    struct gc_number low = gc_number_of(from < 0, from < 0 ? -from : from, -4, -4);
    struct gc_number high = gc_number_of(to < 0, to < 0 ? -to : to, -4, -4);
    const struct gc_interval shared = {gc_number_compare(&s->low, &low) > 0 ? s->low : low,
                                       gc_number_compare(&s->high, &high) < 0 ? s->high : high};
    GC_SCOPED(gc_interval) value = {0}, change = {0};
    if (gc_number_compare(&shared.low, &shared.high) > 0)
        return;
    f(p, &value, g, &shared.low);
    gc_interval_subtract(p, &change, &shared, &shared);
    gc_interval_add(p, &value, &value, &change);
    gc_interval_include(out, &value);
}

static bool is_smooth(const struct gc_neuron *g)
{
    return GC_BIT(g->activation) & (GC_SIGMOID | GC_BIT(GC_SILU));
}

/* s = gain y. Comparing that with the limits of a clamp is work too, since they may be long. */
static void own_argument(const struct gc_precision *p, struct gc_interval *s,
                         const struct gc_neuron *g, const struct gc_interval *y)
{
    if (g->activation == GC_CLAMP) {
        uint64_t words = gc_number_words(&g->shape[0]) + gc_number_words(&g->shape[1]);
        gc_afford(p->check, words, words);
    }
    gc_interval_multiply(p, s, GC_POINT(g->gain), y);
}

/* Only silu has a turning point: its minimum, at -1.27846. */
void gc_enclose_values(const struct gc_precision *p, struct gc_interval *out,
                       const struct gc_neuron *g, const struct gc_interval *y)
{
    GC_SCOPED(gc_interval) s = {0};
    own_argument(p, &s, g, y);
    span_ends(p, out, is_smooth(g) ? smooth_value : piecewise_value, g, &s);
    if (g->activation == GC_SILU)
        include_turn(p, out, smooth_value, g, &s, -12785, 1);
}

/* A sigmoid is steepest at 0. The slope of silu turns where s tanh(s/2) = 2, at +-2.39936. */
void gc_enclose_slopes(const struct gc_precision *p, struct gc_interval *out,
                       const struct gc_neuron *g, const struct gc_interval *y)
{
    GC_SCOPED(gc_interval) s = {0};
    own_argument(p, &s, g, y);
    if (is_smooth(g))
        span_ends(p, out, smooth_slope, g, &s);
    else
        piecewise_slopes(p, out, g, &s);
    if (g->activation == GC_SILU) {
        include_turn(p, out, smooth_slope, g, &s, -23994, 1);
        include_turn(p, out, smooth_slope, g, &s, 23993, 1);
    } else if (is_smooth(g)) {
        include_turn(p, out, smooth_slope, g, &s, 0, 0);
    }
    gc_interval_multiply(p, out, GC_POINT(g->gain), out);
}
