/* A certificate: a network, a claim about it and a proof. docs/certificate-format.md defines it. */
#ifndef GC_CERTIFICATE_H
#define GC_CERTIFICATE_H

#include "conditions.h"

enum gc_outcome {
    GC_HOLDS,
    GC_FAILS,
    GC_GAMMA_HOLDS, /* the very multiplier listed is a proof */
    GC_GAMMA_FAILS, /* the multiplier listed is no proof */
};

/* How far each weight may move: a fraction of itself, a distance, the same for nonzeros only. */
enum gc_tolerance_kind { GC_RIGID, GC_RELATIVE, GC_ABSOLUTE, GC_NONZERO, GC_BOUNDS };

enum gc_method { GC_EXACT, GC_ROUNDED, GC_DOMINANCE, GC_MINORS };

/* The proof's lists of numbers, in the order of the file. */
enum gc_list { GC_SYMMETRIZER, GC_MULTIPLIER, GC_RESERVE, GC_SPREAD, GC_FLOOR, GC_LIST_COUNT };

extern const char *const gc_outcome_names[], *const gc_tolerance_names[],
                                                 *const gc_method_names[], *const gc_list_names[];

struct gc_tolerance {
    enum gc_tolerance_kind kind;
    struct gc_number size;
    struct gc_matrix bounds; /* for GC_BOUNDS */
};

struct gc_claim {
    const struct gc_condition *condition;
    enum gc_outcome outcome;
    bool every_gain;
    struct gc_vector rate, constant; /* each absent or one number */
    struct gc_tolerance tolerance;
};

struct gc_block {
    enum gc_method method;
    struct gc_indices members;       /* rows of B, in the order of elimination */
    struct gc_vector gamma, weights; /* in the same order; weights are the u of dominance */
};

struct gc_proof {
    const struct gc_condition *via; /* the condition really tested, if not the claimed one */
    struct gc_vector list[GC_LIST_COUNT];
    struct gc_indices cycle; /* along which no Gamma W is symmetric */
    struct gc_matrix shift;  /* W + shift is the refuted matrix within the tolerance */
    size_t block_count;
    struct gc_block *blocks;
    bool transposed;    /* X refutes B', which has a Gamma exactly when B has */
    struct gc_vector d; /* X = sum of d_k v_k v_k', where v_k is row k of V */
    struct gc_matrix V;
};

struct gc_certificate {
    struct gc_network network;
    struct gc_claim claim;
    struct gc_proof proof;
};

/* Appends a zeroed block. */
struct gc_block *gc_proof_add_block(struct gc_proof *proof);

void gc_tolerance_clear(struct gc_tolerance *tolerance);

/* Whether the claim may be made of this valid network at all: combinations and ranges. */
bool gc_claim_validate(const struct gc_claim *claim, const struct gc_network *network,
                       struct gc_reason *why);
bool gc_tolerance_validate(const struct gc_tolerance *tolerance, size_t n, struct gc_reason *why);

/* Half the slowest leak rate, min a_i / 2c_i: no larger rate follows from the conditions. */
void gc_rate_cap(struct gc_number *out, const struct gc_network *network);

/* The condition whose test the proof carries out, and the order of its matrix B. */
const struct gc_condition *gc_certificate_tested(const struct gc_certificate *certificate);
size_t gc_certificate_order(const struct gc_certificate *certificate);

/*
 * These read into a zeroed output, which the caller clears whatever the result. The path "-" is
 * standard input. A network file, where that will do, leaves the claim and proof empty.
 */
bool gc_certificate_read(struct gc_certificate *out, FILE *file, bool network_will_do,
                         struct gc_reason *why);
bool gc_certificate_load(struct gc_certificate *out, const char *path, bool network_will_do,
                         struct gc_reason *why);

#endif
