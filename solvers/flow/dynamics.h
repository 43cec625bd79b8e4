/* A network's equation in floating point, and its Jacobian. */
#ifndef GC_DYNAMICS_H
#define GC_DYNAMICS_H

#include "solvers/linalg/sparse.h"

/* Activation functions. */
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

enum gc_equation {
    GC_EQUATION_FIELD,   /* tau x' = -leak x + W g(x) + input */
    GC_EQUATION_STATIC,  /* tau x' = -leak x + g(Wx + input) */
    GC_EQUATION_ECOLOGY, /* x' = x (input + Wx): the field form in log x, for leak 0, g = exp */
};

struct gc_dynamics {
    enum gc_equation form;
    bool discrete; /* x+ = x + x' */
    struct gc_curve curve;
    struct gc_sparse W;
    double *gain, *leak, *tau, *input; /* n each */
    double *full;                      /* W by rows, where that is faster; or NULL */
    double *work;                      /* n */
};

/* out = Wx. */
void gc_dynamics_weigh(double *out, const struct gc_dynamics *dynamics, const double *x);
/* out = Wx + input. */
void gc_dynamics_drive(double *out, const struct gc_dynamics *dynamics, const double *x);
/* out = g(s); they may be the same array. */
void gc_dynamics_activate(double *out, const struct gc_dynamics *dynamics, const double *s);
/* out = x'. Returns whether it is finite. */
bool gc_dynamics_velocity(double *out, const struct gc_dynamics *dynamics, const double *x);

/* Euclidean; b may be NULL for 0. */
double gc_distance(size_t n, const double *a, const double *b);

/* J = diag(diagonal) + diag(left) W diag(right), and a preconditioner for shift I - J. */
struct gc_jacobian {
    const struct gc_dynamics *dynamics;
    double *diagonal, *left, *right;
    double *pivot;            /* the diagonal of shift I - J */
    struct gc_factor *factor; /* NULL until one has been tried */
    struct gc_pool pool;
};

void gc_jacobian_init(struct gc_jacobian *J, const struct gc_dynamics *dynamics);
void gc_jacobian_clear(struct gc_jacobian *J);
void gc_jacobian_move(struct gc_jacobian *J, const double *x);
void gc_jacobian_times(double *out, const struct gc_jacobian *J, const double *v);
/* A rough spectral radius, from a few powers. */
double gc_jacobian_radius(const struct gc_jacobian *J);

/* The preconditioner is the diagonal, until this makes it an LU factor. False if it does not. */
bool gc_jacobian_strengthen(struct gc_jacobian *J);
void gc_jacobian_prepare(struct gc_jacobian *J, double shift);
void gc_jacobian_precondition(double *out, const struct gc_jacobian *J, const double *b);

#endif
