/* Someone's P and Lambda for the circle criterion: a certificate that they pass, or fail. */
#include "certify/search/full/full.h"

#include "certify/search/given/given.h"
#include "verify/claim_form.h"

/* Looks for a v with v'Gv <= 0. */
static bool find_counterexample(struct gc_search *search, struct gc_proof *out,
                                const struct gc_matrix *G)
{
    GC_SCOPED(gc_proof) found = {0};
    if (gc_examine(search, &found, G, &gc_ones, &gc_diagonal_test) != GC_REFUTED)
        return false;
    for (size_t j = 0; j < G->rows; j++)
        gc_vector_push(gc_part_numbers(&out->parts, "counterexample"),
                       gc_matrix_entry(&found.V, 0, j));
    return true;
}

/* Whether the proof now shows that they fail. */
static bool find_failure(struct gc_search *search, struct gc_certificate *certificate)
{
    struct gc_proof *proof = &certificate->proof;
    struct gc_check check = search->limits;
    GC_SCOPED(gc_form) form = {0};
    GC_SCOPED(gc_matrix) P = {0}, lambda = {0}, decrease = {0}, sector = {0}, sum = {0};
    gc_circle_form(&form, &check, &certificate->network);
    if (!gc_form_unknown(&form, &P, GC_STORAGE_TERM, proof) ||
        !gc_form_unknown(&form, &lambda, GC_SECTOR_TERM, proof))
        return false;
    if (!gc_check_cone(&form, GC_SECTOR_TERM, &lambda) || find_counterexample(search, proof, &P))
        return true;
    if (!gc_form_multiply(&form, &decrease, GC_STORAGE_TERM, &P) ||
        !gc_form_multiply(&form, &sector, GC_SECTOR_TERM, &lambda))
        return false;
    gc_matrix_sum(&sum, &decrease, 1, &sector);
    return find_counterexample(search, proof, &sum);
}

enum gc_verdict gc_prove_given_storage(struct gc_search *search, struct gc_certificate *certificate,
                                       const struct gc_matrix *P, const struct gc_vector *lambda)
{
    struct gc_check check = search->limits;
    if (!gc_begin(search, certificate, GC_GAMMA_HOLDS))
        return GC_ERROR;
    gc_matrix_copy(gc_part_matrix(&certificate->proof.parts, "storage"), P);
    gc_vector_copy(gc_part_numbers(&certificate->proof.parts, "sector"), lambda);
    enum gc_verdict verdict = gc_verify(&check, certificate);
    if (verdict == GC_REJECTED && find_failure(search, certificate)) {
        certificate->claim.outcome = GC_GAMMA_FAILS;
        check = search->limits;
        verdict = gc_verify(&check, certificate);
    }
    search->why = check.why;
    search->margin = 0;
    if (verdict != GC_REJECTED || check.established)
        return verdict;
    gc_fail(&search->why, "P or the form is too near to singular, for its size, to decide within "
                          "the limits; --exact may");
    return GC_UNDECIDED;
}
