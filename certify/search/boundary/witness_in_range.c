/*
 * A witness with a known range. For X = U S U', the equations (BX)_ii = 0 are linear in S. Their
 * free unknowns are rounded from a guess and the others solved for exactly; S = L D L' then gives
 * the vectors U L and the weights D.
 */
#include "certify/search/boundary/multiprecision.h"

#include "formats/real.h"

#include <assert.h>
#include <math.h>

/* What a certificate can hold of one number; and the most digits that a free unknown is given. */
enum { MAX_WORDS = 1000, MAX_DIGITS = 64 };

/* The unknowns are the S_kl with l <= k, at place k rank + l of an equation. */
struct system {
    const struct gc_matrix *B;
    const struct gc_vector *U, *guess;
    size_t rank, count;
    struct gc_tally *tally;
    struct gc_vector *equations; /* each is 1 at its own pivot and 0 at those before it */
    size_t *pivot;
    double *size; /* log2 sqrt(S_kk S_ll), by the guess */
    bool too_long;
};

static bool may_go_on(const struct system *s)
{
    return !s->too_long && gc_tally_allows(s->tally);
}

/* The coefficients of (B U S U')_ii. */
static void build_equation(struct gc_vector *out, struct system *s, size_t i)
{
    size_t r = s->rank;
    const struct gc_matrix *B = s->B;
    GC_SCOPED(gc_vector) w = gc_vector_filled(r, &gc_zero); /* row i of -BU */
    gc_vector_fill(out, r * r, &gc_zero);
    for (size_t k = 0; k < r; k++) {
        for (size_t p = B->start[i]; p < B->start[i + 1]; p++)
            gc_subtract_product(s->tally, &w.at[k], &B->value[p], &s->U->at[B->index[p] * r + k]);
        for (size_t l = 0; l < r; l++)
            gc_subtract_product(s->tally, &out->at[l < k ? k * r + l : l * r + k], &w.at[k],
                                &s->U->at[i * r + l]);
    }
}

/* Keeps equation i unless it follows from the others. Its largest term becomes its pivot. */
static void add_equation(struct system *s, size_t i)
{
    struct gc_vector *row = &s->equations[s->count];
    GC_SCOPED(gc_number) factor = {0};
    build_equation(row, s, i);
    for (size_t e = 0; e < s->count; e++) {
        gc_number_copy(&factor, &row->at[s->pivot[e]]);
        for (size_t m = 0; m < row->n; m++)
            gc_subtract_product(s->tally, &row->at[m], &factor, &s->equations[e].at[m]);
    }
    double largest = -INFINITY;
    for (size_t m = 0; m < row->n; m++) {
        if (gc_number_sign(&row->at[m]) != 0 && gc_real_log2(&row->at[m]) + s->size[m] > largest) {
            largest = gc_real_log2(&row->at[m]) + s->size[m];
            s->pivot[s->count] = m;
        }
    }
    if (largest > -INFINITY) {
        gc_number_copy(&factor, &row->at[s->pivot[s->count++]]);
        for (size_t m = 0; m < row->n; m++)
            gc_number_divide(&row->at[m], &row->at[m], &factor);
        /* Factoring S will lengthen its entries with the rank. */
        s->too_long = gc_number_words(&factor) * s->rank / 4 > MAX_WORDS;
    }
}

/* The lower triangle of the solution whose free unknowns are the guess to so many digits. */
static struct gc_vector solve(struct system *s, int digits)
{
    struct gc_vector S = gc_vector_rounded(s->guess, digits);
    for (size_t m = 0; m < S.n; m++) {
        if (gc_number_sign(&S.at[m]) && gc_real_log2(&S.at[m]) < s->size[m] - digits * log2(10))
            gc_number_clear(&S.at[m]);
    }
    for (size_t e = s->count; e-- > 0;) {
        struct gc_number *unknown = &S.at[s->pivot[e]];
        gc_number_clear(unknown);
        for (size_t m = 0; m < S.n; m++) {
            if (m != s->pivot[e])
                gc_subtract_product(s->tally, unknown, &s->equations[e].at[m], &S.at[m]);
        }
    }
    return S;
}

/* S = L D L' in place, with D on the diagonal; false if a pivot is negative or too long. */
static bool factor(struct system *s, struct gc_vector *S)
{
    size_t r = s->rank;
    GC_SCOPED(gc_number) ratio = {0};
    size_t k = 0;
    for (; k < r && gc_number_sign(&S->at[k * (r + 1)]) >= 0; k++) {
        s->too_long = gc_number_words(&S->at[k * (r + 1)]) > MAX_WORDS;
        if (!may_go_on(s))
            break;
        for (size_t i = r - 1; i > k && gc_number_sign(&S->at[k * (r + 1)]) > 0; i--) {
            gc_number_divide(&ratio, &S->at[i * r + k], &S->at[k * (r + 1)]);
            for (size_t j = k + 1; j <= i; j++)
                gc_subtract_product(s->tally, &S->at[i * r + j], &ratio, &S->at[j * r + k]);
            gc_number_copy(&S->at[i * r + k], &ratio);
        }
    }
    return k == r;
}

static void add_vectors(struct gc_proof *out, struct system *s, struct gc_vector *factored)
{
    size_t n = s->B->rows, r = s->rank;
    for (size_t k = 0; k < r; k++) {
        struct gc_number *d = &factored->at[k * (r + 1)];
        GC_SCOPED(gc_vector) v = gc_vector_filled(n, &gc_zero);
        for (size_t i = 0; i < n; i++) {
            for (size_t l = k; l < r; l++)
                gc_subtract_product(s->tally, &v.at[i], &s->U->at[i * r + l],
                                    l == k ? &gc_one : &factored->at[l * r + k]);
            gc_number_negate(&v.at[i]);
        }
        if (gc_number_sign(d) > 0)
            gc_proof_add_vector(out, n, r > 1 ? d : NULL, &v, NULL);
    }
}

bool gc_refute_in_range(struct gc_search *search, struct gc_tally *tally, struct gc_proof *out,
                        const struct gc_matrix *B, const struct gc_vector *U,
                        const struct gc_vector *guess, size_t rank)
{
    size_t n = B->rows, unknowns = rank * (rank + 1) / 2;
    assert(U->n == n * rank && guess->n == rank * rank);
    GC_FREED struct gc_vector *equations = gc_allocate(n, sizeof *equations);
    GC_FREED size_t *pivot = gc_allocate(n, sizeof *pivot);
    GC_FREED double *size = gc_reals(rank * rank, 0);
    struct system s = {B, U, guess, rank, 0, tally, equations, pivot, size};
    for (size_t m = 0; m < rank * rank; m++)
        s.size[m] = (gc_real_log2(&guess->at[m / rank * (rank + 1)]) +
                     gc_real_log2(&guess->at[m % rank * (rank + 1)])) /
                    2;
    /* With one free unknown left, the other equations hold or fail whatever its value. */
    for (size_t i = 0; i < n && s.count + 1 < unknowns && may_go_on(&s); i++)
        add_equation(&s, i);
    bool factored = false;
    for (int digits = 1; digits <= MAX_DIGITS && !factored && may_go_on(&s); digits *= 2) {
        GC_SCOPED(gc_vector) S = solve(&s, digits);
        factored = factor(&s, &S);
        if (factored)
            add_vectors(out, &s, &S);
    }
    for (size_t e = 0; e < n; e++)
        gc_vector_clear(&equations[e]);
    return factored && gc_keep_vectors(search, out, B, &gc_diagonal_test, NULL);
}
