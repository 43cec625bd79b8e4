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

bool gc_reserve_terms(struct gc_check *check, struct gc_matrix *E, struct gc_matrix *K,
                      const struct gc_certificate *cert)
{
    const struct gc_network *net = &cert->network;
    *K = (struct gc_matrix){0};
    if (!gc_effective_bounds(check, E, cert))
        return false;
    if (!gc_is_leaky_map(net))
        return true;
    size_t n = net->W.rows;
    struct gc_number minus_two = gc_number_of(true, 2, 0, 0);
    struct gc_matrix quarter[4] = {0};
    GC_SCOPED(gc_vector) coupling = {0};
    gc_contraction_orient(&quarter[2], E, net);
    gc_matrix_clear(E);
    gc_matrix_join(E, quarter, n);
    gc_vector_combine(&coupling, &(struct gc_vector){1, &minus_two}, gc_number_multiply,
                      gc_contraction_leak(net));
    gc_matrix_diagonal(&quarter[0], n, &gc_ones);
    gc_matrix_diagonal(&quarter[1], n, &coupling);
    gc_matrix_diagonal(&quarter[3], n, &gc_ones);
    gc_matrix_join(K, quarter, n);
    return true;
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
    if (!gc_reserve_terms(check, &E, &K, goal->certificate))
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
    return reserve_covers(check, &pencil, Y, proof, spread);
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
