/*
 * gammacert: exact stability certificates for recurrent neural networks.
 *
 * A handle holds one network and, once it is certified or read from a certificate, a claim and its
 * proof. No function prints. docs/library.md covers ownership, threads and exhausted memory.
 */
#ifndef GAMMACERT_H
#define GAMMACERT_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Compare with GAMMACERT_PROVED: every verdict but an error is true to C. A refuted condition does
 * not say that the network is unstable; only a refutation from gammacert_decide does.
 */
enum gammacert_verdict {
    GAMMACERT_ERROR,
    GAMMACERT_PROVED,
    GAMMACERT_REFUTED,
    GAMMACERT_UNDECIDED,
    GAMMACERT_REJECTED,
};

/*
 * The command line's options, with the same text, which keeps numbers exact. NULL or false is the
 * default, and a NULL pointer to the whole is all defaults. The first two groups count when a
 * network is set; a later call may repeat them or leave them out, but not change them. A file of
 * bounds for `tolerance` is read with the first group too, except `key`.
 */
struct gammacert_options {
    /* the file */
    const char *format, *key, *columns, *encoding, *as;
    bool undirected, transpose;
    /* the network */
    const char *model, *activation, *gain, *leak, *tau, *step, *alpha, *beta;
    const char *capacitance, *resistance, *delta;
    /* the claim, or the least that a certificate must prove; `require` is comma-separated */
    const char *condition, *rate, *tolerance, *require;
    bool keep_zeros;
    /* the effort */
    const char *solver, *time_limit, *max_work, *max_memory;
    bool exact;
    void (*progress)(void *data, const char *text);
    void *progress_data;
    /* of the file, the network and the claim; last, so that the others keep their places */
    const char *layer, *delayed;
    const char *input, *delays, *delay_slope;
    const char *storage; /* for gammacert_check: the file that holds the P of `circle` */
};

struct gammacert;

/* Never NULL. Freeing NULL does nothing. */
struct gammacert *gammacert_new(void);
void gammacert_free(struct gammacert *handle);

/* Why the last call failed, or gave neither proved nor refuted. The handle owns the text. */
const char *gammacert_message(const struct gammacert *handle);

/* Each of these replaces all that the handle holds. Doubles are copied, and taken exactly. */
bool gammacert_read_weights(struct gammacert *handle, const char *path,
                            const struct gammacert_options *options);
/* weights[i * n + j] is the effect of neuron j on neuron i. */
bool gammacert_set_dense(struct gammacert *handle, size_t n, const double *weights,
                         const struct gammacert_options *options);
/* Entry k is in row rows[k] and column columns[k], from 0. Repeated places add up. */
bool gammacert_set_sparse(struct gammacert *handle, size_t n, size_t count, const size_t *rows,
                          const size_t *columns, const double *weights,
                          const struct gammacert_options *options);
bool gammacert_read_certificate(struct gammacert *handle, const char *path);

/* Proves the network stable, or refutes that, for every constant input or for options->input. */
enum gammacert_verdict gammacert_decide(struct gammacert *handle,
                                        const struct gammacert_options *options);

/* Encloses and classifies equilibria for options->input. `start` is a VECTOR to try, or NULL. */
enum gammacert_verdict gammacert_equilibria(struct gammacert *handle, const char *start,
                                            const struct gammacert_options *options);

/* Searches for a proof or a refutation of a condition, and has the verifier check it. */
enum gammacert_verdict gammacert_certify(struct gammacert *handle,
                                         const struct gammacert_options *options);

/* Judges someone's multiplier, given as the command line's --gamma: proved or rejected. */
enum gammacert_verdict gammacert_check(struct gammacert *handle, const char *gamma,
                                       const struct gammacert_options *options);

/*
 * Verifies the handle's certificate. If `network` is not NULL, it must be about that network; and
 * if options described that, it is an error for its file to have added a parameter to them.
 */
enum gammacert_verdict gammacert_verify(struct gammacert *handle, const struct gammacert *network,
                                        const struct gammacert_options *options);

/* Writes the certificate that the last verdict rests on, whole or not at all. */
bool gammacert_write_certificate(struct gammacert *handle, const char *path);

/* The last verdict and its theorem, as the command line's --json. The caller frees the text. */
char *gammacert_json(const struct gammacert *handle);

#ifdef __cplusplus
}
#endif

#endif
