/*
 * Lyapunov's equation for a saddle is singular if two eigenvalues mirror each other, as 1 and -1
 * do. So the unstable and the stable part of the Schur form are first decoupled, and each gets its
 * own equation: with V J V^-1 = diag(T1, T2), the form is V' diag(P1, P2) V.
 */
#include "certify/search/equilibria/steps.h"

#include "solvers/linalg/lyapunov.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Frobenius norms of a power of J: the sum ends below the first, and is given up above the second.
 */
#define SMALL_POWER 0.7
#define LARGE_POWER 300

enum { MOST_DOUBLINGS = 10 };

void gc_decreasing_form_clear(struct gc_decreasing_form *form)
{
    free(form->P);
    free(form->escape);
    *form = (struct gc_decreasing_form){0};
}

/* Adds U P U' to the form, where P belongs to the diagonal block of T from `first` on. */
static bool add_block(double *sum, const struct gc_schur_form *schur, int first, int order,
                      const double *U)
{
    int n = (int)schur->n;
    size_t entries = (size_t)order * order;
    GC_FREED double *T = gc_reals(entries, 0), *Q = gc_reals(entries, 0), *P = gc_reals(entries, 0);
    GC_FREED double *UP = gc_reals(schur->n * order, 0);
    if (order == 0)
        return true;
    LAPACKE_dlacpy_work(LAPACK_COL_MAJOR, 'A', order, order, schur->T + first * (schur->n + 1), n,
                        T, order);
    LAPACKE_dlaset_work(LAPACK_COL_MAJOR, 'A', order, order, 0, 1, Q, order);
    if (!gc_solve_lyapunov(P, &(struct gc_schur_form){order, schur->discrete, T, Q},
                           schur->discrete))
        return false;
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, order, order, 1, U, n, P, order, 0,
                UP, n);
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, n, n, order, 1, UP, n, U, n, 1, sum, n);
    return true;
}

/* The selected eigenvalues go first. With T1 X - X T2 = T12, V is [I X; 0 I] Q'. */
static bool solve_saddle(struct gc_decreasing_form *out, struct gc_schur_form *schur,
                         const int *unstable)
{
    int n = (int)schur->n, k, integer_work;
    double scale = 1, unused;
    GC_FREED double *work = gc_reals(schur->n, 0);
    if (LAPACKE_dtrsen_work(LAPACK_COL_MAJOR, 'N', 'V', unstable, n, schur->T, n, schur->Q, n,
                            schur->real, schur->imaginary, &k, &unused, &unused, work, n,
                            &integer_work, 1))
        return false;
    out->escape = memcpy(gc_reals(schur->n, 0), schur->Q, schur->n * sizeof *schur->Q);
    double *X = schur->T + k * schur->n, *Q2 = schur->Q + k * schur->n;
    if (k < n) {
        if (LAPACKE_dtrsyl_work(LAPACK_COL_MAJOR, 'N', 'N', -1, k, n - k, schur->T, n, X + k, n, X,
                                n, &scale) ||
            scale != 1)
            return false;
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, n, k, n - k, 1, Q2, n, X, n, 1,
                    schur->Q, n);
        out->decrease = pow(1 + LAPACKE_dlange(LAPACK_COL_MAJOR, 'F', k, n - k, X, n), -2);
    }
    return add_block(out->P, schur, 0, k, schur->Q) && add_block(out->P, schur, k, n - k, Q2);
}

/*
 * Smith's doubling: the sum P of (J^k)' J^k over k < K has P - J'PJ = I - (J^K)' J^K. If the powers
 * of J soon shrink, these few products are quicker than a Schur form.
 */
bool gc_sum_decreasing_form(struct gc_decreasing_form *out, const double *J, size_t order)
{
    int n = (int)order;
    GC_FREED double *power = gc_reals(order * order, 0), *product = gc_reals(order * order, 0);
    GC_FREED double *P = gc_reals(order * order, 0);
    LAPACKE_dlaset_work(LAPACK_COL_MAJOR, 'A', n, n, 0, 1, P, n);
    memcpy(product, J, order * order * sizeof *J);
    for (int count = 0;; count++) {
        memcpy(power, product, order * order * sizeof *power);
        double size = cblas_dnrm2(n * n, power, 1);
        if (size < SMALL_POWER)
            break;
        if (count == MOST_DOUBLINGS || !(size < LARGE_POWER))
            return false;
        if (count > 0)
            cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, P, n, power, n, 0,
                        product, n);
        cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, n, n, n, 1, power, n, product, n, 1, P,
                    n);
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, power, n, power, n, 0,
                    product, n);
    }
    *out = (struct gc_decreasing_form){P, .decrease = 1 - pow(cblas_dnrm2(n * n, power, 1), 2)};
    P = NULL;
    return true;
}

bool gc_find_decreasing_form(struct gc_decreasing_form *out, const double *J, size_t n,
                             bool discrete)
{
    GC_SCOPED(gc_schur_form) schur = {0};
    GC_FREED int *unstable = gc_workspace(n, sizeof *unstable);
    *out = (struct gc_decreasing_form){gc_reals(n * n, 0), .decrease = 1, .gap = INFINITY};
    if (!gc_schur_form_of(&schur, J, n, discrete))
        return false;
    double size = discrete;
    for (size_t k = 0; k < n; k++) {
        double growth = gc_schur_growth(&schur, k) - discrete;
        unstable[k] = growth > 0;
        out->gap = fmin(out->gap, fabs(growth));
        size = fmax(size, hypot(schur.real[k], schur.imaginary[k]));
    }
    if (out->gap == 0)
        return false;
    out->gap /= size;
    if (unstable[schur.leading] ? !solve_saddle(out, &schur, unstable)
                                : !gc_solve_lyapunov(out->P, &schur, discrete))
        return false;
    if (!discrete) /* the equation has twice -sym(PJ) */
        out->decrease /= 2;
    return isfinite(cblas_dasum((int)(n * n), out->P, 1));
}
