/* `delay-any` is a row test, and `delay-per-neuron` a diagonal test of twice the order. */
#include "claim_delay.h"

enum { ROOT_BITS = 60 }; /* after the point, of an irrational 1/sqrt(1 - M) */

void gc_build_delayed_couplings(struct gc_goal *goal)
{
    const struct gc_matrix *W0 = &goal->network.W, *W1 = gc_delayed_weights(&goal->network);
    GC_SCOPED(gc_number) sum = {0}, size = {0};
    gc_matrix_init(&goal->B, W0->rows);
    for (size_t i = 0; i < W0->rows; i++) {
        for (struct gc_row_pair pair = gc_row_pair(W0, W1, i); gc_row_pair_next(&pair);) {
            gc_number_copy(&sum, pair.j == i && gc_number_sign(pair.a) < 0 ? &gc_zero : pair.a);
            gc_number_abs(&sum);
            gc_number_negate(&sum);
            gc_number_copy(&size, pair.b);
            gc_number_abs(&size);
            gc_number_difference(&sum, &sum, &size);
            gc_matrix_push(&goal->B, pair.j, &sum);
        }
        gc_matrix_end_row(&goal->B);
    }
}

static void build_any(struct gc_goal *goal)
{
    GC_SCOPED(gc_vector) d = {0};
    gc_build_diagonal(&d, &goal->network, GC_ALPHA);
    gc_build_delayed_couplings(goal);
    gc_matrix_add_diagonal(&goal->B, 1, &d);
}

void gc_delay_ratio(struct gc_number *out, const struct gc_claim *claim, bool upwards)
{
    mpq_t q;
    mpq_init(q);
    gc_delay_speed(out, claim);
    gc_number_divide(out, &gc_one, out);
    gc_number_get_mpq(q, out);
    bool rational = mpz_perfect_square_p(mpq_numref(q)) && mpz_perfect_square_p(mpq_denref(q));
    if (!rational) {
        gc_number_floor(mpq_numref(q), out, 2L * ROOT_BITS);
        mpz_set_ui(mpq_denref(q), 1);
    }
    mpz_sqrt(mpq_numref(q), mpq_numref(q));
    mpz_sqrt(mpq_denref(q), mpq_denref(q));
    if (!rational && upwards)
        mpz_add_ui(mpq_numref(q), mpq_numref(q), 1);
    gc_number_set(out, q, rational ? 0 : -ROOT_BITS, 0);
    mpq_clear(q);
}

/* [A/L - W0 - rW1, rW1; -2I, I]. It is harder for a larger r, so a refutation rounds r down. */
static void build_per_neuron(struct gc_goal *goal)
{
    const struct gc_claim *claim = &goal->certificate->claim;
    const struct gc_matrix *W1 = gc_delayed_weights(&goal->network);
    struct gc_number minus_two = gc_number_of(true, 2, 0, 0);
    struct gc_matrix quarter[4];
    GC_SCOPED(gc_number) r = {0};
    gc_delay_ratio(&r, claim, claim->outcome == GC_HOLDS || claim->outcome == GC_GAMMA_HOLDS);
    if (!gc_afford_entries(goal->check, W1, 0, gc_number_words(&r)))
        return;
    gc_build_at_ratio(&quarter[0], &goal->network, &r);
    gc_matrix_copy(&quarter[1], W1);
    gc_matrix_scale(&quarter[1], &(struct gc_vector){1, &r}, NULL);
    gc_matrix_diagonal(&quarter[2], W1->rows, &(struct gc_vector){1, &minus_two});
    gc_matrix_diagonal(&quarter[3], W1->rows, &gc_ones);
    gc_matrix_join(&goal->B, quarter, W1->rows);
}

/* clang-format off */
static const struct gc_condition conditions[] = {
    {"delay-any", GC_BIT(GC_DELAYED_FIELD), &gc_monotone, build_any, &gc_rows_test,
     "some ξ > 0 has (a_i/L_i - max(0, w0_ii)) ξ_i > Σ_(j≠i) |w0_ij| ξ_j + Σ_j |w1_ij| ξ_j for all i",
     GC_STABLE},
    {"delay-per-neuron", GC_BIT(GC_DELAYED_FIELD), &gc_monotone, build_per_neuron, &gc_diagonal_test,
     GC_DEFINITE_WORDS("[A/L - W0 - rW1, rW1; -2I, I]") ", with r = 1/√(1 - M)",
     GC_STABLE, {"delay-common"}, .doubled = true},
};
/* clang-format on */

const struct gc_claim_kind gc_claim_delay_tests = {conditions, GC_COUNT(conditions)};
