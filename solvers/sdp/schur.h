/* The Schur complement of an interior-point step, for constraints of rank two. */
#ifndef GC_SCHUR_H
#define GC_SCHUR_H

#include <stddef.h>

/* One matrix block of the program: n by n arrays by columns, with X and Z symmetric. */
struct gc_schur_block {
    size_t n;
    const double *B, *X, *Z; /* Z is the inverse of the slack */
    double *P, *Q, *T;       /* scratch */
};

/*
 * With A_i = sym(e_i e_i' B), adds trace(A_i Z A_j X) to entry (i, j) of O for i <= j, where O has
 * columns `stride` apart. Leaves trace(A_i Z e_j e_j' X) in entry (i, j) of T.
 */
void gc_schur_add(double *O, size_t stride, const struct gc_schur_block *block);

#endif
