/* The equations whose state is not one number for each neuron. Only this folder needs them. */
#ifndef GC_FORMS_H
#define GC_FORMS_H

#include "solvers/flow/dynamics.h"

/* Each does the work of the function of that name in dynamics.h. */
struct gc_right_side {
    bool (*velocity)(double *out, const struct gc_dynamics *dynamics, const double *x);
    void (*move)(struct gc_jacobian *J, const double *x);
    void (*times)(double *out, const struct gc_jacobian *J, const double *v);
    void (*dense)(double *out, const struct gc_jacobian *J); /* out is 0 at first */
};

/* out = Mx. */
void gc_rectangle_times(double *out, const struct gc_rectangle *M, const double *x);
/* Adds a multiple of row i of M to the dense row `out`. */
void gc_add_sparse_row(double *out, double multiple, const struct gc_sparse *M, size_t i);

#endif
