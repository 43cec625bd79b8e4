/* An exact matrix with a positive diagonal, beside its image in floating point. */
#ifndef GC_SCALED_COMPONENT_H
#define GC_SCALED_COMPONENT_H

#include "certify/search/search.h"
#include "solvers/linalg/cholesky.h"

enum {
    GC_EXACT_ORDER = 20,  /* up to here, blocks are checked by exact elimination */
    GC_MARGIN_STEPS = 12, /* of inverse iteration, for a margin that is reported */
    GC_SMALL_ORDER = 200, /* up to here, a Cholesky factor costs less than a comparison solve */
};

/* The factor fine[i] 2^power[i] of each row or column. */
struct gc_scale {
    long *power;
    double *fine;
};

/*
 * A = R B C has a unit diagonal, for the diagonal scales R (row) and C (column). So g serves A
 * exactly when Gamma = g R / C serves B, and a vector v for A is C v for B.
 */
struct gc_scaled_component {
    const struct gc_matrix *B;
    size_t n;
    struct gc_sparse A;
    struct gc_scale row, column;
    double *coarse;         /* the values of A with the powers of two alone, rounded once */
    struct gc_sparse owned; /* the pattern, where it is not that of B */
    struct gc_cholesky cholesky;
};

/* A stage of the search. One that ends undecided leaves `out` empty, but may change the scales. */
typedef enum gc_verdict gc_stage(struct gc_search *search, struct gc_proof *out,
                                 struct gc_scaled_component *component);

/* Balances B, which is strongly connected. */
void gc_scaled_init(struct gc_scaled_component *component, const struct gc_matrix *B);

/* Here A is instead the image of sym(Gamma B), with R = C. */
void gc_scaled_init_form(struct gc_scaled_component *component, const struct gc_matrix *B,
                         const struct gc_vector *gamma);
void gc_scaled_component_clear(struct gc_scaled_component *component);

/* Changes the scales so that what was g becomes all ones. */
void gc_scaled_rescale(struct gc_scaled_component *component, const double *g);

/* Initialises out to R E C, for another matrix of the same order. */
void gc_scaled_image(struct gc_sparse *out, const struct gc_scaled_component *component,
                     const struct gc_matrix *E);

/* A margin or slack above this is beyond the doubt of rounding errors. */
double gc_scaled_noise(const struct gc_scaled_component *component);

/* The planned Cholesky test; NULL, with the reason, if it or its exact twin is past the limits. */
struct gc_cholesky *gc_scaled_cholesky(struct gc_search *search,
                                       struct gc_scaled_component *component);

bool gc_scaled_fits_sdp(const struct gc_search *search,
                        const struct gc_scaled_component *component);

/* The largest k for which x is a multiple of 2^k; 0 for x = 0. */
int gc_lowest_bit(double x);

/* Between x_i and the exact x_i up_i / down_i; `down` may be NULL. Both keep only proportions. */
void gc_scale_to_exact(struct gc_vector *out, const double *x, size_t n, const struct gc_scale *up,
                       const struct gc_scale *down);
void gc_scale_from_exact(double *x, const struct gc_vector *exact, size_t n,
                         const struct gc_scale *up, const struct gc_scale *down);

#endif
