#include "network.h"

#include <string.h>

const char *const gc_model_names[] = {"local-field", "static",         "bcop", "bsb",
                                      "discrete",    "lotka-volterra", NULL};
const char *const gc_activation_names[] = {
    "monotone", "tanh",     "logistic", "relu", "leaky-relu", "elu",
    "softplus", "softsign", "arctan",   "sat",  "clamp",      "projection",
    "gelu",     "silu",     "declared", "none", NULL};
const char *const gc_parameter_names[] = {"gain", "leak", "tau", "step", "alpha", "beta", NULL};

int gc_name_index(const char *const *names, const char *name)
{
    for (int k = 0; names[k]; k++) {
        if (strcmp(names[k], name) == 0)
            return k;
    }
    return -1;
}

bool gc_network_uses(const struct gc_network *network, enum gc_parameter parameter)
{
    enum gc_model model = network->model;
    switch (parameter) {
    case GC_GAIN:
        return network->activation < GC_DECLARED;
    case GC_LEAK:
        return model == GC_LOCAL_FIELD || model == GC_DISCRETE;
    case GC_TAU:
        return model <= GC_BSB;
    case GC_STEP:
        return model == GC_BCOP || model == GC_BSB;
    default:
        return model <= GC_BSB && network->activation == GC_DECLARED;
    }
}

static bool validate_activation(const struct gc_network *network, struct gc_reason *why)
{
    enum gc_activation activation = network->activation;
    const char *name = gc_activation_names[activation];
    const struct gc_vector *shape = &network->shape;
    size_t expected =
        activation == GC_CLAMP ? 2 : activation == GC_LEAKY_RELU || activation == GC_ELU;
    if ((activation == GC_NO_ACTIVATION) != (network->model == GC_LOTKA_VOLTERRA))
        return gc_fail(why, "the lotka-volterra model, and it alone, has no activation");
    if (shape->n != expected)
        return gc_fail(why, "the activation %s takes %s", name,
                       expected == 2 ? "two numbers, LO and HI"
                       : expected    ? "one number, A"
                                     : "no numbers");
    if (expected == 1 && gc_number_sign(&shape->at[0]) < 0)
        return gc_fail(why, "the A of %s must not be negative", name);
    if (expected == 2 && gc_number_compare(&shape->at[0], &shape->at[1]) >= 0)
        return gc_fail(why, "clamp needs LO < HI");
    if (activation == GC_DECLARED && !network->parameter[GC_ALPHA].n &&
        !network->parameter[GC_BETA].n)
        return gc_fail(why, "a declared activation needs alpha or beta");
    return true;
}

static bool validate_parameter(const struct gc_network *network, enum gc_parameter parameter,
                               struct gc_reason *why)
{
    const struct gc_vector *v = &network->parameter[parameter];
    const char *name = gc_parameter_names[parameter];
    size_t bad = gc_vector_first_nonpositive(v);
    if (v->n > 0 && !gc_network_uses(network, parameter))
        return gc_fail(why, "%s has no meaning for the %s model with activation %s", name,
                       gc_model_names[network->model], gc_activation_names[network->activation]);
    if (v->n > 1 && v->n != network->W.rows)
        return gc_fail(why, "%s has %zu entries for %zu neurons", name, v->n, network->W.rows);
    if (bad < v->n)
        return gc_fail(why, "%s must be positive, but entry %zu is %s", name, bad + 1,
                       gc_number_brief(&v->at[bad]).text);
    if (parameter == GC_LEAK && network->model == GC_DISCRETE &&
        gc_number_compare(gc_vector_extreme(v, 1), &gc_one) > 0)
        return gc_fail(why, "the leak of the discrete model must lie in (0, 1]");
    /* A projection mixes the neurons, so it commutes with no other diagonal matrix. */
    if (parameter <= GC_TAU && network->activation == GC_PROJECTION && !gc_vector_is_constant(v))
        return gc_fail(why, "a projection needs the same %s for all neurons", name);
    return true;
}

bool gc_network_validate(const struct gc_network *network, struct gc_reason *why)
{
    size_t n = network->W.rows;
    if (n == 0 || n > GC_MAX_NEURONS || network->W.columns != n)
        return gc_fail(why, "the weights must be square, with 1 to %d neurons", GC_MAX_NEURONS);
    if (network->label_count != 0 && network->label_count != n)
        return gc_fail(why, "there are %zu labels for %zu neurons", network->label_count, n);
    bool valid = validate_activation(network, why);
    for (int p = 0; valid && p < GC_PARAMETER_COUNT; p++)
        valid = validate_parameter(network, p, why);
    return valid;
}

