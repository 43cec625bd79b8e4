/* Someone's multiplier: the verdict and, where it fails, what might have been meant. */
#include "certify/commands/command.h"

#include "certify/search/full/full.h"

enum { GAMMA, STORAGE };
enum { SHOWN_ENTRIES = 12 };

static const struct gc_option options[] = {
    [GAMMA] = {"gamma", "VECTOR",
               "the claimed multiplier: a list, a vector file or a diagonal matrix"},
    [STORAGE] = {"storage", "MATRIX", "the claimed P of circle, whose Λ is --gamma"},
    {0},
};

struct advice {
    bool fits_transpose, fits_doubled;
    enum gc_verdict other; /* of the search for any multiplier */
    struct gc_reason found;
};

static struct gc_reason describe_other(enum gc_verdict verdict, const struct gc_certificate *other)
{
    struct gc_reason claim = gc_claim_name(&other->claim);
    if (verdict == GC_PROVED) {
        struct gc_reason gamma =
            gc_list_multiplier(&(struct gammacert){*other, .verdict = verdict});
        return gc_words("another multiplier works, so %s holds; `gammacert certify` finds it%s%s",
                        claim.text, *gamma.text ? ": " : "", gamma.text);
    }
    if (verdict != GC_REFUTED)
        return gc_words("a quick search did not settle whether another multiplier works; "
                        "`gammacert certify` searches in full");
    GC_SCOPED(gc_indices) blamed = {0};
    gc_blamed_neurons(&blamed, other);
    struct gc_reason text = gc_words("none exists: %s fails%s", claim.text,
                                     blamed.n ? ", because of the neurons " : "");
    gc_list_neurons(&text, &other->network, &blamed);
    return text;
}

/* Whether the given P passes on the other network, with the given Lambda times a factor. */
static bool storage_passes(struct gc_search *search, struct gc_certificate *other,
                           const struct gc_proof *given, uint64_t factor)
{
    struct gc_number number = gc_number_of(false, factor, 0, 0);
    GC_SCOPED(gc_vector) lambda = {0};
    gc_vector_combine(&lambda, gc_numbers(&given->parts, "sector"), gc_number_multiply,
                      &(struct gc_vector){1, &number});
    return gc_prove_given_storage(search, other, &gc_part(&given->parts, "storage")->matrix,
                                  &lambda) == GC_PROVED;
}

/* Large components get only the cheap tries: a false claim should cost no more than a true one. */
static void advise(struct advice *advice, const struct gammacert *handle,
                   const struct gc_call *call)
{
    const struct gc_certificate *given = &handle->certificate;
    const struct gc_vector *gamma = gc_numbers(&given->proof.parts, "multiplier");
    GC_SCOPED(gc_search) search = {0};
    struct gc_certificate other = {given->network, {given->claim.condition}}; /* borrowed */
    gc_parts_copy(&other.claim.parts, &given->claim.parts);
    gc_request_search(&search, &call->options, &search.why);
    search.max_order = GC_QUICK_ORDER;
    search.unexplained = given->network.W.rows > GC_QUICK_ORDER;
    bool full = GC_IS_ONE_OF(given->claim.condition, "circle"),
         system = GC_BIT(given->network.model) & GC_LURE_SYSTEMS;
    advice->fits_doubled = full && storage_passes(&search, &other, &given->proof, 2);
    if (gamma->n > 0 || (full && !system)) {
        GC_SCOPED(gc_parts) delayed = {0};
        if (given->network.model == GC_DELAYED_FIELD) {
            gc_matrix_transpose(gc_part_matrix(&delayed, "delayed"),
                                &gc_part(&given->network.parts, "delayed")->matrix);
            other.network.parts = delayed;
        }
        gc_matrix_transpose(&other.network.W, &given->network.W);
        advice->fits_transpose = full ? storage_passes(&search, &other, &given->proof, 1)
                                      : gc_given_passes(&search, &other, gamma);
        gc_matrix_clear(&other.network.W);
        other.network = given->network;
    }
    advice->other = gc_prove(&search, &other);
    advice->found = describe_other(advice->other, &other);
    gc_proof_clear(&other.proof);
    gc_claim_clear(&other.claim);
}

static void print_counterexample(const struct gc_vector *v)
{
    struct gc_reason entries = {""};
    for (size_t k = 0; k < v->n && v->n <= SHOWN_ENTRIES; k++)
        gc_append_item(&entries, ", ", "%s", gc_number_brief(&v->at[k]).text);
    if (v->n > 0)
        gc_print_line("vector", "%s", *entries.text ? entries.text : "-o and --json give it");
}

