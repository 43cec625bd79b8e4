/* A claim's exact pencil in doubles, for the semidefinite program. */
#ifndef GC_ROUND_PENCIL_H
#define GC_ROUND_PENCIL_H

#include "certify/search/common/scaled_component.h"
#include "formats/exact.h"
#include "solvers/sdp/sdp.h"

/*
 * `balance` may be NULL. Otherwise the unknowns are diagonal, every L is I and there is no F0. Each
 * F then becomes C F C: a factor M becomes R M C, and its unknown Y becomes Y C / R, while the
 * unknown of a factor I becomes Y C^2. R and C are the row and column scales of `balance`.
 */
struct gc_real_pencil gc_round_pencil(const struct gc_pencil *exact,
                                      const struct gc_scaled_component *balance);
void gc_rounded_pencil_clear(struct gc_real_pencil *pencil);

#endif
