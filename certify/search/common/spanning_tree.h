/* Vectors that the entries along a spanning tree determine. */
#ifndef GC_SPANNING_TREE_H
#define GC_SPANNING_TREE_H

#include "certify/search/search.h"

/*
 * The v with b_ii v_i + b_ij v_j = 0 along a spanning tree of the strongly connected B. It moves
 * with any diagonal similarity. False, and v empty, if it grows too long.
 */
bool gc_tree_vector(struct gc_vector *v, const struct gc_matrix *B);

/* Gamma with gamma_i |w_ij| = gamma_j |w_ji| along a spanning forest; false if it grows too long.
 */
bool gc_tree_multiplier(struct gc_vector *gamma, struct gc_indices *parent,
                        const struct gc_matrix *W);

#endif
