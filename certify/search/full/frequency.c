/*
 * The search through the frequency domain. The first two terms of a form are (Lz)'P(Rz) and
 * u'Lambda r, with u = f - ly and r = f - Ly. In the variables w = Rz and u, the signal -Lz is the
 * derivative of w in a plant from u to r; in discrete time that is the Cayley transform. On its
 * steady motions the term in P vanishes, and the others are u* M r for one diagonal multiplier M.
 * So M is found alone, at a list of frequencies, and P then solves a Riccati equation. Where that
 * fails, it names more frequencies for the list.
 */
#include "certify/search/full/methods.h"

#include "formats/common.h"
#include "formats/real.h"
#include "solvers/kyp/multiplier.h"
#include "solvers/linalg/dense.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

#define HIGHEST 1e4        /* times the plant's rate, this frequency stands for infinity */
#define FIRST_RESERVE 1e-3 /* the share of the margin that the Riccati equation keeps for P */
#define ACCURACY 0.01      /* of its solution, as a share of that reserve */
#define KEPT_RESERVE 0.125 /* the share of it that must be left once P is rounded */
#define BEST_ACCURACY 1e-12
#define LEAST_RESERVE 1e-15
#define FLOPS_PER_WORK 20 /* that take about as long as a unit of exact work */
#define ROUND_FLOPS 400   /* of a failed Riccati equation and its frequencies, over states^3 */
#define LAGGED_START 0.25 /* of the further multipliers in all, as a share of the first */
enum {
    ANGLES = 8,         /* the steps of the first list of frequencies */
    ROUNDS = 40,        /* of adding to the list, or of lowering the reserve */
    BRIEF_STEPS = 14,   /* of the Riccati iteration at the first reserve, */
    PATIENT_STEPS = 60, /* and at a smaller one */
    RESERVE_FALL = 100, /* the factor from one reserve to the next */
    MORE_DIGITS = 2     /* from one rounding of P to the next */
};

/* The plant of a form, with z = J (w, u). */
struct loop {
    struct gc_plant plant;
    double *J;
    struct gc_pool pool;
};

static void loop_clear(struct loop *loop)
{
    gc_pool_clear(&loop->pool);
}

static double *in_loop(struct loop *loop, double sign, const double *signal, size_t rows)
{
    size_t order = loop->plant.states + loop->plant.inputs;
    double *out = gc_pool_array(&loop->pool, rows * order, sizeof *out);
    gc_dense_product(out, rows, order, order, signal, false, loop->J);
    cblas_dscal(rows * order, sign, out, 1);
    return out;
}

/* For a network whose least slopes are 0, J is triangular. */
static bool invert(double *J, size_t n)
{
    if (LAPACKE_dlantr_work(LAPACK_COL_MAJOR, 'M', 'L', 'N', n - 1, n - 1, J + 1, n, NULL) == 0)
        return LAPACKE_dtrtri_work(LAPACK_COL_MAJOR, 'U', 'N', n, J, n) == 0;
    return gc_dense_invert(J, n, NULL);
}

/* J is singular only if the system with the least slopes has the eigenvalue -1, or no solution. */
static bool loop_init(struct loop *loop, const struct gc_scaled_form *form)
{
    const struct gc_scaled_term *storage = &form->term[GC_STORAGE_TERM];
    const struct gc_scaled_term *sector = &form->term[GC_SECTOR_TERM];
    size_t m = storage->rows, n = sector->rows, order = m + n;
    loop->plant = (struct gc_plant){m, n};
    loop->J = gc_pool_array(&loop->pool, order * order, sizeof *loop->J);
    LAPACKE_dlacpy_work(LAPACK_COL_MAJOR, 'A', m, order, storage->R, m, loop->J, order);
    LAPACKE_dlacpy_work(LAPACK_COL_MAJOR, 'A', n, order, sector->L, n, loop->J + m, order);
    if (!invert(loop->J, order))
        return false;
    loop->plant.AB = in_loop(loop, -1, storage->L, m);
    loop->plant.CD = in_loop(loop, 1, sector->R, n);
    return true;
}

struct run {
    struct gc_search *search;
    struct gc_proof *out;
    const struct gc_scaled_form *form, *circle;
    struct loop loop, circle_loop; /* the second only if the forms differ */
    struct gc_multiplier multiplier;
    double rate;
    double *Q, *size; /* the multipliers' part of the form, and the size of each variable in it */
    struct gc_pool pool;
};

static void run_clear(struct run *run)
{
    loop_clear(&run->loop);
    loop_clear(&run->circle_loop);
    gc_multiplier_clear(&run->multiplier);
    gc_pool_clear(&run->pool);
}

/* 1, and then Popov's s and -s, or the 1 - z^j and 1 - z^-j of Zames and Falb. */
static void basis(double complex *phi, double omega, const void *data)
{
    const struct run *run = data;
    size_t half = run->multiplier.bases / 2;
    phi[0] = 1;
    for (size_t j = 1; j <= half; j++) {
        phi[j] = run->form->exact->system.discrete ? 1 - cexp(2 * I * (double)j * atan(omega))
                                                   : I * omega / run->rate;
        phi[half + j] = conj(phi[j]);
    }
}

