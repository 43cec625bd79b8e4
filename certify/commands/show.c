#include "certify/commands/command.h"
#include "formats/write/number.h"

enum { GAMMA };

static const struct gc_option options[] = {
    [GAMMA] = {"gamma", NULL, "print one multiplier for the whole matrix, an entry a line"},
    {0},
};

static bool print_multiplier(const struct gc_call *call, struct gammacert *handle)
{
    struct gc_vector gamma = {0};
    struct gc_number_text entry;
    bool ok = gc_whole_multiplier(&gamma, &handle->certificate, &call->options, &handle->why);
    gc_end_work();
    json_t *list = json_array(), *result = gc_result_json(handle, call->operands[0], NULL);
    for (size_t i = 0; ok && i < gamma.n; i++) {
        if (call->json)
            json_array_append_new(list, gc_json_number(&gamma.at[i]));
        else if (gc_number_format(&entry, &gamma.at[i]))
            puts(entry.text);
        else
            ok = gc_fail(&handle->why, "entry %zu of Γ is past the size limit of numbers", i + 1);
    }
    json_object_set_new(result, "gamma", list);
    if (ok && call->json)
        gc_json_print(stdout, json_incref(result));
    json_decref(result);
    gc_vector_clear(&gamma);
    return ok;
}

static int run(struct gc_call *call)
{
    struct gammacert handle = {0};
    const char *input = call->operands[0];
    if (gc_start_timer(call, input, 0, &handle.why) && gammacert_read_certificate(&handle, input))
        gammacert_verify(&handle, NULL, &call->options);
    int exit_code;
    if (call->own[GAMMA] && handle.verdict == GC_REFUTED) {
        gc_fail(&handle.why, "%s is a refutation, so it has no Γ", input);
        exit_code = gc_report_error(call, &handle.why);
    } else if (call->own[GAMMA] && handle.verdict == GC_PROVED) {
        exit_code = print_multiplier(call, &handle) ? gc_verdict_exit_code(GC_PROVED)
                                                    : gc_report_error(call, &handle.why);
    } else {
        exit_code = gc_report(call, &handle, input, NULL);
    }
    gc_handle_clear(&handle);
    return exit_code;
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
