/*
 * An augmented Lagrangian method on X = V V', after Burer and Monteiro. With S = G^1/2 A G^-1/2,
 * put s_i = (SX)_ii and m_i = X_ii, scaled so that the mean of m is 1. It minimises the mean t of
 * s, subject to e_i = s_i - t m_i = 0, and G is the multiplier of those constraints. If t ends
 * below 0 then V is a witness; otherwise t is the least eigenvalue of M, and G is a proof.
 */
#include "solvers/first_order/ascent.h"

#include "solvers/first_order/lbfgs.h"
#include "solvers/first_order/repair.h"
#include "solvers/linalg/product.h"

#include <math.h>

#define PENALTY 0.8     /* at first, on e_i^2 over m_i, */
#define LEAST_MASS 0.15 /* which is raised by this */
#define ANCHOR 0.2      /* on the drift of the size of V, which changes nothing else */
#define MOST_PULL 2.0   /* the factor by which one update may change an entry of G */
#define DOUBT 4         /* times q and the last fall of t: how far t may be from its limit */
#define HOPELESS 30     /* the same, for giving up on a witness */
#define NARROWER 4   /* the doubt of each witness that is short of the precision, than the last */
#define SETTLED 1e-5 /* of t: with a smaller q, G will not change any more */

enum {
    INNER_STEPS = 6, /* of L-BFGS between two updates of G */
    STALLS = 3,      /* updates in a row without such a step end the search */
    TRY_STEPS = 10,  /* products between two proposals, plus an eighth of those so far */
    IDLE_TRIES = 2,  /* proposals without a lower q, after which the penalty doubles */
    RANK_STEP = 8,   /* the rank is this for a sparse A, and else a multiple near sqrt(n) */
    VECTORS = 2 * GC_LBFGS_MEMORY + 6, /* of the size of V, here and again in a repair */
};

struct low_rank {
    struct gc_ascent *ascent;
    size_t n, rank;
    struct gc_product product;
    struct gc_lbfgs lbfgs; /* its x is V, by rows */
    int steps;
    double *SV;
    double *root, *inverse; /* G^1/2 and G^-1/2 */
    double *s, *m, t, q;
    double size;                   /* the mean of m before it was scaled */
    double *penalty, *pull, *work; /* of each e_i^2 / 2; the derivative by each s_i; scratch */
    double stiffness, least_q;     /* the penalty over m; at the proposals so far */
    int idle;
    double doubt; /* of the last witness, where the level follows the margin */
};

/* Apart from the anchor, the value is t + q/2, where q is the mean of penalty_i e_i^2. */
static double evaluate(void *data, double *gradient, const double *V, double ceiling)
{
    struct low_rank *l = data;
    size_t n = l->n;
    l->steps++;
    gc_product_apply(&l->product, l->SV, l->root, false, l->inverse, V);
    double size = l->size = gc_row_products(l->m, V, V, n, l->rank) / (double)n, q = 0, drift = 0;
    double t = l->t = gc_row_products(l->s, V, l->SV, n, l->rank) / (double)n / size;
    for (size_t i = 0; i < n; i++) {
        l->m[i] /= size;
        double e = l->s[i] / size - t * l->m[i];
        l->pull[i] = l->penalty[i] * e;
        q += l->pull[i] * e;
        drift += l->pull[i] * l->m[i];
    }
    l->q = q /= (double)n;
    double value = t + q / 2 + ANCHOR * (size - 1) * (size - 1) / 2;
    if (!(value <= ceiling))
        return value;
    for (size_t i = 0; i < n; i++) {
        l->pull[i] += 1 - drift / (double)n;
        l->work[i] = l->pull[i] * l->root[i];
    }
    gc_product_apply(&l->product, gradient, l->inverse, true, l->work, V);
    double unit = 1 / (size * (double)n);
    for (size_t i = 0; i < n; i++) {
        double pull = l->pull[i], own = 2 * (t * pull + q - ANCHOR * size * (size - 1));
        for (size_t k = i * l->rank; k < (i + 1) * l->rank; k++)
            gradient[k] = unit * (gradient[k] + pull * l->SV[k] - own * V[k]);
    }
    return value;
}

/* The multiplier update: G absorbs the gradient of the penalty, which is then reset to suit m. */
static void update_multiplier(struct low_rank *l)
{
    for (size_t i = 0; i < l->n; i++) {
        double change = sqrt(fmin(fmax(l->pull[i], 1 / MOST_PULL), MOST_PULL));
        l->root[i] *= change;
        l->inverse[i] = 1 / l->root[i];
        l->ascent->g[i] = l->root[i] * l->root[i];
        l->penalty[i] = l->stiffness / (l->m[i] + LEAST_MASS);
        for (size_t k = i * l->rank; k < (i + 1) * l->rank; k++)
            l->lbfgs.x[k] *= change;
    }
}

