#include "solvers/linalg/spectrum.h"

#include "solvers/random.h"
#include "solvers/sdp/optimum.h"

#include <arpack.h>
#include <lapacke.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_DENSE = 1000, WANTED = 10, BASIS = 32, WORK = 3 * BASIS * BASIS + 6 * BASIS };

/* The Ritz values whose error bound is small, once ARPACK has converged or used its restarts. */
static size_t outer_eigenvalues(double *real, double *imaginary, const struct gc_sparse *A)
{
    const double precision = 0.02;
    a_int n = (a_int)A->n, request = 0, status = 1, where[14];
    a_int settings[11] = {1, 0, (a_int)fmin(fmax(5e5 / n, 3), 60), 1, 0, 0, 1};
    double *start = gc_reals(A->n, 0), *basis = gc_reals(A->n * BASIS, 0),
           *vectors = gc_reals(3 * A->n, 0), work[WORK];
    struct gc_random random = {0};
    size_t count = 0;
    for (size_t i = 0; i < A->n; i++)
        start[i] = gc_random_uniform(&random) - 0.4;
    do {
        dnaupd_c(&request, "I", n, "LM", WANTED, precision, start, BASIS, basis, n, settings, where,
                 vectors, work, WORK, &status);
        if (abs(request) == 1)
            gc_sparse_multiply(vectors + where[1] - 1, A, vectors + where[0] - 1, 1);
    } while (abs(request) == 1);
    for (int k = 0; (status == 0 || status == 1) && k < BASIS; k++) {
        real[count] = work[where[5] - 1 + k];
        imaginary[count] = work[where[6] - 1 + k];
        count += work[where[7] - 1 + k] < precision * hypot(real[count], imaginary[count]);
    }
    free(start);
    free(basis);
    free(vectors);
    return count;
}

size_t gc_spectrum(double *real, double *imaginary, const struct gc_sparse *A)
{
    if (A->n > MOST_DENSE)
        return A->start[A->n] ? outer_eigenvalues(real, imaginary, A) : 0;
    int n = (int)A->n;
    double *dense = gc_sparse_to_dense(A);
    bool failed =
        LAPACKE_dgeev(LAPACK_COL_MAJOR, 'N', 'N', n, dense, n, real, imaginary, NULL, 1, NULL, 1);
    free(dense);
    return failed ? 0 : A->n;
}

double gc_top_eigenvalue(const struct gc_sparse *A)
{
    int n = (int)A->n;
    if (n > 40) {
        struct gc_sparse negated = {A->n, A->start, A->index, gc_reals(A->start[n], 0)};
        for (size_t k = 0; k < A->start[n]; k++)
            negated.value[k] = -A->value[k];
        double top = -gc_leftmost_eigenvalue(&negated, 1e-8, &(struct gc_effort){0});
        free(negated.value);
        return top;
    }
    double *dense = gc_sparse_to_dense(A), *values = gc_reals(A->n, 0);
    double top =
        LAPACKE_dsyev(LAPACK_COL_MAJOR, 'N', 'L', n, dense, n, values) ? NAN : values[n - 1];
    free(dense);
    free(values);
    return top;
}
