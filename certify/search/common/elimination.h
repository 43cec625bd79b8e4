/* Gaussian elimination in rationals, for the cases that floating point cannot settle. */
#ifndef GC_ELIMINATION_H
#define GC_ELIMINATION_H

#include "certify/search/search.h"

/* The work of an exact elimination so far. Its owner clears `product`. */
struct gc_tally {
    const struct gc_effort *effort;
    double work;
    struct gc_number product;
};

/* x -= a b. */
void gc_subtract_product(struct gc_tally *tally, struct gc_number *x, const struct gc_number *a,
                         const struct gc_number *b);
bool gc_tally_allows(const struct gc_tally *tally);

/*
 * Eliminates A in order until a pivot is 0, or negative unless `any_sign`. If pivot k stops it,
 * returns k, with x_k = 1, x = 0 after k and (Ax)_i = 0 before k. Otherwise returns the order of A,
 * with Ax = 1. Returns SIZE_MAX if the numbers grow too long.
 */
size_t gc_exact_pivots(struct gc_vector *x, const struct gc_matrix *A, bool any_sign,
                       const struct gc_effort *effort);

#endif
