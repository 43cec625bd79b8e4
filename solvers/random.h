/* Seeded random numbers that are the same on every platform: SplitMix64, and no library calls. */
#ifndef GC_RANDOM_H
#define GC_RANDOM_H

#include <stdint.h>

struct gc_random {
    uint64_t state; /* the seed, at first */
};

uint64_t gc_random_bits(struct gc_random *random);
double gc_random_uniform(struct gc_random *random); /* on (0, 1) */

/* Trials that each succeed with probability p, visited in time linear in the successes. */
struct gc_trials {
    int count;
    double miss[56]; /* (1 - p)^(2^k) */
};

void gc_trials_init(struct gc_trials *trials, double p);
/* How many trials fail before the next success; less than 2^56. */
uint64_t gc_trials_skip(const struct gc_trials *trials, struct gc_random *random);

#endif
