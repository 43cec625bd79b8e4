/*
 * The search for proofs. Its verdicts are only proposals: gc_prove hands each finished certificate
 * to the verifier, whose verdict is the one reported. A proof passed as `out` is zeroed.
 */
#ifndef GC_SEARCH_H
#define GC_SEARCH_H

#include "formats/release.h"
#include "solvers/effort.h"
#include "verify/check.h"

/* The max_order and max_work of a search that is only an aside: a few seconds at most. */
enum { GC_QUICK_ORDER = 300 };
#define GC_QUICK_WORK 10000000000ULL

struct gc_search {
    struct gc_effort effort;
    struct gc_check limits; /* copied for each exact check */
    bool only_sdp;          /* skip everything that is cheaper than the semidefinite program */
    size_t max_order;       /* of a component that may take more than the cheap tries; 0 for any */
    bool probing;           /* only a refutation matters, and only an easy one */
    bool unexplained;       /* skip the constant of a rate, and the shrinking of a refutation */
    bool skip_elimination;  /* leave a tie of row inequalities undecided, unless it is plain */
    struct gc_vector hint;  /* a Gamma, by rows of B, that is likely to be near a good one */

    double margin; /* the least eigenvalue of M with unit diagonal, roughly; 0 if unknown */
    struct gc_reason why;
    double wasted; /* the exact work of failed tries at a singular witness */

    /* Keeps the answer for P1's matrix, while many plain claims are made of one network. */
    bool sharing;
    enum gc_verdict shared_verdict;
    struct gc_proof shared_proof;
};

void gc_search_clear(struct gc_search *search);

/* Drops any old proof. Undecided for a valid claim, and otherwise an error. */
enum gc_verdict gc_begin(struct gc_search *search, struct gc_certificate *certificate,
                         enum gc_outcome outcome);

/* Sets the outcome that the search proposes, and returns the verifier's verdict on it. */
enum gc_verdict gc_submit(struct gc_search *search, struct gc_certificate *certificate,
                          enum gc_verdict proposed);

#endif
