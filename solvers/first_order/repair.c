/*
 * Let s_i = (SVV')_ii. Their sum is negative, and near the best G
 * it changes only to second order as V moves. So the slack can be shared out: L-BFGS lowers the
 * sum of the squared distances of V from the sets s_i <= -goal_i. The lightest rows are dropped.
 * Distances are those of the scale in which S has a unit diagonal.
 */
#include "solvers/first_order/repair.h"

#include "solvers/first_order/lbfgs.h"
#include "solvers/linalg/product.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

#define DROPPED_SHARE 0.1 /* of the slack: the mass of the rows that are dropped at first */
#define SHARED 0.3        /* of the slack: the sum of the goals */
#define ENOUGH 1e-3       /* of its goal: the slack that a row must reach */
#define LIGHT 4           /* a wrong row is dropped if it is within so many depths of 0 */
#define PROGRESS 0.6      /* of the value, that may be left after each PATIENCE steps */

enum { PATIENCE = 20 };

struct repair {
    size_t n, rank;
    struct gc_product product;
    struct gc_lbfgs lbfgs; /* its x is V */
    double *SV, *s, *m;    /* m_i is the square of row i of V */
    double *slope;         /* the size of the gradient of s_i at the start; 0 for a dropped row */
    double *pull;
    double depth; /* goal_i = depth slope_i */
    double slack; /* minus the sum of s */
    int steps;
    struct gc_pool pool;
};

static double evaluate(void *data, double *gradient, const double *V, double ceiling)
{
    struct repair *r = data;
    double value = 0;
    r->steps++;
    gc_product_apply(&r->product, r->SV, NULL, false, NULL, V);
    r->slack = -gc_row_products(r->s, V, r->SV, r->n, r->rank);
    for (size_t i = 0; i < r->n; i++) {
        double distance = r->slope[i] > 0 ? fmax(r->s[i] / r->slope[i] + r->depth, 0) : 0;
        r->pull[i] = distance > 0 ? distance / r->slope[i] : 0;
        value += distance * distance / 2;
    }
    if (!(value <= ceiling))
        return value;
    gc_product_apply(&r->product, gradient, NULL, true, r->pull, V);
    for (size_t i = 0; i < r->n; i++) {
        for (size_t k = i * r->rank; k < (i + 1) * r->rank; k++)
            gradient[k] = r->slope[i] > 0 ? gradient[k] + r->pull[i] * r->SV[k] : 0;
    }
    return value;
}

/* The gradient of s_i is (SV)_i in row i, plus s_ij V_i in each row j. */
static void set_goals(struct repair *r, const struct gc_sparse *S, double slack)
{
    double sum = 0;
    gc_product_apply(&r->product, r->SV, NULL, false, NULL, r->lbfgs.x);
    gc_row_products(r->s, r->SV, r->SV, r->n, r->rank);
    gc_row_products(r->m, r->lbfgs.x, r->lbfgs.x, r->n, r->rank);
    for (size_t i = 0; i < r->n; i++) {
        const double *row = S->value + S->start[i];
        double square = cblas_ddot((int)(S->start[i + 1] - S->start[i]), row, 1, row, 1);
        sum += r->slope[i] = sqrt(r->s[i] + square * r->m[i]);
    }
    r->depth = SHARED * slack / sum;
}

/* Counts the rows that fall short of a share of their goal. Drops those that are light. */
static size_t count_wrong(struct repair *r, bool *dropped)
{
    size_t wrong = 0, light = 0;
    gc_row_products(r->m, r->lbfgs.x, r->lbfgs.x, r->n, r->rank);
    for (size_t i = 0; i < r->n; i++) {
        r->pull[i] = r->slope[i] > 0 && !(r->s[i] < -ENOUGH * r->depth * r->slope[i]);
        wrong += r->pull[i] > 0;
        light += r->pull[i] > 0 && sqrt(r->m[i]) < LIGHT * r->depth;
    }
    *dropped = light > 0;
    for (size_t i = 0; *dropped && i < r->n; i++) {
        if (r->pull[i] > 0 && sqrt(r->m[i]) < LIGHT * r->depth) {
            r->slope[i] = 0;
            memset(r->lbfgs.x + i * r->rank, 0, r->rank * sizeof *r->lbfgs.x);
        }
    }
    return wrong;
}

/* Until no row is wrong, the slack is gone, progress is slow, or so many steps are taken in all. */
static bool descend(struct repair *r, double steps, const struct gc_effort *effort)
{
    double before = INFINITY;
    bool dropped = true;
    for (int step = 0; r->steps < steps && !gc_effort_expired(effort); step++) {
        if (dropped)
            r->lbfgs.pairs = 0;
        if (!(dropped ? gc_lbfgs_refresh(&r->lbfgs) : gc_lbfgs_step(&r->lbfgs)) || !(r->slack > 0))
            return false;
        if (count_wrong(r, &dropped) == 0)
            return true;
        if (step % PATIENCE == 0) {
            if (r->lbfgs.value > PROGRESS * before)
                return false;
            before = r->lbfgs.value;
        }
    }
    return false;
}

