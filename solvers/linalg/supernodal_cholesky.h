/*
 * A sparse Cholesky factor in minimum-degree order, and the entries of the inverse that lie on its
 * pattern. Both cost far less than the verifier's banded factor.
 */
#ifndef GC_SUPERNODAL_CHOLESKY_H
#define GC_SUPERNODAL_CHOLESKY_H

#include "solvers/linalg/sparse.h"

/*
 * Supernode f is the columns from first[f] up to first[f + 1], which share the ascending rows from
 * rows[row_start[f]]. A table holds each supernode as a dense array, from table_start[f].
 */
struct gc_supernodal {
    size_t n, count;
    uint32_t *place, *supernode_of; /* of each row of A, its column; of each column */
    size_t *first, *row_start, *table_start;
    uint32_t *rows, *relative;
    size_t *slot;             /* where in a table each entry of A, and its mirror image, belongs */
    size_t table_size;        /* the number of reals in a table */
    double entries, products; /* the size of the factor, and the work of finding it */
    double *scratch;
    struct gc_pool pool;
};

/* Plans for the pattern of A + A'. Past the limits: false, with only the size and work set. */
bool gc_supernodal_plan(struct gc_supernodal *plan, const struct gc_sparse *A, double max_entries,
                        double max_products);
void gc_supernodal_clear(struct gc_supernodal *plan);

/* Replaces a symmetric matrix by its factor. Returns its log determinant; NAN unless definite. */
double gc_supernodal_factor(const struct gc_supernodal *plan, double *table);

/* Replaces a factor by the inverse of its matrix. */
void gc_supernodal_invert(const struct gc_supernodal *plan, double *table);

/* Replaces x by the solution, given a factor. */
void gc_supernodal_solve(const struct gc_supernodal *plan, const double *table, double *x);

#endif
