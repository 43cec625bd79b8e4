/*
 * With P = KX and Q = KXK', the Hessian of the barrier in x is 2 (P o P' + X o Q), plus the graph
 * Laplacian with the weights -2 M o X. It meets s in 2 diag(PX), and has trace(XX) there.
 */
#include "solvers/first_order/log_det.h"

#include "solvers/linalg/product.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

#define DAMPING 1e-3 /* and RIDGE keep the Hessian definite: a constant x changes nothing */
#define RIDGE (1 + 1e-13)
#define FLOOR 1e-30    /* keeps the far entries of X from subnormal numbers, which are slow */
#define ENTRY_COST 300 /* of each entry, in products of dense algebra */
#define SPARSE_COST 6  /* of a product by a sparse K, in dense ones */

enum { TILE = 64 /* rows and columns that are transposed at a time */, PANEL = 128 /* of Q */ };

/* out = A', where both are square; or, if they are the same, its lower triangle's mirror image. */
static void transpose(double *out, const double *A, size_t n)
{
    for (size_t left = 0; left < n; left += TILE) {
        for (size_t top = out == A ? left : 0; top < n; top += TILE) {
            for (size_t i = top; i < top + TILE && i < n; i++) {
                size_t end = out == A && top == left ? i : left + TILE;
                for (size_t j = left; j < end && j < n; j++)
                    out[i * n + j] = A[j * n + i];
            }
        }
    }
}

static bool is_dense(const struct gc_log_det *f)
{
    return f->plan->count == 1;
}

/* All of X, in the order of the table. Each block of columns comes from the factor. */
static const double *whole_inverse(struct gc_log_det *f, double *X)
{
    size_t n = f->n;
    if (is_dense(f)) {
        transpose(f->X, f->X, n);
        return f->X;
    }
    for (size_t k = 0; k < n * n; k++)
        X[k] = FLOOR;
    for (size_t i = 0; i < n; i++)
        X[i * (n + 1)] = 1;
    gc_supernodal_solve_rows(f->plan, f->factor, X, n);
    return X;
}

/* By rows: P, its transpose T, and at least the upper triangle of Q = KT. */
static void multiply_by_skew(const struct gc_log_det *f, double *P, double *T, double *Q,
                             const double *X, double *room)
{
    int n = (int)f->n;
    if (!is_dense(f)) {
        GC_SCOPED(gc_sparse) K = gc_log_det_skew(f);
        gc_sparse_multiply_rows(P, &K, X, f->n);
        transpose(T, P, f->n);
        gc_sparse_multiply_rows(Q, &K, T, f->n);
        return;
    }
    double *K = room; /* its zeros stay where they are */
    for (const struct gc_edge *e = f->edge; e < f->edge + f->count; e++)
        K[e->i * f->n + e->j] = -(K[e->j * f->n + e->i] = -gc_edge_part(f, e, -1));
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, K, n, X, n, 0, P, n);
    transpose(T, P, f->n);
    for (size_t i = 0; i < f->n; i += PANEL)
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)fmin(PANEL, n - (int)i),
                    n - (int)i, n, 1, K + i * f->n, n, T + i, n, 0, Q + i * (f->n + 1), n);
}

/* The upper triangle by rows, which is the lower one for LAPACK. */
bool gc_log_det_hessian(struct gc_log_det *f)
{
    size_t n = f->n, order = n + 1;
    if (!f->hessian) {
        f->hessian = gc_pool_reals(&f->pool, order * order, 0);
        f->dense = gc_pool_reals(&f->pool, 4 * n * n, 0);
    }
    double *H = f->hessian, *P = f->dense, *T = P + n * n, *Q = T + n * n, *room = Q + n * n;
    const double *X = whole_inverse(f, room);
    multiply_by_skew(f, P, T, Q, X, room);
    H[order * order - 1] = 0;
    for (size_t i = 0; i < n; i++) {
        for (size_t j = i, k = i * n + i; j < n; j++, k++)
            H[i * order + j] = 2 * (P[k] * T[k] + X[k] * Q[k]);
        H[i * order + n] = 2 * cblas_ddot((int)n, P + i * n, 1, X + i * n, 1);
        H[order * order - 1] += cblas_ddot((int)n, X + i * n, 1, X + i * n, 1);
    }
    for (const struct gc_edge *e = f->edge; e < f->edge + f->count; e++) {
        double term = 2 * gc_edge_part(f, e, 1) * f->X[e->slot];
        H[e->i < e->j ? e->i * order + e->j : e->j * order + e->i] += term;
        H[e->i * (order + 1)] -= term;
        H[e->j * (order + 1)] -= term;
    }
    for (size_t i = 0; i < order; i++)
        H[i * (order + 1)] = RIDGE * H[i * (order + 1)] + DAMPING;
    return LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', (int)order, H, (int)order) == 0;
}

void gc_log_det_solve_hessian(const struct gc_log_det *f, double *v)
{
    int order = (int)f->n + 1;
    cblas_dtrsv(CblasColMajor, CblasLower, CblasNoTrans, CblasNonUnit, order, f->hessian, order, v,
                1);
    cblas_dtrsv(CblasColMajor, CblasLower, CblasTrans, CblasNonUnit, order, f->hessian, order, v,
                1);
}

double gc_log_det_hessian_cost(const struct gc_log_det *f)
{
    double n = (double)f->n;
    return ENTRY_COST * n * n +
           (is_dense(f)
                ? 2 * n * n * n
                : n * n * n / 6 + SPARSE_COST * n * (4.0 * f->count + 2 * f->plan->entries));
}

double gc_log_det_hessian_bytes(size_t n)
{
    return 5.0 * sizeof(double) * (double)n * (double)n;
}