/* Descent passes slack only to neighbours, so a linear solve follows once it costs no more. */
static bool mend(struct repair *r, const struct gc_sparse *S, double budget,
                 const struct gc_effort *effort)
{
    double step = gc_product_step_cost(S, r->rank, false);
    if (descend(r, PATIENCE, effort))
        return true;
    if (!(r->slack > 0))
        return false;
    GC_SCOPED(gc_lu) lu = gc_lu_plan(S);
    bool solvable = lu.cost < budget && lu.bytes < effort->bytes / 2;
    const double limits[] = {solvable ? lu.cost : 0, budget};
    for (size_t k = 0; k < sizeof limits / sizeof *limits && r->slack > 0; k++) {
        if (descend(r, limits[k] / step, effort))
            return true;
        if (solvable && r->slack > 0 && gc_repair_lengths(r->lbfgs.x, r->rank, S, &lu, r->slack))
            return true;
    }
    return false;
}

/* Drops light rows of at most this total mass. Numbers the rest from 1, and counts them. */
static size_t keep_heavy(uint32_t *place, const double *m, size_t n, double mass)
{
    double least = mass, dropped = INFINITY;
    while (dropped > mass) {
        least /= 2;
        dropped = 0;
        for (size_t i = 0; i < n; i++)
            dropped += m[i] <= least ? m[i] : 0;
    }
    uint32_t count = 0;
    for (size_t i = 0; i < n; i++)
        place[i] = m[i] > least ? ++count : 0;
    return count;
}

/* diag(left) A diag(right), with 1 on the diagonal, on the rows that are kept. */
static struct gc_sparse restricted(const struct gc_sparse *A, const double *left,
                                   const double *right, const uint32_t *place, size_t count)
{
    struct gc_sparse S;
    gc_sparse_init(&S, count, A->start[A->n]);
    for (size_t i = 0, next = 0; i < A->n; i++) {
        for (size_t k = A->start[i]; place[i] && k < A->start[i + 1]; k++) {
            size_t j = A->index[k];
            if (place[j]) {
                S.index[next] = place[j] - 1;
                S.value[next++] = j == i ? 1 : left[i] * A->value[k] * right[j];
            }
        }
        S.start[place[i]] = place[i] ? next : 0;
    }
    return S;
}

static void repair_init(struct repair *r, const struct gc_sparse *S, size_t rank)
{
    size_t n = S->n;
    *r = (struct repair){
        n, rank, gc_product_of(S, rank, false), {n * rank, evaluate, NULL, r, .scale = 1}};
    double **vectors[] = {&r->s, &r->m, &r->slope, &r->pull};
    for (size_t k = 0; k < sizeof vectors / sizeof *vectors; k++)
        *vectors[k] = gc_pool_reals(&r->pool, n, 0);
    r->SV = gc_pool_reals(&r->pool, n * rank, 0);
    gc_lbfgs_init(&r->lbfgs, &r->pool);
}

static void repair_clear(struct repair *r)
{
    gc_product_clear(&r->product);
    gc_pool_clear(&r->pool);
}

bool gc_propose_repaired(const struct gc_ascent *ascent, const double *root, const double *V,
                         size_t rank, double slack, double budget)
{
    size_t n = ascent->A->n;
    GC_FREED uint32_t *place = gc_workspace(n, sizeof *place);
    GC_FREED double *m = gc_reals(3 * n, 0), *unit = gc_diagonal_roots(ascent->A, ascent->level);
    double *left = m + n, *right = left + n, mass = 0;
    gc_row_products(m, V, V, n, rank);
    for (size_t i = 0; i < n; i++) {
        mass += m[i] *= unit[i] * unit[i];
        left[i] = root[i] / unit[i];
        right[i] = 1 / (root[i] * unit[i]);
    }
    if (!(slack > 0 && mass > 0 && isfinite(mass)))
        return false;
    size_t count = keep_heavy(place, m, n, DROPPED_SHARE * fmin(slack, mass));
    GC_SCOPED(gc_sparse) S = restricted(ascent->A, left, right, place, count);
    GC_SCOPED(repair) r;
    repair_init(&r, &S, rank);
    for (size_t i = 0; i < n; i++) {
        for (size_t c = 0; place[i] && c < rank; c++)
            r.lbfgs.x[(place[i] - 1) * rank + c] = unit[i] * V[i * rank + c];
    }
    set_goals(&r, &S, slack);
    gc_effort_report(ascent->effort, "repairing a witness of rank %zu on %zu rows", rank, count);
    if (!mend(&r, &S, budget, ascent->effort))
        return false;
    GC_FREED double *witness = gc_reals(n * rank, 0);
    for (size_t i = 0; i < n; i++) {
        for (size_t c = 0; place[i] && c < rank; c++)
            witness[c * n + i] = right[i] * r.lbfgs.x[(place[i] - 1) * rank + c];
    }
    return ascent->try_witness(ascent->data, witness, rank);
}
