/* The public functions. */
#include "certify/handle.h"

#include "certify/search/common/proof.h"
#include "certify/search/full/full.h"
#include "certify/search/one_input/one_input.h"
#include "formats/read/reading.h"
#include "formats/real.h"
#include "formats/write/certificate.h"

#include <math.h>
#include <stdlib.h>

_Static_assert((int)GAMMACERT_ERROR == GC_ERROR && (int)GAMMACERT_PROVED == GC_PROVED &&
                   (int)GAMMACERT_REFUTED == GC_REFUTED &&
                   (int)GAMMACERT_UNDECIDED == GC_UNDECIDED &&
                   (int)GAMMACERT_REJECTED == GC_REJECTED,
               "the public verdicts are the verifier's");

static const struct gammacert_options *or_defaults(const struct gammacert_options *options)
{
    static const struct gammacert_options defaults;
    return options ? options : &defaults;
}

struct gammacert *gammacert_new(void)
{
    return gc_allocate(1, sizeof(struct gammacert));
}

void gc_handle_clear(struct gammacert *handle)
{
    gc_certificate_clear(&handle->certificate);
    free(handle->description);
    free(handle->inherited);
    free(handle->layer.name);
    gc_matrix_clear(&handle->layer.weights);
    gc_vector_clear(&handle->layer.bias);
    json_decref(handle->known);
    free((char *)handle->file.format);
    free((char *)handle->file.columns);
    free((char *)handle->file.encoding);
    free((char *)handle->file.as);
    *handle = (struct gammacert){.why = handle->why};
}

void gammacert_free(struct gammacert *handle)
{
    if (handle)
        gc_handle_clear(handle);
    free(handle);
}

const char *gammacert_message(const struct gammacert *handle)
{
    return handle->why.text;
}

/* A handle never keeps half of a network or certificate. */
static bool keep_if(struct gammacert *handle, bool complete)
{
    if (complete)
        handle->why.text[0] = '\0';
    else
        gc_handle_clear(handle);
    return complete;
}

static char *copy_if_given(const char *text)
{
    return text ? gc_copy_text(text) : NULL;
}

/* A later call may leave out how the weights were read, yet a file of bounds is read alike. */
struct gammacert_options gc_with_file_options(const struct gammacert *handle,
                                              const struct gammacert_options *options)
{
    struct gammacert_options all = *or_defaults(options);
    all.format = all.format ? all.format : handle->file.format;
    all.columns = all.columns ? all.columns : handle->file.columns;
    all.encoding = all.encoding ? all.encoding : handle->file.encoding;
    all.as = all.as ? all.as : handle->file.as;
    all.undirected |= handle->file.undirected;
    all.transpose |= handle->file.transpose;
    return all;
}

static bool describe(struct gammacert *handle, const struct gammacert_options *options)
{
    handle->file = (struct gc_read_options){.format = copy_if_given(options->format),
                                            .columns = copy_if_given(options->columns),
                                            .encoding = copy_if_given(options->encoding),
                                            .as = copy_if_given(options->as),
                                            .undirected = options->undirected,
                                            .transpose = options->transpose};
    handle->described = gc_hash_description(options);
    return gc_describe_network(&handle->certificate.network, options, &handle->why);
}

/* A gain, say, that came too late to count must not be taken as proved. */
static bool is_described(const struct gammacert *handle, const struct gammacert_options *options,
                         struct gc_reason *why)
{
    uint64_t described = gc_hash_description(options);
    if (handle->certificate.network.W.rows == 0)
        return gc_fail(why, "there is no network yet");
    return !described || described == handle->described ||
           gc_fail(why, "the options describe another network than they did when it was set");
}

bool gammacert_read_weights(struct gammacert *handle, const char *path,
                            const struct gammacert_options *options)
{
    options = or_defaults(options);
    gc_handle_clear(handle);
    return keep_if(handle, gc_read_network(handle, path, options) && describe(handle, options));
}

/* Without rows and columns, the entries are those of a dense matrix. */
static bool set_entries(struct gammacert *handle, size_t n, size_t count, const size_t *rows,
                        const size_t *columns, const double *weights,
                        const struct gammacert_options *options)
{
    GC_SCOPED(gc_entries) entries = {0};
    gc_handle_clear(handle);
    if (n == 0 || n > GC_MAX_NEURONS)
        return gc_fail(&handle->why, "a network has 1 to %d neurons", GC_MAX_NEURONS);
    for (size_t k = 0; k < count; k++) {
        size_t i = rows ? rows[k] : k / n, j = rows ? columns[k] : k % n;
        if (i >= n || j >= n || !isfinite(weights[k]))
            return gc_fail(&handle->why,
                           "the weight in row %zu, column %zu is outside the matrix or not finite",
                           i, j);
        struct gc_number x = gc_number_of_double(weights[k]);
        if (gc_number_sign(&x) != 0)
            gc_entries_add(&entries, options->transpose ? j : i, options->transpose ? i : j, &x);
    }
    gc_entries_finish(&handle->certificate.network.W, &entries, n, n);
    return keep_if(handle, describe(handle, options));
}

bool gammacert_set_dense(struct gammacert *handle, size_t n, const double *weights,
                         const struct gammacert_options *options)
{
    return set_entries(handle, n, n * n, NULL, NULL, weights, or_defaults(options));
}

bool gammacert_set_sparse(struct gammacert *handle, size_t n, size_t count, const size_t *rows,
                          const size_t *columns, const double *weights,
                          const struct gammacert_options *options)
{
    return set_entries(handle, n, count, rows, columns, weights, or_defaults(options));
}

