/* The searches that run a semidefinite program. */
#ifndef GC_SEARCH_PENCIL_H
#define GC_SEARCH_PENCIL_H

#include "certify/search/common/scaled_component.h"

/* The stage of the diagonal search. It may rescale the component. */
enum gc_verdict gc_decide_by_sdp(struct gc_search *search, struct gc_proof *out,
                                 struct gc_scaled_component *component);

enum gc_verdict gc_search_tolerance(struct gc_search *search, struct gc_proof *out,
                                    const struct gc_certificate *certificate,
                                    const struct gc_matrix *B);

/*
 * For a proved claim with a tolerance: about the largest factor on the tolerance with which it is
 * still proved; NAN where bisection finds that as quickly.
 */
double gc_max_tolerance(struct gc_search *search, const struct gc_certificate *certificate,
                        double precision);

/* Tries W and vertices of its tolerance. The signs of `direction`, by row, suggest one of them. */
bool gc_refute_at_vertex(struct gc_search *search, struct gc_proof *out,
                         const struct gc_certificate *certificate, const struct gc_matrix *B,
                         const double *direction);

#endif
