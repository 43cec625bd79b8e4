#include "certify/search/search.h"

#include <math.h>

void gc_search_clear(struct gc_search *search)
{
    gc_vector_clear(&search->hint);
    gc_proof_clear(&search->shared_proof);
    search->shared_verdict = GC_ERROR;
}

enum gc_verdict gc_submit(struct gc_search *search, struct gc_certificate *certificate,
                          enum gc_verdict proposed)
{
    if (proposed == GC_UNDECIDED && gc_effort_expired(&search->effort))
        gc_fail(&search->why, "the time limit was reached");
    if (proposed != GC_PROVED && proposed != GC_REFUTED)
        return proposed;
    if (proposed == GC_REFUTED)
        certificate->claim.outcome = GC_FAILS;
    gc_effort_report(&search->effort, "checking the proof exactly");
    struct gc_check check = search->limits;
    if (gc_verify(&check, certificate) == proposed)
        return proposed;
    if (gc_part(&certificate->claim.parts, "constant")->keyword) { /* its floor may be a guess */
        gc_part_remove(&certificate->claim.parts, "constant");
        gc_part_remove(&certificate->proof.parts, "floor");
        check = search->limits;
        if (gc_verify(&check, certificate) == proposed)
            return proposed;
    }
    gc_fail(&search->why, "%s%s",
            check.over_limit ? "" : "the verifier refused the candidate: ", check.why.text);
    return GC_UNDECIDED;
}

double gc_work_limit(const struct gc_search *search)
{
    return (double)(search->limits.max_work ? search->limits.max_work : GC_DEFAULT_MAX_WORK);
}

bool gc_begin(struct gc_search *search, struct gc_certificate *certificate, enum gc_outcome outcome)
{
    gc_proof_clear(&certificate->proof);
    gc_part_remove(&certificate->claim.parts, "constant");
    certificate->claim.outcome = outcome;
    search->margin = INFINITY;
    return gc_claim_validate(certificate, &search->why);
}
