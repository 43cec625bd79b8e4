#include "solvers/linalg/witness.h"

#include <lapacke.h>
#include <math.h>

enum { SWEEPS = 100, LOW_RANK_ORDER = 40 /* from which cutting X to a low rank pays */ };

double gc_witness_slack(const struct gc_sparse *A, const double *V, size_t rank)
{
    size_t n = A->n;
    GC_FREED double *AV = gc_reals(n * rank, 0), *s = gc_reals(n, 0), *norm = gc_reals(n, 0);
    double slack = INFINITY;
    gc_sparse_multiply(AV, A, V, rank);
    for (size_t c = 0; c < rank; c++) {
        for (size_t i = 0; i < n; i++) {
            s[i] += V[c * n + i] * AV[c * n + i];
            norm[i] += V[c * n + i] * V[c * n + i];
        }
    }
    for (size_t i = 0; i < n; i++)
        norm[i] = sqrt(norm[i]);
    for (size_t i = 0; i < n; i++) {
        double size = 0;
        for (size_t k = A->start[i]; norm[i] != 0 && k < A->start[i + 1]; k++)
            size += fabs(A->value[k]) * norm[A->index[k]];
        if (norm[i] != 0 && !(-s[i] / (norm[i] * size) >= slack))
            slack = isfinite(s[i]) ? -s[i] / (norm[i] * size) : -INFINITY;
    }
    return slack == INFINITY ? -1 : slack;
}

/*
 * A principal part of X >= 0 is >= 0, so rows with s_i >= 0 may be dropped until none is left.
 * X is the dense matrix, or v v' if that is NULL; dropped rows get v_i = 0. Returns those kept.
 */
static size_t drop_rows(double *v, const struct gc_sparse *A, const double *X)
{
    size_t kept = 0;
    bool dropped = true;
    for (int sweep = 0; dropped && sweep < SWEEPS; sweep++) {
        dropped = false;
        kept = 0;
        for (size_t p = 0; p < A->n; p++) {
            size_t i = sweep % 2 ? A->n - 1 - p : p;
            if (v[i] == 0)
                continue;
            double s = 0;
            for (size_t k = A->start[i]; k < A->start[i + 1]; k++)
                s += A->value[k] * v[A->index[k]] * (X ? X[i * A->n + A->index[k]] : 1);
            if (s * v[i] < 0) {
                kept++;
            } else {
                v[i] = 0;
                dropped = true;
            }
        }
    }
    return dropped ? 0 : kept;
}

bool gc_witness_prune(double *v, const struct gc_sparse *A)
{
    return drop_rows(v, A, NULL) > 0;
}

/* V with V V' = X on the m rows kept, its columns by falling eigenvalue; or NULL. */
static double *factor(const double *X, const double *keep, size_t n, size_t m)
{
    GC_FREED size_t *rows = gc_workspace(m, sizeof *rows);
    for (size_t i = 0, p = 0; i < n; i++) {
        if (keep[i] != 0)
            rows[p++] = i;
    }
    GC_FREED double *U = gc_reals(m * m, 0), *eigenvalue = gc_reals(m, 0);
    double *V = NULL;
    for (size_t q = 0; q < m; q++) {
        for (size_t p = 0; p < m; p++)
            U[q * m + p] = X[rows[q] * n + rows[p]];
    }
    if (LAPACKE_dsyevd(LAPACK_COL_MAJOR, 'V', 'L', (int)m, U, (int)m, eigenvalue) == 0) {
        V = gc_reals(n * m, 0);
        for (size_t c = 0; c < m; c++) {
            double length = sqrt(fmax(eigenvalue[m - 1 - c], 0));
            for (size_t p = 0; p < m; p++)
                V[c * n + rows[p]] = length * U[(m - 1 - c) * m + p];
        }
    }
    return V;
}

/* The fewest leading columns of V that are a witness on the rows kept; all m if none are. */
static size_t least_rank(const struct gc_sparse *A, const double *V, const double *keep, size_t m)
{
    size_t n = A->n, rank = 0;
    GC_FREED double *AV = gc_reals(n * m, 0), *s = gc_reals(n, 0);
    gc_sparse_multiply(AV, A, V, m);
    for (bool negative = false; !negative && rank < m; rank++) {
        negative = true;
        for (size_t i = 0; i < n; i++) {
            s[i] += V[rank * n + i] * AV[rank * n + i];
            negative = negative && (keep[i] == 0 || s[i] < 0);
        }
    }
    return rank;
}

double *gc_witness_extract(size_t *rank, const struct gc_sparse *A, const double *X)
{
    GC_FREED double *keep = gc_reals(A->n, 1);
    size_t kept = drop_rows(keep, A, X);
    bool local = kept > 0 && kept < A->n / 2;
    double *V = A->n >= LOW_RANK_ORDER && !local ? gc_lowrank_witness(rank, A, X) : NULL;
    if (V || kept == 0)
        return V;
    V = factor(X, keep, A->n, kept);
    if (V)
        *rank = least_rank(A, V, keep, kept);
    return V;
}
