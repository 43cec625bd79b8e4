#include "solvers/linalg/supernodal_cholesky.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

enum { NARROW = 4 /* columns, up to which loops solve faster than calls to the BLAS */ };

/* One supernode of a table: a triangle of `width` columns, over `below` further rows. */
struct supernode {
    int width, below, height;
    const uint32_t *rows;
    double *top, *bottom;
};

static struct supernode supernode_at(const struct gc_supernodal *plan, const double *table,
                                     size_t f)
{
    int width = (int)(plan->first[f + 1] - plan->first[f]);
    int height = (int)(plan->row_start[f + 1] - plan->row_start[f]);
    double *top = (double *)table + plan->table_start[f];
    return (struct supernode){width, height - width, height, plan->rows + plan->row_start[f],
                              top,   top + width};
}

/*
 * The rows below a supernode meet each other in later supernodes. Returns the column of the table
 * for row c of them, in which row r >= c is at relative[r]. It is called for c = 0, 1, 2 and so on.
 */
static double *meeting(const struct gc_supernodal *plan, double *table,
                       const struct supernode *source, int c)
{
    const uint32_t *rows = source->rows + source->width;
    size_t f = plan->supernode_of[rows[c]];
    struct supernode target = supernode_at(plan, table, f);
    if (c == 0 || rows[c - 1] < plan->first[f]) {
        for (uint32_t r = (uint32_t)c, p = (uint32_t)target.width; r < (uint32_t)source->below;
             r++) {
            bool inside = rows[r] < plan->first[f + 1];
            while (!inside && target.rows[p] < rows[r])
                p++;
            plan->relative[r] = inside ? rows[r] - (uint32_t)plan->first[f] : p;
        }
    }
    return target.top + (size_t)plan->relative[c] * target.height;
}

/* Subtracts C C' from the later supernodes, where C is the rows below this one. */
static void update_later(const struct gc_supernodal *plan, double *table, const struct supernode *f)
{
    if (f->width > 1)
        cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, f->below, f->width, 1, f->bottom,
                    f->height, 0, plan->scratch, f->below);
    for (int c = 0; c < f->below; c++) {
        double *column = meeting(plan, table, f, c), factor = f->width > 1 ? 1 : f->bottom[c];
        const double *update = f->width > 1 ? plan->scratch + (size_t)c * f->below : f->bottom;
        for (int r = c; r < f->below; r++)
            column[plan->relative[r]] -= factor * update[r];
    }
}

/* Factors the triangle, and returns how many of its pivots are positive. */
static int factor_triangle(const struct supernode *f)
{
    int failed = 0, pivots = 0;
    if (f->width == 1)
        f->top[0] = sqrt(f->top[0]);
    else
        failed = LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', f->width, f->top, f->height);
    while (pivots < (failed ? failed - 1 : f->width) &&
           f->top[(size_t)pivots * (f->height + 1)] > 0)
        pivots++; /* OpenBLAS lets NaN pass */
    return pivots;
}

/* C = C L'^-1 or C L^-1, for the triangle L and the rows C below it. */
static void divide(const struct supernode *f, CBLAS_TRANSPOSE transpose)
{
    if (f->width == 1)
        cblas_dscal(f->below, 1 / f->top[0], f->bottom, 1);
    else
        cblas_dtrsm(CblasColMajor, CblasRight, CblasLower, transpose, CblasNonUnit, f->below,
                    f->width, 1, f->top, f->height, f->bottom, f->height);
}

size_t gc_supernodal_eliminate(const struct gc_supernodal *plan, double *table)
{
    for (size_t k = 0; k < plan->count; k++) {
        struct supernode f = supernode_at(plan, table, k);
        int pivots = factor_triangle(&f);
        if (pivots < f.width)
            return plan->first[k] + (size_t)pivots;
        if (f.below > 0) {
            divide(&f, CblasTrans);
            update_later(plan, table, &f);
        }
    }
    return plan->n;
}

double gc_supernodal_factor(const struct gc_supernodal *plan, double *table)
{
    if (gc_supernodal_eliminate(plan, table) < plan->n)
        return NAN;
    double sum = 0;
    for (size_t k = 0; k < plan->count; k++) {
        struct supernode f = supernode_at(plan, table, k);
        for (size_t c = 0; c < (size_t)f.width; c++)
            sum += 2 * log(f.top[c * (f.height + 1)]);
    }
    return isfinite(sum) ? sum : NAN;
}

/* The recurrence below for a single column, whose Y is in the place of C. */
static void invert_column(const struct gc_supernodal *plan, double *table,
                          const struct supernode *f)
{
    double *Y = memcpy(plan->scratch, f->bottom, (size_t)f->below * sizeof *Y);
    memset(f->bottom, 0, (size_t)f->below * sizeof *Y);
    f->top[0] = 1 / (f->top[0] * f->top[0]);
    for (int c = 0; c < f->below; c++) {
        const double *Z = meeting(plan, table, f, c);
        double sum = Z[plan->relative[c]] * Y[c];
        for (int r = c + 1; r < f->below; r++) {
            sum += Z[plan->relative[r]] * Y[r];
            f->bottom[r] -= Z[plan->relative[r]] * Y[c];
        }
        f->bottom[c] -= sum;
        f->top[0] -= Y[c] * f->bottom[c];
    }
}