bool gammacert_read_certificate(struct gammacert *handle, const char *path)
{
    gc_handle_clear(handle);
    return keep_if(handle, gc_certificate_load(&handle->certificate, path, false, &handle->why));
}

enum gammacert_verdict gc_conclude(struct gammacert *handle, enum gc_verdict verdict,
                                   bool counterexample)
{
    handle->verdict = verdict;
    handle->verified = gc_is_settled(verdict) || counterexample;
    if (gc_is_settled(verdict))
        handle->why.text[0] = '\0';
    return (enum gammacert_verdict)verdict;
}

static bool read_multiplier(struct gc_vector *out, struct gammacert *handle, const char *gamma,
                            const struct gammacert_options *options)
{
    struct gc_certificate *certificate = &handle->certificate;
    bool symmetric = gc_needs_symmetry(certificate->claim.condition);
    size_t n = symmetric ? certificate->network.W.rows : gc_certificate_order(certificate);
    if (!gc_read_option_vector(out, "gamma", gamma, n, &certificate->network, options,
                               &handle->why))
        return false;
    while (out->n < n)
        gc_vector_push(out, &out->at[0]);
    return true;
}

static bool can_conclude(const struct gc_certificate *certificate, const char *required,
                         struct gc_reason *why)
{
    const struct gc_condition *condition = certificate->claim.condition;
    unsigned tags = 0;
    return gc_request_tags(&tags, required, why) &&
           (!(tags & ~gc_tags_closure(gc_goal_of(certificate).tags)) ||
            gc_fail(why, "%s does not conclude %s", condition->name, required));
}

bool gc_begin_question(struct gammacert *handle, struct gc_search *search,
                       const struct gammacert_options *options)
{
    gc_claim_clear(&handle->certificate.claim);
    gc_proof_clear(&handle->certificate.proof);
    json_decref(handle->known);
    handle->known = NULL;
    handle->certificate.version = 0;
    handle->margin = 0;
    handle->compared = false;
    return is_described(handle, options, &handle->why) &&
           gc_request_search(search, options, &handle->why);
}

/* With `gamma`, the claim is about that multiplier. */
static enum gammacert_verdict settle(struct gammacert *handle, const char *gamma,
                                     const struct gammacert_options *options)
{
    GC_SCOPED(gc_search) search = {0};
    GC_SCOPED(gc_vector) multiplier = {0};
    GC_SCOPED(gc_matrix) P = {0};
    struct gammacert_options all = gc_with_file_options(handle, options);
    enum gc_verdict verdict = GC_ERROR;
    if (gc_begin_question(handle, &search, options) &&
        gc_request_claim(handle, &all, &handle->why) &&
        can_conclude(&handle->certificate, options->require, &handle->why) &&
        (!gamma || (read_multiplier(&multiplier, handle, gamma, &all) &&
                    gc_read_storage(&P, &handle->certificate, &all, &handle->why)))) {
        verdict = P.rows  ? gc_prove_given_storage(&search, &handle->certificate, &P, &multiplier)
                  : gamma ? gc_prove_given(&search, &handle->certificate, &multiplier)
                  : all.input ? gc_prove_at_input(&search, &handle->certificate)
                              : gc_prove(&search, &handle->certificate);
        handle->why = search.why;
        if (verdict == GC_PROVED && !can_conclude(&handle->certificate, all.require, &handle->why))
            verdict = GC_UNDECIDED; /* narrower slopes conclude less */
    }
    handle->margin = search.margin;
    return gc_conclude(handle, verdict, verdict == GC_REJECTED);
}

enum gammacert_verdict gammacert_certify(struct gammacert *handle,
                                         const struct gammacert_options *options)
{
    return settle(handle, NULL, or_defaults(options));
}

enum gammacert_verdict gammacert_check(struct gammacert *handle, const char *gamma,
                                       const struct gammacert_options *options)
{
    return settle(handle, gamma ? gamma : "", or_defaults(options));
}

enum gammacert_verdict gammacert_verify(struct gammacert *handle, const struct gammacert *network,
                                        const struct gammacert_options *options)
{
    const struct gc_certificate *certificate = &handle->certificate;
    struct gc_check check = {0};
    struct gc_question question = {.network = network ? &network->certificate.network : NULL};
    /* The auditor's own labels, not the certificate's, place the bounds of a tolerance. */
    const struct gammacert *asked = network ? network : handle;
    struct gammacert_options all = gc_with_file_options(asked, options);
    enum gc_verdict verdict = GC_ERROR;
    options = or_defaults(options);
    if (!certificate->claim.condition)
        gc_fail(&check.why, "there is no certificate yet");
    else if (is_described(asked, options, &check.why) &&
             (!network || !network->described || gc_check_nothing_inherited(network, &check.why)) &&
             gc_request_limits(&check, options, &check.why) &&
             gc_request_question(&question, &asked->certificate.network, &all, &check.why) &&
             gc_request_input(&question.parts, asked, &all, &check.why))
        verdict = gc_audit(&check, certificate, &question);
    gc_parts_clear(&question.parts);
    handle->why = check.why;
    handle->compared = network && gc_is_settled(verdict);
    return gc_conclude(handle, verdict, check.established);
}

bool gammacert_write_certificate(struct gammacert *handle, const char *path)
{
    if (!handle->verified)
        return gc_fail(&handle->why, "there is no verified certificate to write");
    return gc_certificate_save(&handle->certificate, path, &handle->why);
}

char *gammacert_json(const struct gammacert *handle)
{
    json_auto_t *result = gc_result_json(handle, NULL, NULL);
    return gc_json_line(result);
}
