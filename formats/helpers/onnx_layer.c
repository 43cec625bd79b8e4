/* The operators RNN, GRU and LSTM: their operands for one direction, and their attributes. */
#include "formats/helpers/onnx.h"

#include "formats/read/models/layer.h"

enum { INPUT_WEIGHTS = 1, RECURRENCE = 2, BIAS = 3, PEEPHOLES = 7 }; /* among a node's inputs */

/* Other libraries add quantised and attending layers, which are listed in order to be refused. */
size_t gc_onnx_directions(const GcOnnx__Node *node)
{
    const GcOnnx__Attribute *direction = gc_onnx_attribute(node, "direction");
    if (!node->operator_name || !gc_name_matches(node->operator_name, "*@(RNN|GRU|LSTM)"))
        return 0;
    return direction && direction->text && strcmp(direction->text, "bidirectional") == 0 ? 2 : 1;
}

static bool takes_alpha(const char *activation)
{
    return !gc_name_matches(activation, "@(Tanh|Sigmoid|Relu|Softsign|Softplus)");
}

/* The list of alphas has one for each activation, or one for each that takes it, or none. */
static bool find_alpha(double *alpha, const GcOnnx__Node *node, size_t position)
{
    const GcOnnx__Attribute *names = gc_onnx_attribute(node, "activations");
    const GcOnnx__Attribute *alphas = gc_onnx_attribute(node, "activation_alpha");
    if (!alphas || alphas->n_reals == 0)
        return true;
    size_t before = 0, takers = 0;
    for (size_t k = 0; k < names->n_texts; k++) {
        before += k < position && takes_alpha(names->texts[k]);
        takers += takes_alpha(names->texts[k]);
    }
    if (alphas->n_reals != takers && (before != position || alphas->n_reals <= position))
        return false; /* the two readings differ */
    *alpha = alphas->reals[before];
    return true;
}

static void state_plain(struct gc_statement *out, const GcOnnx__Node *node, const char *activation,
                        size_t position)
{
    static const struct {
        const char *theirs, *ours;
        float alpha; /* by default */
    } known[] = {{"Tanh", "tanh"},
                 {"Sigmoid", "logistic"},
                 {"Relu", "relu"},
                 {"Softsign", "softsign"},
                 {"Softplus", "softplus"},
                 {"Elu", "elu", 1},
                 {"LeakyRelu", "leaky-relu", 0.01F}};
    for (size_t k = 0; k < GC_COUNT(known); k++) {
        double alpha = known[k].alpha;
        if (!gc_name_matches(activation, known[k].theirs))
            continue;
        if (!takes_alpha(activation))
            GC_STATE(out->activation, "%s", known[k].ours);
        else if (find_alpha(&alpha, node, position))
            GC_STATE(out->activation, "%s:%a", known[k].ours, alpha);
    }
    if (!*out->activation)
        GC_STATE(out->variant, "the activation %.60s", activation);
}

/* Each direction has one activation, or for a cell that of the gates and then one or two more. */
static void state_activations(struct gc_statement *out, const GcOnnx__Node *node, size_t direction)
{
    const GcOnnx__Attribute *names = gc_onnx_attribute(node, "activations");
    size_t each = out->gates == GC_PLAIN_GATES ? 1 : out->gates - 1;
    if (names && names->n_texts < each * gc_onnx_directions(node)) {
        GC_STATE(out->variant, "too few activations");
        return;
    }
    if (out->gates == GC_PLAIN_GATES)
        state_plain(out, node, names ? names->texts[direction] : "Tanh", direction);
    for (size_t k = 0; names && out->gates != GC_PLAIN_GATES && k < each; k++) {
        const char *name = names->texts[direction * each + k];
        if (k == 0 && !gc_name_matches(name, "Sigmoid"))
            GC_STATE(out->variant, "%s gates (%.60s)", strstr(name, "Hard") ? "hard" : "other",
                     name);
        if (k > 0 && !gc_name_matches(name, "Tanh"))
            GC_STATE(out->variant, "the activation %.60s, in place of tanh", name);
    }
}

/* The direction of time, and the layout of the input, do not change the step. */
static void state_attributes(struct gc_statement *out, const GcOnnx__Node *node)
{
    for (size_t k = 0; k < node->n_attributes; k++) {
        const char *name = node->attributes[k]->name ? node->attributes[k]->name : "";
        if (!gc_name_matches(name,
                             "@(hidden_size|direction|layout|output_sequence|activations|"
                             "activation_alpha|activation_beta|linear_before_reset|input_forget)"))
            GC_STATE(out->variant, "the attribute %.60s", name);
    }
    if (gc_onnx_integer(node, "input_forget"))
        GC_STATE(out->variant, "coupled input and forget gates (input_forget)");
    if (out->gates == GC_GRU_GATES && !gc_onnx_integer(node, "linear_before_reset"))
        GC_STATE(out->variant, "the other GRU reset, before the product (linear_before_reset=0)");
}

