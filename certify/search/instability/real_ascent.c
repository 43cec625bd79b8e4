/*
 * Projected gradient ascent on the slopes S, for the greatest real eigenvalue of SK. Its derivative
 * in s_i is w_i (Kv)_i, for the right and left eigenvectors v and w. Each step of S gives them only
 * one power step, and several starts share one matrix product.
 */
#include "certify/search/instability/bifurcation.h"

#include "solvers/linalg/product.h"
#include "solvers/random.h"

#include <math.h>

#define STEP 3     /* of a slope with a typical derivative, as a share of its range */
#define SHIFT 0.35 /* the share of the old vector in a power step */
#define OUTLOOK 5  /* a start may yet gain so many times what it did in the last round */

enum {
    STARTS = 16,
    FEW_STARTS = 4,       /* for a sparse K with more than */
    MANY_ENTRIES = 20000, /* so many entries */
    ROUND = 20,           /* steps between two looks at the starts */
    LEAST_ROUNDS = 2,
    MOST_ROUNDS = 15,
};

/* Each array has n rows, with one entry for each start. */
struct ascent {
    const struct gc_loop *loop;
    size_t n, width;
    struct gc_product product;
    double *slope, *v, *w, *Kv, *Sw, *KSw;
    double value[STARTS]; /* the estimates of the eigenvalues */
    struct gc_pool pool;
};

static struct ascent ascent_of(const struct gc_loop *loop)
{
    bool costly = !gc_sparse_is_full(&loop->K) && loop->K.start[loop->n] > MANY_ENTRIES;
    struct ascent a = {loop, loop->n, costly ? FEW_STARTS : STARTS};
    double **arrays[] = {&a.slope, &a.v, &a.w, &a.Kv, &a.Sw, &a.KSw};
    for (size_t k = 0; k < GC_COUNT(arrays); k++)
        *arrays[k] = gc_pool_reals(&a.pool, a.n * a.width, 0);
    a.product = gc_product_of(&loop->K, a.width, true);
    return a;
}

static void ascent_clear(struct ascent *a)
{
    gc_product_clear(&a->product);
    gc_pool_clear(&a->pool);
}

/* The first start is all ones, up to half are the seeds, and the others are random. */
static void start(struct ascent *a, struct gc_random *random, const double *seeds,
                  size_t seed_count, size_t seed_length)
{
    const struct gc_slope_range *range = &a->loop->range;
    for (size_t i = 0; i < a->n; i++) {
        for (size_t c = 0, k = i * a->width; c < a->width; c++, k++) {
            bool seeded = c > 0 && c <= seed_count && 2 * c <= a->width;
            a->v[k] = a->w[k] = seeded   ? seeds[(c - 1) * seed_length + a->loop->member[i]]
                                : c == 0 ? 1
                                         : gc_random_uniform(random) - 0.5;
            a->slope[k] = (range->least + range->most) / 2;
        }
    }
}

static double ratio(double x, double y)
{
    return y > 0 ? x / y : 0;
}

