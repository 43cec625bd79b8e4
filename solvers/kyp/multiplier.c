/*
 * A step costs the same for each frequency, and often only a few of them fail. So the barrier
 * starts with the worst, which usually settle the matter either way, and others join as they fail.
 */
#include "solvers/kyp/barrier.h"

#include <math.h>
#include <stdlib.h>

/* The margins that are tried for a start are powers of two, from the first down to -MOST_TRIED. */
#define FIRST_TRIED (1.0 / 32)
#define MOST_TRIED 1e30
#define THIN_MARGIN 1e-3 /* after one below this, all frequencies take part */
enum { MORE_WORST = 3 }; /* until then, so many join at a time */

void gc_multiplier_clear(struct gc_multiplier *m)
{
    for (size_t k = 0; k < m->count; k++) {
        free(m->sample[k].phi);
        free(m->sample[k].T);
    }
    m->count = 0;
}

bool gc_multiplier_sample(struct gc_multiplier *m, double omega, double t)
{
    size_t n = m->plant->inputs;
    if (m->count == GC_MAX_FREQUENCIES)
        return false;
    struct gc_sample sample = {omega, gc_workspace(m->bases, sizeof *sample.phi),
                               gc_workspace(n * n, sizeof *sample.T)};
    m->basis(sample.phi, omega, m->data);
    if (!gc_plant_response(sample.T, m->plant, omega) ||
        (isfinite(t) && gc_sample_attains(m, &sample, t))) {
        free(sample.phi);
        free(sample.T);
        return false;
    }
    m->sample[m->count++] = sample;
    return true;
}

static double next_lower(double t)
{
    return t > GC_LEAST_TRIED_MARGIN ? t / 2 : fmin(2 * t, -GC_LEAST_TRIED_MARGIN);
}

/* Lowers the margin to a tried one that y attains on the samples from `first` on. */
static bool lower_margin(struct gc_multiplier *m, size_t first, const struct gc_effort *effort)
{
    for (size_t k = first; k < m->count; k++) {
        while (!gc_sample_attains(m, &m->sample[k], m->margin)) {
            m->margin = next_lower(m->margin);
            if (m->margin < -MOST_TRIED || gc_effort_expired(effort))
                return false;
        }
    }
    return true;
}

/* Some samples that miss the next higher margin join the first `count`. Returns the new count. */
static size_t gather_worst(struct gc_multiplier *m, size_t count)
{
    double higher = m->margin < -GC_LEAST_TRIED_MARGIN ? m->margin / 2 : GC_LEAST_TRIED_MARGIN;
    for (size_t k = count, most = count + MORE_WORST; k < m->count && count < most; k++) {
        struct gc_sample sample = m->sample[k];
        if (!gc_sample_attains(m, &sample, higher)) {
            m->sample[k] = m->sample[count];
            m->sample[count++] = sample;
        }
    }
    return count;
}

bool gc_multiplier_improve(struct gc_multiplier *m, const struct gc_effort *effort)
{
    m->ceiling = INFINITY;
    m->margin = FIRST_TRIED;
    for (size_t worst = 0; lower_margin(m, worst, effort);) {
        if (m->margin > 0)
            return !gc_effort_expired(effort);
        worst = m->tight ? m->count : gather_worst(m, worst);
        gc_follow_barrier(m, worst, effort);
        m->tight |= m->margin < THIN_MARGIN;
        if (m->margin <= 0)
            break;
    }
    return false;
}
