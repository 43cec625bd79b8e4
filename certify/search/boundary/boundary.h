/* Components on the boundary, or nearer to it than doubles can see. */
#ifndef GC_BOUNDARY_H
#define GC_BOUNDARY_H

#include "certify/search/common/scaled_component.h"

/*
 * Continues from X, the last dual matrix of a semidefinite program whose last g is all ones. Sets
 * `converged` if it got far beyond the accuracy of doubles, so that another solve cannot help.
 */
bool gc_decide_by_refining(struct gc_scaled_component *component, const double *X, bool *converged);

/* The same from the last centre of a barrier method, if that has ended on the boundary. */
gc_stage gc_decide_by_refining_centre;

/* Starts afresh, at a precision that grows as needed. For a few dozen rows. */
gc_stage gc_decide_by_path_following;

#endif
