#include "certify/search/common/proof.h"

#include "solvers/linalg/graph.h"

#include <stdlib.h>

struct gc_scc gc_scc_of(const struct gc_matrix *B)
{
    size_t n = B->rows;
    uint32_t *start = gc_allocate(3 * n + 1, sizeof *start), *member = start + n + 1;
    size_t count = gc_strong_components(start, member, &(struct gc_sparse){n, B->start, B->index});
    return (struct gc_scc){B, count, start, member, member + n};
}

void gc_scc_clear(struct gc_scc *scc)
{
    gc_matrix_clear(&scc->submatrix);
    free(scc->start);
}

struct gc_indices gc_scc_members(const struct gc_scc *scc, size_t c)
{
    return (struct gc_indices){scc->start[c + 1] - scc->start[c], scc->member + scc->start[c]};
}

const struct gc_matrix *gc_scc_matrix(struct gc_scc *scc, size_t c)
{
    if (scc->count == 1)
        return scc->B;
    struct gc_indices members = gc_scc_members(scc, c);
    gc_matrix_clear(&scc->submatrix);
    gc_matrix_select(&scc->submatrix, scc->B, &members, scc->place);
    return &scc->submatrix;
}
