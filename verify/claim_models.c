/* The parts that the further models have beside their weights, and each model's Lur'e form. */
#include "claim_support.h"

const struct gc_activations gc_any_slopes = {
    GC_NONDECREASING | GC_DIPPING,
    "a monotone activation that acts on each neuron alone, gelu or silu"};

static const struct gc_matrix *matrix(const struct gc_network *net, const char *keyword)
{
    return &gc_part(&net->parts, keyword)->matrix;
}

size_t gc_state_length(const struct gc_network *net)
{
    if (GC_BIT(net->model) & GC_LURE_SYSTEMS)
        return matrix(net, "A")->rows;
    return (net->model == GC_LSTM ? 2 : 1) * net->W.rows;
}

bool gc_has_feedthrough(const struct gc_network *net)
{
    return (GC_BIT(net->model) & GC_LURE_SYSTEMS) && net->W.nonzeros > 0;
}

static bool has_part(const struct gc_network *net, const char *keyword, size_t rows, size_t columns,
                     struct gc_reason *why)
{
    if (matrix(net, keyword)->rows == 0)
        return gc_fail(why, "the %s model needs the matrix %s", gc_model_names[net->model],
                       keyword);
    return gc_has_shape(matrix(net, keyword), rows, columns, keyword, why);
}

static bool validate_cell(const struct gc_network *net, struct gc_reason *why)
{
    size_t n = net->W.rows, biases = gc_part(&net->parts, "bias")->numbers.n;
    if (net->activation != GC_TANH)
        return gc_fail(why, "the activation of the %s model is tanh", gc_model_names[net->model]);
    if (net->model == GC_GRU && biases != n)
        return gc_fail(why, "bias has %zu entries, not %zu", biases, n);
    return has_part(net, "gates", (net->model == GC_GRU ? 2 : 3) * n, n, why);
}

/* Each model has all of its own parts, so counting them shows that it has no other. */
static bool validate_network(const struct gc_network *net, struct gc_reason *why)
{
    static const size_t part_counts[] = {
        [GC_LURE] = 3, [GC_DISCRETE_LURE] = 3, [GC_GRU] = 2, [GC_LSTM] = 1, [GC_DELAYED_FIELD] = 1};
    const char *model = gc_model_names[net->model];
    size_t n = net->W.rows, states = gc_state_length(net);
    if (net->parts.n > part_counts[net->model])
        return gc_fail(why, "the %s model has no use for one of these matrices", model);
    if (net->model > GC_LOTKA_VOLTERRA && !(gc_any_slopes.members & GC_BIT(net->activation)))
        return gc_fail(why, "the %s model needs %s", model, gc_any_slopes.words);
    if (GC_BIT(net->model) & GC_LURE_SYSTEMS)
        return has_part(net, "A", states, states, why) && has_part(net, "B", states, n, why) &&
               has_part(net, "C", n, states, why);
    if (GC_BIT(net->model) & GC_CELLS)
        return validate_cell(net, why);
    return net->model != GC_DELAYED_FIELD || has_part(net, "delayed", n, n, why);
}

/* A field has g(x) behind the weights, and a static model has the weights inside g. */
static void build_network_form(struct gc_lure *out, const struct gc_network *net)
{
    const struct gc_vector *leak = &net->parameter[GC_LEAK], *tau = &net->parameter[GC_TAU];
    size_t n = net->W.rows;
    bool field = gc_network_uses(net, GC_LEAK) && net->model != GC_DISCRETE;
    struct gc_number zero = gc_zero;
    GC_SCOPED(gc_vector) a = {0}, b = {0};
    gc_vector_combine(&a, leak, gc_number_divide, tau);
    gc_vector_combine(&a, out->discrete ? &gc_ones : &(struct gc_vector){1, &zero},
                      gc_number_difference, &a);
    gc_vector_combine(&b, out->discrete ? leak : &gc_ones, gc_number_divide, tau);
    gc_matrix_diagonal(&out->A, n, &a);
    gc_matrix_diagonal(field ? &out->C : &out->B, n, &gc_ones);
    if (net->model == GC_DELAYED_FIELD)
        gc_matrix_sum(&out->B, &net->W, 1, matrix(net, "delayed"));
    else
        gc_build_effective(field ? &out->B : &out->C, net);
    if (!gc_vector_is_ones(&b))
        gc_matrix_scale(&out->B, &b, NULL);
    gc_matrix_diagonal(&out->D, n, &(struct gc_vector){1, &zero});
}

void gc_lure_of(struct gc_lure *out, const struct gc_network *net)
{
    *out = (struct gc_lure){.discrete = GC_BIT(net->model) & GC_MAPS};
    gc_network_slopes(&out->low, &out->high, net);
    if (!(GC_BIT(net->model) & GC_LURE_SYSTEMS)) {
        build_network_form(out, net);
        return;
    }
    gc_matrix_copy(&out->A, matrix(net, "A"));
    gc_matrix_copy(&out->B, matrix(net, "B"));
    gc_matrix_copy(&out->C, matrix(net, "C"));
    gc_matrix_copy(&out->D, &net->W);
}

void gc_lure_clear(struct gc_lure *lure)
{
    gc_matrix_clear(&lure->A);
    gc_matrix_clear(&lure->B);
    gc_matrix_clear(&lure->C);
    gc_matrix_clear(&lure->D);
    gc_vector_clear(&lure->low);
    gc_vector_clear(&lure->high);
}

/* A tolerance bounds the weights alone. Those may all be 0 here, and then any would be covered. */
static bool covers(struct gc_check *check, GC_UNUSED const struct gc_parts *a,
                   const struct gc_parts *b, const struct gc_certificate *cert)
{
    return cert->network.parts.n == 0 || !gc_part(b, "tolerance")->keyword ||
           gc_fail(&check->why, "no proof covers a tolerance in the %s model",
                   gc_model_names[cert->network.model]);
}

const struct gc_claim_kind gc_claim_models = {.syntax[GC_OF_NETWORK] = {{"delayed", GC_MATRIX},
                                                                        {"A", GC_SHAPED},
                                                                        {"B", GC_SHAPED},
                                                                        {"C", GC_SHAPED},
                                                                        {"gates", GC_SHAPED},
                                                                        {"bias", GC_NUMBERS}},
                                              .validate_network = validate_network,
                                              .covers = covers};
