/*
 * Write Q = [Q1 S; S' R]. With Y = -P/2, the form Q - w'P(Aw + Bu) has the Schur complement
 *
 *     A'Y + YA + Q1 - (S + YB) R^-1 (S + YB)',
 *
 * which is 0 when the columns of [I; Y] span the stable subspace of the Hamiltonian matrix
 *
 *     H = [A - B R^-1 S', -B R^-1 B'; S R^-1 S' - Q1, -(A - B R^-1 S')'].
 *
 * Its imaginary eigenvalues are the frequencies at which Q is singular on the steady motions.
 */
#include "solvers/kyp/plant.h"

#include "solvers/linalg/dense.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define IMAGINARY 1e-5 /* an eigenvalue is taken as imaginary below this ratio of its parts */

/* The caller frees H. NULL unless R is positive definite. */
static double *new_hamiltonian(const struct gc_plant *plant, const double *Q)
{
    size_t m = plant->states, n = plant->inputs, order = m + n;
    GC_FREED double *R = gc_reals(n * n, 0), *V = gc_reals(2 * m * n, 0); /* [B; S] R^-1/2 */
    LAPACKE_dlacpy_work(LAPACK_COL_MAJOR, 'A', n, n, Q + m * (order + 1), order, R, n);
    if (LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', n, R, n) != 0)
        return NULL;
    LAPACKE_dlacpy_work(LAPACK_COL_MAJOR, 'A', m, n, plant->AB + m * m, m, V, 2 * m);
    LAPACKE_dlacpy_work(LAPACK_COL_MAJOR, 'A', m, n, Q + m * order, order, V + m, 2 * m);
    cblas_dtrsm(CblasColMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, 2 * m, n, 1, R, n,
                V, 2 * m);
    GC_FREED double *G = gc_reals(4 * m * m, 0);
    cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, 2 * m, n, 1, V, 2 * m, 0, G, 2 * m);
    double *H = gc_reals(4 * m * m, 0);
    for (size_t j = 0, h = 2 * m; j < m; j++) {
        for (size_t i = 0; i < m; i++) {
            size_t lower = i > j ? i + j * h : j + i * h;
            H[i + j * h] = plant->AB[i + j * m] - G[m + j + i * h];
            H[m + j + (m + i) * h] = -H[i + j * h];
            H[i + (m + j) * h] = -G[lower];
            H[m + i + j * h] = G[lower + m * (h + 1)] - Q[i + j * order];
        }
    }
    return H;
}

/* Newton's iteration for the sign of Z, scaled to a determinant of size 1. */
static bool take_sign(double *Z, size_t n, double accuracy, int steps,
                      const struct gc_effort *effort)
{
    GC_FREED double *inverse = gc_reals(n * n, 0);
    for (int step = 0; step < steps && !gc_effort_expired(effort); step++) {
        gc_effort_report(effort, "Riccati equation of order %zu, step %d", n / 2, step + 1);
        memcpy(inverse, Z, n * n * sizeof *Z);
        double log_size, change = 0, size = 0;
        if (!gc_dense_invert(inverse, n, &log_size))
            return false;
        double scale = exp(log_size / (double)n);
        for (size_t k = 0; k < n * n; k++) {
            double next = (Z[k] / scale + inverse[k] * scale) / 2;
            change += fabs(next - Z[k]);
            size += fabs(next);
            Z[k] = next;
        }
        if (change < sqrt(accuracy) * size) /* a step leaves about the square of its size */
            return true;
    }
    return false;
}

/* The stable subspace is the null space of Z + I, for the sign Z. */
bool gc_riccati_solve(double *P, const struct gc_plant *plant, const double *Q, double accuracy,
                      int steps, const struct gc_effort *effort)
{
    size_t m = plant->states, h = 2 * m;
    GC_FREED double *Z = new_hamiltonian(plant, Q);
    if (!Z || !take_sign(Z, h, accuracy, steps, effort))
        return false;
    for (size_t i = 0; i < h; i++)
        Z[i * (h + 1)] += 1;
    if (LAPACKE_dgels(LAPACK_COL_MAJOR, 'N', h, m, m, Z + m * h, h, Z, h) != 0) /* gives -Y */
        return false;
    for (size_t j = 0; j < m; j++) {
        for (size_t i = 0; i < m; i++)
            P[i + j * m] = Z[i + j * h] + Z[j + i * h];
    }
    return true;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

size_t gc_riccati_crossings(double *omega, const struct gc_plant *plant, const double *Q)
{
    size_t h = 2 * plant->states, count = 0;
    GC_FREED double *H = new_hamiltonian(plant, Q), *real = gc_reals(h, 0);
    if (!H)
        return SIZE_MAX;
    if (LAPACKE_dgeev(LAPACK_COL_MAJOR, 'N', 'N', h, H, h, real, omega, NULL, 1, NULL, 1) != 0)
        return 0;
    for (size_t k = 0; k < h; k++) {
        if (fabs(real[k]) < IMAGINARY * omega[k])
            omega[count++] = omega[k];
    }
    qsort(omega, count, sizeof *omega, ascending);
    return count;
}
