/* Lur'e systems: x' or x+ = Ax + Bf, where f = g(Cx + Df + q). The weights W are D. */
#include "solvers/flow/forms.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

#define SOLVED 1e-13 /* the error left in f, relative to f and to its argument */

enum { SWEEPS = 40, NEWTON_STEPS = 100, HALVINGS = 20 };

static bool has_feedthrough(const struct gc_dynamics *d)
{
    return d->W.start[d->W.n] > 0;
}

/* Entry i of y + Df, times the gain. */
static double argument(const struct gc_dynamics *d, const double *y, const double *f, size_t i)
{
    double sum = y[i];
    for (size_t k = d->W.start[i]; k < d->W.start[i + 1]; k++)
        sum += d->W.value[k] * f[d->W.index[k]];
    return d->gain[i] * sum;
}

/* Sets out = g(y + Df) - f, and returns its norm. With out = NULL it moves f instead, in turn. */
static double mismatch(double *out, const struct gc_dynamics *d, const double *y, double *f)
{
    double squares = 0;
    for (size_t i = 0; i < d->W.n; i++) {
        double value = gc_curve_value(&d->curve, argument(d, y, f, i));
        squares += (value - f[i]) * (value - f[i]);
        if (out)
            out[i] = value - f[i];
        else
            f[i] = value;
    }
    return sqrt(squares);
}

static void find_slopes(double *out, const struct gc_dynamics *d, const double *y, const double *f)
{
    for (size_t i = 0; i < d->W.n; i++)
        out[i] = d->gain[i] * gc_curve_slope(&d->curve, argument(d, y, f, i));
}

/* The LU factor of the transpose of I - diag(slope) D. */
static bool factor_loop(double *loop, int *swaps, const struct gc_sparse *D, const double *slope)
{
    int N = (int)D->n;
    memset(loop, 0, D->n * D->n * sizeof *loop);
    for (size_t i = 0; i < D->n; i++) {
        loop[i * D->n + i] = 1;
        gc_add_sparse_row(loop + i * D->n, -slope[i], D, i);
    }
    return LAPACKE_dgetrf_work(LAPACK_COL_MAJOR, N, N, loop, N, swaps) == 0;
}

static void solve_loop(double *b, const double *loop, const int *swaps, size_t N)
{
    LAPACKE_dgetrs_work(LAPACK_COL_MAJOR, 'T', (int)N, 1, loop, (int)N, swaps, b, (int)N);
}

static bool is_solved(double error, size_t N, const double *y, const double *f)
{
    return isfinite(error) &&
           error <= SOLVED * (gc_distance(N, f, NULL) + fmin(gc_distance(N, y, NULL), 1));
}

/* Newton's method from 0. Each step is halved until the mismatch falls, or crosses a kink. */
static bool solve_by_newton(double *f, const struct gc_dynamics *d, const double *y)
{
    size_t N = d->W.n;
    GC_FREED double *loop = gc_reals(N * N, 0), *step = gc_reals(N, 0), *spare = gc_reals(N, 0);
    GC_FREED int *swaps = gc_workspace(N, sizeof *swaps);
    memset(f, 0, N * sizeof *f);
    for (int count = 0; count < NEWTON_STEPS; count++) {
        double error = mismatch(step, d, y, f);
        find_slopes(spare, d, y, f);
        if (!factor_loop(loop, swaps, &d->W, spare))
            return false;
        solve_loop(step, loop, swaps, N);
        cblas_daxpy((int)N, 1, step, 1, f, 1);
        if (is_solved(gc_distance(N, step, NULL), N, y, f))
            return true;
        for (int k = 1; k <= HALVINGS && !(mismatch(spare, d, y, f) < error); k++)
            cblas_daxpy((int)N, -ldexp(1, -k), step, 1, f, 1);
    }
    return false;
}

/*
 * Sets y = Cx + q and f, the two halves of the work array. Sweeps solve a network of layers, in as
 * many as it has, and a weak loop.
 */
static bool close_loop(const struct gc_dynamics *d, const double *x)
{
    size_t N = d->W.n;
    double *y = d->work, *f = d->work + N;
    gc_rectangle_times(y, &d->C, x);
    cblas_daxpy((int)N, 1, d->input, 1, y, 1);
    if (!has_feedthrough(d)) {
        gc_dynamics_activate(f, d, y);
        return true;
    }
    memset(f, 0, N * sizeof *f);
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        if (is_solved(mismatch(NULL, d, y, f), N, y, f))
            return true;
    }
    return solve_by_newton(f, d, y);
}

/* out = Ax + Bf, less x in discrete time. */
static void combine(double *out, const struct gc_dynamics *d, const double *x, const double *f)
{
    double *Bf = d->work + 2 * d->W.n;
    gc_rectangle_times(out, &d->A, x);
    gc_rectangle_times(Bf, &d->B, f);
    for (size_t i = 0; i < d->n; i++)
        out[i] += Bf[i] - (d->discrete ? x[i] : 0);
}

static bool velocity(double *out, const struct gc_dynamics *d, const double *x)
{
    bool solved = close_loop(d, x);
    combine(out, d, x, d->work + d->W.n);
    return solved;
}

/* The Jacobian is A + B (I - SD)^-1 S C, for the slopes S in `right`. */
static void move(struct gc_jacobian *J, const double *x)
{
    const struct gc_dynamics *d = J->dynamics;
    size_t N = d->W.n;
    close_loop(d, x);
    find_slopes(J->right, d, d->work, d->work + N);
    for (size_t i = 0; i < d->n; i++) {
        size_t k = gc_sparse_find(&d->A.rows, i, i);
        J->diagonal[i] = (k == SIZE_MAX ? 0 : d->A.rows.value[k]) - d->discrete;
    }
    if (!has_feedthrough(d))
        return;
    if (!J->loop) {
        J->loop = gc_pool_reals(&J->pool, N * N, 0);
        J->loop_swaps = gc_pool_array(&J->pool, N, sizeof *J->loop_swaps);
    }
    factor_loop(J->loop, J->loop_swaps, &d->W, J->right);
}

static void times(double *out, const struct gc_jacobian *J, const double *v)
{
    const struct gc_dynamics *d = J->dynamics;
    gc_rectangle_times(d->work, &d->C, v);
    for (size_t i = 0; i < d->W.n; i++)
        d->work[i] *= J->right[i];
    if (J->loop)
        solve_loop(d->work, J->loop, J->loop_swaps, d->W.n);
    combine(out, d, v, d->work);
}

static void dense(double *out, const struct gc_jacobian *J)
{
    size_t n = J->dynamics->n;
    GC_FREED double *unit = gc_reals(n, 0), *column = gc_reals(n, 0);
    for (size_t j = 0; j < n; j++) {
        unit[j] = 1;
        times(column, J, unit);
        cblas_dcopy((int)n, column, 1, out + j, (int)n);
        unit[j] = 0;
    }
}

const struct gc_right_side gc_lure_equation = {velocity, move, times, dense};
