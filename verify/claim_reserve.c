/*
 * The proof of a tolerance. An error S in the weights changes the form of Gamma B by y' Gamma S y,
 * which is at most |y|' Gamma E |y| in size. Part of the form is set aside to cover that.
 *
 * In continuous time y is the form's own vector z, and that part is a diagonal Delta. In discrete
 * time z = (p, h) and y = (p - ah, h), and it is sym(Delta K) for K = [I, -2a; 0, I]. As a form in
 * y this is diagonal too, with the entries Delta_i and Delta_(n+i) - a_i^2 Delta_i.
 */
#include "claim_reserve.h"

#include <stdlib.h>

void gc_reserve_factor(struct gc_matrix *K, const struct gc_network *net)
{
    *K = (struct gc_matrix){0};
    if (!gc_is_leaky_map(net))
        return;
    size_t n = net->W.rows;
    struct gc_number minus_two = gc_number_of(true, 2, 0, 0);
    struct gc_matrix quarter[4] = {0};
    GC_SCOPED(gc_vector) coupling = {0};
    gc_vector_combine(&coupling, &(struct gc_vector){1, &minus_two}, gc_number_multiply,
                      gc_contraction_leak(net));
    gc_matrix_diagonal(&quarter[0], n, &gc_ones);
    gc_matrix_diagonal(&quarter[1], n, &coupling);
    gc_matrix_diagonal(&quarter[3], n, &gc_ones);
    gc_matrix_join(K, quarter, n);
}

static bool bounds_in_order(struct gc_check *check, struct gc_matrix *E,
                            const struct gc_certificate *cert)
{
    struct gc_matrix quarter[4] = {0};
    if (!gc_effective_bounds(check, E, cert))
        return false;
    if (gc_is_leaky_map(&cert->network)) {
        gc_contraction_orient(&quarter[2], E, &cert->network);
        gc_matrix_clear(E);
        gc_matrix_join(E, quarter, cert->network.W.rows);
    }
    return true;
}

bool gc_reserve_terms(struct gc_check *check, struct gc_matrix *E, struct gc_matrix *K,
                      const struct gc_certificate *cert)
{
    gc_reserve_factor(K, &cert->network);
    return bounds_in_order(check, E, cert);
}

/* Row i of the bounds is e step_i throughout, and lies in row `first` + i of B. */
bool gc_uniform_load(struct gc_check *check, struct gc_vector *load,
                     const struct gc_certificate *cert, const struct gc_vector *gamma,
                     const struct gc_vector *s)
{
    size_t n = cert->network.W.rows, first = s->n - n;
    const struct gc_vector *step = &cert->network.parameter[GC_STEP];
    const struct gc_number *e = gc_part(&cert->claim.parts, "tolerance")->numbers.at;
    GC_SCOPED(gc_number) sources = {0}, targets = {0}, row = {0}, scratch = {0};
    bool ok = true;
    while (load->n < s->n)
        gc_vector_push(load, &gc_zero);
    for (size_t j = 0; ok && j < n; j++)
        ok = gc_add_product(check, &sources, e, &s->at[j], &scratch);
    for (size_t i = 0; ok && i < n; i++) {
        gc_number_multiply(&row, &gamma->at[first + i], gc_vector_entry(step, i));
        ok = gc_add_product(check, &load->at[first + i], &row, &sources, &scratch) &&
             gc_add_product(check, &targets, &row, &s->at[first + i], &scratch) &&
             gc_afford_table(check, s->n, 8 * gc_number_words(&load->at[first + i]));
    }
    for (size_t j = 0; ok && j < n; j++)
        ok = gc_add_product(check, &load->at[j], e, &targets, &scratch) &&
             gc_afford_table(check, s->n, 8 * gc_number_words(&load->at[j]));
    return ok;
}

struct gc_pencil gc_tolerance_pencil(const struct gc_matrix *B, const struct gc_matrix *E)
{
    enum { GAMMA, DELTA };
    return (struct gc_pencil){
        .unknown_count = 2,
        .inequality_count = 2,
        .term_count = 4,
        .unknown = {{GC_POSITIVE_DIAGONAL, B->rows, "Γ"}, {GC_POSITIVE_DIAGONAL, B->rows, "Δ"}},
        .inequality = {{B->rows}, {B->rows}},
        .term = {{0, GAMMA, 1, .R = *B}, {0, DELTA, -1}, {1, DELTA, 1}, {1, GAMMA, -1, .R = *E}}};
}

