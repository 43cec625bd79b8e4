/*
 * Minimises s/mu - log det(M + sI) for falling mu. At each such centre, X = (M + sI)^-1 has
 * diag(KX) = 0, and its eigenvalues of order 1/mu span nearly the best witness. The centres lie
 * nearly on a line, so each is predicted along the tangent at the last, and corrected by L-BFGS.
 */
#include "solvers/first_order/ascent.h"

#include "solvers/first_order/flatten.h"
#include "solvers/first_order/lbfgs.h"
#include "solvers/first_order/log_det.h"
#include "solvers/first_order/repair.h"
#include "solvers/linalg/spectrum.h"

#include <math.h>

/* The gap is the least eigenvalue of M + sI. */
#define FIRST_GAP 0.03  /* of the margin, where its best value is sought; */
#define FIRST_SHARE 0.5 /* and otherwise of its distance from the ceiling */
#define LEAST_FIRST_GAP 1e-5
#define NEAR_GAP 1e-9   /* from here on, the margin may be taken for the level, */
#define LEAST_GAP 1e-12 /* and doubles resolve no less */

#define CENTRED 0.3        /* a step that promises less ends the centring, */
#define MODEL_CENTRED 0.03 /* or this, if the Hessian is only modelled, */
#define TRACE_ERROR 0.3    /* provided that mu trace(X) is so near to 1 */
#define CROWDED 3          /* a larger mu trace(X) means that s is too near to its bound */
#define LEAST_FALL 4       /* the factor by which mu falls, */
#define MOST_FALL 20
#define QUICK_GROWTH 3 /* which grows by these after a centring of few steps */
#define FAIR_GROWTH 1.5
#define SHORTER 0.7     /* each prediction that is tried, than the last */
#define PROMISING 0.5   /* of the expected fall of s, from which a witness is sought */
#define FIRST_LOOK 0.01 /* at this ratio of gap to shortfall, the heaviest rows are searched, */
#define NEXT_LOOK 30    /* and again each time it has fallen by this factor, */
#define LAST_LOOK 1e-5  /* down to this, where no Gamma is left to hope for */

#define ENTRY_COST 40     /* of an entry of A in one factor, */
#define ROW_COST 2000     /* and of a row */
#define INVERSE_COST 2    /* in factors */
#define DENSE_FACTORS 100 /* that a whole path typically costs, */
#define SPARSE_FACTORS 500
#define TABLE_BYTES 48 /* for each entry of the factor, */
#define ENTRY_BYTES 32 /* of A, */
#define ROW_BYTES 1500 /* and each row */

enum {
    LANCZOS_STEPS = 20, /* for the first s, */
    WIDENINGS = 60,     /* whose gap may then be widened so often, */
    WIDER = 4,          /* by this factor */
    PREDICTIONS = 8,
    QUICK_STEPS = 4,
    FAIR_STEPS = 8,
    LEAST_PATIENCE = 4, /* the steps with one preconditioner */
    MOST_PATIENCE = 40,
    CHEAP_HESSIAN = 20, /* in steps: such a Hessian is made from the start */
    MEMORY = 20,        /* of L-BFGS */
    WIDTH = 8,          /* eigenvectors that are followed */
    SUBSPACE_STEPS = 2,
    FLATTEN_STEPS = 4, /* the same, from random vectors */
    FLATTEN_ROUNDS = 2,
};

struct barrier {
    struct gc_ascent *ascent;
    struct gc_log_det f;
    struct gc_lowest lowest;
    struct gc_lbfgs lbfgs;      /* its x is the point (x, s) */
    double mu, fall;            /* and the factor by which it is to fall next */
    double last_mu, last_shift; /* at the centre before this one; or 0 */
    bool exact;                 /* the preconditioner is a Hessian, and not its model */
    double cost, spent, budget; /* of one factor; and so far */
};

static double value_at(struct barrier *b, const double *point)
{
    b->spent += b->cost;
    return point[b->f.n] / b->mu + gc_log_det_value(&b->f, point);
}

static void find_gradient(struct barrier *b, double *gradient)
{
    b->spent += INVERSE_COST * b->cost;
    gc_log_det_gradient(&b->f, gradient);
    gradient[b->f.n] += 1 / b->mu;
}

