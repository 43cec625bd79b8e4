/*
 * What a verified refutation tells its reader. Each neuron is put where it has the proof's slope,
 * the input makes that point an equilibrium, and the start lies beside it on the unstable side.
 */
#include "certify/search/instability/instability.h"

#include "certify/search/common/proof.h"
#include "certify/search/instability/bifurcation.h"
#include "certify/simulate/simulate.h"
#include "formats/real.h"

#include <float.h>
#include <lapacke.h>
#include <math.h>

#define TURNING 0.05  /* a vector with a larger residual belongs to no real eigenvalue */
#define FLAT 1e-4     /* the slope that stands for 0 or a limit */
#define NUDGE 0.01    /* the start's distance, in the argument of the activation */
#define SWING 2       /* by which an output may move, while a silent neuron stays so */
#define ELU_GAP 1e-3  /* between ELU's kink and the argument that stands for its left side */
#define SILU_PEAK 2.4 /* the argument at which its slope is greatest */
/* Errors of rounding, in the argument of the activation. */
#define COARSE_ERROR 0.05 /* of a silent neuron's, relative to it; and of the nudge */
#define USUAL_ERROR 1e-5
#define CUSP_SHARE 0.01 /* of a fold's bistable range, which is about its slack to the 3/2 */

enum { CHECKING_STEPS = 40, BISECTIONS = 50 };

static const struct gc_vector *proof_vector(const struct gc_certificate *certificate, bool *flip)
{
    const struct gc_parts *parts = &certificate->proof.parts;
    *flip = gc_numbers(parts, "flip")->n > 0;
    return gc_numbers(parts, *flip ? "flip" : "fold");
}

/* The slopes of φ, and the direction of growth in the outputs or the state. */
struct mode {
    double *slope, *direction;
    bool of_outputs;
    double error; /* that the equilibrium can bear */
    struct gc_pool pool;
};

static void mode_clear(struct mode *mode)
{
    gc_pool_clear(&mode->pool);
}

/* Sets each slope to the end of its range that is nearest to the vector's; true if that grows. */
static bool read_vector(struct mode *mode, const struct gc_network *network,
                        const struct gc_vector *exact, bool flip)
{
    GC_SCOPED(gc_loop) loop = gc_loop_of(network);
    const struct gc_slope_range *range = &loop.range;
    GC_FREED double *y = gc_reals(loop.n, 0);
    double *v = mode->direction;
    if (flip)
        gc_loop_flip(&loop);
    gc_scaled_doubles(v, exact, loop.power, -1);
    gc_sparse_multiply(y, &loop.K, v, 1);
    double steepest = 0;
    for (size_t i = 0; i < loop.n; i++)
        steepest = v[i] != 0 ? fmax(steepest, v[i] / y[i]) : steepest;
    double divide = range->least > 0 ? (range->least + steepest) / 2 : 0;
    for (size_t i = 0; i < loop.n; i++) {
        mode->slope[i] = v[i] == 0               ? gc_resting_slope(range)
                         : v[i] / y[i] >= divide ? range->most
                                                 : range->least;
    }
    struct gc_eigenvalue found =
        gc_power_steps(v, &loop.K, mode->slope, CHECKING_STEPS, DBL_EPSILON);
    for (size_t i = 0; i < loop.n; i++)
        v[i] = ldexp(v[i], (int)(loop.power[i] - loop.power[0]));
    mode->of_outputs = true;
    mode->error = CUSP_SHARE * pow(fmin(found.value - 1, NUDGE * 10), 1.5);
    return found.value > 1 && found.residual < TURNING;
}

static bool read_mode(struct mode *mode, const struct gc_certificate *certificate)
{
    const struct gc_network *network = &certificate->network;
    const struct gc_vector *slopes = gc_numbers(&certificate->proof.parts, "slopes");
    const struct gc_vector *direction = gc_numbers(&certificate->proof.parts, "direction");
    size_t states = gc_state_length(network);
    bool flip;
    const struct gc_vector *v = proof_vector(certificate, &flip);
    mode->slope = gc_pool_reals(&mode->pool, network->W.rows, 0);
    mode->direction = gc_pool_reals(&mode->pool, states, 0);
    if (v->n > 0)
        return read_vector(mode, network, v, flip);
    GC_FREED double *x = gc_reals(direction->n, 0);
    gc_scaled_doubles(x, direction, NULL, 0);
    for (size_t i = 0; i < slopes->n; i++)
        mode->slope[i] = gc_number_to_double(&slopes->at[i], 0);
    for (size_t i = 0, p = 0; i < states; i++) {
        if (direction->n == states || gc_number_sign(&slopes->at[i]) != 0)
            mode->direction[i] = x[p++];
    }
    mode->error = USUAL_ERROR;
    return true;
}

