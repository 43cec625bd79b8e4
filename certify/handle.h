/* The inside of the library's handle, and what the commands use beside the public functions. */
#ifndef GC_HANDLE_H
#define GC_HANDLE_H

#include "certify/gammacert.h"
#include "certify/search/prove.h"
#include "formats/read.h"
#include "formats/write/json.h"

struct gammacert {
    struct gc_certificate certificate;
    char *description; /* of the file that was read, or NULL */
    enum gc_verdict verdict;
    bool verified;      /* the verifier has confirmed the certificate: a proof, refutation or
                           counterexample */
    double margin;      /* an estimate; 0 if there is none */
    uint64_t described; /* a hash of the options that described the network; 0 for none */
    struct gc_read_options file; /* as when the network was set, without the key; owns its text */
    char *inherited; /* what a network file set, and no option did, as options; or NULL */
    bool compared;   /* the certificate was checked against a network from elsewhere */
    struct gc_layer {
        char *name;               /* NULL unless the network is a layer of a model file */
        struct gc_matrix weights; /* with `bias`, turn the layer's input into the claim's */
        struct gc_vector bias;
    } layer;
    json_t *known; /* further members of the result, or NULL: what a search learned on its way */
    struct gc_reason why;
};

void gc_handle_clear(struct gammacert *handle);
#define gammacert_clear gc_handle_clear /* for GC_SCOPED */

/* library.c: the options, or the defaults for NULL, and how the handle's weights were read. */
struct gammacert_options gc_with_file_options(const struct gammacert *handle,
                                              const struct gammacert_options *options);
/* Drops the handle's last answer, and prepares a search. */
bool gc_begin_question(struct gammacert *handle, struct gc_search *search,
                       const struct gammacert_options *options);
/* Records the new answer. With `counterexample`, an unsettled one still has a certificate. */
enum gammacert_verdict gc_conclude(struct gammacert *handle, enum gc_verdict verdict,
                                   bool counterexample);

/* describe.c: adds the rest of the description to a network's weights, and validates it. */
bool gc_describe_network(struct gc_network *network, const struct gammacert_options *options,
                         struct gc_reason *why);
/* A hash of the options that describe a network; 0 if none is given. */
uint64_t gc_hash_description(const struct gammacert_options *options);
/* Extends a hash, which starts from 0, by a text or NULL. Stored file names depend on it. */
uint64_t gc_hash_text(uint64_t hash, const char *text);
/* Reads the VECTOR of an option, for n rows; the reason names the option. */
bool gc_read_option_vector(struct gc_vector *out, const char *option, const char *argument,
                           size_t n, const struct gc_network *network,
                           const struct gammacert_options *options, struct gc_reason *why);

/* weights.c: gives an empty handle the weights of a file, and the description that it implies. */
bool gc_read_network(struct gammacert *handle, const char *path,
                     const struct gammacert_options *options);
/* For an audit: false if a network file has added to the description that the options gave. */
bool gc_check_nothing_inherited(const struct gammacert *network, struct gc_reason *why);

/* input.c: adds options->input, if it is given, to the parts as the whole constant term. */
bool gc_request_input(struct gc_parts *parts, const struct gammacert *handle,
                      const struct gammacert_options *options, struct gc_reason *why);

/* companion.c: the matrix that an option names, with its labels matched to the network's. */
bool gc_read_companion(struct gc_matrix *out, const char *option, const char *argument,
                       const struct gc_network *network, const struct gammacert_options *options,
                       struct gc_reason *why);
/* Whether a regular file begins as one of ours, of the kind "certificate" or "network". */
bool gc_is_own_file(const char *path, const char *kind);
struct gc_read_options gc_file_options(const struct gammacert_options *options);

/* request.c: the options as the search and the verifier take them. Outputs start zeroed. */
bool gc_request_limits(struct gc_check *out, const struct gammacert_options *options,
                       struct gc_reason *why);
bool gc_request_search(struct gc_search *out, const struct gammacert_options *options,
                       struct gc_reason *why);
bool gc_request_claim(struct gammacert *handle, const struct gammacert_options *options,
                      struct gc_reason *why);
/* The rate, tolerance and class of delays that a claim carries. */
bool gc_request_parts(struct gc_parts *parts, const struct gc_network *network,
                      const struct gammacert_options *options, struct gc_reason *why);
bool gc_request_question(struct gc_question *out, const struct gc_network *network,
                         const struct gammacert_options *options, struct gc_reason *why);
/* Adds the bits of the conclusions in a comma-separated list, which may be NULL. */
bool gc_request_tags(unsigned *tags, const char *list, struct gc_reason *why);
/* A positive, finite number. A NULL text leaves the value as it is. */
bool gc_parse_positive(double *out, const char *option, const char *text, struct gc_reason *why);
/* A number of seconds, which may end in s, m or h. */
bool gc_parse_duration(double *seconds, const char *text, struct gc_reason *why);

/*
 * suggest.c: the position of a name in a list that ends with NULL, in any letter case; 0 if no name
 * is given. Otherwise -1, with a reason that lists them all. It offers one name only after a slip
 * of the fingers: a word that is merely close, as delay is to delta, means something else.
 */
int gc_choose(const char *const *names, const char *name, const char *what, struct gc_reason *why);
/* The same, with the words `otherwise` in place of the list. */
int gc_choose_among(const char *const *names, const char *name, const char *what,
                    const char *otherwise, struct gc_reason *why);

/* findings.c: what a verified certificate shows, in the user's terms. */
/* The label of a neuron, or its number from 1. */
struct gc_reason gc_neuron_name(const struct gc_network *network, size_t i);
/* The neurons on which a refutation or counterexample lives, ascending; perhaps none. */
void gc_blamed_neurons(struct gc_indices *out, const struct gc_certificate *certificate);
/* One multiplier for the whole matrix that proves the whole claim of a proved certificate. */
bool gc_whole_multiplier(struct gc_vector *out, const struct gc_certificate *certificate,
                         const struct gammacert_options *limits, struct gc_reason *why);
/* The multiplier of a proof that is short enough to show beside the verdict; otherwise empty. */
void gc_short_multiplier(struct gc_vector *out, const struct gammacert *handle);
/* "this static network of 3 neurons, in continuous time". */
struct gc_reason gc_network_phrase(const struct gc_network *network);
/* The handle's verdict as JSON, with the input's name and the certificate's, where given. */
json_t *gc_result_json(const struct gammacert *handle, const char *input, const char *saved);
/* The same for an input that has only a reason. */
json_t *gc_failure_json(enum gc_verdict verdict, const char *input, const char *reason);

/* equilibria_json.c: the list of those that a verified certificate encloses; NULL for none. */
json_t *gc_equilibria_json(const struct gc_certificate *certificate);
/* Likewise those that a search saw, but could not prove. */
struct gc_unproved;
json_t *gc_unproved_json(const struct gc_unproved *unproved);

/* storage.c: initialises `out` to the P that the options name, if the condition has one. */
bool gc_read_storage(struct gc_matrix *out, const struct gc_certificate *certificate,
                     const struct gammacert_options *options, struct gc_reason *why);

#endif
