/* Someone's multiplier: a certificate that it is a proof, or one that it is not. */
#include "certify/search/prove.h"

#include "certify/search/delay/delay.h"
#include "certify/search/given/given.h"

/* Has the verifier confirm that the multiplier fails; the proof already holds any vector. */
static enum gc_verdict reject(struct gc_search *search, struct gc_certificate *certificate,
                              const struct gc_vector *multiplier)
{
    struct gc_check check = search->limits;
    certificate->claim.outcome = GC_GAMMA_FAILS;
    gc_vector_copy(gc_part_numbers(&certificate->proof.parts, "multiplier"), multiplier);
    enum gc_verdict verdict = gc_verify(&check, certificate);
    search->why = check.why;
    return verdict == GC_REJECTED && !check.established ? GC_UNDECIDED : verdict;
}

/* Decides the claim that this very multiplier passes the test. */
static enum gc_verdict examine_given(struct gc_search *search, struct gc_certificate *certificate,
                                     const struct gc_vector *multiplier)
{
    struct gc_proof *proof = &certificate->proof;
    const struct gc_test *test = gc_certificate_tested(certificate)->test;
    struct gc_check check = search->limits;
    enum gc_verdict verdict;
    if (GC_IS_ONE_OF(certificate->claim.condition, "delay-common"))
        return gc_search_common_delay(search, certificate, multiplier);
    GC_SCOPED(gc_matrix) B = {0};
    gc_build(&B, certificate);
    if (test == &gc_diagonal_test || test == &gc_semidefinite_test) {
        verdict = gc_examine(search, proof, &B, multiplier, test);
        if (verdict == GC_PROVED && gc_rate(&certificate->claim)->n > 0 && !search->unexplained)
            gc_add_constant(search, certificate, &B);
    } else if (test == &gc_dominant_test) {
        verdict = gc_gamma_passes(search, proof, &B, multiplier, test) ? GC_PROVED : GC_REFUTED;
    } else {
        gc_vector_copy(gc_part_numbers(&proof->parts, "multiplier"), multiplier);
        verdict = gc_check_rows(&check, &B, multiplier, test) ? GC_PROVED : GC_REFUTED;
    }
    if (verdict == GC_REFUTED && proof->d.n == 0)
        gc_proof_clear(proof);
    return verdict;
}

/* P2 and P4 hold if the multiplier passes any of D1 to D8. The last one's failure is reported. */
static enum gc_verdict examine_any(struct gc_search *search, struct gc_certificate *certificate,
                                   const struct gc_vector *multiplier)
{
    static const char *const names[] = {"D1", "D2", "D6", "D7", "D8", "D4"}; /* D3, D5 give D4 */
    enum gc_verdict verdict = GC_REFUTED;
    for (size_t k = 0; k < GC_COUNT(names) && verdict != GC_PROVED; k++) {
        gc_proof_clear(&certificate->proof);
        gc_proof_set_via(&certificate->proof, gc_condition_named(names[k]));
        verdict = examine_given(search, certificate, multiplier);
    }
    if (verdict != GC_PROVED)
        gc_proof_set_via(&certificate->proof, NULL);
    return verdict;
}

/* Gamma is the symmetrizer. If the rest of the condition fails, the certificate refutes that. */
static enum gc_verdict prove_given_symmetrizer(struct gc_search *search,
                                               struct gc_certificate *certificate,
                                               const struct gc_vector *gamma)
{
    struct gc_check check = search->limits;
    if (!gc_check_symmetry(&check, &certificate->network, gamma))
        return reject(search, certificate, gamma);
    enum gc_verdict verdict =
        gc_submit(search, certificate, gc_search_with_symmetry(search, certificate, gamma));
    if (verdict != GC_REFUTED)
        return verdict;
    gc_fail(&search->why, "the given Γ makes ΓW symmetric, but the rest of %s fails",
            gc_claim_name(&certificate->claim).text);
    return GC_REJECTED;
}

enum gc_verdict gc_prove_given(struct gc_search *search, struct gc_certificate *certificate,
                               const struct gc_vector *multiplier)
{
    const struct gc_condition *condition = certificate->claim.condition;
    if (!gc_begin(search, certificate, GC_GAMMA_HOLDS))
        return GC_ERROR;
    if (gc_needs_symmetry(condition))
        return prove_given_symmetrizer(search, certificate, multiplier);
    enum gc_verdict verdict = GC_REFUTED;
    bool any = gc_is_any_of(condition);
    if (gc_vector_first_nonpositive(multiplier) == multiplier->n)
        verdict = (any ? examine_any : examine_given)(search, certificate, multiplier);
    if (verdict != GC_REFUTED)
        return gc_submit(search, certificate, verdict);
    if (any)
        certificate->claim.condition = gc_condition_named("D4");
    verdict = reject(search, certificate, multiplier);
    if (any && verdict == GC_REJECTED)
        gc_fail(&search->why, "%s; nor does it pass another of D1 to D8", search->why.text);
    return verdict;
}

bool gc_given_passes(struct gc_search *search, struct gc_certificate *certificate,
                     const struct gc_vector *multiplier)
{
    if (!gc_begin(search, certificate, GC_GAMMA_HOLDS) ||
        gc_vector_first_nonpositive(multiplier) < multiplier->n)
        return false;
    if (gc_needs_symmetry(certificate->claim.condition) ||
        gc_is_any_of(certificate->claim.condition))
        return gc_prove_given(search, certificate, multiplier) == GC_PROVED;
    return examine_given(search, certificate, multiplier) == GC_PROVED &&
           gc_submit(search, certificate, GC_PROVED) == GC_PROVED;
}
