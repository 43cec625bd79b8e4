/* The lowest eigenpairs of a definite matrix, by subspace iteration with its factor. */
#ifndef GC_LOWEST_H
#define GC_LOWEST_H

#include "solvers/linalg/supernodal_cholesky.h"

struct gc_lowest {
    size_t n, width;
    double *U;     /* n rows of `width` entries: the eigenvectors, which start the next iteration */
    double *theta; /* the eigenvalues of the inverse, from below; falling */
};

/* Sets the width, and keeps the vectors so far. */
void gc_lowest_widen(struct gc_lowest *lowest, size_t width);
void gc_lowest_clear(struct gc_lowest *lowest);

/* False if that breaks down. */
bool gc_lowest_iterate(struct gc_lowest *lowest, const struct gc_supernodal *plan,
                       const double *factor, int steps);

#endif
