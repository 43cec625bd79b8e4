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
    struct gc_reason why;
};

void gc_handle_clear(struct gammacert *handle);
#define gammacert_clear gc_handle_clear /* for GC_SCOPED */

/* describe.c: adds the rest of the description to a network's weights, and validates it. */
bool gc_describe_network(struct gc_network *network, const struct gammacert_options *options,
                         struct gc_reason *why);
/* A hash of the options that describe a network; 0 if none is given. */
uint64_t gc_hash_description(const struct gammacert_options *options);
/* Extends a hash, which starts from 0, by a text or NULL. Stored file names depend on it. */
uint64_t gc_hash_text(uint64_t hash, const char *text);
/* Whether a regular file begins as one of ours, of the kind "certificate" or "network". */
bool gc_is_own_file(const char *path, const char *kind);
struct gc_read_options gc_file_options(const struct gammacert_options *options);
/* Gives an empty handle the weights in any format, and the description that their file implies. */
bool gc_read_network(struct gammacert *handle, const char *path,
                     const struct gammacert_options *options);
/* For an audit: false if a network file has added to the description that the options gave. */
bool gc_check_nothing_inherited(const struct gammacert *network, struct gc_reason *why);
/* Reads the VECTOR of an option, for n rows; the reason names the option. */
bool gc_read_option_vector(struct gc_vector *out, const char *option, const char *argument,
                           size_t n, const struct gc_network *network,
                           const struct gammacert_options *options, struct gc_reason *why);

/* bounds.c: the file that options->tolerance names, with its labels matched to the network's. */
bool gc_read_bounds(struct gc_matrix *out, const struct gc_network *network,
                    const struct gammacert_options *options, struct gc_reason *why);

/* request.c: the options as the search and the verifier take them. Outputs start zeroed. */
bool gc_request_limits(struct gc_check *out, const struct gammacert_options *options,
                       struct gc_reason *why);
bool gc_request_search(struct gc_search *out, const struct gammacert_options *options,
                       struct gc_reason *why);
bool gc_request_claim(struct gc_certificate *certificate, const struct gammacert_options *options,
                      struct gc_reason *why);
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

#endif
