#include "certify/search/instability/loop.h"

#include "formats/real.h"
#include "solvers/linalg/component_balance.h"
#include "solvers/linalg/graph.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

#define HUGE_ENTRY 1e30 /* larger entries are cut to this, so that single precision holds them */

struct gc_slope_range gc_slope_range_of(const struct gc_network *network)
{
    struct gc_usable_slopes s = gc_usable_slopes(network);
    return (struct gc_slope_range){
        gc_number_to_double(&s.least, 0), gc_number_to_double(&s.unbroken, 0),
        gc_number_to_double(&s.also, 0), gc_number_to_double(&s.most, 0)};
}

double gc_nearest_usable(const struct gc_slope_range *range, double slope)
{
    double within = fmin(fmax(slope, range->least), range->unbroken);
    double apart =
        fabs(slope - range->also) < fabs(slope - range->most) ? range->also : range->most;
    return fabs(slope - within) < fabs(slope - apart) ? within : apart;
}

double gc_resting_slope(const struct gc_slope_range *range)
{
    return fmax(range->least, 0);
}

static int compare_rows(const void *a, const void *b)
{
    uint32_t i = *(const uint32_t *)a, j = *(const uint32_t *)b;
    return (i > j) - (i < j);
}

/* Sets the powers of one strongly connected component. Returns log2 of its largest entry. */
static double balance_component(long *power, const struct gc_sparse *logs,
                                const struct gc_indices *rows, uint32_t *scratch)
{
    GC_SCOPED(gc_sparse) component = gc_sparse_principal(logs, rows->at, rows->n, scratch);
    GC_FREED double *units = gc_reals(rows->n, 0);
    double largest = gc_balance_component(units, &component);
    for (size_t p = 0; p < rows->n; p++)
        power[rows->at[p]] = lround(units[p]);
    return largest;
}

/* Scales a component as a whole, so that no entry from earlier ones is above the level. */
static void level_component(long *power, const struct gc_sparse *logs,
                            const struct gc_indices *rows, uint32_t *is_earlier, double level)
{
    double excess = 0;
    for (size_t p = 0; p < rows->n; p++) {
        size_t i = rows->at[p];
        for (size_t k = logs->start[i]; k < logs->start[i + 1]; k++) {
            size_t j = logs->index[k];
            if (is_earlier[j])
                excess = fmax(excess, logs->value[k] + (double)(power[j] - power[i]) - level);
        }
    }
    for (size_t p = 0; p < rows->n; p++) {
        power[rows->at[p]] += lround(excess);
        is_earlier[rows->at[p]] = true;
    }
}

long gc_balancing_powers(long *power, const struct gc_matrix *M, const struct gc_vector *c)
{
    size_t n = M->rows;
    GC_FREED double *sizes = gc_reals(M->nonzeros, 0);
    GC_FREED uint32_t *start = gc_workspace(3 * n + 1, sizeof *start);
    uint32_t *member = start + n + 1, *scratch = member + n;
    struct gc_sparse logs = {n, M->start, M->index, sizes};
    for (size_t i = 0; i < n; i++) {
        double factor = gc_real_log2(gc_vector_entry(c, i));
        for (size_t k = M->start[i]; k < M->start[i + 1]; k++)
            sizes[k] = factor + gc_real_log2(&M->value[k]);
    }
    size_t count = gc_strong_components(start, member, &logs);
    double level = -INFINITY;
    for (size_t k = 0; k < count; k++) {
        struct gc_indices rows = {start[k + 1] - start[k], member + start[k]};
        level = fmax(level, balance_component(power, &logs, &rows, scratch));
    }
    level = isfinite(level) ? level : 0;
    for (size_t k = 0; k < count && count > 1; k++) {
        struct gc_indices rows = {start[k + 1] - start[k], member + start[k]};
        level_component(power, &logs, &rows, scratch, level);
    }
    return lround(level);
}

void gc_balanced_dense(double *out, const struct gc_matrix *M, const long *row, const long *column,
                       long shift)
{
    for (size_t i = 0; i < M->rows; i++) {
        for (size_t k = M->start[i]; k < M->start[i + 1]; k++)
            out[i + M->index[k] * M->rows] =
                gc_number_to_double(&M->value[k], shift + column[M->index[k]] - row[i]);
    }
}

