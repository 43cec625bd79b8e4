/*
 * An augmented Lagrangian method on X = V V', after Burer and Monteiro. With S = G^1/2 A G^-1/2,
 * put s_i = (SX)_ii and m_i = X_ii, scaled so that the mean of m is 1. It minimises the mean t of
 * s, subject to e_i = s_i - t m_i = 0, and G is the multiplier of those constraints. If t ends
 * below 0 then V is a witness; otherwise t is the least eigenvalue of M, and G is a proof.
 */
#include "solvers/first_order/ascent.h"

#include "solvers/first_order/lbfgs.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

#define NEGLIGIBLE 1e-30 /* a row of V whose square is below this is dropped */

#define PENALTY 0.8     /* on e_i^2, over m_i */
#define LEAST_MASS 0.01 /* which is raised by this */
#define MOST_PULL 2.0   /* the factor by which one update may change an entry of G */

enum {
    INNER_STEPS = 6,    /* of L-BFGS between two updates of G */
    STALLS = 3,         /* updates in a row without such a step end the search */
    TRY_STEPS = 10,     /* products between two proposals, plus an eighth of those so far */
    DENSE_PATIENCE = 2, /* projections that may fail to mend an eighth of the wrong rows */
    SPARSE_PATIENCE = 12,
};

struct low_rank {
    const struct gc_ascent *ascent;
    size_t n, rank;
    struct gc_lbfgs lbfgs; /* its x is V */
    int steps;
    float *dense, *in, *out;           /* a full A by rows, in single precision, and scratch */
    const struct gc_sparse *transpose; /* of any other A */
    double *SV, *scaled;               /* n by rank; n */
    double *root, *inverse;            /* G^1/2 and G^-1/2 */
    double *s, *m, t;
    double *penalty, *pull, *work; /* of each e_i^2 / 2; the derivative by each s_i; scratch */
};

/* out = diag(left) A diag(right) V, or the same with A'. */
static void multiply(struct low_rank *l, double *out, const double *left, bool transposed,
                     const double *right, const double *V)
{
    size_t n = l->n, size = n * l->rank;
    if (l->dense) {
        for (size_t c = 0; c < size; c += n) {
            for (size_t i = 0; i < n; i++)
                l->in[c + i] = (float)(right[i] * V[c + i]);
        }
        cblas_sgemm(CblasColMajor, transposed ? CblasNoTrans : CblasTrans, CblasNoTrans, (int)n,
                    (int)l->rank, (int)n, 1, l->dense, (int)n, l->in, (int)n, 0, l->out, (int)n);
        for (size_t c = 0; c < size; c += n) {
            for (size_t i = 0; i < n; i++)
                out[c + i] = left[i] * l->out[c + i];
        }
        return;
    }
    for (size_t c = 0; c < size; c += n) {
        for (size_t i = 0; i < n; i++)
            l->scaled[i] = right[i] * V[c + i];
        gc_sparse_multiply(out + c, transposed ? l->transpose : l->ascent->A, l->scaled, 1);
        for (size_t i = 0; i < n; i++)
            out[c + i] *= left[i];
    }
}

/* out_i = the product of row i of U and row i of V. Returns their mean. */
static double row_products(const struct low_rank *l, double *out, const double *U, const double *V)
{
    double sum = 0;
    memset(out, 0, l->n * sizeof *out);
    for (size_t c = 0; c < l->n * l->rank; c += l->n) {
        for (size_t i = 0; i < l->n; i++)
            out[i] += U[c + i] * V[c + i];
    }
    for (size_t i = 0; i < l->n; i++)
        sum += out[i];
    return sum / (double)l->n;
}

/* The value is t + q/2, where q is the mean of penalty_i e_i^2. */
static double evaluate(void *data, double *gradient, const double *V, double ceiling)
{
    struct low_rank *l = data;
    size_t n = l->n;
    l->steps++;
    multiply(l, l->SV, l->root, false, l->inverse, V);
    double size = row_products(l, l->m, V, V), q = 0, drift = 0;
    l->t = row_products(l, l->s, V, l->SV) / size;
    for (size_t i = 0; i < n; i++) {
        l->m[i] /= size;
        double e = l->s[i] / size - l->t * l->m[i];
        l->pull[i] = l->penalty[i] * e;
        q += l->pull[i] * e / (double)n;
        drift += l->pull[i] * l->m[i] / (double)n;
    }
    if (!(l->t + q / 2 <= ceiling))
        return l->t + q / 2;
    for (size_t i = 0; i < n; i++) {
        l->pull[i] += 1 - drift;
        l->work[i] = l->pull[i] * l->root[i];
    }
    multiply(l, gradient, l->inverse, true, l->work, V);
    double unit = 1 / (size * (double)n), t = l->t;
    for (size_t c = 0; c < n * l->rank; c += n) {
        for (size_t i = 0; i < n; i++) {
            double own = l->pull[i] * (l->SV[c + i] - 2 * t * V[c + i]) - 2 * q * V[c + i];
            gradient[c + i] = unit * (gradient[c + i] + own);
        }
    }
    return t + q / 2;
}

/* The multiplier update: G absorbs the gradient of the penalty, which is then reset to suit m. */
static void update_multiplier(struct low_rank *l)
{
    for (size_t i = 0; i < l->n; i++) {
        l->work[i] = sqrt(fmin(fmax(l->pull[i], 1 / MOST_PULL), MOST_PULL));
        l->root[i] *= l->work[i];
        l->inverse[i] = 1 / l->root[i];
        l->penalty[i] = PENALTY / (l->m[i] + LEAST_MASS);
    }
    for (size_t c = 0; c < l->n * l->rank; c += l->n) {
        for (size_t i = 0; i < l->n; i++)
            l->lbfgs.x[c + i] *= l->work[i];
    }
}

