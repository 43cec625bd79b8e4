/* LU factors for inverse iteration: by CXSparse, or by LAPACK where they would fill in. */
#ifndef GC_LU_H
#define GC_LU_H

#include "solvers/linalg/sparse.h"

struct gc_lu {
    size_t n;
    bool dense;
    double cost, bytes; /* the first in products of dense algebra */
    struct cs_di_symbolic *symbolic;
    struct cs_di_numeric *factors;
    double *table; /* the dense factors, or scratch */
    int *pivot;
};

/* Chooses the method for this pattern, which allocates nothing of the factors' size. */
struct gc_lu gc_lu_plan(const struct gc_sparse *A);
void gc_lu_clear(struct gc_lu *lu);

/* Prefers pivots on the diagonal. False if A is singular, or the memory ran out. */
bool gc_lu_factor(struct gc_lu *lu, const struct gc_sparse *A);

/* Replaces x by the solution, scaled so that its largest entry is 1 in size. Returns that scale. */
double gc_lu_iterate(const struct gc_lu *lu, double *x);

#endif
