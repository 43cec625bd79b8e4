/* The searches that run a semidefinite program. */
#ifndef GC_SEARCH_PENCIL_H
#define GC_SEARCH_PENCIL_H

#include "certify/search/common/scaled_component.h"
#include "solvers/sdp/sdp.h"

gc_stage gc_decide_by_sdp;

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

/*
 * A claim's exact pencil in doubles.
 * `balance` may be NULL. Otherwise the unknowns are diagonal, every L is I and there is no F0. Each
 * F then becomes C F C: a factor M becomes R M C, and its unknown Y becomes Y C / R, while the
 * unknown of a factor I becomes Y C^2. R and C are the row and column scales of `balance`.
 */
struct gc_real_pencil gc_round_pencil(const struct gc_pencil *exact,
                                      const struct gc_scaled_component *balance);
void gc_rounded_pencil_clear(struct gc_real_pencil *pencil);

#endif