/*
 * With v row i of V, and h = (SV)_i - v, which does not depend on v, s_i <= goal m_i holds on the
 * ball through 0 around c = -h / 2(1 - goal). Moves each row that is outside to its surface.
 */
static void project_rows(struct low_rank *l, double *V, double goal)
{
    size_t n = l->n;
    double *C = l->SV, *radius = l->s, *distance = l->work;
    for (size_t k = 0; k < n * l->rank; k++) {
        C[k] = (V[k] - C[k]) * (0.5 / (1 - goal));
        V[k] -= C[k];
    }
    row_products(l, radius, C, C);
    row_products(l, distance, V, V);
    for (size_t i = 0; i < n; i++)
        distance[i] = distance[i] > radius[i] ? sqrt(radius[i] / distance[i]) : 1;
    for (size_t c = 0; c < n * l->rank; c += n) {
        for (size_t i = 0; i < n; i++)
            V[c + i] = radius[i] < NEGLIGIBLE ? 0 : C[c + i] + distance[i] * V[c + i];
    }
}

/* Projects a copy of V, while that brings down the number of rows with s_i > 0. */
static bool propose_witness(struct low_rank *l)
{
    size_t n = l->n, fewest = SIZE_MAX;
    GC_FREED double *V = memcpy(gc_reals(n * l->rank, 0), l->lbfgs.x, n * l->rank * sizeof *V);
    for (int patience = 0; patience >= 0 && fewest > 0; patience--) {
        multiply(l, l->SV, l->root, false, l->inverse, V);
        if (!(row_products(l, l->s, V, l->SV) < 0))
            return false;
        size_t wrong = 0;
        for (size_t i = 0; i < n; i++)
            wrong += l->s[i] > 0;
        if (wrong < fewest - fewest / 8) {
            fewest = wrong;
            patience = l->dense ? DENSE_PATIENCE : SPARSE_PATIENCE;
        }
        if (wrong > 0)
            project_rows(l, V, l->t / 2);
    }
    if (fewest > 0)
        return false;
    for (size_t i = 0; i < n; i++)
        cblas_dscal((int)l->rank, l->inverse[i], V + i, (int)n);
    return l->ascent->try_witness(l->ascent->data, V, l->rank);
}

static bool propose_gamma(struct low_rank *l)
{
    for (size_t i = 0; i < l->n; i++)
        l->work[i] = l->root[i] * l->root[i];
    return l->ascent->try_gamma(l->ascent->data, l->work);
}

static bool iterate(struct low_rank *l, int steps)
{
    const struct gc_ascent *ascent = l->ascent;
    int next_try = 2 * TRY_STEPS, stalls = 0;
    while (l->steps < steps && stalls < STALLS && gc_lbfgs_refresh(&l->lbfgs)) {
        int step = 0;
        while (step < INNER_STEPS && !gc_effort_expired(ascent->effort) && gc_lbfgs_step(&l->lbfgs))
            step++;
        stalls = step == 0 ? stalls + 1 : 0;
        gc_effort_report(ascent->effort, "low-rank search, step %d, margin about %.2e", l->steps,
                         l->t);
        update_multiplier(l);
        if (l->steps >= next_try) {
            next_try = l->steps + TRY_STEPS + l->steps / 8;
            if (l->t < 0 ? propose_witness(l) : propose_gamma(l))
                return true;
        }
    }
    return false;
}

double gc_burer_monteiro_bytes(const struct gc_sparse *A, size_t rank)
{
    double n = (double)A->n, matrix = gc_sparse_is_full(A) ? 4 * n * n : 12.0 * A->start[A->n];
    return matrix + 8 * n * (double)rank * (2 * GC_LBFGS_MEMORY + 9);
}

bool gc_burer_monteiro(const struct gc_ascent *ascent, size_t rank, int steps)
{
    const struct gc_sparse *A = ascent->A;
    size_t n = A->n, size = n * rank;
    GC_SCOPED(gc_pool) pool = {0};
    GC_SCOPED(gc_sparse) transpose = {0};
    struct low_rank l = {ascent,
                         n,
                         rank,
                         {size, evaluate, NULL, &l, .scale = (double)n / 8},
                         .transpose = &transpose};
    double **vectors[] = {&l.root, &l.inverse, &l.s, &l.m, &l.penalty, &l.pull, &l.work, &l.scaled};
    for (size_t k = 0; k < sizeof vectors / sizeof *vectors; k++)
        *vectors[k] = gc_pool_reals(&pool, n, 1);
    l.SV = gc_pool_reals(&pool, size, 1);
    if (gc_sparse_is_full(A)) {
        l.dense = gc_pool_array(&pool, n * n, sizeof *l.dense);
        l.in = gc_pool_array(&pool, size, sizeof *l.in);
        l.out = gc_pool_array(&pool, size, sizeof *l.out);
        for (size_t i = 0; i < n; i++) {
            for (size_t k = A->start[i]; k < A->start[i + 1]; k++)
                l.dense[i * n + A->index[k]] = (float)A->value[k];
        }
    } else {
        transpose = gc_sparse_transposed(A);
    }
    gc_lbfgs_init(&l.lbfgs, &pool);
    for (size_t k = 0; k < size; k++)
        l.lbfgs.x[k] = gc_scatter(k) * sqrt(3.0 / (double)rank);
    return iterate(&l, steps) || (l.t < 0 && ascent->try_rows(ascent->data, l.m));
}
