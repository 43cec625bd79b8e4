#include "certify/search/survey.h"

#include "certify/search/common/proof.h"
#include "certify/search/delay/delay.h"
#include "certify/search/prove.h"
#include "formats/common.h"

#include <stdlib.h>

enum { FULL_ORDER = 200 }; /* of the largest form that is tried unasked */

/* A proof settles every weaker condition, and a refutation every stronger one. */
static const struct gc_finding *find_source(const struct gc_survey *survey,
                                            const struct gc_condition *condition)
{
    for (size_t k = 0; k < survey->count && !gc_needs_symmetry(condition); k++) {
        const struct gc_finding *f = &survey->findings[k];
        const struct gc_condition *settled = f->certificate.claim.condition;
        if (!f->source && ((f->verdict == GC_PROVED && gc_condition_implies(settled, condition)) ||
                           (f->verdict == GC_REFUTED && gc_condition_implies(condition, settled))))
            return gc_needs_symmetry(settled) ? NULL : f;
    }
    return NULL;
}

static enum gc_verdict borrow_proof(struct gc_search *search, struct gc_finding *finding)
{
    const struct gc_certificate *source = &finding->source->certificate;
    const struct gc_condition *tested = gc_certificate_tested(source),
                              *own = finding->certificate.claim.condition;
    struct gc_proof *proof = &finding->certificate.proof;
    gc_proof_lift(proof, &source->proof, NULL, gc_certificate_order(source));
    gc_parts_copy(&proof->parts, &source->proof.parts);
    gc_proof_set_via(proof,
                     tested->test == own->test && tested->build == own->build ? NULL : tested);
    return gc_submit(search, &finding->certificate, finding->source->verdict);
}

static void settle(struct gc_search *search, const struct gc_survey *survey,
                   struct gc_finding *finding, bool certificates)
{
    const struct gc_condition *condition = finding->certificate.claim.condition;
    gc_effort_report(&search->effort, "condition %s", condition->name);
    finding->source = find_source(survey, condition);
    if (finding->source)
        finding->verdict = certificates ? borrow_proof(search, finding) : finding->source->verdict;
    else if (gc_effort_expired(&search->effort))
        finding->verdict = gc_submit(search, &finding->certificate, GC_UNDECIDED);
    else
        finding->verdict = gc_prove(search, &finding->certificate);
    finding->why = search->why;
}

/* Lur'e systems and networks with delays have few tests, and none of the paper's. */
static bool has_own_tests(const struct gc_network *network)
{
    return GC_BIT(network->model) & (GC_LURE_SYSTEMS | GC_BIT(GC_DELAYED_FIELD));
}

static bool has_row(const struct gc_condition *condition, const struct gc_network *network,
                    bool full)
{
    if (has_own_tests(network) || condition->models == GC_BIT(GC_DELAYED_FIELD))
        return condition->models & GC_BIT(network->model);
    return full || !condition->decide;
}

void gc_survey_run(struct gc_search *search, struct gc_survey *out,
                   const struct gc_network *network, unsigned options)
{
    const char *names[GC_MAX_CONDITIONS + 1];
    bool full = options & GC_SURVEY_FULL, certificates = options & GC_SURVEY_CERTIFICATES;
    gc_sufficient_condition_names(names);
    *out = (struct gc_survey){.findings = gc_allocate(GC_MAX_CONDITIONS, sizeof *out->findings)};
    search->sharing = true;
    search->unexplained = !certificates;
    for (const char **name = names; *name; name++) {
        struct gc_finding *finding = &out->findings[out->count];
        const struct gc_condition *fitting = gc_condition_find(*name, network, &finding->why);
        const struct gc_condition *row = fitting ? fitting : gc_condition_named(*name);
        if (!has_row(row, network, full)) {
            if (fitting)
                gc_join(&out->left_out, ", ", *name);
            continue;
        }
        finding->certificate = (struct gc_certificate){*network, {row}};
        gc_add_own_delays(&finding->certificate.claim);
        if (fitting && row->decide && !full && !find_source(out, row) &&
            gc_state_length(network) + network->W.rows > FULL_ORDER) {
            finding->verdict = GC_UNDECIDED;
            gc_say(&finding->why, "a full matrix of this size is tried only with --full");
        } else if (fitting) {
            settle(search, out, finding, certificates);
        }
        out->count++;
    }
}

void gc_survey_clear(struct gc_survey *survey)
{
    for (size_t k = 0; k < survey->count; k++) {
        gc_claim_clear(&survey->findings[k].certificate.claim);
        gc_proof_clear(&survey->findings[k].certificate.proof);
    }
    free(survey->findings);
}

const struct gc_finding *gc_survey_strongest(const struct gc_survey *survey)
{
    const struct gc_finding *best = NULL;
    unsigned best_tags = 0;
    for (size_t k = 0; k < survey->count; k++) {
        const struct gc_finding *f = &survey->findings[k];
        unsigned tags = gc_tags_closure(f->certificate.claim.condition->tags);
        if (f->verdict == GC_PROVED && tags != best_tags && (tags & best_tags) == best_tags) {
            best = f;
            best_tags = tags;
        }
    }
    return best;
}
