/* Verdicts for people and for programs. */
#include "certify/commands/command.h"

#include "certify/search/instability/instability.h"

#include <math.h>
#include <string.h>

enum { NAMED_NEURONS = 24, LISTED_NUMBERS = 32 };

void gc_list_neurons(struct gc_reason *text, const struct gc_network *network,
                     const struct gc_indices *neurons)
{
    size_t p = 0;
    for (; p < neurons->n && p < NAMED_NEURONS && strlen(text->text) < 600; p++)
        gc_append(text, "%s%.200s", p ? ", " : "", gc_neuron_name(network, neurons->at[p]).text);
    if (p < neurons->n)
        gc_append(text, " and %zu more", neurons->n - p);
}

static void print_blame(const struct gc_certificate *certificate)
{
    GC_SCOPED(gc_indices) blamed = {0};
    struct gc_reason names = {""};
    const struct gc_test *test = gc_certificate_tested(certificate)->test;
    gc_blamed_neurons(&blamed, certificate);
    gc_list_neurons(&names, &certificate->network, &blamed);
    if (blamed.n > 0)
        gc_print_line("blame", "%zu of %zu neurons %s: %s", blamed.n, certificate->network.W.rows,
                      certificate->claim.condition->needed_for ? "make it unstable"
                      : test == &gc_diagonal_test              ? "alone rule out every Γ"
                                                               : "carry the refutation",
                      names.text);
}

struct gc_reason gc_list_multiplier(const struct gammacert *handle)
{
    GC_SCOPED(gc_vector) gamma = {0};
    struct gc_reason list = {""};
    gc_short_multiplier(&gamma, handle);
    for (size_t i = 0; i < gamma.n; i++)
        gc_join(&list, ", ", gc_number_brief(&gamma.at[i]).text);
    return list;
}

static void print_multiplier(const struct gammacert *handle)
{
    struct gc_reason list = gc_list_multiplier(handle);
    bool of_rows = gc_numbers(&handle->certificate.proof.parts, "multiplier")->n > 0;
    if (handle->margin > 0 && isfinite(handle->margin))
        gc_print_line(
            "margin",
            "about %.2g (an estimate: the least eigenvalue of sym(ΓB), scaled to a unit diagonal)",
            handle->margin);
    if (*list.text)
        gc_print_line("multiplier", "%s = %s", of_rows ? "ξ" : "Γ", list.text);
}

static struct gc_reason list_numbers(const struct gc_vector *v)
{
    struct gc_reason list = {""};
    for (size_t i = 0; i < v->n; i++)
        gc_join(&list, ",", gc_number_brief(&v->at[i]).text);
    return list;
}

/* After a refutation: how to see the failure, or how to ask about the network itself. */
static void print_next_step(const struct gammacert *handle)
{
    const struct gc_certificate *certificate = &handle->certificate;
    GC_SCOPED(gc_vector) input = {0}, start = {0};
    struct gc_reason unused;
    bool offered = gc_failing_input(&input, &start, certificate);
    /* For a layer, --input would be its own input, and not this constant term. */
    if (offered && !handle->layer.name && input.n + start.n <= LISTED_NUMBERS)
        gc_print_line("see it", "with `simulate --input=%s --start=%s%s`",
                      list_numbers(&input).text, list_numbers(&start).text,
                      certificate->network.model == GC_DELAYED_FIELD ? " --delay=0" : "");
    else if (offered)
        gc_print_line("see it",
                      "`simulate` on the certificate uses such an input; --json lists it");
    else if (!certificate->claim.condition->needed_for &&
             gc_condition_find("stability", &certificate->network, &unused))
        gc_print_line("next",
                      "`gammacert decide` judges the network itself, with a proof either way");
}

static void print_layer(const struct gammacert *handle)
{
    const struct gc_claim *claim = &handle->certificate.claim;
    bool for_some_input =
        handle->verdict == GC_REFUTED && claim->condition->needed_for && gc_input(claim)->n == 0;
    gc_print_line("layer", "%s; this is about that layer alone%s", handle->layer.name,
                  for_some_input ? ", and its input weights may not reach the bad input" : "");
}

static void print_findings(const struct gammacert *handle)
{
    json_auto_t *enclosed =
        gc_is_settled(handle->verdict) ? gc_equilibria_json(&handle->certificate) : NULL;
    const char *known = json_string_value(json_object_get(handle->known, "known"));
    if (known)
        gc_print_line("known", "%s", known);
    gc_print_equilibria(enclosed ? enclosed : json_object_get(handle->known, "equilibria"),
                        json_object_get(handle->known, "unproved_equilibria"));
}

/* The theorem, what was read, and the multiplier or the blame. */
static void print_result(const struct gammacert *handle)
{
    const char *verdict = gc_verdict_name(handle->verdict);
    if (handle->verdict == GC_ERROR) {
        fprintf(stderr, "%s: %s\n", verdict, handle->why.text);
        return;
    }
    struct gc_theorem theorem = {.headline = handle->why};
    const struct gc_certificate *certificate = &handle->certificate;
    if (gc_is_settled(handle->verdict))
        gc_theorem_state(&theorem, certificate);
    printf("%s: %s\n", verdict, theorem.headline.text);
    if (!gc_is_settled(handle->verdict) && certificate->claim.condition)
        gc_print_line("claim", "%s, for %s", gc_claim_name(&certificate->claim).text,
                      gc_network_phrase(&certificate->network).text);
    if (handle->description)
        gc_print_line("read", "%s", handle->description);
    if (handle->layer.name)
        print_layer(handle);
    if (handle->compared)
        gc_print_line("compared",
                      "the certificate is about the network of your weights and options");
    gc_theorem_print(stdout, &theorem);
    if (handle->verdict == GC_PROVED)
        print_multiplier(handle);
    if (handle->verdict == GC_REFUTED) {
        print_blame(certificate);
        print_next_step(handle);
    }
    print_findings(handle);
}

void gc_name_source(struct gammacert *checked, const struct gammacert *network)
{
    checked->description = gc_copy_text(network->description);
    checked->layer.name = network->layer.name ? gc_copy_text(network->layer.name) : NULL;
}

void gc_save_result(struct gammacert *handle, const char *path)
{
    if (path && handle->verified && !gammacert_write_certificate(handle, path)) {
        handle->verdict = GC_ERROR;
        handle->verified = false;
    }
}

void gc_print_verdict(const struct gc_call *call, const struct gammacert *handle)
{
    if (handle->verified && gc_is_standard_output(call->saved))
        return;
    if (call->json)
        gc_json_print(stdout, gc_result_json(handle, call->file, call->saved));
    if (!call->json || (handle->verdict == GC_ERROR && !call->worker))
        print_result(handle);
    if (!call->json && call->saved && handle->verified)
        gc_print_line("saved", "%s", call->saved);
}
