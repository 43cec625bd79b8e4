/*
 * The diagonal test: does some diagonal Gamma > 0 make M = sym(Gamma B) positive definite?
 * None does if X = sum of d_k v_k v_k', with d_k > 0 and v_k != 0, has s = diag(BX) <= 0; for
 * sum of gamma_i s_i = trace(MX) = sum of d_k v_k' M v_k is positive if M is definite.
 */
#include "claims.h"

struct gc_pencil gc_diagonal_pencil(const struct gc_matrix *B)
{
    return (struct gc_pencil){.unknown_count = 1,
                              .inequality_count = 1,
                              .term_count = 1,
                              .unknown = {{GC_POSITIVE_DIAGONAL, B->rows, "Γ"}},
                              .inequality = {{B->rows}},
                              .term = {{.sign = 1, .R = *B}}};
}

bool gc_gather_gamma(struct gc_vector *gamma, size_t n, const struct gc_proof *proof,
                     struct gc_reason *why)
{
    while (gamma->n < n)
        gc_vector_push(gamma, &gc_zero);
    for (size_t b = 0; b < proof->block_count; b++) {
        const struct gc_block *block = &proof->blocks[b];
        if (block->method == GC_MINORS)
            return gc_fail(why, "the method minors does not show this condition");
        if (block->gamma.n != block->members.n)
            return gc_fail(why, "Γ has %zu entries, not %zu", block->gamma.n, block->members.n);
        for (size_t p = 0; p < block->members.n && block->members.at[p] < n; p++)
            gc_number_copy(&gamma->at[block->members.at[p]], &block->gamma.at[p]);
    }
    return true;
}

static bool holds(struct gc_check *check, const struct gc_matrix *B, const struct gc_proof *proof)
{
    struct gc_pencil pencil = gc_diagonal_pencil(B);
    GC_SCOPED(gc_vector) gamma = {0};
    return gc_gather_gamma(&gamma, B->rows, proof, &check->why) &&
           gc_check_pencil(check, &pencil, 0, &gamma, proof, false);
}

/* The vectors as the columns of V, its entries as integers, and the words of the longest. */
struct witness {
    const struct gc_matrix *B, *V;
    const struct gc_vector *d;
    mpz_t *v, *sum;
    uint64_t words;
};

/* s = sum of d_k v_ki (B v_k)_i, in which sum[k] becomes c (B v_k)_i. */
static void diagonal_entry(struct gc_check *check, struct gc_number *s, struct witness *w, size_t i)
{
    const size_t *start = w->V->start, first = w->B->start[i], count = w->B->start[i + 1] - first;
    GC_SCOPED(gc_integers) b = gc_integers_new(count);
    GC_SCOPED(gc_number) c = {0}, term = {0}, scratch = {0};
    gc_scale_to_integers(check, b.at, &c, (struct gc_vector){count, w->B->value + first}, NULL);
    for (size_t p = start[i]; p < start[i + 1]; p++) /* only these sums are needed */
        mpz_set_ui(w->sum[w->V->index[p]], 0);
    for (size_t k = 0; k < count; k++) {
        size_t j = w->B->index[first + k];
        gc_afford_table(check, w->V->columns, 8 * (mpz_size(b.at[k]) + w->words));
        gc_afford(check, start[j + 1] - start[j], 20 + mpz_size(b.at[k]) * w->words);
        for (size_t p = start[j]; p < start[j + 1] && !check->over_limit; p++)
            mpz_addmul(w->sum[w->V->index[p]], b.at[k], w->v[p]);
    }
    for (size_t p = start[i]; p < start[i + 1] && !check->over_limit; p++) {
        gc_number_set_mpz(&term, w->sum[w->V->index[p]]);
        gc_number_multiply(&term, &term, &w->V->value[p]);
        gc_add_product(check, s, &w->d->at[w->V->index[p]], &term, &scratch);
    }
    gc_number_divide(s, s, &c);
}

bool gc_check_witness(struct gc_check *check, const struct gc_matrix *B,
                      const struct gc_proof *proof, bool nonpositive, struct gc_vector *s)
{
    check->taken |= GC_VECTORS;
    if (proof->V.rows == 0 || proof->V.columns != B->rows)
        return gc_fail(&check->why, "the refutation has the wrong number or size of vectors");
    if (!gc_vector_positive(&proof->d, proof->V.rows, "d", &check->why))
        return false;
    for (size_t k = 0; k < proof->V.rows; k++) {
        if (proof->V.start[k] == proof->V.start[k + 1])
            return gc_fail(&check->why, "vector %zu is 0", k + 1);
    }
    GC_SCOPED(gc_matrix) V = {0};
    gc_matrix_transpose(&V, &proof->V);
    GC_SCOPED(gc_integers) v = gc_integers_new(V.nonzeros), sum = gc_integers_new(V.columns);
    GC_SCOPED(gc_number) x = {0};
    struct witness w = {B, &V, &proof->d, v.at, sum.at};
    for (size_t p = 0, total = 0; p < v.n; p++) {
        uint64_t words = gc_number_words(&V.value[p]);
        w.words = words > w.words ? words : w.words;
        if (!gc_afford(check, words, words) || !gc_afford_table(check, total += words, 8))
            return false;
        gc_number_floor(v.at[p], &V.value[p], 0);
        gc_number_set_mpz(&x, v.at[p]);
        if (gc_number_compare(&x, &V.value[p]) != 0)
            return gc_fail(&check->why, "the entries of a vector must be integers");
    }
    for (size_t i = 0; i < B->rows && !check->over_limit; i++) {
        gc_number_clear(&x);
        if (V.start[i] < V.start[i + 1])
            diagonal_entry(check, &x, &w, i);
        if (nonpositive && gc_number_sign(&x) > 0 && !check->over_limit)
            return gc_fail(&check->why, "entry %zu of diag(BX) is positive", i + 1);
        if (s)
            gc_vector_push(s, &x);
    }
    return !check->over_limit;
}

/* If Gamma serves B, its inverse serves B'; so a witness against either will do. */
static bool fails(struct gc_check *check, const struct gc_matrix *B, const struct gc_proof *proof)
{
    GC_SCOPED(gc_matrix) transpose = {0};
    check->taken |= GC_TRANSPOSED;
    if (proof->transposed)
        gc_matrix_transpose(&transpose, B);
    return gc_check_witness(check, proof->transposed ? &transpose : B, proof, true, NULL);
}

const struct gc_test gc_diagonal_test = {holds, fails};