/* The second inequality is dominant on the proof's blocks, with the spread as its weights. */
static bool reserve_covers(struct gc_check *check, const struct gc_pencil *pencil,
                           const struct gc_vector *Y, const struct gc_proof *proof,
                           const struct gc_vector *spread)
{
    struct gc_proof dominance = {.block_count = proof->block_count,
                                 .blocks = gc_allocate(proof->block_count, sizeof *proof->blocks)};
    struct gc_number *u = gc_allocate(spread->n, sizeof *u), *next = u; /* borrowed numbers */
    for (size_t b = 0; b < proof->block_count; b++) {
        struct gc_indices members = proof->blocks[b].members;
        dominance.blocks[b] =
            (struct gc_block){GC_DOMINANCE, members, .weights = {members.n, next}};
        for (size_t p = 0; p < members.n; p++)
            *next++ = spread->at[members.at[p]];
    }
    bool covers = gc_check_pencil(check, pencil, 1, Y, &dominance, false);
    free(dominance.blocks);
    free(u);
    return covers ||
           gc_fail(&check->why, "the reserve does not cover the tolerance: %s", check->why.text);
}

/* The same for one bound on all weights and one block, with no table of n^2 bounds. */
static bool reserve_covers_uniformly(struct gc_check *check, const struct gc_certificate *cert,
                                     const struct gc_vector *Y, const struct gc_vector *spread)
{
    GC_SCOPED(gc_vector) load = {0};
    GC_SCOPED(gc_number) budget = {0}, two = gc_number_of(false, 2, 0, 0);
    if (!gc_uniform_load(check, &load, cert, &Y[0], spread))
        return false;
    for (size_t i = 0; i < load.n; i++) {
        gc_number_multiply(&budget, &Y[1].at[i], &spread->at[i]);
        gc_number_multiply(&budget, &budget, &two);
        if (gc_number_compare(&budget, &load.at[i]) <= 0)
            return gc_fail(
                &check->why,
                "the reserve does not cover the tolerance: row %zu of M is not diagonally dominant",
                i + 1);
    }
    return true;
}

/* Turns Delta into the diagonal that sym(Delta K) has as a form in y. */
static void to_errors(struct gc_vector *delta, const struct gc_network *net)
{
    size_t n = net->W.rows;
    GC_SCOPED(gc_number) term = {0};
    for (size_t i = 0; i < n; i++) {
        const struct gc_number *a = gc_vector_entry(gc_contraction_leak(net), i);
        gc_number_multiply(&term, &delta->at[i], a);
        gc_number_multiply(&term, &term, a);
        gc_number_difference(&delta->at[n + i], &delta->at[n + i], &term);
    }
}

/* Delta is Gamma times the proof's reserve. */
static bool holds_for_all(const struct gc_goal *goal)
{
    struct gc_check *check = goal->check;
    const struct gc_proof *proof = &goal->certificate->proof;
    const struct gc_vector *reserve = &gc_take(check, proof, "reserve")->numbers;
    const struct gc_vector *spread = &gc_take(check, proof, "spread")->numbers;
    size_t n = goal->B.rows;
    GC_SCOPED(gc_matrix) E = {0}, K = {0};
    GC_SCOPED(gc_vector) gamma = {0}, delta = {0};
    bool uniform =
        gc_tolerance(&goal->certificate->claim.parts) == GC_ABSOLUTE && proof->block_count == 1;
    gc_reserve_factor(&K, &goal->network);
    if (!uniform && !bounds_in_order(check, &E, goal->certificate))
        return false;
    if (!gc_vector_positive(reserve, n, "the reserve", &check->why))
        return false;
    if (!gc_vector_positive(spread, n, "the spread", &check->why))
        return false;
    if (!gc_gather_gamma(&gamma, n, proof, &check->why))
        return false;
    uint64_t words = gc_vector_extra_words(&gamma) + gc_vector_extra_words(reserve) +
                     2 * gc_vector_extra_words(&goal->network.parameter[GC_LEAK]);
    if (K.rows > 0 && !gc_afford_entries(check, &K, 0, words))
        return false;
    gc_vector_combine(&delta, &gamma, gc_number_multiply, reserve);
    struct gc_pencil pencil = gc_tolerance_pencil(&goal->B, &E);
    pencil.term[GC_TERM_RESERVED].R = K;
    const struct gc_vector Y[] = {gamma, delta};
    /* The first check also shows that the blocks list each neuron once. */
    if (!gc_check_pencil(check, &pencil, 0, Y, proof, false))
        return false;
    if (gc_is_leaky_map(&goal->network))
        to_errors(&delta, &goal->network);
    return uniform ? reserve_covers_uniformly(check, goal->certificate, Y, spread)
                   : reserve_covers(check, &pencil, Y, proof, spread);
}

static bool made(const struct gc_certificate *cert)
{
    return cert->claim.outcome == GC_HOLDS && gc_tolerance(&cert->claim.parts) != GC_RIGID;
}

static void restate(struct gc_goal *goal)
{
    goal->decide = holds_for_all;
}

const struct gc_claim_kind gc_claim_reserve = {
    .syntax[GC_OF_PROOF] = {[3] = {"reserve", GC_NUMBERS}, [4] = {"spread", GC_NUMBERS}},
    .made = made,
    .restate = restate};
