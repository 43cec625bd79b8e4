/* Refutations on few rows: a principal submatrix without a Gamma rules one out for the whole. */
#include "certify/search/diagonal/diagonal.h"

#include "formats/real.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

enum {
    FIRST_ROWS = 4,   /* sets of the heaviest rows double from this size, */
    DOUBLED = 64,     /* and from this one grow fourfold, */
    MOST_ROWS = 1024, /* up to this one */
    BISECTED = 100,   /* a refutation on up to so many rows is bisected, */
    PICKED_OVER = 24, /* and on up to so many is tried without each row */
    SEARCHED = 12,    /* larger sets are only probed, which misses those on the boundary */
};

struct trial {
    const struct gc_scaled_component *component; /* its `out` is the best refutation so far */
    uint32_t *ranked;                            /* the rows, heaviest first */
};

static int by_weight(const void *a, const void *b, void *weights)
{
    uint32_t i = *(const uint32_t *)a, j = *(const uint32_t *)b;
    const double *weight = weights;
    if (weights && weight[i] != weight[j])
        return weight[i] > weight[j] ? -1 : 1;
    return (i > j) - (i < j);
}

/* Replaces the best refutation if the first `count` ranked rows, less one, rule out a Gamma. */
static bool rows_refute(const struct trial *t, size_t count, size_t without, bool may_probe)
{
    const struct gc_search *search = t->component->search;
    GC_SCOPED(gc_indices) members = {0};
    for (size_t p = 0; p < count; p++) {
        if (p != without)
            gc_indices_push(&members, t->ranked[p]);
    }
    if (members.n == 0)
        return false;
    qsort_r(members.at, members.n, sizeof *members.at, by_weight, NULL);
    GC_SCOPED(gc_search) inner = {search->effort, search->limits, .max_order = search->max_order,
                                  .unexplained = true};
    inner.probing = may_probe && (members.n > SEARCHED || search->unexplained);
    if (inner.probing || members.n <= SEARCHED)
        inner.effort.progress = NULL;
    GC_SCOPED(gc_matrix) submatrix = gc_submatrix(t->component->B, &members);
    GC_SCOPED(gc_proof) proof = {0};
    assert(search->recurse);
    if (search->recurse(&inner, &proof, &submatrix) != GC_REFUTED)
        return false;
    gc_proof_clear(t->component->out);
    gc_proof_lift(t->component->out, &proof, &members, t->component->n);
    return true;
}

bool gc_refute_on_support(const struct gc_scaled_component *component, const double *weight,
                          size_t count)
{
    GC_SCOPED(gc_indices) ranked = gc_first_indices(component->n);
    qsort_r(ranked.at, ranked.n, sizeof *ranked.at, by_weight, (void *)weight);
    return rows_refute(&(struct trial){component, ranked.at}, count, SIZE_MAX, false);
}

/* Keeps in the ranking only the rows that the best refutation touches; returns their number. */
static size_t keep_touched(struct trial *t, size_t count)
{
    const struct gc_matrix *V = &t->component->out->V;
    GC_FREED bool *touched = gc_allocate(t->component->n, sizeof *touched);
    size_t kept = 0;
    for (size_t k = 0; k < V->nonzeros; k++)
        touched[V->index[k]] = true;
    for (size_t p = 0; p < count; p++) {
        if (touched[t->ranked[p]])
            t->ranked[kept++] = t->ranked[p];
    }
    return kept;
}

/* Growing sets of the heaviest rows, then bisection, then leaving out one row at a time. */
bool gc_refute_on_heaviest(const struct gc_scaled_component *component, const double *weight,
                           size_t limit)
{
    GC_SCOPED(gc_indices) ranked = gc_first_indices(component->n);
    struct trial t = {component, ranked.at};
    const struct gc_proof *out = component->out;
    size_t failed = 2, count = out->d.n > 0 ? keep_touched(&t, ranked.n) : ranked.n;
    qsort_r(t.ranked, count, sizeof *t.ranked, by_weight, (void *)weight);
    for (size_t size = FIRST_ROWS; failed < limit; size *= size < DOUBLED ? 2 : 4) {
        size = size < limit ? size : limit;
        if (rows_refute(&t, size, SIZE_MAX, true))
            break;
        failed = size;
    }
    count = out->d.n > 0 ? keep_touched(&t, count) : 0;
    for (failed = failed < count ? failed : 0; count <= BISECTED && failed + 1 < count;) {
        size_t middle = (failed + count) / 2;
        if (rows_refute(&t, middle, SIZE_MAX, true))
            count = keep_touched(&t, count);
        else
            failed = middle;
    }
    for (size_t p = count; count <= PICKED_OVER && count > 2 && p-- > 0;) {
        if (p < count && rows_refute(&t, count, p, true))
            count = keep_touched(&t, count);
    }
    return out->d.n > 0;
}

void gc_shrink_refutation(const struct gc_scaled_component *component)
{
    const struct gc_proof *proof = component->out;
    /* The weight of a row is the logarithm of its largest term of X_ii, in the balanced scale. */
    const struct gc_scale *scale = proof->transposed ? &component->row : &component->column;
    GC_FREED double *weight = gc_reals(component->n, -INFINITY);
    size_t touched = 0;
    for (size_t c = 0; c < proof->d.n; c++) {
        double root_d = gc_real_log2(&proof->d.at[c]) / 2;
        for (size_t k = proof->V.start[c]; k < proof->V.start[c + 1]; k++) {
            size_t i = proof->V.index[k];
            touched += weight[i] == -INFINITY;
            weight[i] = fmax(weight[i], root_d + gc_real_log2(&proof->V.value[k]) -
                                            (double)scale->power[i] - log2(scale->fine[i]));
        }
    }
    /* Searching a quarter of the rows adds only a sixty-fourth to the work so far. */
    if (touched > 2)
        gc_refute_on_heaviest(component, weight, touched / 4 < MOST_ROWS ? touched / 4 : MOST_ROWS);
}
