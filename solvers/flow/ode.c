/*
 * CVODE starts with Adams steps, which need no Jacobian. Once stiffness holds them back, it changes
 * to BDF with preconditioned GMRES, and back if those steps prove no longer. With a delay it keeps
 * to Adams steps, none longer than that, and the state before time 0 is the start.
 */
#include "solvers/flow/ode.h"

/* SUNDIALS fixes the parameters of the callbacks, and they need few of them. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

const bool gc_ode_available = GC_SIMULATOR;

#if GC_SIMULATOR

#include "solvers/flow/history.h"

#include <cblas.h>
#include <cvode/cvode.h>
#include <math.h>
#include <nvector/nvector_serial.h>
#include <stdlib.h>
#include <string.h>
#include <sunlinsol/sunlinsol_spgmr.h>
#include <sunnonlinsol/sunnonlinsol_fixedpoint.h>

enum {
    KRYLOV = 20,         /* the vectors of GMRES */
    RESTARTS = 7,        /* and its restarts, in a solve of our own */
    ADAMS_ORDER = 7,     /* higher orders get stuck at short steps near an equilibrium */
    DELAYED_ORDER = 3,   /* as the history is interpolated */
    ERROR_RETRIES = 20,  /* of one BDF step, after a failed error test */
    NEWTON_RETRIES = 30, /* and after a failed iteration */
    ADAPT_STEPS = 10,    /* between two looks at the counts of failures */
    TEST_FAILURES = 8,   /* stiffness is tested after so many failed iterations, */
    TEST_STEPS = 500,    /* or steps, */
    STEPS_LEFT = 200,    /* unless the horizon is this near */
};

#define LEAST_GROWTH 1.15 /* of an Adams step, that is worth a change */
#define BDF_GAIN 1.5      /* over the Adams step, below which the dearer BDF steps do not pay */
#define STIFF 0.2 /* a step times the spectral radius, from which stability limits the step */

struct gc_integrator {
    struct gc_dynamics dynamics; /* of y, which is x, or log x for populations */
    bool logarithmic;
    struct gc_accuracy accuracy;
    double horizon;
    long steps, failures; /* of the Adams iteration, at the last test for stiffness */
    double adams_step;    /* the last before a change to BDF; 0 if there is no way back */
    double change_time;
    long change_steps, pause; /* Adams steps are kept for so many steps after a way back */
    SUNContext context;
    N_Vector y;
    void *cvode;
    SUNNonlinearSolver iteration;
    SUNLinearSolver krylov;
    struct gc_jacobian J;
    struct gc_history history;
    N_Vector past;
};

/* What stands in for MPI, which serial vectors never call; solvers/CMakeLists.txt says why. */
_Noreturn void gc_no_mpi(void);
_Noreturn void gc_no_mpi(void)
{
    abort();
}

/* SUNDIALS must not print. From version 7 the context is silenced, and before that each CVODE. */
static SUNContext new_context(void)
{
    SUNContext context = NULL;
#if SUNDIALS_VERSION_MAJOR >= 7
    if (SUNContext_Create(SUN_COMM_NULL, &context) == 0)
        SUNContext_ClearErrHandlers(context);
#else
    SUNContext_Create(NULL, &context);
#endif
    return context;
}

static int silence(void *cvode)
{
#if SUNDIALS_VERSION_MAJOR >= 7
    return CVodeSetMaxHnilWarns(cvode, -1); /* a warning bypasses the context's handlers */
#else
    return CVodeSetErrFile(cvode, NULL);
#endif
}

/* Debian's SUNDIALS is compiled without optimisation, so the busiest vector loops are ours. */
static void add_vectors(double a, N_Vector x, double b, N_Vector y, N_Vector z)
{
    double *xs = NV_DATA_S(x), *ys = NV_DATA_S(y), *zs = NV_DATA_S(z);
    for (sunindextype i = 0, n = NV_LENGTH_S(z); i < n; i++)
        zs[i] = a * xs[i] + b * ys[i];
}

static void scale_vector(double a, N_Vector x, N_Vector z)
{
    double *xs = NV_DATA_S(x), *zs = NV_DATA_S(z);
    for (sunindextype i = 0, n = NV_LENGTH_S(z); i < n; i++)
        zs[i] = a * xs[i];
}

static void fill_vector(double a, N_Vector z)
{
    double *zs = NV_DATA_S(z);
    for (sunindextype i = 0, n = NV_LENGTH_S(z); i < n; i++)
        zs[i] = a;
}

