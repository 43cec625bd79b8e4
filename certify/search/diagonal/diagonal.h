/* Stages that use the form sym(Gamma B) of the diagonal test. */
#ifndef GC_DIAGONAL_H
#define GC_DIAGONAL_H

#include "certify/search/common/scaled_component.h"

/* The stages of the search on one component. Each ends proved, refuted or undecided. */
enum gc_verdict gc_decide_cheaply(struct gc_search *search, struct gc_proof *out,
                                  struct gc_scaled_component *component);
enum gc_verdict gc_decide_by_first_order(struct gc_search *search, struct gc_proof *out,
                                         struct gc_scaled_component *component);
/* Tries the witnesses of rings and of stochastic weights, which are known in closed form. */
bool gc_refute_by_ring_witness(struct gc_search *search, struct gc_proof *out,
                               struct gc_scaled_component *component);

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
                          const struct gc_scaled_component *component);

#endif
