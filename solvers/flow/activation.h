/* Activation functions in floating point. */
#ifndef GC_ACTIVATION_H
#define GC_ACTIVATION_H

#include <stdbool.h>

enum gc_curve_kind {
    GC_CURVE_TANH,
    GC_CURVE_LOGISTIC,
    GC_CURVE_SOFTSIGN,
    GC_CURVE_ARCTAN,
    GC_CURVE_CLAMP, /* to [low, high]; this and those above are bounded */
    GC_CURVE_LEAKY, /* slope `low` below 0 */
    GC_CURVE_ELU,   /* tends to -low */
    GC_CURVE_SOFTPLUS,
    GC_CURVE_GELU,
    GC_CURVE_SILU,
    GC_CURVE_EXP,
};

struct gc_curve {
    enum gc_curve_kind kind;
    double low, high;
};

double gc_curve_value(const struct gc_curve *curve, double s);
double gc_curve_slope(const struct gc_curve *curve, double s);
/* An antiderivative; NAN for the kinds from GC_CURVE_GELU on. */
double gc_curve_integral(const struct gc_curve *curve, double s);

#endif
