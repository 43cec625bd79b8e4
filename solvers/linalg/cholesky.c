#include "solvers/linalg/cholesky.h"

#include "solvers/linalg/graph.h"

#include <assert.h>
#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

#define LEAN 0.3 /* of a start towards all ones, which is often near the lowest eigenvector */

/* Above SMALL_ORDER reordering pays, and so does LAPACK once a band takes n^3/DENSE products. */
enum { SMALL_ORDER = 20, DENSE = 40 };

#define NARROW 200     /* products a row, in a band that no other order would beat by much */
#define BAND_COST 5    /* of each of them, in products of dense algebra */
#define OVERLAP_WORK 2 /* the verifier's, for each product of a factor in minimum-degree order */

/* Works out everything that follows from c->order. */
static void lay_out(struct gc_cholesky *c, const struct gc_sparse *A)
{
    for (size_t p = 0; p < c->n; p++)
        c->first[p] = c->place[c->order[p]] = (uint32_t)p;
    for (size_t i = 0; i < c->n; i++) {
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++) {
            uint32_t p = c->place[i], q = c->place[A->index[k]];
            uint32_t row = p > q ? p : q, column = p > q ? q : p;
            c->first[row] = column < c->first[row] ? column : c->first[row];
        }
    }
    c->products = 0;
    for (size_t p = 0; p < c->n; p++) { /* for now, start[p] counts the entries above row p */
        size_t length = p - c->first[p] + 1;
        c->start[p + 1] = c->start[p] + length;
        c->products += fmin(0.5 * length * length, c->start[p] - c->start[c->first[p]]);
    }
    c->entries = (double)c->start[c->n];
}

static void lay_out_as_given(struct gc_cholesky *c, const struct gc_sparse *A)
{
    for (size_t p = 0; p < c->n; p++)
        c->order[p] = (uint32_t)p;
    lay_out(c, A);
}

/* The verifier may do best with the band, while supernodes are still quicker in doubles. */
static bool prefer_minimum_degree(struct gc_cholesky *c, const struct gc_sparse *A)
{
    const struct gc_supernodal *plan = &c->supernodal;
    gc_supernodal_order(&c->supernodal, A);
    if (OVERLAP_WORK * plan->products < c->products) {
        for (uint32_t i = 0; i < c->n; i++)
            c->order[c->place[i] = plan->place[i]] = i;
        c->entries = plan->entries;
        c->products = OVERLAP_WORK * plan->products;
    } else if (plan->cost >= BAND_COST * c->products || plan->entries > c->entries) {
        return false;
    }
    c->layout = GC_SUPERNODAL;
    c->stored = plan->entries + 0.5 * (double)plan->core * (double)plan->core;
    c->cost = plan->cost;
    return true;
}

void gc_cholesky_plan(struct gc_cholesky *c, const struct gc_sparse *A)
{
    size_t n = A->n;
    *c = (struct gc_cholesky){n};
    c->order = gc_pool_array(&c->pool, n, sizeof *c->order);
    c->place = gc_pool_array(&c->pool, n, sizeof *c->place);
    c->first = gc_pool_array(&c->pool, n, sizeof *c->first);
    c->start = gc_pool_array(&c->pool, n + 1, sizeof *c->start);
    lay_out_as_given(c, A);
    double as_given = c->products;
    if (n > SMALL_ORDER && !gc_sparse_is_full(A)) {
        gc_narrow_order(c->order, A);
        lay_out(c, A);
        if (c->products >= as_given)
            lay_out_as_given(c, A);
        if (c->products > NARROW * (double)n && prefer_minimum_degree(c, A))
            return;
    }
    double square = (double)n * (double)n;
    bool full = n > SMALL_ORDER && c->products > square * (double)n / DENSE;
    c->layout = full ? GC_SQUARE : GC_BANDED;
    c->stored = full ? square : c->entries;
    c->cost = full ? square * (double)n / 6 : BAND_COST * c->products;
    for (size_t p = 0; p < n; p++)
        c->start[p] = full ? p * n : c->start[p] - c->first[p];
}

void gc_cholesky_clear(struct gc_cholesky *c)
{
    gc_supernodal_clear(&c->supernodal);
    gc_pool_clear(&c->pool);
}

static void assemble(struct gc_cholesky *c, const struct gc_sparse *A, const double *g,
                     double shift)
{
    if (c->layout == GC_SUPERNODAL)
        gc_supernodal_lay_out(&c->supernodal, A);
    const size_t *slot = c->layout == GC_SUPERNODAL ? c->supernodal.slot : NULL;
    size_t n = c->n, size = slot ? c->supernodal.table_size : (size_t)c->stored;
    c->L = c->L ? memset(c->L, 0, size * sizeof *c->L) : gc_pool_reals(&c->pool, size, 0);
    GC_FREED double *root = gc_reals(n, 1), *inverse = gc_reals(n, 1);
    for (size_t i = 0; g && i < n; i++)
        inverse[i] = 1 / (root[i] = sqrt(g[i]));
    for (size_t i = 0; i < n; i++) {
        size_t p = c->place[i];
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++) {
            size_t j = A->index[k], q = c->place[j];
            double term = p == q ? A->value[k] + shift : A->value[k] * (0.5 * root[i] * inverse[j]);
            c->L[slot ? slot[k] : p > q ? c->start[p] + q : c->start[q] + p] += term;
        }
    }
}

