/*
 * Eliminating every other block row leaves a matrix of the same shape, with
 * A - C A^-1 C' - C' A^-1 C and C A^-1 C. If T is definite, C falls to 0 quadratically.
 */
#include "solvers/linalg/cyclic_reduction.h"

#include <cblas.h>
#include <float.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

enum { MOST_STEPS = 40 }; /* each doubles the number of block rows that have been seen */

struct gc_reduction gc_reduction_new(size_t n, struct gc_pool *pool)
{
    struct gc_reduction r = {n};
    double **arrays[GC_REDUCTION_ARRAYS] = {&r.A,      &r.C,    &r.X,    &r.coupling,
                                            &r.factor, &r.left, &r.right};
    for (size_t k = 0; k < GC_REDUCTION_ARRAYS; k++)
        *arrays[k] = gc_pool_reals(pool, n * n, 0);
    return r;
}

bool gc_dense_cholesky(double *M, size_t n)
{
    for (size_t j = 1; j < n; j++)
        memset(M + j * n, 0, j * sizeof *M);
    return LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', (int)n, M, (int)n) == 0;
}

static bool factor(struct gc_reduction *r, const double *M)
{
    return gc_dense_cholesky(memcpy(r->factor, M, r->n * r->n * sizeof *M), r->n);
}

/* With A = LL', left = C L'^-1 and right = L^-1 C. Returns the new |C|^2. */
static double eliminate(struct gc_reduction *r)
{
    int n = (int)r->n, size = n * n;
    cblas_dcopy(size, r->coupling, 1, r->left, 1);
    cblas_dcopy(size, r->coupling, 1, r->right, 1);
    cblas_dtrsm(CblasColMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, n, n, 1, r->factor,
                n, r->left, n);
    cblas_dtrsm(CblasColMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, n, n, 1,
                r->factor, n, r->right, n);
    memset(r->coupling, 0, r->n * r->n * sizeof *r->coupling);
    cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, n, n, 1, r->left, n, 0, r->coupling, n);
    cblas_daxpy(size, -1, r->coupling, 1, r->X, 1);
    cblas_daxpy(size, -1, r->coupling, 1, r->A, 1);
    cblas_dsyrk(CblasColMajor, CblasLower, CblasTrans, n, n, -1, r->right, n, 1, r->A, n);
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, r->left, n, r->right, n, 0,
                r->coupling, n);
    return cblas_ddot(size, r->coupling, 1, r->coupling, 1);
}

double gc_reduce(struct gc_reduction *r)
{
    size_t n = r->n;
    memcpy(r->X, r->A, n * n * sizeof *r->X);
    memcpy(r->coupling, r->C, n * n * sizeof *r->C);
    bool converged = false;
    for (int step = 0; step < MOST_STEPS && !converged && factor(r, r->A); step++) {
        double pivot = INFINITY;
        for (size_t i = 0; i < n; i++)
            pivot = fmin(pivot, r->factor[i * (n + 1)]);
        converged = eliminate(r) < DBL_EPSILON * pow(pivot, 4); /* |C|^2 against |A|^2 */
    }
    if (!converged || !gc_dense_cholesky(r->A, n) || !factor(r, r->X))
        return NAN;
    double sum = 0;
    for (size_t i = 0; i < n; i++)
        sum += 2 * log(r->factor[i * (n + 1)]);
    return sum;
}

/* The diagonal block G is the inverse of the last A, and the one below it is X^-1 C' G. */
void gc_reduction_inverse(struct gc_reduction *r, double *Z)
{
    int n = (int)r->n, order = 2 * n;
    double *below = Z + n, *beside = Z + r->n * order;
    LAPACKE_dpotri_work(LAPACK_COL_MAJOR, 'L', n, r->A, n);
    cblas_dsymm(CblasColMajor, CblasLeft, CblasLower, n, n, 1, r->A, n, r->C, n, 0, r->left, n);
    for (size_t j = 0; j < r->n; j++)
        cblas_dcopy(n, r->left + j, n, below + j * order, 1);
    LAPACKE_dpotrs_work(LAPACK_COL_MAJOR, 'L', n, n, r->factor, n, below, order);
    for (size_t j = 0; j < r->n; j++) {
        for (size_t i = 0; i < r->n; i++) {
            Z[i + j * order] = beside[n + i + j * order] = r->A[i < j ? j + i * n : i + j * n];
            beside[i + j * order] = below[j + i * order];
        }
    }
}
