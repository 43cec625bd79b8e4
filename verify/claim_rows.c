/* The conditions on rows: B xi > 0 or B xi >= 0 for some xi > 0. Below, lambda_i = L_i / a_i. */
#include "claim_support.h"

/* Finds the first i with sign((Bx)_i) outside [least, most], or B->rows; false at a limit. */
static bool find_outside(struct gc_check *check, size_t *i, const struct gc_matrix *B,
                         const struct gc_vector *x, int least, int most)
{
    GC_SCOPED(gc_number) sum = {0}, scratch = {0};
    for (*i = 0; *i < B->rows; ++*i) {
        gc_number_set_zero(&sum);
        for (size_t k = B->start[*i]; k < B->start[*i + 1]; k++) {
            if (!gc_add_product(check, &sum, &B->value[k], &x->at[B->index[k]], &scratch))
                return false;
        }
        if (gc_number_sign(&sum) < least || gc_number_sign(&sum) > most)
            break;
    }
    return true;
}

static bool rows_pass(struct gc_check *check, const struct gc_matrix *B, const struct gc_vector *x,
                      int least, int most)
{
    size_t i;
    if (!find_outside(check, &i, B, x, least, most))
        return false;
    return i == B->rows || gc_fail(&check->why, "the inequality of neuron %zu fails", i + 1);
}

bool gc_check_rows(struct gc_check *check, const struct gc_matrix *B, const struct gc_vector *xi,
                   const struct gc_test *test)
{
    if (test == &gc_m_matrix_test && gc_has_positive_off_diagonal(B))
        return gc_fail(&check->why, "an entry off the diagonal has the sign of the diagonal");
    if (!gc_vector_positive(xi, B->rows, "the multiplier", &check->why))
        return false;
    if (!rows_pass(check, B, xi, test == &gc_weak_rows_test ? 0 : 1, 1))
        return false;
    if (test != &gc_rows_and_columns_test)
        return true;
    GC_SCOPED(gc_matrix) transpose = {0};
    GC_SCOPED(gc_vector) inverse = {0};
    gc_matrix_transpose(&transpose, B);
    gc_vector_combine(&inverse, &gc_ones, gc_number_divide, xi);
    return rows_pass(check, &transpose, &inverse, 1, 1);
}

/*
 * Let y >= 0 and B'y <= 0, so that y'B xi <= 0 for all xi > 0. If y != 0, B xi > 0 is impossible.
 * If B'y != 0, then y'B xi < 0, and B xi >= 0 is impossible too.
 */
bool gc_check_farkas(struct gc_check *check, const struct gc_matrix *B, const struct gc_vector *y,
                     const struct gc_test *test)
{
    if (y->n != B->rows || gc_number_sign(gc_vector_extreme(y, -1)) < 0 ||
        gc_number_sign(gc_vector_extreme(y, 1)) == 0)
        return gc_fail(&check->why, "a Farkas vector has %zu entries >= 0, not all 0", B->rows);
    GC_SCOPED(gc_matrix) transpose = {0};
    gc_matrix_transpose(&transpose, B);
    size_t negative = 0;
    if (!rows_pass(check, &transpose, y, -1, 0))
        return false;
    if (test == &gc_weak_rows_test && !find_outside(check, &negative, &transpose, y, 0, 0))
        return false;
    return negative < B->rows || gc_fail(&check->why, "the Farkas vector only shows a tie");
}

