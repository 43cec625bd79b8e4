#include "solvers/linalg/supernodal_cholesky.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <suitesparse/cs.h>

/* One front of a table: a triangle of `width` columns, over `below` further rows. */
struct front {
    int width, below, height;
    const uint32_t *rows;
    double *top, *bottom;
};

static struct front front_at(const struct gc_fronts *fronts, const double *table, size_t f)
{
    int width = (int)(fronts->first[f + 1] - fronts->first[f]);
    int height = (int)(fronts->row_start[f + 1] - fronts->row_start[f]);
    double *top = (double *)table + fronts->table_start[f];
    return (struct front){width, height - width, height, fronts->rows + fronts->row_start[f],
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

/* A column joins the front before it when it is the parent of that front, with the same rows. */
static void group_columns(struct gc_fronts *fronts, const cs_dls *symbolic)
{
    size_t n = fronts->n, f = 0, tallest = 0;
    const cs_long_t *cp = symbolic->cp;
    fronts->first = gc_workspace(n + 1, sizeof *fronts->first);
    fronts->row_start = gc_workspace(n + 1, sizeof *fronts->row_start);
    fronts->table_start = gc_workspace(n + 1, sizeof *fronts->table_start);
    fronts->front_of = gc_workspace(n, sizeof *fronts->front_of);
    for (size_t j = 0; j < n; j++) {
        fronts->front_of[j] = (uint32_t)f;
        if (symbolic->parent[j] == (cs_long_t)j + 1 &&
            cp[j + 2] - cp[j + 1] == cp[j + 1] - cp[j] - 1)
            continue;
        size_t first = fronts->first[f], height = (size_t)(cp[first + 1] - cp[first]);
        tallest = height > tallest ? height : tallest;
        fronts->row_start[f + 1] = fronts->row_start[f] + height;
        fronts->table_start[f + 1] = fronts->table_start[f] + height * (j + 1 - first);
        fronts->first[++f] = j + 1;
    }
    fronts->count = f;
    fronts->table_size = fronts->table_start[f];
    fronts->relative = gc_workspace(tallest, sizeof *fronts->relative);
    fronts->scratch = gc_reals(tallest * tallest + n, 0);
}

/* Row p is in every front on the way up the elimination tree from one of its entries to p. */
static void list_rows(struct gc_fronts *fronts, const cs_dl *pattern, const cs_dls *symbolic)
{
    uint32_t *original = gc_workspace(fronts->n, sizeof *original);
    size_t *end = gc_workspace(fronts->count, sizeof *end);
    fronts->rows = gc_workspace(fronts->row_start[fronts->count], sizeof *fronts->rows);
    memcpy(end, fronts->row_start, fronts->count * sizeof *end);
    for (size_t i = 0; i < fronts->n; i++)
        original[fronts->place[i]] = (uint32_t)i;
    for (uint32_t p = 0; p < fronts->n; p++) {
        fronts->rows[end[fronts->front_of[p]]++] = p;
        for (cs_long_t k = pattern->p[original[p]]; k < pattern->p[original[p] + 1]; k++) {
            for (size_t q = fronts->place[pattern->i[k]]; q < p;) {
                size_t f = fronts->front_of[q];
                if (fronts->rows[end[f] - 1] == p)
                    break;
                fronts->rows[end[f]++] = p;
                q = (size_t)symbolic->parent[fronts->first[f + 1] - 1];
            }
        }
    }
    free(original);
    free(end);
}

static void find_slots(struct gc_fronts *fronts, const struct gc_sparse *A)
{
    const struct gc_sparse by_front = {fronts->count, fronts->row_start, fronts->rows, NULL};
    fronts->slot = gc_workspace(A->start[A->n], sizeof *fronts->slot);
    for (size_t i = 0; i < A->n; i++) {
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++) {
            size_t p = fronts->place[i], q = fronts->place[A->index[k]];
            size_t column = p < q ? p : q, f = fronts->front_of[column];
            size_t row = gc_sparse_find(&by_front, f, p + q - column) - fronts->row_start[f];
            size_t height = fronts->row_start[f + 1] - fronts->row_start[f];
            fronts->slot[k] = fronts->table_start[f] + (column - fronts->first[f]) * height + row;
        }
    }
}

bool gc_fronts_plan(struct gc_fronts *fronts, const struct gc_sparse *A, double max_entries,
                    double max_products)
{
    *fronts = (struct gc_fronts){A->n};
    cs_dl *pattern = symmetric_pattern(A);
    cs_dls *symbolic = cs_dl_schol(1, pattern);
    for (size_t j = 0; symbolic && j < A->n; j++)
        fronts->products += 0.5 * pow((double)(symbolic->cp[j + 1] - symbolic->cp[j]), 2);
    bool fits = symbolic && symbolic->lnz < max_entries && fronts->products < max_products;
    if (fits) {
        fronts->place = gc_workspace(A->n, sizeof *fronts->place);
        for (size_t i = 0; i < A->n; i++)
            fronts->place[i] = (uint32_t)symbolic->pinv[i];
        group_columns(fronts, symbolic);
        list_rows(fronts, pattern, symbolic);
        find_slots(fronts, A);
    }
    cs_dl_sfree(symbolic);
    cs_dl_spfree(pattern);
    return fits;
}

void gc_fronts_clear(struct gc_fronts *fronts)
{
    free(fronts->place);
    free(fronts->front_of);
    free(fronts->first);
    free(fronts->row_start);
    free(fronts->table_start);
    free(fronts->rows);
    free(fronts->relative);
    free(fronts->slot);
    free(fronts->scratch);
    *fronts = (struct gc_fronts){0};
}

/*
 * The rows below a front meet each other in later fronts. Either subtracts the lower triangle of
 * the square in `scratch` from the table there, or copies the table into the whole square.
 */
static void exchange(const struct gc_fronts *fronts, double *table, const struct front *source,
                     bool subtract)
{
    const uint32_t *rows = source->rows + source->width;
    uint32_t *relative = fronts->relative;
    for (size_t c = 0, below = (size_t)source->below; c < below;) {
        size_t f = fronts->front_of[rows[c]];
        struct front target = front_at(fronts, table, f);
        for (size_t r = c, p = rows[c] - fronts->first[f]; r < below; relative[r++] = p++) {
            while (target.rows[p] < rows[r])
                p++;
        }
        for (; c < below && rows[c] < fronts->first[f + 1]; c++) {
            double *column = target.top + (size_t)relative[c] * target.height;
            double *square = fronts->scratch;
            for (size_t r = c; subtract && r < below; r++)
                column[relative[r]] -= square[c * below + r];
            for (size_t r = c; !subtract && r < below; r++)
                square[c * below + r] = square[r * below + c] = column[relative[r]];
        }
    }
}

/* x = x L'^-1 or x L^-1, for `count` rows of x and the front's triangle L. */
static void divide(double *x, int count, const struct front *f, CBLAS_TRANSPOSE transpose)
{
    if (f->width == 1)
        cblas_dscal(count, 1 / f->top[0], x, 1);
    else
        cblas_dtrsm(CblasColMajor, CblasRight, CblasLower, transpose, CblasNonUnit, count, f->width,
                    1, f->top, f->height, x, f->height);
}

double gc_fronts_factor(const struct gc_fronts *fronts, double *table)
{
    double sum = 0;
    for (size_t k = 0; k < fronts->count && isfinite(sum); k++) {
        struct front f = front_at(fronts, table, k);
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
                    f.height, f.bottom, f.height, 0, fronts->scratch, f.below);
        exchange(fronts, table, &f, true);
    }
    return isfinite(sum) ? sum : NAN;
}

