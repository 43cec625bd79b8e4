/* The library's answer to "is this network stable?". */
#include "certify/handle.h"

enum gammacert_verdict gammacert_decide(struct gammacert *handle,
                                        const struct gammacert_options *options)
{
    GC_SCOPED(gc_search) search = {0};
    struct gammacert_options all = gc_with_file_options(handle, options);
    struct gc_certificate *certificate = &handle->certificate;
    unsigned tags = 0;
    if (!gc_begin_question(handle, &search, &all) ||
        !gc_request_tags(&tags, all.require, &handle->why) ||
        !gc_request_parts(&certificate->claim.parts, &certificate->network, &all, &handle->why))
        return gc_conclude(handle, GC_ERROR, false);
    enum gc_verdict verdict = gc_decide(&search, certificate, tags);
    handle->why = search.why;
    return gc_conclude(handle, verdict, false);
}
