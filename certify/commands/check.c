/* Someone's multiplier: the verdict and, where it fails, what might have been meant. */
#include "certify/commands/command.h"

enum { GAMMA };
enum { SHOWN_ENTRIES = 12 };

static const struct gc_option options[] = {
    [GAMMA] = {"gamma", "VECTOR",
               "the claimed multiplier: a list, a vector file or a diagonal matrix"},
    {0},
};

struct advice {
    bool fits_transpose;
    enum gc_verdict other; /* of the search for any multiplier */
    struct gc_reason found;
};

static void describe_other(struct advice *advice, const struct gc_certificate *certificate)
{
    struct gc_vector gamma = {0};
    struct gc_indices blamed = {0};
    struct gc_reason claim = gc_claim_name(&certificate->claim);
    gc_short_multiplier(&gamma, &(struct gammacert){*certificate, .verdict = advice->other});
    if (advice->other == GC_PROVED) {
        gc_say(&advice->found,
               "another multiplier works, so %s holds; `gammacert certify` finds it%s", claim.text,
               gamma.n ? ": " : "");
        for (size_t i = 0; i < gamma.n; i++)
            gc_say(&advice->found, "%s%s%s", advice->found.text, i ? ", " : "",
                   gc_number_brief(&gamma.at[i]).text);
    } else if (advice->other == GC_REFUTED) {
        gc_blamed_neurons(&blamed, certificate);
        gc_say(&advice->found, "none exists: %s fails%s", claim.text,
               blamed.n ? ", because of the neurons " : "");
        gc_list_neurons(&advice->found, &certificate->network, &blamed);
    } else {
        gc_say(&advice->found, "a quick search did not settle whether another multiplier works; "
                               "`gammacert certify` searches in full");
    }
    gc_vector_clear(&gamma);
    gc_indices_clear(&blamed);
}

/* Large components get only the cheap tries, so that a false claim takes no longer than a true one.
 */
static void advise(struct advice *advice, const struct gammacert *handle,
                   const struct gc_call *call)
{
    const struct gc_certificate *given = &handle->certificate;
    const struct gc_vector *gamma = gc_numbers(&given->proof.parts, "multiplier");
    struct gc_search search = {0};
    struct gc_certificate other = {given->network, {given->claim.condition}}; /* borrowed */
    gc_parts_copy(&other.claim.parts, &given->claim.parts);
    gc_request_search(&search, &call->options, &search.why);
    search.max_order = GC_QUICK_ORDER;
    search.unexplained = given->network.W.rows > GC_QUICK_ORDER;
    if (gamma->n > 0) {
        gc_matrix_transpose(&other.network.W, &given->network.W);
        advice->fits_transpose = gc_given_passes(&search, &other, gamma);
        gc_matrix_clear(&other.network.W);
        other.network.W = given->network.W;
    }
    advice->other = gc_prove(&search, &other);
    describe_other(advice, &other);
    gc_proof_clear(&other.proof);
    gc_claim_clear(&other.claim);
    gc_search_clear(&search);
}

static struct gc_reason row_name(const struct gc_network *network, size_t row)
{
    struct gc_reason name = gc_neuron_name(network, row % network->W.rows);
    gc_say(&name, "%s%s", name.text, row < network->W.rows ? "" : "'");
    return name;
}

static void print_advice(const struct advice *advice, const struct gc_certificate *certificate)
{
    const struct gc_matrix *V = &certificate->proof.V;
    struct gc_reason v = {""};
    for (size_t k = 0; k < V->nonzeros && V->nonzeros <= SHOWN_ENTRIES; k++)
        gc_say(&v, "%s%sv[%.12s] = %s", v.text, k ? ", " : "",
               row_name(&certificate->network, V->index[k]).text,
               gc_number_brief(&V->value[k]).text);
    if (V->nonzeros > SHOWN_ENTRIES)
        gc_print_line("vector", "v has %zu nonzero entries; -o and --json give them", V->nonzeros);
    else if (V->nonzeros > 0)
        gc_print_line("vector", "%s%s", v.text,
                      V->nonzeros < V->columns ? ", and 0 elsewhere" : "");
    gc_print_line("convention", "%s",
                  advice->fits_transpose
                      ? "this multiplier is a proof for the transpose of W; was --transpose meant?"
                      : "it does not fit the other convention (rows as sources) either");
    gc_print_line("instead", "%s", advice->found.text);
}

static json_t *advice_json(const struct advice *advice, const struct gammacert *handle,
                           const struct gc_call *call)
{
    const struct gc_matrix *V = &handle->certificate.proof.V;
    json_t *result = gc_result_json(handle, call->operands[0], call->output);
    if (V->rows > 0)
        json_object_set_new(result, "vector", json_array());
    for (size_t j = 0; V->rows > 0 && j < V->columns; j++)
        json_array_append_new(json_object_get(result, "vector"),
                              gc_json_number(gc_matrix_entry(V, 0, j)));
    json_object_set_new(result, "fits_transpose", json_boolean(advice->fits_transpose));
    json_object_set_new(result, "any_multiplier", json_string(gc_verdict_name(advice->other)));
    json_object_set_new(result, "advice", json_string(advice->found.text));
    return result;
}

static int run(struct gc_call *call)
{
    struct gammacert handle = {0};
    struct advice advice = {0};
    const char *input = call->operands[0];
    if (!call->own[GAMMA])
        gc_fail(&handle.why, "check needs the claimed multiplier, as --gamma VECTOR");
    else if (gc_start_timer(call, input, 0, &handle.why) &&
             gammacert_read_weights(&handle, input, &call->options))
        gammacert_check(&handle, call->own[GAMMA], &call->options);
    gc_end_work();
    gc_save_result(&handle, call->output);
    bool advised = handle.verdict == GC_REJECTED && !gc_is_standard_output(call->output);
    if (advised)
        advise(&advice, &handle, call);
    gc_end_work();
    if (advised && call->json)
        gc_json_print(stdout, advice_json(&advice, &handle, call));
    else
        gc_report(call, &handle, input, call->output);
    if (advised && !call->json)
        print_advice(&advice, &handle.certificate);
    int exit_code = gc_verdict_exit_code(handle.verdict);
    gc_handle_clear(&handle);
    return exit_code;
}

const struct gc_command gc_check_command = {
    "check",
    "WEIGHTS --gamma VECTOR",
    "judge someone's Γ: is it a proof?",
    "Decides exactly whether the given multiplier proves the condition. If it does not, the "
    "result\n"
    "is rejected, with the offending entry or a vector v with v'Mv <= 0, which -o saves.\n",
    "  gammacert check weights.csv --gamma 1,4,4 -o claim.cert\n"
    "  gammacert check weights.csv --gamma xi.txt --condition D1\n",
    1,
    1,
    GC_NETWORK_OPTIONS | GC_CONDITION_OPTIONS | GC_SEARCH_OPTIONS | GC_LIMIT_OPTIONS |
        GC_OUTPUT_OPTION | GC_JSON_OPTION,
    options,
    run,
};
