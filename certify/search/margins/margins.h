/* How far a gain, rate or tolerance can grow before the claim stops holding. */
#ifndef GC_MARGINS_H
#define GC_MARGINS_H

#include "certify/search/search.h"

enum gc_quantity { GC_OF_GAIN, GC_OF_RATE, GC_OF_TOLERANCE };

/* The claim at one value. Its certificate borrows the weights and labels of the original. */
struct gc_end {
    bool found, verified;
    struct gc_number value; /* a factor on the gains or on a matrix of bounds, a rate, or a size */
    struct gc_certificate certificate;
};

struct gc_bracket {
    struct gc_end lower, upper; /* verified: proved and refuted */
    bool unbounded;             /* the lower certificate is about every gain */
    bool at_cap;                /* the lower end is the largest rate that may be claimed */
};

/*
 * Proved if there is a lower end, and refuted if the claim fails even at 0. Undecided otherwise, or
 * at the time limit; the ends found so far are then still good.
 */
enum gc_verdict gc_find_bracket(struct gc_search *search, struct gc_bracket *out,
                                const struct gc_certificate *original, enum gc_quantity quantity,
                                double precision);
void gc_bracket_clear(struct gc_bracket *bracket);

/*
 * A floating-point estimate of the critical value; INFINITY if there seems to be no limit, and NAN
 * where only bisection can tell. It leaves a hint in the search, and perhaps a witness that is
 * likely to refute every value that is larger by the relative `precision`.
 */
double gc_estimate_critical(struct gc_search *search, struct gc_proof *witness,
                            const struct gc_certificate *original, enum gc_quantity quantity,
                            double precision);

#endif
