/* What a verified certificate shows, in the user's terms: a multiplier, or the neurons to blame. */
#include "certify/handle.h"

#include "certify/search/given/given.h"
#include "certify/search/instability/instability.h"
#include "certify/search/pencil/interval_matrix.h"

#include <math.h>

enum { SHORT_MULTIPLIER = 12, LISTED_NEURONS = 10000 };

struct gc_reason gc_neuron_name(const struct gc_network *network, size_t i)
{
    return network->label_count > 0 ? gc_words("%s", network->labels[i]) : gc_words("%zu", i + 1);
}

struct gc_reason gc_network_phrase(const struct gc_network *network)
{
    return gc_words("this %s network of %zu neuron%s, in %s", gc_model_names[network->model],
                    network->W.rows, network->W.rows == 1 ? "" : "s",
                    gc_model_time(network->model));
}

void gc_blamed_neurons(struct gc_indices *out, const struct gc_certificate *certificate)
{
    if (certificate->claim.condition->needed_for) {
        if (gc_input(&certificate->claim)->n == 0)
            gc_unstable_neurons(out, certificate);
        return;
    }
    const struct gc_proof *proof = &certificate->proof;
    const struct gc_vector *farkas = gc_numbers(&proof->parts, "multiplier");
    const struct gc_indices *cycle = &gc_part(&proof->parts, "cycle")->neurons;
    size_t n = certificate->network.W.rows; /* rows i and n + i of a doubled B are neuron i */
    GC_FREED bool *blamed = gc_allocate(n, sizeof *blamed);
    for (size_t k = 0; k < proof->V.nonzeros; k++)
        blamed[proof->V.index[k] % n] = true;
    for (size_t k = 0; k < cycle->n; k++)
        blamed[cycle->at[k]] = true;
    for (size_t i = 0; certificate->claim.outcome == GC_FAILS && i < farkas->n; i++)
        blamed[i] = gc_number_sign(&farkas->at[i]) != 0;
    for (size_t i = 0; i < n; i++) {
        if (blamed[i])
            gc_indices_push(out, i);
    }
}

/* Has the verifier confirm that sym(Gamma B) is positive definite. */
static bool is_confirmed(struct gc_search *search, const struct gc_matrix *B,
                         const struct gc_vector *gamma)
{
    struct gc_check check = search->limits;
    GC_SCOPED(gc_proof) whole = {0};
    bool confirmed = gc_examine(search, &whole, B, gamma, &gc_diagonal_test) == GC_PROVED &&
                     gc_diagonal_test.holds(&check, B, &whole);
    return confirmed ||
           gc_fail(&search->why, "one Γ for the whole matrix was not confirmed%s%s",
                   check.over_limit ? ": " : "", check.over_limit ? check.why.text : "");
}

/* Under a tolerance E with the reserve R, one Gamma must serve both B - R and R - E. */
static bool join_blocks(struct gc_search *search, struct gc_vector *gamma,
                        const struct gc_certificate *certificate, const struct gc_proof *proof)
{
    const struct gc_certificate plain = {certificate->network, certificate->claim}; /* borrowed */
    bool tolerant = gc_tolerance(&certificate->claim.parts) != GC_RIGID;
    struct gc_check check = search->limits;
    GC_SCOPED(gc_matrix) B = {0}, E = {0};
    gc_build(&B, &plain);
    if (tolerant && !gc_split_by_reserve(&check, &B, &E, certificate, proof))
        return gc_fail(&search->why, "%s", check.why.text);
    return gc_assemble(search, gamma, proof, &B, tolerant ? &E : NULL) &&
           is_confirmed(search, &B, gamma) && (!tolerant || is_confirmed(search, &E, gamma));
}

static bool multiplier_of(struct gc_search *search, struct gc_vector *out,
                          const struct gc_certificate *certificate, const struct gc_proof *proof)
{
    gc_vector_copy(out, gc_numbers(&proof->parts, "symmetrizer"));
    if (out->n == 0)
        gc_vector_copy(out, gc_numbers(&proof->parts, "multiplier"));
    if (out->n > 0)
        return true;
    if (proof->block_count > 1)
        return join_blocks(search, out, certificate, proof);
    return gc_gather_gamma(out, proof->blocks->members.n, proof, &search->why);
}

