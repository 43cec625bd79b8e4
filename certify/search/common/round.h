/* From floating-point candidates to short exact proofs. */
#ifndef GC_ROUND_H
#define GC_ROUND_H

#include "certify/search/common/scaled_component.h"

/* The next number of significant digits to try after `digits`, from 0; 0 after the last. */
int gc_next_digits(int digits);
void gc_vector_round(struct gc_vector *out, const struct gc_vector *v, int digits);

/* Each of these rounds a candidate for A to the shortest exact one that works, into `out`. */
bool gc_accept_gamma(struct gc_search *search, struct gc_proof *out,
                     struct gc_scaled_component *component, const double *g);
/* By dominance. For the image of a form, g is NULL and `gamma` is the form's own. */
bool gc_accept_dominance(struct gc_search *search, struct gc_proof *out,
                         struct gc_scaled_component *component, const double *g,
                         const struct gc_vector *gamma, const double *u);
bool gc_accept_witness(struct gc_search *search, struct gc_proof *out,
                       const struct gc_scaled_component *component, const double *V, size_t rank);
/* For a witness of rank one, which is first pruned to the rows where it is one. */
bool gc_accept_vector(struct gc_search *search, struct gc_proof *out,
                      const struct gc_scaled_component *component, double *v);
bool gc_accept_counterexample(struct gc_search *search, struct gc_proof *out,
                              const struct gc_scaled_component *component, const double *v,
                              const struct gc_vector *gamma, const struct gc_test *test);

#endif
