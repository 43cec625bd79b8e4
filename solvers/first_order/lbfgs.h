/* Minimising a smooth function by limited-memory BFGS, one step at a time. */
#ifndef GC_DESCENT_H
#define GC_DESCENT_H

#include "solvers/effort.h"

enum { GC_DESCENT_MEMORY = 5 };

struct gc_descent {
    size_t n;
    /* Returns the value at x. If that is at most `ceiling`, also sets the gradient. */
    double (*evaluate)(void *data, double *gradient, const double *x, double ceiling);
    void (*precondition)(void *data, double *x); /* a guess at the inverse Hessian; or NULL */
    void *data;
    double scale; /* of that guess; each step updates it */

    double *x, *gradient, value;
    double promise; /* the fall that the slope promised for the last full step */
    size_t pairs;   /* how many steps have been remembered */
    double *memory, curvature[GC_DESCENT_MEMORY];
};

/* Allocates, with x = 0, for the settings above. */
void gc_descent_init(struct gc_descent *descent);
void gc_descent_clear(struct gc_descent *descent);

/* Evaluates at x, at first and whenever x or the function was changed. False if not finite. */
bool gc_descent_refresh(struct gc_descent *descent);

/* Moves x, where the last evaluation then was. False if no lower point was found. */
bool gc_descent_step(struct gc_descent *descent);

#endif
