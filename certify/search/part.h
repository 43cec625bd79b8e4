/* An exact matrix with a positive diagonal, beside its image in floating point. */
#ifndef GC_PART_H
#define GC_PART_H

#include "certify/search/pieces.h"
#include "solvers/linalg/cholesky.h"

enum { GC_EXACT_ORDER = 20 }; /* up to here, blocks are checked by exact elimination */

/* The factor fine[i] 2^power[i] of each row or column. */
struct gc_scale {
    long *power;
    double *fine;
};

/*
 * A = R B C has a unit diagonal, for the diagonal scales R (row) and C (column). So g serves A
 * exactly when Gamma = g R / C serves B, and a vector v for A is C v for B.
 */
struct gc_part {
    const struct gc_matrix *B;
    size_t n;
    struct gc_sparse A;
    struct gc_scale row, column;
    double *coarse;         /* the values of A with the powers of two alone, rounded once */
    struct gc_sparse owned; /* the pattern, where it is not that of B */
    struct gc_cholesky cholesky;
};

/* Balances B, which is strongly connected. */
void gc_part_init(struct gc_part *part, const struct gc_matrix *B);

/* Here A is instead the image of sym(Gamma B), with R = C. */
void gc_part_init_form(struct gc_part *part, const struct gc_matrix *B,
                       const struct gc_vector *gamma);
void gc_part_clear(struct gc_part *part);

/* Changes the scales so that what was g becomes all ones. */
void gc_part_rescale(struct gc_part *part, const double *g);

/* Initialises out to R E C, for another matrix of the same order. */
void gc_part_image(struct gc_sparse *out, const struct gc_part *part, const struct gc_matrix *E);

/* A margin or slack above this is beyond the doubt of rounding errors. */
double gc_part_noise(const struct gc_part *part);

/* The planned Cholesky test; NULL, with the reason, if it or its exact twin is past the limits. */
struct gc_cholesky *gc_part_cholesky(struct gc_search *search, struct gc_part *part);

bool gc_part_fits_sdp(const struct gc_search *search, const struct gc_part *part);

/* Between x_i and the exact x_i up_i / down_i; `down` may be NULL. Both keep only proportions. */
void gc_scale_to_exact(struct gc_vector *out, const double *x, size_t n, const struct gc_scale *up,
                       const struct gc_scale *down);
void gc_scale_from_exact(double *x, const struct gc_vector *exact, size_t n,
                         const struct gc_scale *up, const struct gc_scale *down);

/* The next number of significant digits to try after `digits`, from 0; 0 after the last. */
int gc_next_digits(int digits);
void gc_vector_round(struct gc_vector *out, const struct gc_vector *v, int digits);

/* Each of these rounds a candidate for A to the shortest exact one that works, and appends it. */
bool gc_accept_gamma(struct gc_search *search, struct gc_proof *out, struct gc_part *part,
                     const double *g);
/* By dominance. For the image of a form, g is NULL and `gamma` is the form's own. */
bool gc_accept_dominance(struct gc_search *search, struct gc_proof *out, struct gc_part *part,
                         const double *g, const struct gc_vector *gamma, const double *u);
bool gc_accept_witness(struct gc_search *search, struct gc_proof *out, const struct gc_part *part,
                       const double *V, size_t rank);
bool gc_accept_counterexample(struct gc_search *search, struct gc_proof *out,
                              const struct gc_part *part, const double *v,
                              const struct gc_vector *gamma, enum gc_test test);

/* The stages of the search on one component. Each ends proved, refuted or undecided. */
enum gc_verdict gc_decide_cheaply(struct gc_search *search, struct gc_proof *out,
                                  struct gc_part *part);
enum gc_verdict gc_decide_by_first_order(struct gc_search *search, struct gc_proof *out,
                                         struct gc_part *part);
enum gc_verdict gc_decide_by_sdp(struct gc_search *search, struct gc_proof *out,
                                 struct gc_part *part);
enum gc_verdict gc_decide_exactly(struct gc_search *search, struct gc_proof *out,
                                  struct gc_part *part);

/* Tries the witnesses of rings and of stochastic weights, which are known in closed form. */
bool gc_refute_evenly(struct gc_search *search, struct gc_proof *out, struct gc_part *part);

/* g and u with which sym(GA) is dominant, if the comparison matrix of A is an M-matrix. */
enum gc_verdict gc_dominant_multiplier(double *g, double *u, const struct gc_sparse *A,
                                       const struct gc_effort *effort);

/*
 * Looks for a refutation on the heaviest rows, at most `limit` of them, and on as few as it can.
 * `out` may already hold one, which is then only improved.
 */
bool gc_refute_on_heaviest(struct gc_search *search, struct gc_proof *out,
                           const struct gc_matrix *B, const double *weight, size_t limit);

/* The whole search, on so many of the heaviest rows, for a refutation alone. */
bool gc_refute_on_support(struct gc_search *search, struct gc_proof *out, const struct gc_matrix *B,
                          const double *weight, size_t count);

/* Replaces a refutation by one on fewer rows, where that is cheap to find. */
void gc_shrink_refutation(struct gc_search *search, struct gc_proof *proof,
                          const struct gc_part *part);

#endif
