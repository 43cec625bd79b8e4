#include "network.h"

const char *const gc_model_names[] = {
    "local-field",    "static",         "bcop", "bsb",           "discrete",
    "lotka-volterra", "discrete-field", "lure", "discrete-lure", "gru",
    "lstm",           "delayed-field",  NULL};
const char *const gc_activation_names[] = {
    "monotone", "tanh",     "logistic", "relu", "leaky-relu", "elu",
    "softplus", "softsign", "arctan",   "sat",  "clamp",      "projection",
    "gelu",     "silu",     "declared", "none", NULL};
const char *const gc_parameter_names[] = {"gain", "leak", "tau", "step", "alpha", "beta", NULL};

const char *gc_model_time(enum gc_model model)
{
    return GC_BIT(model) & GC_MAPS ? "discrete time" : "continuous time";
}

bool gc_network_uses(const struct gc_network *net, enum gc_parameter parameter)
{
    unsigned model = GC_BIT(net->model), delayed = GC_BIT(GC_DELAYED_FIELD);
    bool continuous = model & GC_CONTINUOUS, declared = net->activation == GC_DECLARED;
    bool uses[] = {[GC_GAIN] =
                       !declared && net->activation != GC_NO_ACTIVATION && !(model & GC_CELLS),
                   [GC_LEAK] = model & (GC_BIT(GC_LOCAL_FIELD) | delayed | GC_LEAKY_MAPS),
                   [GC_TAU] = model & (GC_CONTINUOUS | delayed),
                   [GC_STEP] = net->model == GC_BCOP || net->model == GC_BSB,
                   [GC_ALPHA] = continuous && declared,
                   [GC_BETA] = continuous && declared};
    return uses[parameter];
}

static bool validate_activation(const struct gc_network *net, struct gc_reason *why)
{
    static const char *const takes[] = {"no numbers", "one number, A", "two numbers, LO and HI"};
    enum gc_activation activation = net->activation;
    const char *name = gc_activation_names[activation];
    const struct gc_vector *shape = &net->shape;
    size_t count = activation == GC_CLAMP ? 2 : activation == GC_LEAKY_RELU || activation == GC_ELU;
    if ((activation == GC_NO_ACTIVATION) != (net->model == GC_LOTKA_VOLTERRA))
        return gc_fail(why, "the lotka-volterra model, and it alone, has no activation");
    if (shape->n != count)
        return gc_fail(why, "the activation %s takes %s", name, takes[count]);
    if (count == 1 && gc_number_sign(&shape->at[0]) < 0)
        return gc_fail(why, "the A of %s must not be negative", name);
    if (count == 2 && gc_number_compare(&shape->at[0], &shape->at[1]) >= 0)
        return gc_fail(why, "clamp needs LO < HI");
    if (activation == GC_DECLARED && !net->parameter[GC_ALPHA].n && !net->parameter[GC_BETA].n)
        return gc_fail(why, "a declared activation needs alpha or beta");
    return true;
}

static bool validate_parameter(const struct gc_network *net, enum gc_parameter p,
                               struct gc_reason *why)
{
    const struct gc_vector *v = &net->parameter[p];
    const char *name = gc_parameter_names[p];
    if (v->n > 0 && !gc_network_uses(net, p))
        return gc_fail(why, "%s has no meaning for the %s model with activation %s", name,
                       gc_model_names[net->model], gc_activation_names[net->activation]);
    if (p == GC_LEAK && (GC_BIT(net->model) & GC_LEAKY_MAPS) &&
        gc_number_compare(gc_vector_extreme(v, 1), &gc_one) > 0)
        return gc_fail(why, "the leak of the %s model must lie in (0, 1]",
                       gc_model_names[net->model]);
    /* A projection mixes the neurons, so it commutes with no other diagonal matrix. */
    if (p != GC_STEP && net->activation == GC_PROJECTION &&
        gc_vector_extreme(v, -1) != gc_vector_extreme(v, 1))
        return gc_fail(why, "a projection needs the same %s for all neurons", name);
    return gc_vector_positive(v, v->n > 1 ? net->W.rows : v->n, name, why);
}

bool gc_validate_parameters(const struct gc_network *net, struct gc_reason *why)
{
    size_t n = net->W.rows;
    if (n == 0 || n > GC_MAX_NEURONS || net->W.columns != n)
        return gc_fail(why, "the weights must be square, with 1 to %d neurons", GC_MAX_NEURONS);
    if (net->label_count != 0 && net->label_count != n)
        return gc_fail(why, "there are %zu labels for %zu neurons", net->label_count, n);
    if (net->high.n > 0)
        return gc_fail(why, "only a claim may narrow the slopes");
    bool valid = validate_activation(net, why);
    for (int p = 0; valid && p < GC_PARAMETER_COUNT; p++)
        valid = validate_parameter(net, p, why);
    return valid;
}

void gc_network_slopes(struct gc_vector *low, struct gc_vector *high, const struct gc_network *net)
{
    struct gc_number least = gc_zero, most = gc_one; /* borrowed: the slopes of phi itself */
    enum gc_activation activation = net->activation;
    if (activation == GC_LOGISTIC) {
        most = gc_number_of(false, 1, -2, 0);
    } else if (activation == GC_GELU || activation == GC_SILU) {
        uint64_t dip = activation == GC_GELU ? 129 : 100; /* [-dip, 1 + dip] in thousandths */
        least = gc_number_of(true, dip, -3, -3);
        most = gc_number_of(false, 1000 + dip, -3, -3);
    } else if (activation == GC_LEAKY_RELU || activation == GC_ELU) {
        bool steep = gc_number_compare(&net->shape.at[0], &gc_one) > 0;
        most = steep ? net->shape.at[0] : gc_one;
        if (activation == GC_LEAKY_RELU)
            least = steep ? gc_one : net->shape.at[0];
    }
    bool narrowed = net->high.n > 0;
    const struct gc_vector *gain = narrowed ? &gc_ones : &net->parameter[GC_GAIN];
    gc_vector_combine(low, narrowed ? &net->low : &(struct gc_vector){1, &least},
                      gc_number_multiply, gain);
    gc_vector_combine(high, narrowed ? &net->high : &(struct gc_vector){1, &most},
                      gc_number_multiply, gain);
}

void gc_network_matrix(struct gc_matrix *out, const struct gc_vector *d, int sign,
                       const struct gc_network *net)
{
    /* With a step, the I of W = I -+ S weights joins the diagonal. */
    struct gc_number minus_sign =
        gc_network_uses(net, GC_STEP) ? gc_number_of(sign > 0, 1, 0, 0) : gc_zero;
    GC_SCOPED(gc_vector) diagonal = {0};
    gc_vector_combine(&diagonal, d, gc_number_difference, &(struct gc_vector){1, &minus_sign});
    gc_matrix_affine(out, &diagonal, net->model == GC_BCOP ? -sign : sign, &net->parameter[GC_STEP],
                     &net->W);
}
