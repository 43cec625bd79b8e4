#include "solvers/random.h"

uint64_t gc_random_bits(struct gc_random *random)
{
    uint64_t z = random->state += 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
}

double gc_random_uniform(struct gc_random *random)
{
    return (double)(gc_random_bits(random) >> 11 | 1) * 0x1p-53;
}

void gc_trials_init(struct gc_trials *trials, double p)
{
    int most = sizeof trials->miss / sizeof *trials->miss;
    double miss = 1 - p;
    for (trials->count = 0; trials->count < most && miss >= 0x1p-53; trials->count++) {
        trials->miss[trials->count] = miss;
        miss *= miss;
    }
}

/* The greatest s with (1 - p)^s >= u, bit by bit: log() would round differently by platform. */
uint64_t gc_trials_skip(const struct gc_trials *trials, struct gc_random *random)
{
    double u = gc_random_uniform(random), power = 1;
    uint64_t skip = 0;
    for (int k = trials->count - 1; k >= 0; k--) {
        if (power * trials->miss[k] >= u) {
            power *= trials->miss[k];
            skip |= (uint64_t)1 << k;
        }
    }
    return skip;
}
