#include "solvers/sdp/optimum.h"

#include "solvers/first_order/ascent.h"
#include "solvers/linalg/spectrum.h"
#include "solvers/linalg/witness.h"
#include "solvers/sdp/sdp.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROUNDS = 30,
    LANCZOS_STEPS = 60,
    BRIEF_STEPS = 20,
    WARM_ORDER = 600,
    WARM_STEPS = 160,
    ARNOLDI_ORDER = 30, /* above this, an eigenvalue is found by ARPACK where that is enough */
    SPARSE_ORDER = 300, /* above this, a sparse A is quicker to bisect than to solve densely */
};

#define SYMMETRY_ERROR 1e-9 /* the relative difference of opposite entries that counts as none */
#define WARM_DOUBT 1e-4     /* about what G lacks after the warm-up, relative to the margin */
#define STIFF 10            /* times the margin: an entry that rules out the warm-up */
#define NOISE 1e-15         /* of a margin, relative to the largest entry */
#define LEAST_STEP 1e-6     /* the least factor by which a round multiplies an entry of G */
#define SHIFT_SHARE 0.9     /* of the way to the guess, so that the shift stays below the optimum */
#define WITNESS_GAP 100     /* in slacks: the gap from which X may be a witness */
#define USELESS_GAP 0.01    /* in slacks: the gap below which a solve gains nothing */
#define POSITIVE_GAP 0.3    /* in units of t > 0: the gap at which a round may end */
#define NEGATIVE_GAP 1.3    /* the same for t < 0, where the shift was past the optimum */
#define GUESS_GAP 4         /* the same, in units of what G's margin lacks of the guess */
#define STALLED 0.1         /* in slacks: the gain of a round that is not worth another */

/* For these, the best margin is the leftmost eigenvalue. */
static bool is_symmetric_or_cooperative(const struct gc_sparse *A)
{
    bool symmetric = true, cooperative = true;
    for (size_t i = 0; i < A->n && (symmetric || cooperative); i++) {
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++) {
            size_t mirror = symmetric ? gc_sparse_find(A, A->index[k], i) : SIZE_MAX;
            symmetric = mirror != SIZE_MAX &&
                        fabs(A->value[mirror] - A->value[k]) <= SYMMETRY_ERROR * fabs(A->value[k]);
            cooperative = cooperative && (A->index[k] == i || A->value[k] <= 0);
        }
    }
    return symmetric || cooperative;
}

/* G^1/2 A G^-1/2 - shift I, with its entries in `value`. */
static struct gc_sparse transform(double *value, const struct gc_sparse *A, const double *g,
                                  double shift)
{
    for (size_t i = 0; i < A->n; i++) {
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++)
            value[k] = A->value[k] * sqrt(g[i] / g[A->index[k]]) - (A->index[k] == i ? shift : 0);
    }
    return (struct gc_sparse){A->n, A->start, A->index, value};
}

static double margin_of(const struct gc_sparse *A, const double *g)
{
    GC_FREED double *value = gc_reals(A->start[A->n], 0);
    struct gc_sparse S = transform(value, A, g, 0);
    return gc_least_symmetric_eigenvalue(&S);
}

/* One solve, of G^1/2 A G^-1/2 - shift I for the best g so far. */
struct round {
    const struct gc_sparse *A;
    struct gc_optimum *best;
    double precision, shift;
    double *g;    /* as at the start of the round */
    double guess; /* of the best margin */
    double slack; /* how far above the margin a witness is sought */
    bool finished;
};

static void try_iterate(struct round *round, const struct gc_iterate *iterate)
{
    struct gc_optimum *best = round->best;
    size_t n = round->A->n;
    GC_FREED double *trial = gc_reals(n, 0);
    for (size_t i = 0; i < n; i++)
        trial[i] = round->g[i] * fmax(iterate->Y[0][i], LEAST_STEP);
    double margin = margin_of(round->A, trial);
    if (margin > best->margin) {
        best->margin = margin;
        memcpy(best->g, trial, n * sizeof *best->g);
    }
    round->slack = fmax(round->precision * fabs(best->margin), NOISE * gc_sparse_largest(round->A));
}

static bool closes_bracket(struct round *round, const struct gc_iterate *iterate)
{
    struct gc_optimum *best = round->best;
    size_t n = round->A->n;
    GC_FREED double *value = gc_reals(round->A->start[n], 0);
    best->level = best->margin + round->slack;
    struct gc_sparse S = transform(value, round->A, round->g, best->level);
    free(best->V);
    best->V = gc_witness_extract(&best->rank, &S, iterate->X[0]);
    for (size_t k = 0; best->V && k < n * best->rank; k++)
        best->V[k] /= sqrt(round->g[k % n]);
    return best->V;
}

/*
 * The program weighs the margin t by I rather than by the iterate's G, so its G is off by about
 * t times how far that G is from I. A round ends when the gap is down to that.
 */
