/*
 * The values of a graph that are known before it runs. An exporter may leave the weights in its own
 * library's order, and put nodes before the layer that cut and join them. Those are carried out
 * here, exactly, since they do no arithmetic.
 */
#include "formats/helpers/onnx.h"

static struct gc_onnx_source *define(struct gc_onnx_scope *scope, const char *name)
{
    size_t known = scope->names.n, k = gc_names_add(&scope->names, gc_span_of(name ? name : ""));
    if (k == known)
        scope->sources = gc_grow(scope->sources, k, sizeof *scope->sources);
    return memset(&scope->sources[k], 0, sizeof *scope->sources);
}

/* An initialiser may be listed as an input too, and is then its default. */
bool gc_onnx_scope_init(struct gc_onnx_scope *scope, const GcOnnx__Graph *graph,
                        const struct gc_onnx_scope *outer)
{
    enum { TABLE_BYTES = 3 * sizeof *scope->sources }; /* for each name, with room to grow */
    size_t count = graph->n_inputs + graph->n_initializers;
    for (size_t k = 0; k < graph->n_nodes; k++)
        count += graph->nodes[k]->n_outputs;
    if (!gc_onnx_afford(count * TABLE_BYTES))
        return false;
    *scope = (struct gc_onnx_scope){outer};
    for (size_t k = 0; k < graph->n_inputs; k++)
        define(scope, graph->inputs[k]->name);
    for (size_t k = 0; k < graph->n_initializers; k++)
        define(scope, graph->initializers[k]->name)->initializer = graph->initializers[k];
    for (size_t k = 0; k < graph->n_nodes; k++) {
        for (size_t output = 0; output < graph->nodes[k]->n_outputs; output++)
            define(scope, graph->nodes[k]->outputs[output])->node = graph->nodes[k];
    }
    return true;
}

const GcOnnx__Attribute *gc_onnx_attribute(const GcOnnx__Node *node, const char *name)
{
    for (size_t k = 0; k < node->n_attributes; k++) {
        if (node->attributes[k]->name && strcmp(node->attributes[k]->name, name) == 0)
            return node->attributes[k];
    }
    return NULL;
}

int64_t gc_onnx_integer(const GcOnnx__Node *node, const char *name)
{
    const GcOnnx__Attribute *attribute = gc_onnx_attribute(node, name);
    return attribute ? attribute->integer : 0;
}

const char *gc_onnx_input(const GcOnnx__Node *node, size_t position)
{
    return position < node->n_inputs && *node->inputs[position] ? node->inputs[position] : NULL;
}

bool gc_onnx_is(const GcOnnx__Node *node, const char *standard_operator)
{
    return node->operator_name && strcmp(node->operator_name, standard_operator) == 0 &&
           (!node->domain || !*node->domain || strcmp(node->domain, "ai.onnx") == 0);
}

struct gc_onnx_source *gc_onnx_look_up(const struct gc_onnx_scope **scope, const char *name)
{
    for (; *scope; *scope = (*scope)->outer) {
        size_t k = gc_names_find(&(*scope)->names, gc_span_of(name));
        if (k < (*scope)->names.n)
            return &(*scope)->sources[k];
    }
    return NULL;
}

/* Through every node, also those that cannot be carried out. */
static void mark_used(const struct gc_onnx_scope *scope, const char *name, size_t depth)
{
    struct gc_onnx_source *source = gc_onnx_look_up(&scope, name);
    if (!source || source->used || depth == GC_MAX_DEPTH)
        return;
    source->used = true;
    for (size_t k = 0; source->node && k < source->node->n_inputs; k++)
        mark_used(scope, source->node->inputs[k], depth + 1);
}

struct step {
    const struct gc_onnx_scope *scope;
    const GcOnnx__Node *node;
    size_t depth;
    struct gc_reason *why;
};

static bool evaluate(struct gc_onnx_array *out, struct step step, const char *name);

struct integers {
    size_t n;
    int64_t at[GC_ONNX_MAX_AXES];
};

/* Older versions of an operator have an attribute where newer ones have an input, or neither. */
static bool get_integers(struct integers *out, struct step step, const char *name, size_t position)
{
    const GcOnnx__Attribute *attribute = gc_onnx_attribute(step.node, name);
    const char *input = gc_onnx_input(step.node, position);
    struct gc_onnx_array array = {0};
    if (input && (!evaluate(&array, step, input) || array.element != GC_SIGNED))
        return false;
    struct gc_tensor list = gc_onnx_tensor(&array);
    out->n = input ? list.count : attribute ? attribute->n_integers : 0;
    for (size_t k = 0; k < out->n && k < GC_ONNX_MAX_AXES; k++)
        out->at[k] = input ? (int64_t)gc_tensor_integer(&list, k) : attribute->integers[k];
    return out->n <= GC_ONNX_MAX_AXES;
}

/* A negative axis counts from the end. */
static bool get_axis(size_t *out, int64_t axis, size_t axes)
{
    *out = (size_t)(axis < 0 ? axis + (int64_t)axes : axis);
    return *out < axes;
}

/* The axes as bits, none of them twice. */
static bool get_axes(unsigned *out, const struct integers *list, size_t axes)
{
    *out = 0;
    for (size_t k = 0, axis; k < list->n; k++) {
        if (axes > GC_ONNX_MAX_AXES || !get_axis(&axis, list->at[k], axes) || *out & GC_BIT(axis))
            return false;
        *out |= GC_BIT(axis);
    }
    return true;
}

static size_t clamp_index(int64_t index, size_t length)
{
    index = index < 0 ? index + (int64_t)length : index;
    return index < 0 ? 0 : (size_t)index > length ? length : (size_t)index;
}