static const char *convention(const struct advice *advice, const struct gc_certificate *certificate)
{
    if (advice->fits_doubled)
        return "twice this Λ is a proof; the term in Λ has no factor 2 here";
    if (advice->fits_transpose)
        return "this multiplier is a proof for the transpose of W; was --transpose meant?";
    if (GC_BIT(certificate->network.model) & GC_LURE_SYSTEMS)
        return "it does not pass with a factor 2 on the term in Λ either";
    return "it does not fit the other convention (rows as sources) either";
}

static void print_advice(const struct advice *advice, const struct gc_certificate *certificate)
{
    const struct gc_matrix *V = &certificate->proof.V;
    size_t n = certificate->network.W.rows;
    struct gc_reason v = {""};
    for (size_t k = 0; k < V->nonzeros && V->nonzeros <= SHOWN_ENTRIES; k++) {
        struct gc_reason row = gc_neuron_name(&certificate->network, V->index[k] % n);
        gc_append(&row, "%s", V->index[k] < n ? "" : "'");
        gc_append_item(&v, ", ", "v[%.12s] = %s", row.text, gc_number_brief(&V->value[k]).text);
    }
    if (V->rows > 1)
        gc_print_line("vector", "there are %zu vectors; -o gives them", V->rows);
    else if (V->nonzeros > SHOWN_ENTRIES)
        gc_print_line("vector", "v has %zu nonzero entries; -o and --json give them", V->nonzeros);
    else if (V->nonzeros > 0)
        gc_print_line("vector", "%s%s", v.text,
                      V->nonzeros < V->columns ? ", and 0 elsewhere" : "");
    print_counterexample(gc_numbers(&certificate->proof.parts, "counterexample"));
    gc_print_line("convention", "%s", convention(advice, certificate));
    gc_print_line("instead", "%s", advice->found.text);
}

static json_t *advice_json(const struct advice *advice, const struct gammacert *handle,
                           const struct gc_call *call)
{
    const struct gc_matrix *V = &handle->certificate.proof.V;
    json_t *result = gc_result_json(handle, call->file, call->output);
    if (V->rows == 1)
        json_object_set_new(result, "vector", json_array());
    for (size_t j = 0; V->rows == 1 && j < V->columns; j++)
        json_array_append_new(json_object_get(result, "vector"),
                              gc_json_number(gc_matrix_entry(V, 0, j)));
    const struct gc_vector *v = gc_numbers(&handle->certificate.proof.parts, "counterexample");
    if (v->n > 0)
        json_object_set_new(result, "vector", gc_json_vector(v));
    json_object_set_new(result, "fits_transpose", json_boolean(advice->fits_transpose));
    gc_json_set(result, "any_multiplier", gc_verdict_name(advice->other));
    gc_json_set(result, "advice",
                advice->fits_doubled ? convention(advice, &handle->certificate)
                                     : advice->found.text);
    return result;
}

static int run(struct gc_call *call)
{
    GC_SCOPED(gammacert) handle = {0};
    struct advice advice = {0};
    call->options.storage = call->own[STORAGE];
    if (call->options.storage && !call->options.condition)
        call->options.condition = "circle";
    if (!call->own[GAMMA])
        gc_fail(&handle.why, "check needs the claimed multiplier, as --gamma VECTOR");
    else if (gc_start_timer(call, 0, &handle.why) &&
             gammacert_read_weights(&handle, call->file, &call->options))
        gammacert_check(&handle, call->own[GAMMA], &call->options);
    gc_end_work();
    gc_save_result(&handle, call->output);
    if (handle.verdict != GC_REJECTED || gc_is_standard_output(call->output))
        return gc_report(call, &handle);
    advise(&advice, &handle, call);
    gc_end_work();
    if (call->json) {
        gc_json_print(stdout, advice_json(&advice, &handle, call));
    } else {
        gc_print_verdict(call, &handle);
        print_advice(&advice, &handle.certificate);
    }
    return gc_verdict_exit_code(GC_REJECTED);
}

const struct gc_command gc_check_command = {
    "check",
    "WEIGHTS --gamma VECTOR",
    "judge someone's Γ: is it a proof?",
    "Decides exactly whether the given multiplier proves the condition. If it does not, the "
    "result\n"
    "is rejected, with the offending entry or a vector v with v'Mv <= 0, which -o saves.\n",
    "  gammacert check weights.csv --gamma 1,4,4 -o claim.cert\n"
    "  gammacert check weights.csv --gamma xi.txt --condition D1\n"
    "  gammacert check weights.csv --model discrete --gamma lambda.txt --storage P.csv\n",
    1,
    1,
    GC_NETWORK_OPTIONS | GC_CONDITION_OPTIONS | GC_DELAY_OPTIONS | GC_SEARCH_OPTIONS |
        GC_LIMIT_OPTIONS | GC_OUTPUT_OPTION | GC_JSON_OPTION,
    options,
    run,
};
