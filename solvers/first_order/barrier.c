/*
 * The method of centres. Let S = G^1/2 A G^-1/2 and X = (M + sI)^-1. The gradient of
 * log det(M + sI) in x is diag(SX - XS), which needs X only on the pattern of A. Where it vanishes,
 * (SX)_ii = 1 - s X_ii: so either s can fall to 0, or X grows into a witness.
 */
#include "solvers/first_order/ascent.h"

#include "solvers/first_order/lbfgs.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

#define FIRST_SHIFT 1e-3
#define CENTRED 0.02    /* a step that promises less than this ends the centring */
#define SKEW_POWER 0.75 /* see build_preconditioner */
#define LEAST_EDGE 1e-3 /* with GROUNDING, keeps that Laplacian definite */
#define GROUNDING (1 + 1e-6)
#define SAFE_FALL 0.7   /* of the gap: what the shift can lose while x stands still */
#define AHEAD 1.3       /* a long step must stay well inside, so one this much longer is tested */
#define FIRST_LOOK 0.1  /* at this ratio of gap to shift, the heaviest rows are searched, */
#define NEXT_LOOK 30    /* and again each time it has fallen by this factor, */
#define LAST_LOOK 1e-3  /* down to this, where no Gamma is left to hope for */
#define LEAST_GAP 1e-13 /* that doubles resolve */

enum { DOUBLINGS = 40, HALVINGS = 20, CENTRING_STEPS = 20, INVERSE_STEPS = 6 };

struct barrier {
    const struct gc_ascent *ascent;
    const struct gc_supernodal *plan;
    struct gc_lbfgs lbfgs;
    double shift, fall;     /* s, and how far it last fell */
    double *centre;         /* x before that */
    int steps;              /* the factors so far */
    double *g;              /* G at the last centre */
    double *S, *root;       /* the values of S, and G^1/2 */
    double *factor, *X;     /* tables */
    double *laplacian;      /* the factor of the preconditioner */
    double *weight, *least; /* the diagonal of X, and about the lowest eigenvector of M */
    size_t *diagonal;       /* the slots of the diagonal */
};

static double factor_at(struct barrier *b, const double *x, double shift)
{
    const struct gc_sparse *A = b->ascent->A;
    for (size_t i = 0; i < A->n; i++)
        b->root[i] = exp(x[i]);
    memset(b->factor, 0, b->plan->table_size * sizeof *b->factor);
    for (size_t i = 0; i < A->n; i++) {
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++) {
            b->S[k] = A->value[k] * (b->root[i] / b->root[A->index[k]]);
            b->factor[b->plan->slot[k]] += A->index[k] == i ? b->S[k] + shift : b->S[k] / 2;
        }
    }
    b->steps++;
    return gc_supernodal_factor(b->plan, b->factor);
}

static double evaluate(void *data, double *gradient, const double *x, double ceiling)
{
    struct barrier *b = data;
    const struct gc_sparse *A = b->ascent->A;
    double value = -factor_at(b, x, b->shift);
    if (!(value <= ceiling))
        return value;
    memcpy(b->X, b->factor, b->plan->table_size * sizeof *b->X);
    gc_supernodal_invert(b->plan, b->X);
    memset(gradient, 0, A->n * sizeof *gradient);
    for (size_t i = 0; i < A->n; i++) {
        b->weight[i] = b->X[b->diagonal[i]];
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++) {
            double term = A->index[k] == i ? 0 : b->S[k] * b->X[b->plan->slot[k]];
            gradient[i] -= term;
            gradient[A->index[k]] += term;
        }
    }
    return value;
}

/*
 * The Hessian is like a graph Laplacian, in which an edge weighs the curvature along it alone. The
 * skew terms of a row partly cancel near the centre, so they count with a power below 1.
 */
static bool build_preconditioner(struct barrier *b)
{
    const struct gc_sparse *A = b->ascent->A;
    const size_t *slot = b->plan->slot;
    memset(b->laplacian, 0, b->plan->table_size * sizeof *b->laplacian);
    for (size_t i = 0; i < A->n; i++) {
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++) {
            size_t j = A->index[k], mirror = gc_sparse_find(A, j, i);
            if (j == i || (j < i && mirror != SIZE_MAX))
                continue;
            double back = mirror == SIZE_MAX ? 0 : b->S[mirror], skew = (b->S[k] - back) / 2;
            double edge = 2 * skew * skew * pow(b->weight[i] * b->weight[j], SKEW_POWER) +
                          fabs((b->S[k] + back) * b->X[slot[k]]) + LEAST_EDGE;
            b->laplacian[slot[k]] = -edge;
            b->laplacian[b->diagonal[i]] += edge * GROUNDING;
            b->laplacian[b->diagonal[j]] += edge * GROUNDING;
        }
    }
    return isfinite(gc_supernodal_factor(b->plan, b->laplacian));
}

static void precondition(void *data, double *x)
{
    struct barrier *b = data;
    gc_supernodal_solve(b->plan, b->laplacian, x);
}

