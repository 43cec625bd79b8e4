/*
 * The Jacobian is [N C; C' 0], where N = GA + A'G acts on each column of V. It is singular, since
 * solutions may be scaled and turned, so both diagonal blocks are damped. With N + eI = L L' and
 * K = L^-1 C, what is left for the step in G is a system of order n in H = K'K + e diag(V V').
 */
#include "solvers/linalg/newton.h"

#include <cblas.h>
#include <float.h>
#include <lapacke.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LEAST_DAMPING 3e-8
#define MOST_DAMPING 1e-2
#define LEAST_FALL 30 /* the ratio of two eigenvalues of X that may mark its rank */

#define NOISE 1e-12 /* of an eigenvalue, relative to the largest */

double *gc_newton_start(size_t *rank, const double *X, size_t n)
{
    GC_FREED double *U = gc_reals(n * (n + 1), 0);
    double *value = U + n * n, *point = NULL, steepest = LEAST_FALL;
    memcpy(U, X, n * n * sizeof *U);
    bool solved = LAPACKE_dsyevd(LAPACK_COL_MAJOR, 'V', 'L', (int)n, U, (int)n, value) == 0;
    *rank = 0;
    for (size_t k = 1; solved && k < n; k++) {
        double fall = value[n - k] / fmax(value[n - k - 1], NOISE * value[n - 1]);
        if (fall > steepest && isfinite(fall)) {
            steepest = fall;
            *rank = k;
        }
    }
    if (*rank > 0)
        point = gc_reals(n * (*rank + 1), 1);
    for (size_t c = 0; c < *rank; c++) {
        for (size_t i = 0; i < n; i++)
            point[c * n + i] = sqrt(value[n - 1 - c] / value[n - 1]) * U[(n - 1 - c) * n + i];
    }
    return point;
}

static bool factor_form(double *L, const struct gc_sparse *A, const double *g, double damping)
{
    size_t n = A->n;
    memset(L, 0, n * n * sizeof *L);
    for (size_t i = 0; i < n; i++)
        L[i * (n + 1)] = damping;
    gc_sparse_add_form(L, 1, A, g);
    return LAPACKE_dpotrf(LAPACK_COL_MAJOR, 'L', (int)n, L, (int)n) == 0;
}

double *gc_newton_centre(const struct gc_sparse *A, double shift)
{
    GC_FREED double *halves = gc_reals(A->n, 0.5);
    double *X = gc_reals(A->n * A->n, 0);
    if (factor_form(X, A, halves, shift) &&
        LAPACKE_dpotri(LAPACK_COL_MAJOR, 'L', (int)A->n, X, (int)A->n) == 0)
        return X;
    free(X);
    return NULL;
}

/* Column i of C is e_i (AV)_i + A_i' V_i, where a subscript takes a row. */
static void fill_coupling(double *C, const struct gc_sparse *A, const double *V, size_t rank)
{
    size_t n = A->n;
    memset(C, 0, n * n * rank * sizeof *C);
    for (size_t i = 0; i < n; i++) {
        for (size_t c = 0; c < rank; c++) {
            double *column = C + (i * rank + c) * n;
            for (size_t k = A->start[i]; k < A->start[i + 1]; k++) {
                column[i] += A->value[k] * V[c * n + A->index[k]];
                column[A->index[k]] += A->value[k] * V[c * n + i];
            }
        }
    }
}

static void solve_form(const struct gc_newton *newton, enum CBLAS_TRANSPOSE side, double *x,
                       size_t columns)
{
    int n = (int)newton->A->n;
    cblas_dtrsm(CblasColMajor, CblasLeft, CblasLower, side, CblasNonUnit, n, (int)columns, 1,
                newton->L, n, x, n);
}

bool gc_newton_linearise(struct gc_newton *newton, const double *point)
{
    size_t n = newton->A->n, rank = newton->rank, length = n * rank;
    if (!newton->L) {
        newton->L = gc_reals(n * n * (rank + 2), 0);
        newton->H = newton->L + n * n;
        newton->K = newton->H + n * n;
    }
    double damping = LEAST_DAMPING;
    while (damping < MOST_DAMPING &&
           !factor_form(newton->L, newton->A, point + length, damping / 4))
        damping *= 10;
    if (!factor_form(newton->L, newton->A, point + length, damping))
        return false;
    fill_coupling(newton->K, newton->A, point, rank);
    solve_form(newton, CblasNoTrans, newton->K, length);
    cblas_dsyrk(CblasColMajor, CblasLower, CblasTrans, (int)n, (int)length, 1, newton->K,
                (int)length, 0, newton->H, (int)n);
    for (size_t i = 0; i < n; i++) {
        double weight = cblas_ddot((int)rank, point + i, (int)n, point + i, (int)n);
        newton->H[i * (n + 1)] *= 1 + 100 * DBL_EPSILON;
        newton->H[i * (n + 1)] += damping * (weight + DBL_EPSILON);
    }
    return LAPACKE_dpotrf(LAPACK_COL_MAJOR, 'L', (int)n, newton->H, (int)n) == 0;
}

bool gc_newton_solve(const struct gc_newton *newton, double *residual)
{
    int n = (int)newton->A->n, length = n * (int)newton->rank;
    double *V = residual, *g = residual + length;
    solve_form(newton, CblasNoTrans, V, newton->rank);
    cblas_dgemv(CblasColMajor, CblasTrans, length, n, 1, newton->K, length, V, 1, -1, g, 1);
    LAPACKE_dpotrs(LAPACK_COL_MAJOR, 'L', n, 1, newton->H, n, g, n);
    cblas_dgemv(CblasColMajor, CblasNoTrans, length, n, -1, newton->K, length, g, 1, 1, V, 1);
    solve_form(newton, CblasTrans, V, newton->rank);
    return isfinite(cblas_dasum(length + n, residual, 1));
}

void gc_newton_clear(struct gc_newton *newton)
{
    free(newton->L);
}
