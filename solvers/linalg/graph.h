/* What the pattern of a matrix alone decides. The values are not read. */
#ifndef GC_GRAPH_H
#define GC_GRAPH_H

#include "solvers/linalg/sparse.h"

/*
 * Returns the number of strongly connected components, and fills arrays of n + 1 and n entries.
 * Component c is member[start[c]] up to member[start[c + 1]], ascending, and its rows have entries
 * only in its own and earlier components.
 */
size_t gc_strong_components(uint32_t *start, uint32_t *member, const struct gc_sparse *A);

/* Fills `order` with the reverse Cuthill-McKee order of A + A', which keeps the band narrow. */
void gc_narrow_order(uint32_t *order, const struct gc_sparse *A);

#endif
