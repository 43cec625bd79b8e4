/* From the exact network to its equation in floating point. */
#include "certify/simulate/simulate.h"

#include "formats/read/reading.h"
#include "formats/real.h"
#include "verify/claim_support.h"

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
        finite &= fabs(A->value[k]) < GC_LARGEST_VALUE;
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

/* A full copy, unless the compressed rows are as fast. It may be M's own values. */
static double *full_form(const struct gc_sparse *M, size_t columns)
{
    enum { LEAST_COLUMNS = 16, MOST_PLACES_PER_ENTRY = 4 };
    size_t places = M->n * columns;
    if (columns < LEAST_COLUMNS || M->start[M->n] < places / MOST_PLACES_PER_ENTRY)
        return NULL;
    double *full = M->start[M->n] == places ? M->value : gc_workspace(places, sizeof *full);
    for (size_t i = 0; full != M->value && i < M->n; i++) {
        for (size_t k = M->start[i]; k < M->start[i + 1]; k++)
            full[i * columns + M->index[k]] = M->value[k];
    }
    return full;
}

static void free_values(struct gc_sparse *M, double *full)
{
    if (full != M->value)
        free(full);
    free(M->value);
}

static bool take_part(struct gc_rectangle *M, const struct gc_network *network, const char *keyword)
{
    const struct gc_matrix *exact = &gc_part(&network->parts, keyword)->matrix;
    if (exact->rows == 0)
        return true;
    bool finite = gc_matrix_in_doubles(&M->rows, exact);
    M->columns = exact->columns;
    M->full = full_form(&M->rows, M->columns);
    return finite;
}

const struct gc_matrix *gc_acting_weights(struct gc_matrix *room, const struct gc_network *network)
{
    if (network->model == GC_DELAYED_FIELD)
        gc_matrix_sum(room, &network->W, 1, &gc_part(&network->parts, "delayed")->matrix);
    else if (gc_network_uses(network, GC_STEP))
        gc_build_effective(room, network);
    return room->rows > 0 ? room : &network->W;
}

static bool take_matrices(struct gc_model_in_doubles *model)
{
    const struct gc_network *network = model->network;
    struct gc_dynamics *d = &model->dynamics;
    bool finite = gc_matrix_in_doubles(&d->W, gc_acting_weights(&model->effective, network));
    d->full = full_form(&d->W, d->W.n);
    if (network->model == GC_GRU)
        d->bias = gc_vector_in_doubles(&gc_part(&network->parts, "bias")->numbers, d->W.n);
    return finite && take_part(&d->A, network, "A") && take_part(&d->B, network, "B") &&
           take_part(&d->C, network, "C") && take_part(&d->gates, network, "gates") &&
           take_part(&d->delayed, network, "delayed");
}

static enum gc_equation equation_of(enum gc_model model)
{
    if (GC_BIT(model) & (GC_LURE_SYSTEMS | GC_CELLS))
        return GC_EQUATION_OTHER;
    if (model == GC_LOCAL_FIELD || model == GC_DISCRETE_FIELD || model == GC_DELAYED_FIELD)
        return GC_EQUATION_FIELD;
    return model == GC_LOTKA_VOLTERRA ? GC_EQUATION_ECOLOGY : GC_EQUATION_STATIC;
}

/* A Lur'e system names no time constant, so the size of its Jacobian stands in for one. */
static double lure_time(const struct gc_dynamics *d)
{
    double loop = gc_sparse_largest(&d->B.rows) * gc_sparse_largest(&d->C.rows) * d->gain[0];
    double speed = gc_sparse_largest(&d->A.rows);
    return 1 / (speed > 0 ? speed : loop > 0 ? loop : 1);
}

static bool is_moderate(double x)
{
    return x > 1 / GC_LARGEST_VALUE && x < GC_LARGEST_VALUE;
}

bool gc_model_init(struct gc_model_in_doubles *model, const struct gc_network *network,
                   bool by_beta, struct gc_reason *why)
{
    static const struct gc_right_side *const others[GC_DELAYED_FIELD + 1] = {
        [GC_LURE] = &gc_lure_equation,
        [GC_DISCRETE_LURE] = &gc_lure_equation,
        [GC_GRU] = &gc_gru_equation,
        [GC_LSTM] = &gc_lstm_equation};
    size_t n = gc_state_length(network), inputs = gc_input_length(network);
    bool ecology = network->model == GC_LOTKA_VOLTERRA;
    *model = (struct gc_model_in_doubles){network, .fastest = INFINITY};
    struct gc_dynamics *dynamics = &model->dynamics;
    *dynamics = (struct gc_dynamics){
        .form = equation_of(network->model),
        .other = others[network->model],
        .discrete = GC_BIT(network->model) & GC_MAPS,
        .n = n,
        .inputs = inputs,
        .curve = curve_of(network),
        .gain = gc_vector_in_doubles(&network->parameter[GC_GAIN], network->W.rows),
        .leak = gc_vector_in_doubles(&network->parameter[GC_LEAK], n),
        .tau = gc_vector_in_doubles(&network->parameter[GC_TAU], n),
        .input = gc_reals(inputs, ecology),
        .work = gc_reals(n + 2 * inputs, 0),
    };
    bool ok = take_matrices(model) && isfinite(dynamics->curve.low + dynamics->curve.high);
    choose_stand_in(model, by_beta);
    for (size_t i = 0; i < network->W.rows; i++)
        ok = ok && is_moderate(dynamics->gain[i]);
    double own_time = ok && network->model == GC_LURE ? lure_time(dynamics) : 1;
    for (size_t i = 0; i < n; i++) {
        dynamics->tau[i] *= own_time;
        double time = dynamics->tau[i] / dynamics->leak[i];
        ok = ok && is_moderate(dynamics->leak[i]) && is_moderate(dynamics->tau[i]);
        model->fastest = fmin(model->fastest, time);
        model->slowest = fmax(model->slowest, time);
        if (dynamics->discrete) /* a step of length 1 of the continuous model */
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
    struct gc_rectangle *parts[] = {&dynamics->A, &dynamics->B, &dynamics->C, &dynamics->gates,
                                    &dynamics->delayed};
    for (size_t k = 0; k < GC_COUNT(parts); k++)
        free_values(&parts[k]->rows, parts[k]->full);
    free_values(&dynamics->W, dynamics->full);
    free(dynamics->bias);
    free(dynamics->gain);
    free(dynamics->leak);
    free(dynamics->tau);
    free(dynamics->input);
    free(dynamics->work);
    gc_matrix_clear(&model->effective);
    *model = (struct gc_model_in_doubles){0};
}
