/*
 * Each claim here holds up to a critical value and no further. Probes at short decimals close in on
 * it. An undecided probe shows nothing, but bounds where proofs and refutations are then sought.
 * Distances between values are in bits: log2 of their ratio.
 */
#ifndef GC_BISECTION_H
#define GC_BISECTION_H

#include "certify/search/margins/margins.h"

enum { GC_FINE_ORDER = 50 }; /* up to so many neurons, probes are quick even next to a limit */

struct gc_bisection {
    struct gc_search *search;
    struct gc_bracket *bracket;
    struct gc_certificate original; /* borrowed */
    struct gc_vector high;          /* its gains, if gc_widen_slopes has replaced them */
    enum gc_quantity quantity;
    struct gc_resolution precision;
    double goal;           /* a little less than its width, in bits */
    unsigned tags;         /* if not 0, any test that concludes these may prove a probe */
    struct gc_number cap;  /* the largest value allowed; this and the next two may be 0, for none */
    struct gc_number stop; /* the least value not proved */
    struct gc_number doubt; /* the greatest undecided one */
    int undecided;          /* probes that count against the patience */
    struct gc_estimate estimate;
    struct gc_effort outer; /* the search's own; meanwhile, its progress begins with the bracket */
};

/* The bisection must stay where it is until it is cleared. */
void gc_bisection_init(struct gc_bisection *b, struct gc_search *search, struct gc_bracket *bracket,
                       const struct gc_certificate *original, enum gc_quantity quantity);
void gc_bisection_set_precision(struct gc_bisection *b, struct gc_resolution precision);
/*
 * At a smaller gain, leaky-relu has slopes below its own. So a proof that uses the least slope is
 * made for any activation with slopes from 0 to L, and then covers all smaller gains.
 */
void gc_widen_slopes(struct gc_bisection *b);
void gc_bisection_clear(struct gc_bisection *b);

/* Shares of a stride from a known value. A probe is at the shortest decimal between them. */
struct gc_window {
    double from, to;
};

/* A proof or refutation becomes an end of the bracket, as yet unverified. */
enum gc_verdict gc_probe(struct gc_bisection *b, const struct gc_number *value);
/* In a window of the stride from x, or at the cap if that is smaller. */
enum gc_verdict gc_probe_in(struct gc_bisection *b, const struct gc_number *x,
                            struct gc_window window, double stride);

double gc_precision_bits(double precision); /* a little less than that relative width */
double gc_bits_between(const struct gc_number *from, const struct gc_number *to);
bool gc_is_at_cap(const struct gc_bisection *b);
bool gc_is_enclosed(const struct gc_bisection *b); /* one value is proved, and a larger is not */

/* Strides of growing length, until the lower end is enclosed. */
void gc_enclose(struct gc_bisection *b, double stride);
/* Raises the lower end towards `stop`. */
void gc_bisect(struct gc_bisection *b);
/* Looks for a refutation past `doubt`, and lowers the upper end towards that. */
void gc_refute_beyond(struct gc_bisection *b);

#endif
