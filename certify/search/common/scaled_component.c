#include "certify/search/common/scaled_component.h"

#include "formats/real.h"
#include "solvers/linalg/balance.h"
#include "solvers/sdp/sdp.h"

#include <assert.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

#define MAX_FINE 1e75    /* bounds the fine scales, so that a product of four stays finite */
#define HUGE_ENTRY 1e100 /* larger entries are cut to this, so that their squares stay finite */

enum {
    MAX_EXPONENT = 400, /* of 2, in a vector made from an exact one */
    WORK_PER_ENTRY =
        200, /* what the verifier spends on each entry of a factor, beside its products */
};

static double image(const struct gc_number *x, long shift)
{
    double value = gc_number_to_double(x, shift);
    return fabs(value) < HUGE_ENTRY ? value : copysign(HUGE_ENTRY, value);
}

static void begin(struct gc_scaled_component *component, const struct gc_matrix *B)
{
    size_t n = B->rows;
    *component =
        (struct gc_scaled_component){B, n, .row = {gc_allocate(n, sizeof(long)), gc_reals(n, 1)},
                                     .column = {gc_allocate(n, sizeof(long)), gc_reals(n, 1)}};
}

static void apply_fine_scales(struct gc_scaled_component *component)
{
    struct gc_sparse *A = &component->A;
    for (size_t i = 0; i < A->n; i++)
        component->column.fine[i] =
            1 / (component->row.fine[i] * component->coarse[gc_sparse_find(A, i, i)]);
    for (size_t i = 0; i < A->n; i++) {
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++)
            A->value[k] = component->coarse[k] *
                          (component->row.fine[i] * component->column.fine[A->index[k]]);
    }
}

void gc_scaled_rescale(struct gc_scaled_component *component, const double *g)
{
    for (size_t i = 0; i < component->n; i++)
        component->row.fine[i] =
            fmin(fmax(component->row.fine[i] * sqrt(g[i]), 1 / MAX_FINE), MAX_FINE);
    apply_fine_scales(component);
}

void gc_scaled_init(struct gc_scaled_component *component, const struct gc_matrix *B)
{
    begin(component, B);
    size_t n = B->rows;
    struct gc_sparse *A = &component->A;
    *A = (struct gc_sparse){n, B->start, B->index, gc_reals(B->nonzeros, 0)};
    GC_FREED double *half = gc_reals(2 * n, 0);
    double *x = half + n; /* half the logarithm of each b_ii */
    for (size_t i = 0; i < n; i++) {
        assert(gc_number_sign(gc_matrix_entry(B, i, i)) > 0);
        half[i] = gc_real_log2(gc_matrix_entry(B, i, i)) / 2;
    }
    for (size_t i = 0; i < n; i++) {
        for (size_t k = B->start[i]; k < B->start[i + 1]; k++)
            A->value[k] = gc_real_log2(&B->value[k]) - half[i] - half[B->index[k]];
    }
    gc_balance_logs(x, A);
    for (size_t i = 0; i < n; i++) {
        component->row.power[i] = lround(x[i] - half[i]);
        component->row.fine[i] = exp2(x[i] - half[i] - (double)component->row.power[i]);
        component->column.power[i] = lround(-x[i] - half[i]);
    }
    component->coarse = gc_reals(B->nonzeros, 0);
    for (size_t i = 0; i < n; i++) {
        for (size_t k = B->start[i]; k < B->start[i + 1]; k++)
            component->coarse[k] =
                image(&B->value[k], component->row.power[i] + component->column.power[B->index[k]]);
    }
    apply_fine_scales(component);
    gc_balance(x, A);
    gc_scaled_rescale(component, x);
}

/* Each entry of M is summed exactly and rounded once, so that large skew parts cancel. */
void gc_scaled_init_form(struct gc_scaled_component *component, const struct gc_matrix *B,
                         const struct gc_vector *gamma)
{
    begin(component, B);
    GC_SCOPED(gc_matrix) transpose = {0};
    gc_matrix_transpose(&transpose, B);
    GC_SCOPED(gc_number) entry = {0}, scratch = {0};
    struct gc_check unlimited = {.max_work = UINT64_MAX};
    for (size_t i = 0; i < component->n; i++) {
        gc_number_multiply(&entry, gc_vector_entry(gamma, i), gc_matrix_entry(B, i, i));
        component->row.power[i] = component->column.power[i] = -gc_number_log2(&entry) / 2;
        component->row.fine[i] = 1 / sqrt(image(&entry, 2 * component->row.power[i]));
    }
    GC_SCOPED(gc_sparse) lower = {0}, upper = {0};
    struct gc_sparse *M = &component->owned;
    gc_sparse_init(&lower, component->n, B->nonzeros);
    for (size_t i = 0, k = 0; i < component->n; lower.start[++i] = k) {
        struct gc_row_pair pair = gc_row_pair(B, &transpose, i);
        for (; gc_row_pair_next(&pair) && pair.j <= i; k++) {
            gc_form_entry(&unlimited, &entry, gamma, &pair, &scratch);
            lower.index[k] = (uint32_t)pair.j;
            lower.value[k] =
                image(&entry, component->row.power[i] + component->row.power[pair.j] - 1);
        }
    }
    gc_sparse_transpose(&upper, &lower);
    gc_sparse_init(M, component->n, 2 * lower.start[component->n]);
    for (size_t i = 0, k = 0; i < component->n; M->start[++i] = k) {
        for (int side = 0; side < 2; side++) { /* the diagonal, first in `upper`, is taken once */
            const struct gc_sparse *half = side ? &upper : &lower;
            for (size_t p = half->start[i] + (size_t)side; p < half->start[i + 1]; p++, k++) {
                M->index[k] = half->index[p];
                M->value[k] = half->value[p];
            }
        }
    }
    component->coarse = M->value;
    M->value = NULL;
    component->A = (struct gc_sparse){M->n, M->start, M->index, gc_reals(M->start[M->n], 0)};
    apply_fine_scales(component);
}

