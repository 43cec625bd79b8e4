#include "solvers/kyp/plant.h"

#include "solvers/linalg/dense.h"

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

/* X = (i omega - A)^-1 B, as its real part and then its imaginary part. */
static bool solve_for_states(double *X, const struct gc_plant *plant, double omega)
{
    size_t m = plant->states, n = plant->inputs;
    const double *B = plant->AB + m * m;
    bool diagonal = has_diagonal_dynamics(plant);
    GC_FREED double complex *work = gc_workspace(diagonal ? m : m * (m + n), sizeof *work);
    GC_FREED lapack_int *pivots = gc_workspace(m, sizeof *pivots);
    if (diagonal) {
        for (size_t i = 0; i < m; i++)
            work[i] = 1 / (I * omega - plant->AB[i * (m + 1)]);
    } else {
        for (size_t k = 0; k < m * (m + n); k++)
            work[k] = k < m * m ? -plant->AB[k] : plant->AB[k];
        for (size_t i = 0; i < m; i++)
            work[i * (m + 1)] += I * omega;
        if (LAPACKE_zgetrf_work(LAPACK_COL_MAJOR, m, m, work, m, pivots) != 0)
            return false;
        LAPACKE_zgetrs_work(LAPACK_COL_MAJOR, 'N', m, n, work, m, pivots, work + m * m, m);
    }
    for (size_t j = 0; j < n; j++) {
        for (size_t i = 0, k = j * m; i < m; i++, k++) {
            double complex x = diagonal ? work[i] * B[k] : work[m * m + k];
            X[k] = creal(x);
            X[m * n + k] = cimag(x);
        }
    }
    return true;
}

bool gc_plant_response(double complex *T, const struct gc_plant *plant, double omega)
{
    size_t m = plant->states, n = plant->inputs;
    GC_FREED double *X = gc_workspace(2 * (m + n) * n, sizeof *X);
    double *CX = X + 2 * m * n;
    bool finite = solve_for_states(X, plant, omega);
    gc_dense_product(CX, n, 2 * n, m, plant->CD, false, X);
    for (size_t k = 0; k < n * n; k++) {
        T[k] = plant->CD[n * m + k] + CX[k] + I * CX[n * n + k];
        finite = finite && isfinite(CX[k] + CX[n * n + k]);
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
