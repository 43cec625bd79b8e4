#include "solvers/first_order/flatten.h"

#include "solvers/linalg/dense.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>

#define RIDGE 1e-6   /* on the Gram matrix, since the columns of V may be dependent */
#define SPREAD 2     /* the cluster may reach so many times as far above t as below it */
#define DAMPING 1e-2 /* on the normal equations, since no D changes the trace of V'MV */

/* Adds this share of its mean to the diagonal. */
static void add_ridge(double *A, size_t order, double share)
{
    double ridge = share * cblas_dasum((int)order, A, (int)order + 1) / (double)order;
    for (size_t k = 0; k < order; k++)
        A[k * (order + 1)] += ridge;
}

/*
 * The Ritz pairs of M - tI on the span of V: rising values, and the columns of C for the vectors
 * VC. Returns how many belong to the multiple eigenvalue, or 0 on failure.
 */
static size_t find_cluster(double *value, double *C, const double *V, const double *MV, int n,
                           int rank)
{
    GC_FREED double *gram = gc_reals((size_t)rank * (size_t)rank, 0);
    cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, rank, n, 1, V, rank, 0, gram, rank);
    cblas_dsyr2k(CblasColMajor, CblasLower, CblasNoTrans, rank, n, 0.5, V, rank, MV, rank, 0, C,
                 rank);
    add_ridge(gram, (size_t)rank, RIDGE);
    if (LAPACKE_dsygv(LAPACK_COL_MAJOR, 1, 'V', 'L', rank, C, rank, gram, rank, value) != 0)
        return 0;
    size_t size = 0;
    while (size < (size_t)rank && value[size] < -SPREAD * value[0])
        size++;
    return size;
}

/* The lower triangle of uv' + vu', weighted so that its norm is that of the whole. */
static void symmetric_product(double *out, const double *u, const double *v, size_t size)
{
    for (size_t a = 0; a < size; a++) {
        for (size_t b = 0; b <= a; b++)
            *out++ = (a == b ? 1 : M_SQRT2) * (u[a] * v[b] + u[b] * v[a]);
    }
}

/* The least d with U'(DK - KD)U = diag(value), where D = diag(d). A failure leaves d alone. */
static void solve_least(double *d, const double *U, const double *KU, const double *value, size_t n,
                        size_t size)
{
    size_t count = size * (size + 1) / 2;
    int m = (int)count;
    GC_FREED double *J = gc_reals(n * count, 0), *normal = gc_reals(count * count, 0),
                    *y = gc_reals(count, 0);
    for (size_t i = 0; i < n; i++)
        symmetric_product(J + i * count, U + i * size, KU + i * size, size);
    for (size_t a = 0; a < size; a++)
        y[a * (a + 3) / 2] = value[a];
    cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, m, (int)n, 1, J, m, 0, normal, m);
    add_ridge(normal, count, DAMPING);
    if (LAPACKE_dposv(LAPACK_COL_MAJOR, 'L', m, 1, normal, m, y, m) == 0)
        cblas_dgemv(CblasRowMajor, CblasNoTrans, (int)n, m, 1, J, m, y, 1, 0, d, 1);
}

void gc_flatten(double *g, const struct gc_product *product, const double *root,
                const double *inverse, const double *V, double t)
{
    size_t n = product->A->n, rank = product->width;
    GC_FREED double *MV = gc_reals(n * rank, 0), *KV = gc_reals(n * rank, 0),
                    *C = gc_reals(rank * rank, 0), *value = gc_reals(rank, 0);
    gc_product_apply(product, MV, root, false, inverse, V);
    gc_product_apply(product, KV, inverse, true, root, V);
    for (size_t k = 0; k < n * rank; k++) {
        KV[k] = (MV[k] - KV[k]) / 2;
        MV[k] -= KV[k] + t * V[k];
    }
    size_t size = find_cluster(value, C, V, MV, (int)n, (int)rank);
    if (size == 0)
        return;
    GC_FREED double *U = gc_reals(n * size, 0), *KU = gc_reals(n * size, 0), *d = gc_reals(n, 0);
    gc_dense_product(U, size, n, rank, C, true, V);
    gc_dense_product(KU, size, n, rank, C, true, KV);
    solve_least(d, U, KU, value, n, size);
    for (size_t i = 0; i < n; i++)
        g[i] = root[i] * root[i] * exp(-2 * d[i]);
}
