#include "solvers/flow/dynamics.h"

#include <cblas.h>
#include <math.h>

void gc_dynamics_weigh(double *out, const struct gc_dynamics *dynamics, const double *x)
{
    int n = (int)dynamics->W.n;
    if (dynamics->full)
        cblas_dgemv(CblasRowMajor, CblasNoTrans, n, n, 1, dynamics->full, n, x, 1, 0, out, 1);
    else
        gc_sparse_multiply(out, &dynamics->W, x, 1);
}

void gc_dynamics_drive(double *out, const struct gc_dynamics *dynamics, const double *x)
{
    gc_dynamics_weigh(out, dynamics, x);
    for (size_t i = 0; i < dynamics->W.n; i++)
        out[i] += dynamics->input[i];
}

void gc_dynamics_activate(double *out, const struct gc_dynamics *dynamics, const double *s)
{
    for (size_t i = 0; i < dynamics->W.n; i++)
        out[i] = gc_curve_value(&dynamics->curve, dynamics->gain[i] * s[i]);
}

bool gc_dynamics_velocity(double *out, const struct gc_dynamics *dynamics, const double *x)
{
    enum gc_equation form = dynamics->form;
    bool finite = true;
    if (form == GC_EQUATION_FIELD)
        gc_dynamics_activate(dynamics->work, dynamics, x);
    gc_dynamics_drive(out, dynamics, form == GC_EQUATION_FIELD ? dynamics->work : x);
    if (form == GC_EQUATION_STATIC)
        gc_dynamics_activate(out, dynamics, out);
    for (size_t i = 0; i < dynamics->W.n; i++) {
        out[i] = form == GC_EQUATION_ECOLOGY
                     ? x[i] * out[i]
                     : (out[i] - dynamics->leak[i] * x[i]) / dynamics->tau[i];
        finite &= isfinite(out[i]) != 0;
    }
    return finite;
}

double gc_distance(size_t n, const double *a, const double *b)
{
    double sum = 0;
    for (size_t i = 0; i < n; i++) {
        double difference = b ? a[i] - b[i] : a[i];
        sum += difference * difference;
    }
    return sqrt(sum);
}
