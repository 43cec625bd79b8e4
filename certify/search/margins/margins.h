/* How far a gain, rate or tolerance can grow before the claim stops holding. */
#ifndef GC_MARGINS_H
#define GC_MARGINS_H

#include "certify/search/search.h"

enum gc_quantity { GC_OF_GAIN, GC_OF_RATE, GC_OF_TOLERANCE };

/* Both are relative. */
struct gc_resolution {
    double width; /* of the bracket */
    double open;  /* of its lower end, where probes are costly and cannot close the bracket */
};

/* The claim at one value. Its certificate borrows the weights and labels of the original. */
struct gc_end {
    bool found, verified;
    struct gc_number value; /* a factor on the gains or on a matrix of bounds, a rate, or a size */
    struct gc_certificate certificate;
};

/* The given claim with the quantity set to the value. At 0 there is no rate or tolerance. */
void gc_end_init(struct gc_end *end, const struct gc_certificate *given, enum gc_quantity quantity,
                 const struct gc_number *value);
void gc_end_clear(struct gc_end *end);
/* The shortest decimal from x 2^from to x 2^to; `out` is not x. */
void gc_short_multiple(struct gc_number *out, const struct gc_number *x, double from, double to);

struct gc_bracket {
    struct gc_end lower, upper; /* verified: proved and refuted */
    bool unbounded;             /* the lower certificate is about every gain */
    bool at_cap;                /* the lower end is the largest rate that may be claimed */
    double estimate;            /* of the critical value; 0 if none was made */
};

/*
 * Proved if there is a lower end, and refuted if the claim fails even at 0. Undecided otherwise, or
 * at the time limit; the ends found so far are then still good.
 */
enum gc_verdict gc_find_bracket(struct gc_search *search, struct gc_bracket *out,
                                const struct gc_certificate *original, enum gc_quantity quantity,
                                struct gc_resolution precision);
void gc_bracket_clear(struct gc_bracket *bracket);

/*
 * The max_order for a search at the factor 1. A limit is next to 1 only if the network was made to
 * lie on the boundary, as an orthogonal one does; a large one would then take minutes to judge.
 */
size_t gc_order_as_given(const struct gc_bracket *bracket);

/* Floating-point estimates of critical values: INFINITY for no limit, and NAN for none. */
struct gc_estimate {
    double critical;
    double provable;         /* less than that where only dominance can be checked */
    struct gc_proof witness; /* may be empty */
    double refuted;          /* from here on, the witness is likely to refute */
    bool too_large;          /* some component cannot be factored */
};

#define GC_NO_ESTIMATE ((struct gc_estimate){NAN, NAN, .refuted = INFINITY})

/* To the relative `precision`. It leaves a hint in the search. Without one, bisection must tell. */
struct gc_estimate gc_estimate_critical(struct gc_search *search,
                                        const struct gc_certificate *original,
                                        enum gc_quantity quantity, double precision);

#endif
