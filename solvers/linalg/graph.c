#include "solvers/linalg/graph.h"

#include <stdlib.h>
#include <suitesparse/btf.h>

size_t gc_strong_components(uint32_t *start, uint32_t *member, const struct gc_sparse *A)
{
    size_t n = A->n;
    GC_FREED SuiteSparse_long *rows = gc_workspace(7 * n + 2 + A->start[n], sizeof *rows);
    SuiteSparse_long *order = rows + n + 1, *bounds = order + n, *work = bounds + n + 1;
    SuiteSparse_long *index = work + 4 * n;
    for (size_t i = 0; i <= n; i++)
        rows[i] = (SuiteSparse_long)A->start[i];
    for (size_t k = 0; k < A->start[n]; k++)
        index[k] = A->index[k];
    /* BTF reads columns, so it makes A' upper triangular; it keeps each block ascending. */
    size_t count =
        (size_t)btf_l_strongcomp((SuiteSparse_long)n, rows, index, NULL, order, bounds, work);
    for (size_t c = 0; c <= count; c++)
        start[c] = (uint32_t)bounds[c];
    for (size_t p = 0; p < n; p++)
        member[p] = (uint32_t)order[p];
    return count;
}

struct walk {
    const struct gc_sparse *sides[2]; /* A and A' */
    bool *seen;
};

static size_t degree(const struct walk *walk, size_t i)
{
    return walk->sides[0]->start[i + 1] - walk->sides[0]->start[i] + walk->sides[1]->start[i + 1] -
           walk->sides[1]->start[i];
}

static int by_degree(const void *a, const void *b, void *walk)
{
    uint32_t i = *(const uint32_t *)a, j = *(const uint32_t *)b;
    size_t first = degree(walk, i), second = degree(walk, j);
    return first != second ? (first > second) - (first < second) : (i > j) - (i < j);
}

/* Breadth first from queue[0], low degrees first. Returns how many it reached. */
static size_t sweep(uint32_t *queue, struct walk *walk)
{
    size_t count = 1;
    walk->seen[queue[0]] = true;
    for (size_t head = 0; head < count; head++) {
        size_t i = queue[head], before = count;
        for (int side = 0; side < 2; side++) {
            const struct gc_sparse *A = walk->sides[side];
            for (size_t k = A->start[i]; k < A->start[i + 1]; k++) {
                if (!walk->seen[A->index[k]])
                    walk->seen[queue[count++] = A->index[k]] = true;
            }
        }
        qsort_r(queue + before, count - before, sizeof *queue, by_degree, walk);
    }
    return count;
}

void gc_narrow_order(uint32_t *order, const struct gc_sparse *A)
{
    GC_SCOPED(gc_sparse) transpose = gc_sparse_transposed(A);
    GC_FREED bool *seen = gc_workspace(A->n, sizeof *seen);
    struct walk walk = {{A, &transpose}, seen};
    GC_FREED uint32_t *queue = gc_workspace(A->n, sizeof *queue);
    for (size_t root = 0, left = A->n; root < A->n; root++) {
        if (walk.seen[root])
            continue;
        queue[0] = (uint32_t)root;
        size_t count = sweep(queue, &walk);
        for (size_t p = 0; p < count; p++)
            walk.seen[queue[p]] = false;
        queue[0] = queue[count - 1]; /* again, from the far end */
        sweep(queue, &walk);
        for (size_t p = 0; p < count; p++)
            order[--left] = queue[p];
    }
}
