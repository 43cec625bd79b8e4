/*
 * A sparse Cholesky factor in minimum-degree order, and the entries of the inverse that lie on its
 * pattern. The columns that have filled in come last, as one dense supernode: the core.
 */
#ifndef GC_SUPERNODAL_CHOLESKY_H
#define GC_SUPERNODAL_CHOLESKY_H

#include "solvers/linalg/sparse.h"

/*
 * Supernode f is the columns from first[f] up to first[f + 1], which share the ascending rows from
 * rows[row_start[f]]. A table holds each supernode as a dense array, from table_start[f], of which
 * only the lower triangle counts.
 */
struct gc_supernodal {
    size_t n, core;
    uint32_t *place;           /* of each row of A, its column */
    uint32_t *parent, *height; /* of each column in the elimination tree, or n; its entries */
    double entries, products;  /* the size of the factor, and the work of finding it */
    double cost;               /* the time of that, in products of dense algebra */

    size_t count; /* this and the rest are 0 until the plan is laid out */
    uint32_t *supernode_of;
    size_t *first, *row_start, *table_start;
    uint32_t *rows, *relative;
    size_t *slot;      /* where in a table each entry of A, and its mirror image, belongs */
    size_t table_size; /* the number of reals in a table */
    double *scratch;
    struct gc_pool pool;
};

/* supernodal_plan.c. Orders the pattern of A + A', and allocates nothing of the factor's size. */
void gc_supernodal_order(struct gc_supernodal *plan, const struct gc_sparse *A);
void gc_supernodal_lay_out(struct gc_supernodal *plan, const struct gc_sparse *A);

/* Both steps. Past the limits: false, with only the size and work set, and nothing to clear. */
bool gc_supernodal_plan(struct gc_supernodal *plan, const struct gc_sparse *A, double max_entries,
                        double max_products);
void gc_supernodal_clear(struct gc_supernodal *plan);

/* Replaces a symmetric matrix by its factor, up to a pivot that is not positive. Counts the rest.
 */
size_t gc_supernodal_eliminate(const struct gc_supernodal *plan, double *table);

/* The same, but returns the log determinant; NAN unless the matrix is definite. */
double gc_supernodal_factor(const struct gc_supernodal *plan, double *table);

/* After elimination stopped at `column`: a vector on which the form has the value of that pivot. */
void gc_supernodal_failure(const struct gc_supernodal *plan, const double *table, size_t column,
                           double *v);

/* Replaces a factor by the inverse of its matrix. */
void gc_supernodal_invert(const struct gc_supernodal *plan, double *table);

/* Replaces x by the solution, given a factor; and likewise X, of n rows of `width` entries. */
void gc_supernodal_solve(const struct gc_supernodal *plan, const double *table, double *x);
void gc_supernodal_solve_rows(const struct gc_supernodal *plan, const double *table, double *X,
                              size_t width);

#endif
