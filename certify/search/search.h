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

/* Settles certificate->claim: sets its outcome, constant and proof, and verifies the result. */
enum gc_verdict gc_prove(struct gc_search *search, struct gc_certificate *certificate);

/* The same for someone's multiplier: proved, or rejected with a counterexample in the proof. */
enum gc_verdict gc_prove_given(struct gc_search *search, struct gc_certificate *certificate,
                               const struct gc_vector *multiplier);

/* Whether that is proved, without the work of verifying a counterexample. */
bool gc_given_passes(struct gc_search *search, struct gc_certificate *certificate,
                     const struct gc_vector *multiplier);

/* The steps of gc_prove. gc_begin drops any old proof, and is undecided for a valid claim. */
enum gc_verdict gc_begin(struct gc_search *search, struct gc_certificate *certificate,
                         enum gc_outcome outcome);
enum gc_verdict gc_propose(struct gc_search *search, struct gc_certificate *certificate);
enum gc_verdict gc_search_with_symmetry(struct gc_search *search,
                                        struct gc_certificate *certificate,
                                        const struct gc_vector *symmetrizer);

/* Sets the outcome that the search proposes, and returns the verifier's verdict on it. */
enum gc_verdict gc_submit(struct gc_search *search, struct gc_certificate *certificate,
                          enum gc_verdict proposed);

/* A proposal for the named condition on the certificate's network, with no rate or tolerance. */
enum gc_verdict gc_search_condition(struct gc_search *search, struct gc_proof *out,
                                    const struct gc_certificate *certificate, const char *name);

/* One search for each kind of test. */
enum gc_verdict gc_search_diagonal(struct gc_search *search, struct gc_proof *out,
                                   const struct gc_matrix *B);
enum gc_verdict gc_search_rows(struct gc_search *search, struct gc_proof *out,
                               const struct gc_matrix *B, enum gc_test test);
enum gc_verdict gc_search_semidefinite(struct gc_search *search, struct gc_proof *out,
                                       const struct gc_matrix *B, bool by_blocks);
enum gc_verdict gc_search_dominant(struct gc_search *search, struct gc_proof *out,
                                   const struct gc_certificate *certificate,
                                   const struct gc_matrix *B);
enum gc_verdict gc_search_minors(struct gc_search *search, struct gc_proof *out,
                                 const struct gc_certificate *certificate,
                                 const struct gc_matrix *B);
enum gc_verdict gc_search_tolerance(struct gc_search *search, struct gc_proof *out,
                                    const struct gc_certificate *certificate,
                                    const struct gc_matrix *B);

/*
 * For a proved claim with a tolerance: about the largest factor on the tolerance with which it is
 * still proved; NAN where bisection finds that as quickly.
 */
double gc_estimate_widest(struct gc_search *search, const struct gc_certificate *certificate,
                          double precision);

/* Tries W and corners of its tolerance. The signs of `leaning`, by row, suggest one of them. */
bool gc_refute_corner(struct gc_search *search, struct gc_proof *out,
                      const struct gc_certificate *certificate, const struct gc_matrix *B,
                      const double *leaning);

/* Proved with out's symmetrizer, or refuted with its cycle, for the network's effective matrix. */
enum gc_verdict gc_search_symmetry(struct gc_search *search, struct gc_proof *out,
                                   const struct gc_network *network);

/* Gamma with gamma_i |w_ij| = gamma_j |w_ji| along a spanning forest; false if it grows too long.
 */
bool gc_tree_multiplier(struct gc_vector *gamma, struct gc_indices *parent,
                        const struct gc_matrix *W);

/*
 * Decides the definite or semidefinite test for one Gamma > 0 on the whole of B: one block, or one
 * vector. GC_TEST_DOMINANT asks for a proof by dominance, with any weights.
 */
enum gc_verdict gc_examine(struct gc_search *search, struct gc_proof *out,
                           const struct gc_matrix *B, const struct gc_vector *gamma,
                           enum gc_test test);

/* Whether that ends proved; otherwise `out` is left empty. */
bool gc_gamma_passes(struct gc_search *search, struct gc_proof *out, const struct gc_matrix *B,
                     const struct gc_vector *gamma, enum gc_test test);

/* The same for Gamma = I, and then for the Gamma that evens out opposite entries of Gamma B. */
bool gc_plain_gamma_passes(struct gc_search *search, struct gc_proof *out,
                           const struct gc_matrix *B, enum gc_test test);

/*
 * Weights the proof's blocks into one Gamma, by rows, that passes on the whole of B, and of
 * `second` unless that is NULL.
 */
bool gc_assemble(struct gc_search *search, struct gc_vector *gamma, const struct gc_proof *proof,
                 const struct gc_matrix *B, const struct gc_matrix *second);

/* Gives a proved rate an explicit constant, unless that is too costly. */
void gc_add_constant(struct gc_search *search, struct gc_certificate *certificate,
                     const struct gc_matrix *B);

#endif