static bool slice(struct gc_onnx_array *array, struct step step)
{
    struct integers starts, ends, axes, steps;
    if (!get_integers(&starts, step, "starts", 1) || !get_integers(&ends, step, "ends", 2) ||
        !get_integers(&axes, step, "axes", 3) || !get_integers(&steps, step, "steps", 4) ||
        ends.n != starts.n || (axes.n && axes.n != starts.n) || (steps.n && steps.n != starts.n))
        return false;
    for (size_t k = 0, axis; k < starts.n; k++) {
        if ((steps.n && steps.at[k] != 1) ||
            !get_axis(&axis, axes.n ? axes.at[k] : (int64_t)k, array->axes) ||
            !gc_onnx_slice(array, axis, clamp_index(starts.at[k], array->lengths[axis]),
                           clamp_index(ends.at[k], array->lengths[axis])))
            return false;
    }
    return true;
}

static bool concatenate(struct gc_onnx_array *array, struct step step)
{
    const GcOnnx__Attribute *attribute = gc_onnx_attribute(step.node, "axis");
    size_t axis;
    if (!attribute || !get_axis(&axis, attribute->integer, array->axes))
        return false;
    for (size_t k = 1; k < step.node->n_inputs; k++) {
        struct gc_onnx_array more;
        if (!evaluate(&more, step, step.node->inputs[k]) ||
            !gc_onnx_concatenate(array, &more, axis))
            return false;
    }
    return true;
}

static bool unsqueeze(struct gc_onnx_array *array, struct step step)
{
    struct gc_onnx_array old = *array;
    struct integers list;
    unsigned added;
    if (!get_integers(&list, step, "axes", 1) || !get_axes(&added, &list, old.axes + list.n))
        return false;
    array->axes += list.n;
    for (size_t k = 0, from = 0; k < array->axes; k++)
        array->lengths[k] = added & GC_BIT(k) ? 1 : old.lengths[from++];
    return true;
}

/* A length of 0 stays as it was, and one of -1 takes what is left. */
static bool reshape(struct gc_onnx_array *array, struct step step)
{
    struct integers list;
    size_t count = gc_onnx_tensor(array).count, open = SIZE_MAX;
    if (!get_integers(&list, step, "shape", 1))
        return false;
    for (size_t k = 0; k < list.n; k++) {
        if (list.at[k] < -1 || (list.at[k] == 0 && k >= array->axes))
            return false;
        open = list.at[k] == -1 ? k : open;
        if (list.at[k] != 0)
            array->lengths[k] = list.at[k] == -1 ? 1 : (size_t)list.at[k];
    }
    array->axes = list.n;
    if (open != SIZE_MAX)
        array->lengths[open] = count / gc_onnx_tensor(array).count;
    return gc_onnx_tensor(array).count == count;
}

static bool transpose(struct gc_onnx_array *array, struct step step)
{
    struct integers list;
    size_t order[GC_ONNX_MAX_AXES];
    unsigned all;
    if (!get_integers(&list, step, "perm", 1) || !get_axes(&all, &list, array->axes) ||
        (list.n && list.n != array->axes))
        return false;
    for (size_t k = 0; k < array->axes; k++)
        get_axis(&order[k], list.n ? list.at[k] : -1 - (int64_t)k, array->axes);
    return gc_onnx_transpose(array, order);
}

static bool carry_out(struct gc_onnx_array *out, struct step step)
{
    static const struct {
        const char *name;
        bool (*apply)(struct gc_onnx_array *, struct step);
    } operators[] = {{"Identity", NULL},       {"Slice", slice},     {"Concat", concatenate},
                     {"Unsqueeze", unsqueeze}, {"Reshape", reshape}, {"Transpose", transpose}};
    const GcOnnx__Attribute *value = gc_onnx_attribute(step.node, "value");
    if (gc_onnx_is(step.node, "Constant") && value && value->tensor)
        return gc_onnx_load(out, value->tensor);
    for (size_t k = 0; k < GC_COUNT(operators) && step.node->n_inputs > 0; k++) {
        if (gc_onnx_is(step.node, operators[k].name))
            return evaluate(out, step, step.node->inputs[0]) &&
                   (!operators[k].apply || operators[k].apply(out, step));
    }
    return gc_fail(step.why, "computed from what is stored, by %.60s",
                   step.node->operator_name ? step.node->operator_name : "a node");
}

static bool evaluate(struct gc_onnx_array *out, struct step step, const char *name)
{
    struct gc_onnx_source *source = gc_onnx_look_up(&step.scope, name);
    if (!source || (!source->initializer && !source->node))
        return gc_fail(step.why, "an input of the graph (%.60s), and not stored in it", name);
    if (source->initializer && source->initializer->location)
        return gc_fail(step.why,
                       "in another file, which is never opened; export without external data");
    if (++step.depth > GC_MAX_DEPTH)
        return gc_fail(step.why, "computed by more than %d nodes in a row", GC_MAX_DEPTH);
    step.node = source->node;
    *out = source->value;
    if (!out->data && !(step.node ? carry_out(out, step) : gc_onnx_load(out, source->initializer)))
        return false;
    out->origin = step.node ? out->origin : name;
    source->value = *out;
    return true;
}

bool gc_onnx_evaluate(struct gc_onnx_array *out, const struct gc_onnx_scope *scope,
                      const char *name, struct gc_reason *why)
{
    mark_used(scope, name ? name : "", 0);
    gc_say(why, "corrupt, or of a type that cannot be read");
    return evaluate(out, (struct step){scope, .why = why}, name ? name : "");
}
