/* An exact matrix with a positive diagonal, its image in floating point, and the way back. */
#ifndef GC_SCALED_COMPONENT_H
#define GC_SCALED_COMPONENT_H

#include "certify/search/common/proof.h"
#include "solvers/linalg/cholesky.h"

enum {
    GC_EXACT_ORDER = 20,  /* up to here, blocks are checked by exact elimination */
    GC_MARGIN_STEPS = 12, /* of inverse iteration, for a margin that is reported */
    GC_SMALL_ORDER = 200, /* up to here, a Cholesky factor costs less than a comparison solve */
};

/* The factor fine[i] 2^power[i] of each row or column. */
struct gc_scale {
    size_t n;
    long *power;
    double *fine;
};

/*
 * A = R B C has a unit diagonal, for the diagonal scales R (row) and C (column). So g serves A
 * exactly when Gamma = g R / C serves B, and a vector v for A is C v for B.
 */
struct gc_scaled_component {
    struct gc_search *search;
    struct gc_proof *out; /* for a proof or refutation of B */
    const struct gc_matrix *B;
    size_t n;
    struct gc_sparse A;
    struct gc_scale row, column;
    double *coarse; /* the values of A with the powers of two alone, rounded once */
    double shift;   /* the last s of a barrier method that has ended on the boundary; or 0 */
    bool hopeless;  /* it seems to have a Gamma, whose check is past the limits */
    struct gc_cholesky cholesky;
    struct gc_pool pool;
};

/* Whether a stage of the search decided. If not, `out` is left empty, but the scales may change. */
typedef bool gc_stage(struct gc_scaled_component *component);

/* Balances B, which is strongly connected. */
struct gc_scaled_component gc_scaled_of(struct gc_search *search, struct gc_proof *out,
                                        const struct gc_matrix *B);

/* Here A is instead the image of sym(Gamma B), with R = C. */
struct gc_scaled_component gc_scaled_form(struct gc_search *search, struct gc_proof *out,
                                          const struct gc_matrix *B, const struct gc_vector *gamma);
void gc_scaled_component_clear(struct gc_scaled_component *component);

/* Changes the scales so that what was g becomes all ones. */
void gc_scaled_rescale(struct gc_scaled_component *component, const double *g);

/* R E C, for another matrix of the same order; a NULL component has R = C = I. */
struct gc_sparse gc_scaled_image(const struct gc_scaled_component *component,
                                 const struct gc_matrix *E);

/* A margin or slack above this is beyond the doubt of rounding errors. */
double gc_scaled_noise(const struct gc_scaled_component *component);

/* The planned Cholesky test; NULL, with the reason, if it or the verifier's is past the limits. */
struct gc_cholesky *gc_scaled_cholesky(struct gc_scaled_component *component);

/* Likewise the order for the barrier method's factor. */
struct gc_supernodal *gc_scaled_supernodal(struct gc_scaled_component *component);

/* Whether that test would cost far more than a few hundred products by A, or is past the limits. */
bool gc_scaled_factor_is_dear(struct gc_scaled_component *component);

bool gc_scaled_fits_sdp(const struct gc_scaled_component *component);
/* Roughly its time, in products of dense algebra; INFINITY if it does not fit. */
double gc_scaled_sdp_cost(const struct gc_scaled_component *component);

/*
 * Between x_i and the exact x_i up_i / down_i, where `down` may be NULL; and so between g and
 * Gamma. These keep only proportions, and the caller owns the result.
 */
struct gc_vector gc_scale_to_exact(const double *x, const struct gc_scale *up,
                                   const struct gc_scale *down);
double *gc_scale_from_exact(const struct gc_vector *exact, const struct gc_scale *up,
                            const struct gc_scale *down);
struct gc_vector gc_exact_gamma(const struct gc_scaled_component *component, const double *g);
double *gc_real_gamma(const struct gc_scaled_component *component, const struct gc_vector *gamma);

/* Checks the block or the vectors in `out` exactly, and clears them if they fail. */
bool gc_keep_candidate(const struct gc_scaled_component *component);

/* The next number of significant digits to try after `digits`, from 0; 0 after the last. */
int gc_next_digits(int digits);
struct gc_vector gc_vector_rounded(const struct gc_vector *v, int digits);

/* Each of these rounds a candidate for A to the shortest exact one that works, into `out`. */
bool gc_accept_gamma(struct gc_scaled_component *component, const double *g);
/* By dominance. For the image of a form, g is NULL and `gamma` is the form's own. */
bool gc_accept_dominance(struct gc_scaled_component *component, const double *g,
                         const struct gc_vector *gamma, const double *u);
bool gc_accept_witness(const struct gc_scaled_component *component, const double *V, size_t rank);
/* For a witness of rank one, which is first pruned to the rows where it is one. */
bool gc_accept_vector(const struct gc_scaled_component *component, double *v);
bool gc_accept_counterexample(const struct gc_scaled_component *component, const double *v,
                              const struct gc_vector *gamma, const struct gc_test *test);

#endif
