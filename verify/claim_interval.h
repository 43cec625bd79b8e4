/* Intervals with rational ends, rounded outwards, and the activations on them. */
#ifndef GC_CLAIM_INTERVAL_H
#define GC_CLAIM_INTERVAL_H

#include "claims.h"

/* low <= high. A zeroed one is [0, 0]. An output is initialised, and may also be an input. */
struct gc_interval {
    struct gc_number low, high;
};
void gc_interval_clear(struct gc_interval *x);
/* [x, x], which borrows x: it may be read, but not written or cleared. */
#define GC_POINT(x) (&(const struct gc_interval){*(x), *(x)})

/* An array of intervals, all [0, 0]. */
struct gc_intervals {
    size_t n;
    struct gc_interval *at;
};
struct gc_intervals gc_intervals_new(size_t n);
void gc_intervals_clear(struct gc_intervals *list);

/*
 * Results keep about so many significant bits, at least 16. Work is charged to the check; past its
 * limit an operation does nothing, so that results mean nothing once check->over_limit is set.
 */
struct gc_precision {
    struct gc_check *check;
    long bits;
};

/* Rounds x to a binary fraction: down for the direction -1, and up for 1. */
void gc_round_towards(const struct gc_precision *p, struct gc_number *x, int direction);

/* claim_interval.c. `out` holds the result for all members of a and b. A divisor is positive. */
typedef void gc_interval_operation(const struct gc_precision *p, struct gc_interval *out,
                                   const struct gc_interval *a, const struct gc_interval *b);
gc_interval_operation gc_interval_add, gc_interval_subtract, gc_interval_multiply,
    gc_interval_divide;
/* These are exact. The second widens `out` until it holds x, and the third gives max |x|. */
void gc_interval_copy(struct gc_interval *out, const struct gc_interval *x);
void gc_interval_include(struct gc_interval *out, const struct gc_interval *x);
void gc_interval_magnitude(struct gc_number *out, const struct gc_interval *x);
void gc_interval_negate(struct gc_interval *x);
/* `out` holds exp(-t), for t >= 0. Past t = GC_DECAY_RANGE times the bits, its low end is 0. */
enum { GC_DECAY_RANGE = 4 };
void gc_interval_decay(const struct gc_precision *p, struct gc_interval *out,
                       const struct gc_number *t);

/* claim_activation.c. The activations that the functions below take. */
extern const struct gc_activations gc_enclosed;
/* g(y) = phi(gain y). Its members are borrowed. */
struct gc_neuron {
    enum gc_activation activation;
    const struct gc_number *shape, *gain;
};
struct gc_neuron gc_neuron_of(const struct gc_network *net, size_t i);
/* `out` holds g(u) for all u in y; or (g(u) - g(v))/(u - v) for all u != v in y. */
typedef void gc_enclosure(const struct gc_precision *p, struct gc_interval *out,
                          const struct gc_neuron *g, const struct gc_interval *y);
gc_enclosure gc_enclose_values, gc_enclose_slopes;

#endif
