/* From the exact network to its equation in floating point. */
#include "certify/simulate/simulate.h"

#include "formats/read/reading.h"
#include "formats/real.h"

#include <math.h>
#include <stdlib.h>

double *gc_vector_in_doubles(const struct gc_vector *v, size_t n)
{
    double *values = gc_reals(n, gc_number_to_double(gc_vector_entry(v, 0), 0));
    for (size_t i = 1; i < v->n; i++)
        values[i] = gc_number_to_double(&v->at[i], 0);
    return values;
}

bool gc_matrix_in_doubles(struct gc_sparse *A, const struct gc_matrix *exact)
{
    bool finite = true;
    *A = (struct gc_sparse){exact->rows, exact->start, exact->index,
                            gc_workspace(exact->nonzeros, sizeof *A->value)};
    gc_prefer_huge_pages(A->value, exact->nonzeros * sizeof *A->value);
    for (size_t k = 0; k < exact->nonzeros; k++) {
        A->value[k] = gc_number_to_double(&exact->value[k], 0);
        finite &= fabs(A->value[k]) < 1e100;
    }
    return finite;
}

static struct gc_curve curve_of(const struct gc_network *network)
{
    static const struct gc_curve curves[GC_NO_ACTIVATION + 1] = {
        [GC_MONOTONE] = {GC_CURVE_TANH},     [GC_TANH] = {GC_CURVE_TANH},
        [GC_LOGISTIC] = {GC_CURVE_LOGISTIC}, [GC_RELU] = {GC_CURVE_LEAKY},
        [GC_LEAKY_RELU] = {GC_CURVE_LEAKY},  [GC_ELU] = {GC_CURVE_ELU},
        [GC_SOFTPLUS] = {GC_CURVE_SOFTPLUS}, [GC_SOFTSIGN] = {GC_CURVE_SOFTSIGN},
        [GC_ARCTAN] = {GC_CURVE_ARCTAN},     [GC_SAT] = {GC_CURVE_CLAMP, -1, 1},
        [GC_CLAMP] = {GC_CURVE_CLAMP},       [GC_PROJECTION] = {GC_CURVE_CLAMP, -1, 1},
        [GC_GELU] = {GC_CURVE_GELU},         [GC_SILU] = {GC_CURVE_SILU},
        [GC_DECLARED] = {GC_CURVE_TANH},     [GC_NO_ACTIVATION] = {GC_CURVE_EXP},
    };
    struct gc_curve curve = curves[network->activation];
    if (network->shape.n > 0)
        curve.low = gc_number_to_double(&network->shape.at[0], 0);
    if (network->shape.n > 1)
        curve.high = gc_number_to_double(&network->shape.at[1], 0);
    return curve;
}

static void choose_stand_in(struct gc_model_in_doubles *model, bool by_beta)
{
    const struct gc_network *network = model->network;
    struct gc_dynamics *dynamics = &model->dynamics;
    if (network->activation == GC_MONOTONE)
        model->stand_in = "tanh, since the network names no activation";
    if (network->activation == GC_PROJECTION)
        model->stand_in = "the projection on the cube [-1, 1]^n, since the network names no set";
    if (network->activation != GC_DECLARED)
        return;
    by_beta = by_beta || network->parameter[GC_ALPHA].n == 0;
    model->stand_in = by_beta ? "g(s) = s/β, since the network declares only a constant"
                              : "g(s) = tanh(s/α), since the network declares only a constant";
    if (by_beta)
        dynamics->curve = (struct gc_curve){GC_CURVE_LEAKY, 1};
    const struct gc_vector *constant = &network->parameter[by_beta ? GC_BETA : GC_ALPHA];
    for (size_t i = 0; i < network->W.rows; i++)
        dynamics->gain[i] = 1 / gc_number_to_double(gc_vector_entry(constant, i), 0);
}

static void choose_storage(struct gc_dynamics *dynamics)
{
    const struct gc_sparse *W = &dynamics->W;
    size_t n = W->n;
    if (n < 16 || W->start[n] < n * n / 4)
        return;
    dynamics->full = W->start[n] == n * n ? W->value : gc_workspace(n * n, sizeof *W->value);
    for (size_t i = 0; dynamics->full != W->value && i < n; i++) {
        for (size_t k = W->start[i]; k < W->start[i + 1]; k++)
            dynamics->full[i * n + W->index[k]] = W->value[k];
    }
}

static bool is_moderate(double x)
{
    return x > 1e-100 && x < 1e100;
}

bool gc_model_init(struct gc_model_in_doubles *model, const struct gc_network *network,
                   bool by_beta, struct gc_reason *why)
{
    size_t n = network->W.rows;
    bool ecology = network->model == GC_LOTKA_VOLTERRA, stepped = gc_network_uses(network, GC_STEP);
    *model = (struct gc_model_in_doubles){network, .fastest = INFINITY};
    struct gc_dynamics *dynamics = &model->dynamics;
    *dynamics = (struct gc_dynamics){
        .form = ecology                            ? GC_EQUATION_ECOLOGY
                : network->model == GC_LOCAL_FIELD ? GC_EQUATION_FIELD
                                                   : GC_EQUATION_STATIC,
        .discrete = network->model == GC_DISCRETE,
        .curve = curve_of(network),
        .gain = gc_vector_in_doubles(&network->parameter[GC_GAIN], n),
        .leak = gc_vector_in_doubles(&network->parameter[GC_LEAK], n),
        .tau = gc_vector_in_doubles(&network->parameter[GC_TAU], n),
        .input = gc_reals(n, ecology),
        .work = gc_reals(n, 0),
    };
    if (stepped)
        gc_build_effective(&model->effective, network);
    bool ok = gc_matrix_in_doubles(&dynamics->W, stepped ? &model->effective : &network->W) &&
              isfinite(dynamics->curve.low + dynamics->curve.high);
    choose_storage(dynamics);
    choose_stand_in(model, by_beta);
    for (size_t i = 0; i < n; i++) {
        double time = dynamics->tau[i] / dynamics->leak[i];
        ok = ok && is_moderate(dynamics->gain[i]) && is_moderate(dynamics->leak[i]) &&
             is_moderate(dynamics->tau[i]);
        model->fastest = fmin(model->fastest, time);
        model->slowest = fmax(model->slowest, time);
        if (dynamics->discrete) /* a step of length 1 of the static model */
            dynamics->tau[i] = time;
        if (dynamics->discrete || ecology)
            dynamics->leak[i] = !ecology;
    }
    return ok || gc_fail(why, "floating point needs weights below 1e100, and parameters between "
                              "1e-100 and 1e100");
}

void gc_model_clear(struct gc_model_in_doubles *model)
{
    struct gc_dynamics *dynamics = &model->dynamics;
    if (dynamics->full != dynamics->W.value)
        free(dynamics->full);
    free(dynamics->W.value);
    free(dynamics->gain);
    free(dynamics->leak);
    free(dynamics->tau);
    free(dynamics->input);
    free(dynamics->work);
    gc_matrix_clear(&model->effective);
    *model = (struct gc_model_in_doubles){0};
}
