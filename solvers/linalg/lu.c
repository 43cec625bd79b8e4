#include "solvers/linalg/lu.h"

#include "solvers/linalg/supernodal_cholesky.h"

#include <cblas.h>
#include <lapacke.h>
#include <limits.h>
#include <math.h>
#include <string.h>
#include <suitesparse/cs.h>

#define PIVOT_SHARE 1e-12 /* of its column's largest entry, that keeps a pivot on the diagonal */
#define SPARSE_COST 20    /* of a product in CXSparse, */
#define ENTRY_COST 1000   /* and of an entry of one factor */
#define ENTRY_BYTES 60    /* for that entry, with CXSparse's room to grow */

/* With pivots on the diagonal, the two factors lie within that of A + A'. */
struct gc_lu gc_lu_plan(const struct gc_sparse *A)
{
    GC_SCOPED(gc_supernodal) plan;
    gc_supernodal_order(&plan, A);
    double n = (double)A->n, sparse = SPARSE_COST * 2 * plan.products + ENTRY_COST * plan.entries;
    if (n * n * n / 3 < sparse)
        return (struct gc_lu){A->n, true, n * n * n / 3, sizeof(double) * n * n};
    return (struct gc_lu){A->n, false, sparse, ENTRY_BYTES * plan.entries};
}

void gc_lu_clear(struct gc_lu *lu)
{
    lu->factors = cs_di_nfree(lu->factors);
    lu->symbolic = cs_di_sfree(lu->symbolic);
    free(lu->table);
    free(lu->pivot);
    lu->table = NULL;
    lu->pivot = NULL;
}

/* A by columns, for CXSparse; NULL if its indices would not fit. */
static cs_di *by_columns(const struct gc_sparse *A)
{
    size_t count = A->start[A->n];
    cs_di *rows =
        count < INT_MAX / 4 ? cs_di_spalloc((int)A->n, (int)A->n, (int)count, 1, 0) : NULL;
    if (!rows)
        return NULL;
    for (size_t i = 0; i <= A->n; i++)
        rows->p[i] = (int)A->start[i];
    memcpy(rows->i, A->index, count * sizeof *rows->i);
    memcpy(rows->x, A->value, count * sizeof *rows->x);
    cs_di *columns = cs_di_transpose(rows, 1);
    cs_di_spfree(rows);
    return columns;
}

bool gc_lu_factor(struct gc_lu *lu, const struct gc_sparse *A)
{
    int n = (int)A->n;
    gc_lu_clear(lu);
    if (lu->dense) {
        lu->table = gc_sparse_to_dense(A);
        lu->pivot = gc_workspace(A->n, sizeof *lu->pivot);
        return LAPACKE_dgetrf_work(LAPACK_COL_MAJOR, n, n, lu->table, n, lu->pivot) == 0;
    }
    cs_di *columns = by_columns(A);
    lu->table = gc_reals(A->n, 0);
    lu->symbolic = columns ? cs_di_sqr(1, columns, 0) : NULL;
    lu->factors = lu->symbolic ? cs_di_lu(columns, lu->symbolic, PIVOT_SHARE) : NULL;
    cs_di_spfree(columns);
    return lu->factors;
}

double gc_lu_iterate(const struct gc_lu *lu, double *x)
{
    int n = (int)lu->n;
    if (lu->dense) {
        LAPACKE_dgetrs_work(LAPACK_COL_MAJOR, 'N', n, 1, lu->table, n, lu->pivot, x, n);
    } else {
        cs_di_ipvec(lu->factors->pinv, x, lu->table, n);
        cs_di_lsolve(lu->factors->L, lu->table);
        cs_di_usolve(lu->factors->U, lu->table);
        cs_di_ipvec(lu->symbolic->q, lu->table, x, n);
    }
    double growth = fabs(x[cblas_idamax(n, x, 1)]);
    cblas_dscal(n, 1 / growth, x, 1);
    return growth;
}
