/*
 * `delay-common`: for B = A/L - W0, some diagonal Gamma > 0 and symmetric Q make
 *     F = [Gamma B + B' Gamma - Q, -Gamma W1; -W1' Gamma, (1 - M) Q]
 * positive definite. It is a form in the outputs f now and h one delay ago.
 */
#include "claim_delay.h"

void gc_build_at_ratio(struct gc_matrix *B, const struct gc_network *net, const struct gc_number *z)
{
    struct gc_number ratio = *z; /* borrowed */
    GC_SCOPED(gc_vector) d = {0};
    GC_SCOPED(gc_matrix) undelayed = {0};
    gc_build_diagonal(&d, net, GC_ALPHA);
    gc_matrix_affine(&undelayed, &d, -1, &gc_ones, &net->W);
    if (gc_number_sign(z) == 0) {
        gc_matrix_copy(B, &undelayed);
        return;
    }
    GC_SCOPED(gc_matrix) delayed = {0};
    gc_matrix_copy(&delayed, gc_delayed_weights(net));
    gc_matrix_scale(&delayed, &(struct gc_vector){1, &ratio}, NULL);
    gc_matrix_sum(B, &undelayed, -1, &delayed);
}

/* [B - xW1, yW1; -yW1, B - xW1] acts on the real and imaginary parts of f. */
void gc_build_at_complex_ratio(struct gc_matrix *B, const struct gc_network *net,
                               const struct gc_vector *z)
{
    struct gc_matrix quarter[4];
    gc_build_at_ratio(z->n == 1 ? B : &quarter[0], net, z->at);
    if (z->n == 1)
        return;
    gc_matrix_copy(&quarter[3], &quarter[0]);
    if (gc_number_sign(&z->at[1]) == 0) {
        quarter[1] = quarter[2] = (struct gc_matrix){0};
    } else {
        gc_matrix_copy(&quarter[1], gc_delayed_weights(net));
        gc_matrix_scale(&quarter[1], &(struct gc_vector){1, &z->at[1]}, NULL);
        gc_matrix_copy(&quarter[2], &quarter[1]);
        gc_matrix_negate(&quarter[2]);
    }
    gc_matrix_join(B, quarter, net->W.rows);
}

/* What a check works with. `place` is room for gc_matrix_select. */
struct terms {
    struct gc_check *check;
    const struct gc_proof *proof;
    const struct gc_matrix *B, *W1;
    struct gc_vector speed; /* 1 - M */
    uint32_t *place;
};

static bool block_is_definite(const struct terms *t, const struct gc_matrix *Q,
                              const struct gc_block *block)
{
    GC_SCOPED(gc_matrix) product = {0}, transpose = {0}, sum = {0}, F = {0};
    struct gc_matrix quarter[4];
    gc_matrix_select(&product, t->B, &block->members, t->place);
    gc_matrix_scale(&product, &block->gamma, NULL);
    gc_matrix_transpose(&transpose, &product);
    gc_matrix_sum(&sum, &product, 1, &transpose);
    gc_matrix_select(&quarter[3], Q, &block->members, t->place);
    gc_matrix_sum(&quarter[0], &sum, -1, &quarter[3]);
    gc_matrix_scale(&quarter[3], &t->speed, NULL);
    gc_matrix_select(&quarter[1], t->W1, &block->members, t->place);
    gc_matrix_scale(&quarter[1], &block->gamma, NULL);
    gc_matrix_negate(&quarter[1]);
    gc_matrix_transpose(&quarter[2], &quarter[1]);
    gc_matrix_join(&F, quarter, block->members.n);
    return gc_check_positive(t->check, &F, "the form");
}

