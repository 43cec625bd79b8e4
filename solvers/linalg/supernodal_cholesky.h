/*
 * A sparse Cholesky factor in minimum-degree order, and the entries of the inverse that lie on its
 * pattern. Both cost far less than the verifier's banded factor.
 */
#ifndef GC_FRONTS_H
#define GC_FRONTS_H

#include "solvers/linalg/sparse.h"

/*
 * Front f is the columns from first[f] up to first[f + 1], which share the ascending rows from
 * rows[row_start[f]]. A table holds each front as a dense array, from table_start[f].
 */
struct gc_fronts {
    size_t n, count;
    uint32_t *place, *front_of; /* the column that a row of A becomes, and a column's front */
    size_t *first, *row_start, *table_start;
    uint32_t *rows, *relative;
    size_t *slot;      /* where in a table each entry of A, and its mirror image, belongs */
    size_t table_size; /* the number of reals in a table */
    double products;   /* the work of one factor */
    double *scratch;
};

/* Plans for the pattern of A + A'. False, with only the work set, if that is past the limits. */
bool gc_fronts_plan(struct gc_fronts *fronts, const struct gc_sparse *A, double max_entries,
                    double max_products);
void gc_fronts_clear(struct gc_fronts *fronts);

/* Replaces a symmetric matrix by its factor. Returns its log determinant; NAN unless definite. */
double gc_fronts_factor(const struct gc_fronts *fronts, double *table);

/* Replaces a factor by the inverse of its matrix. */
void gc_fronts_invert(const struct gc_fronts *fronts, double *table);

/* Replaces x by the solution, given a factor. */
void gc_fronts_solve(const struct gc_fronts *fronts, const double *table, double *x);

#endif
