/* A linear system w' = Aw + Bu with the output Cw + Du. Dense arrays are by columns. */
#ifndef GC_PLANT_H
#define GC_PLANT_H

#include "solvers/effort.h"

#include <complex.h>

/* Both arrays are borrowed. The output has as many entries as u. */
struct gc_plant {
    size_t states, inputs;
    const double *AB, *CD; /* [A B] and [C D] */
};

/* T = D + C (i omega - A)^-1 B. False at a pole. */
bool gc_plant_response(double complex *T, const struct gc_plant *plant, double omega);

/* The geometric mean of the states' rates, about which the response changes. */
double gc_plant_rate(const struct gc_plant *plant);

/*
 * For a symmetric form Q in (w, u), finds the least P that makes Q - w'P(Aw + Bu) semidefinite, to
 * a relative accuracy, by at most so many steps towards the sign of a Hamiltonian matrix. By the
 * lemma of Kalman, Yakubovich and Popov it exists if Q is definite on the steady motions of every
 * frequency.
 */
bool gc_riccati_solve(double *P, const struct gc_plant *plant, const double *Q, double accuracy,
                      int steps, const struct gc_effort *effort);

/*
 * Where that fails. Writes the frequencies at which Q is singular on the steady motions, ascending,
 * and returns their number: at most twice that of the states. SIZE_MAX if Q fails at infinity.
 */
size_t gc_riccati_crossings(double *omega, const struct gc_plant *plant, const double *Q);

#endif
