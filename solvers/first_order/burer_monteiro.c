/*
 * An augmented Lagrangian method on X = V V', after Burer and Monteiro. With S = G^1/2 A G^-1/2,
 * put s_i = (SX)_ii and m_i = X_ii, scaled so that the mean of m is 1. It minimises the mean t of
 * s, subject to e_i = s_i - t m_i = 0, and G is the multiplier of those constraints. If t ends
 * below 0 then V is a witness; otherwise t is the least eigenvalue of M, and G is a proof.
 */
#include "solvers/first_order/ascent.h"

#include "solvers/first_order/flatten.h"
#include "solvers/first_order/lbfgs.h"
#include "solvers/first_order/repair.h"
#include "solvers/linalg/product.h"

#include <math.h>
#include <string.h>

#define PENALTY 0.8       /* at first, on e_i^2 over m_i, */
#define LEAST_MASS 0.15   /* which is raised by this */
#define USUAL_SQUARE 1.6  /* of a row of A; above it the penalty falls, */
#define SOFTENING 0.75    /* with this power */
#define FAR_Q 5e-3        /* with a larger q, */
#define FAR_T 0.03        /* and t so far above the level, the penalty halves, */
#define LEAST_PENALTY 0.1 /* down to this */
#define NEAR_Q 1e-3       /* with a smaller q it may double */
#define ANCHOR 0.2        /* on the drift of the size of V, which changes nothing else */
#define MOST_PULL 2.0     /* the factor by which one update may change an entry of G */
#define DOUBT 4           /* times q and the last fall of t: how far t may be from its limit */
#define REBOUND 2         /* times the last rise of t: the room that is worth a repair */
#define HOPELESS 30       /* the same, for giving up on a witness */
#define NARROWER 4     /* the doubt of each witness that is short of the precision, than the last */
#define BLURRED 1e-5   /* a margin for which single precision finds no G */
#define AT_REST 0.01   /* of t: with less change, a G that fails calls for a higher rank, */
#define NEW_MASS 0.01  /* whose new columns start with this share of m */
#define DENSE_RANK 0.7 /* times sqrt(n): the first rank for a full A */
#define SETTLED 1e-5   /* of t: with a smaller q, G will not change any more */

enum {
    INNER_STEPS = 6, /* of L-BFGS between two updates of G */
    STALLS = 3,      /* updates in a row without such a step end the search */
    TRY_STEPS = 10,  /* products between two proposals, plus an eighth of those so far */
    IDLE_TRIES = 2,  /* proposals without a lower q, after which the penalty doubles */
    RANK_STEP = 8,   /* every rank is a multiple; this is the first for a sparse A */
    VECTORS = 2 * GC_LBFGS_MEMORY + 6, /* of the size of V, here and again in a repair */
};

struct low_rank {
    struct gc_ascent *ascent;
    size_t n, rank;
    struct gc_product product;
    struct gc_lbfgs lbfgs; /* its x is V, by rows */
    int steps;
    double step_cost, spent;
    double *SV;
    double *root, *inverse; /* G^1/2 and G^-1/2 */
    double *s, *m, t, q;
    double size;                   /* the mean of m before it was scaled */
    double *penalty, *pull, *work; /* of each e_i^2 / 2; the derivative by each s_i; scratch */
    double stiffness, least_q;     /* the penalty over m; at the proposals so far */
    double *softness;              /* and its factor for each row */
    double *best_g, best_q;        /* where q has been least */
    int idle;
    double doubt;                /* of the last witness, where the level follows the margin */
    struct gc_pool rows, blocks; /* the arrays that do not depend on the rank, and those that do */
};

/* Apart from the anchor, the value is t + q/2, where q is the mean of penalty_i e_i^2. */
static double evaluate(void *data, double *gradient, const double *V, double ceiling)
{
    struct low_rank *l = data;
    size_t n = l->n;
    l->steps++;
    l->spent += l->step_cost;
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
        l->penalty[i] = l->softness[i] * l->stiffness / (l->m[i] + LEAST_MASS);
        for (size_t k = i * l->rank; k < (i + 1) * l->rank; k++)
            l->lbfgs.x[k] *= change;
    }
    if (l->q < l->best_q) {
        l->best_q = l->q;
        memcpy(l->best_g, l->ascent->g, l->n * sizeof *l->best_g);
    }
}

/*
 * Far from a solution, a stiff penalty keeps V from gathering on the few rows of a local witness,
 * and t stays high. Near one, a soft penalty lets G oscillate, and q stops falling.
 */
static void adapt_penalty(struct low_rank *l)
{
    if (l->q > FAR_Q && l->t > l->ascent->level + FAR_T)
        l->stiffness = fmax(l->stiffness / 2, LEAST_PENALTY);
    l->idle = l->q < l->least_q || l->q > NEAR_Q ? 0 : l->idle + 1;
    l->least_q = fmin(l->least_q, l->q);
    if (l->idle == IDLE_TRIES) {
        l->stiffness *= 2;
        l->idle = 0;
    }
}

static bool propose(struct low_rank *l, double change, double rise)
{
    struct gc_ascent *ascent = l->ascent;
    gc_ascent_reach(ascent, l->t, DOUBT * change);
    double room = ascent->level - l->t;
    if (l->t > ascent->ceiling && ascent->try_gamma) {
        if (gc_sparse_is_full(ascent->A) && change < l->t - ascent->ceiling)
            gc_flatten(ascent->g, &l->product, l->root, l->inverse, l->lbfgs.x, l->t);
        return ascent->try_gamma(ascent->data, ascent->g);
    }
    if (!ascent->try_witness)
        return gc_ascent_is_precise(ascent);
    if (ascent->precision > 0 && !gc_ascent_is_precise(ascent) && !(room < l->doubt / NARROWER))
        return false;
    l->doubt = room;
    return room > fmax(l->q, REBOUND * rise) &&
           gc_propose_repaired(ascent, l->root, l->lbfgs.x, l->rank, room * l->size * (double)l->n,
                               l->spent);
}

