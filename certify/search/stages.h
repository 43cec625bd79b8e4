/* The search for a Gamma with sym(Gamma B) positive definite, or a witness against one. */
#ifndef GC_STAGES_H
#define GC_STAGES_H

#include "certify/search/search.h"

enum gc_verdict gc_search_diagonal(struct gc_search *search, struct gc_proof *out,
                                   const struct gc_matrix *B);

#endif