static double dot_vectors(N_Vector x, N_Vector y)
{
    return cblas_ddot((int)NV_LENGTH_S(x), NV_DATA_S(x), 1, NV_DATA_S(y), 1);
}

static double weighted_norm(N_Vector x, N_Vector w)
{
    double *xs = NV_DATA_S(x), *ws = NV_DATA_S(w), sum = 0;
    for (sunindextype i = 0, n = NV_LENGTH_S(x); i < n; i++)
        sum += xs[i] * ws[i] * (xs[i] * ws[i]);
    return sqrt(sum / NV_LENGTH_S(x));
}

static N_Vector new_vector(size_t n, const double *values, SUNContext context)
{
    N_Vector v = context ? N_VNew_Serial((sunindextype)n, context) : NULL;
    if (!v)
        return NULL;
    v->ops->nvlinearsum = add_vectors;
    v->ops->nvscale = scale_vector;
    v->ops->nvconst = fill_vector;
    v->ops->nvdotprod = dot_vectors;
    v->ops->nvwrmsnorm = weighted_norm;
    memcpy(NV_DATA_S(v), values, n * sizeof *values);
    return v;
}

static int velocity(double t, N_Vector y, N_Vector out, void *data)
{
    struct gc_integrator *it = data;
    bool finite = gc_dynamics_velocity(NV_DATA_S(out), &it->dynamics, NV_DATA_S(y));
    if (it->past) {
        gc_history_at(NV_DATA_S(it->past), &it->history, t - it->dynamics.delay);
        gc_dynamics_add_lag(NV_DATA_S(out), &it->dynamics, NV_DATA_S(y), NV_DATA_S(it->past));
    }
    return !finite;
}

static void remember(struct gc_ode *ode)
{
    struct gc_integrator *it = ode->inside;
    struct gc_moment *now = gc_history_add(&it->history, ode->t, ode->t - it->dynamics.delay);
    N_Vector slope = N_VMake_Serial(NV_LENGTH_S(it->y), now->velocity, it->context);
    memcpy(now->x, ode->x, it->history.n * sizeof *now->x);
    velocity(ode->t, it->y, slope, it);
    N_VDestroy(slope);
}

/* An absolute error in log x is a relative one in x. */
static int error_weights(N_Vector y, N_Vector out, void *data)
{
    struct gc_integrator *it = data;
    double *ys = NV_DATA_S(y), *weights = NV_DATA_S(out), relative = it->accuracy.relative;
    double absolute = it->logarithmic ? relative : it->accuracy.absolute;
    for (size_t i = 0; i < it->dynamics.n; i++)
        weights[i] = 1 / (absolute + relative * fabs(ys[i]));
    return 0;
}

static int move_jacobian(double t, N_Vector y, N_Vector fy, void *data)
{
    gc_jacobian_move(&((struct gc_integrator *)data)->J, NV_DATA_S(y));
    return 0;
}

static int jacobian_times(N_Vector v, N_Vector out, double t, N_Vector y, N_Vector fy, void *data,
                          N_Vector work)
{
    gc_jacobian_times(NV_DATA_S(out), &((struct gc_integrator *)data)->J, NV_DATA_S(v));
    return 0;
}

static int prepare(double t, N_Vector y, N_Vector fy, int reusable, int *fresh, double gamma,
                   void *data)
{
    *fresh = true;
    move_jacobian(t, y, fy, data);
    gc_jacobian_prepare(&((struct gc_integrator *)data)->J, 1 / gamma);
    return 0;
}

static int precondition(double t, N_Vector y, N_Vector fy, N_Vector b, N_Vector out, double gamma,
                        double tolerance, int side, void *data)
{
    gc_jacobian_precondition(NV_DATA_S(out), &((struct gc_integrator *)data)->J, NV_DATA_S(b));
    scale_vector(1 / gamma, out, out);
    return 0;
}