/*
 * Takahashi's recurrence. For a front with triangle L over the rows C, let T = L^-1 and Y = C T.
 * If the inverse is Z on the rows below, it is -Z Y beside them and T'T + Y'Z Y on the triangle.
 */
void gc_fronts_invert(const struct gc_fronts *fronts, double *table)
{
    for (size_t k = fronts->count; k-- > 0;) {
        struct front f = front_at(fronts, table, k);
        size_t height = (size_t)f.height, width = (size_t)f.width;
        double *T = fronts->scratch + (size_t)f.below * f.below, *Y = T + width;
        for (size_t c = 0; c < width; c++) {
            for (size_t r = 0; r < height; r++)
                T[c * height + r] = r < width ? r == c : f.top[c * height + r];
        }
        divide(T, f.height, &f, CblasNoTrans);
        cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, f.width, f.width, f.width, 1, T,
                    f.height, T, f.height, 0, f.top, f.height);
        if (f.below == 0)
            continue;
        exchange(fronts, table, &f, false);
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, f.below, f.width, f.below, -1,
                    fronts->scratch, f.below, Y, f.height, 0, f.bottom, f.height);
        cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, f.width, f.width, f.below, -1, Y,
                    f.height, f.bottom, f.height, 1, f.top, f.height);
    }
}

void gc_fronts_solve(const struct gc_fronts *fronts, const double *table, double *x)
{
    double *y = fronts->scratch;
    for (size_t i = 0; i < fronts->n; i++)
        y[fronts->place[i]] = x[i];
    for (size_t k = 0; k < fronts->count; k++) {
        struct front f = front_at(fronts, table, k);
        for (int c = 0; c < f.width; c++) {
            const double *column = f.top + (size_t)c * f.height;
            double known = y[f.rows[c]] /= column[c];
            for (int r = c + 1; r < f.height; r++)
                y[f.rows[r]] -= column[r] * known;
        }
    }
    for (size_t k = fronts->count; k-- > 0;) {
        struct front f = front_at(fronts, table, k);
        for (int c = f.width; c-- > 0;) {
            const double *column = f.top + (size_t)c * f.height;
            double rest = y[f.rows[c]];
            for (int r = f.height - 1; r > c; r--)
                rest -= column[r] * y[f.rows[r]];
            y[f.rows[c]] = rest / column[c];
        }
    }
    for (size_t i = 0; i < fronts->n; i++)
        x[i] = y[fronts->place[i]];
}
