/*
 * The method of centres in x, where G = exp(2x). The barrier is the mean over the unit circle of
 * log det(sym(S_0 - z S_1) + tI). Its gradient needs only two blocks Z of an inverse. Either t can
 * fall below 0, or Z grows into a witness.
 */
#include "solvers/first_order/delay_form.h"

#include "solvers/first_order/lbfgs.h"
#include "solvers/linalg/spectrum.h"
#include "solvers/sdp/sdp.h"

#include <math.h>
#include <string.h>

#define FIRST_SHIFT 0.01
#define CENTRED 1e-3     /* a step that promises less than this ends the centring */
#define AHEAD 1.5        /* the shift must stay well inside, so a fall this much longer is tested */
#define HOPELESS 1e-3    /* a fall of a smaller share of the shift ends the search */
#define LEAST_FALL 1e-13 /* that doubles resolve */

enum { DOUBLINGS = 60, CENTRING_STEPS = 10, LANCZOS_STEPS = 16 };

double gc_delay_reduce(struct gc_delay_form *form, const double *g, double shift)
{
    struct gc_reduction *r = &form->reduction;
    size_t n = r->n;
    memset(r->A, 0, n * n * sizeof *r->A);
    memset(r->C, 0, n * n * sizeof *r->C);
    for (size_t i = 0; i < n; i++) {
        r->A[i * (n + 1)] += shift;
        for (size_t k = form->A[0].start[i]; k < form->A[0].start[i + 1]; k++) {
            size_t j = form->A[0].index[k];
            double half = form->A[0].value[k] * sqrt(g[i] / g[j]) / 2;
            r->A[i + j * n] += half;
            r->A[j + i * n] += half;
        }
        for (size_t k = form->A[1].start[i]; k < form->A[1].start[i + 1]; k++) {
            size_t j = form->A[1].index[k];
            r->C[i + j * n] = form->A[1].value[k] * sqrt(g[i] / g[j]) / 2;
        }
    }
    return gc_reduce(r);
}

void gc_delay_sums(double *rows, double *columns, const struct gc_delay_form *form, const double *g,
                   const double *Z, double share)
{
    size_t n = form->reduction.n;
    for (size_t side = 0; side < 2; side++) {
        const struct gc_sparse *A = &form->A[side];
        for (size_t i = 0; i < n; i++) {
            for (size_t k = A->start[i]; k < A->start[i + 1]; k++) {
                size_t j = A->index[k];
                double term = (side ? -share : 1) * A->value[k] * sqrt(g[i] / g[j]) *
                              Z[side * n + j + i * 2 * n];
                rows[i] += term;
                if (columns)
                    columns[j] += term;
            }
        }
    }
}

double gc_delay_least_at(const struct gc_delay_form *form, const struct gc_sparse *pattern,
                         double x, double y)
{
    size_t n = pattern->n, count = 0, parts = y == 0 ? 1 : 2;
    GC_SCOPED(gc_sparse) R = {0};
    GC_FREED double *row = gc_reals(2 * n, 0); /* of A_0, and of A_1 */
    gc_sparse_init(&R, parts * n, parts * parts * pattern->start[n]);
    for (size_t p = 0; p < R.n; R.start[++p] = count) {
        size_t i = p % n, first = pattern->start[i], end = pattern->start[i + 1];
        for (size_t k = first; k < end; k++)
            row[pattern->index[k]] = row[n + pattern->index[k]] = 0;
        for (size_t side = 0; side < 2; side++) {
            for (size_t k = form->A[side].start[i]; k < form->A[side].start[i + 1]; k++)
                row[side * n + form->A[side].index[k]] = form->A[side].value[k];
        }
        for (size_t part = 0; part < parts; part++) {
            double own = part == p / n, late = own ? -x : part ? y : -y;
            for (size_t k = first; k < end; k++, count++) {
                R.index[count] = (uint32_t)(part * n) + pattern->index[k];
                R.value[count] = own * row[pattern->index[k]] + late * row[n + pattern->index[k]];
            }
        }
    }
    return gc_least_ritz_value(&R, NULL, LANCZOS_STEPS, -INFINITY);
}

struct barrier {
    struct gc_delay_form *form;
    struct gc_lbfgs lbfgs;
    double shift, fall; /* t, and how far it last fell */
    double *centre;     /* x before that */
    double *g, *Z, *scratch;
    int reductions;
};

static double reduce_at(struct barrier *b, const double *x, double shift)
{
    for (size_t i = 0; i < b->lbfgs.n; i++)
        b->g[i] = exp(2 * x[i]);
    b->reductions++;
    return gc_delay_reduce(b->form, b->g, shift);
}

static double evaluate(void *data, double *gradient, const double *x, double ceiling)
{
    struct barrier *b = data;
    size_t n = b->lbfgs.n;
    double value = -reduce_at(b, x, b->shift);
    if (!(value <= ceiling))
        return value;
    GC_FREED double *rows = gc_reals(n, 0);
    gc_reduction_inverse(&b->form->reduction, b->Z);
    gc_delay_sums(rows, memset(gradient, 0, n * sizeof *gradient), b->form, b->g, b->Z, 1);
    for (size_t i = 0; i < n; i++)
        gradient[i] -= rows[i];
    return value;
}

/* Leaves g and Z as they are at x. */
static bool centre(struct barrier *b)
{
    b->lbfgs.pairs = 0;
    bool finite = gc_lbfgs_refresh(&b->lbfgs);
    for (int step = 0; finite && step < CENTRING_STEPS && !gc_effort_expired(b->form->effort);
         step++) {
        if (!gc_lbfgs_step(&b->lbfgs))
            return gc_lbfgs_refresh(&b->lbfgs);
        if (b->lbfgs.promise < CENTRED)
            break;
    }
    return finite;
}