static double step_cost(const struct gc_sparse *A, size_t rank)
{
    return gc_product_step_cost(A, rank, true);
}

static double bytes_at(const struct gc_sparse *A, size_t rank)
{
    double n = (double)A->n, matrix = gc_sparse_is_full(A) ? 4 * n * n : 12.0 * A->start[A->n];
    return matrix + 2.0 * VECTORS * sizeof(double) * n * (double)rank;
}

/* Keeps the columns of V so far, and adds random ones with this much mass in each row. */
static void set_rank(struct low_rank *l, size_t rank, double mass)
{
    GC_SCOPED(gc_pool) old = l->blocks;
    const double *V = l->lbfgs.x;
    double size = sqrt(3 * mass / (double)(rank - l->rank));
    l->blocks = (struct gc_pool){0};
    l->SV = gc_pool_reals(&l->blocks, l->n * rank, 0);
    l->lbfgs = (struct gc_lbfgs){l->n * rank, evaluate, NULL, l, .scale = (double)l->n / 8};
    gc_lbfgs_init(&l->lbfgs, &l->blocks);
    for (size_t i = 0; i < l->n; i++) {
        for (size_t c = 0; c < rank; c++)
            l->lbfgs.x[i * rank + c] =
                c < l->rank ? V[i * l->rank + c] : size * gc_scatter(i * rank + c);
    }
    gc_product_clear(&l->product);
    l->product = gc_product_of(l->ascent->A, rank, true);
    l->rank = rank;
    l->step_cost = step_cost(l->ascent->A, rank);
    l->stiffness = PENALTY;
    l->least_q = INFINITY;
}

/*
 * If V has come to rest and G is still no proof, then the rank may be too low for the best X. Some
 * best X has a rank of at most sqrt(2n), as there are only n constraints.
 */
static bool raise_rank(struct low_rank *l)
{
    size_t rank = l->rank + RANK_STEP * ((l->rank / RANK_STEP + 1) / 2);
    if (l->rank * l->rank >= 2 * l->n || bytes_at(l->ascent->A, rank) > l->ascent->effort->bytes)
        return false;
    gc_effort_report(l->ascent->effort, "low-rank search, rank %zu", rank);
    set_rank(l, rank, NEW_MASS);
    return true;
}

static bool iterate(struct low_rank *l, double budget)
{
    struct gc_ascent *ascent = l->ascent;
    int next_try = 2 * TRY_STEPS, stalls = 0;
    double last = INFINITY;
    while (l->spent < budget && stalls < STALLS && gc_lbfgs_refresh(&l->lbfgs)) {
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
        if (propose(l, change, l->t - last))
            return true;
        if (l->product.single && DOUBT * change < excess && excess < BLURRED)
            break;
        if (ascent->try_gamma && change < AT_REST * excess && raise_rank(l))
            continue;
        if (ascent->try_gamma ? l->q < SETTLED * excess : HOPELESS * change < excess)
            break;
        last = l->t;
        adapt_penalty(l);
    }
    return false;
}

static size_t first_rank(const struct gc_sparse *A)
{
    double wanted = gc_sparse_is_full(A) ? DENSE_RANK * sqrt((double)A->n) : 1;
    return RANK_STEP * (size_t)ceil(wanted / RANK_STEP);
}

double gc_burer_monteiro_step_cost(const struct gc_sparse *A)
{
    return step_cost(A, first_rank(A));
}

double gc_burer_monteiro_bytes(const struct gc_sparse *A)
{
    return bytes_at(A, first_rank(A));
}

/* The curvature of e_i^2 grows with the square of row i, so a long row gets a softer penalty. */
static double softness(const struct gc_sparse *A, size_t i)
{
    double square = 0;
    for (size_t k = A->start[i]; k < A->start[i + 1]; k++)
        square += A->value[k] * A->value[k];
    return pow(fmax(square / USUAL_SQUARE, 1), -SOFTENING);
}

static void low_rank_clear(struct low_rank *l)
{
    gc_product_clear(&l->product);
    gc_pool_clear(&l->blocks);
    gc_pool_clear(&l->rows);
}

bool gc_burer_monteiro(struct gc_ascent *ascent, double budget, bool try_rows)
{
    GC_SCOPED(low_rank) l = {ascent, ascent->A->n, .best_q = INFINITY, .doubt = INFINITY};
    double **rows[] = {&l.root, &l.inverse, &l.s, &l.m, &l.penalty, &l.pull, &l.work, &l.softness};
    for (size_t k = 0; k < sizeof rows / sizeof *rows; k++)
        *rows[k] = gc_pool_reals(&l.rows, l.n, 1);
    for (size_t i = 0; i < l.n; i++) {
        l.inverse[i] = 1 / (l.root[i] = sqrt(ascent->g[i]));
        l.penalty[i] = l.softness[i] = softness(ascent->A, i);
    }
    l.best_g = memcpy(gc_pool_reals(&l.rows, l.n, 0), ascent->g, l.n * sizeof *l.best_g);
    set_rank(&l, first_rank(ascent->A), 1);
    if (iterate(&l, budget))
        return true;
    memcpy(ascent->g, l.best_g, l.n * sizeof *l.best_g);
    return try_rows && l.t < ascent->level && ascent->try_rows &&
           ascent->try_rows(ascent->data, l.m);
}
