#include "solvers/linalg/lowest.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define RIDGE (1 + 1e-13) /* keeps the Gram matrix of nearly dependent columns definite */

void gc_lowest_widen(struct gc_lowest *lowest, size_t width)
{
    double *U = gc_reals((lowest->n + 1) * width, 0);
    for (size_t i = 0; i < lowest->n; i++) {
        for (size_t c = 0; c < width; c++)
            U[i * width + c] = c < lowest->width ? lowest->U[i * lowest->width + c]
                                                 : gc_scatter(c * lowest->n + i);
    }
    free(lowest->U);
    *lowest = (struct gc_lowest){lowest->n, width, U, U + lowest->n * width};
}

void gc_lowest_clear(struct gc_lowest *lowest)
{
    free(lowest->U);
}

/*
 * With Y = XU, the pencil (Y'Y, U'Y) gives Ritz values of X; its vectors Z make YZ orthogonal. That
 * is Rayleigh and Ritz on the span of Y for the matrix itself, whose product with Y is U.
 */
bool gc_lowest_iterate(struct gc_lowest *lowest, const struct gc_supernodal *plan,
                       const double *factor, int steps)
{
    int n = (int)lowest->n, k = (int)lowest->width;
    size_t size = lowest->n * lowest->width, square = lowest->width * lowest->width;
    GC_FREED double *Y = gc_reals(size + 2 * square, 0);
    double *U = lowest->U, *Z = Y + size, *gram = Z + square;
    for (int step = 0; step < steps; step++) {
        gc_supernodal_solve_rows(plan, factor, memcpy(Y, U, size * sizeof *Y), lowest->width);
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, k, k, n, 1, U, k, Y, k, 0, Z, k);
        cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, k, n, 1, Y, k, 0, gram, k);
        cblas_dscal(k, RIDGE, gram, k + 1);
        if (LAPACKE_dsygv(LAPACK_COL_MAJOR, 1, 'V', 'L', k, Z, k, gram, k, lowest->theta) != 0)
            return false;
        cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, k, n, k, 1, Z, k, Y, k, 0, U, k);
    }
    for (int c = 0; c < k; c++)
        lowest->theta[c] = 1 / lowest->theta[c];
    return lowest->theta[0] > 0 && isfinite(lowest->theta[0]);
}