static double evaluate(void *data, double *gradient, const double *point, double ceiling)
{
    double value = value_at(data, point);
    if (value <= ceiling)
        find_gradient(data, gradient);
    return value;
}

static void precondition(void *data, double *v)
{
    const struct barrier *b = data;
    (b->exact ? gc_log_det_solve_hessian : gc_log_det_solve_model)(&b->f, v);
}

static bool may_go_on(const struct barrier *b)
{
    return b->spent < b->budget && !gc_effort_expired(b->ascent->effort);
}

static bool shift_passes_ceiling(const struct barrier *b)
{
    return -b->lbfgs.x[b->f.n] > b->ascent->ceiling;
}

static double scaled_trace(const struct barrier *b)
{
    return 1 - b->mu * b->lbfgs.gradient[b->f.n];
}

static bool renew_preconditioner(struct barrier *b, bool exact)
{
    b->lbfgs.pairs = 0;
    b->lbfgs.scale = 1;
    b->spent += exact ? gc_log_det_hessian_cost(&b->f) : b->cost;
    b->exact = exact && gc_log_det_hessian(&b->f);
    return b->exact || (gc_lowest_iterate(&b->lowest, b->f.plan, b->f.factor, 1) &&
                        gc_log_det_model(&b->f, &b->lowest));
}

/* Along the curved boundary, Newton's method would crawl. So s is first raised to suit mu. */
static bool back_off(struct barrier *b)
{
    if (scaled_trace(b) < CROWDED)
        return false;
    b->lbfgs.x[b->f.n] += b->mu * (1 - 1 / scaled_trace(b));
    return gc_lbfgs_refresh(&b->lbfgs);
}

static bool is_centred(const struct barrier *b)
{
    return b->lbfgs.promise < (b->exact ? CENTRED : MODEL_CENTRED) &&
           fabs(scaled_trace(b) - 1) < TRACE_ERROR;
}

/*
 * Steps towards the centre, and leaves the tables as they are there. Returns the steps taken, or 0
 * on failure. A Hessian is made once the steps without it have cost about as much.
 */
static int centre(struct barrier *b)
{
    double hessian = gc_log_det_hessian_cost(&b->f), before = b->spent;
    double worth = hessian / ((1 + INVERSE_COST) * b->cost);
    bool fits = gc_log_det_hessian_bytes(b->f.n) < b->ascent->effort->bytes / 2;
    bool exact = fits && (b->exact || worth <= CHEAP_HESSIAN);
    int patience = (int)fmin(fmax(worth, LEAST_PATIENCE), MOST_PATIENCE), steps = 0;
    back_off(b);
    while (may_go_on(b) && renew_preconditioner(b, exact)) {
        for (int step = 0; step < patience && may_go_on(b); step++) {
            steps++;
            bool moved = gc_lbfgs_step(&b->lbfgs);
            if (!moved && (!gc_lbfgs_refresh(&b->lbfgs) || (step == 0 && !is_centred(b))))
                return 0;
            if (is_centred(b) || shift_passes_ceiling(b))
                return steps;
            if (back_off(b) || !moved)
                break;
        }
        exact = exact || (fits && b->spent - before >= hessian);
    }
    return 0;
}

/* Lowers mu, the more the fewer steps the last centring took, and moves along the tangent. */
static bool predict(struct barrier *b, int steps)
{
    size_t n = b->f.n;
    GC_FREED double *tangent = gc_reals(2 * (n + 1), 0);
    double *x = b->lbfgs.x, *from = tangent + n + 1, length = 1;
    b->fall *= steps <= QUICK_STEPS ? QUICK_GROWTH : steps <= FAIR_STEPS ? FAIR_GROWTH : 1;
    b->fall = fmin(fmax(b->fall, LEAST_FALL), MOST_FALL);
    b->last_mu = b->mu;
    b->last_shift = x[n];
    b->mu /= b->fall;
    if (b->exact && !renew_preconditioner(b, true))
        return false;
    tangent[n] = (1 / b->fall - 1) / b->last_mu;
    gc_lbfgs_apply(&b->lbfgs, tangent);
    for (size_t i = 0; i <= n; i++)
        from[i] = x[i];
    for (int trial = 0; trial <= PREDICTIONS; trial++, length *= SHORTER) {
        for (size_t i = 0; i <= n; i++)
            x[i] = from[i] + (trial < PREDICTIONS ? length * tangent[i] : 0);
        if (gc_lbfgs_refresh(&b->lbfgs))
            return true;
    }
    return false;
}

