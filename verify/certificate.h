/* A certificate: a network, a claim about it and a proof. docs/certificate-format.md defines it. */
#ifndef GC_CERTIFICATE_H
#define GC_CERTIFICATE_H

#include "network.h"

struct gc_claim {
    const struct gc_condition *condition;
    enum gc_outcome { GC_HOLDS, GC_FAILS, GC_GAMMA_HOLDS, GC_GAMMA_FAILS } outcome;
    struct gc_parts parts;
};

struct gc_block {
    enum gc_method { GC_EXACT, GC_ROUNDED, GC_DOMINANCE, GC_MINORS } method;
    struct gc_indices members;       /* rows of B, in the order of elimination */
    struct gc_vector gamma, weights; /* in the same order; weights are the u of dominance */
};

struct gc_proof {
    struct gc_parts parts;
    size_t block_count;
    struct gc_block *blocks;
    bool transposed;    /* X refutes B' */
    struct gc_vector d; /* X = sum of d_k v_k v_k', where v_k is row k of V */
    struct gc_matrix V;
};

struct gc_certificate {
    struct gc_network network;
    struct gc_claim claim;
    struct gc_proof proof;
    int version; /* of the format, if it was read from a file */
};

/* A check marks what it uses of a proof in check->taken: bit k for part k, and then these. */
#define GC_BLOCKS (1ULL << GC_MAX_PARTS)
#define GC_TRANSPOSED (GC_BLOCKS << 1)
#define GC_VECTORS (GC_BLOCKS << 2)
typedef bool gc_checker(struct gc_check *, const struct gc_matrix *B, const struct gc_proof *);

/*
 * reader.c. These read into a zeroed output, which the caller clears whatever the result. The path
 * "-" is standard input. A network file, where that will do, leaves the claim and proof empty.
 */
bool gc_certificate_read(struct gc_certificate *out, FILE *file, bool network_will_do,
                         struct gc_reason *why);
bool gc_certificate_load(struct gc_certificate *out, const char *path, bool network_will_do,
                         struct gc_reason *why);
extern const char *const gc_outcome_names[], *const gc_method_names[];

#endif