/*
 * The plant's s is half the system's, and Popov's terms have y where the plant has (L - l) y. Only
 * their difference counts in M, and what they have in common would be taken out of P. With one of
 * them 0 for each neuron, some linear activation makes both integrals 0, so P stays definite.
 */
static void exact_multiplier(struct gc_number *out, const struct run *run, size_t b, size_t i)
{
    const struct gc_lure *system = &run->form->exact->system;
    const double *y = run->multiplier.y + i;
    size_t n = run->form->exact->neurons;
    bool popov = b > 0 && !system->discrete;
    double value = popov ? (y[b * n] - fmin(y[n], y[2 * n])) / (2 * run->rate) : y[b * n];
    struct gc_number x = gc_number_ldexp(value, 2 * run->circle->term[GC_SECTOR_TERM].power[i]);
    gc_number_difference(out, gc_vector_entry(&system->high, i), gc_vector_entry(&system->low, i));
    gc_number_multiply(out, popov ? out : &gc_one, &x);
    gc_number_round(out, out, gc_digits_for(run->multiplier.margin * FIRST_RESERVE) - 1,
                    GC_ROUND_NEAREST);
}

/* Puts the multipliers into the proof, and sets Q and the sizes from those very numbers. */
static void round_multipliers(struct run *run)
{
    const struct gc_scaled_form *form = run->form;
    size_t order = form->exact->order, n = form->exact->neurons, entry = 0;
    double least = INFINITY;
    GC_SCOPED(gc_number) x = {0};
    gc_proof_clear(run->out);
    memset(run->Q, 0, order * order * sizeof *run->Q);
    memset(run->size, 0, order * sizeof *run->size);
    for (size_t t = GC_SECTOR_TERM; t < form->exact->term_count; t++) {
        const struct gc_scaled_term *term = &form->term[t];
        GC_FREED double *y = gc_reals(term->rows, 0);
        for (size_t i = 0; i < term->rows; i++, entry++) {
            exact_multiplier(&x, run, entry / n, entry % n);
            gc_vector_push(gc_part_numbers(&run->out->parts, form->exact->term[t].keyword), &x);
            y[i] = gc_number_to_double(&x, -2 * term->power[i]);
        }
        gc_scaled_add_term(run->Q, form, t, y);
        for (size_t k = 0; t == GC_SECTOR_TERM && k < n * order; k++) {
            run->size[k / n] += y[k % n] * (term->L[k] * term->L[k] + term->R[k] * term->R[k]);
            least = fmin(least, y[k % n]);
        }
    }
    for (size_t j = 0; j < order; j++)
        run->size[j] += least;
}

/* Q less a reserve on its diagonal. The caller frees it. */
static double *new_reduced(const struct run *run, double reserve)
{
    size_t order = run->form->exact->order;
    double *F = memcpy(gc_reals(order * order, 0), run->Q, order * order * sizeof *F);
    for (size_t j = 0; j < order; j++)
        F[j * (order + 1)] -= reserve * run->size[j];
    return F;
}

/* The same in the variables of the plant. */
static double *new_supply(const struct run *run, double reserve)
{
    size_t n = run->form->exact->order;
    double *F = new_reduced(run, reserve);
    GC_FREED double *FJ = gc_reals(n * n, 0);
    gc_dense_product(FJ, n, n, n, F, false, run->loop.J);
    gc_dense_product(F, n, n, n, run->loop.J, true, FJ);
    return F;
}

/* Rounds P to the fewest digits that keep a part of the reserve. */
static bool accept_storage(const struct run *run, const double *P, double reserve)
{
    size_t m = run->loop.plant.states, order = run->form->exact->order;
    GC_FREED double *rounded = gc_reals(m * m, 0);
    for (int digits = gc_digits_for(reserve); digits <= gc_digits_for(0); digits += MORE_DIGITS) {
        GC_FREED double *F = new_reduced(run, KEPT_RESERVE * reserve);
        gc_round_storage(run->out, memcpy(rounded, P, m * m * sizeof *P), run->form, digits);
        gc_scaled_add_term(F, run->form, GC_STORAGE_TERM, rounded);
        if (LAPACKE_dpotrf(LAPACK_COL_MAJOR, 'L', order, F, order) == 0)
            return true;
    }
    return false;
}

/* Lists the middle of each band of frequencies in which the multipliers lose half their margin. */
static bool list_failures(struct run *run, const double *supply)
{
    struct gc_multiplier *multiplier = &run->multiplier;
    GC_FREED double *omega = gc_reals(2 * run->loop.plant.states + 1, 0);
    size_t count = gc_riccati_crossings(omega + 1, &run->loop.plant, supply);
    size_t listed = multiplier->count;
    double highest = 0, margin = multiplier->margin / 2;
    for (size_t k = 0; k < listed; k++)
        highest = fmax(highest, multiplier->sample[k].omega);
    if (count == SIZE_MAX)
        return gc_multiplier_sample(multiplier, HIGHEST * highest, margin);
    for (size_t k = 0; k < count; k++)
        gc_multiplier_sample(multiplier, k ? sqrt(omega[k] * omega[k + 1]) : omega[1] / 2, margin);
    return multiplier->count > listed;
}