void gc_scaled_component_clear(struct gc_scaled_component *component)
{
    free(component->A.value);
    free(component->row.power);
    free(component->row.fine);
    free(component->column.power);
    free(component->column.fine);
    free(component->coarse);
    gc_sparse_clear(&component->owned);
    gc_cholesky_clear(&component->cholesky);
}

void gc_scaled_image(struct gc_sparse *out, const struct gc_scaled_component *component,
                     const struct gc_matrix *E)
{
    gc_sparse_init(out, component->n, E->nonzeros);
    for (size_t i = 0; i < component->n; i++) {
        out->start[i + 1] = E->start[i + 1];
        for (size_t k = E->start[i]; k < E->start[i + 1]; k++) {
            size_t j = out->index[k] = E->index[k];
            out->value[k] =
                image(&E->value[k], component->row.power[i] + component->column.power[j]) *
                (component->row.fine[i] * component->column.fine[j]);
        }
    }
}

double gc_scaled_noise(const struct gc_scaled_component *component)
{
    return 8 * DBL_EPSILON * (double)component->n * gc_sparse_largest(&component->A);
}

struct gc_cholesky *gc_scaled_cholesky(struct gc_search *search,
                                       struct gc_scaled_component *component)
{
    struct gc_cholesky *c = &component->cholesky;
    if (!c->order)
        gc_cholesky_plan(c, &component->A);
    struct gc_check check = search->limits;
    double bytes = 8 * (c->full ? (double)c->n * (double)c->n : c->entries);
    double work = c->products + WORK_PER_ENTRY * c->entries;
    if (bytes < search->effort.bytes && gc_afford(&check, 1, (uint64_t)fmin(work, 1e19)))
        return c;
    gc_fail(&search->why,
            "factoring a block of %zu rows would take %.0f MB and %.1e units of work; see "
            "--max-memory and --max-work",
            c->n, bytes / 1e6, work);
    return NULL;
}

bool gc_scaled_fits_sdp(const struct gc_search *search, const struct gc_scaled_component *component)
{
    struct gc_real_pencil pencil = gc_real_diagonal_pencil(&component->A);
    return gc_sdp_cost(&pencil).bytes <= search->effort.bytes;
}

int gc_lowest_bit(double x)
{
    int exponent;
    uint64_t digits = (uint64_t)ldexp(frexp(fabs(x), &exponent), DBL_MANT_DIG);
    return digits ? exponent - DBL_MANT_DIG + __builtin_ctzll(digits) : 0;
}

/* up_i / down_i, as a double and a power of two. */
static double ratio(long *power, const struct gc_scale *up, const struct gc_scale *down, size_t i)
{
    *power = up->power[i] - (down ? down->power[i] : 0);
    return up->fine[i] / (down ? down->fine[i] : 1);
}

/* The least entry that is not 0 becomes 1. */
void gc_scale_to_exact(struct gc_vector *out, const double *x, size_t n, const struct gc_scale *up,
                       const struct gc_scale *down)
{
    double least = INFINITY, unit = 1;
    long power, unit_power = 0;
    for (size_t i = 0; i < n; i++) {
        double value = x[i] * ratio(&power, up, down, i);
        if (value > 0 && log2(value) + (double)power < least) {
            least = log2(value) + (double)power;
            unit = value;
            unit_power = power;
        }
    }
    gc_vector_clear(out);
    for (size_t i = 0; i < n; i++) {
        int exponent, unit_exponent;
        double value =
            frexp(x[i] * ratio(&power, up, down, i), &exponent) / frexp(unit, &unit_exponent);
        struct gc_number entry = gc_number_ldexp(isfinite(value) ? value : 0,
                                                 power - unit_power + exponent - unit_exponent);
        gc_vector_push(out, &entry);
    }
}

/* The first entry becomes about 1, and the others are cut to within 2^+-MAX_EXPONENT. */
void gc_scale_from_exact(double *x, const struct gc_vector *exact, size_t n,
                         const struct gc_scale *up, const struct gc_scale *down)
{
    long power, exponent, first = 0;
    for (size_t i = 0; i < n; i++) {
        int rest;
        double mantissa = gc_number_split(&exponent, gc_vector_entry(exact, i));
        mantissa = frexp(mantissa / ratio(&power, up, down, i), &rest);
        exponent += rest - power;
        first = i == 0 ? exponent : first;
        x[i] = ldexp(mantissa,
                     (int)fmin(fmax((double)(exponent - first), -MAX_EXPONENT), MAX_EXPONENT));
    }
}