bool gc_whole_multiplier(struct gc_vector *out, const struct gc_certificate *certificate,
                         const struct gammacert_options *limits, struct gc_reason *why)
{
    const struct gc_claim *claim = &certificate->claim;
    const struct gc_condition *condition = claim->condition;
    if (gc_every_gain(claim))
        return gc_fail(why, "this certificate is about every gain, and has no one Γ");
    if (condition->decide)
        return gc_fail(why, "%s has no one diagonal multiplier; the certificate holds its proof",
                       condition->name);
    if (condition->test == &gc_minors_test && !gc_needs_symmetry(condition))
        return gc_fail(why, "%s has no multiplier", condition->name);
    GC_SCOPED(gc_search) search = {.unexplained = true};
    GC_SCOPED(gc_proof) own = {0};
    if (!gc_request_search(&search, limits, why))
        return false;
    /* The multiplier of a proof via another condition need not serve this one. */
    bool foreign = gc_part(&certificate->proof.parts, "via")->keyword &&
                   claim->outcome == GC_HOLDS && !gc_needs_symmetry(condition);
    if (foreign && gc_search_condition(&search, &own, certificate, condition->name) != GC_PROVED)
        return gc_fail(why, "%s", search.why.text);
    return multiplier_of(&search, out, certificate, foreign ? &own : &certificate->proof) ||
           gc_fail(why, "%s", search.why.text);
}

void gc_short_multiplier(struct gc_vector *out, const struct gammacert *handle)
{
    struct gc_reason ignored;
    if (handle->verdict != GC_PROVED ||
        gc_certificate_order(&handle->certificate) > SHORT_MULTIPLIER ||
        !gc_whole_multiplier(out, &handle->certificate, &(struct gammacert_options){0}, &ignored))
        gc_vector_clear(out);
}

static void add_blame(json_t *result, const struct gc_certificate *certificate)
{
    GC_SCOPED(gc_indices) blamed = {0};
    gc_blamed_neurons(&blamed, certificate);
    if (blamed.n == 0 || blamed.n > LISTED_NEURONS)
        return;
    json_t *names = json_array();
    for (size_t p = 0; p < blamed.n; p++)
        json_array_append_new(
            names, json_string(gc_neuron_name(&certificate->network, blamed.at[p]).text));
    json_object_set_new(result, "blamed", names);
}

static void add_findings(json_t *result, const struct gammacert *handle)
{
    GC_SCOPED(gc_vector) input = {0}, start = {0};
    json_t *equilibria = gc_equilibria_json(&handle->certificate);
    if (equilibria)
        json_object_set_new(result, "equilibria", equilibria);
    if (gc_failing_input(&input, &start, &handle->certificate)) {
        json_object_set_new(result, "failing_input", gc_json_vector(&input));
        json_object_set_new(result, "failing_start", gc_json_vector(&start));
    }
}

json_t *gc_result_json(const struct gammacert *handle, const char *input, const char *saved)
{
    const char *message = gc_is_settled(handle->verdict) ? NULL : handle->why.text;
    json_t *result = gc_json_verdict(handle->verdict, &handle->certificate, message);
    GC_SCOPED(gc_vector) gamma = {0};
    gc_json_set(result, "read", handle->description);
    if (handle->verdict == GC_PROVED && handle->margin > 0 && isfinite(handle->margin))
        json_object_set_new(result, "estimated_margin", json_real(handle->margin));
    gc_short_multiplier(&gamma, handle);
    if (gamma.n > 0)
        json_object_set_new(result, "gamma", gc_json_vector(&gamma));
    if (handle->verdict == GC_REFUTED)
        add_blame(result, &handle->certificate);
    if (handle->compared)
        json_object_set_new(result, "compared", json_true());
    if (gc_is_settled(handle->verdict))
        add_findings(result, handle);
    if (handle->known)
        json_object_update(result, handle->known);
    gc_json_set(result, "layer", handle->layer.name);
    gc_json_set(result, "file", input);
    gc_json_set(result, "certificate", handle->verified ? saved : NULL);
    return result;
}

json_t *gc_failure_json(enum gc_verdict verdict, const char *input, const char *reason)
{
    json_t *result = gc_json_verdict(verdict, &(struct gc_certificate){0}, reason);
    gc_json_set(result, "file", input);
    return result;
}
