/* B with bounds E on its entries, one strongly connected component at a time. */
#ifndef GC_BOX_H
#define GC_BOX_H

#include "certify/search/part.h"
#include "solvers/sdp/sdp.h"

/* The worst case has b_ii - e_ii on its diagonal and -|b_ij| - e_ij off it. */
struct gc_boxes {
    const struct gc_matrix *B, *E;
    struct gc_matrix worst;
    struct gc_split split;
};

/* False if a diagonal entry of the worst case is <= 0. It is to be cleared either way. */
bool gc_boxes_init(struct gc_boxes *boxes, const struct gc_matrix *B, const struct gc_matrix *E);
void gc_boxes_clear(struct gc_boxes *boxes);

struct gc_box {
    struct gc_search *search;
    struct gc_proof *out; /* for the component: one block, its reserve and spread */
    struct gc_matrix B, E;
    struct gc_part part;   /* balances the worst case */
    struct gc_sparse A, F; /* the images of B and E */
    double *leaning;       /* by row: the signs of the direction in which the test is tightest */
};

/* Fills in all but `search` and `out`, for component c. One box is valid at a time. */
void gc_box_init(struct gc_box *box, struct gc_boxes *boxes, size_t c);
void gc_box_clear(struct gc_box *box);

/* Changes the images so that what was g becomes all ones. */
void gc_box_rescale(struct gc_box *box, const double *g);

/* Whether the search's limits allow that semidefinite program for the box. */
bool gc_box_affords(const struct gc_box *box, const struct gc_sdp *sdp);

/* Whether the iterate shows, in floating point, that no Gamma and reserve pass the test. */
bool gc_box_is_hopeless(const struct gc_box *box, const struct gc_iterate *iterate);

#endif