/* Lowers t as far as it safely can, while x goes on along the line through the last two centres. */
static bool lower_shift(struct barrier *b)
{
    size_t n = b->lbfgs.n;
    double *x = b->lbfgs.x, *trend = b->scratch;
    for (size_t i = 0; i < n; i++) {
        trend[i] = b->fall > 0 ? (x[i] - b->centre[i]) / b->fall : 0;
        b->centre[i] = x[i];
    }
    double fall = b->fall > 0 ? fmin(2 * b->fall, b->shift) : b->shift;
    for (; fall > fmax(HOPELESS * b->shift, LEAST_FALL) && !gc_effort_expired(b->form->effort);
         fall /= 2) {
        for (size_t i = 0; i < n; i++)
            x[i] = b->centre[i] + fall * trend[i];
        if (!isnan(reduce_at(b, x, b->shift - AHEAD * fall))) {
            b->shift -= b->fall = fall;
            return true;
        }
    }
    return false;
}

/* A shift at which G = I is inside. */
static double first_shift(struct gc_delay_form *form, const double *ones)
{
    double shift = FIRST_SHIFT;
    for (int k = 0; k < DOUBLINGS && isnan(gc_delay_reduce(form, ones, shift)); k++)
        shift *= 2;
    return shift;
}

bool gc_delay_barrier(struct gc_delay_form *form, int reductions)
{
    size_t n = form->reduction.n;
    GC_SCOPED(gc_pool) pool = {0};
    struct barrier b = {form, {n, evaluate, NULL, &b, .scale = 1}};
    b.centre = gc_pool_reals(&pool, n, 0);
    b.scratch = gc_pool_reals(&pool, n, 0);
    b.g = gc_pool_reals(&pool, n, 1);
    b.Z = gc_pool_reals(&pool, 4 * n * n, 0);
    gc_lbfgs_init(&b.lbfgs, &pool);
    b.shift = AHEAD * first_shift(form, b.g);
    while (b.reductions < reductions && centre(&b)) {
        gc_effort_report(form->effort, "delay search, step %d, shift %.2e", b.reductions, b.shift);
        if (form->try_witness(form->data, b.g, b.Z))
            return true;
        if (!lower_shift(&b))
            return false;
        if (b.shift < (AHEAD - 1) * b.fall) /* the shift that was tested is below 0 */
            return form->try_gamma(form->data, b.g);
    }
    return false;
}

/* Z grows without bound, along the directions in which the form fails, as t nears its least. */
bool gc_delay_counterexample(struct gc_delay_form *form)
{
    size_t n = form->reduction.n;
    GC_FREED double *ones = gc_reals(n, 1), *Z = gc_reals(4 * n * n, 0);
    double outside = 0, inside = first_shift(form, ones);
    while (inside - outside > LEAST_FALL * fmax(inside, 1) && !gc_effort_expired(form->effort)) {
        double shift = (inside + outside) / 2;
        if (isnan(gc_delay_reduce(form, ones, shift))) {
            outside = shift;
            continue;
        }
        inside = shift;
        gc_reduction_inverse(&form->reduction, Z);
        if (form->try_witness(form->data, ones, Z))
            return true;
    }
    return false;
}

static bool watch(void *data, const struct gc_iterate *iterate)
{
    struct gc_delay_form *form = data;
    GC_FREED double *ones = gc_reals(form->reduction.n, 1);
    return iterate->t > 0 ? form->try_gamma(form->data, iterate->Y[0])
                          : form->try_witness(form->data, ones, iterate->X[0]);
}

/* The n rows [I, 0] or [0, I]. */
static struct gc_sparse half_of(size_t n, size_t side)
{
    struct gc_sparse half;
    gc_sparse_init(&half, n, n);
    for (size_t i = 0; i < n; i++) {
        half.start[i + 1] = i + 1;
        half.index[i] = (uint32_t)(side * n + i);
        half.value[i] = 1;
    }
    return half;
}

/* The n rows [A_0, -A_1]. */
static struct gc_sparse side_by_side(const struct gc_sparse A[2])
{
    size_t n = A->n, count = 0;
    struct gc_sparse both;
    gc_sparse_init(&both, n, A[0].start[n] + A[1].start[n]);
    for (size_t i = 0; i < n; both.start[++i] = count) {
        for (size_t side = 0; side < 2; side++) {
            for (size_t k = A[side].start[i]; k < A[side].start[i + 1]; k++, count++) {
                both.index[count] = (uint32_t)(side * n + A[side].index[k]);
                both.value[count] = side ? -A[side].value[k] : A[side].value[k];
            }
        }
    }
    return both;
}

bool gc_delay_sdp(struct gc_delay_form *form, double flops)
{
    enum { G, X };
    size_t n = form->reduction.n;
    GC_SCOPED(gc_sparse) f = half_of(n, 0), h = half_of(n, 1), both = side_by_side(form->A);
    struct gc_real_pencil pencil = {
        .unknown_count = 2,
        .inequality_count = 1,
        .term_count = 3,
        .unknown = {{GC_SDP_DIAGONAL, n}, {GC_SDP_DEFINITE, n}},
        .inequality = {{2 * n}},
        .term = {{0, G, 1, f, both}, {0, X, -1, f, f}, {0, X, 1, h, h}}};
    struct gc_sdp_cost cost = gc_sdp_cost(&pencil);
    return cost.flops <= flops && cost.bytes <= form->effort->bytes &&
           gc_sdp_solve(&pencil, watch, form, form->effort);
}
