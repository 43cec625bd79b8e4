/* The semidefinite and dominant tests, for which a few guesses at Gamma are all that is tried. */
#include "certify/search/paper/paper.h"

#include "certify/search/diagonal/diagonal.h"
#include "certify/search/given/given.h"

static const char no_candidate[] =
    "none of the multipliers tried works; `gammacert check` decides a given one";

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
                gc_proof_add_outweighing(out, B->rows, i, j, diagonal, &B->value[k]);
            }
            if (out->d.n > 0)
                return gc_keep_vectors(search, out, B, &gc_semidefinite_test, NULL);
        }
    }
    return false;
}

/* A proof of the definite test will do once it has one Gamma; a witness, if some (BX)_ii < 0. */
static enum gc_verdict borrow_from_definite(struct gc_search *search, struct gc_proof *out,
                                            const struct gc_matrix *B)
{
    GC_SCOPED(gc_vector) gamma = {0};
    size_t max_order = search->max_order;
    if (search->sharing) /* D5 only implies P1, so it must not be the bulk of a survey */
        search->max_order = GC_QUICK_ORDER;
    enum gc_verdict verdict = gc_search_diagonal(search, out, B);
    search->max_order = max_order;
    if (verdict == GC_REFUTED && !out->transposed &&
        gc_keep_vectors(search, out, B, &gc_semidefinite_test, NULL))
        return GC_REFUTED;
    bool assembled = verdict == GC_PROVED && gc_assemble(search, &gamma, out, B, NULL);
    gc_proof_clear(out);
    if (assembled)
        gc_gamma_passes(search, out, B, &gamma, &gc_semidefinite_test);
    return gc_proof_verdict(out);
}

enum gc_verdict gc_search_semidefinite(struct gc_search *search, struct gc_proof *out,
                                       const struct gc_matrix *B)
{
    if (refute_by_signs(search, out, B))
        return GC_REFUTED;
    if (gc_plain_gamma_passes(search, out, B, &gc_semidefinite_test))
        return GC_PROVED;
    enum gc_verdict verdict = borrow_from_definite(search, out, B);
    gc_fail(&search->why, no_candidate);
    return verdict;
}

enum gc_verdict gc_search_semidefinite_blocks(struct gc_search *search, struct gc_proof *out,
                                              const struct gc_matrix *B)
{
    GC_SCOPED(gc_scc) scc = gc_scc_of(B);
    bool proved = true;
    for (size_t c = 0; c < scc.count && proved; c++) {
        struct gc_indices members = gc_scc_members(&scc, c);
        GC_SCOPED(gc_proof) local = {0};
        proved = gc_search_semidefinite(search, &local, gc_scc_matrix(&scc, c)) == GC_PROVED;
        gc_proof_lift(out, &local, &members, B->rows);
    }
    gc_fail(&search->why, no_candidate);
    return proved ? GC_PROVED : GC_UNDECIDED;
}

/* After the plain guesses: the Gamma of P1, the xi of D2, and the inverse of that of D1. */
enum gc_verdict gc_search_dominant(struct gc_search *search, struct gc_proof *out,
                                   const struct gc_certificate *certificate,
                                   const struct gc_matrix *B)
{
    if (gc_plain_gamma_passes(search, out, B, &gc_dominant_test))
        return GC_PROVED;
    GC_SCOPED(gc_vector) gamma = {0};
    GC_SCOPED(gc_proof) other = {0};
    enum gc_verdict weaker = search->related(search, &other, certificate, "P1");
    if (weaker == GC_REFUTED) {
        gc_proof_lift(out, &other, NULL, B->rows);
        gc_proof_set_via(out, gc_condition_named("P1"));
        return GC_REFUTED;
    }
    struct gc_search aside = {search->effort, {.max_work = GC_QUICK_WORK}};
    bool proved = weaker == GC_PROVED && gc_assemble(&aside, &gamma, &other, B, NULL) &&
                  gc_gamma_passes(search, out, B, &gamma, &gc_dominant_test);
    for (int inverse = 0; weaker == GC_PROVED && inverse < 2 && !proved; inverse++) {
        gc_proof_clear(&other);
        if (search->related(search, &other, certificate, inverse ? "D1" : "D2") != GC_PROVED)
            break;
        gc_vector_combine(&gamma, &gc_ones, inverse ? gc_number_divide : gc_number_multiply,
                          gc_numbers(&other.parts, "multiplier"));
        proved = gc_gamma_passes(search, out, B, &gamma, &gc_dominant_test);
    }
    gc_fail(&search->why, no_candidate);
    return proved ? GC_PROVED : GC_UNDECIDED;
}
