#include "solvers/linalg/supernodal_cholesky.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>
#include <suitesparse/cs.h>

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

/* The pattern of A + A', for CXSparse. */
static cs_dl *symmetric_pattern(const struct gc_sparse *A)
{
    cs_dl *half = cs_dl_spalloc((cs_long_t)A->n, (cs_long_t)A->n, (cs_long_t)A->start[A->n], 0, 0);
    for (size_t i = 0; half && i <= A->n; i++)
        half->p[i] = (cs_long_t)A->start[i];
    for (size_t k = 0; half && k < A->start[A->n]; k++)
        half->i[k] = A->index[k];
    cs_dl *mirror = cs_dl_transpose(half, 0), *sum = cs_dl_add(half, mirror, 1, 1);
    cs_dl_spfree(half);
    cs_dl_spfree(mirror);
    return sum;
}

/* A column joins the supernode before it if it is the parent of that, and has the same rows. */
static void group_columns(struct gc_supernodal *plan, const cs_dls *symbolic)
{
    size_t n = plan->n, f = 0, tallest = 0;
    const cs_long_t *cp = symbolic->cp;
    plan->first = gc_pool_array(&plan->pool, n + 1, sizeof *plan->first);
    plan->row_start = gc_pool_array(&plan->pool, n + 1, sizeof *plan->row_start);
    plan->table_start = gc_pool_array(&plan->pool, n + 1, sizeof *plan->table_start);
    plan->supernode_of = gc_pool_array(&plan->pool, n, sizeof *plan->supernode_of);
    for (size_t j = 0; j < n; j++) {
        plan->supernode_of[j] = (uint32_t)f;
        if (symbolic->parent[j] == (cs_long_t)j + 1 &&
            cp[j + 2] - cp[j + 1] == cp[j + 1] - cp[j] - 1)
            continue;
        size_t first = plan->first[f], height = (size_t)(cp[first + 1] - cp[first]);
        tallest = height > tallest ? height : tallest;
        plan->row_start[f + 1] = plan->row_start[f] + height;
        plan->table_start[f + 1] = plan->table_start[f] + height * (j + 1 - first);
        plan->first[++f] = j + 1;
    }
    plan->count = f;
    plan->table_size = plan->table_start[f];
    plan->relative = gc_pool_array(&plan->pool, tallest, sizeof *plan->relative);
    plan->scratch = gc_pool_reals(&plan->pool, tallest * tallest + n, 0);
}

/* Row p is in every supernode on the way up the elimination tree from one of its entries to p. */
static void list_rows(struct gc_supernodal *plan, const cs_dl *pattern, const cs_dls *symbolic)
{
    GC_FREED uint32_t *original = gc_workspace(plan->n, sizeof *original);
    GC_FREED size_t *end = gc_workspace(plan->count, sizeof *end);
    plan->rows = gc_pool_array(&plan->pool, plan->row_start[plan->count], sizeof *plan->rows);
    memcpy(end, plan->row_start, plan->count * sizeof *end);
    for (size_t i = 0; i < plan->n; i++)
        original[plan->place[i]] = (uint32_t)i;
    for (uint32_t p = 0; p < plan->n; p++) {
        plan->rows[end[plan->supernode_of[p]]++] = p;
        for (cs_long_t k = pattern->p[original[p]]; k < pattern->p[original[p] + 1]; k++) {
            for (size_t q = plan->place[pattern->i[k]]; q < p;) {
                size_t f = plan->supernode_of[q];
                if (plan->rows[end[f] - 1] == p)
                    break;
                plan->rows[end[f]++] = p;
                q = (size_t)symbolic->parent[plan->first[f + 1] - 1];
            }
        }
    }
}

static void find_slots(struct gc_supernodal *plan, const struct gc_sparse *A)
{
    const struct gc_sparse by_supernode = {plan->count, plan->row_start, plan->rows, NULL};
    plan->slot = gc_pool_array(&plan->pool, A->start[A->n], sizeof *plan->slot);
    for (size_t i = 0; i < A->n; i++) {
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++) {
            size_t p = plan->place[i], q = plan->place[A->index[k]];
            size_t column = p < q ? p : q, f = plan->supernode_of[column];
            size_t row = gc_sparse_find(&by_supernode, f, p + q - column) - plan->row_start[f];
            size_t height = plan->row_start[f + 1] - plan->row_start[f];
            plan->slot[k] = plan->table_start[f] + (column - plan->first[f]) * height + row;
        }
    }
}

bool gc_supernodal_plan(struct gc_supernodal *plan, const struct gc_sparse *A, double max_entries,
                        double max_products)
{
    *plan = (struct gc_supernodal){A->n};
    cs_dl *pattern = symmetric_pattern(A);
    cs_dls *symbolic = cs_dl_schol(1, pattern);
    for (size_t j = 0; symbolic && j < A->n; j++)
        plan->products += 0.5 * pow((double)(symbolic->cp[j + 1] - symbolic->cp[j]), 2);
    plan->entries = symbolic ? symbolic->lnz : INFINITY;
    bool fits = plan->entries < max_entries && plan->products < max_products;
    if (fits) {
        plan->place = gc_pool_array(&plan->pool, A->n, sizeof *plan->place);
        for (size_t i = 0; i < A->n; i++)
            plan->place[i] = (uint32_t)symbolic->pinv[i];
        group_columns(plan, symbolic);
        list_rows(plan, pattern, symbolic);
        find_slots(plan, A);
    }
    cs_dl_sfree(symbolic);
    cs_dl_spfree(pattern);
    return fits;
}

