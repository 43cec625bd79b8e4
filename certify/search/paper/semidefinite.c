/* The semidefinite and dominant tests, for which only the natural multipliers are tried. */
#include "certify/search/paper/paper.h"

#include "certify/search/common/proof.h"
#include "certify/search/common/scc.h"
#include "certify/search/common/spanning_tree.h"
#include "certify/search/given/given.h"
#include "certify/search/prove.h"
#include "certify/search/stages.h"

static const char no_candidate[] =
    "no natural multiplier works; `gammacert check` decides a given one";

/*
 * If b_ii = 0, each b_ij must cancel b_ji. Where their signs forbid it, v_j = 1 and a large v_i
 * against the sign of b_ji refute; the exact check sorts out the other pairs.
 */
static bool refute_by_signs(struct gc_search *search, struct gc_proof *out,
                            const struct gc_matrix *B)
{
    for (size_t j = 0; j < B->rows; j++) {
        const struct gc_number *diagonal = gc_matrix_entry(B, j, j);
        for (size_t k = B->start[j]; k < B->start[j + 1]; k++) {
            size_t i = B->index[k];
            int sign = gc_number_sign(&B->value[k]);
            if (i == j && sign < 0) {
                gc_proof_add_pair(out, B->rows, j, &gc_one, j, &gc_zero);
            } else if (gc_number_sign(gc_matrix_entry(B, i, i)) == 0 &&
                       gc_number_sign(gc_matrix_entry(B, i, j)) != -sign) {
                long power = gc_number_sign(diagonal)
                                 ? gc_number_log2(diagonal) - gc_number_log2(&B->value[k]) + 4
                                 : 0;
                gc_proof_add_pair(
                    out, B->rows, i,
                    &(struct gc_number){.word = 1, .two = (int)power, .negative = sign > 0}, j,
                    &gc_one);
            }
            if (out->d.n > 0)
                return gc_vectors_pass(search, B, out, GC_TEST_SEMIDEFINITE, NULL);
        }
    }
    return false;
}

/* A definite proof serves too, once it has one Gamma; and a refutation with some s_i < 0. */
static enum gc_verdict borrow_from_definite(struct gc_search *search, struct gc_proof *out,
                                            const struct gc_matrix *B)
{
    struct gc_vector gamma = {0};
    size_t max_order = search->max_order;
    if (search->sharing) /* D5 only implies P1, so it must not be the bulk of a survey */
        search->max_order = GC_QUICK_ORDER;
    enum gc_verdict verdict = gc_search_diagonal(search, out, B);
    search->max_order = max_order;
    if (verdict == GC_REFUTED && !out->transposed &&
        gc_vectors_pass(search, B, out, GC_TEST_SEMIDEFINITE, NULL))
        return GC_REFUTED;
    bool assembled = verdict == GC_PROVED && gc_assemble(search, &gamma, out, B, NULL);
    gc_proof_clear(out);
    assembled = assembled && gc_gamma_passes(search, out, B, &gamma, GC_TEST_SEMIDEFINITE);
    gc_vector_clear(&gamma);
    return assembled ? GC_PROVED : GC_UNDECIDED;
}

static enum gc_verdict search_whole(struct gc_search *search, struct gc_proof *out,
                                    const struct gc_matrix *B)
{
    if (refute_by_signs(search, out, B))
        return GC_REFUTED;
    gc_proof_clear(out);
    bool proved = gc_plain_gamma_passes(search, out, B, GC_TEST_SEMIDEFINITE);
    return proved ? GC_PROVED : borrow_from_definite(search, out, B);
}

enum gc_verdict gc_search_semidefinite(struct gc_search *search, struct gc_proof *out,
                                       const struct gc_matrix *B, bool by_blocks)
{
    enum gc_verdict verdict = by_blocks ? GC_PROVED : search_whole(search, out, B);
    if (by_blocks) {
        struct gc_scc scc;
        gc_scc_init(&scc, B);
        for (size_t c = 0; c < scc.components.count && verdict == GC_PROVED; c++) {
            struct gc_indices members = gc_scc_members(&scc, c);
            struct gc_proof local = {0};
            if (search_whole(search, &local, gc_scc_matrix(&scc, c)) != GC_PROVED)
                verdict = GC_UNDECIDED;
            gc_proof_lift(out, &local, &members, B->rows);
            gc_proof_clear(&local);
        }
        gc_scc_clear(&scc);
    }
    gc_fail(&search->why, no_candidate);
    return verdict;
}

static bool gamma_is_dominant(struct gc_search *search, struct gc_proof *out,
                              const struct gc_matrix *B, const struct gc_vector *gamma)
{
    gc_proof_clear(out);
    gc_proof_add_ordered(out, GC_DOMINANCE, B->rows, NULL, gamma, &(struct gc_vector){0});
    return gc_block_passes(search, B, out->blocks, GC_TEST_DOMINANT);
}

/* Gamma = I, the one that evens out |W|, those of P1 and D2, and the inverse of D1's. */
enum gc_verdict gc_search_dominant(struct gc_search *search, struct gc_proof *out,
                                   const struct gc_certificate *certificate,
                                   const struct gc_matrix *B)
{
    struct gc_vector gamma = {0};
    struct gc_indices parent = {0};
    struct gc_proof other = {0};
    bool proved =
        gamma_is_dominant(search, out, B, &gamma) ||
        (gc_tree_multiplier(&gamma, &parent, B) && gamma_is_dominant(search, out, B, &gamma));
    enum gc_verdict weaker =
        proved ? GC_UNDECIDED : gc_search_condition(search, &other, certificate, "P1");
    if (weaker == GC_REFUTED) {
        gc_proof_clear(out);
        gc_proof_lift(out, &other, NULL, B->rows);
        out->via = gc_condition_named("P1");
    } else if (weaker == GC_PROVED) {
        struct gc_search aside = {search->effort, {.max_work = GC_QUICK_WORK}};
        proved = gc_assemble(&aside, &gamma, &other, B, NULL) &&
                 gamma_is_dominant(search, out, B, &gamma);
        for (int inverse = 0; inverse < 2 && !proved; inverse++) {
            gc_proof_clear(&other);
            if (gc_search_condition(search, &other, certificate, inverse ? "D1" : "D2") !=
                GC_PROVED)
                break;
            gc_vector_combine(&gamma, &(struct gc_vector){0},
                              inverse ? gc_number_divide : gc_number_multiply,
                              &other.list[GC_MULTIPLIER]);
            proved = gamma_is_dominant(search, out, B, &gamma);
        }
    }
    gc_vector_clear(&gamma);
    gc_indices_clear(&parent);
    gc_proof_clear(&other);
    gc_fail(&search->why, no_candidate);
    return proved ? GC_PROVED : weaker == GC_REFUTED ? GC_REFUTED : GC_UNDECIDED;
}
