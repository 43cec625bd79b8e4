/* gammacert-read-onnx: the initialisers and recurrent nodes of an ONNX file, through protobuf-c. */
#include "formats/helpers/onnx.h"

#include "formats/read/models/layer.h"

enum { SPARE_MEGABYTES = 200, MAX_RATIO = 3 };

/* A member's place is an index here. */
static struct listed {
    const GcOnnx__Tensor *initializer; /* or NULL for the operand of a layer */
    struct gc_onnx_array operand;
} * listed;

static struct gc_onnx_layer *layers;
static size_t layer_count;

static void *allocate(GC_UNUSED void *data, size_t size)
{
    return gc_onnx_allocate(size);
}

static void keep(GC_UNUSED void *data, GC_UNUSED void *memory)
{
}

static ProtobufCAllocator allocator = {allocate, keep};

static bool add(struct gc_members *members, const char *name, struct gc_tensor tensor,
                struct listed source, struct gc_reason *why)
{
    listed = gc_grow(listed, members->n, sizeof *listed);
    listed[members->n] = source;
    return gc_members_add(members, name ? name : "", &tensor, members->n, why);
}

static bool add_operand(struct gc_members *members, struct gc_statement statement, char letter,
                        const struct gc_onnx_array *array, struct gc_reason *why)
{
    if (letter != 'R' && !array->data)
        return true;
    if (!add(members, gc_words("%s/%c", statement.layer, letter).text, gc_onnx_tensor(array),
             (struct listed){NULL, *array}, why))
        return false;
    statement.role = letter == 'R' ? GC_ONNX_RECURRENCE : GC_ONNX_OPERAND;
    gc_member_state(&members->at[members->n - 1], &statement);
    return true;
}

static bool same_array(const struct gc_onnx_array *a, const struct gc_onnx_array *b)
{
    if (!a->data || !b->data)
        return a->data == b->data;
    return a->element == b->element && a->size == b->size && a->axes == b->axes &&
           memcmp(a->lengths, b->lengths, a->axes * sizeof *a->lengths) == 0 &&
           (a->data == b->data || memcmp(a->data, b->data, gc_onnx_tensor(a).count * a->size) == 0);
}

/* A module that is called twice, or in both branches of an If, is still one layer. */
static bool same_layer(const struct gc_onnx_layer *a, const struct gc_onnx_layer *b)
{
    return a->recurrence.origin && b->recurrence.origin &&
           strcmp(a->recurrence.origin, b->recurrence.origin) == 0 &&
           a->statement.gates == b->statement.gates &&
           strcmp(a->statement.activation, b->statement.activation) == 0 &&
           strcmp(a->statement.variant, b->statement.variant) == 0 &&
           same_array(&a->recurrence, &b->recurrence) &&
           same_array(&a->input_weights, &b->input_weights) && same_array(&a->bias, &b->bias);
}

static bool add_layer(struct gc_members *members, const struct gc_onnx_scope *scope,
                      const GcOnnx__Node *node, size_t direction, struct gc_reason *why)
{
    struct gc_onnx_layer layer;
    gc_onnx_read_layer(&layer, scope, node, direction);
    for (size_t k = 0; k < layer_count; k++) {
        if (same_layer(&layers[k], &layer))
            return true;
    }
    if (layer_count == GC_MAX_LAYERS)
        return gc_fail(why, "the file is past the limit of %d recurrent layers", GC_MAX_LAYERS);
    layers = gc_grow(layers, layer_count, sizeof *layers);
    layers[layer_count++] = layer;
    return add_operand(members, layer.statement, 'R', &layer.recurrence, why) &&
           add_operand(members, layer.statement, 'W', &layer.input_weights, why) &&
           add_operand(members, layer.statement, 'B', &layer.bias, why);
}

/* One that a recurrent node uses is not taken for a layer of its own, whatever its name. */
static bool add_stored(struct gc_members *members, const char *name, const GcOnnx__Tensor *stored,
                       const struct gc_onnx_scope *scope, struct gc_reason *why)
{
    if (!add(members, name, gc_onnx_shape(stored), (struct listed){stored}, why))
        return false;
    struct gc_member *member = &members->at[members->n - 1];
    const struct gc_onnx_source *source = gc_onnx_look_up(&scope, member->name);
    member->tensor.uses = source->uses;
    if (source->used)
        gc_member_state(member, &(struct gc_statement){GC_ONNX_OPERAND});
    return true;
}