void gc_unstable_neurons(struct gc_indices *out, const struct gc_certificate *certificate)
{
    struct gc_slope_range range = gc_slope_range_of(&certificate->network);
    bool flip;
    const struct gc_vector *v = proof_vector(certificate, &flip);
    const struct gc_vector *entries = v->n ? v : gc_numbers(&certificate->proof.parts, "slopes");
    GC_SCOPED(mode) mode = {0};
    if (range.least > 0) { /* no neuron is silent, so the steep ones are named, if there are any */
        read_mode(&mode, certificate);
        for (size_t i = 0; i < entries->n; i++) {
            if (mode.slope[i] != range.least)
                gc_indices_push(out, i);
        }
    }
    for (size_t i = 0, named = out->n; i < entries->n && named == 0; i++) {
        if (gc_number_sign(&entries->at[i]) != 0)
            gc_indices_push(out, i);
    }
}

/* How far below 0, or below the lower kink, the activation is flat. */
static double flat_depth(const struct gc_curve *curve)
{
    double depth = 1;
    while (curve->kind != GC_CURVE_CLAMP && fabs(gc_curve_slope(curve, -depth)) > FLAT)
        depth *= 2;
    return depth;
}

/* An argument at which φ has this slope, which is not 0. */
static double argument_for(const struct gc_curve *curve, double slope)
{
    if (curve->kind == GC_CURVE_CLAMP)
        return (curve->low + curve->high) / 2;
    if (curve->kind == GC_CURVE_LEAKY || (curve->kind == GC_CURVE_ELU && slope == 1))
        return slope == 1 ? 1 : -1;
    /* The slope rises from `low` to `high`. */
    double high = curve->kind == GC_CURVE_GELU       ? M_SQRT2
                  : curve->kind == GC_CURVE_SILU     ? SILU_PEAK
                  : curve->kind == GC_CURVE_SOFTPLUS ? flat_depth(curve)
                  : curve->kind == GC_CURVE_ELU      ? -ELU_GAP
                                                     : 0;
    double low = high > 0 ? -high : -flat_depth(curve);
    for (int k = 0; k < BISECTIONS && gc_curve_slope(curve, high) > slope; k++) {
        double middle = (low + high) / 2;
        *(gc_curve_slope(curve, middle) < slope ? &low : &high) = middle;
    }
    return high;
}

/* The matrix through which the outputs or the state reach each neuron's argument. */
static const struct gc_sparse *reaching(const struct gc_dynamics *d)
{
    return d->other ? &d->C.rows : &d->W;
}

static void place_neurons(double *z, const struct gc_dynamics *d, const double *slope)
{
    const struct gc_sparse *M = reaching(d);
    bool clamp = d->curve.kind == GC_CURVE_CLAMP;
    double swing = clamp ? d->curve.high - d->curve.low : SWING;
    for (size_t i = 0, alike = 0; i < M->n; i++) {
        if (slope[i] != 0) {
            z[i] = alike < i && slope[alike] == slope[i] ? z[alike]
                                                         : argument_for(&d->curve, slope[i]);
            alike = i;
            continue;
        }
        double reach = 0;
        for (size_t k = M->start[i]; k < M->start[i + 1]; k++)
            reach += d->other || slope[M->index[k]] != 0 ? fabs(M->value[k]) : 0;
        reach *= swing * d->gain[i] / (d->form == GC_EQUATION_FIELD ? d->leak[i] : 1);
        z[i] = clamp ? d->curve.low - fabs(d->curve.low) - swing - reach
                     : -flat_depth(&d->curve) - reach;
    }
}

/* The state of a Lur'e system that is at rest under the outputs f, with r = 0. */
static bool rest_of_system(double *x, const struct gc_dynamics *d, const double *f)
{
    int n = (int)d->n;
    gc_sparse_multiply(x, &d->B.rows, f, 1);
    if (gc_distance(d->n, x, NULL) == 0)
        return true;
    if (d->n > GC_MOST_LYAPUNOV_ORDER)
        return false;
    GC_FREED double *M = gc_sparse_to_dense(&d->A.rows), *b = gc_reals(d->n, 0);
    GC_FREED double *factor = gc_reals(d->n * (d->n + 2), 0);
    GC_FREED int *pivots = gc_workspace(d->n, sizeof *pivots);
    double *scales = factor + d->n * d->n, condition, errors[3];
    char scaled;
    for (size_t i = 0; i < d->n; i++) {
        M[i + i * d->n] -= d->discrete;
        b[i] = -x[i];
    }
    return LAPACKE_dgesvx(LAPACK_COL_MAJOR, 'E', 'N', n, 1, M, n, factor, n, pivots, &scaled,
                          scales, scales + n, b, n, x, n, &condition, errors, errors + 1,
                          errors + 2) == 0;
}