void gc_scaled_doubles(double *out, const struct gc_vector *v, const long *power, int sign)
{
    long largest = LONG_MIN;
    for (size_t i = 0; i < v->n; i++) {
        if (gc_number_sign(&v->at[i]) == 0)
            continue;
        long size = gc_number_log2(&v->at[i]) + (power ? sign * power[i] : 0);
        largest = size > largest ? size : largest;
    }
    for (size_t i = 0; i < v->n && largest > LONG_MIN; i++)
        out[i] = gc_number_to_double(&v->at[i], (power ? sign * power[i] : 0) - largest);
}

static struct gc_loop empty_loop(size_t n, bool discrete, struct gc_slope_range range)
{
    struct gc_loop loop = {n, discrete, range};
    loop.member = gc_pool_array(&loop.pool, n, sizeof *loop.member);
    loop.power = gc_pool_array(&loop.pool, n, sizeof *loop.power);
    loop.rate = gc_pool_reals(&loop.pool, n, 0);
    return loop;
}

struct gc_loop gc_loop_of(const struct gc_network *network)
{
    struct gc_loop loop =
        empty_loop(network->W.rows, GC_BIT(network->model) & GC_MAPS, gc_slope_range_of(network));
    GC_SCOPED(gc_matrix) W = {0};
    GC_SCOPED(gc_vector) c = {0}, rate = {0};
    gc_loop_weights(&W, network);
    gc_loop_factors(&c, network, false);
    gc_vector_combine(&rate, &network->parameter[GC_LEAK], gc_number_divide,
                      &network->parameter[GC_TAU]);
    long unit = loop.discrete ? 0 : gc_number_log2(gc_vector_extreme(&rate, 1));
    gc_balancing_powers(loop.power, &W, &c);
    gc_sparse_init(&loop.K, loop.n, W.nonzeros);
    for (size_t i = 0; i < loop.n; i++) {
        long exponent;
        double mantissa = gc_number_split(&exponent, gc_vector_entry(&c, i));
        loop.member[i] = (uint32_t)i;
        loop.rate[i] = gc_number_to_double(gc_vector_entry(&rate, i), -unit);
        loop.K.start[i + 1] = W.start[i + 1];
        for (size_t k = W.start[i]; k < W.start[i + 1]; k++) {
            size_t j = loop.K.index[k] = W.index[k];
            double x = mantissa *
                       gc_number_to_double(&W.value[k], exponent + loop.power[j] - loop.power[i]);
            loop.K.value[k] = fabs(x) < HUGE_ENTRY ? x : copysign(HUGE_ENTRY, x);
        }
    }
    return loop;
}

struct gc_loop gc_loop_select(const struct gc_loop *loop, const struct gc_indices *rows)
{
    struct gc_loop out = empty_loop(rows->n, loop->discrete, loop->range);
    GC_FREED uint32_t *place = gc_workspace(loop->n, sizeof *place);
    out.K = gc_sparse_principal(&loop->K, rows->at, rows->n, place);
    for (size_t p = 0; p < rows->n; p++) {
        out.member[p] = loop->member[rows->at[p]];
        out.power[p] = loop->power[rows->at[p]];
        out.rate[p] = loop->rate[rows->at[p]];
    }
    return out;
}

void gc_loop_flip(struct gc_loop *loop)
{
    for (size_t i = 0; i < loop->n; i++) {
        double factor = loop->rate[i] / (loop->rate[i] - 2);
        for (size_t k = loop->K.start[i]; k < loop->K.start[i + 1]; k++)
            loop->K.value[k] *= factor;
    }
}

void gc_loop_clear(struct gc_loop *loop)
{
    gc_sparse_clear(&loop->K);
    gc_pool_clear(&loop->pool);
}

static int by_falling_size(const void *a, const void *b, void *x)
{
    double first = fabs(((double *)x)[*(const uint32_t *)a]);
    double second = fabs(((double *)x)[*(const uint32_t *)b]);
    return first != second ? (first < second) - (first > second) : compare_rows(a, b);
}

struct gc_indices gc_largest_rows(const double *x, size_t n, size_t count)
{
    struct gc_indices rows = {0};
    for (size_t i = 0; i < n; i++) {
        if (fabs(x[i]) > 0)
            gc_indices_push(&rows, i);
    }
    if (rows.n > count) {
        qsort_r(rows.at, rows.n, sizeof *rows.at, by_falling_size, (void *)x);
        rows.n = count;
        qsort(rows.at, rows.n, sizeof *rows.at, compare_rows);
    }
    return rows;
}