void gc_supernodal_clear(struct gc_supernodal *plan)
{
    gc_pool_clear(&plan->pool);
}

/*
 * The rows below a supernode meet each other in later supernodes. Either subtracts the lower
 * triangle of the square in `scratch` from the table there, or copies the table into the whole
 * square.
 */
static void exchange(const struct gc_supernodal *plan, double *table,
                     const struct supernode *source, bool subtract)
{
    const uint32_t *rows = source->rows + source->width;
    uint32_t *relative = plan->relative;
    for (size_t c = 0, below = (size_t)source->below; c < below;) {
        size_t f = plan->supernode_of[rows[c]];
        struct supernode target = supernode_at(plan, table, f);
        for (size_t r = c, p = rows[c] - plan->first[f]; r < below; relative[r++] = p++) {
            while (target.rows[p] < rows[r])
                p++;
        }
        for (; c < below && rows[c] < plan->first[f + 1]; c++) {
            double *column = target.top + (size_t)relative[c] * target.height;
            double *square = plan->scratch;
            for (size_t r = c; subtract && r < below; r++)
                column[relative[r]] -= square[c * below + r];
            for (size_t r = c; !subtract && r < below; r++)
                square[c * below + r] = square[r * below + c] = column[relative[r]];
        }
    }
}

/* x = x L'^-1 or x L^-1, for `count` rows of x and the supernode's triangle L. */
static void divide(double *x, int count, const struct supernode *f, CBLAS_TRANSPOSE transpose)
{
    if (f->width == 1)
        cblas_dscal(count, 1 / f->top[0], x, 1);
    else
        cblas_dtrsm(CblasColMajor, CblasRight, CblasLower, transpose, CblasNonUnit, count, f->width,
                    1, f->top, f->height, x, f->height);
}

double gc_supernodal_factor(const struct gc_supernodal *plan, double *table)
{
    double sum = 0;
    for (size_t k = 0; k < plan->count && isfinite(sum); k++) {
        struct supernode f = supernode_at(plan, table, k);
        if (f.width == 1)
            f.top[0] = sqrt(f.top[0]);
        else if (LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', f.width, f.top, f.height) != 0)
            return NAN;
        for (size_t c = 0; c < (size_t)f.width; c++)
            sum += 2 * log(f.top[c * (f.height + 1)]);
        if (f.below == 0)
            continue;
        divide(f.bottom, f.below, &f, CblasTrans);
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, f.below, f.below, f.width, 1, f.bottom,
                    f.height, f.bottom, f.height, 0, plan->scratch, f.below);
        exchange(plan, table, &f, true);
    }
    return isfinite(sum) ? sum : NAN;
}

/*
 * Takahashi's recurrence. For a supernode with triangle L over the rows C, let T = L^-1 and Y = C
 * T. If the inverse is Z on the rows below, it is -Z Y beside them and T'T + Y'Z Y on the triangle.
 */
void gc_supernodal_invert(const struct gc_supernodal *plan, double *table)
{
    for (size_t k = plan->count; k-- > 0;) {
        struct supernode f = supernode_at(plan, table, k);
        size_t height = (size_t)f.height, width = (size_t)f.width;
        double *T = plan->scratch + (size_t)f.below * f.below, *Y = T + width;
        for (size_t c = 0; c < width; c++) {
            for (size_t r = 0; r < height; r++)
                T[c * height + r] = r < width ? r == c : f.top[c * height + r];
        }
        divide(T, f.height, &f, CblasNoTrans);
        cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, f.width, f.width, f.width, 1, T,
                    f.height, T, f.height, 0, f.top, f.height);
        if (f.below == 0)
            continue;
        exchange(plan, table, &f, false);
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, f.below, f.width, f.below, -1,
                    plan->scratch, f.below, Y, f.height, 0, f.bottom, f.height);
        cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, f.width, f.width, f.below, -1, Y,
                    f.height, f.bottom, f.height, 1, f.top, f.height);
    }
}

void gc_supernodal_solve(const struct gc_supernodal *plan, const double *table, double *x)
{
    double *y = plan->scratch;
    for (size_t i = 0; i < plan->n; i++)
        y[plan->place[i]] = x[i];
    for (size_t k = 0; k < plan->count; k++) {
        struct supernode f = supernode_at(plan, table, k);
        for (int c = 0; c < f.width; c++) {
            const double *column = f.top + (size_t)c * f.height;
            double known = y[f.rows[c]] /= column[c];
            for (int r = c + 1; r < f.height; r++)
                y[f.rows[r]] -= column[r] * known;
        }
    }
    for (size_t k = plan->count; k-- > 0;) {
        struct supernode f = supernode_at(plan, table, k);
        for (int c = f.width; c-- > 0;) {
            const double *column = f.top + (size_t)c * f.height;
            double rest = y[f.rows[c]];
            for (int r = f.height - 1; r > c; r--)
                rest -= column[r] * y[f.rows[r]];
            y[f.rows[c]] = rest / column[c];
        }
    }
    for (size_t i = 0; i < plan->n; i++)
        x[i] = y[plan->place[i]];
}