/* Blocks suffice, as in the diagonal test: scale Gamma and Q on block b by a small e^b. */
static bool holds(const struct terms *t)
{
    struct gc_check *check = t->check;
    const struct gc_matrix *Q = &gc_take(check, t->proof, "history")->matrix;
    size_t n = t->B->rows;
    GC_SCOPED(gc_vector) gamma = {0};
    if (!gc_has_shape(Q, n, n, "the history matrix", &check->why))
        return false;
    if (!gc_check_triangular(check, t->B, t->proof) || !gc_check_triangular(check, t->W1, t->proof))
        return false;
    if (!gc_gather_gamma(&gamma, n, t->proof, &check->why) ||
        !gc_vector_positive(&gamma, n, "Γ", &check->why))
        return false;
    uint64_t words = gc_vector_extra_words(&gamma) + gc_vector_extra_words(&t->speed);
    if (!gc_afford_entries(check, t->B, n, words) || !gc_afford_entries(check, t->W1, 0, words) ||
        !gc_afford_entries(check, Q, 0, words))
        return false;
    for (size_t b = 0; b < t->proof->block_count; b++) {
        const struct gc_block *block = &t->proof->blocks[b];
        if (block->method != GC_ROUNDED || block->weights.n > 0)
            return gc_fail(&check->why, "a block of this test has the method rounded, and no u");
        if (!block_is_definite(t, Q, block))
            return false;
    }
    return true;
}

/* out = sum of d_k x_k x_k', where x_k is rows first + members of vector k, column k of T. */
static bool second_moment(const struct terms *t, struct gc_matrix *out, const struct gc_matrix *T,
                          size_t first, const struct gc_indices *members)
{
    GC_SCOPED(gc_matrix) X = {0}, weighted = {0};
    gc_matrix_init(&X, T->columns);
    for (size_t p = 0; p < members->n; p++, gc_matrix_end_row(&X)) {
        size_t i = first + members->at[p];
        for (size_t k = T->start[i]; k < T->start[i + 1]; k++)
            gc_matrix_push(&X, T->index[k], &T->value[k]);
    }
    if (!gc_afford_entries(t->check, &X, 0, gc_vector_extra_words(&t->proof->d)))
        return false;
    gc_matrix_transpose(&weighted, &X);
    gc_matrix_scale(&weighted, &t->proof->d, NULL);
    return gc_matrix_product(t->check, out, &X, &weighted);
}

/* S = sum of d_k (f_k f_k' - (1 - M) h_k h_k') is definite on the neurons that the vectors touch.
 */
static bool present_outweighs_past(const struct terms *t)
{
    size_t n = t->B->rows;
    GC_SCOPED(gc_matrix) T = {0}, present = {0}, past = {0}, S = {0};
    GC_SCOPED(gc_indices) touched = {0};
    gc_matrix_transpose(&T, &t->proof->V);
    for (size_t i = 0; i < n; i++) {
        if (T.start[i] < T.start[i + 1] || T.start[n + i] < T.start[n + i + 1])
            gc_indices_push(&touched, i);
    }
    if (!second_moment(t, &present, &T, 0, &touched) || !second_moment(t, &past, &T, n, &touched) ||
        !gc_afford_entries(t->check, &past, 0, gc_vector_extra_words(&t->speed)))
        return false;
    gc_matrix_scale(&past, &t->speed, NULL);
    gc_matrix_sum(&S, &present, -1, &past);
    return gc_check_positive(t->check, &S, "the excess of f over h");
}

/*
 * F summed over the vectors (f_k, h_k) is 2 sum of gamma_i s_i - trace(QS), for the s of the
 * diagonal test of [B, -W1; 0, 0]. A definite F has a definite Q, so that cannot be positive.
 */
static bool fails_on_vectors(const struct terms *t, const struct gc_vector *given)
{
    struct gc_matrix quarter[4] = {0};
    GC_SCOPED(gc_matrix) doubled = {0};
    gc_matrix_copy(&quarter[0], t->B);
    gc_matrix_copy(&quarter[1], t->W1);
    gc_matrix_negate(&quarter[1]);
    gc_matrix_join(&doubled, quarter, t->B->rows);
    return (given ? gc_check_trace(t->check, &doubled, t->proof, given, false) /* s = 0 past n */
                  : gc_check_witness(t->check, &doubled, t->proof, true, NULL)) &&
           present_outweighs_past(t);
}