/* `why` names what differs; this adds the two values. */
static bool differ(struct gc_reason *why, const char *certified, const char *asked)
{
    return gc_fail(why, "the certificate is about another network: %s is %s there, but %s here",
                   why->text, certified, asked);
}

static bool numbers_differ(struct gc_reason *why, const struct gc_number *certified,
                           const struct gc_number *asked)
{
    return differ(why, gc_number_brief(certified).text, gc_number_brief(asked).text);
}

static bool vectors_equal(const struct gc_vector *a, const struct gc_vector *b, const char *name,
                          struct gc_reason *why)
{
    for (size_t i = 0; i < a->n || i < b->n; i++) {
        if (gc_number_compare(gc_vector_entry(a, i), gc_vector_entry(b, i)) != 0) {
            gc_fail(why, "%s (entry %zu)", name, i + 1);
            return numbers_differ(why, gc_vector_entry(a, i), gc_vector_entry(b, i));
        }
    }
    return true;
}

static bool names_equal(const char *a, const char *b, const char *what, struct gc_reason *why)
{
    return strcmp(a, b) == 0 || gc_fail(why, "%s", what) || differ(why, a, b);
}

bool gc_network_equal(const struct gc_network *certified, const struct gc_network *asked,
                      struct gc_reason *why)
{
    const struct gc_network *a = certified, *b = asked;
    if (a->W.rows != b->W.rows)
        return gc_fail(why, "the certificate is about another network: it has %zu neurons, not %zu",
                       a->W.rows, b->W.rows);
    bool equal =
        names_equal(gc_model_names[a->model], gc_model_names[b->model], "the model", why) &&
        names_equal(gc_activation_names[a->activation], gc_activation_names[b->activation],
                    "the activation", why) &&
        vectors_equal(&a->shape, &b->shape, "the activation's parameter", why);
    for (int p = 0; equal && p < GC_PARAMETER_COUNT; p++) {
        const struct gc_vector *u = &a->parameter[p], *v = &b->parameter[p];
        const char *name = gc_parameter_names[p];
        equal = (p < GC_ALPHA ||
                 names_equal(u->n ? "given" : "absent", v->n ? "given" : "absent", name, why)) &&
                vectors_equal(u, v, name, why);
    }
    for (size_t i = 0; equal && i < a->W.rows; i++) {
        for (struct gc_row_pair pair = gc_row_pair(&a->W, &b->W, i); gc_row_pair_next(&pair);) {
            if (gc_number_compare(pair.a, pair.b) != 0) {
                gc_fail(why, "weight (%zu, %zu)", i + 1, pair.j + 1);
                return numbers_differ(why, pair.a, pair.b);
            }
        }
    }
    for (size_t i = 0; equal && i < a->label_count && i < b->label_count; i++)
        equal = names_equal(a->labels[i], b->labels[i], "a neuron's label", why);
    return equal;
}

void gc_network_slopes(struct gc_vector *low, struct gc_vector *high,
                       const struct gc_network *network)
{
    struct gc_number least = gc_zero, most = gc_one; /* borrowed: the slopes of phi itself */
    enum gc_activation activation = network->activation;
    if (activation == GC_LOGISTIC) {
        most.two = -2;
    } else if (activation == GC_GELU || activation == GC_SILU) {
        mp_limb_t dip = activation == GC_GELU ? 129 : 100; /* [-dip, 1 + dip] in thousandths */
        least = (struct gc_number){.word = dip, .two = -3, .five = -3, .negative = true};
        most = (struct gc_number){.word = 1000 + dip, .two = -3, .five = -3};
    } else if (activation == GC_LEAKY_RELU || activation == GC_ELU) {
        bool steep = gc_number_compare(&network->shape.at[0], &gc_one) > 0;
        most = steep ? network->shape.at[0] : gc_one;
        if (activation == GC_LEAKY_RELU)
            least = steep ? gc_one : network->shape.at[0];
    }
    const struct gc_vector *gain = &network->parameter[GC_GAIN];
    gc_vector_combine(low, &(struct gc_vector){1, &least}, gc_number_multiply, gain);
    gc_vector_combine(high, &(struct gc_vector){1, &most}, gc_number_multiply, gain);
}
