/*
 * The low-rank method is quick to a margin of about 1e-4, and slow beyond. The barrier method takes
 * about as long whatever the margin. So the first gets about the time of the second.
 */
#include "solvers/first_order/ascent.h"

#include <math.h>
#include <string.h>

#define FIRST_SHARE 1.5 /* times the barrier's cost without Hessians, for the low-rank method */
#define LONG_WORK 1e13  /* minutes: the most that either method gets */
#define SHORT_WORK 1e11 /* seconds: the same where no G is of use */

enum {
    LEAST_STEPS = 30, /* without which the low-rank method is not begun */
    MOST_STEPS = 20000,
    MOST_PATHS = 200, /* the barrier's budget, in typical costs */
};

/* As the `last` method, it leaves its heaviest rows to be searched. */
static bool run_low_rank(struct gc_ascent *ascent, double budget, bool last)
{
    double step = gc_burer_monteiro_step_cost(ascent->A);
    return budget >= LEAST_STEPS * step &&
           gc_burer_monteiro_bytes(ascent->A) < ascent->effort->bytes &&
           gc_burer_monteiro(ascent, fmin(budget, MOST_STEPS * step), last);
}

bool gc_ascend(struct gc_ascent *ascent, struct gc_supernodal *plan, double rival)
{
    double budget = fmin(rival, ascent->try_gamma ? LONG_WORK : SHORT_WORK);
    if (!plan || gc_barrier_bytes(ascent->A, plan) > ascent->effort->bytes)
        return run_low_rank(ascent, budget, true);
    double typical = gc_barrier_cost(ascent->A, plan);
    if (ascent->precision == 0 || ascent->precision >= GC_ROUGH_PRECISION) {
        GC_FREED double *g = memcpy(gc_reals(ascent->A->n, 0), ascent->g, ascent->A->n * sizeof *g);
        if (run_low_rank(ascent, fmin(FIRST_SHARE * typical, budget), false))
            return true;
        if (!gc_sparse_is_full(ascent->A)) /* it leaves G astray where a local witness is light */
            memcpy(ascent->g, g, ascent->A->n * sizeof *g);
    }
    gc_supernodal_lay_out(plan, ascent->A);
    if (gc_log_det_barrier(ascent, plan, fmin(MOST_PATHS * typical, budget)))
        return true;
    bool last_resort = isinf(rival) && ascent->shift == 0 && ascent->precision == 0;
    return last_resort && run_low_rank(ascent, budget, true);
}
