#include "certify/commands/command.h"

enum { WEIGHTS };

static const struct gc_option options[] = {
    [WEIGHTS] = {"weights", "FILE",
                 "for gates: WEIGHTS, whatever the file holds, with the network described by the "
                 "options and their defaults alone"},
    {0},
};

/* Without `weights`, the certificate may be about any network. */
static int verify(const struct gc_call *call, const char *certificate, const char *weights)
{
    GC_SCOPED(gammacert) handle = {0}, network = {0};
    if (!gc_start_timer(call, 0, &handle.why))
        return gc_report(call, &handle);
    if (weights && !gammacert_read_weights(&network, weights, &call->options))
        return gc_report(call, &network);
    if ((!call->own[WEIGHTS] || gc_check_nothing_inherited(&network, &handle.why)) &&
        gammacert_read_certificate(&handle, certificate)) {
        if (weights)
            gc_name_source(&handle, &network);
        gammacert_verify(&handle, weights ? &network : NULL, &call->options);
    }
    return gc_report(call, &handle);
}

static int verify_input(const struct gc_call *call)
{
    return call->out_dir ? verify(call, call->saved, call->file) : verify(call, call->file, NULL);
}

static int run(struct gc_call *call)
{
    char *const *files = call->operands;
    if (call->own[WEIGHTS] && (call->out_dir || call->operand_count > 1))
        return gc_report_error(call, "--weights goes with one certificate, and excludes --out-dir");
    if (call->own[WEIGHTS])
        return verify(call, files[0], call->own[WEIGHTS]);
    if (call->out_dir)
        return gc_run_batch(call, verify_input);
    if (call->operand_count == 2 && !gc_is_own_file(files[1], "certificate"))
        return verify(call, files[0], files[1]);
    if (call->groups_used & GC_NETWORK_OPTIONS)
        return gc_report_error(
            call, "the options that describe a network need CERT WEIGHTS, or --out-dir");
    return call->operand_count > 1 ? gc_run_batch(call, verify_input) : verify_input(call);
}

const struct gc_command gc_verify_command = {
    "verify",
    "CERT [WEIGHTS] | CERT... | WEIGHTS... --out-dir DIR",
    "check a certificate, and that it answers your question",
    "Checks a certificate exactly. With WEIGHTS it must be about that very network, and by "
    "default\n"
    "prove it stable; options left out take their defaults, never the certificate's values.\n"
    "--condition, --require, --rate and --tolerance name the least that it must prove. Several\n"
    "certificates are checked each on its own. With --out-dir, each input is checked against the\n"
    "certificate that certify left there.\n",
    "  gammacert verify net.cert\n"
    "  gammacert verify net.cert weights.csv --activation tanh --require "
    "globally-exponentially-stable\n"
    "  gammacert verify runs/*/weights.npy --out-dir certificates\n",
    1,
    SIZE_MAX,
    GC_NETWORK_OPTIONS | GC_CONDITION_OPTIONS | GC_TOLERANCE_OPTIONS | GC_AUDIT_OPTIONS |
        GC_REQUIRE_OPTION | GC_INPUT_OPTION | GC_DELAY_OPTIONS | GC_LIMIT_OPTIONS |
        GC_OUT_DIR_OPTION | GC_JOBS_OPTION | GC_JSON_OPTION,
    options,
    run,
};
