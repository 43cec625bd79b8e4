/* Equilibria by Newton's method, and how well floating point locates them. */
#ifndef GC_EQUILIBRIUM_H
#define GC_EQUILIBRIUM_H

#include "solvers/flow/ode.h"

/* A generous bound on the distance between a computed state x and the true one. */
double gc_blur(size_t n, const double *x, struct gc_accuracy accuracy);

/* Moves x to an equilibrium within `reach` of it. On failure x is spoiled. */
bool gc_equilibrium_find(double *x, const struct gc_dynamics *dynamics, double reach,
                         struct gc_accuracy accuracy);

/* How far off a true equilibrium may lie from such an x; infinite if the Jacobian is singular. */
double gc_equilibrium_doubt(const double *x, const struct gc_dynamics *dynamics);

#endif
