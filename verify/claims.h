/* What a claim consists of, and the way from a certificate to a verdict and a theorem. */
#ifndef GC_CLAIMS_H
#define GC_CLAIMS_H

#include "pencil.h"

#include <getopt.h>

/* clang-format off */
enum gc_tag {
    GC_EXPONENTIAL, GC_ASYMPTOTIC, GC_CONVERGENT, GC_UNIQUE, GC_AT_MOST_ONE, GC_FINITELY_MANY,
    GC_CONTRACTION, GC_ECHO_STATE, GC_POSITIVE_ATTRACTOR
};
/* clang-format on */

enum { GC_MAX_CONDITIONS = 64 };

struct gc_goal;
struct gc_theorem;

/* A condition builds a matrix B from the network, and asks a test of it. */
struct gc_condition {
    const char *name;
    unsigned models;
    const struct gc_activations {
        unsigned members;
        const char *words;
        enum gc_parameter constant; /* alpha or beta, if the condition rests on one */
    } * activations;
    void (*build)(struct gc_goal *goal);
    const struct gc_test {
        gc_checker *holds, *fails;
    } * test;
    const char *statement;
    unsigned tags; /* what it concludes, as bits and in words */
    const char *conclusion;
    const char *implies[4], *implied_by; /* on any network to which both apply */
    const char *title;                   /* if its name would read as a fact about the network */
    bool doubled;                        /* B has order 2n */
    bool (*decide)(const struct gc_goal *goal); /* a check of its own, in place of B and a test */
    unsigned needed_for; /* if it is a property of the network: the conclusions that imply it */
};

/* What is left to show. It starts as the claimed condition, and each kind of claim restates it. */
struct gc_goal {
    const struct gc_certificate *certificate;
    struct gc_network network; /* borrowed: the one that B is built from */
    struct gc_condition tested;
    bool (*decide)(const struct gc_goal *goal);
    enum gc_verdict verdict; /* if it is shown */
    unsigned tags;           /* what the claim concludes, if it holds */
    struct gc_check *check;
    struct gc_matrix B;
};

/* An auditor's question. Each member is optional. */
struct gc_question {
    const struct gc_network *network; /* valid, and borrowed */
    const char *condition;
    unsigned tags;
    struct gc_parts parts;
};

enum gc_section { GC_OF_CLAIM, GC_OF_PROOF, GC_OF_NETWORK, GC_SECTIONS };

/* One kind of claim, and one file. Any member may be missing. */
struct gc_claim_kind {
    const struct gc_condition *conditions;
    size_t condition_count;
    /* The parts that it adds to each section, each at its place in the file's order. */
    struct gc_syntax {
        const char *keyword;
        enum { GC_WORD = 1, GC_NUMBERS = 2, GC_NEURONS = 4, GC_MATRIX = 8, GC_SHAPED = 16 } values;
    } syntax[GC_SECTIONS][GC_MAX_PARTS];
    bool (*validate_network)(const struct gc_network *, struct gc_reason *why);
    /* Whether a certificate makes this kind of claim. Only then are the next five called. */
    bool (*made)(const struct gc_certificate *);
    bool (*validate)(const struct gc_certificate *, struct gc_reason *why);
    void (*restate)(struct gc_goal *);
    bool (*check)(struct gc_goal *); /* its further hypotheses; this may lower B */
    void (*name)(struct gc_reason *name, const struct gc_claim *); /* appends to the name */
    void (*state)(struct gc_theorem *, const struct gc_certificate *);
    void (*print)(const struct gc_certificate *); /* below the headline of a verdict */
    /* An auditor's options; the parts that their texts ask for; whether parts a cover parts b. */
    struct option options[4]; /* up to three, and a zeroed one */
    const char *help;
    bool (*ask)(struct gc_parts *, const char **texts, size_t neurons, struct gc_reason *why);
    bool (*covers)(struct gc_check *, const struct gc_parts *a, const struct gc_parts *b,
                   const struct gc_certificate *);
    /* The condition that these parts ask for where none is named; or NULL. */
    const char *(*default_condition)(const struct gc_parts *);
};
extern const struct gc_claim_kind gc_stability, *const gc_claim_kinds[];
#define GC_EACH_KIND(kind)                                                                         \
    for (const struct gc_claim_kind *const *at_ = gc_claim_kinds, *(kind); ((kind) = *at_); at_++)

/* claims.c. Checks every size and range. All other functions assume a network that passed. */
bool gc_network_validate(const struct gc_network *net, struct gc_reason *why);
/* Condition k; the first of a name; the first of a name, or of any, that applies. */
const struct gc_condition *gc_condition_at(size_t k), *gc_condition_named(const char *name);
const struct gc_condition *gc_condition_find(const char *name, const struct gc_network *net,
                                             struct gc_reason *why);
const char *gc_default_condition(const struct gc_parts *asked); /* NULL unless they choose one */
bool gc_condition_implies(const struct gc_condition *a, const struct gc_condition *b);
/* The whole claim, such as "P1 at rate 0.1"; and a sentence that it holds or fails. */
struct gc_reason gc_claim_name(const struct gc_claim *claim);
struct gc_reason gc_headline(const struct gc_certificate *cert);
extern const char *const gc_tag_names[];
unsigned gc_tags_closure(unsigned tags); /* and all that follow from them */

/* stability.c */
extern const struct gc_activations gc_monotone, gc_clipping, gc_with_alpha, gc_with_beta;
#define GC_DEFINITE_WORDS(B) "some positive diagonal Γ makes sym(Γ(" B ")) positive definite"
#define GC_STABLE                                                                                  \
    GC_BIT(GC_UNIQUE) | GC_BIT(GC_EXPONENTIAL),                                                    \
        "exactly one equilibrium, and it is globally exponentially stable"
#define GC_ONE_AT_MOST                                                                             \
    GC_BIT(GC_AT_MOST_ONE),                                                                        \
        "at most one equilibrium; this shows neither that one exists nor how it behaves"
/* d = A alpha or A beta, where alpha = 1/L and beta = 1/l unless they are declared. */
void gc_build_diagonal(struct gc_vector *d, const struct gc_network *net, enum gc_parameter bound);
void gc_build_slopes(struct gc_goal *goal), gc_build_beta(struct gc_goal *goal);

/* diagonal.c */
extern const struct gc_test gc_diagonal_test;
struct gc_pencil gc_diagonal_pencil(const struct gc_matrix *B); /* sym(Gamma B) > 0 */
/* Puts the blocks' gammas in the order of the n rows of B, into an empty vector. */
bool gc_gather_gamma(struct gc_vector *gamma, size_t n, const struct gc_proof *proof,
                     struct gc_reason *why);
/* The proof's vectors make an X, with diag(BX) <= 0 if that is asked. s, or NULL, gets diag(BX). */
bool gc_check_witness(struct gc_check *check, const struct gc_matrix *B,
                      const struct gc_proof *proof, bool nonpositive, struct gc_vector *s);

/* verify.c. Whether the claim may be made of its valid network; and then its goal, without B. */
bool gc_claim_validate(const struct gc_certificate *cert, struct gc_reason *why);
struct gc_goal gc_goal_of(const struct gc_certificate *cert);
/* The one way to a verdict on a certificate. All but proved and refuted come with a reason. */
enum gc_verdict gc_verify(struct gc_check *check, const struct gc_certificate *cert);

/* audit.c. The same, but rejects a certificate that does not settle the question. */
enum gc_verdict gc_audit(struct gc_check *check, const struct gc_certificate *cert,
                         const struct gc_question *question);
bool gc_parse_limit(uint64_t *limit, const char *text, struct gc_reason *why);

#endif