/* The margin is an estimate from above, so a factor must confirm it. The tables are kept. */
static bool margin_passes_ceiling(struct barrier *b)
{
    double *x = b->lbfgs.x, shift = x[b->f.n];
    if (shift_passes_ceiling(b) || b->ascent->margin <= b->ascent->ceiling)
        return shift_passes_ceiling(b);
    x[b->f.n] = -b->ascent->ceiling;
    bool above = isfinite(value_at(b, x));
    x[b->f.n] = shift;
    value_at(b, x);
    return above;
}

/* Whether the level seems to be above the best margin, which is minus the limit of s. */
static bool witness_is_likely(const struct barrier *b)
{
    double room = b->ascent->level + b->f.shift;
    return b->last_mu > 0 && room > 1 / b->lowest.theta[0] &&
           room > PROMISING * b->mu * (b->last_shift - b->f.shift) / (b->last_mu - b->mu);
}

/*
 * The best margin is at most n mu above -s. Once that is below the level, a witness that is still
 * missing has a high rank, as for an orthogonal matrix, and is left to other methods.
 */
static bool margin_is_settled(const struct barrier *b)
{
    return b->ascent->precision > 0 && (double)b->f.n * b->mu < b->ascent->level + b->f.shift;
}

static bool follow_path(struct barrier *b)
{
    struct gc_ascent *ascent = b->ascent;
    double next_look = FIRST_LOOK;
    for (int steps = centre(b); steps > 0; steps = centre(b)) {
        if (!gc_lowest_iterate(&b->lowest, b->f.plan, b->f.factor, SUBSPACE_STEPS))
            break;
        double gap = 1 / b->lowest.theta[0];
        gc_ascent_reach(ascent, gap - b->f.shift, 0);
        gc_effort_report(ascent->effort, "barrier search, margin %.2e", ascent->margin);
        for (size_t i = 0; i < b->f.n; i++)
            ascent->g[i] = b->f.root[i] * b->f.root[i];
        if (margin_passes_ceiling(b) && ascent->try_gamma(ascent->data, ascent->g))
            return true;
        if (witness_is_likely(b) &&
            (!ascent->try_witness ||
             gc_propose_from_centre(ascent, &b->f, &b->lowest, b->mu, b->spent)))
            return true;
        if (margin_is_settled(b))
            return true;
        double shortfall = ascent->level - ascent->margin;
        if (ascent->try_rows && gap < next_look * shortfall) {
            next_look /= NEXT_LOOK;
            if (ascent->try_rows(ascent->data, b->f.weight))
                return true;
        }
        ascent->shift = gap < NEAR_GAP && fabs(shortfall) < gap * (double)b->f.n ? b->f.shift : 0;
        if (gap < LEAST_GAP || gap < LAST_LOOK * shortfall || !predict(b, steps))
            break;
    }
    return ascent->try_rows && ascent->margin < ascent->level &&
           ascent->try_rows(ascent->data, b->f.weight);
}

/* Where the best margin is sought, the first g is often good enough to pass the ceiling. */
static bool starts_past_ceiling(struct barrier *b, double least)
{
    struct gc_ascent *ascent = b->ascent;
    b->lbfgs.x[b->f.n] = -ascent->ceiling;
    if (ascent->precision == 0 || least <= ascent->ceiling || isnan(value_at(b, b->lbfgs.x)))
        return false;
    gc_ascent_reach(ascent, least, 0);
    return ascent->try_gamma(ascent->data, ascent->g);
}

