/*
 * The test of a tolerance in doubles: z'GAz must exceed |y|'GF|y| for bounds F >= 0. Here y = z;
 * or, for an order of 2h, y_p = z_p - alpha_p z_(h+p) in the first h rows.
 */
#ifndef GC_INTERVAL_ASCENT_H
#define GC_INTERVAL_ASCENT_H

#include "solvers/linalg/sparse.h"

enum { GC_DIRECTION_RANK = 16 };

struct gc_interval_form {
    const struct gc_sparse *A, *F;
    size_t pairs; /* h, or 0 */
    double *alpha;
};

/* Replaces z by y, for n rows of `width` entries. */
void gc_interval_errors(double *z, const struct gc_interval_form *form, size_t width);

struct gc_interval_ascent {
    const struct gc_interval_form *form;
    bool (*try_pair)(void *data, const double *g, const double *spread); /* true ends the search */
    void *data;
    const struct gc_effort *effort;
    double *direction; /* gets rows of GC_DIRECTION_RANK entries: the y that were tightest */
};

enum gc_interval_answer { GC_INTERVAL_OPEN, GC_INTERVAL_PASSED, GC_INTERVAL_HOPELESS };

/* With at most so many products by A and by A'. HOPELESS is a judgement, not a proof. */
enum gc_interval_answer gc_ascend_interval(const struct gc_interval_ascent *ascent, int steps);

#endif
