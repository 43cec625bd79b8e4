/* What the pattern of a matrix alone decides. The values are not read. */
#ifndef GC_GRAPH_H
#define GC_GRAPH_H

#include "solvers/linalg/sparse.h"

/*
 * The strongly connected components. Component c is member[start[c]] up to member[start[c + 1]],
 * ascending, and its rows have entries only in its own and earlier components.
 */
struct gc_components {
    size_t count, *start;
    uint32_t *member;
};

void gc_components_find(struct gc_components *out, const struct gc_sparse *A);
void gc_components_clear(struct gc_components *components);

/* Fills `order` with the reverse Cuthill-McKee order of A + A', which keeps the band narrow. */
void gc_narrow_order(uint32_t *order, const struct gc_sparse *A);

#endif
