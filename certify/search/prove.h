/* From a claim to a verified certificate. */
#ifndef GC_PROVE_H
#define GC_PROVE_H

#include "certify/search/search.h"

/* Settles certificate->claim: sets its outcome, constant and proof, and verifies the result. */
enum gc_verdict gc_prove(struct gc_search *search, struct gc_certificate *certificate);

/*
 * decide.c. These replace the claim's condition and keep its parts. The first proves the network
 * stable, with the further conclusions `tags`, by the cheapest test that does; it is otherwise
 * undecided. The second may also refute stability.
 */
enum gc_verdict gc_prove_stable(struct gc_search *search, struct gc_certificate *certificate,
                                unsigned tags);
enum gc_verdict gc_decide(struct gc_search *search, struct gc_certificate *certificate,
                          unsigned tags);

/* Like gc_prove, for someone's multiplier: proved, or rejected with a counterexample in the proof.
 */
enum gc_verdict gc_prove_given(struct gc_search *search, struct gc_certificate *certificate,
                               const struct gc_vector *multiplier);

/* Whether that is proved, without the work of verifying a counterexample. */
bool gc_given_passes(struct gc_search *search, struct gc_certificate *certificate,
                     const struct gc_vector *multiplier);

/* The steps of gc_prove that come before gc_submit. */
enum gc_verdict gc_propose(struct gc_search *search, struct gc_certificate *certificate);
enum gc_verdict gc_search_with_symmetry(struct gc_search *search,
                                        struct gc_certificate *certificate,
                                        const struct gc_vector *symmetrizer);

/* A proposal for the named condition on the certificate's network, with no rate or tolerance. */
enum gc_verdict gc_search_condition(struct gc_search *search, struct gc_proof *out,
                                    const struct gc_certificate *certificate, const char *name);

#endif
