#include "certify/commands/command.h"

static int run(struct gc_call *call)
{
    struct gammacert handle = {0}, network = {0};
    const char *input = call->operands[0],
               *weights = call->operand_count > 1 ? call->operands[1] : NULL;
    bool ok = gc_start_timer(call, input, 0, &handle.why);
    if (ok && !weights && (call->groups_used & GC_NETWORK_OPTIONS))
        ok = gc_fail(&handle.why, "the options that describe a network need WEIGHTS to describe");
    if (ok && weights && !gammacert_read_weights(&network, weights, &call->options))
        ok = gc_fail(&handle.why, "%s", network.why.text);
    if (ok && gammacert_read_certificate(&handle, input)) {
        handle.description = weights ? gc_copy_text(network.description) : NULL;
        gammacert_verify(&handle, weights ? &network : NULL, &call->options);
    }
    int exit_code = gc_report(call, &handle, input, NULL);
    gc_handle_clear(&handle);
    gc_handle_clear(&network);
    return exit_code;
}

const struct gc_command gc_verify_command = {
    "verify",
    "CERT [WEIGHTS]",
    "check a certificate, and that it answers your question",
    "Checks a certificate exactly. With WEIGHTS it must be about that very network; options left\n"
    "out take their defaults, never the certificate's values. --condition, --require, --rate and\n"
    "--tolerance name the least that it must prove.\n",
    "  gammacert verify net.cert\n"
    "  gammacert verify net.cert weights.csv --activation tanh --require "
    "globally-exponentially-stable\n",
    1,
    2,
    GC_NETWORK_OPTIONS | GC_CONDITION_OPTIONS | GC_TOLERANCE_OPTIONS | GC_AUDIT_OPTIONS |
        GC_LIMIT_OPTIONS | GC_JSON_OPTION,
    .run = run,
};
