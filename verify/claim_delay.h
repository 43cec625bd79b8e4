/* Networks with delays. docs/delays.md has the classes, the tests and their proofs. */
#ifndef GC_CLAIM_DELAY_H
#define GC_CLAIM_DELAY_H

#include "claim_support.h"

/* Each class contains the next. Its test has the same place in gc_delay_tests. */
enum gc_delays { GC_ANY_DELAYS, GC_DELAY_PER_NEURON, GC_COMMON_DELAY };
extern const char *const gc_delay_names[], *const gc_delay_tests[];

/* claim_delay.c. Adds the parts from the texts of the two options, either of which may be NULL. */
bool gc_parse_delays(struct gc_parts *parts, const char *kind, const char *slope,
                     struct gc_reason *why);
/* The class of valid parts; `any` if they name none. */
enum gc_delays gc_delays(const struct gc_parts *parts);
/* 1 - M, for the bound M on the slope of the claim's delays. */
void gc_delay_speed(struct gc_number *out, const struct gc_claim *claim);
const struct gc_matrix *gc_delayed_weights(const struct gc_network *net);

/* claim_delay_tests.c. B = -(|W0| + |W1|), but without the negative diagonal entries of W0. */
void gc_build_delayed_couplings(struct gc_goal *goal);
/* 1/sqrt(1 - M), exactly if that is rational, and otherwise rounded in the direction asked. */
void gc_delay_ratio(struct gc_number *out, const struct gc_claim *claim, bool upwards);

/* claim_delay_common.c. B = A/L - W0 - z W1. */
void gc_build_at_ratio(struct gc_matrix *B, const struct gc_network *net,
                       const struct gc_number *z);
/* The same for the list z: one real ratio, or x + iy, which gives a real B of twice the order. */
void gc_build_at_complex_ratio(struct gc_matrix *B, const struct gc_network *net,
                               const struct gc_vector *z);
/* The check of `delay-common`. A refutation is of the `given` Gamma > 0 alone, unless that is NULL.
 */
bool gc_check_common_delay(const struct gc_goal *goal, const struct gc_vector *given);

#endif
