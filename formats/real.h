/* Between exact numbers and floating point. */
#ifndef GC_REAL_H
#define GC_REAL_H

#include "formats/exact.h"

/* The exact value of a finite double; and of x 2^power. Neither owns memory. */
struct gc_number gc_number_of_double(double x);
struct gc_number gc_number_ldexp(double x, long power);

/*
 * Returns m and sets the exponent so that x is about m 2^exponent, with 1/2 <= |m| < 1 or m = 0.
 * The relative error is at most 2^-52, at any magnitude.
 */
double gc_number_split(long *exponent, const struct gc_number *x);

/* x 2^shift as a double, to the same accuracy; infinite or 0 outside the range of doubles. */
double gc_number_to_double(const struct gc_number *x, long shift);

/* log2 |x| for x != 0, and about 2^exponent, at any magnitude. */
double gc_real_log2(const struct gc_number *x);
struct gc_number gc_number_of_power(double exponent);

enum gc_rounding { GC_ROUND_DOWN, GC_ROUND_NEAREST, GC_ROUND_UP };

/* Rounds |x| to a decimal of so many significant digits, and keeps the sign. */
void gc_number_round(struct gc_number *out, const struct gc_number *x, int digits,
                     enum gc_rounding rounding);

#endif
