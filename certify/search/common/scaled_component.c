#include "certify/search/common/scaled_component.h"

#include "formats/real.h"
#include "solvers/linalg/balance.h"
#include "solvers/sdp/sdp.h"

#include <assert.h>
#include <float.h>
#include <math.h>
#include <string.h>

#define MAX_FINE 1e75      /* bounds the fine scales, so that a product of four stays finite */
#define HUGE_ENTRY 1e100   /* larger entries are cut to this, so that their squares stay finite */
#define DEAR 2000          /* products of a factor, for each entry of A */
#define SDP_COST 200       /* times n^3, */
#define SDP_ENTRY_COST 1e5 /* and times n^2 */

enum {
    MAX_EXPONENT = 400,   /* of 2, in a vector made from an exact one */
    WORK_PER_ENTRY = 200, /* the verifier's, on each entry of a factor, beside its products */
};

static double image(const struct gc_number *x, long shift)
{
    double value = gc_number_to_double(x, shift);
    return fabs(value) < HUGE_ENTRY ? value : copysign(HUGE_ENTRY, value);
}

static struct gc_scaled_component unscaled(struct gc_search *search, struct gc_proof *out,
                                           const struct gc_matrix *B)
{
    size_t n = B->rows;
    struct gc_scaled_component c = {search, out, B, n};
    c.row =
        (struct gc_scale){n, gc_pool_array(&c.pool, n, sizeof(long)), gc_pool_reals(&c.pool, n, 1)};
    c.column =
        (struct gc_scale){n, gc_pool_array(&c.pool, n, sizeof(long)), gc_pool_reals(&c.pool, n, 1)};
    return c;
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

struct gc_scaled_component gc_scaled_of(struct gc_search *search, struct gc_proof *out,
                                        const struct gc_matrix *B)
{
    size_t n = B->rows;
    struct gc_scaled_component c = unscaled(search, out, B);
    c.A = (struct gc_sparse){n, B->start, B->index, gc_pool_reals(&c.pool, B->nonzeros, 0)};
    GC_FREED double *half = gc_reals(n, 0), *x = gc_reals(n, 0); /* half is log2(b_ii) / 2 */
    for (size_t i = 0; i < n; i++) {
        assert(gc_number_sign(gc_matrix_entry(B, i, i)) > 0);
        half[i] = gc_real_log2(gc_matrix_entry(B, i, i)) / 2;
    }
    for (size_t i = 0; i < n; i++) {
        for (size_t k = B->start[i]; k < B->start[i + 1]; k++)
            c.A.value[k] = gc_real_log2(&B->value[k]) - half[i] - half[B->index[k]];
    }
    gc_balance_logs(x, &c.A);
    for (size_t i = 0; i < n; i++) {
        c.row.power[i] = lround(x[i] - half[i]);
        c.row.fine[i] = exp2(x[i] - half[i] - (double)c.row.power[i]);
        c.column.power[i] = lround(-x[i] - half[i]);
    }
    c.coarse = gc_pool_reals(&c.pool, B->nonzeros, 0);
    for (size_t i = 0; i < n; i++) {
        for (size_t k = B->start[i]; k < B->start[i + 1]; k++)
            c.coarse[k] = image(&B->value[k], c.row.power[i] + c.column.power[B->index[k]]);
    }
    apply_fine_scales(&c);
    gc_balance(x, &c.A);
    gc_scaled_rescale(&c, x);
    return c;
}

/* Each entry of M is summed exactly and rounded once, so that large skew parts cancel. */
struct gc_scaled_component gc_scaled_form(struct gc_search *search, struct gc_proof *out,
                                          const struct gc_matrix *B, const struct gc_vector *gamma)
{
    size_t n = B->rows, count = 0;
    struct gc_scaled_component c = unscaled(search, out, B);
    GC_SCOPED(gc_matrix) transpose = gc_transposed(B);
    GC_SCOPED(gc_number) entry = {0}, scratch = {0};
    struct gc_check unlimited = {.max_work = UINT64_MAX};
    size_t *start = gc_pool_array(&c.pool, n + 1, sizeof *start);
    for (size_t i = 0; i < n; start[++i] = count) {
        gc_number_multiply(&entry, gc_vector_entry(gamma, i), gc_matrix_entry(B, i, i));
        c.row.power[i] = c.column.power[i] = -gc_number_log2(&entry) / 2;
        c.row.fine[i] = 1 / sqrt(image(&entry, 2 * c.row.power[i]));
        for (struct gc_row_pair pair = gc_row_pair(B, &transpose, i); gc_row_pair_next(&pair);)
            count++;
    }
    uint32_t *index = gc_pool_array(&c.pool, count, sizeof *index);
    c.coarse = gc_pool_reals(&c.pool, count, 0);
    GC_FREED size_t *next = memcpy(gc_workspace(n, sizeof *next), start, n * sizeof *next);
    for (size_t i = 0; i < n; i++) { /* the lower triangle, and its mirror image */
        struct gc_row_pair pair = gc_row_pair(B, &transpose, i);
        while (gc_row_pair_next(&pair) && pair.j <= i) {
            gc_form_entry(&unlimited, &entry, gamma, &pair, &scratch);
            size_t k = next[i]++, mirror = pair.j < i ? next[pair.j]++ : k;
            index[k] = (uint32_t)pair.j;
            index[mirror] = (uint32_t)i;
            c.coarse[k] = c.coarse[mirror] =
                image(&entry, c.row.power[i] + c.row.power[pair.j] - 1);
        }
    }
    c.A = (struct gc_sparse){n, start, index, gc_pool_reals(&c.pool, count, 0)};
    apply_fine_scales(&c);
    return c;
}

void gc_scaled_component_clear(struct gc_scaled_component *component)
{
    gc_pool_clear(&component->pool);
    gc_cholesky_clear(&component->cholesky);
}

struct gc_sparse gc_scaled_image(const struct gc_scaled_component *c, const struct gc_matrix *E)
{
    struct gc_sparse out = {0};
    if (E->rows > 0)
        gc_sparse_init(&out, E->rows, E->nonzeros);
    for (size_t i = 0; i < E->rows; i++) {
        out.start[i + 1] = E->start[i + 1];
        for (size_t k = E->start[i]; k < E->start[i + 1]; k++) {
            size_t j = out.index[k] = E->index[k];
            out.value[k] = c ? image(&E->value[k], c->row.power[i] + c->column.power[j]) *
                                   (c->row.fine[i] * c->column.fine[j])
                             : gc_number_to_double(&E->value[k], 0);
        }
    }
    return out;
}

double gc_scaled_noise(const struct gc_scaled_component *component)
{
    return 8 * DBL_EPSILON * (double)component->n * gc_sparse_largest(&component->A);
}

struct gc_cholesky *gc_scaled_cholesky(struct gc_scaled_component *component)
{
    struct gc_cholesky *c = &component->cholesky;
    if (!c->order)
        gc_cholesky_plan(c, &component->A);
    struct gc_check check = component->search->limits;
    double bytes = 8 * c->stored;
    double work = c->products + WORK_PER_ENTRY * c->entries;
    if (bytes < component->search->effort.bytes && gc_afford(&check, 1, (uint64_t)fmin(work, 1e19)))
        return c;
    gc_fail(&component->search->why,
            "factoring a block of %zu rows would take %.0f MB and %.1e units of work; see "
            "--max-memory and --max-work",
            c->n, bytes / 1e6, work);
    return NULL;
}

struct gc_supernodal *gc_scaled_supernodal(struct gc_scaled_component *component)
{
    struct gc_cholesky *c = gc_scaled_cholesky(component);
    if (c && c->supernodal.n == 0)
        gc_supernodal_order(&c->supernodal, &component->A);
    return c ? &c->supernodal : NULL;
}

bool gc_scaled_factor_is_dear(struct gc_scaled_component *component)
{
    const struct gc_cholesky *c = gc_scaled_cholesky(component);
    return !c || c->cost > DEAR * (double)component->A.start[component->n];
}

double gc_scaled_sdp_cost(const struct gc_scaled_component *component)
{
    double n = (double)component->n;
    return gc_scaled_fits_sdp(component) ? SDP_COST * n * n * n + SDP_ENTRY_COST * n * n : INFINITY;
}

bool gc_scaled_fits_sdp(const struct gc_scaled_component *component)
{
    struct gc_real_pencil pencil = gc_real_diagonal_pencil(&component->A);
    return gc_sdp_cost(&pencil).bytes <= component->search->effort.bytes;
}

bool gc_keep_candidate(const struct gc_scaled_component *c)
{
    return c->out->block_count > 0
               ? gc_keep_block(c->search, c->out, c->B, &gc_diagonal_test)
               : gc_keep_vectors(c->search, c->out, c->B, &gc_diagonal_test, NULL);
}

/* up_i / down_i, as a double and a power of two. */
static double ratio(long *power, const struct gc_scale *up, const struct gc_scale *down, size_t i)
{
    *power = up->power[i] - (down ? down->power[i] : 0);
    return up->fine[i] / (down ? down->fine[i] : 1);
}

/* The least entry that is not 0 becomes 1. */
struct gc_vector gc_scale_to_exact(const double *x, const struct gc_scale *up,
                                   const struct gc_scale *down)
{
    size_t n = up->n;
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
    struct gc_vector out = {0};
    for (size_t i = 0; i < n; i++) {
        int exponent, unit_exponent;
        double value =
            frexp(x[i] * ratio(&power, up, down, i), &exponent) / frexp(unit, &unit_exponent);
        struct gc_number entry = gc_number_ldexp(isfinite(value) ? value : 0,
                                                 power - unit_power + exponent - unit_exponent);
        gc_vector_push(&out, &entry);
    }
    return out;
}

/* The first entry becomes about 1, and the others are cut to within 2^+-MAX_EXPONENT. */
double *gc_scale_from_exact(const struct gc_vector *exact, const struct gc_scale *up,
                            const struct gc_scale *down)
{
    double *x = gc_reals(up->n, 0);
    long power, exponent, first = 0;
    for (size_t i = 0; i < up->n; i++) {
        int rest;
        double mantissa = gc_number_split(&exponent, gc_vector_entry(exact, i));
        mantissa = frexp(mantissa / ratio(&power, up, down, i), &rest);
        exponent += rest - power;
        first = i == 0 ? exponent : first;
        x[i] = ldexp(mantissa,
                     (int)fmin(fmax((double)(exponent - first), -MAX_EXPONENT), MAX_EXPONENT));
    }
    return x;
}

struct gc_vector gc_exact_gamma(const struct gc_scaled_component *component, const double *g)
{
    return gc_scale_to_exact(g, &component->row, &component->column);
}

double *gc_real_gamma(const struct gc_scaled_component *component, const struct gc_vector *gamma)
{
    return gc_scale_from_exact(gamma, &component->row, &component->column);
}