/* The least eigenvalue of M + sI, from above, by inverse iteration. */
static double estimate_gap(struct barrier *b)
{
    int n = (int)b->plan->n;
    double growth = 1;
    for (int i = 0; i < n; i++)
        b->least[i] = b->weight[i] * gc_scatter((size_t)i);
    for (int step = 0; step < INVERSE_STEPS; step++) {
        cblas_dscal(n, 1 / cblas_dnrm2(n, b->least, 1), b->least, 1);
        gc_supernodal_solve(b->plan, b->factor, b->least);
        growth = cblas_dnrm2(n, b->least, 1);
    }
    return 1 / growth;
}

/* Steps towards the centre for the present shift, and leaves the tables as they are at x. */
static bool centre(struct barrier *b)
{
    if (!build_preconditioner(b))
        return false;
    b->lbfgs.pairs = 0;
    b->lbfgs.scale = fmin(b->lbfgs.scale, 1);
    for (int step = 0; step < CENTRING_STEPS && !gc_effort_expired(b->ascent->effort); step++) {
        if (!gc_lbfgs_step(&b->lbfgs))
            return gc_lbfgs_refresh(&b->lbfgs);
        if (b->lbfgs.promise < CENTRED)
            break;
    }
    return true;
}

/*
 * The shift alone could fall by most of the gap. It often falls much further if x goes on along the
 * line through the last two centres.
 */
static bool lower_shift(struct barrier *b, double gap)
{
    size_t n = b->plan->n;
    double *x = b->lbfgs.x, *trend = b->least, from = b->shift, safe = SAFE_FALL * gap;
    for (size_t i = 0; i < n; i++) {
        trend[i] = b->fall > 0 ? (x[i] - b->centre[i]) / b->fall : 0;
        b->centre[i] = x[i];
    }
    double fall = fmax(safe, fmin(2 * b->fall, from / 2));
    for (int trial = 0; trial < HALVINGS; trial++, fall /= 2) {
        for (size_t i = 0; i < n; i++)
            x[i] = b->centre[i] + (fall >= safe ? AHEAD * fall * trend[i] : 0);
        if (fall > safe && isnan(factor_at(b, x, from - AHEAD * fall)))
            continue;
        for (size_t i = 0; i < n; i++)
            x[i] = b->centre[i] + (fall >= safe ? fall * trend[i] : 0);
        b->shift = from - fall;
        b->fall = fall;
        if (gc_lbfgs_refresh(&b->lbfgs))
            return true;
    }
    return false;
}

/* The gap is only an estimate: a supernodal factor confirms it before the costlier banded one. */
static bool propose_gamma(struct barrier *b, double margin)
{
    return isfinite(factor_at(b, b->lbfgs.x, -margin / 4)) &&
           b->ascent->try_gamma(b->ascent->data, b->g);
}

static bool propose_witness(struct barrier *b, bool thorough)
{
    const struct gc_ascent *ascent = b->ascent;
    for (size_t i = 0; i < b->plan->n; i++)
        b->least[i] /= b->root[i];
    return ascent->try_witness(ascent->data, b->least, 1) ||
           (thorough && ascent->try_rows(ascent->data, b->weight));
}

static bool follow_centres(struct barrier *b, int steps)
{
    const struct gc_effort *effort = b->ascent->effort;
    double next_look = FIRST_LOOK;
    while (b->steps < steps && !gc_effort_expired(effort) && centre(b)) {
        double gap = estimate_gap(b);
        gc_effort_report(effort, "barrier search, step %d, margin %.2e", b->steps, gap - b->shift);
        for (size_t i = 0; i < b->plan->n; i++)
            b->g[i] = b->root[i] * b->root[i];
        if (gap > b->shift && propose_gamma(b, gap - b->shift))
            return true;
        bool thorough = gap < next_look * b->shift;
        next_look /= thorough ? NEXT_LOOK : 1;
        if (gap < b->shift && propose_witness(b, thorough))
            return true;
        if (gap < LEAST_GAP || gap < LAST_LOOK * b->shift || !lower_shift(b, gap))
            break;
    }
    return false;
}

bool gc_log_det_barrier(double *g, const struct gc_ascent *ascent, const struct gc_supernodal *plan,
                        int steps)
{
    const struct gc_sparse *A = ascent->A;
    size_t n = A->n, size = plan->table_size;
    struct barrier b = {ascent, plan, {n, evaluate, precondition, &b, .scale = 1}, .g = g};
    GC_SCOPED(gc_pool) pool = {0};
    b.factor = gc_pool_reals(&pool, size, 0);
    b.X = gc_pool_reals(&pool, size, 0);
    b.laplacian = gc_pool_reals(&pool, size, 0);
    b.root = gc_pool_reals(&pool, n, 0);
    b.weight = gc_pool_reals(&pool, n, 0);
    b.least = gc_pool_reals(&pool, n, 0);
    b.centre = gc_pool_reals(&pool, n, 0);
    b.S = gc_pool_reals(&pool, A->start[n], 0);
    b.diagonal = gc_pool_array(&pool, n, sizeof *b.diagonal);
    for (size_t i = 0; i < n; i++)
        b.diagonal[i] = plan->slot[gc_sparse_find(A, i, i)];
    gc_lbfgs_init(&b.lbfgs, &pool);
    for (b.shift = FIRST_SHIFT; b.steps < DOUBLINGS && isnan(factor_at(&b, b.lbfgs.x, b.shift));)
        b.shift *= 2;
    b.shift *= 2;
    return gc_lbfgs_refresh(&b.lbfgs) && follow_centres(&b, steps);
}
