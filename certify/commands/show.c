#include "certify/commands/command.h"
#include "formats/write/number.h"

enum { GAMMA };

static const struct gc_option options[] = {
    [GAMMA] = {"gamma", NULL, "print one multiplier for the whole matrix, an entry a line"},
    {0},
};

static bool print_multiplier(const struct gc_call *call, struct gammacert *handle)
{
    GC_SCOPED(gc_vector) gamma = {0};
    struct gc_number_text entry;
    if (!gc_whole_multiplier(&gamma, &handle->certificate, &call->options, &handle->why))
        return false;
    gc_end_work();
    if (call->json) {
        json_t *result = gc_result_json(handle, call->file, NULL);
        json_object_set_new(result, "gamma", gc_json_vector(&gamma));
        gc_json_print(stdout, result);
    }
    for (size_t i = 0; !call->json && i < gamma.n; i++) {
        if (!gc_number_format(&entry, &gamma.at[i]))
            return gc_fail(&handle->why, "entry %zu of Γ is past the size limit of numbers", i + 1);
        puts(entry.text);
    }
    return true;
}

static int run(struct gc_call *call)
{
    GC_SCOPED(gammacert) handle = {0};
    gc_load_verified(&handle, call);
    if (!call->own[GAMMA] || !gc_is_settled(handle.verdict))
        return gc_report(call, &handle);
    if (handle.verdict == GC_REFUTED)
        return gc_report_error(call,
                               gc_words("%s is a refutation, so it has no Γ", call->file).text);
    return print_multiplier(call, &handle) ? gc_verdict_exit_code(GC_PROVED)
                                           : gc_report_error(call, handle.why.text);
}

const struct gc_command gc_show_command = {
    "show",
    "CERT",
    "state a certificate's theorem, or print its Γ",
    "Verifies a certificate and states its theorem in words, with the exit code of its verdict.\n",
    "  gammacert show net.cert\n"
    "  gammacert show net.cert --gamma > gamma.txt\n",
    1,
    1,
    GC_LIMIT_OPTIONS | GC_JSON_OPTION,
    options,
    run,
};
