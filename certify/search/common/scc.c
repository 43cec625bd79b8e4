#include "certify/search/common/proof.h"

#include <stdlib.h>

struct gc_scc gc_scc_of(const struct gc_matrix *B)
{
    struct gc_scc scc = {B, .place = gc_allocate(B->rows, sizeof *scc.place)};
    gc_components_find(&scc.components, &(struct gc_sparse){B->rows, B->start, B->index, NULL});
    return scc;
}

void gc_scc_clear(struct gc_scc *scc)
{
    gc_components_clear(&scc->components);
    gc_matrix_clear(&scc->submatrix);
    free(scc->place);
}

struct gc_indices gc_scc_members(const struct gc_scc *scc, size_t c)
{
    const size_t *start = scc->components.start;
    return (struct gc_indices){start[c + 1] - start[c], scc->components.member + start[c]};
}

const struct gc_matrix *gc_scc_matrix(struct gc_scc *scc, size_t c)
{
    if (scc->components.count == 1)
        return scc->B;
    struct gc_indices members = gc_scc_members(scc, c);
    gc_matrix_clear(&scc->submatrix);
    gc_matrix_select(&scc->submatrix, scc->B, &members, scc->place);
    return &scc->submatrix;
}