/* Leaves it->cvode NULL on failure. */
static void begin(struct gc_ode *ode, bool stiff)
{
    struct gc_integrator *it = ode->inside;
    CVodeFree(&it->cvode);
    SUNNonlinSolFree(it->iteration);
    SUNLinSolFree(it->krylov);
    it->iteration = NULL;
    it->krylov = NULL;
    it->failures = 0;
    it->change_time = ode->t;
    it->change_steps = it->steps;
    void *cvode = it->cvode = CVodeCreate(stiff ? CV_BDF : CV_ADAMS, it->context);
    bool failed = !cvode || silence(cvode) || CVodeInit(cvode, velocity, ode->t, it->y) ||
                  CVodeSetUserData(cvode, it) || CVodeWFtolerances(cvode, error_weights);
    if (!failed && stiff) {
        it->krylov = SUNLinSol_SPGMR(it->y, SUN_PREC_LEFT, KRYLOV, it->context);
        failed = CVodeSetLinearSolver(cvode, it->krylov, NULL) ||
                 CVodeSetJacTimes(cvode, move_jacobian, jacobian_times) ||
                 CVodeSetPreconditioner(cvode, prepare, precondition) ||
                 CVodeSetStabLimDet(cvode, true) || CVodeSetMaxErrTestFails(cvode, ERROR_RETRIES) ||
                 CVodeSetMaxConvFails(cvode, NEWTON_RETRIES);
    } else if (!failed) {
        it->iteration = SUNNonlinSol_FixedPoint(it->y, 0, it->context);
        failed = CVodeSetNonlinearSolver(cvode, it->iteration) ||
                 CVodeSetMaxOrd(cvode, it->past ? DELAYED_ORDER : ADAMS_ORDER) ||
                 CVodeSetMaxStep(cvode, it->dynamics.delay) || /* 0 is no limit */
                 CVodeSetEtaFixedStepBounds(cvode, 0, LEAST_GROWTH);
    }
    if (failed)
        CVodeFree(&it->cvode);
    ode->stiff = stiff;
}

void gc_ode_init(struct gc_ode *ode, const struct gc_dynamics *dynamics, const double *start,
                 struct gc_accuracy accuracy, double horizon)
{
    size_t n = dynamics->n;
    struct gc_integrator *it = gc_workspace(1, sizeof *it);
    *it =
        (struct gc_integrator){*dynamics, dynamics->form == GC_EQUATION_ECOLOGY, accuracy, horizon};
    *ode = (struct gc_ode){.x = memcpy(gc_reals(n, 0), start, n * sizeof *start), .inside = it};
    it->context = new_context();
    if (!(it->y = new_vector(n, start, it->context)) || dynamics->discrete)
        return;
    if (it->logarithmic)
        it->dynamics.form = GC_EQUATION_FIELD;
    for (size_t i = 0; it->logarithmic && i < n; i++) /* no growth revives an absent species */
        NV_Ith_S(it->y, i) = fmax(log(start[i]), -1e100);
    gc_jacobian_init(&it->J, &it->dynamics);
    it->history.n = n;
    if (dynamics->delay > 0 && (it->past = new_vector(n, start, it->context)))
        remember(ode);
    begin(ode, false);
}

void gc_ode_clear(struct gc_ode *ode)
{
    struct gc_integrator *it = ode->inside;
    CVodeFree(&it->cvode);
    SUNNonlinSolFree(it->iteration);
    SUNLinSolFree(it->krylov);
    N_VDestroy(it->y);
    N_VDestroy(it->past);
    gc_history_clear(&it->history);
    SUNContext_Free(&it->context);
    gc_jacobian_clear(&it->J);
    free(it);
    free(ode->x);
}

/* In a lively motion accuracy alone limits the steps. Each such mistake lengthens the pause. */
static void review_change(struct gc_ode *ode)
{
    struct gc_integrator *it = ode->inside;
    if (it->steps - it->change_steps == TEST_STEPS &&
        ode->t - it->change_time < BDF_GAIN * TEST_STEPS * it->adams_step) {
        it->pause = 2 * it->pause + TEST_STEPS;
        it->adams_step = 0;
        begin(ode, false);
    }
}

/* Stiffness shows as iterations that fail, and a weak preconditioner as long Krylov solves. */
static void adapt(struct gc_ode *ode)
{
    struct gc_integrator *it = ode->inside;
    long failures = 0, solves = 0, products = 0;
    double step = 0;
    if (ode->stiff) {
        CVodeGetNumNonlinSolvIters(it->cvode, &solves);
        CVodeGetNumLinIters(it->cvode, &products);
        CVodeGetNumLinConvFails(it->cvode, &failures);
        if (products > 5 * solves + 100 || failures > 3)
            gc_jacobian_strengthen(&it->J);
        review_change(ode);
        return;
    }
    if (it->steps - it->change_steps < it->pause)
        return;
    CVodeGetNumNonlinSolvConvFails(it->cvode, &failures);
    CVodeGetLastStep(it->cvode, &step);
    if (failures < it->failures + TEST_FAILURES && it->steps % TEST_STEPS != 0)
        return;
    it->failures = failures;
    gc_jacobian_move(&it->J, NV_DATA_S(it->y));
    if (it->horizon - ode->t > STEPS_LEFT * step && step * gc_jacobian_radius(&it->J) > STIFF) {
        it->adams_step = step;
        begin(ode, true);
    }
}

