/* The method of Bartels and Stewart, with Jonsson and Kågström's recursive blocks. */
#include "solvers/linalg/lyapunov.h"

#include "solvers/linalg/dense.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

enum { UNBLOCKED_ORDER = 24 }; /* up to which LAPACK's substitution beats a further split */

static bool all_finite(const double *x, size_t count)
{
    for (size_t k = 0; k < count; k++) {
        if (!isfinite(x[k]))
            return false;
    }
    return true;
}

bool gc_schur_form_of(struct gc_schur_form *out, const double *J, size_t n, bool discrete)
{
    *out = (struct gc_schur_form){n, discrete};
    out->T = gc_pool_reals(&out->pool, n * n, 0);
    out->Q = gc_pool_reals(&out->pool, n * n, 0);
    out->real = gc_pool_reals(&out->pool, n, 0);
    out->imaginary = gc_pool_reals(&out->pool, n, 0);
    memcpy(out->T, J, n * n * sizeof *J);
    int order = (int)n, sorted;
    if (!all_finite(J, n * n) ||
        LAPACKE_dgees(LAPACK_COL_MAJOR, 'V', 'N', NULL, order, out->T, order, &sorted, out->real,
                      out->imaginary, out->Q, order))
        return false;
    for (size_t k = 1; k < n; k++) {
        if (gc_schur_growth(out, k) > gc_schur_growth(out, out->leading))
            out->leading = k;
    }
    return true;
}

void gc_schur_form_clear(struct gc_schur_form *form)
{
    gc_pool_clear(&form->pool);
}

double gc_schur_growth(const struct gc_schur_form *form, size_t k)
{
    return form->discrete ? hypot(form->real[k], form->imaginary[k]) : form->real[k];
}

/* The middle of a quasi-triangular matrix, but not of one of its 2 x 2 blocks. */
static int split(const double *T, int order, size_t stride)
{
    int half = order / 2;
    return half + (T[half + (half - 1) * stride] != 0);
}

/* Overwrites the m x n matrix X with the Y of A'Y + YB = X, for quasi-triangular A and B. */
static bool solve_sylvester(double *X, const double *A, int m, const double *B, int n, int stride)
{
    size_t step = (size_t)stride;
    if (m <= UNBLOCKED_ORDER && n <= UNBLOCKED_ORDER) {
        double scale;
        return LAPACKE_dtrsyl_work(LAPACK_COL_MAJOR, 'T', 'N', 1, m, n, A, stride, B, stride, X,
                                   stride, &scale) == 0 &&
               scale == 1;
    }
    if (m >= n) {
        int h = split(A, m, step);
        if (!solve_sylvester(X, A, h, B, n, stride))
            return false;
        cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, m - h, n, h, -1, A + h * step, stride,
                    X, stride, 1, X + h, stride);
        return solve_sylvester(X + h, A + h + h * step, m - h, B, n, stride);
    }
    int h = split(B, n, step);
    if (!solve_sylvester(X, A, m, B, h, stride))
        return false;
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, m, n - h, h, -1, X, stride, B + h * step,
                stride, 1, X + h * step, stride);
    return solve_sylvester(X + h * step, A, m, B + h + h * step, n - h, stride);
}

/* M = T - level I and X = -I, so that the equation is M'Y + YM = X. */
static void shift(double *M, double *X, const struct gc_schur_form *form, double level)
{
    size_t n = form->n;
    memcpy(M, form->T, n * n * sizeof *M);
    for (size_t i = 0; i < n; i++) {
        M[i + i * n] -= level;
        X[i + i * n] = -1;
    }
}

/*
 * Cayley's transform brings Stein's equation to that form too: with R = (T + level I)^-1, it has
 * M = I - 2 level R and X = -2R'R. Elimination keeps the zeros of T, so M is quasi-triangular.
 */
static bool cayley(double *M, double *X, const struct gc_schur_form *form, double level)
{
    size_t n = form->n;
    int order = (int)n;
    shift(M, X, form, -level);
    if (!gc_dense_invert(M, n, NULL))
        return false;
    cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, order, order, order, -2, M, order, M,
                order, 0, X, order);
    for (size_t j = 0; j < n; j++) {
        for (size_t i = 0; i < n; i++)
            M[i + j * n] = (i == j) - 2 * level * M[i + j * n];
    }
    return true;
}

bool gc_solve_lyapunov(double *P, const struct gc_schur_form *form, double level)
{
    size_t n = form->n;
    int order = (int)n;
    GC_FREED double *M = gc_reals(n * n, 0);
    memset(P, 0, n * n * sizeof *P);
    if (!form->discrete)
        shift(M, P, form, level);
    else if (!cayley(M, P, form, level))
        return false;
    if (!solve_sylvester(P, M, order, M, order, order))
        return false;
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, order, order, order, 1, form->Q, order,
                P, order, 0, M, order);
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, order, order, order, 1, M, order, form->Q,
                order, 0, P, order);
    for (size_t j = 0; j < n; j++) {
        for (size_t i = 0; i < j; i++)
            P[i + j * n] = P[j + i * n] = (P[i + j * n] + P[j + i * n]) / 2;
    }
    return all_finite(P, n * n);
}

bool gc_leading_direction(double *v, const struct gc_schur_form *form)
{
    size_t n = form->n;
    int order = (int)n, columns;
    GC_FREED int *selected = gc_workspace(n, sizeof *selected);
    GC_FREED double *x = gc_reals(2 * n, 0); /* the real and imaginary parts of T's eigenvector */
    selected[form->leading] = 1;
    if (LAPACKE_dtrevc(LAPACK_COL_MAJOR, 'R', 'S', selected, order, form->T, order, NULL, 1, x,
                       order, 2, &columns))
        return false;
    const double *part = cblas_dnrm2(order, x, 1) >= cblas_dnrm2(order, x + n, 1) ? x : x + n;
    cblas_dgemv(CblasColMajor, CblasNoTrans, order, order, 1, form->Q, order, part, 1, 0, v, 1);
    cblas_dscal(order, 1 / v[cblas_idamax(order, v, 1)], v, 1);
    return all_finite(v, n);
}
