/*
 * What the nodes of a graph do with its stored matrices. A cell that is written out in products has
 * no recurrent node, and an exporter may store its weights transposed, or before a mask is applied.
 */
#include "formats/helpers/onnx.h"

/* Whether the node exchanges the axes of a matrix. Without `perm` it reverses them. */
static bool transposes(const GcOnnx__Node *node)
{
    const GcOnnx__Attribute *order = gc_onnx_attribute(node, "perm");
    return gc_onnx_is(node, "Transpose") &&
           (!order || (order->n_integers == 2 && order->integers[0] == 1));
}

static bool passes_on(const GcOnnx__Node *node)
{
    return gc_onnx_input(node, 0) && (gc_onnx_is(node, "Identity") || transposes(node));
}

/* A left factor multiplies columns and a right one rows; each transposition exchanges the two. */
static void note_use(const struct gc_onnx_scope *scope, const GcOnnx__Node *node, size_t position)
{
    bool factor = position < 2 && (gc_onnx_is(node, "MatMul") || gc_onnx_is(node, "Gemm"));
    bool right = position == 1;
    right ^= factor && gc_onnx_integer(node, right ? "transB" : "transA");
    struct gc_onnx_source *source = gc_onnx_look_up(&scope, node->inputs[position]);
    for (int k = 0; k < GC_MAX_DEPTH && source && source->node && passes_on(source->node); k++) {
        right ^= transposes(source->node);
        source = gc_onnx_look_up(&scope, source->node->inputs[0]);
    }
    if (source)
        source->uses |= !factor ? GC_OTHER_USE : right ? GC_TIMES_ROW : GC_TIMES_COLUMN;
}

void gc_onnx_note_uses(const struct gc_onnx_scope *scope, const GcOnnx__Node *node)
{
    if (passes_on(node) || gc_onnx_is(node, "Shape"))
        return;
    for (size_t k = 0; k < node->n_inputs; k++)
        note_use(scope, node, k);
}
