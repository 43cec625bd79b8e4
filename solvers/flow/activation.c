#include "solvers/flow/dynamics.h"

#include <math.h>

static double logistic(double s)
{
    return 1 / (1 + exp(-s));
}

static double softplus(double s)
{
    return fmax(s, 0) + log1p(exp(-fabs(s)));
}

static double normal_below(double s)
{
    return erfc(-s * M_SQRT1_2) / 2;
}

double gc_curve_value(const struct gc_curve *curve, double s)
{
    switch (curve->kind) {
    case GC_CURVE_TANH:
        return tanh(s);
    case GC_CURVE_LOGISTIC:
        return logistic(s);
    case GC_CURVE_SOFTSIGN:
        return s / (1 + fabs(s));
    case GC_CURVE_ARCTAN:
        return atan(s);
    case GC_CURVE_CLAMP:
        return s < curve->low ? curve->low : s > curve->high ? curve->high : s;
    case GC_CURVE_LEAKY:
        return s < 0 ? curve->low * s : s;
    case GC_CURVE_ELU:
        return s < 0 ? curve->low * expm1(s) : s;
    case GC_CURVE_SOFTPLUS:
        return softplus(s);
    case GC_CURVE_GELU:
        return s * normal_below(s);
    case GC_CURVE_SILU:
        return s * logistic(s);
    default:
        return exp(s);
    }
}

double gc_curve_slope(const struct gc_curve *curve, double s)
{
    switch (curve->kind) {
    case GC_CURVE_TANH:
        return 1 - tanh(s) * tanh(s);
    case GC_CURVE_LOGISTIC:
        return logistic(s) * logistic(-s);
    case GC_CURVE_SOFTSIGN:
        return 1 / ((1 + fabs(s)) * (1 + fabs(s)));
    case GC_CURVE_ARCTAN:
        return 1 / (1 + s * s);
    case GC_CURVE_CLAMP:
        return s >= curve->low && s <= curve->high;
    case GC_CURVE_LEAKY:
        return s < 0 ? curve->low : 1;
    case GC_CURVE_ELU:
        return s < 0 ? curve->low * exp(s) : 1;
    case GC_CURVE_SOFTPLUS:
        return logistic(s);
    case GC_CURVE_GELU:
        return normal_below(s) + s * exp(-s * s / 2) / sqrt(2 * M_PI);
    case GC_CURVE_SILU:
        return logistic(s) * (1 + s * logistic(-s));
    default:
        return exp(s);
    }
}

/* -Li2(-e^s): its Bernoulli series in v = softplus(s) for s <= 0, and the inversion formula. */
static double softplus_integral(double s)
{
    static const double odd[] = {1,
                                 1 / 36.,
                                 -1 / 3600.,
                                 1 / 211680.,
                                 -1 / 10886400.,
                                 1 / 526901760.,
                                 -691 / 16999766784000.,
                                 1 / 1120863744000.};
    double v = softplus(-fabs(s)), sum = 0;
    for (int k = sizeof odd / sizeof *odd - 1; k >= 0; k--)
        sum = sum * v * v + odd[k];
    sum = v * (sum + v / 4);
    return s <= 0 ? sum : s * s / 2 + M_PI * M_PI / 6 - sum;
}

double gc_curve_integral(const struct gc_curve *curve, double s)
{
    double value = gc_curve_value(curve, s);
    switch (curve->kind) {
    case GC_CURVE_TANH:
        return fabs(s) < 1 ? -log1p(-value * value) / 2 : softplus(2 * s) - s - M_LN2;
    case GC_CURVE_LOGISTIC:
        return softplus(s);
    case GC_CURVE_SOFTSIGN:
        return fabs(s) - log1p(fabs(s));
    case GC_CURVE_ARCTAN:
        return s * value - log1p(s * s) / 2;
    case GC_CURVE_CLAMP:
        return value * (s - value / 2);
    case GC_CURVE_LEAKY:
        return s * value / 2;
    case GC_CURVE_ELU:
        return s < 0 ? value - curve->low * s : s * s / 2;
    case GC_CURVE_SOFTPLUS:
        return softplus_integral(s);
    default:
        return NAN;
    }
}
