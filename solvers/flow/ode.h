/* Integration in time, and linear systems with the Jacobian, on SUNDIALS. */
#ifndef GC_ODE_H
#define GC_ODE_H

#include "solvers/flow/dynamics.h"

/* False in a build without SUNDIALS, where the functions below only fail. */
extern const bool gc_ode_available;

struct gc_accuracy {
    double relative, absolute; /* of each step */
};

/* The state belongs to the integrator, and is only to be read. */
struct gc_ode {
    double t, *x;
    bool stiff; /* it has changed from Adams to BDF */
    struct gc_integrator *inside;
};

/* `horizon` is about how far the integration may go. */
void gc_ode_init(struct gc_ode *ode, const struct gc_dynamics *dynamics, const double *start,
                 struct gc_accuracy accuracy, double horizon);
void gc_ode_clear(struct gc_ode *ode);

/* Takes one step, which ends at `limit` or before it. False if the accuracy cannot be kept. */
bool gc_ode_step(struct gc_ode *ode, double limit);

/* Solves -J x = b by GMRES, until the preconditioned residual has shrunk by `reduction`. */
bool gc_ode_solve(double *x, struct gc_jacobian *J, const double *b, double reduction);

#endif
