#include "solvers/kyp/plant.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>

static bool has_diagonal_dynamics(const struct gc_plant *plant)
{
    size_t m = plant->states;
    for (size_t j = 0; j < m; j++) {
        for (size_t i = 0; i < m; i++) {
            if (i != j && plant->AB[i + j * m] != 0)
                return false;
        }
    }
    return true;
}

/* X = (i omega - A)^-1 X. */
static bool apply_resolvent(double complex *X, const struct gc_plant *plant, double omega)
{
    size_t m = plant->states, n = plant->inputs;
    if (has_diagonal_dynamics(plant)) {
        for (size_t i = 0; i < m; i++) {
            double complex factor = 1 / (I * omega - plant->AB[i * (m + 1)]);
            cblas_zscal(n, &factor, X + i, m);
        }
        return true;
    }
    GC_FREED double complex *shifted = gc_workspace(m * m, sizeof *shifted);
    GC_FREED lapack_int *pivots = gc_workspace(m, sizeof *pivots);
    for (size_t k = 0; k < m * m; k++)
        shifted[k] = (k % (m + 1) == 0 ? I * omega : 0) - plant->AB[k];
    return LAPACKE_zgetrf_work(LAPACK_COL_MAJOR, m, m, shifted, m, pivots) == 0 &&
           LAPACKE_zgetrs_work(LAPACK_COL_MAJOR, 'N', m, n, shifted, m, pivots, X, m) == 0;
}

bool gc_plant_response(double complex *T, const struct gc_plant *plant, double omega)
{
    size_t m = plant->states, n = plant->inputs;
    GC_FREED double complex *X = gc_workspace(m * n, sizeof *X);
    GC_FREED double *parts = gc_reals(2 * m * n, 0), *product = gc_reals(2 * n * n, 0);
    for (size_t k = 0; k < m * n; k++)
        X[k] = plant->AB[m * m + k];
    if (!apply_resolvent(X, plant, omega))
        return false;
    for (size_t k = 0; k < m * n; k++) {
        parts[k] = creal(X[k]);
        parts[m * n + k] = cimag(X[k]);
    }
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, 2 * n, m, 1, plant->CD, n, parts, m,
                0, product, n);
    bool finite = true;
    for (size_t k = 0; k < n * n; k++) {
        T[k] = plant->CD[n * m + k] + product[k] + I * product[n * n + k];
        finite = finite && isfinite(product[k] + product[n * n + k]);
    }
    return finite;
}

/* The rate of a state is that of its own leak, or of its fastest loop with one other state. */
double gc_plant_rate(const struct gc_plant *plant)
{
    size_t m = plant->states, count = 0;
    double sum = 0;
    for (size_t i = 0; i < m; i++) {
        double square = 0;
        for (size_t j = 0; j < m; j++)
            square = fmax(square, fabs(plant->AB[i + j * m] * plant->AB[j + i * m]));
        if (square > 0) {
            sum += log(square) / 2;
            count++;
        }
    }
    return count > 0 ? exp(sum / (double)count) : 1;
}