/* At h = zf with (1 - M)|z|^2 <= 1, a definite F leaves a Gamma for B - z W1. */
static bool fails_at_ratio(const struct terms *t, const struct gc_network *net,
                           const struct gc_vector *given)
{
    const struct gc_vector *z = &gc_take(t->check, t->proof, "ratio")->numbers;
    GC_SCOPED(gc_number) size = {0}, scratch = {0};
    GC_SCOPED(gc_vector) gamma = {0};
    GC_SCOPED(gc_matrix) B = {0};
    if (z->n != 1 && z->n != 2)
        return gc_fail(&t->check->why, "the ratio is one number, or two for a complex one");
    for (size_t k = 0; k < z->n; k++) {
        if (!gc_add_product(t->check, &size, &z->at[k], &z->at[k], &scratch))
            return false;
    }
    gc_number_multiply(&size, &size, t->speed.at);
    if (gc_number_compare(&size, &gc_one) > 0)
        return gc_fail(&t->check->why, "the ratio z must have (1 - M)|z|^2 <= 1");
    if (!gc_afford_entries(t->check, t->W1, 0, z->n * gc_vector_extra_words(z)))
        return false;
    gc_build_at_complex_ratio(&B, net, z);
    if (!given)
        return gc_diagonal_test.fails(t->check, &B, t->proof);
    while (gamma.n < B.rows)
        gc_vector_push(&gamma, &given->at[gamma.n % given->n]);
    return gc_check_trace(t->check, &B, t->proof, &gamma, false);
}

static bool has_ratio(const struct gc_certificate *cert)
{
    return gc_part(&cert->proof.parts, "ratio")->keyword;
}

bool gc_check_common_delay(const struct gc_goal *goal, const struct gc_vector *given)
{
    const struct gc_certificate *cert = goal->certificate;
    size_t n = goal->network.W.rows;
    GC_SCOPED(gc_matrix) B = {0};
    GC_SCOPED(gc_number) speed = {0};
    GC_SCOPED(gc_indices) room = {n, gc_allocate(n, sizeof(uint32_t))};
    gc_build_at_ratio(&B, &goal->network, &gc_zero);
    gc_delay_speed(&speed, &cert->claim);
    struct terms t = {goal->check, &cert->proof, &B, gc_delayed_weights(&goal->network),
                      {1, &speed}, room.at};
    if (cert->claim.outcome == GC_HOLDS)
        return holds(&t);
    if (cert->claim.outcome == GC_GAMMA_HOLDS)
        return gc_check_one_block(goal->check, &cert->proof) && holds(&t);
    return has_ratio(cert) ? fails_at_ratio(&t, &goal->network, given)
                           : fails_on_vectors(&t, given);
}

static bool decide(const struct gc_goal *goal)
{
    if (goal->tested.test) /* by way of delay-per-neuron, whose Q is diagonal */
        return goal->tested.test->holds(goal->check, &goal->B, &goal->certificate->proof);
    return gc_check_common_delay(goal, NULL);
}

static const struct gc_condition conditions[] = {
    {"delay-common", GC_BIT(GC_DELAYED_FIELD), &gc_monotone, NULL, NULL,
     "some positive diagonal Γ and symmetric Q make [2 sym(Γ(A/L - W0)) - Q, -ΓW1; -W1'Γ, (1 - "
     "M)Q] "
     "positive definite",
     GC_STABLE, .decide = decide}};

static bool made(const struct gc_certificate *cert)
{
    return GC_IS_ONE_OF(cert->claim.condition, "delay-common");
}

/* The vectors of a refutation have twice the order, unless they are for a real ratio. */
static void restate(struct gc_goal *goal)
{
    enum gc_outcome outcome = goal->certificate->claim.outcome;
    goal->tested.doubled = (outcome == GC_FAILS || outcome == GC_GAMMA_FAILS) &&
                           gc_part(&goal->certificate->proof.parts, "ratio")->numbers.n != 1;
}

const struct gc_claim_kind gc_claim_delay_common = {
    conditions, GC_COUNT(conditions),
    .syntax[GC_OF_PROOF] = {[32] = {"history", GC_MATRIX}, [33] = {"ratio", GC_NUMBERS}},
    .made = made, .restate = restate};
