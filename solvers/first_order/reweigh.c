/*
 * Eigenvectors near the centre span a good witness, but weigh it wrongly. Mending that by a move
 * out of their span would cost far more slack than there is. So V V' first becomes V (I + E) V',
 * for the symmetric E with the least |E|^2 + sum of s_i^2 / |gradient of s_i|^2.
 */
#include "solvers/first_order/repair.h"

#include "solvers/linalg/product.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

#define LEAST_DIAGONAL 1e-9 /* of the level */

enum { BATCH = 256 /* rows of the least-squares problem that are held at a time */ };

double *gc_diagonal_roots(const struct gc_sparse *A, double level)
{
    double *roots = gc_reals(A->n, 0);
    for (size_t i = 0; i < A->n; i++)
        roots[i] =
            sqrt(fmax(A->value[gc_sparse_find(A, i, i)] - level, LEAST_DIAGONAL * fabs(level)));
    return roots;
}

/* The coefficients of s_i in the lower triangle of E, and then its value at E = 0. `unit` is the
 * root of s_ii. */
static void fill_row(double *row, const double *v, const double *sv, double unit, size_t rank)
{
    int r = (int)rank;
    double square =
        cblas_ddot(r, v, 1, v, 1) * unit * unit + cblas_ddot(r, sv, 1, sv, 1) / (unit * unit);
    double weight = square > 0 ? 1 / sqrt(square) : 0;
    for (size_t a = 0; a < rank; a++) {
        for (size_t b = 0; b < a; b++)
            *row++ = weight * M_SQRT1_2 * (sv[a] * v[b] + sv[b] * v[a]);
        *row++ = weight * sv[a] * v[a];
    }
    *row = weight * cblas_ddot(r, v, 1, sv, 1);
}

/* The upper triangle of I + E, by columns. */
static bool best_weights(double *W, const double *V, const double *SV, const double *unit, size_t n,
                         size_t rank)
{
    size_t unknowns = rank * (rank + 1) / 2, order = unknowns + 1;
    GC_FREED double *rows = gc_reals(BATCH * order, 0), *normal = gc_reals(order * order, 0);
    for (size_t from = 0; from < n; from += BATCH) {
        size_t count = n - from < BATCH ? n - from : BATCH;
        for (size_t i = from; i < from + count; i++)
            fill_row(rows + (i - from) * order, V + i * rank, SV + i * rank, unit[i], rank);
        cblas_dsyrk(CblasColMajor, CblasUpper, CblasNoTrans, (int)order, (int)count, 1, rows,
                    (int)order, 1, normal, (int)order);
    }
    for (size_t k = 0; k < unknowns; k++)
        normal[k * (order + 1)] += 1;
    double *fall = normal + unknowns * order;
    if (LAPACKE_dposv(LAPACK_COL_MAJOR, 'U', (int)unknowns, 1, normal, (int)order, fall,
                      (int)order))
        return false;
    for (size_t a = 0; a < rank; a++) {
        for (size_t b = 0; b <= a; b++, fall++)
            W[a * rank + b] = a == b ? 1 - *fall : -M_SQRT1_2 * *fall;
    }
    return true;
}

double gc_reweigh_witness(double *V, size_t rank, const struct gc_sparse *A, const double *root,
                          double level)
{
    size_t n = A->n;
    int r = (int)rank;
    GC_FREED double *SV = gc_reals(2 * n * rank + n, 0), *W = gc_reals(rank * (rank + 1), 0);
    double *old = SV + n * rank, *s = old + n * rank, *eigenvalue = W + rank * rank;
    for (size_t k = 0; k < n * rank; k++)
        old[k] = V[k] / root[k / rank];
    gc_sparse_multiply_rows(SV, A, old, rank);
    for (size_t k = 0; k < n * rank; k++)
        SV[k] = root[k / rank] * SV[k] - level * V[k];
    GC_FREED double *unit = gc_diagonal_roots(A, level);
    if (!best_weights(W, V, SV, unit, n, rank) ||
        LAPACKE_dsyevd(LAPACK_COL_MAJOR, 'V', 'U', r, W, r, eigenvalue) != 0)
        return NAN;
    for (size_t c = 0; c < rank; c++)
        cblas_dscal(r, sqrt(fmax(eigenvalue[c], 0)), W + c * rank, 1);
    double *blocks[] = {V, SV};
    for (size_t k = 0; k < 2; k++) {
        memcpy(old, blocks[k], n * rank * sizeof *old);
        cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, r, (int)n, r, 1, W, r, old, r, 0,
                    blocks[k], r);
    }
    return -gc_row_products(s, V, SV, n, rank);
}