/* With a form that is definite, P is so on the state exactly when the linear part is stable. */
static enum gc_form_result judge_storage(const struct run *run, double *P)
{
    size_t states = run->form->exact->states;
    if (LAPACKE_dpotrf(LAPACK_COL_MAJOR, 'L', states, P, run->loop.plant.states) == 0)
        return GC_FORM_FOUND;
    gc_fail(&run->search->why, "with the least slopes, the linear system looks unstable");
    return GC_FORM_NONE;
}

static enum gc_form_result no_multiplier(const struct run *run)
{
    if (run->multiplier.flops < 0 && run->multiplier.ceiling >= 0) {
        gc_fail(&run->search->why,
                "the search on a form of order %zu has used its %.0f units of work; --max-work "
                "raises them",
                run->form->exact->order, gc_work_limit(run->search));
        return GC_FORM_UNKNOWN;
    }
    bool none = run->multiplier.ceiling < 0;
    gc_fail(&run->search->why, none ? "in floating point, no multiplier passes at every frequency"
                                    : "it is too near the limit of the test for floating point");
    return none ? GC_FORM_NONE : GC_FORM_UNKNOWN;
}

/*
 * Each round improves the multipliers on the listed frequencies, and then seeks P. If that fails
 * and no further frequency is to blame, the next round keeps a smaller reserve.
 */
static enum gc_form_result exchange(struct run *run)
{
    const struct gc_effort *effort = &run->search->effort;
    size_t m = run->loop.plant.states;
    GC_FREED double *P = gc_reals(m * m, 0);
    double share = FIRST_RESERVE;
    bool listed = true;
    for (int round = 0; round < ROUNDS && run->multiplier.flops >= 0 && !gc_effort_expired(effort);
         round++) {
        if (listed && !gc_multiplier_improve(&run->multiplier, effort))
            break;
        double reserve = share * run->multiplier.margin;
        if (reserve < LEAST_RESERVE)
            break;
        round_multipliers(run);
        GC_FREED double *supply = new_supply(run, reserve);
        int steps = share < FIRST_RESERVE ? PATIENT_STEPS : BRIEF_STEPS;
        if (gc_riccati_solve(P, &run->loop.plant, supply, fmax(ACCURACY * reserve, BEST_ACCURACY),
                             steps, effort) &&
            accept_storage(run, P, reserve))
            return judge_storage(run, P);
        run->multiplier.flops -= ROUND_FLOPS * pow((double)m, 3);
        listed = gc_effort_expired(effort) || list_failures(run, supply);
        share /= listed ? 1 : RESERVE_FALL;
    }
    return no_multiplier(run);
}

/* Lambda starts as the balance suggests, which the powers of two only approach. */
static void start_multipliers(struct run *run, const double *units)
{
    const struct gc_form *exact = run->form->exact;
    struct gc_multiplier *multiplier = &run->multiplier;
    size_t n = exact->neurons;
    multiplier->bases = 0;
    for (size_t t = GC_SECTOR_TERM; t < exact->term_count; t++)
        multiplier->bases += run->form->term[t].rows / n;
    multiplier->y = gc_pool_reals(&run->pool, multiplier->bases * n, 0);
    for (size_t k = 0; k < multiplier->bases * n; k++) {
        double power = (double)run->circle->term[GC_SECTOR_TERM].power[k % n];
        multiplier->y[k] = exp2(-2 * (units[exact->states + k % n] + power)) *
                           (k < n ? 1 : LAGGED_START / (double)(multiplier->bases - 1));
    }
}

enum gc_form_result gc_solve_by_frequency(struct gc_search *search, struct gc_proof *out,
                                          const struct gc_scaled_form *form,
                                          const struct gc_scaled_form *circle, const double *units)
{
    GC_SCOPED(run) run = {search, out, form, circle};
    size_t order = form->exact->order;
    if (!loop_init(&run.loop, form) || (circle != form && !loop_init(&run.circle_loop, circle))) {
        gc_fail(&search->why, "with the least slopes, the linear system looks singular");
        return GC_FORM_UNKNOWN;
    }
    run.multiplier.plant = circle != form ? &run.circle_loop.plant : &run.loop.plant;
    run.multiplier.basis = basis;
    run.multiplier.data = &run;
    run.multiplier.flops = FLOPS_PER_WORK * gc_work_limit(search);
    run.rate = gc_plant_rate(run.multiplier.plant);
    run.Q = gc_pool_array(&run.pool, order * order, sizeof *run.Q);
    run.size = gc_pool_reals(&run.pool, order, 0);
    start_multipliers(&run, units);
    for (int k = 0; k <= ANGLES; k++) {
        double omega = run.rate * fmin(tan(M_PI_2 * k / ANGLES), HIGHEST);
        gc_multiplier_sample(&run.multiplier, omega, INFINITY);
    }
    return exchange(&run);
}
