/* What a verified certificate shows, in the user's terms: a multiplier, or the neurons to blame. */
#include "certify/handle.h"

#include "certify/search/common/proof.h"
#include "certify/search/given/given.h"

#include <math.h>
#include <stdlib.h>

enum { SHORT_MULTIPLIER = 12, LISTED_NEURONS = 10000 };

struct gc_reason gc_neuron_name(const struct gc_network *network, size_t i)
{
    struct gc_reason name;
    if (network->label_count > 0)
        gc_say(&name, "%s", network->labels[i]);
    else
        gc_say(&name, "%zu", i + 1);
    return name;
}

struct gc_reason gc_network_phrase(const struct gc_network *network)
{
    struct gc_reason phrase;
    gc_say(&phrase, "this %s network of %zu neuron%s, in %s", gc_model_names[network->model],
           network->W.rows, network->W.rows == 1 ? "" : "s", gc_model_time(network->model));
    return phrase;
}

void gc_blamed_neurons(struct gc_indices *out, const struct gc_certificate *certificate)
{
    const struct gc_proof *proof = &certificate->proof;
    const struct gc_vector *farkas = gc_numbers(&proof->parts, "multiplier");
    const struct gc_indices *cycle = &gc_part(&proof->parts, "cycle")->neurons;
    size_t n = certificate->network.W.rows; /* rows i and n + i of a doubled B are neuron i */
    bool *blamed = gc_allocate(n, sizeof *blamed);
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
    free(blamed);
}

/* Has the verifier confirm that sym(Gamma B) is positive definite. */
static bool is_confirmed(struct gc_search *search, const struct gc_matrix *B,
                         const struct gc_vector *gamma)
{
    struct gc_check check = search->limits;
    struct gc_proof whole = {0};
    bool confirmed = gc_examine(search, &whole, B, gamma, &gc_diagonal_test) == GC_PROVED &&
                     gc_diagonal_test.holds(&check, B, &whole);
    gc_proof_clear(&whole);
    return confirmed ||
           gc_fail(&search->why, "one Γ for the whole matrix was not confirmed%s%s",
                   check.over_limit ? ": " : "", check.over_limit ? check.why.text : "");
}

/* Under a tolerance E with the reserve R, one Gamma must serve both B - R and R - E. */
static bool join_blocks(struct gc_search *search, struct gc_vector *gamma,
                        const struct gc_certificate *certificate, const struct gc_proof *proof)
{
    const struct gc_certificate plain = {certificate->network, certificate->claim}; /* borrowed */
    const struct gc_vector *reserve = gc_numbers(&proof->parts, "reserve");
    bool tolerant = gc_tolerance(&certificate->claim.parts) != GC_RIGID;
    struct gc_check check = search->limits;
    struct gc_matrix B, E = {0};
    if (tolerant && !gc_effective_bounds(&check, &E, certificate)) {
        gc_matrix_clear(&E);
        return gc_fail(&search->why, "%s", check.why.text);
    }
    gc_build(&B, &plain);
    if (tolerant) {
        gc_matrix_add_diagonal(&B, -1, reserve);
        gc_matrix_negate(&E);
        gc_matrix_add_diagonal(&E, 1, reserve);
    }
    bool joined = gc_assemble(search, gamma, proof, &B, tolerant ? &E : NULL) &&
                  is_confirmed(search, &B, gamma) && (!tolerant || is_confirmed(search, &E, gamma));
    gc_matrix_clear(&B);
    gc_matrix_clear(&E);
    return joined;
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
    gc_proof_gamma(out, proof, proof->blocks->members.n, false); /* as the verifier saw it */
    return true;
}

bool gc_whole_multiplier(struct gc_vector *out, const struct gc_certificate *certificate,
                         const struct gammacert_options *limits, struct gc_reason *why)
{
    const struct gc_claim *claim = &certificate->claim;
    const struct gc_condition *condition = claim->condition;
    if (gc_every_gain(claim))
        return gc_fail(why, "this certificate is about every gain, and has no one Γ");
    if (condition->test == &gc_minors_test && !gc_needs_symmetry(condition))
        return gc_fail(why, "%s has no multiplier", condition->name);
    struct gc_search search = {0};
    struct gc_proof own = {0};
    bool ok = gc_request_search(&search, limits, &search.why);
    search.unexplained = true;
    /* The multiplier of a proof via another condition need not serve this one. */
    bool foreign = gc_part(&certificate->proof.parts, "via")->keyword &&
                   claim->outcome == GC_HOLDS && !gc_needs_symmetry(condition);
    ok = ok &&
         (!foreign ||
          gc_search_condition(&search, &own, certificate, condition->name) == GC_PROVED) &&
         multiplier_of(&search, out, certificate, foreign ? &own : &certificate->proof);
    if (!ok)
        *why = search.why;
    gc_proof_clear(&own);
    gc_search_clear(&search);
    return ok;
}

void gc_short_multiplier(struct gc_vector *out, const struct gammacert *handle)
{
    struct gc_reason ignored;
    if (handle->verdict != GC_PROVED ||
        gc_certificate_order(&handle->certificate) > SHORT_MULTIPLIER ||
        !gc_whole_multiplier(out, &handle->certificate, &(struct gammacert_options){0}, &ignored))
        gc_vector_clear(out);
}

json_t *gc_result_json(const struct gammacert *handle, const char *input, const char *saved)
{
    const struct gc_certificate *certificate = &handle->certificate;
    bool settled = handle->verdict == GC_PROVED || handle->verdict == GC_REFUTED;
    json_t *result =
        gc_json_verdict(handle->verdict, certificate, settled ? NULL : handle->why.text);
    if (handle->description)
        json_object_set_new(result, "read", gc_json_text(handle->description));
    if (handle->verdict == GC_PROVED && handle->margin > 0 && isfinite(handle->margin))
        json_object_set_new(result, "estimated_margin", json_real(handle->margin));

    struct gc_vector gamma = {0};
    gc_short_multiplier(&gamma, handle);
    if (gamma.n > 0)
        json_object_set_new(result, "gamma", json_array());
    for (size_t i = 0; i < gamma.n; i++)
        json_array_append_new(json_object_get(result, "gamma"), gc_json_number(&gamma.at[i]));
    gc_vector_clear(&gamma);

    struct gc_indices blamed = {0};
    if (handle->verdict == GC_REFUTED)
        gc_blamed_neurons(&blamed, certificate);
    if (blamed.n > 0 && blamed.n <= LISTED_NEURONS)
        json_object_set_new(result, "blamed", json_array());
    for (size_t p = 0; blamed.n <= LISTED_NEURONS && p < blamed.n; p++)
        json_array_append_new(
            json_object_get(result, "blamed"),
            json_string(gc_neuron_name(&certificate->network, blamed.at[p]).text));
    gc_indices_clear(&blamed);

    if (handle->compared)
        json_object_set_new(result, "compared", json_true());
    if (input)
        json_object_set_new(result, "file", gc_json_text(input));
    if (saved && handle->verified)
        json_object_set_new(result, "certificate", gc_json_text(saved));
    return result;
}
