/* Dense Lyapunov and Stein equations, for any inertia. All arrays are by columns. */
#ifndef GC_LYAPUNOV_H
#define GC_LYAPUNOV_H

#include "solvers/effort.h"

/* The real Schur form J = Q T Q' of the matrix of x' = Jx, or of x+ = Jx if `discrete`. */
struct gc_schur_form {
    size_t n;
    bool discrete;
    double *T, *Q;
    double *real, *imaginary; /* the eigenvalues */
    size_t leading;           /* the first one of the greatest growth */
    struct gc_pool pool;
};

/* False if J is not finite, or LAPACK fails. The caller clears `out` either way. */
bool gc_schur_form_of(struct gc_schur_form *out, const double *J, size_t n, bool discrete);
void gc_schur_form_clear(struct gc_schur_form *form);

/* The real part of eigenvalue k, or in discrete time its modulus. */
double gc_schur_growth(const struct gc_schur_form *form, size_t k);

/*
 * The symmetric P with -(P(J - level I) + (J - level I)'P) = I, or in discrete time with
 * level^2 P - J'PJ = I for a level > 0. It has one negative eigenvalue for each eigenvalue of J
 * whose growth is above the level. False if the equation is singular, or nearly so.
 */
bool gc_solve_lyapunov(double *P, const struct gc_schur_form *form, double level);

/*
 * A real v with largest entry 1 in the line or plane of the leading eigenvalue. If its growth is
 * above the level, v'Pv < 0.
 */
bool gc_leading_direction(double *v, const struct gc_schur_form *form);

#endif
