/*
 * At the best G, the least eigenvalue t of M is multiple, and the best V spans its eigenvectors. An
 * error in G splits it, to the first order only through V'MV. When G^1/2 is multiplied by exp(D), M
 * gains DK - KD, where K is the skew part. So the least D that cancels V'(M - tI)V mends the
 * margin.
 */
#ifndef GC_FLATTEN_H
#define GC_FLATTEN_H

#include "solvers/linalg/product.h"

/* Sets g to that G, if there is one. `root` and `inverse` are G^1/2 and G^-1/2; V is a block. */
void gc_flatten(double *g, const struct gc_product *product, const double *root,
                const double *inverse, const double *V, double t);

#endif
