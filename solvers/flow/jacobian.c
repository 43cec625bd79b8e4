/* The Jacobian is never formed, unless a stiff network needs its factor. */
#include "solvers/flow/forms.h"

#include "solvers/linalg/supernodal_cholesky.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>
#include <suitesparse/cs.h>

#define PIVOT_SHARE 1e-3 /* of its column's largest entry, that keeps a pivot on the diagonal */

enum { ALWAYS_FACTORED = 32, MOST_DENSE = 3000, MOST_SPARSE = 3000000, MOST_PRODUCTS = 50000000 };

enum { DOUBLE_POWERS = 3 /* of J, for its radius */, SPARSE_GAIN = 100 /* over n^3 products */ };

/* Of the transpose, whose columns are our rows. */
struct gc_factor {
    bool valid;
    double *dense;
    lapack_int *swaps;
    cs_di *matrix; /* each column ends with one more entry, on the diagonal */
    cs_dis *order;
    cs_din *sparse;
};

void gc_jacobian_init(struct gc_jacobian *J, const struct gc_dynamics *dynamics)
{
    size_t n = dynamics->n;
    *J = (struct gc_jacobian){dynamics};
    J->diagonal = gc_pool_reals(&J->pool, n, 0);
    J->left = gc_pool_reals(&J->pool, dynamics->inputs, 1);
    J->right = gc_pool_reals(&J->pool, dynamics->W.n, 1);
    J->pivot = gc_pool_reals(&J->pool, n, 1);
    if (n <= ALWAYS_FACTORED)
        gc_jacobian_strengthen(J);
}

void gc_jacobian_clear(struct gc_jacobian *J)
{
    if (J->factor) {
        cs_di_spfree(J->factor->matrix);
        cs_di_sfree(J->factor->order);
        cs_di_nfree(J->factor->sparse);
    }
    gc_pool_clear(&J->pool);
}

void gc_jacobian_move(struct gc_jacobian *J, const double *x)
{
    const struct gc_dynamics *d = J->dynamics;
    if (d->other) {
        d->other->move(J, x);
        return;
    }
    if (d->form != GC_EQUATION_FIELD)
        gc_dynamics_drive(d->work, d, x);
    const double *s = d->form == GC_EQUATION_FIELD ? x : d->work;
    for (size_t i = 0; i < d->W.n; i++) {
        if (d->form == GC_EQUATION_ECOLOGY) {
            J->diagonal[i] = s[i];
            J->left[i] = x[i];
            continue;
        }
        double slope = d->gain[i] * gc_curve_slope(&d->curve, d->gain[i] * s[i]);
        J->diagonal[i] = -d->leak[i] / d->tau[i];
        J->left[i] = (d->form == GC_EQUATION_FIELD ? 1 : slope) / d->tau[i];
        J->right[i] = d->form == GC_EQUATION_FIELD ? slope : 1;
    }
}

void gc_jacobian_times(double *out, const struct gc_jacobian *J, const double *v)
{
    const struct gc_dynamics *dynamics = J->dynamics;
    if (dynamics->other) {
        dynamics->other->times(out, J, v);
        return;
    }
    for (size_t i = 0; i < dynamics->W.n; i++)
        dynamics->work[i] = J->right[i] * v[i];
    gc_dynamics_weigh(out, dynamics, dynamics->work);
    for (size_t i = 0; i < dynamics->W.n; i++)
        out[i] = J->left[i] * out[i] + J->diagonal[i] * v[i];
}

void gc_jacobian_dense(double *out, const struct gc_jacobian *J)
{
    const struct gc_sparse *W = &J->dynamics->W;
    size_t n = J->dynamics->n;
    memset(out, 0, n * n * sizeof *out);
    if (J->dynamics->other) {
        J->dynamics->other->dense(out, J);
        return;
    }
    for (size_t i = 0; i < n; i++) {
        for (size_t k = W->start[i]; k < W->start[i + 1]; k++)
            out[i * n + W->index[k]] = J->left[i] * W->value[k] * J->right[W->index[k]];
        out[i * n + i] += J->diagonal[i];
    }
}

double gc_jacobian_radius(const struct gc_jacobian *J)
{
    size_t n = J->dynamics->n;
    GC_FREED double *v = gc_reals(n, 0), *image = gc_reals(n, 0);
    double growth = 1;
    for (size_t i = 0; i < n; i++)
        v[i] = gc_scatter(i);
    for (int k = 0; k < DOUBLE_POWERS && growth > 0; k++) {
        double size = gc_distance(n, v, NULL);
        for (size_t i = 0; i < n; i++)
            v[i] /= size;
        gc_jacobian_times(image, J, v);
        gc_jacobian_times(v, J, image);
        growth = gc_distance(n, v, NULL);
    }
    return sqrt(growth);
}