/* The state x and input q of the equilibrium at which φ has the arguments z. */
static bool make_equilibrium(double *x, double *q, const struct gc_dynamics *d, const double *z)
{
    size_t n = d->W.n;
    bool field = d->form == GC_EQUATION_FIELD;
    GC_FREED double *f = gc_reals(n, 0);
    for (size_t i = 0; i < n; i++)
        f[i] = gc_curve_value(&d->curve, z[i]);
    for (size_t i = 0; i < n && !d->other; i++)
        x[i] = field ? z[i] / d->gain[i] : f[i];
    if (d->other && !rest_of_system(x, d, f))
        return false;
    gc_sparse_multiply(q, reaching(d), field ? f : x, 1);
    for (size_t i = 0; i < n; i++)
        q[i] = (field ? d->leak[i] : 1) * z[i] / d->gain[i] - q[i];
    return isfinite(gc_distance(n, q, NULL) + gc_distance(d->n, x, NULL));
}

/* Makes the direction one in the state, that moves no argument of φ by more than `size`. */
static bool scale_direction(struct mode *mode, const struct gc_dynamics *d, double size)
{
    size_t n = d->W.n;
    bool field = d->form == GC_EQUATION_FIELD;
    GC_FREED double *y = gc_reals(n, 0);
    double largest = 0;
    for (size_t i = 0; i < n && field; i++) {
        if (mode->of_outputs && mode->slope[i] != 0)
            mode->direction[i] /= mode->slope[i] * d->gain[i];
        y[i] = mode->direction[i];
    }
    if (!field)
        gc_sparse_multiply(y, reaching(d), mode->direction, 1);
    for (size_t i = 0; i < n; i++)
        largest = fmax(largest, mode->slope[i] != 0 ? fabs(d->gain[i] * y[i]) : 0);
    largest = largest > 0 ? largest : gc_distance(d->n, mode->direction, NULL);
    for (size_t i = 0; i < d->n; i++)
        mode->direction[i] *= size / largest;
    return isfinite(gc_distance(d->n, mode->direction, NULL));
}

/* The decimal with the fewest digits that is within the error of x. */
static void set_short(struct gc_number *out, double x, double error)
{
    GC_SCOPED(gc_number) exact = gc_number_of_double(x), rounded = {0};
    for (int digits = 1;
         digits <= DBL_DECIMAL_DIG && fabs(gc_number_to_double(&rounded, 0) - x) > error; digits++)
        gc_number_round(&rounded, &exact, digits, GC_ROUND_NEAREST);
    gc_number_copy(out, &rounded);
}

/* The silent neurons' inputs are rounded first and coarsely, and the others make up for that. */
static bool choose_input(struct gc_vector *input, double *x, const struct gc_dynamics *d,
                         const double *slope, double error)
{
    GC_FREED double *z = gc_reals(d->W.n, 0), *q = gc_reals(d->W.n, 0);
    place_neurons(z, d, slope);
    *input = gc_vector_filled(d->W.n, &gc_zero);
    for (int silent = 1; silent >= 0; silent--) {
        if (!make_equilibrium(x, q, d, z))
            return false;
        for (size_t i = 0; i < d->W.n; i++) {
            if ((slope[i] == 0) != silent)
                continue;
            double scale = (d->form == GC_EQUATION_FIELD ? d->leak[i] : 1) / d->gain[i];
            set_short(&input->at[i], q[i], scale * (silent ? COARSE_ERROR * fabs(z[i]) : error));
            z[i] += (gc_number_to_double(&input->at[i], 0) - q[i]) / scale;
        }
    }
    return true;
}

bool gc_failing_input(struct gc_vector *input, struct gc_vector *start,
                      const struct gc_certificate *certificate)
{
    if (!gc_instability(certificate) || gc_input(&certificate->claim)->n > 0 ||
        certificate->proof.parts.n == 0)
        return false;
    GC_SCOPED(mode) mode = {0};
    __attribute__((cleanup(gc_model_clear))) struct gc_model_in_doubles model = {0};
    struct gc_reason unused;
    if (!gc_model_init(&model, &certificate->network, false, &unused) ||
        !read_mode(&mode, certificate))
        return false;
    const struct gc_dynamics *d = &model.dynamics;
    bool field = d->form == GC_EQUATION_FIELD;
    double unit = d->curve.kind == GC_CURVE_CLAMP ? (d->curve.high - d->curve.low) / 2 : 1;
    double nudge = d->curve.kind == GC_CURVE_ELU ? ELU_GAP / 2 : NUDGE * unit;
    GC_FREED double *x = gc_reals(d->n, 0);
    if (!scale_direction(&mode, d, nudge) ||
        !choose_input(input, x, d, mode.slope, fmin(mode.error * unit, COARSE_ERROR * nudge)))
        return false;
    *start = gc_vector_filled(d->n, &gc_zero);
    for (size_t i = 0; i < d->n; i++) {
        bool silent = !d->other && mode.slope[i] == 0;
        double scale = silent && field ? x[i] : silent ? NUDGE * nudge : mode.direction[i];
        set_short(&start->at[i], x[i] + mode.direction[i], COARSE_ERROR * fabs(scale));
    }
    return true;
}
