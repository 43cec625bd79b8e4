/* Stages that use the form sym(Gamma B) of the diagonal test. */
#ifndef GC_DIAGONAL_H
#define GC_DIAGONAL_H

#include "certify/search/common/scaled_component.h"

gc_stage gc_refute_by_pair, gc_decide_by_comparison, gc_refute_by_failed_pivot,
    gc_refute_by_leading_minor;
gc_stage gc_prove_by_cancelling, gc_prove_by_plain_gamma, gc_prove_by_exact_plain_gamma;
gc_stage gc_refute_by_null_vector, gc_refute_by_rotation;
gc_stage gc_decide_by_first_order;

/* gc_gamma_passes for Gamma = I, and then for the one that makes |Gamma B| symmetric. */
bool gc_plain_gamma_passes(struct gc_search *search, struct gc_proof *out,
                           const struct gc_matrix *B, const struct gc_test *test);

/*
 * Looks for a refutation on the heaviest rows, at most `limit` of them, and on as few as it can.
 * `out` may already hold one, which is then only improved.
 */
bool gc_refute_on_heaviest(const struct gc_scaled_component *component, const double *weight,
                           size_t limit);

/* The whole search, on so many of the heaviest rows, for a refutation alone. */
bool gc_refute_on_support(const struct gc_scaled_component *component, const double *weight,
                          size_t count);

/* Replaces a refutation by one on fewer rows, where that is cheap to find. */
void gc_shrink_refutation(const struct gc_scaled_component *component);

#endif
