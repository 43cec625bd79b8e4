/* `certify` and `decide`: a search for each input, and its certificate. */
#include "certify/commands/simulated.h"

#include <strings.h>

enum { SIMULATE };

static const struct gc_option own_options[] = {
    [SIMULATE] = {"simulate", NULL, "then follow some trajectories; a contradiction exits 4"},
    {0},
};

static bool decides(const struct gc_call *call)
{
    return call->command == &gc_decide_command;
}

/* Beside --simulate, an input that no claim can name is for the simulation alone. */
static struct gammacert_options claim_options(const struct gc_call *call, struct gammacert *handle)
{
    struct gammacert_options options = call->options;
    if (!options.input || !call->own[SIMULATE])
        return options;
    bool claimable = strcasecmp(options.input, "random") != 0 &&
                     (decides(call) || gc_request_claim(handle, &options, &handle->why));
    options.input = claimable ? options.input : NULL;
    return options;
}

/* Whether the stored certificate settles the very claim that a search of this network would. */
static bool still_answers(struct gammacert *stored, struct gammacert *network,
                          const struct gc_call *call, struct gammacert_options options)
{
    if (!gc_is_own_file(call->saved, "certificate") ||
        !(decides(call) || gc_request_claim(network, &options, &network->why)) ||
        !gammacert_read_certificate(stored, call->saved))
        return false;
    /* As in the search, options change what a network file says, and need not repeat it. */
    struct gammacert asked = *network; /* borrowed */
    asked.inherited = NULL;
    options.condition = decides(call) ? "stability" : network->certificate.claim.condition->name;
    gammacert_verify(stored, &asked, &options);
    return gc_is_settled(stored->verdict);
}

static int report_reuse(const struct gc_call *call, const struct gammacert *stored)
{
    gc_end_work();
    json_t *result = gc_result_json(stored, call->file, call->saved);
    json_object_set_new(result, "reused", json_true());
    gc_json_print(stdout, result);
    return gc_verdict_exit_code(stored->verdict);
}

static int report(const struct gc_call *call, const struct gammacert *handle, const double *q)
{
    GC_SCOPED(gc_simulation) simulation = {0};
    struct gc_reason why;
    gc_end_work();
    if (!call->own[SIMULATE] || handle->verdict == GC_ERROR)
        return gc_report(call, handle);
    if (gc_simulate_verdict(&simulation, call, handle, q, &why))
        return gc_report_simulation(call, handle, &simulation,
                                    handle->verified && gc_is_standard_output(call->saved));
    fprintf(stderr, "not simulated: %s\n", why.text);
    return gc_report(call, handle);
}

static int certify(const struct gc_call *call)
{
    GC_SCOPED(gammacert) handle = {0}, stored = {0};
    GC_FREED double *q = NULL;
    if (!gc_start_timer(call, 0, &handle.why) ||
        !gammacert_read_weights(&handle, call->file, &call->options) ||
        (call->own[SIMULATE] &&
         !gc_read_constant_term(&q, call, GC_DEFAULT_SEED, &handle, &handle.why)))
        return gc_report(call, &handle);
    struct gammacert_options options = claim_options(call, &handle);
    if (call->out_dir && still_answers(&stored, &handle, call, options)) {
        gc_name_source(&stored, &handle);
        return call->own[SIMULATE] ? report(call, &stored, q) : report_reuse(call, &stored);
    }
    gc_handle_clear(&stored); /* the search may need the room */
    if (!call->out_dir || gc_output_possible(call->saved, &handle.why))
        (decides(call) ? gammacert_decide : gammacert_certify)(&handle, &options);
    gc_end_work();
    gc_save_result(&handle, call->saved);
    return report(call, &handle, q);
}

static int run(struct gc_call *call)
{
    struct gc_reason why;
    if (call->own[SIMULATE] && !gc_can_simulate(&why))
        return gc_report_error(call, why.text);
    if (call->operand_count == 1 && !call->out_dir)
        return certify(call);
    if (call->output)
        return gc_report_error(
            call, "-o names the certificate of one input; for several, use --out-dir instead");
    /* Bad options are refused once, and even if nothing is searched. */
    struct gc_search search = {0};
    bool ok = gc_request_search(&search, &call->options, &why) &&
              (!call->out_dir || gc_make_folder(call->out_dir, &why));
    return ok ? gc_run_batch(call, certify) : gc_report_error(call, why.text);
}

const struct gc_command gc_certify_command = {
    "certify",
    "WEIGHTS...",
    "prove or refute a condition, and write a certificate",
    "Searches for a proof or a refutation of a stability condition, and checks it exactly.\n"
    "Without -o or --out-dir it writes no file. With several inputs or --out-dir it prints a line\n"
    "for each, keeps stored certificates that still verify, and exits 0 only if all are proved.\n",
    "  gammacert certify weights.csv --activation tanh --gain 0.9 -o net.cert\n"
    "  gammacert certify weights.npy --rate 0.1 --tolerance 1%\n"
    "  gammacert certify reservoir.npz --key W --model discrete --leak 0.3 --json\n"
    "  gammacert certify runs/*/weights.npy --out-dir certificates --jobs 4\n",
    1,
    SIZE_MAX,
    GC_INPUT_OPTION | GC_DELAY_OPTIONS | GC_NETWORK_OPTIONS | GC_CONDITION_OPTIONS |
        GC_TOLERANCE_OPTIONS | GC_SEARCH_OPTIONS | GC_LIMIT_OPTIONS | GC_OUTPUT_OPTION |
        GC_OUT_DIR_OPTION | GC_JOBS_OPTION | GC_JSON_OPTION,
    own_options,
    run,
};

const struct gc_command gc_decide_command = {
    "decide",
    "WEIGHTS...",
    "is this network stable? with a proof either way",
    "Stable means one equilibrium that attracts every state: for every constant input, or with\n"
    "--input for that one. It tries the tests of both kinds, cheapest first, and checks the proof\n"
    "exactly. Exit 0 is stable, 1 is not stable, and 3 is neither, with what is known.\n"
    "Several inputs, -o and --out-dir work as for certify.\n",
    "  gammacert decide weights.csv --activation tanh --gain 0.9 -o net.cert\n"
    "  gammacert decide weights.csv --activation tanh --input 0.5,0,-1\n"
    "  gammacert decide reservoir.npy --model discrete --activation tanh --require echo-state\n"
    "  gammacert decide plant.npz --model lure --activation sat --json\n",
    1,
    SIZE_MAX,
    GC_INPUT_OPTION | GC_DELAY_OPTIONS | GC_REQUIRE_OPTION | GC_NETWORK_OPTIONS |
        GC_SEARCH_OPTIONS | GC_LIMIT_OPTIONS | GC_OUTPUT_OPTION | GC_OUT_DIR_OPTION |
        GC_JOBS_OPTION | GC_JSON_OPTION,
    own_options,
    run,
};
