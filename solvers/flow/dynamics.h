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
    GC_EQUATION_OTHER,   /* one of those below */
};

/* x' or x+ = Ax + Bf, with f = g(Cx + Wf + input); and the gated cells of cells.c. */
extern const struct gc_right_side gc_lure_equation, gc_gru_equation, gc_lstm_equation;

/* A matrix of any shape. */
struct gc_rectangle {
    struct gc_sparse rows;
    size_t columns;
    double *full; /* by rows, where that is faster; or NULL */
};

struct gc_dynamics {
    enum gc_equation form;
    const struct gc_right_side *other; /* or NULL */
    bool discrete;                     /* x+ = x + x' */
    struct gc_curve curve;
    size_t n, inputs;   /* the lengths of the state and of the input */
    struct gc_sparse W; /* one row for each neuron */
    double *full;       /* W by rows, where that is faster; or NULL */
    double *leak, *tau; /* n each */
    double *gain, *input;
    struct gc_rectangle A, B, C; /* of a Lur'e system */
    struct gc_rectangle gates;   /* of a cell, whose candidate has the weights W */
    struct gc_rectangle delayed; /* the share of a field's W that acts after the delay */
    double delay;                /* only the integrator heeds it, since it moves no equilibrium */
    double *bias;                /* of a GRU's candidate, inside the reset */
    double *work;                /* n + 2 inputs */
};

/* The products with all matrices of the equation, in a velocity. */
double gc_dynamics_products(const struct gc_dynamics *dynamics);
/* The size of the largest entry of those matrices. */
double gc_dynamics_largest(const struct gc_dynamics *dynamics);

/* out = Wx. */
void gc_dynamics_weigh(double *out, const struct gc_dynamics *dynamics, const double *x);
/* out = Wx + input. */
void gc_dynamics_drive(double *out, const struct gc_dynamics *dynamics, const double *x);
/* out = g(s); they may be the same array. */
void gc_dynamics_activate(double *out, const struct gc_dynamics *dynamics, const double *s);
/* out = x', or x+ - x in discrete time. Returns whether it is finite, and was found. */
bool gc_dynamics_velocity(double *out, const struct gc_dynamics *dynamics, const double *x);

/* Corrects that velocity for the state `past`, one delay ago, which it spoils. */
void gc_dynamics_add_lag(double *velocity, const struct gc_dynamics *dynamics, const double *x,
                         double *past);

/* Euclidean; b may be NULL for 0. */
double gc_distance(size_t n, const double *a, const double *b);

/*
 * The Jacobian J of the velocity, and a preconditioner for shift I - J. For a network,
 * J = diag(diagonal) + diag(left) W diag(right); the other forms have their own use for these.
 */
struct gc_jacobian {
    const struct gc_dynamics *dynamics;
    double *diagonal, *left, *right;
    double *loop; /* with a feedthrough, the LU factor of its linearised loop */
    int *loop_swaps;
    double *pivot;            /* the diagonal of shift I - J */
    struct gc_factor *factor; /* NULL until one has been tried */
    struct gc_pool pool;
};

void gc_jacobian_init(struct gc_jacobian *J, const struct gc_dynamics *dynamics);
void gc_jacobian_clear(struct gc_jacobian *J);
void gc_jacobian_move(struct gc_jacobian *J, const double *x);
void gc_jacobian_times(double *out, const struct gc_jacobian *J, const double *v);
/* out = J, by rows. */
void gc_jacobian_dense(double *out, const struct gc_jacobian *J);
/* A rough spectral radius, from a few powers. */
double gc_jacobian_radius(const struct gc_jacobian *J);

/* The preconditioner is the diagonal, until this makes it an LU factor. False if it does not. */
bool gc_jacobian_strengthen(struct gc_jacobian *J);
void gc_jacobian_prepare(struct gc_jacobian *J, double shift);
void gc_jacobian_precondition(double *out, const struct gc_jacobian *J, const double *b);

#endif