/*
 * Takahashi's recurrence. For a supernode with triangle L over the rows C, let Y = C L^-1. If the
 * inverse is Z on the rows below, it is -Z Y beside them and (L L')^-1 + Y'Z Y on the triangle.
 */
void gc_supernodal_invert(const struct gc_supernodal *plan, double *table)
{
    for (size_t k = plan->count; k-- > 0;) {
        struct supernode f = supernode_at(plan, table, k);
        if (f.below > 0)
            divide(&f, CblasNoTrans);
        if (f.width == 1) {
            invert_column(plan, table, &f);
            continue;
        }
        LAPACKE_dpotri_work(LAPACK_COL_MAJOR, 'L', f.width, f.top, f.height);
        if (f.below == 0)
            continue;
        double *Z = plan->scratch, *Y = Z + (size_t)f.below * f.below;
        LAPACKE_dlacpy_work(LAPACK_COL_MAJOR, 'A', f.below, f.width, f.bottom, f.height, Y,
                            f.below);
        for (int c = 0; c < f.below; c++) {
            const double *column = meeting(plan, table, &f, c);
            for (int r = c; r < f.below; r++)
                Z[(size_t)c * f.below + r] = column[plan->relative[r]];
        }
        cblas_dsymm(CblasColMajor, CblasLeft, CblasLower, f.below, f.width, -1, Z, f.below, Y,
                    f.below, 0, f.bottom, f.height);
        cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, f.width, f.width, f.below, -1, Y,
                    f.below, f.bottom, f.height, 1, f.top, f.height);
    }
}

/* y += a x, for two rows of a right-hand side. */
static void add_row(double *restrict y, double a, const double *restrict x, size_t width)
{
    for (size_t c = 0; c < width; c++)
        y[c] += a * x[c];
}

static void scale_row(double *y, double a, size_t width)
{
    for (size_t c = 0; c < width; c++)
        y[c] *= a;
}

/* Solves with a wide triangle or its transpose. Returns how many columns that has done. */
static int solve_triangle(const struct supernode *f, double *Y, size_t width, bool transposed)
{
    double *own = Y + f->rows[0] * width;
    if (f->width <= NARROW)
        return 0;
    if (width == 1)
        cblas_dtrsv(CblasColMajor, CblasLower, transposed ? CblasTrans : CblasNoTrans, CblasNonUnit,
                    f->width, f->top, f->height, own, 1);
    else
        cblas_dtrsm(CblasColMajor, CblasRight, CblasLower, transposed ? CblasNoTrans : CblasTrans,
                    CblasNonUnit, (int)width, f->width, 1, f->top, f->height, own, (int)width);
    return f->width;
}

/* Inlined, so that the loops over one right-hand side vanish. */
static inline __attribute__((always_inline)) void
substitute(const struct gc_supernodal *plan, const double *table, double *Y, size_t width)
{
    for (size_t k = 0; k < plan->count; k++) {
        struct supernode f = supernode_at(plan, table, k);
        int done = solve_triangle(&f, Y, width, false);
        for (int c = 0; c < f.width; c++) {
            const double *column = f.top + (size_t)c * f.height;
            double *known = Y + f.rows[c] * width;
            if (!done)
                scale_row(known, 1 / column[c], width);
            for (int r = done ? done : c + 1; r < f.height; r++)
                add_row(Y + f.rows[r] * width, -column[r], known, width);
        }
    }
    for (size_t k = plan->count; k-- > 0;) {
        struct supernode f = supernode_at(plan, table, k);
        bool wide = f.width > NARROW;
        for (int c = f.width; c-- > 0;) {
            const double *column = f.top + (size_t)c * f.height;
            double *rest = Y + f.rows[c] * width;
            for (int r = wide ? f.width : c + 1; r < f.height; r++)
                add_row(rest, -column[r], Y + f.rows[r] * width, width);
            if (!wide)
                scale_row(rest, 1 / column[c], width);
        }
        solve_triangle(&f, Y, width, true);
    }
}

void gc_supernodal_solve_rows(const struct gc_supernodal *plan, const double *table, double *X,
                              size_t width)
{
    GC_FREED double *Y = gc_reals(plan->n * width, 0);
    for (size_t i = 0; i < plan->n; i++)
        memcpy(Y + plan->place[i] * width, X + i * width, width * sizeof *X);
    if (width == 1)
        substitute(plan, table, Y, 1);
    else
        substitute(plan, table, Y, width);
    for (size_t i = 0; i < plan->n; i++)
        memcpy(X + i * width, Y + plan->place[i] * width, width * sizeof *X);
}

void gc_supernodal_solve(const struct gc_supernodal *plan, const double *table, double *x)
{
    gc_supernodal_solve_rows(plan, table, x, 1);
}

/* It is 1 at that column and 0 after it, and L' takes it to 0 before it. */
void gc_supernodal_failure(const struct gc_supernodal *plan, const double *table, size_t column,
                           double *v)
{
    GC_FREED double *y = gc_reals(plan->n, 0);
    y[column] = 1;
    for (size_t j = column; j-- > 0;) {
        struct supernode f = supernode_at(plan, table, plan->supernode_of[j]);
        size_t c = j - f.rows[0];
        const double *L = f.top + c * f.height;
        for (size_t r = c + 1; r < (size_t)f.height && f.rows[r] <= column; r++)
            y[j] -= L[r] * y[f.rows[r]];
        y[j] /= L[c];
    }
    for (size_t i = 0; i < plan->n; i++)
        v[i] = y[plan->place[i]];
}
