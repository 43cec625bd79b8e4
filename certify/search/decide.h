/* gc_prove_stable in two halves, for a caller that has cheaper tests of its own to put between. */
#ifndef GC_DECIDE_H
#define GC_DECIDE_H

#include "certify/search/prove.h"

/* If it is undecided, `ruled_out` says whether the second half is known to fail too. */
enum gc_verdict gc_prove_stable_by_diagonal(struct gc_search *search,
                                            struct gc_certificate *certificate, unsigned tags,
                                            bool *ruled_out);
bool gc_proves_stable_by_full_matrix(struct gc_search *search, struct gc_certificate *certificate,
                                     unsigned tags);

#endif
