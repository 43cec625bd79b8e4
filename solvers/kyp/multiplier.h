/*
 * A diagonal multiplier M(omega) with M_ii = sum of y_bi phi_b(omega) and y > 0, such that the
 * Hermitian part of M (T - tI) is positive definite for some t > 0 at each of a list of
 * frequencies. T is the response of a plant, and the functions phi_b are given.
 */
#ifndef GC_MULTIPLIER_H
#define GC_MULTIPLIER_H

#include "solvers/kyp/plant.h"

enum { GC_MAX_FREQUENCIES = 200 };

struct gc_multiplier {
    const struct gc_plant *plant;
    size_t bases;
    /* Writes each phi_b. The first is 1, and none has a negative real part. */
    void (*basis)(double complex *phi, double omega, const void *data);
    const void *data;
    double *y;    /* borrowed, and improved in place: y_bi is y[b inputs + i] */
    double flops; /* that it may still spend; it stops once they are negative */

    double margin;  /* a t that y attains */
    double ceiling; /* about the greatest t that any y attains, or more */
    bool tight;     /* the margin has been thin, so every frequency is likely to matter */
    size_t count;
    struct gc_sample {
        double omega;
        double complex *phi, *T;
    } sample[GC_MAX_FREQUENCIES];
};

void gc_multiplier_clear(struct gc_multiplier *multiplier);

/* Lists a frequency, unless y attains the margin t there already. False if it was not listed. */
bool gc_multiplier_sample(struct gc_multiplier *multiplier, double omega, double t);

/* Seeks a y with a positive margin. On failure, a negative ceiling shows that there is none. */
bool gc_multiplier_improve(struct gc_multiplier *multiplier, const struct gc_effort *effort);

#endif
