#include "solvers/linalg/spectrum.h"

#include <arpack.h>
#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define ROUGH 0.02 /* the relative precision for a picture, */
#define FINE 1e-8  /* and for a number */

/* LAPACK finds the whole spectrum up to one order, and the top of it up to another. */
enum { MOST_DENSE = 1000, MOST_DENSE_TOP = 40 };
enum { RESTARTS = 300, OUTER_COUNT = 10, OUTER_ROWS = 500000 /* that its restarts may visit */ };
enum { BASIS = 32, WORK = 3 * BASIS * BASIS + 6 * BASIS };

/* A run of ARPACK's restarted Arnoldi method, for the `wanted` eigenvalues at one end. */
struct arnoldi {
    const char *end;
    a_int wanted, basis, restarts;
    double precision, scatter;              /* the start is all ones, and this much noise */
    const double *real, *imaginary, *error; /* of the Ritz values; these point into `work` */
    double work[WORK];
};

/* Returns ARPACK's status: 0 once converged, 1 after the last restart, and negative otherwise. */
static int run_arnoldi(struct arnoldi *a, const struct gc_sparse *A, const struct gc_effort *effort)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* ARPACK keeps state between calls */
    a_int n = (a_int)A->n, request = 0, status = 1, settings[11] = {1, 0, a->restarts, 1, 0, 0, 1};
    a_int where[14] = {0};
    GC_FREED double *start = gc_reals(A->n * (size_t)(4 + a->basis), 0);
    double *vectors = start + n, *basis = vectors + 3 * A->n;
    for (size_t i = 0; i < A->n; i++)
        start[i] = 1 + a->scatter * gc_scatter(i);
    pthread_mutex_lock(&lock);
    do {
        dnaupd_c(&request, "I", n, a->end, a->wanted, a->precision, start, a->basis, basis, n,
                 settings, where, vectors, a->work, WORK, &status);
        if (abs(request) == 1)
            gc_sparse_multiply(vectors + where[1] - 1, A, vectors + where[0] - 1, 1);
    } while (abs(request) == 1 && !gc_effort_expired(effort));
    pthread_mutex_unlock(&lock);
    if (abs(request) == 1 || status < 0 || status > 1)
        return -1;
    a->real = a->work + where[5] - 1;
    a->imaginary = a->work + where[6] - 1;
    a->error = a->work + where[7] - 1;
    return status;
}

double gc_leftmost_eigenvalue(const struct gc_sparse *A, double precision,
                              const struct gc_effort *effort)
{
    struct arnoldi a = {"SR",      .wanted = 1,    .basis = BASIS / 2, .restarts = RESTARTS,
                        precision, .scatter = 1e-9};
    bool converged = run_arnoldi(&a, A, effort) == 0;
    double value = NAN;
    for (int k = 0; converged && k < a.basis; k++)
        value = fmin(value, a.real[k]);
    return value;
}

/* The Ritz values whose error bound is small. A larger matrix gets fewer restarts. */
static size_t outer_eigenvalues(double *real, double *imaginary, const struct gc_sparse *A)
{
    struct arnoldi a = {"LM", .wanted = OUTER_COUNT, BASIS, .precision = ROUGH, .scatter = 5};
    a.restarts = (a_int)fmin(fmax(OUTER_ROWS / (double)A->n, 3), 60);
    bool ran = run_arnoldi(&a, A, &(struct gc_effort){0}) >= 0;
    size_t count = 0;
    for (int k = 0; ran && k < BASIS; k++) {
        real[count] = a.real[k];
        imaginary[count] = a.imaginary[k];
        count += a.error[k] < ROUGH * hypot(a.real[k], a.imaginary[k]);
    }
    return count;
}

size_t gc_spectrum(double *real, double *imaginary, const struct gc_sparse *A)
{
    if (A->n > MOST_DENSE)
        return A->start[A->n] ? outer_eigenvalues(real, imaginary, A) : 0;
    int n = (int)A->n;
    GC_FREED double *dense = gc_sparse_to_dense(A);
    bool failed =
        LAPACKE_dgeev(LAPACK_COL_MAJOR, 'N', 'N', n, dense, n, real, imaginary, NULL, 1, NULL, 1);
    return failed ? 0 : A->n;
}

/* out += sym(G^1/2 A G^-1/2) v, in one pass over A. */
static void add_form_product(double *out, const struct gc_sparse *A, const double *root,
                             const double *v)
{
    GC_FREED double *lowered = gc_reals(2 * A->n, 0);
    double *columns = lowered + A->n;
    for (size_t i = 0; i < A->n; i++)
        lowered[i] = v[i] / root[i];
    for (size_t i = 0; i < A->n; i++) {
        double sum = 0, raised = v[i] * root[i];
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++) {
            sum += A->value[k] * lowered[A->index[k]];
            columns[A->index[k]] += A->value[k] * raised;
        }
        out[i] += root[i] * sum / 2;
    }
    for (size_t i = 0; i < A->n; i++)
        out[i] += columns[i] / root[i] / 2;
}

double gc_least_ritz_value(const struct gc_sparse *A, const double *g, int steps, double enough)
{
    int n = (int)A->n;
    GC_FREED double *root = gc_reals(3 * A->n, 0), *diagonal = gc_reals(4 * (size_t)steps, 0);
    double *v = root + n, *next = v + n, *beside = diagonal + steps, *copy = beside + steps;
    for (size_t i = 0; i < A->n; i++) {
        root[i] = g ? sqrt(g[i]) : 1;
        next[i] = gc_scatter(i);
    }
    double least = INFINITY, norm = cblas_dnrm2(n, next, 1);
    for (int k = 0; k < steps && least >= enough && norm > FINE; k++) {
        for (int i = 0; i < n; i++) {
            double last = v[i];
            v[i] = next[i] / norm;
            next[i] = -norm * last;
        }
        add_form_product(next, A, root, v);
        diagonal[k] = cblas_ddot(n, v, 1, next, 1);
        cblas_daxpy(n, -diagonal[k], v, 1, next, 1);
        norm = beside[k] = cblas_dnrm2(n, next, 1);
        memcpy(copy, diagonal, 2 * (size_t)steps * sizeof *copy);
        if (!isfinite(norm) || LAPACKE_dsterf_work(k + 1, copy, copy + steps) != 0)
            break;
        least = copy[0];
    }
    return least;
}

double gc_least_symmetric_eigenvalue(const struct gc_sparse *A)
{
    size_t n = A->n;
    GC_FREED double *M = gc_sparse_to_dense(A), *values = gc_reals(n, 0);
    for (size_t j = 0; j < n; j++) {
        for (size_t i = j + 1; i < n; i++)
            M[i + j * n] = (M[i + j * n] + M[j + i * n]) / 2;
    }
    return LAPACKE_dsyevd(LAPACK_COL_MAJOR, 'N', 'L', (int)n, M, (int)n, values) ? NAN : values[0];
}

double gc_top_eigenvalue(const struct gc_sparse *A)
{
    GC_FREED double *value = gc_reals(A->start[A->n], 0);
    struct gc_sparse negated = {A->n, A->start, A->index, value};
    for (size_t k = 0; k < A->start[A->n]; k++)
        value[k] = -A->value[k];
    double least = A->n > MOST_DENSE_TOP
                       ? gc_leftmost_eigenvalue(&negated, FINE, &(struct gc_effort){0})
                       : gc_least_symmetric_eigenvalue(&negated);
    return 0 - least; /* and not -0 */
}
