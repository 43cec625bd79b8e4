/*
 * The search for proofs. A function that ends proved or refuted leaves the evidence for that in
 * `out`, which it gets zeroed. Such verdicts are only proposals: gc_submit hands the finished
 * certificate to the verifier, whose verdict is the one reported.
 */
#ifndef GC_SEARCH_H
#define GC_SEARCH_H

#include "formats/exact.h"
#include "solvers/effort.h"

/* The max_order and max_work of a search that is only an aside: a few seconds at most. */
enum { GC_QUICK_ORDER = 300 };
#define GC_QUICK_WORK 10000000000ULL

/* The most powers of ten that a scale may span, so that its numbers can still be written. */
enum { GC_MOST_DECADES = GC_NUMBER_MAX_EXPONENT / 10 * 9 };

struct gc_search {
    struct gc_effort effort;
    struct gc_check limits; /* copied for each exact check */
    bool only_sdp;          /* begin at the semidefinite program */
    size_t max_order;       /* larger components get only the direct stages; 0 for no limit */
    bool probing;           /* only an easy refutation matters, so a Gamma is left unrounded */
    bool unexplained;       /* skip the constant of a rate, and the shrinking of a refutation */
    bool skip_elimination;  /* decide row inequalities by xi = 1 and doubles, with no exact solve */
    struct gc_vector hint;  /* a Gamma, by rows of B, that is likely to be near a good one */
    /* The search that is running the stages, for those that apply it to a principal submatrix. */
    enum gc_verdict (*recurse)(struct gc_search *, struct gc_proof *, const struct gc_matrix *);
    /* Likewise gc_search_condition, for the searches that rest on another condition. */
    enum gc_verdict (*related)(struct gc_search *, struct gc_proof *, const struct gc_certificate *,
                               const char *name);

    double margin; /* the least eigenvalue of M with unit diagonal, roughly; 0 if unknown */
    struct gc_reason why;
    double wasted; /* the exact work of failed tries at a singular witness */

    /* Keeps the answer for P1's matrix, while many plain claims are made of one network. */
    bool sharing;
    enum gc_verdict shared_verdict; /* zeroed until that search has run */
    struct gc_proof shared_proof;
};

void gc_search_clear(struct gc_search *search);
double gc_work_limit(const struct gc_search *search); /* --max-work, or its default */

/* Drops any old proof, and sets the outcome. False, with the reason, if the claim is not valid. */
bool gc_begin(struct gc_search *search, struct gc_certificate *certificate,
              enum gc_outcome outcome);

/* Sets the outcome that the search proposes, and returns the verifier's verdict on it. */
enum gc_verdict gc_submit(struct gc_search *search, struct gc_certificate *certificate,
                          enum gc_verdict proposed);

/* stages.c. A Gamma with sym(Gamma B) positive definite, or a witness against one. */
enum gc_verdict gc_search_diagonal(struct gc_search *search, struct gc_proof *out,
                                   const struct gc_matrix *B);

#endif
