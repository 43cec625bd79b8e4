/*
 * The low-rank method of burer_monteiro.c, with the reserve eliminated. For rows z_i of Z and
 * d_i = |y_i|, the best spread is d, and row i of the form is s_i = g_i (z_i'(AZ)_i - d_i (Fd)_i).
 * The mean t of s is minimised over V = G^1/2 Z of mean square 1, subject to s_i = t |v_i|^2, and G
 * is the multiplier of those constraints. If t ends above 0, then G and d pass the test.
 */
#include "solvers/first_order/interval_ascent.h"

#include "solvers/first_order/lbfgs.h"
#include "solvers/linalg/product.h"

#include <math.h>

#define PENALTY 0.8       /* on the square of a constraint, over |v_i|^2 */
#define LEAST_MASS 0.01   /* which is raised by this */
#define MOST_PULL 2.0     /* the factor by which one update may change an entry of G */
#define LEAST_SQUARE 1e-6 /* of its mean, is added to each d_i^2: |y| has a kink at 0 */
#define SURE 1.0          /* t must be so many times its doubt for a proposal, */
#define HOPELESS 8.0      /* and for giving up */

enum { INNER_STEPS = 6 /* of L-BFGS between two updates of G */, RANK = GC_DIRECTION_RANK };

struct descent {
    const struct gc_interval_form *form;
    size_t n;
    struct gc_product A, F;
    struct gc_lbfgs lbfgs; /* its x is V, by rows */
    int steps;
    double t, violation; /* the latter is the mean penalty */
    double *Z, *Y, *AZ;
    double *g, *d, *Fd, *s, *mass, *penalty, *pull, *weight, *strain;
};

void gc_interval_errors(double *z, const struct gc_interval_form *form, size_t width)
{
    for (size_t k = 0; k < form->pairs * width; k++)
        z[k] -= form->alpha[k / width] * z[form->pairs * width + k];
}

/* Sets Z, Y, d and s at V. */
static void measure(struct descent *l, const double *V, double mean_square)
{
    size_t n = l->n;
    for (size_t i = 0; i < n; i++) {
        double inverse = 1 / sqrt(l->g[i]);
        for (size_t k = i * RANK; k < (i + 1) * RANK; k++)
            l->Y[k] = l->Z[k] = V[k] * inverse;
    }
    gc_interval_errors(l->Y, l->form, RANK);
    gc_row_products(l->d, l->Y, l->Y, n, RANK);
    for (size_t i = 0; i < n; i++)
        l->d[i] = sqrt(l->d[i] + LEAST_SQUARE * mean_square / l->g[i]);
    gc_product_apply(&l->A, l->AZ, NULL, false, NULL, l->Z);
    gc_product_apply(&l->F, l->Fd, NULL, false, NULL, l->d);
    gc_row_products(l->s, l->Z, l->AZ, n, RANK);
    for (size_t i = 0; i < n; i++)
        l->s[i] = l->g[i] * (l->s[i] - l->d[i] * l->Fd[i]);
}

/* The gradient in Z of the sum of weight_i s_i / g_i. */
static void differentiate(struct descent *l, double *gradient)
{
    size_t pairs = l->form->pairs;
    gc_product_apply(&l->A, gradient, NULL, true, l->weight, l->Z);
    gc_product_apply(&l->F, l->strain, NULL, true, l->weight, l->d);
    for (size_t i = 0; i < l->n; i++) {
        double strain = (l->strain[i] + l->weight[i] * l->Fd[i]) / l->d[i];
        for (size_t k = i * RANK; k < (i + 1) * RANK; k++) {
            gradient[k] += l->weight[i] * l->AZ[k] - strain * l->Y[k];
            if (i < pairs)
                gradient[pairs * RANK + k] += l->form->alpha[i] * strain * l->Y[k];
        }
    }
}

static double evaluate(void *data, double *gradient, const double *V, double ceiling)
{
    struct descent *l = data;
    double n = (double)l->n, total = gc_row_products(l->mass, V, V, l->n, RANK), drift = 0;
    l->steps++;
    measure(l, V, total / n);
    l->t = l->violation = 0;
    for (size_t i = 0; i < l->n; i++)
        l->t += l->s[i] / total;
    for (size_t i = 0; i < l->n; i++) {
        double miss = (l->s[i] - l->t * l->mass[i]) * n / total;
        l->mass[i] *= n / total;
        l->pull[i] = l->penalty[i] * miss;
        l->violation += l->pull[i] * miss / n;
        drift += l->pull[i] * l->mass[i] / n;
    }
    double value = l->t + l->violation / 2;
    if (!(value <= ceiling))
        return value;
    for (size_t i = 0; i < l->n; i++)
        l->weight[i] = l->g[i] * (l->pull[i] += 1 - drift);
    differentiate(l, gradient);
    for (size_t i = 0; i < l->n; i++) {
        double inverse = 1 / sqrt(l->g[i]), own = 2 * (l->t * l->pull[i] + l->violation);
        for (size_t k = i * RANK; k < (i + 1) * RANK; k++)
            gradient[k] = (gradient[k] * inverse - own * V[k]) / total;
    }
    return value;
}