static void step(struct ascent *a)
{
    size_t count = a->n * a->width, width = a->width;
    double least = a->loop->range.least, most = a->loop->range.most;
    struct sums {
        double v, SKv, w, KSw, wv, gradient, vSKv;
    } sum[STARTS] = {0}, factor[STARTS];
    for (size_t k = 0; k < count; k++)
        a->Sw[k] = a->slope[k] * a->w[k];
    gc_product_apply(&a->product, a->Kv, NULL, false, NULL, a->v);
    gc_product_apply(&a->product, a->KSw, NULL, true, NULL, a->Sw);
    for (size_t row = 0; row < count; row += width) {
        for (size_t c = 0, k = row; c < width; c++, k++) {
            double SKv = a->slope[k] * a->Kv[k];
            sum[c].v += a->v[k] * a->v[k];
            sum[c].SKv += SKv * SKv;
            sum[c].vSKv += a->v[k] * SKv;
            sum[c].w += a->w[k] * a->w[k];
            sum[c].KSw += a->KSw[k] * a->KSw[k];
            sum[c].wv += a->w[k] * a->v[k];
            sum[c].gradient += fabs(a->w[k] * a->Kv[k]);
        }
    }
    for (size_t c = 0; c < width; c++) {
        double sign = sum[c].wv < 0 ? -1 : 1;
        a->value[c] = ratio(sum[c].vSKv, sum[c].v);
        factor[c] = (struct sums){
            ratio(SHIFT, sqrt(sum[c].v)), ratio(1 - SHIFT, sqrt(sum[c].SKv)),
            sign * ratio(SHIFT, sqrt(sum[c].w)), sign * ratio(1 - SHIFT, sqrt(sum[c].KSw)),
            .gradient = sign * ratio(STEP * (most - least) * (double)a->n, sum[c].gradient)};
    }
    for (size_t row = 0; row < count; row += width) {
        for (size_t c = 0, k = row; c < width; c++, k++) {
            double slope = a->slope[k] + factor[c].gradient * a->w[k] * a->Kv[k];
            a->v[k] = factor[c].v * a->v[k] + factor[c].SKv * a->slope[k] * a->Kv[k];
            a->w[k] = factor[c].w * a->w[k] + factor[c].KSw * a->KSw[k];
            a->slope[k] = slope < least ? least : slope > most ? most : slope;
        }
    }
}

/* Moves the slopes of a start to the ends of their range, and hands on its vector. */
static void try_start(struct gc_bifurcation *best, enum gc_bifurcation_kind kind,
                      const struct ascent *a, size_t c)
{
    const struct gc_slope_range *range = &a->loop->range;
    GC_FREED double *slope = gc_reals(a->n, 0), *v = gc_reals(a->n, 0);
    for (size_t i = 0; i < a->n; i++) {
        size_t k = i * a->width + c;
        slope[i] = 2 * a->slope[k] > range->least + range->most ? range->most : range->least;
        v[i] = slope[i] != 0 ? a->v[k] : 0;
    }
    gc_try_vector(best, kind, a->loop, slope, v);
}

static size_t leader(const struct ascent *a)
{
    size_t leading = 0;
    for (size_t c = 1; c < a->width; c++)
        leading = a->value[c] > a->value[leading] ? c : leading;
    return leading;
}

/* Goes on while some start can hope to pass the best eigenvalue so far. */
static void ascend(struct gc_bifurcation *best, enum gc_bifurcation_kind kind, struct ascent *a)
{
    double record[STARTS] = {0};
    bool hope = true;
    for (int round = 1; round <= MOST_ROUNDS && hope && !gc_is_finished(best); round++) {
        for (int k = 0; k < ROUND; k++)
            step(a);
        hope = round < LEAST_ROUNDS;
        if (a->value[leader(a)] * best->gain > 1)
            try_start(best, kind, a, leader(a));
        for (size_t c = 0; c < a->width; c++) {
            double rise = fmax(a->value[c] - record[c], 0);
            hope = hope || (rise > 0 && (a->value[c] + OUTLOOK * rise) * best->gain > 1);
            record[c] += rise;
        }
    }
    /* The leader may have been a vector that turns, with no real eigenvalue. */
    for (size_t tries = 0; tries < FEW_STARTS && !gc_is_finished(best); tries++) {
        size_t c = leader(a);
        if (a->value[c] * best->gain > 1)
            try_start(best, kind, a, c);
        a->value[c] = -INFINITY;
    }
}

void gc_ascend_real(struct gc_bifurcation *best, enum gc_bifurcation_kind kind,
                    const struct gc_loop *part, const double *seeds, size_t seed_count)
{
    GC_SCOPED(ascent) a = ascent_of(part);
    struct gc_random random = {kind};
    for (int batch = 0; batch < best->patience && !gc_is_finished(best); batch++) {
        start(&a, &random, seeds, batch == 0 ? seed_count : 0, best->loop.n);
        ascend(best, kind, &a);
    }
}