/* The pattern of W' + I, or NULL. */
static cs_di *pattern_of(const struct gc_sparse *W)
{
    cs_di *A = cs_di_spalloc((int)W->n, (int)W->n, (int)(W->start[W->n] + W->n), 1, 0);
    for (size_t i = 0; A && i <= W->n; i++)
        A->p[i] = (int)(W->start[i] + i);
    for (size_t i = 0; A && i < W->n; i++) {
        for (size_t k = W->start[i]; k < W->start[i + 1]; k++)
            A->i[k + i] = (int)W->index[k];
        A->i[A->p[i + 1] - 1] = (int)i;
    }
    return A;
}

/* Whether a sparse LU, within the factor of W + W', takes little work and far less than a dense. */
static bool sparse_factor_pays(const struct gc_sparse *W)
{
    if (W->n <= ALWAYS_FACTORED || gc_sparse_is_full(W) || W->start[W->n] + W->n > MOST_SPARSE)
        return false;
    struct gc_supernodal plan;
    gc_supernodal_plan(&plan, W, 0, 0);
    return isfinite(plan.entries) &&
           plan.products < fmin(MOST_PRODUCTS, pow((double)W->n, 3) / SPARSE_GAIN);
}

bool gc_jacobian_strengthen(struct gc_jacobian *J)
{
    const struct gc_sparse *W = &J->dynamics->W;
    size_t n = J->dynamics->n;
    if (J->factor)
        return false;
    struct gc_factor *factor = J->factor = gc_pool_array(&J->pool, 1, sizeof *factor);
    if (!J->dynamics->other && sparse_factor_pays(W) && (factor->matrix = pattern_of(W)))
        factor->order = cs_di_sqr(1, factor->matrix, 0);
    if (!factor->order && n <= MOST_DENSE) {
        factor->dense = gc_pool_reals(&J->pool, n * n, 0);
        factor->swaps = gc_pool_array(&J->pool, n, sizeof *factor->swaps);
    }
    return factor->order || factor->dense;
}

static void factor_dense(const struct gc_jacobian *J, double shift)
{
    int n = (int)J->dynamics->n;
    double *A = J->factor->dense;
    gc_jacobian_dense(A, J);
    cblas_dscal(n * n, -1, A, 1);
    for (int i = 0; i < n; i++)
        A[i * n + i] += shift;
    J->factor->valid = LAPACKE_dgetrf_work(LAPACK_COL_MAJOR, n, n, A, n, J->factor->swaps) == 0;
}

static void factor_sparse(const struct gc_jacobian *J, double shift)
{
    const struct gc_sparse *W = &J->dynamics->W;
    struct gc_factor *factor = J->factor;
    for (size_t i = 0; i < W->n; i++) {
        for (size_t k = W->start[i]; k < W->start[i + 1]; k++)
            factor->matrix->x[k + i] = -J->left[i] * W->value[k] * J->right[W->index[k]];
        factor->matrix->x[W->start[i + 1] + i] = shift - J->diagonal[i];
    }
    cs_di *summed = cs_di_add(factor->matrix, factor->matrix, 1, 0); /* merges the diagonal */
    cs_di_nfree(factor->sparse);
    factor->sparse = cs_di_lu(summed, factor->order, PIVOT_SHARE);
    factor->valid = factor->sparse != NULL;
    cs_di_spfree(summed);
}

void gc_jacobian_prepare(struct gc_jacobian *J, double shift)
{
    const struct gc_sparse *W = &J->dynamics->W;
    for (size_t i = 0; i < J->dynamics->n; i++) { /* self-excitation is left out: it could cancel */
        size_t k = J->dynamics->other ? SIZE_MAX : gc_sparse_find(W, i, i);
        double self = k == SIZE_MAX ? 0 : J->left[i] * W->value[k] * J->right[i];
        double pivot = shift + fabs(J->diagonal[i]) + fmax(-self, 0);
        J->pivot[i] = pivot > 0 ? pivot : 1;
    }
    if (J->factor && (J->factor->dense || J->factor->order))
        (J->factor->dense ? factor_dense : factor_sparse)(J, shift);
}

void gc_jacobian_precondition(double *out, const struct gc_jacobian *J, const double *b)
{
    const struct gc_factor *factor = J->factor;
    int n = (int)J->dynamics->n;
    double *work = J->dynamics->work;
    if (!factor || !factor->valid) {
        for (int i = 0; i < n; i++)
            out[i] = b[i] / J->pivot[i];
    } else if (factor->dense) {
        memmove(out, b, (size_t)n * sizeof *out);
        LAPACKE_dgetrs_work(LAPACK_COL_MAJOR, 'T', n, 1, factor->dense, n, factor->swaps, out, n);
    } else {
        cs_di_pvec(factor->order->q, b, work, n);
        cs_di_utsolve(factor->sparse->U, work);
        cs_di_ltsolve(factor->sparse->L, work);
        cs_di_pvec(factor->sparse->pinv, work, out, n);
    }
}
