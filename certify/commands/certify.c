#include "certify/commands/command.h"

static int run(struct gc_call *call)
{
    struct gammacert handle = {0};
    const char *input = call->operands[0];
    if (gc_start_timer(call, input, 0, &handle.why) &&
        gammacert_read_weights(&handle, input, &call->options))
        gammacert_certify(&handle, &call->options);
    gc_end_work();
    gc_save_result(&handle, call->output);
    int exit_code = gc_report(call, &handle, input, call->output);
    gc_handle_clear(&handle);
    return exit_code;
}

const struct gc_command gc_certify_command = {
    "certify",
    "WEIGHTS",
    "prove or refute a condition, and write a certificate",
    "Searches for a proof or a refutation of a stability condition, and checks it exactly.\n"
    "Without -o it writes no file.\n",
    "  gammacert certify weights.csv --activation tanh --gain 0.9 -o net.cert\n"
    "  gammacert certify weights.npy --rate 0.1 --tolerance 1%\n"
    "  gammacert certify reservoir.npz --key W --model discrete --leak 0.3 --json\n",
    1,
    1,
    GC_NETWORK_OPTIONS | GC_CONDITION_OPTIONS | GC_TOLERANCE_OPTIONS | GC_SEARCH_OPTIONS |
        GC_LIMIT_OPTIONS | GC_OUTPUT_OPTION | GC_JSON_OPTION,
    .run = run,
};
