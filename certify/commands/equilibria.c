/* `equilibria`, and the table that any verdict with equilibria has. */
#include "certify/commands/command.h"

enum { START };
enum { SHOWN_ROWS = 12, SHOWN_ENTRIES = 4 };

static const struct gc_option own_options[] = {
    [START] = {"start", "VECTOR", "also search from this state; for an LSTM, h and then c"},
    {0},
};

static struct gc_reason brief_state(const json_t *equilibrium)
{
    const json_t *state = json_object_get(equilibrium, "state");
    struct gc_reason text = {""};
    for (size_t i = 0; i < json_array_size(state) && i < SHOWN_ENTRIES; i++)
        gc_append_item(&text, ", ", "%.6g", json_real_value(json_array_get(state, i)));
    return gc_words("(%s%s)", text.text, json_array_size(state) > SHOWN_ENTRIES ? ", ..." : "");
}

static const char *text_of(const json_t *equilibrium, const char *name)
{
    return json_string_value(json_object_get(equilibrium, name));
}

void gc_print_equilibria(const json_t *proved, const json_t *unproved)
{
    size_t count = json_array_size(proved);
    for (size_t k = 0; k < count && k < SHOWN_ROWS; k++) {
        const json_t *row = json_array_get(proved, k);
        gc_print_line(k ? "" : "enclosed", "%-8s near %s", text_of(row, "stability"),
                      brief_state(row).text);
    }
    if (count > SHOWN_ROWS)
        gc_print_line("", "and %zu more, which --json lists", count - SHOWN_ROWS);
    for (size_t k = 0; k < json_array_size(unproved); k++) {
        const json_t *row = json_array_get(unproved, k);
        gc_print_line(k ? "" : "unproved", "near %s: %s", brief_state(row).text,
                      text_of(row, "reason"));
    }
}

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
