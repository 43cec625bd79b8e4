/* Minimising a smooth function by limited-memory BFGS, one step at a time. */
#ifndef GC_LBFGS_H
#define GC_LBFGS_H

#include "solvers/effort.h"

enum { GC_LBFGS_MEMORY = 5, GC_LBFGS_MOST_MEMORY = 20 };

struct gc_lbfgs {
    size_t n;
    /* Returns the value at x. If that is at most `ceiling`, also sets the gradient. */
    double (*evaluate)(void *data, double *gradient, const double *x, double ceiling);
    void (*precondition)(void *data, double *x); /* a guess at the inverse Hessian; or NULL */
    void *data;
    double scale;  /* of that guess; each step updates it */
    size_t memory; /* the steps that are kept; 0 for GC_LBFGS_MEMORY */

    double *x, *gradient, value;
    double promise; /* the fall that the slope promised for the last full step */
    size_t pairs;   /* how many steps have been remembered */
    double *vectors, curvature[GC_LBFGS_MOST_MEMORY];
};

/* Allocates in the pool, with x = 0, for the settings above. */
void gc_lbfgs_init(struct gc_lbfgs *lbfgs, struct gc_pool *pool);

/* Evaluates at x, at first and whenever x or the function was changed. False if not finite. */
bool gc_lbfgs_refresh(struct gc_lbfgs *lbfgs);

/* Multiplies p by the present guess at the inverse Hessian. */
void gc_lbfgs_apply(const struct gc_lbfgs *d, double *p);

/* Moves x, where the last evaluation then was. False if no lower point was found. */
bool gc_lbfgs_step(struct gc_lbfgs *lbfgs);

#endif