static void adapt_penalty(struct low_rank *l)
{
    l->idle = l->q < l->least_q ? 0 : l->idle + 1;
    l->least_q = fmin(l->least_q, l->q);
    if (l->idle == IDLE_TRIES) {
        l->stiffness *= 2;
        l->idle = 0;
    }
}

static bool propose(struct low_rank *l, double change)
{
    struct gc_ascent *ascent = l->ascent;
    gc_ascent_reach(ascent, l->t, DOUBT * change);
    double room = ascent->level - l->t;
    if (l->t > ascent->ceiling && ascent->try_gamma)
        return ascent->try_gamma(ascent->data, ascent->g);
    if (ascent->precision > 0 && !gc_ascent_is_precise(ascent) && !(room < l->doubt / NARROWER))
        return false;
    l->doubt = room;
    double spent = l->steps * gc_burer_monteiro_step_cost(ascent->A);
    return room > l->q && gc_propose_repaired(ascent, l->root, l->lbfgs.x, l->rank,
                                              room * l->size * (double)l->n, spent);
}

static bool iterate(struct low_rank *l, double steps)
{
    struct gc_ascent *ascent = l->ascent;
    int next_try = 2 * TRY_STEPS, stalls = 0;
    double last = INFINITY;
    while (l->steps < steps && stalls < STALLS && gc_lbfgs_refresh(&l->lbfgs)) {
        int step = 0;
        while (step < INNER_STEPS && !gc_effort_expired(ascent->effort) && gc_lbfgs_step(&l->lbfgs))
            step++;
        stalls = step == 0 ? stalls + 1 : 0;
        gc_effort_report(ascent->effort, "low-rank search, step %d, margin about %.2e", l->steps,
                         l->t);
        update_multiplier(l);
        if (l->steps < next_try)
            continue;
        next_try = l->steps + TRY_STEPS + l->steps / 8;
        double change = l->q + fabs(last - l->t), excess = l->t - ascent->ceiling;
        if (propose(l, change))
            return true;
        if (ascent->try_gamma ? l->q < SETTLED * excess : HOPELESS * change < excess)
            break;
        last = l->t;
        adapt_penalty(l);
    }
    return false;
}

static size_t rank_for(const struct gc_sparse *A)
{
    return RANK_STEP * (gc_sparse_is_full(A) ? (size_t)ceil(sqrt((double)A->n) / RANK_STEP) : 1);
}

double gc_burer_monteiro_step_cost(const struct gc_sparse *A)
{
    return gc_product_step_cost(A, rank_for(A), true);
}

double gc_burer_monteiro_bytes(const struct gc_sparse *A)
{
    double n = (double)A->n, matrix = gc_sparse_is_full(A) ? 4 * n * n : 12.0 * A->start[A->n];
    return matrix + 2 * VECTORS * sizeof(double) * n * (double)rank_for(A);
}

bool gc_burer_monteiro(struct gc_ascent *ascent, double budget, bool try_rows)
{
    const struct gc_sparse *A = ascent->A;
    size_t n = A->n, rank = rank_for(A), size = n * rank;
    GC_SCOPED(gc_pool) pool = {0};
    GC_SCOPED(gc_product) product = gc_product_of(A, rank, true);
    struct low_rank l = {ascent,
                         n,
                         rank,
                         product,
                         {size, evaluate, NULL, &l, .scale = (double)n / 8},
                         .stiffness = PENALTY,
                         .least_q = INFINITY,
                         .doubt = INFINITY};
    double **vectors[] = {&l.root, &l.inverse, &l.s, &l.m, &l.penalty, &l.pull, &l.work};
    for (size_t k = 0; k < sizeof vectors / sizeof *vectors; k++)
        *vectors[k] = gc_pool_reals(&pool, n, 1);
    l.SV = gc_pool_reals(&pool, size, 0);
    for (size_t i = 0; i < n; i++)
        l.inverse[i] = 1 / (l.root[i] = sqrt(ascent->g[i]));
    gc_lbfgs_init(&l.lbfgs, &pool);
    for (size_t k = 0; k < size; k++)
        l.lbfgs.x[k] = gc_scatter(k) * sqrt(3.0 / (double)rank);
    return iterate(&l, budget / gc_burer_monteiro_step_cost(A)) ||
           (try_rows && l.t < ascent->level && ascent->try_rows &&
            ascent->try_rows(ascent->data, l.m));
}