/* The first axis of each operand is the direction, and is dropped. */
static bool get_operand(struct gc_onnx_array *out, const struct gc_onnx_scope *scope,
                        const GcOnnx__Node *node, size_t position, size_t direction,
                        struct gc_reason *why)
{
    struct gc_onnx_array all;
    size_t axes = position <= RECURRENCE ? 3 : 2;
    if (!gc_onnx_evaluate(&all, scope, gc_onnx_input(node, position), why))
        return false;
    if (all.axes != axes || all.lengths[0] != gc_onnx_directions(node) ||
        !gc_onnx_slice(&all, 0, direction, direction + 1))
        return gc_fail(why, "not of the shape that the operator needs");
    memmove(all.lengths, all.lengths + 1, --all.axes * sizeof *all.lengths);
    *out = all;
    return true;
}

static bool is_zero(const struct gc_onnx_array *array)
{
    for (size_t k = gc_onnx_tensor(array).count * array->size; k-- > 0;) {
        if (array->data[k])
            return false;
    }
    return true;
}

static bool get_operands(struct gc_onnx_layer *out, const struct gc_onnx_scope *scope,
                         const GcOnnx__Node *node, size_t direction, struct gc_reason *why)
{
    struct gc_onnx_array peepholes = {0}, *bias = &out->bias;
    if (!get_operand(&out->recurrence, scope, node, RECURRENCE, direction, why) ||
        !get_operand(&out->input_weights, scope, node, INPUT_WEIGHTS, direction, why))
        return false;
    int64_t units = gc_onnx_integer(node, "hidden_size");
    if (units && (size_t)units != out->recurrence.lengths[1])
        return gc_fail(why, "not of its hidden_size");
    if (gc_onnx_input(node, PEEPHOLES) &&
        !(get_operand(&peepholes, scope, node, PEEPHOLES, direction, why) && is_zero(&peepholes)))
        GC_STATE(out->statement.variant, "peepholes");
    if (!gc_onnx_input(node, BIAS))
        return true;
    if (!get_operand(bias, scope, node, BIAS, direction, why))
        return false;
    if (bias->lengths[0] != 2 * out->recurrence.lengths[0])
        return gc_fail(why, "not as many as its biases");
    *bias =
        (struct gc_onnx_array){bias->element, bias->size, 2, {2, bias->lengths[0] / 2}, bias->data};
    return true;
}

/* After PyTorch's module, if the recurrence still has that name; otherwise after the node. */
static void state_name(struct gc_onnx_layer *out, const GcOnnx__Node *node, size_t direction)
{
    const char *origin = out->recurrence.origin, *own = node->name ? node->name : "";
    GC_FREED char *module =
        origin ? gc_torch_dialect.name_layer(&(struct gc_member){(char *)origin}) : NULL;
    for (size_t k = 0; !*own && k < node->n_outputs; k++)
        own = node->outputs[k];
    GC_STATE(out->statement.layer, "%.200s%s",
             module ? module
             : *own ? own
                    : node->operator_name,
             direction ? "_reverse" : "");
}

void gc_onnx_read_layer(struct gc_onnx_layer *out, const struct gc_onnx_scope *scope,
                        const GcOnnx__Node *node, size_t direction)
{
    struct gc_statement *statement = &out->statement;
    struct gc_reason why;
    *out = (struct gc_onnx_layer){{GC_ONNX_RECURRENCE}};
    statement->gates = gc_onnx_is(node, "RNN")    ? GC_PLAIN_GATES
                       : gc_onnx_is(node, "GRU")  ? GC_GRU_GATES
                       : gc_onnx_is(node, "LSTM") ? GC_LSTM_GATES
                                                  : 0;
    if (!get_operands(out, scope, node, direction, &why))
        GC_STATE(statement->variant, "weights that are %.200s", why.text);
    if (statement->gates) {
        state_activations(statement, node, direction);
        state_attributes(statement, node);
    } else {
        GC_STATE(statement->variant,
                 "the operator %.60s, which is not the standard's RNN, GRU or "
                 "LSTM",
                 node->operator_name);
    }
    state_name(out, node, direction);
}
