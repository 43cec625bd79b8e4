/* The strongly connected components of an exact matrix. */
#ifndef GC_SCC_H
#define GC_SCC_H

#include "certify/search/search.h"
#include "solvers/linalg/graph.h"

/* The strongly connected components of B, visited one at a time. */
struct gc_scc {
    const struct gc_matrix *B;
    struct gc_components components;
    uint32_t *place;
    struct gc_matrix submatrix;
};

void gc_scc_init(struct gc_scc *scc, const struct gc_matrix *B);
void gc_scc_clear(struct gc_scc *scc);
struct gc_indices gc_scc_members(const struct gc_scc *scc, size_t c); /* borrowed */
/* B on component c, valid until the next call. */
const struct gc_matrix *gc_scc_matrix(struct gc_scc *scc, size_t c);

#endif
