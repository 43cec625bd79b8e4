#include "solvers/linalg/witness.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LEAST_KEPT 0.6 /* of the trace of X: with less, no small step repairs what was cut */
#define DAMPING 1e-3   /* of the Gram matrix, of which Gamma is nearly a null vector */

#define EVEN_ENOUGH 8 /* the worst row may have this many times less slack than the mean */
#define RIDGE 1e-13   /* keeps a Gram matrix of dependent columns definite */

enum { STEPS = 6 /* of Gauss-Newton */, SUBSPACE_STEPS = 2 };

/* V, AV and the scratch S are n by r. */
struct repair {
    int n, r;
    double *A, *V, *AV, *S;
    double *s, *w; /* the diagonals of A V V' and of V V' */
};

/* out = op(M) V, for a square M. */
static void apply(double *out, const double *M, enum CBLAS_TRANSPOSE op, const double *V,
                  const struct repair *p)
{
    cblas_dgemm(CblasColMajor, op, CblasNoTrans, p->n, p->r, p->n, 1, M, p->n, V, p->n, 0, out,
                p->n);
}

/* V = S R^-1, where R'R = V'S for the V at entry. */
static bool divide_by_root(struct repair *p, const double *V)
{
    GC_FREED double *R = gc_reals((size_t)p->r * p->r, 0);
    cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, p->r, p->r, p->n, 1, V, p->n, p->S, p->n,
                0, R, p->r);
    for (size_t k = 0; k < (size_t)p->r; k++)
        R[k * (p->r + 1)] *= 1 + RIDGE;
    bool ok = LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', p->r, R, p->r) == 0;
    cblas_dtrsm(CblasColMajor, CblasRight, CblasUpper, CblasNoTrans, CblasNonUnit, p->n, p->r, 1, R,
                p->r, p->S, p->n);
    memcpy(p->V, p->S, (size_t)p->n * p->r * sizeof *p->V);
    return ok;
}

/* Subspace iteration to an orthonormal Q, then V V' = XQ (Q'XQ)^-1 Q'X, which lies below X. */
static bool truncate(struct repair *p, const double *X)
{
    LAPACKE_dlarnv(2, (int[]){1, 2, 3, 5}, p->n * p->r, p->V);
    for (int step = 0; step <= SUBSPACE_STEPS; step++) {
        apply(p->S, X, CblasNoTrans, p->V, p);
        if (!divide_by_root(p, step < SUBSPACE_STEPS ? p->S : p->V))
            return false;
    }
    return cblas_ddot(p->n * p->r, p->V, 1, p->V, 1) > LEAST_KEPT * cblas_dasum(p->n, X, p->n + 1);
}

/* Sets s and w, and returns the ratio of their sums; *worst is the largest s_i / w_i. */
static double measure(struct repair *p, double *worst)
{
    double sum = 0, weight = 0;
    apply(p->AV, p->A, CblasNoTrans, p->V, p);
    *worst = -INFINITY;
    for (int i = 0; i < p->n; i++) {
        sum += p->s[i] = cblas_ddot(p->r, p->V + i, p->n, p->AV + i, p->n);
        weight += p->w[i] = cblas_ddot(p->r, p->V + i, p->n, p->V + i, p->n);
        *worst = fmax(*worst, p->s[i] / p->w[i]);
    }
    return sum / weight;
}

/*
 * The shortest step in V that takes s to goal w, to first order. The gradient of s_i is
 * e_i (AV)_i + a_i' V_i, with a_i row i of A; so the gradients have the Gram matrix
 * diag |(AV)_i|^2 + T + T' + (AA') o (VV'), where T = A' o (AV V').
 */
static bool step_towards(struct repair *p, double goal, const double *AA, double *gram, double *T)
{
    size_t n = (size_t)p->n;
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, p->n, p->n, p->r, 1, p->AV, p->n, p->V,
                p->n, 0, T, p->n);
    cblas_dsyrk(CblasColMajor, CblasUpper, CblasNoTrans, p->n, p->r, 1, p->V, p->n, 0, gram, p->n);
    for (size_t j = 0; j < n; j++) {
        for (size_t i = 0; i <= j; i++)
            gram[i + j * n] = gram[i + j * n] * AA[i + j * n] + p->A[j + i * n] * T[i + j * n] +
                              p->A[i + j * n] * T[j + i * n];
        gram[j + j * n] += cblas_ddot(p->r, p->AV + j, p->n, p->AV + j, p->n);
        gram[j + j * n] *= 1 + DAMPING;
        p->s[j] = goal * p->w[j] - p->s[j];
    }
    if (LAPACKE_dposv_work(LAPACK_COL_MAJOR, 'U', p->n, 1, gram, p->n, p->s, p->n) != 0)
        return false;
    for (size_t k = 0; k < n * p->r; k++)
        T[k] = p->s[k % n] * p->V[k];
    apply(p->S, p->A, CblasTrans, T, p);
    for (size_t k = 0; k < n * p->r; k++)
        p->V[k] += p->s[k % n] * p->AV[k] + p->S[k];
    return true;
}

/* Evens s / w out towards its mean, as long as that stays negative. */
static bool even_out(struct repair *p)
{
    double worst, mean = measure(p, &worst);
    if (!(mean < 0))
        return false;
    size_t size = (size_t)p->n * p->n;
    GC_FREED double *AA = gc_reals(3 * size, 0);
    cblas_dsyrk(CblasColMajor, CblasUpper, CblasNoTrans, p->n, p->n, 1, p->A, p->n, 0, AA, p->n);
    for (int step = 0; step < STEPS && mean < 0 && worst >= mean / EVEN_ENOUGH; step++) {
        if (!step_towards(p, mean, AA, AA + size, AA + 2 * size))
            break;
        mean = measure(p, &worst);
    }
    return worst < 0;
}

double *gc_lowrank_witness(size_t *rank, const struct gc_sparse *A, const double *X)
{
    size_t n = A->n, r = *rank = (size_t)fmin(sqrt(2.0 * n), n);
    GC_FREED double *dense = gc_sparse_to_dense(A), *AV = gc_reals(n * r, 0),
                    *S = gc_reals(n * r, 0);
    GC_FREED double *s = gc_reals(n, 0), *w = gc_reals(n, 0);
    struct repair p = {(int)n, (int)r, dense, gc_reals(n * r, 0), AV, S, s, w};
    if (truncate(&p, X) && even_out(&p))
        return p.V;
    free(p.V);
    return NULL;
}
