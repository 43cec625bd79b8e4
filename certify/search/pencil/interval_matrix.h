/* B with bounds E on its entries, one strongly connected component at a time. */
#ifndef GC_INTERVAL_MATRIX_H
#define GC_INTERVAL_MATRIX_H

#include "certify/search/pencil/pencil.h"

/* The worst case has b_ii - e_ii on its diagonal and -|b_ij| - e_ij off it. */
struct gc_interval_matrix {
    const struct gc_matrix *B, *E;
    struct gc_matrix worst;
    struct gc_scc scc;
};

/* False if a diagonal entry of the worst case is <= 0. It is to be cleared either way. */
bool gc_interval_matrix_init(struct gc_interval_matrix *whole, const struct gc_matrix *B,
                             const struct gc_matrix *E);
void gc_interval_matrix_clear(struct gc_interval_matrix *whole);

enum { GC_GAMMA_UNKNOWN, GC_DELTA_UNKNOWN }; /* of the pencil; Delta is Gamma times the reserve */

struct gc_interval_component {
    struct gc_search *search;
    struct gc_proof *out; /* for the component: one block, its reserve and spread */
    struct gc_matrix B, E;
    struct gc_scaled_component component; /* balances the worst case */
    struct gc_real_pencil pencil;         /* of the tolerance, balanced */
    struct gc_sparse *A, *F;              /* its factors, the images of B and E */
    double *direction; /* by row: a vector along which the test is about tightest */
};

/* Fills in all but `search` and `out`, for component c. One component is valid at a time. */
void gc_interval_init(struct gc_interval_component *interval, struct gc_interval_matrix *whole,
                      size_t c);
void gc_interval_component_clear(struct gc_interval_component *interval);

/* Changes the pencil so that what was g becomes all ones. */
void gc_interval_rescale(struct gc_interval_component *interval, const double *g);

/* gc_sdp_solve on the pencil; false at once if that is past the search's limits. */
bool gc_interval_solve(const struct gc_interval_component *interval, gc_sdp_watch *watch,
                       void *data);

/* Whether the iterate shows, in floating point, that no Gamma and reserve pass the test. */
bool gc_interval_is_hopeless(const struct gc_interval_component *interval,
                             const struct gc_iterate *iterate);

#endif
