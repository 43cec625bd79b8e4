/* Refutations on few rows: a principal submatrix without a Gamma rules one out for the whole. */
#include "certify/search/diagonal/diagonal.h"

#include "certify/search/common/proof.h"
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
    const struct gc_search *search;
    const struct gc_matrix *B;
    uint32_t *place, *ranked; /* the rows, heaviest first */
    struct gc_proof *best;
};

static int by_weight(const void *a, const void *b, void *weights)
{
    uint32_t i = *(const uint32_t *)a, j = *(const uint32_t *)b;
    const double *weight = weights;
    if (weights && weight[i] != weight[j])
        return weight[i] > weight[j] ? -1 : 1;
    return (i > j) - (i < j);
}

/* Replaces `best` if the ascending `members` alone rule out a Gamma. */
static bool members_refute(const struct gc_search *search, struct gc_proof *best,
                           const struct gc_matrix *B, const struct gc_indices *members,
                           bool probing)
{
    if (members->n == 0)
        return false;
    GC_SCOPED(gc_search) inner = {search->effort, search->limits, .max_order = search->max_order,
                                  .probing = probing, .unexplained = true};
    inner.effort.progress = probing || members->n <= SEARCHED ? NULL : inner.effort.progress;
    GC_SCOPED(gc_matrix) submatrix = {0};
    GC_SCOPED(gc_proof) proof = {0};
    gc_submatrix(&submatrix, B, members);
    assert(search->recurse);
    bool refuted = search->recurse(&inner, &proof, &submatrix) == GC_REFUTED;
    if (refuted) {
        gc_proof_clear(best);
        gc_proof_lift(best, &proof, members, B->rows);
    }
    return refuted;
}

bool gc_refute_on_support(struct gc_search *search, struct gc_proof *out, const struct gc_matrix *B,
                          const double *weight, size_t count)
{
    GC_SCOPED(gc_indices) members = {count, gc_allocate(B->rows, sizeof *members.at)};
    for (size_t i = 0; i < B->rows; i++)
        members.at[i] = (uint32_t)i;
    qsort_r(members.at, B->rows, sizeof *members.at, by_weight, (void *)weight);
    qsort_r(members.at, members.n, sizeof *members.at, by_weight, NULL);
    return members_refute(search, out, B, &members, false);
}

/* Tries the first `count` ranked rows but the one in position `without`. */
static bool refutes(struct trial *t, size_t count, size_t without)
{
    GC_SCOPED(gc_indices) members = {0};
    for (size_t p = 0; p < count; p++) {
        if (p != without)
            gc_indices_push(&members, t->ranked[p]);
    }
    if (members.n > 1)
        qsort_r(members.at, members.n, sizeof *members.at, by_weight, NULL);
    bool probing = members.n > SEARCHED || t->search->unexplained;
    return members_refute(t->search, t->best, t->B, &members, probing);
}

/* Keeps in the ranking only the rows that the best refutation touches; returns their number. */
static size_t keep_touched(struct trial *t, size_t count)
{
    const struct gc_matrix *V = &t->best->V;
    size_t kept = 0;
    for (size_t k = 0; k < V->nonzeros; k++)
        t->place[V->index[k]] = 1;
    for (size_t p = 0; p < count; p++) {
        uint32_t row = t->ranked[p];
        if (t->place[row])
            t->ranked[kept++] = row;
        t->place[row] = 0;
    }
    return kept;
}

/* Growing sets of the heaviest rows, then bisection, then leaving out one row at a time. */
bool gc_refute_on_heaviest(struct gc_search *search, struct gc_proof *out,
                           const struct gc_matrix *B, const double *weight, size_t limit)
{
    size_t n = B->rows, failed = 2, count = n;
    struct trial t = {search, B, gc_allocate(n, sizeof *t.place), gc_allocate(n, sizeof *t.ranked),
                      out};
    for (size_t i = 0; i < n; i++)
        t.ranked[i] = (uint32_t)i;
    if (out->d.n > 0)
        count = keep_touched(&t, n);
    qsort_r(t.ranked, count, sizeof *t.ranked, by_weight, (void *)weight);
    for (size_t size = FIRST_ROWS; failed < limit; size *= size < DOUBLED ? 2 : 4) {
        size = size < limit ? size : limit;
        if (refutes(&t, size, SIZE_MAX))
            break;
        failed = size;
    }
    count = out->d.n > 0 ? keep_touched(&t, count) : 0;
    for (failed = failed < count ? failed : 0; count <= BISECTED && failed + 1 < count;) {
        size_t middle = (failed + count) / 2;
        if (refutes(&t, middle, SIZE_MAX))
            count = keep_touched(&t, count);
        else
            failed = middle;
    }
    for (size_t p = count; count <= PICKED_OVER && count > 2 && p-- > 0;) {
        if (p < count && refutes(&t, count, p))
            count = keep_touched(&t, count);
    }
    free(t.place);
    free(t.ranked);
    return out->d.n > 0;
}

void gc_shrink_refutation(struct gc_search *search, struct gc_proof *proof,
                          const struct gc_scaled_component *component)
{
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
        gc_refute_on_heaviest(search, proof, component->B, weight,
                              touched / 4 < MOST_ROWS ? touched / 4 : MOST_ROWS);
}
