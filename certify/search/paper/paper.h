/* The searches for the paper's other conditions. */
#ifndef GC_PAPER_H
#define GC_PAPER_H

#include "certify/search/search.h"

/* One search for each kind of test. */
enum gc_verdict gc_search_rows(struct gc_search *search, struct gc_proof *out,
                               const struct gc_matrix *B, const struct gc_test *test);
enum gc_verdict gc_search_semidefinite(struct gc_search *search, struct gc_proof *out,
                                       const struct gc_matrix *B);
enum gc_verdict gc_search_dominant(struct gc_search *search, struct gc_proof *out,
                                   const struct gc_certificate *certificate,
                                   const struct gc_matrix *B);
enum gc_verdict gc_search_minors(struct gc_search *search, struct gc_proof *out,
                                 const struct gc_certificate *certificate,
                                 const struct gc_matrix *B);

/* Proves the semidefinite test on each strongly connected component, or is undecided. */
enum gc_verdict gc_search_semidefinite_blocks(struct gc_search *search, struct gc_proof *out,
                                              const struct gc_matrix *B);

/* Proved with out's symmetrizer, or refuted with its cycle, for the network's effective matrix. */
enum gc_verdict gc_search_symmetry(struct gc_search *search, struct gc_proof *out,
                                   const struct gc_network *network);

/*
 * Proposes x > 0 in integers with (Ax)_i = 0 in all rows but the last, which is a null vector of
 * an irreducible singular M-matrix. Where there is no such x, the proposal is worthless.
 */
bool gc_dixon_null_vector(struct gc_vector *x, const struct gc_matrix *A,
                          const struct gc_effort *effort);

#endif