/* The product of rows p and q of the factor, over the columns before q. */
static double overlap(const struct gc_cholesky *c, size_t p, size_t q)
{
    size_t from = c->first[p] > c->first[q] ? c->first[p] : c->first[q];
    return cblas_ddot((int)(q - from), c->L + c->start[p] + from, 1, c->L + c->start[q] + from, 1);
}

static size_t factor_by_rows(struct gc_cholesky *c)
{
    for (size_t p = 0; p < c->n; p++) {
        double *row = c->L + c->start[p];
        for (size_t q = c->first[p]; q < p; q++)
            row[q] = (row[q] - overlap(c, p, q)) / c->L[c->start[q] + q];
        double pivot = row[p] - overlap(c, p, p);
        if (!(pivot > 0))
            return p;
        row[p] = sqrt(pivot);
    }
    return c->n;
}

bool gc_cholesky_factor(struct gc_cholesky *c, const struct gc_sparse *A, const double *g,
                        double shift)
{
    assemble(c, A, g, shift);
    if (c->layout == GC_SUPERNODAL) {
        c->pivots = gc_supernodal_eliminate(&c->supernodal, c->L);
    } else if (c->layout == GC_SQUARE) { /* by rows and lower is by columns and upper */
        int failed = LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', (int)c->n, c->L, (int)c->n);
        size_t reached = failed ? (size_t)failed - 1 : c->n;
        for (c->pivots = 0; c->pivots < reached && c->L[c->pivots * (c->n + 1)] > 0;)
            c->pivots++; /* OpenBLAS lets NaN pass */
    } else {
        c->pivots = factor_by_rows(c);
    }
    return c->pivots == c->n;
}

/* Solves L'y = x in place, on the first `count` positions. */
static void substitute_back(const struct gc_cholesky *c, double *x, size_t count)
{
    for (size_t p = count; p-- > 0;) {
        const double *row = c->L + c->start[p];
        x[p] /= row[p];
        cblas_daxpy((int)(p - c->first[p]), -x[p], row + c->first[p], 1, x + c->first[p], 1);
    }
}

/* Replaces x, which is by rows of A, by the solution. */
static void solve(const struct gc_cholesky *c, double *x)
{
    if (c->layout == GC_SUPERNODAL) {
        gc_supernodal_solve(&c->supernodal, c->L, x);
        return;
    }
    GC_FREED double *y = gc_reals(c->n, 0);
    for (size_t p = 0; p < c->n; p++) {
        const double *row = c->L + c->start[p];
        double known = cblas_ddot((int)(p - c->first[p]), row + c->first[p], 1, y + c->first[p], 1);
        y[p] = (x[c->order[p]] - known) / row[p];
    }
    substitute_back(c, y, c->n);
    for (size_t p = 0; p < c->n; p++)
        x[c->order[p]] = y[p];
}

/* By inverse iteration. The printed margins depend on its start, which has no structure. */
double gc_cholesky_least(const struct gc_cholesky *c, double *v, int steps)
{
    assert(c->pivots == c->n);
    int n = (int)c->n;
    GC_FREED double *x = gc_reals(c->n, 0);
    double growth = 1;
    for (size_t p = 0; p < c->n; p++)
        x[c->order[p]] = LEAN + sin(1.0 + (double)(p * p % 1009));
    for (int step = 0; step < steps; step++) {
        cblas_dscal(n, 1 / cblas_dnrm2(n, x, 1), x, 1);
        solve(c, x);
        growth = cblas_dnrm2(n, x, 1);
    }
    for (size_t i = 0; v && i < c->n; i++)
        v[i] = x[i] / growth;
    return 1 / growth;
}

/* With l the finished part of the failed row, v = (-L'^-1 l, 1, 0). */
void gc_cholesky_failure(const struct gc_cholesky *c, double *v)
{
    size_t last = c->pivots;
    assert(last < c->n);
    if (c->layout == GC_SUPERNODAL) {
        gc_supernodal_failure(&c->supernodal, c->L, last, v);
        return;
    }
    GC_FREED double *x = gc_reals(c->n, 0);
    for (size_t q = c->first[last]; q < last; q++)
        x[q] = -c->L[c->start[last] + q];
    substitute_back(c, x, last);
    x[last] = 1;
    for (size_t p = 0; p < c->n; p++)
        v[c->order[p]] = x[p];
}
