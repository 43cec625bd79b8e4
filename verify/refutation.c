/*
 * Refutations. For X = sum of d_k v_k v_k' with d_k > 0 and v_k != 0, put s_i = (BX)_ii. Then
 * sum of gamma_i s_i = trace(MX) = sum of d_k v_k' M v_k, which is > 0 if M is positive definite
 * and >= 0 if it is semidefinite.
 */
#include "check.h"

struct witness {
    const struct gc_matrix *B;
    const struct gc_vector *d;
    struct gc_matrix by_neuron; /* entry (i, k) is v_ki */
    mpz_t *v;                   /* its entries, as integers */
    mpz_t *row, *product;       /* a row of B as integers; entry k of that row times v_k */
    uint64_t v_words;           /* the length of the longest entry of v */
};

static bool read_integers(struct gc_check *check, struct witness *w)
{
    uint64_t bytes = 0;
    for (size_t k = 0; k < w->by_neuron.nonzeros; k++) {
        struct gc_number *x = &w->by_neuron.value[k];
        gc_number_reduce(x);
        if (x->two < 0 || x->five < 0 || (x->is_big && mpz_cmp_ui(mpq_denref(x->big), 1) != 0))
            return gc_fail(&check->why, "the entries of a vector must be integers");
        uint64_t words = gc_number_words(x);
        w->v_words = words > w->v_words ? words : w->v_words;
        if (!gc_afford(check, words * words) || !gc_afford_table(check, bytes += 8 * words))
            return false;
        gc_number_floor(w->v[k], x, 0);
    }
    return true;
}

/* out = s_i, for a neuron that some vector touches. */
static bool diagonal_entry(struct gc_check *check, struct gc_number *out, struct witness *w,
                           size_t i)
{
    const struct gc_matrix *B = w->B, *V = &w->by_neuron;
    struct gc_number scale = {0}, term = {0}, scratch = {0};
    bool ok = gc_integer_row(check, w->row, &scale, B, i);
    for (size_t p = V->start[i]; p < V->start[i + 1]; p++)
        mpz_set_ui(w->product[V->index[p]], 0);
    for (size_t k = B->start[i]; ok && k < B->start[i + 1]; k++) {
        mpz_srcptr b = w->row[k - B->start[i]];
        size_t first = V->start[B->index[k]], end = V->start[B->index[k] + 1];
        ok = gc_afford(check, gc_times(end - first, 20 + mpz_size(b) * w->v_words));
        for (size_t p = first; ok && p < end; p++)
            mpz_addmul(w->product[V->index[p]], b, w->v[p]);
    }
    mpq_t q;
    mpq_init(q);
    gc_number_clear(out);
    for (size_t p = V->start[i]; ok && p < V->start[i + 1]; p++) {
        mpz_mul(mpq_numref(q), w->product[V->index[p]], w->v[p]);
        gc_number_set_mpq(&term, q);
        ok = gc_add_product(check, out, &w->d->at[V->index[p]], &term, &scratch);
    }
    gc_number_divide(out, out, &scale);
    mpq_clear(q);
    gc_number_clear(&scale);
    gc_number_clear(&term);
    gc_number_clear(&scratch);
    return ok;
}

/* For one vector v, s_i = d v_i (Bv)_i; so s = 0 makes B singular on the support of v. */
static bool signs_pass(struct gc_check *check, struct witness *w, enum gc_test test,
                       const struct gc_vector *gamma)
{
    struct gc_number s = {0}, trace = {0}, scratch = {0};
    bool ok = true, some_negative = false;
    for (size_t i = 0; ok && i < w->B->rows; i++) {
        if (w->by_neuron.start[i] == w->by_neuron.start[i + 1])
            continue;
        ok = diagonal_entry(check, &s, w, i);
        int sign = gc_number_sign(&s);
        some_negative = some_negative || sign < 0;
        if (ok && gamma)
            ok = gc_add_product(check, &trace, gc_vector_entry(gamma, i), &s, &scratch);
        else if (ok && (sign > 0 || (sign < 0 && test == GC_TEST_MINORS)))
            ok = gc_fail(&check->why, "entry %zu of diag(BX) is %s", i + 1,
                         sign > 0 ? "positive" : "not 0");
    }
    int sign = gamma ? gc_number_sign(&trace) : -some_negative;
    if (ok && (sign > 0 || (sign == 0 && test == GC_TEST_SEMIDEFINITE)))
        ok = gc_fail(&check->why, "the vectors do not make trace(MX) negative");
    gc_number_clear(&s);
    gc_number_clear(&trace);
    gc_number_clear(&scratch);
    return ok;
}

bool gc_check_refutation(struct gc_check *check, const struct gc_matrix *B,
                         const struct gc_proof *proof, enum gc_test test,
                         const struct gc_vector *gamma)
{
    const struct gc_matrix *V = &proof->V;
    if (V->rows == 0 || V->columns != B->rows || (test == GC_TEST_MINORS && V->rows != 1))
        return gc_fail(&check->why, "the refutation has the wrong number or size of vectors");
    if (!gc_check_positive(check, &proof->d, V->rows, "d"))
        return false;
    for (size_t k = 0; k < V->rows; k++) {
        if (V->start[k] == V->start[k + 1])
            return gc_fail(&check->why, "vector %zu is 0", k + 1);
    }
    struct gc_matrix transpose = {0};
    if (proof->transposed)
        gc_matrix_transpose(&transpose, B);
    struct witness w = {proof->transposed ? &transpose : B, &proof->d,
                        .v = gc_integers_new(V->nonzeros), .row = gc_integers_new(B->rows),
                        .product = gc_integers_new(V->rows)};
    gc_matrix_transpose(&w.by_neuron, V);
    bool ok = read_integers(check, &w) && signs_pass(check, &w, test, gamma);
    gc_integers_free(w.v, V->nonzeros);
    gc_integers_free(w.row, B->rows);
    gc_integers_free(w.product, V->rows);
    gc_matrix_clear(&w.by_neuron);
    gc_matrix_clear(&transpose);
    return ok;
}
