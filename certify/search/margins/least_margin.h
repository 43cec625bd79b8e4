/*
 * For a positive diagonal D, the margin of B is the s at which B - sD stops having a Gamma. It is
 * the least margin of a strongly connected component.
 */
#ifndef GC_LEAST_MARGIN_H
#define GC_LEAST_MARGIN_H

#include "certify/search/margins/margins.h"
#include "solvers/first_order/ascent.h"
#include "solvers/sdp/optimum.h"

#define GC_UNFACTORED_PRECISION 1e-3 /* the finest for a component that is too large to factor */

enum gc_margin_task {
    GC_MARGIN_IN_FULL,
    GC_MARGIN_ALONE,     /* no witness, and no `provable` */
    GC_MARGIN_BY_FACTOR, /* components that are too large to factor count only for `provable` */
    GC_MARGIN_DOMINANCE, /* and no others count at all */
};

/*
 * The estimate is in margins of B - offset D, and B is overwritten. The search's hint becomes the
 * best Gamma; an aim with a guess starts from the hint that is there.
 */
struct gc_estimate gc_least_margin(struct gc_search *search, struct gc_matrix *B,
                                   const struct gc_vector *d, const struct gc_number *offset,
                                   struct gc_aim aim, enum gc_margin_task task);

/* continuation.c. The critical gain or rate of any diagonal test; with a hint, but no witness. */
struct gc_estimate gc_continue_to_critical(struct gc_search *search,
                                           const struct gc_certificate *original,
                                           enum gc_quantity quantity, double precision);

#endif
