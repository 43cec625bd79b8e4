/* The equilibria of one input, in the library. */
#include "certify/handle.h"

#include "certify/search/equilibria/equilibria.h"
#include "verify/claim_equilibria.h"

static bool request_list(struct gammacert *handle, struct gc_vector *first, const char *start,
                         const struct gammacert_options *options)
{
    struct gc_certificate *certificate = &handle->certificate;
    const struct gc_network *network = &certificate->network;
    struct gc_reason *why = &handle->why;
    if (!gc_has_system(network, why))
        return false;
    certificate->claim.condition = gc_condition_named("equilibria");
    return gc_request_input(&certificate->claim.parts, handle, options, why) &&
           gc_claim_validate(certificate, why) &&
           (!start || gc_read_option_vector(first, "start", start, gc_state_length(network),
                                            network, options, why));
}

enum gammacert_verdict gammacert_equilibria(struct gammacert *handle, const char *start,
                                            const struct gammacert_options *options)
{
    GC_SCOPED(gc_search) search = {0};
    GC_SCOPED(gc_vector) first = {0};
    GC_SCOPED(gc_unproved) unproved = {0};
    struct gammacert_options all = gc_with_file_options(handle, options);
    if (!gc_begin_question(handle, &search, &all) || !request_list(handle, &first, start, &all))
        return gc_conclude(handle, GC_ERROR, false);
    enum gc_verdict verdict = gc_prove_equilibria(&search, &handle->certificate, &first, &unproved);
    handle->why = search.why;
    handle->known =
        json_pack("{s:o*, s:s*}", "unproved_equilibria", gc_unproved_json(&unproved), "known",
                  unproved.cut_short && verdict == GC_PROVED
                      ? "the search stopped at its limit, before it had tried all its starts"
                      : NULL);
    return gc_conclude(handle, verdict, false);
}