/* Starts from the ascent's g, with the mu for which the first s is the best. */
static bool start(struct barrier *b, double least)
{
    struct gc_ascent *ascent = b->ascent;
    size_t n = b->f.n;
    if (ascent->precision == 0) /* g has failed, so Lanczos was too hopeful if it says otherwise */
        least = fmin(least, ascent->ceiling);
    double gap =
        ascent->precision > 0 ? FIRST_GAP * least : FIRST_SHARE * (ascent->ceiling - least);
    double *x = b->lbfgs.x, value = NAN;
    bool warm = ascent->precision > 0 && isfinite(ascent->margin);
    b->mu = INFINITY;
    gap = warm ? fmax(ascent->level - ascent->margin, NEAR_GAP) : fmax(fabs(gap), LEAST_FIRST_GAP);
    least = warm ? ascent->margin : least;
    int tries = 0;
    for (; tries < WIDENINGS && isnan(value) && may_go_on(b); tries++, gap *= WIDER) {
        x[n] = gap - least;
        value = value_at(b, x);
    }
    if (warm && tries > 1 && !isnan(value)) { /* the gap should be about what g lacks of the best */
        x[n] += (x[n] + least) / 2;
        value = value_at(b, x);
    }
    if (isnan(value))
        return false;
    find_gradient(b, b->lbfgs.gradient);
    b->mu = -1 / b->lbfgs.gradient[n];
    b->lbfgs.gradient[n] = 0;
    b->lbfgs.value = value + x[n] / b->mu;
    return true;
}

/* The low-rank method may have found the margin, but with vectors too rough to flatten its g. */
static bool propose_flattened(struct barrier *b)
{
    const struct gc_ascent *ascent = b->ascent;
    if (ascent->precision > 0 || !(ascent->margin > ascent->ceiling) ||
        !gc_sparse_is_full(ascent->A))
        return false;
    size_t n = b->f.n;
    GC_SCOPED(gc_lowest) lowest = {n};
    gc_lowest_widen(&lowest, (size_t)sqrt((double)n));
    GC_SCOPED(gc_product) product = gc_product_of(ascent->A, lowest.width, true);
    GC_FREED double *point = gc_reals(n + 1, b->f.shift);
    for (int round = 0; round < FLATTEN_ROUNDS; round++) {
        if ((round > 0 && isnan(value_at(b, point))) ||
            !gc_lowest_iterate(&lowest, b->f.plan, b->f.factor, FLATTEN_STEPS))
            break;
        gc_flatten(ascent->g, &product, b->f.root, b->f.inverse, lowest.U, ascent->margin);
        if (ascent->try_gamma(ascent->data, ascent->g))
            return true;
        for (size_t i = 0; i < n; i++)
            point[i] = log(ascent->g[i]) / 2;
    }
    value_at(b, b->lbfgs.x); /* restores the factor */
    return false;
}

static double factor_cost(const struct gc_sparse *A, const struct gc_supernodal *plan)
{
    return plan->cost + ENTRY_COST * (double)A->start[A->n] + ROW_COST * (double)A->n;
}

double gc_barrier_cost(const struct gc_sparse *A, const struct gc_supernodal *plan)
{
    return (gc_sparse_is_full(A) ? DENSE_FACTORS : SPARSE_FACTORS) * factor_cost(A, plan);
}

double gc_barrier_bytes(const struct gc_sparse *A, const struct gc_supernodal *plan)
{
    return TABLE_BYTES * plan->entries + ENTRY_BYTES * (double)A->start[A->n] +
           ROW_BYTES * (double)A->n;
}

bool gc_log_det_barrier(struct gc_ascent *ascent, const struct gc_supernodal *plan, double budget)
{
    size_t n = ascent->A->n;
    struct barrier b = {ascent,
                        gc_log_det_of(ascent->A, plan),
                        {n},
                        {n + 1, evaluate, precondition, &b, .memory = MEMORY},
                        .cost = factor_cost(ascent->A, plan),
                        .budget = budget};
    gc_lbfgs_init(&b.lbfgs, &b.f.pool);
    gc_lowest_widen(&b.lowest, n < WIDTH ? n : WIDTH);
    for (size_t i = 0; i < n; i++)
        b.lbfgs.x[i] = log(ascent->g[i]) / 2;
    double least = gc_least_ritz_value(ascent->A, ascent->g, LANCZOS_STEPS, -INFINITY);
    bool ended = starts_past_ceiling(&b, least) ||
                 (start(&b, least) && (propose_flattened(&b) || follow_path(&b)));
    gc_lowest_clear(&b.lowest);
    gc_log_det_clear(&b.f);
    return ended;
}
