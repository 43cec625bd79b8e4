#include "solvers/flow/forms.h"

#include <cblas.h>
#include <math.h>

void gc_rectangle_times(double *out, const struct gc_rectangle *M, const double *x)
{
    int m = (int)M->rows.n, n = (int)M->columns;
    if (M->full)
        cblas_dgemv(CblasRowMajor, CblasNoTrans, m, n, 1, M->full, n, x, 1, 0, out, 1);
    else
        gc_sparse_multiply(out, &M->rows, x, 1);
}

void gc_add_sparse_row(double *out, double multiple, const struct gc_sparse *M, size_t i)
{
    for (size_t k = M->start[i]; k < M->start[i + 1]; k++)
        out[M->index[k]] += multiple * M->value[k];
}

static struct gc_rectangle weights_of(const struct gc_dynamics *dynamics)
{
    return (struct gc_rectangle){dynamics->W, dynamics->W.n, dynamics->full};
}

enum { MATRICES = 5, FULL_SPEEDUP = 4 };

double gc_dynamics_products(const struct gc_dynamics *d)
{
    const struct gc_rectangle all[MATRICES] = {weights_of(d), d->A, d->B, d->C, d->gates};
    double sum = 0;
    for (const struct gc_rectangle *M = all; M < all + MATRICES; M++)
        sum += M->rows.n ? (double)M->rows.start[M->rows.n] / (M->full ? FULL_SPEEDUP : 1) : 0;
    return sum;
}

double gc_dynamics_largest(const struct gc_dynamics *d)
{
    const struct gc_rectangle all[MATRICES] = {weights_of(d), d->A, d->B, d->C, d->gates};
    double largest = 0;
    for (const struct gc_rectangle *M = all; M < all + MATRICES; M++)
        largest = fmax(largest, M->rows.n ? gc_sparse_largest(&M->rows) : 0);
    return largest;
}

void gc_dynamics_weigh(double *out, const struct gc_dynamics *dynamics, const double *x)
{
    struct gc_rectangle W = weights_of(dynamics);
    gc_rectangle_times(out, &W, x);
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
    if (dynamics->other)
        return dynamics->other->velocity(out, dynamics, x) &&
               isfinite(cblas_dasum((int)dynamics->n, out, 1));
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

void gc_dynamics_add_lag(double *velocity, const struct gc_dynamics *dynamics, const double *x,
                         double *past)
{
    gc_dynamics_activate(past, dynamics, past);
    gc_dynamics_activate(dynamics->work, dynamics, x);
    cblas_daxpy((int)dynamics->n, -1, dynamics->work, 1, past, 1);
    gc_rectangle_times(dynamics->work, &dynamics->delayed, past);
    for (size_t i = 0; i < dynamics->n; i++)
        velocity[i] += dynamics->work[i] / dynamics->tau[i];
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
