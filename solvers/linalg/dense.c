#include "solvers/linalg/dense.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

enum { SPARSE = 32 }; /* a factor with one entry in so many is applied entry by entry */

/* Lists the places of the entries that are not 0, unless they are too many. */
static bool list_entries(size_t *place, size_t *count, const double *A, size_t size)
{
    *count = 0;
    for (size_t k = 0; k < size; k++) {
        if (A[k] != 0 && *count == size / SPARSE)
            return false;
        if (A[k] != 0)
            place[(*count)++] = k;
    }
    return true;
}

void gc_dense_product(double *out, size_t rows, size_t columns, size_t inner, const double *A,
                      bool transposed, const double *B)
{
    GC_FREED size_t *place = gc_workspace(inner * (rows + columns) / SPARSE + 1, sizeof *place);
    size_t count;
    if (list_entries(place, &count, A, rows * inner)) {
        memset(out, 0, rows * columns * sizeof *out);
        for (size_t p = 0; p < count; p++) {
            size_t i = transposed ? place[p] / inner : place[p] % rows;
            size_t k = transposed ? place[p] % inner : place[p] / rows;
            cblas_daxpy(columns, A[place[p]], B + k, inner, out + i, rows);
        }
    } else if (list_entries(place, &count, B, inner * columns)) {
        memset(out, 0, rows * columns * sizeof *out);
        for (size_t p = 0; p < count; p++) {
            size_t k = place[p] % inner, j = place[p] / inner;
            cblas_daxpy(rows, B[place[p]], transposed ? A + k : A + k * rows,
                        transposed ? inner : 1, out + j * rows, 1);
        }
    } else {
        cblas_dgemm(CblasColMajor, transposed ? CblasTrans : CblasNoTrans, CblasNoTrans, rows,
                    columns, inner, 1, A, transposed ? inner : rows, B, inner, 0, out, rows);
    }
}

bool gc_dense_invert(double *A, size_t n, double *log_size)
{
    GC_FREED lapack_int *pivots = gc_workspace(n, sizeof *pivots);
    if (LAPACKE_dgetrf_work(LAPACK_COL_MAJOR, n, n, A, n, pivots) != 0)
        return false;
    if (log_size) {
        *log_size = 0;
        for (size_t i = 0; i < n; i++)
            *log_size += log(fabs(A[i * (n + 1)]));
    }
    return LAPACKE_dgetri(LAPACK_COL_MAJOR, n, A, n, pivots) == 0;
}