/* An exporter writes a matrix that is no parameter, such as a reservoir, as a constant node. */
static bool add_constants(struct gc_members *members, const GcOnnx__Graph *graph,
                          const struct gc_onnx_scope *scope, struct gc_reason *why)
{
    for (size_t k = 0; k < graph->n_nodes; k++) {
        const GcOnnx__Node *node = graph->nodes[k];
        const GcOnnx__Attribute *value = gc_onnx_attribute(node, "value");
        if (gc_onnx_is(node, "Constant") && node->n_outputs == 1 && value && value->tensor &&
            gc_onnx_shape(value->tensor).long_axes > 1 &&
            !add_stored(members, node->outputs[0], value->tensor, scope, why))
            return false;
    }
    return true;
}

static bool add_initializers(struct gc_members *members, const GcOnnx__Graph *graph,
                             const struct gc_onnx_scope *scope, struct gc_reason *why)
{
    for (size_t k = 0; k < graph->n_initializers; k++) {
        const GcOnnx__Tensor *stored = graph->initializers[k];
        if (!add_stored(members, stored->name, stored, scope, why))
            return false;
    }
    for (size_t k = 0; k < graph->n_sparse_initializers; k++) {
        const GcOnnx__Tensor *values = graph->sparse_initializers[k]->values;
        if (values && !add(members, values->name, gc_tensor(GC_OTHER, 0), (struct listed){0}, why))
            return false;
    }
    return true;
}

static bool corrupt(struct gc_reason *why)
{
    if (gc_onnx_is_over_limit())
        return gc_fail(why, "the ONNX file unpacks past the limit of %d times its size and %d MiB",
                       MAX_RATIO, SPARE_MEGABYTES);
    return gc_fail(why, "the ONNX file is truncated or corrupt");
}

static bool list_graph(struct gc_members *members, const GcOnnx__Graph *graph,
                       const struct gc_onnx_scope *outer, size_t depth, struct gc_reason *why);

static bool list_node(struct gc_members *members, const GcOnnx__Node *node,
                      const struct gc_onnx_scope *scope, size_t depth, struct gc_reason *why)
{
    gc_onnx_note_uses(scope, node);
    for (size_t direction = 0; direction < gc_onnx_directions(node); direction++) {
        if (!add_layer(members, scope, node, direction, why))
            return false;
    }
    for (size_t k = 0; k < node->n_attributes; k++) {
        ProtobufCBinaryData inner = node->attributes[k]->graph;
        if (node->attributes[k]->has_graph &&
            !list_graph(members, gc_onnx__graph__unpack(&allocator, inner.len, inner.data), scope,
                        depth + 1, why))
            return false;
    }
    return true;
}

static bool list_graph(struct gc_members *members, const GcOnnx__Graph *graph,
                       const struct gc_onnx_scope *outer, size_t depth, struct gc_reason *why)
{
    struct gc_onnx_scope scope;
    if (depth > GC_MAX_DEPTH)
        return gc_fail(why, "the graphs nest past the limit of %d levels", GC_MAX_DEPTH);
    if (!graph || !gc_onnx_scope_init(&scope, graph, outer))
        return corrupt(why);
    for (size_t k = 0; k < graph->n_nodes; k++) {
        if (!list_node(members, graph->nodes[k], &scope, depth, why))
            return false;
    }
    if (gc_onnx_is_over_limit())
        return corrupt(why);
    return add_initializers(members, graph, &scope, why) &&
           add_constants(members, graph, &scope, why);
}

bool gc_container_list(struct gc_members *members, GC_UNUSED const char **kind,
                       struct gc_span bytes, GC_UNUSED const char *path, struct gc_reason *why)
{
    gc_onnx_allow(((size_t)SPARE_MEGABYTES << 20) + MAX_RATIO * bytes.length);
    const GcOnnx__Model *model =
        gc_onnx__model__unpack(&allocator, bytes.length, (const uint8_t *)bytes.at);
    if (!model)
        return corrupt(why);
    for (size_t k = 0; k < model->n_functions; k++) {
        GcOnnx__Graph body = GC_ONNX__GRAPH__INIT;
        body.n_nodes = model->functions[k]->n_nodes;
        body.nodes = model->functions[k]->nodes;
        if (!list_graph(members, &body, NULL, 0, why))
            return false;
    }
    return list_graph(members, model->graph, NULL, 0, why);
}

bool gc_container_load(struct gc_message parts[GC_MAX_PIECES], const struct gc_member *member,
                       struct gc_reason *why)
{
    struct listed *source = &listed[member->place];
    if (source->initializer && !gc_onnx_load(&source->operand, source->initializer))
        return corrupt(why);
    parts->tensor = gc_onnx_tensor(&source->operand);
    parts->length = parts->tensor.count * parts->tensor.size;
    return true;
}
