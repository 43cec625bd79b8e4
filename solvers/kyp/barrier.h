/* The steps towards a multiplier, for multiplier.c. */
#ifndef GC_KYP_BARRIER_H
#define GC_KYP_BARRIER_H

#include "solvers/kyp/multiplier.h"

#define GC_LEAST_TRIED_MARGIN (1.0 / 256)

/* Whether y attains the margin t at this frequency. */
bool gc_sample_attains(const struct gc_multiplier *multiplier, const struct gc_sample *sample,
                       double t);

/*
 * Raises a negative margin that y attains on the first `count` samples, until it is positive, or
 * the ceiling is negative, or the steps stall.
 */
void gc_follow_barrier(struct gc_multiplier *multiplier, size_t count,
                       const struct gc_effort *effort);

#endif
