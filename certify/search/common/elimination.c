/* Gaussian elimination in rationals, for the cases that floating point cannot settle. */
#include "certify/search/common/proof.h"

#define MAX_WORK 2e9 /* in products of words: about a quarter of a minute */

enum { MAX_ORDER = 2000, OVERHEAD_WORDS = 10 /* a short number costs as if it had these */ };

/* n rows of n + 1 entries; the last is the right-hand side. */
struct table {
    size_t n;
    struct gc_number *entry;
    struct gc_tally tally;
};

static struct gc_number *at(const struct table *t, size_t i, size_t j)
{
    return &t->entry[i * (t->n + 1) + j];
}

void gc_subtract_product(struct gc_tally *tally, struct gc_number *x, const struct gc_number *a,
                         const struct gc_number *b)
{
    if (gc_number_sign(a) == 0 || gc_number_sign(b) == 0)
        return;
    GC_SCOPED(gc_number) product = {0};
    gc_number_multiply(&product, a, b);
    gc_number_subtract(x, &product);
    gc_number_reduce(x);
    double words = (double)gc_number_words(x) + OVERHEAD_WORDS;
    tally->work += words * words / 4;
}

bool gc_tally_allows(const struct gc_tally *tally)
{
    return tally->work < MAX_WORK && !gc_effort_expired(tally->effort);
}

/* Makes pivot k 1, and clears the column below it. */
static void eliminate(struct table *t, size_t k)
{
    for (size_t j = k + 1; j <= t->n; j++) {
        if (gc_number_sign(at(t, k, j)) != 0)
            gc_number_divide(at(t, k, j), at(t, k, j), at(t, k, k));
    }
    for (size_t i = k + 1; i < t->n && t->tally.work < MAX_WORK; i++) {
        for (size_t j = k + 1; j <= t->n && gc_number_sign(at(t, i, k)) != 0; j++)
            gc_subtract_product(&t->tally, at(t, i, j), at(t, i, k), at(t, k, j));
        gc_number_clear(at(t, i, k));
    }
}

size_t gc_exact_pivots(struct gc_vector *x, const struct gc_matrix *A, bool any_sign,
                       const struct gc_effort *effort)
{
    size_t n = A->rows, k = 0;
    if (n > MAX_ORDER)
        return SIZE_MAX;
    GC_SCOPED(gc_vector) entries = {n * (n + 1), gc_allocate(n * (n + 1), sizeof *entries.at)};
    struct table t = {n, entries.at, {effort}};
    for (size_t i = 0; i < n; i++) {
        for (size_t p = A->start[i]; p < A->start[i + 1]; p++)
            gc_number_copy(at(&t, i, A->index[p]), &A->value[p]);
        *at(&t, i, n) = gc_one;
    }
    for (; k < n && gc_tally_allows(&t.tally); k++) {
        int sign = gc_number_sign(at(&t, k, k));
        if (sign == 0 || (sign < 0 && !any_sign))
            break;
        eliminate(&t, k);
    }
    bool finished = gc_tally_allows(&t.tally);
    gc_vector_fill(x, n, &gc_zero);
    if (k < n)
        x->at[k] = gc_one;
    for (size_t i = finished ? k : 0; i-- > 0;) {
        gc_number_copy(&x->at[i], k < n ? &gc_zero : at(&t, i, n));
        for (size_t j = i + 1; j < n; j++)
            gc_subtract_product(&t.tally, &x->at[i], at(&t, i, j), &x->at[j]);
    }
    return finished ? k : SIZE_MAX;
}
