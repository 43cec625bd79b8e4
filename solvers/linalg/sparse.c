#include "solvers/linalg/sparse.h"

#include "solvers/random.h"

#include <cblas.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>

enum { FULL = 8 /* one entry in so many */, FEW_COLUMNS = 4 /* are not worth a dense copy */ };

void gc_sparse_init(struct gc_sparse *A, size_t n, size_t nonzeros)
{
    *A = (struct gc_sparse){n, gc_workspace(n + 2, sizeof *A->start),
                            gc_workspace(nonzeros, sizeof *A->index), gc_reals(nonzeros, 0)};
}

void gc_sparse_clear(struct gc_sparse *A)
{
    free(A->start);
    free(A->index);
    free(A->value);
    *A = (struct gc_sparse){0};
}

struct gc_sparse gc_sparse_transposed(const struct gc_sparse *A)
{
    struct gc_sparse out;
    gc_sparse_init(&out, A->n, A->start[A->n]);
    size_t *next = out.start + 1; /* runs from the beginning of each row to its end */
    for (size_t k = 0; k < A->start[A->n]; k++)
        next[A->index[k] + 1]++;
    for (size_t j = 0; j < A->n; j++)
        next[j + 1] += next[j];
    for (size_t i = 0; i < A->n; i++) {
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++) {
            out.index[next[A->index[k]]] = (uint32_t)i;
            out.value[next[A->index[k]]++] = A->value[k];
        }
    }
    return out;
}

static int compare_columns(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

size_t gc_sparse_find(const struct gc_sparse *A, size_t i, size_t j)
{
    const uint32_t *found = bsearch(&(uint32_t){(uint32_t)j}, A->index + A->start[i],
                                    A->start[i + 1] - A->start[i], sizeof *found, compare_columns);
    return found ? (size_t)(found - A->index) : SIZE_MAX;
}

bool gc_sparse_is_full(const struct gc_sparse *A)
{
    return A->start[A->n] >= A->n * A->n / FULL;
}

double *gc_sparse_to_dense(const struct gc_sparse *A)
{
    double *dense = gc_reals(A->n * A->n, 0);
    for (size_t i = 0; i < A->n; i++) {
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++)
            dense[i + A->index[k] * A->n] = A->value[k];
    }
    return dense;
}

double gc_sparse_largest(const struct gc_sparse *A)
{
    return A->start[A->n] ? fabs(A->value[cblas_idamax((int)A->start[A->n], A->value, 1)]) : 0;
}

void gc_sparse_add_form(double *M, double weight, const struct gc_sparse *A, const double *g)
{
    for (size_t i = 0; i < A->n; i++) {
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++) {
            M[i * A->n + A->index[k]] += weight * (g[i] * A->value[k]);
            M[A->index[k] * A->n + i] += weight * (g[i] * A->value[k]);
        }
    }
}

/* Some rows of a product with one vector. */
struct share {
    double *out;
    const struct gc_sparse *A;
    const double *x;
    size_t from, to;
    pthread_t thread;
    bool started;
};

static void *multiply_share(void *data)
{
    const struct share *share = data;
    const struct gc_sparse *A = share->A;
    for (size_t i = share->from; i < share->to; i++) {
        double sum = 0;
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++)
            sum += A->value[k] * share->x[A->index[k]];
        share->out[i] = sum;
    }
    return NULL;
}

/* Each row is summed by one thread, so the result does not depend on their number. */
static void multiply_vector(double *out, const struct gc_sparse *A, const double *x)
{
    enum { MOST_SHARES = 8, LEAST_ENTRIES = 500000 };
    size_t count = A->start[A->n] / LEAST_ENTRIES;
    count = count < 2 ? 1 : (size_t)fmin(fmin(count, gc_threads()), MOST_SHARES);
    struct share shares[MOST_SHARES];
    for (size_t t = count; t-- > 0;) {
        struct share *share = &shares[t];
        *share = (struct share){out, A, x, A->n * t / count, A->n * (t + 1) / count};
        share->started = t > 0 && pthread_create(&share->thread, NULL, multiply_share, share) == 0;
        if (!share->started)
            multiply_share(share);
    }
    for (size_t t = 0; t < count; t++) {
        if (shares[t].started)
            pthread_join(shares[t].thread, NULL);
    }
}

void gc_sparse_multiply(double *out, const struct gc_sparse *A, const double *x, size_t columns)
{
    if (columns > FEW_COLUMNS && gc_sparse_is_full(A)) {
        int n = (int)A->n;
        GC_FREED double *dense = gc_sparse_to_dense(A);
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, (int)columns, n, 1, dense, n, x,
                    n, 0, out, n);
        return;
    }
    for (size_t c = 0; c < columns; c++)
        multiply_vector(out + c * A->n, A, x + c * A->n);
}

double gc_scatter(size_t k)
{
    return 2 * gc_random_uniform(&(struct gc_random){k}) - 1;
}
