/* B with bounds E on its entries, one strongly connected component at a time. */
#ifndef GC_INTERVAL_MATRIX_H
#define GC_INTERVAL_MATRIX_H

#include "certify/search/pencil/pencil.h"
#include "solvers/first_order/interval_ascent.h"
#include "verify/claim_reserve.h"

/*
 * One Gamma serves all weights within the claim's tolerance if it serves B - RK and RK - E, for the
 * proof's reserve R. Replaces B by the first, and initialises `second`; false past the limits.
 */
bool gc_split_by_reserve(struct gc_check *check, struct gc_matrix *B, struct gc_matrix *second,
                         const struct gc_certificate *certificate, const struct gc_proof *proof);

/* B - diag(reserve) K, for the K of gc_reserve_terms. The caller clears it. */
struct gc_matrix gc_less_reserve(const struct gc_matrix *B, const struct gc_matrix *K,
                                 const struct gc_vector *reserve);

/*
 * Turns d from the load (Gamma E + E' Gamma) s into the reserve that covers it, enlarged by
 * 10^-digits of the diagonal of B and rounded up.
 */
void gc_reserve_for_load(struct gc_vector *d, const struct gc_matrix *B, const struct gc_matrix *K,
                         const struct gc_vector *gamma, const struct gc_vector *s, int digits);

/* Sets `gamma` to one for B - diag(reserve) K, if the search without a tolerance finds any. */
bool gc_gamma_for_reserve(const struct gc_search *search, struct gc_vector *gamma,
                          const struct gc_matrix *B, const struct gc_matrix *K,
                          const struct gc_vector *reserve);

/* uniform_tolerance.c. A quick try at an absolute tolerance on a large sparse network. */
enum gc_verdict gc_search_uniform_tolerance(struct gc_search *search, struct gc_proof *out,
                                            const struct gc_certificate *certificate,
                                            const struct gc_matrix *B);

/* The worst case has b_ii - e_ii on its diagonal and -|b_ij| - e_ij off it. */
struct gc_interval_matrix {
    const struct gc_matrix *B, *E, *K;
    struct gc_matrix worst;
    struct gc_scc scc;
};

/* False if a diagonal entry of the worst case is <= 0. It is to be cleared either way. */
bool gc_interval_matrix_init(struct gc_interval_matrix *whole, const struct gc_matrix *B,
                             const struct gc_matrix *E, const struct gc_matrix *K);
void gc_interval_matrix_clear(struct gc_interval_matrix *whole);

enum { GC_GAMMA_UNKNOWN, GC_DELTA_UNKNOWN }; /* of the pencil; Delta is Gamma times the reserve */

/* In discrete time a component is one row, or has rows i and n + i of each of its neurons. */
struct gc_interval_component {
    struct gc_search *search;
    struct gc_proof *out;                 /* for the component: one block, its reserve and spread */
    struct gc_matrix B, E, K;             /* K is zeroed where it is I */
    struct gc_scaled_component component; /* balances the worst case */
    struct gc_real_pencil pencil;         /* of the tolerance, balanced */
    struct gc_sparse F;                   /* the image of E */
    struct gc_interval_form form;
    double
        *direction; /* rows of GC_DIRECTION_RANK entries, along which the test is about tightest */
};

/* Fills in all but `search` and `out`, for component c. One component is valid at a time. */
void gc_interval_init(struct gc_interval_component *interval, struct gc_interval_matrix *whole,
                      size_t c);
void gc_interval_component_clear(struct gc_interval_component *interval);

/* Changes the pencil so that what was g becomes all ones. */
void gc_interval_rescale(struct gc_interval_component *interval, const double *g);

/* The diagonal that the pencil's unknown Delta has as a form in y. The caller frees it. */
double *gc_interval_budget(const struct gc_interval_component *interval, const double *delta);

/* gc_sdp_solve on the pencil; false at once if that is past the search's limits. */
bool gc_interval_solve(const struct gc_interval_component *interval, gc_sdp_watch *watch,
                       void *data);

/* Whether the iterate shows, in floating point, that no Gamma and reserve pass the test. */
bool gc_interval_is_hopeless(const struct gc_interval_component *interval,
                             const struct gc_iterate *iterate);

#endif
