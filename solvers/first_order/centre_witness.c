/* A witness from the largest eigenvalues theta of the barrier's X, at a centre. */
#include "solvers/first_order/log_det.h"

#include "solvers/first_order/repair.h"

#include <math.h>

#define RANK_SHARE 0.7 /* of the slack: each vector costs one unit of it */

enum { SPARE_RANK = 8 /* beyond the most that a dense core needs */, SUBSPACE_STEPS = 2 };

/* How many of the eigenvalues are above `least`, from 1 up to `most`; 0 if they cannot be found. */
static size_t count_above(const struct gc_log_det *f, struct gc_lowest *lowest, double least,
                          size_t most)
{
    for (size_t rank = 1;;) {
        while (rank < lowest->width && rank < most && lowest->theta[rank] > least)
            rank++;
        if (rank + rank / 4 < lowest->width || lowest->width == f->n) /* the last are inexact */
            return rank;
        gc_lowest_widen(lowest, 2 * lowest->width < f->n ? 2 * lowest->width : f->n);
        if (!gc_lowest_iterate(lowest, f->plan, f->factor, SUBSPACE_STEPS))
            return 0;
    }
}

static bool propose(const struct gc_ascent *ascent, const struct gc_log_det *f,
                    const struct gc_lowest *lowest, size_t rank, double budget)
{
    GC_FREED double *V = gc_reals(f->n * rank, 0);
    for (size_t c = 0; c < rank; c++) {
        double length = sqrt(lowest->theta[c]);
        for (size_t i = 0; i < f->n; i++)
            V[i * rank + c] = length * lowest->U[i * lowest->width + c];
    }
    double slack = gc_reweigh_witness(V, rank, ascent->A, f->root, ascent->level);
    return gc_propose_repaired(ascent, f->root, V, rank, slack, budget);
}

/*
 * Each adds theta (level + s) - 1 to the slack. The first try has those that are nearer to the
 * largest than to the slack. But the light rows of a local witness need all above the slack.
 */
bool gc_propose_from_centre(const struct gc_ascent *ascent, const struct gc_log_det *f,
                            struct gc_lowest *lowest, double mu, double budget)
{
    double slack = (ascent->level + f->shift) / mu;
    size_t most = (size_t)fmin(SPARE_RANK + sqrt(2.0 * (double)f->plan->core), RANK_SHARE * slack);
    size_t rank = count_above(f, lowest, sqrt(slack * lowest->theta[0]), most);
    if (rank == 0)
        return false;
    if (propose(ascent, f, lowest, rank, budget))
        return true;
    size_t more = count_above(f, lowest, slack, most);
    return more > rank && propose(ascent, f, lowest, more, budget);
}
