/* Work limits, and the steps that all checks share. */
#include "check.h"

#include <inttypes.h>
#include <stdlib.h>

uint64_t gc_times(uint64_t a, uint64_t b)
{
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

bool gc_afford(struct gc_check *check, uint64_t work)
{
    uint64_t limit = check->max_work ? check->max_work : GC_DEFAULT_MAX_WORK;
    if (__builtin_add_overflow(check->work, work, &check->work))
        check->work = UINT64_MAX;
    if (check->work < limit)
        return true;
    check->over_limit = true;
    return gc_fail(&check->why,
                   "the check needs at least %" PRIu64 " units of work, past the limit of %" PRIu64
                   "; --max-work raises it",
                   check->work, limit);
}

bool gc_afford_table(struct gc_check *check, uint64_t bytes)
{
    uint64_t limit = check->max_megabytes ? check->max_megabytes : GC_DEFAULT_MAX_MEGABYTES;
    if (bytes >> 20 < limit)
        return true;
    check->over_limit = true;
    return gc_fail(&check->why,
                   "the check needs %" PRIu64 " MB, past the limit of %" PRIu64
                   "; --max-memory raises it",
                   bytes >> 20, limit);
}

/* The most words that an entry of v takes, beyond the one that any number does. */
static uint64_t extra_words(const struct gc_vector *v)
{
    uint64_t most = 1;
    for (size_t i = 0; i < v->n; i++)
        most = gc_number_words(&v->at[i]) > most ? gc_number_words(&v->at[i]) : most;
    return most - 1;
}

/* The B of D8 and E3 holds sums over the columns of W, which each new denominator lengthens. */
static bool afford_column_sums(struct gc_check *check, const struct gc_network *network,
                               uint64_t shared)
{
    const struct gc_matrix *W = &network->W;
    uint64_t *length = gc_allocate(W->columns, sizeof *length);
    bool ok = true, leaks_differ = network->parameter[GC_LEAK].n > 1;
    for (size_t k = 0; ok && k < W->nonzeros; k++) {
        uint64_t words = shared + gc_number_words(&W->value[k]);
        length[W->index[k]] += words - 1 + leaks_differ;
        ok = gc_afford(check, gc_times(2 * words, length[W->index[k]]));
    }
    free(length);
    return ok;
}

/* A few bytes such as 1e30000 become long in a sum, and one long parameter enters every entry. */
bool gc_afford_long_numbers(struct gc_check *check, const struct gc_certificate *certificate)
{
    const struct gc_network *network = &certificate->network;
    const struct gc_claim *claim = &certificate->claim;
    const struct gc_proof *proof = &certificate->proof;
    uint64_t n = network->W.rows, shared = gc_number_words(&claim->tolerance.size) - 1;
    shared += extra_words(&network->shape) + extra_words(&claim->rate) +
              extra_words(&proof->list[GC_RESERVE]) + extra_words(&proof->list[GC_FLOOR]) +
              (claim->constant.n && proof->blocks ? extra_words(&proof->blocks->gamma) : 0);
    for (int p = 0; p < GC_PARAMETER_COUNT; p++)
        shared += extra_words(&network->parameter[p]);
    uint64_t words = (claim->tolerance.kind == GC_ABSOLUTE ? n * n : n) * shared;
    bool ok = gc_afford(check, gc_times(words, 10 * shared));
    const struct gc_matrix *tables[] = {&network->W, &claim->tolerance.bounds, &proof->shift};
    for (size_t m = 0; m < GC_COUNT(tables); m++) {
        for (size_t k = 0; ok && k < tables[m]->nonzeros; k++) {
            uint64_t extra = shared + gc_number_words(&tables[m]->value[k]) - 1;
            words += extra;
            ok = extra == 0 || gc_afford(check, 10 * extra * extra);
        }
    }
    enum gc_recipe recipe = gc_certificate_tested(certificate)->recipe;
    if (ok && (recipe == GC_B_D8 || recipe == GC_B_E3))
        ok = afford_column_sums(check, network, shared);
    return ok && gc_afford_table(check, gc_times(words, 8));
}

bool gc_add_product(struct gc_check *check, struct gc_number *sum, const struct gc_number *a,
                    const struct gc_number *b, struct gc_number *scratch)
{
    uint64_t words = gc_number_words(a) + gc_number_words(b);
    if (!gc_afford(check, gc_times(10 * (words + 3), words + gc_number_words(sum))))
        return false;
    gc_number_multiply(scratch, a, b);
    gc_number_add(sum, scratch);
    return true;
}

bool gc_integer_row(struct gc_check *check, mpz_t *out, struct gc_number *c,
                    const struct gc_matrix *A, size_t i)
{
    struct gc_number product = {0};
    gc_number_copy(c, &gc_one);
    size_t first = A->start[i], end = A->start[i + 1];
    uint64_t bytes = 0;
    bool ok = true;
    for (size_t k = first; ok && k < end; k++) {
        uint64_t words = gc_number_words(&A->value[k]);
        ok = gc_afford(check, gc_times(10 * (words + 3), words + gc_number_words(c)));
        gc_number_cover_denominator(c, &A->value[k]);
    }
    for (size_t k = first; ok && k < end; k++) {
        gc_number_multiply(&product, c, &A->value[k]);
        gc_number_floor(out[k - first], &product, 0);
        uint64_t words = mpz_size(out[k - first]);
        ok = gc_afford(check, words * words) && gc_afford_table(check, bytes += 8 * words);
    }
    gc_number_clear(&product);
    return ok;
}

bool gc_check_positive(struct gc_check *check, const struct gc_vector *v, size_t n,
                       const char *name)
{
    size_t bad = gc_vector_first_nonpositive(v);
    if (v->n != n)
        return gc_fail(&check->why, "%s has %zu entries, not %zu", name, v->n, n);
    return bad == n || gc_fail(&check->why, "entry %zu of %s is %s, which is not positive", bad + 1,
                               name, gc_number_brief(&v->at[bad]).text);
}

bool gc_form_entry(struct gc_check *check, struct gc_number *out, const struct gc_form *form,
                   const struct gc_row_pair *pair, struct gc_number *scratch)
{
    const struct gc_number *gamma_i = gc_vector_entry(form->gamma, pair->i);
    gc_number_multiply(out, gamma_i, pair->a);
    return gc_add_product(check, out, gc_vector_entry(form->gamma, pair->j), pair->b, scratch);
}
