/*
 * With P = BX and Q = BZ, the matrix of trace(A_i Z A_j X) is
 * (P o Q' + P' o Q + (PB') o Z + X o (QB')) / 4, where o is the product entry by entry.
 * That takes three matrix products' work, where a general routine takes two for each i.
 */
#include "solvers/sdp/schur.h"

#include <cblas.h>

enum { PANEL = 128, TILE = 32 };

/* O += (F B') o H / 4 on the upper triangle, the only part of the symmetric F B' that is formed. */
static void add_congruence(double *O, size_t stride, const struct gc_schur_block *b,
                           const double *F, const double *H)
{
    size_t n = b->n;
    for (size_t first = 0; first < n; first += PANEL) {
        size_t end = first + PANEL < n ? first + PANEL : n;
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, (int)end, (int)(end - first), (int)n,
                    0.25, F, (int)n, b->B + first, (int)n, 0, b->T, (int)n);
        for (size_t j = first; j < end; j++) {
            for (size_t i = 0; i <= j; i++)
                O[i + j * stride] += b->T[i + (j - first) * n] * H[i + j * n];
        }
    }
}

void gc_schur_add(double *O, size_t stride, const struct gc_schur_block *block)
{
    size_t n = block->n;
    double *P = block->P, *Q = block->Q;
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, (int)n, (int)n, (int)n, 1, block->B,
                (int)n, block->X, (int)n, 0, P, (int)n);
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, (int)n, (int)n, (int)n, 1, block->B,
                (int)n, block->Z, (int)n, 0, Q, (int)n);
    add_congruence(O, stride, block, P, block->Z);
    add_congruence(O, stride, block, Q, block->X);
    for (size_t top = 0; top < n; top += TILE) {
        for (size_t j = top; j < n; j++) {
            for (size_t i = top; i < top + TILE && i <= j; i++)
                O[i + j * stride] +=
                    0.25 * (P[i + j * n] * Q[j + i * n] + P[j + i * n] * Q[i + j * n]);
        }
    }
    for (size_t k = 0; k < n * n; k++)
        block->T[k] = 0.5 * (Q[k] * block->X[k] + block->Z[k] * P[k]);
}