static bool watch(void *data, const struct gc_iterate *iterate)
{
    struct round *round = data;
    struct gc_optimum *best = round->best;
    size_t n = round->A->n;
    double weight = 0, gap = iterate->bound - iterate->t;
    for (size_t i = 0; i < n; i++)
        weight += iterate->Y[0][i] * iterate->X[0][i * (n + 1)];
    round->guess = round->shift + iterate->t / weight;
    bool useless = gap < USELESS_GAP * round->slack, near = gap < WITNESS_GAP * round->slack;
    bool narrow = gap < (iterate->t > 0 ? POSITIVE_GAP : NEGATIVE_GAP) * fabs(iterate->t);
    if (!narrow && !near)
        return false;
    try_iterate(round, iterate);
    round->finished = gap < WITNESS_GAP * round->slack && closes_bracket(round, iterate);
    bool lagging = gap < GUESS_GAP * fabs(round->guess - best->margin); /* G is behind t */
    return round->finished || useless || (narrow && (lagging || iterate->t < 0));
}

/* Dinkelbach's iteration: shift to about the best margin, solve, rescale by the new G, repeat. */
static void dinkelbach(const struct gc_sparse *A, struct gc_optimum *best, double precision,
                       double ceiling, const struct gc_effort *effort)
{
    GC_FREED double *value = gc_reals(A->start[A->n], 0), *g = gc_reals(A->n, 0);
    struct round round = {A, best, precision, .g = g, .slack = DBL_MIN};
    round.guess = best->margin = margin_of(A, best->g);
    for (int count = 0; count < ROUNDS && best->margin < ceiling && !gc_effort_expired(effort);
         count++) {
        double before = best->margin;
        round.shift = before + SHIFT_SHARE * fmax(round.guess - before, 0);
        memcpy(g, best->g, A->n * sizeof *g);
        struct gc_sparse S = transform(value, A, g, round.shift);
        struct gc_real_pencil pencil = gc_real_diagonal_pencil(&S);
        gc_sdp_solve(&pencil, watch, &round, effort);
        bool stalled =
            best->margin - before < STALLED * round.slack && round.shift - before < round.slack;
        if (round.finished || stalled || !isfinite(best->margin))
            break;
        if (best->margin == before)
            round.guess = before;
    }
}

struct climb {
    struct gc_ascent ascent;
    struct gc_optimum *best;
};

static bool is_past_ceiling(void *data, const double *g)
{
    const struct gc_ascent *ascent = &((struct climb *)data)->ascent;
    return gc_least_ritz_value(ascent->A, g, LANCZOS_STEPS, ascent->ceiling) > ascent->ceiling;
}

static bool keep_witness(void *data, const double *V, size_t rank)
{
    struct climb *climb = data;
    struct gc_optimum *best = climb->best;
    size_t size = climb->ascent.A->n * rank;
    free(best->V);
    best->V = memcpy(gc_reals(size, 0), V, size * sizeof *V);
    best->rank = rank;
    best->level = climb->ascent.level;
    return gc_ascent_is_precise(&climb->ascent);
}

/*
 * On a large dense matrix, low-rank steps are so cheap that they save half of the barrier's path.
 * They do not converge where a few entries dwarf the margin, and may leave G worse than it was.
 */
static void warm_up(struct gc_ascent *ascent)
{
    const struct gc_sparse *A = ascent->A;
    if (A->n < WARM_ORDER || !gc_sparse_is_full(A) || !isnan(ascent->margin) ||
        ascent->precision >= WARM_DOUBT || gc_burer_monteiro_bytes(A) > ascent->effort->bytes)
        return;
    double before = gc_least_ritz_value(A, ascent->g, BRIEF_STEPS, -INFINITY);
    if (before > ascent->ceiling || gc_sparse_largest(A) > STIFF * fabs(before))
        return;
    GC_FREED double *g = memcpy(gc_reals(A->n, 0), ascent->g, A->n * sizeof *g);
    struct gc_ascent rough = {A, .effort = ascent->effort, .g = g, DBL_EPSILON, INFINITY, NAN};
    gc_burer_monteiro(&rough, WARM_STEPS * gc_burer_monteiro_step_cost(A), false);
    if (isnan(rough.margin) || gc_least_ritz_value(A, g, BRIEF_STEPS, before) < before)
        return;
    memcpy(ascent->g, g, A->n * sizeof *g);
    gc_ascent_reach(ascent, rough.margin, WARM_DOUBT * fabs(rough.margin));
}

struct gc_optimum gc_best_margin(const struct gc_sparse *A, struct gc_supernodal *plan,
                                 double sdp_cost, struct gc_aim aim, const struct gc_effort *effort)
{
    size_t n = A->n;
    struct gc_optimum best = {NAN, gc_reals(n, 1)};
    if (n > ARNOLDI_ORDER && is_symmetric_or_cooperative(A))
        best.margin = gc_leftmost_eigenvalue(A, aim.precision / 100, effort);
    if (!isnan(best.margin))
        return best;
    if (n >= GC_ASCENT_ORDER) {
        struct climb climb = {{A, plan ? is_past_ceiling : NULL, aim.alone ? NULL : keep_witness,
                               NULL, &climb, effort, best.g, aim.precision, aim.ceiling,
                               aim.doubt > 0 ? aim.guess : NAN, aim.guess + aim.doubt},
                              &best};
        warm_up(&climb.ascent);
        bool finished = gc_ascend(&climb.ascent, plan, sdp_cost);
        best.margin = climb.ascent.margin;
        if (finished || !plan || (n > SPARSE_ORDER && !gc_sparse_is_full(A)))
            return best;
    }
    if (isfinite(sdp_cost))
        dinkelbach(A, &best, aim.precision, aim.ceiling, effort);
    return best;
}

void gc_optimum_clear(struct gc_optimum *optimum)
{
    free(optimum->g);
    free(optimum->V);
}