/* G absorbs the gradient of the penalty, and Z stays as it is. */
static void update_multiplier(struct descent *l)
{
    for (size_t i = 0; i < l->n; i++) {
        double change = fmin(fmax(l->pull[i], 1 / MOST_PULL), MOST_PULL);
        l->g[i] *= change;
        l->penalty[i] = PENALTY / (l->mass[i] + LEAST_MASS);
        for (size_t k = i * RANK; k < (i + 1) * RANK; k++)
            l->lbfgs.x[k] *= sqrt(change);
    }
}

/*
 * Where the tightest direction is local, d falls steeply away from it, and as a spread it would put
 * a large reserve on those rows. So it is raised, the more the larger t is beside the mean reserve.
 */
static bool propose(const struct descent *l, const struct gc_interval_ascent *ascent)
{
    GC_FREED double *spread = gc_reals(l->n, 0);
    double reserve = 0, total = 0;
    for (size_t i = 0; i < l->n; i++) {
        reserve += l->g[i] * l->d[i] * l->Fd[i];
        total += l->g[i] * l->d[i] * l->d[i];
    }
    double raise = pow(l->t / (l->t + reserve / total), 2) * total / (double)l->n;
    for (size_t i = 0; i < l->n; i++)
        spread[i] = sqrt(l->d[i] * l->d[i] + raise / l->g[i]);
    return ascent->try_pair(ascent->data, l->g, spread);
}

/* Each look at the result comes a quarter later than the last, since a proposal costs a factor. */
static enum gc_interval_answer iterate(struct descent *l, const struct gc_interval_ascent *ascent,
                                       int steps)
{
    double last = INFINITY;
    for (int look = 0;
         l->steps < steps && !gc_effort_expired(ascent->effort) && gc_lbfgs_refresh(&l->lbfgs);) {
        for (int step = 0; step < INNER_STEPS && gc_lbfgs_step(&l->lbfgs);)
            step++;
        update_multiplier(l);
        if (l->steps < look)
            continue;
        gc_effort_report(ascent->effort, "tolerance search, step %d, margin about %.2e", l->steps,
                         l->t);
        double doubt = l->violation + fabs(last - l->t);
        if (l->t > SURE * doubt && propose(l, ascent))
            return GC_INTERVAL_PASSED;
        if (l->t < -HOPELESS * doubt)
            return GC_INTERVAL_HOPELESS;
        look = l->steps + l->steps / 4;
        last = l->t;
    }
    return GC_INTERVAL_OPEN;
}

enum gc_interval_answer gc_ascend_interval(const struct gc_interval_ascent *ascent, int steps)
{
    const struct gc_interval_form *form = ascent->form;
    size_t n = form->A->n;
    GC_SCOPED(gc_pool) pool = {0};
    GC_SCOPED(gc_product) A = gc_product_of(form->A, RANK, true),
                          F = gc_product_of(form->F, 1, true);
    struct descent l = {form, n, A, F, {n * RANK, evaluate, NULL, &l, .scale = (double)n / RANK}};
    double **columns[] = {&l.g,       &l.d,    &l.Fd,     &l.s,     &l.mass,
                          &l.penalty, &l.pull, &l.weight, &l.strain};
    for (size_t k = 0; k < sizeof columns / sizeof *columns; k++)
        *columns[k] = gc_pool_reals(&pool, n, 1);
    l.Z = gc_pool_reals(&pool, n * RANK, 0);
    l.AZ = gc_pool_reals(&pool, n * RANK, 0);
    l.Y = ascent->direction;
    gc_lbfgs_init(&l.lbfgs, &pool);
    for (size_t k = 0; k < n * RANK; k++)
        l.lbfgs.x[k] = gc_scatter(k) * sqrt(3.0 / RANK); /* rows of mean square 1 */
    return iterate(&l, ascent, steps);
}