static bool try_step(struct gc_ode *ode, double limit)
{
    struct gc_integrator *it = ode->inside;
    double before = ode->t;
    return it->cvode && CVodeSetStopTime(it->cvode, limit) == CV_SUCCESS &&
           CVode(it->cvode, limit, it->y, &ode->t, CV_ONE_STEP) >= 0 && ode->t >= before;
}

bool gc_ode_step(struct gc_ode *ode, double limit)
{
    struct gc_integrator *it = ode->inside;
    size_t n = it->dynamics.n;
    if (!it->y)
        return false;
    double *y = NV_DATA_S(it->y);
    if (it->dynamics.discrete) {
        bool finite = gc_dynamics_velocity(y, &it->dynamics, ode->x);
        cblas_daxpy((int)n, finite, y, 1, ode->x, 1);
        ode->t += finite;
        return finite;
    }
    if (it->cvode && !it->past && ++it->steps % ADAPT_STEPS == 0)
        adapt(ode);
    bool ok = try_step(ode, limit);
    if (!ok && !ode->stiff && !it->past) {
        begin(ode, true);
        ok = try_step(ode, limit);
    }
    for (size_t i = 0; i < n; i++)
        ode->x[i] = it->logarithmic ? exp(y[i]) : y[i];
    if (ok && it->past)
        remember(ode);
    return ok;
}

static int negated_times(void *J, N_Vector v, N_Vector out)
{
    gc_jacobian_times(NV_DATA_S(out), J, NV_DATA_S(v));
    scale_vector(-1, out, out);
    return 0;
}

static int approximate_solve(void *J, N_Vector b, N_Vector out, double tolerance, int side)
{
    gc_jacobian_precondition(NV_DATA_S(out), J, NV_DATA_S(b));
    return 0;
}

bool gc_ode_solve(double *x, struct gc_jacobian *J, const double *b, double reduction)
{
    size_t n = J->dynamics->n;
    SUNContext context = new_context();
    N_Vector right = new_vector(n, b, context), solution = new_vector(n, b, context);
    SUNLinearSolver krylov =
        right && solution ? SUNLinSol_SPGMR(right, SUN_PREC_LEFT, KRYLOV, context) : NULL;
    bool ready = krylov && !SUNLinSol_SPGMRSetMaxRestarts(krylov, RESTARTS) &&
                 !SUNLinSolSetATimes(krylov, J, negated_times) &&
                 !SUNLinSolSetPreconditioner(krylov, J, NULL, approximate_solve) &&
                 !SUNLinSolInitialize(krylov);
    bool solved = false;
    for (; ready; ready = !solved && gc_jacobian_strengthen(J)) {
        gc_jacobian_prepare(J, 0);
        gc_jacobian_precondition(x, J, b);
        fill_vector(0, solution);
        SUNLinSolSetZeroGuess(krylov, true);
        solved =
            SUNLinSolSolve(krylov, NULL, solution, right, reduction * gc_distance(n, x, NULL)) == 0;
        memcpy(x, NV_DATA_S(solution), n * sizeof *x);
    }
    SUNLinSolFree(krylov);
    N_VDestroy(right);
    N_VDestroy(solution);
    SUNContext_Free(&context);
    return solved && isfinite(gc_distance(n, x, NULL));
}

#else

void gc_ode_init(struct gc_ode *ode, const struct gc_dynamics *dynamics, const double *start,
                 struct gc_accuracy accuracy, double horizon)
{
    *ode = (struct gc_ode){.x = (double *)start};
}

void gc_ode_clear(struct gc_ode *ode)
{
}

bool gc_ode_step(struct gc_ode *ode, double limit)
{
    return false;
}

bool gc_ode_solve(double *x, struct gc_jacobian *J, const double *b, double reduction)
{
    return false;
}

#endif