/* The four tests differ only in the branches above. One entry can refute an M-matrix. */
#define ROW_TEST(test)                                                                             \
    static bool test##_holds(struct gc_check *check, const struct gc_matrix *B,                    \
                             const struct gc_proof *proof)                                         \
    {                                                                                              \
        return gc_check_rows(check, B, &gc_take(check, proof, "multiplier")->numbers, &(test));    \
    }                                                                                              \
    static bool test##_fails(struct gc_check *check, const struct gc_matrix *B,                    \
                             const struct gc_proof *proof)                                         \
    {                                                                                              \
        return (&(test) == &gc_m_matrix_test && gc_has_positive_off_diagonal(B)) ||                \
               gc_check_farkas(check, B, &gc_take(check, proof, "multiplier")->numbers, &(test));  \
    }                                                                                              \
    const struct gc_test test = {test##_holds, test##_fails}

ROW_TEST(gc_rows_test);
ROW_TEST(gc_weak_rows_test);
ROW_TEST(gc_rows_and_columns_test);
ROW_TEST(gc_m_matrix_test);

bool gc_is_row_test(const struct gc_test *test)
{
    return test == &gc_rows_test || test == &gc_weak_rows_test ||
           test == &gc_rows_and_columns_test || test == &gc_m_matrix_test;
}

/* The comparison matrix of A/L - W; its transpose; and the same with the diagonal's sizes. */
static void build_rows(struct gc_goal *goal)
{
    gc_build_slopes(goal);
    gc_comparison_matrix(&goal->B, false);
}

static void build_columns(struct gc_goal *goal)
{
    build_rows(goal);
    GC_SCOPED(gc_matrix) by_rows = goal->B;
    gc_matrix_transpose(&goal->B, &by_rows);
}

static void build_absolute(struct gc_goal *goal)
{
    gc_build_slopes(goal);
    gc_comparison_matrix(&goal->B, true);
}

/*
 * D7 has 1 - lambda_i max(0, w_ii) on the diagonal and -|w_ij| lambda_j off it. D8 and E3 halve the
 * latter, and take half of |w_ij| times lambda_j (D8) or lambda_i (E3) from diagonal entry j.
 */
static void build_by_slopes(struct gc_goal *goal, bool halved, bool by_row)
{
    struct gc_matrix *B = &goal->B;
    struct gc_number minus_share = gc_number_of(true, 1, halved ? -1 : 0, 0);
    GC_SCOPED(gc_matrix) W = {0};
    GC_SCOPED(gc_vector) low = {0}, lambda = {0}, diagonal = {0};
    GC_SCOPED(gc_number) term = {0}, scratch = {0};
    gc_build_effective(&W, &goal->network);
    gc_network_slopes(&low, &lambda, &goal->network);
    gc_vector_combine(&lambda, &lambda, gc_number_divide, &goal->network.parameter[GC_LEAK]);
    for (size_t i = 0; i < W.rows; i++) {
        const struct gc_number *own = gc_matrix_entry(&W, i, i);
        gc_number_multiply(&term, gc_vector_entry(&lambda, i),
                           gc_number_sign(own) > 0 ? own : &gc_zero);
        gc_number_difference(&term, &gc_one, &term);
        gc_vector_push(&diagonal, &term);
    }
    gc_matrix_abs(&W);
    gc_matrix_init(B, W.rows);
    for (size_t i = 0; i < W.rows; i++) {
        for (size_t k = W.start[i]; k < W.start[i + 1] && !goal->check->over_limit; k++) {
            size_t j = W.index[k];
            gc_number_multiply(&term, j == i ? &gc_zero : &minus_share, &W.value[k]);
            if (halved)
                gc_add_product(goal->check, &diagonal.at[j], &term,
                               gc_vector_entry(&lambda, by_row ? i : j), &scratch);
            gc_number_multiply(&term, &term, gc_vector_entry(&lambda, j));
            gc_matrix_push(B, j, &term);
        }
        gc_matrix_end_row(B);
    }
    gc_matrix_add_diagonal(B, 1, &diagonal);
}

static void build_d7(struct gc_goal *goal)
{
    build_by_slopes(goal, false, false);
}

static void build_d8(struct gc_goal *goal)
{
    build_by_slopes(goal, true, false);
}

static void build_e3(struct gc_goal *goal)
{
    build_by_slopes(goal, true, true);
}

static const struct gc_activations sigmoid = {
    GC_SIGMOID, "a bounded, strictly sloped activation (tanh, logistic, softsign or arctan)"};

#define WITH_XI(inequality)                                                                        \
    "some ξ > 0 has " inequality " for all i, with λ = L/a and sums over j ≠ i"
#define ATTRACTIVE                                                                                 \
    GC_BIT(GC_UNIQUE) | GC_BIT(GC_ASYMPTOTIC),                                                     \
        "exactly one equilibrium, and it is globally asymptotically stable"

/* clang-format off */
static const struct gc_condition conditions[] = {
    {"D1", GC_CONTINUOUS, &gc_monotone, build_rows, &gc_rows_test,
     WITH_XI("ξ_i/λ_i - ξ_i w_ii > Σ ξ_j |w_ij|"), GC_STABLE, {"P1", "D2", "D6"}},
    {"D2", GC_CONTINUOUS, &gc_monotone, build_columns, &gc_rows_test,
     WITH_XI("ξ_i/λ_i - ξ_i w_ii > Σ ξ_j |w_ji|"), GC_STABLE, {"D1", "E1"}},
    {"D6", GC_CONTINUOUS, &gc_monotone, build_rows, &gc_rows_test,
     WITH_XI("ξ_i/λ_i > max(0, ξ_i w_ii + Σ ξ_j |w_ij|)"), GC_STABLE, {"D1"}},
    {"D7", GC_CONTINUOUS, &gc_monotone, build_d7, &gc_rows_test,
     WITH_XI("ξ_i > λ_i ξ_i max(0, w_ii) + Σ λ_j ξ_j |w_ij|"), GC_STABLE, {"D1", "E2"}},
    {"D8", GC_CONTINUOUS, &gc_monotone, build_d8, &gc_rows_test,
     WITH_XI("ξ_i > λ_i ξ_i max(0, w_ii) + Σ (λ_j ξ_j |w_ij| + λ_i ξ_i |w_ji|)/2"), GC_STABLE,
     {"D1"}},
    {"E1", GC_PLAIN, &sigmoid, build_columns, &gc_weak_rows_test,
     WITH_XI("ξ_i ≥ λ_i max(0, ξ_i w_ii + Σ ξ_j |w_ji|)"), ATTRACTIVE},
    {"E2", GC_PLAIN, &sigmoid, build_d7, &gc_weak_rows_test,
     WITH_XI("ξ_i ≥ λ_i ξ_i max(0, w_ii) + Σ λ_j ξ_j |w_ij|"), ATTRACTIVE},
    {"E3", GC_PLAIN, &sigmoid, build_e3, &gc_weak_rows_test,
     WITH_XI("ξ_i ≥ λ_i ξ_i max(0, w_ii) + Σ (λ_j ξ_j |w_ij| + λ_j ξ_i |w_ji|)/2"), ATTRACTIVE},
    {"H2", GC_CONTINUOUS, &gc_box, build_absolute, &gc_rows_and_columns_test,
     "one diagonal similarity makes A/L - W strictly dominant by rows and by columns", GC_FEW,
     {"H"}},
    {"H3", GC_CONTINUOUS, &gc_box, gc_build_signed, &gc_m_matrix_test,
     "A/L - W or its negative is a nonsingular M-matrix", GC_FEW, {"H"}},
};
/* clang-format on */

const struct gc_claim_kind gc_claim_rows = {conditions, GC_COUNT(conditions),
                                            .syntax[GC_OF_PROOF][2] = {"multiplier", GC_NUMBERS}};
