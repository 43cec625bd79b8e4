/* From floating-point candidates to short exact proofs. */
#ifndef GC_ROUND_H
#define GC_ROUND_H

#include "certify/search/common/scaled_component.h"

/* The next number of significant digits to try after `digits`, from 0; 0 after the last. */
int gc_next_digits(int digits);
void gc_vector_round(struct gc_vector *out, const struct gc_vector *v, int digits);

/* Each of these rounds a candidate for A to the shortest exact one that works, and appends it. */
bool gc_accept_gamma(struct gc_search *search, struct gc_proof *out,
                     struct gc_scaled_component *component, const double *g);
/* By dominance. For the image of a form, g is NULL and `gamma` is the form's own. */
bool gc_accept_dominance(struct gc_search *search, struct gc_proof *out,
                         struct gc_scaled_component *component, const double *g,
                         const struct gc_vector *gamma, const double *u);
bool gc_accept_witness(struct gc_search *search, struct gc_proof *out,
                       const struct gc_scaled_component *component, const double *V, size_t rank);
bool gc_accept_counterexample(struct gc_search *search, struct gc_proof *out,
                              const struct gc_scaled_component *component, const double *v,
                              const struct gc_vector *gamma, enum gc_test test);

#endif
