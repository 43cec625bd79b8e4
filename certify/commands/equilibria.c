/* `equilibria`: those of one input, each proved stable or unstable. */
#include "certify/commands/command.h"

enum { START };

static const struct gc_option own_options[] = {
    [START] = {"start", "VECTOR", "also search from this state; for an LSTM, h and then c"},
    {0},
};

static int run(struct gc_call *call)
{
    GC_SCOPED(gammacert) handle = {0};
    if (gc_start_timer(call, 0, &handle.why) &&
        gammacert_read_weights(&handle, call->file, &call->options))
        gammacert_equilibria(&handle, call->own[START], &call->options);
    gc_end_work();
    gc_save_result(&handle, call->saved);
    return gc_report(call, &handle);
}

const struct gc_command gc_equilibria_command = {
    "equilibria",
    "WEIGHTS",
    "find the equilibria of one input, and prove each stable or unstable",
    "Searches for equilibria at the constant --input, encloses each exactly in a small box, and\n"
    "proves it locally stable or unstable. The list may be incomplete. Those that are seen but "
    "not\n"
    "proved are listed apart. Exit 0 means that at least one is enclosed, not that the network is\n"
    "stable; 3 means that none is.\n",
    "  gammacert equilibria weights.csv --activation tanh --input 0.5,0,-1 -o fixed.cert\n"
    "  gammacert equilibria model.safetensors --layer lstm --input 0 --json\n",
    1,
    1,
    GC_INPUT_OPTION | GC_NETWORK_OPTIONS | GC_SEARCH_OPTIONS | GC_LIMIT_OPTIONS | GC_OUTPUT_OPTION |
        GC_JSON_OPTION,
    own_options,
    run,
};
