/* The files of gammacert-read-onnx. Nothing is freed, so all memory is charged to one limit. */
#ifndef GC_HELPERS_ONNX_H
#define GC_HELPERS_ONNX_H

#include "formats/helpers/container.h"

#include "onnx.pb-c.h"

/* onnx_array.c: arrays, and the operators that only move their elements. */
enum { GC_ONNX_MAX_AXES = 8 };

struct gc_onnx_array {
    enum gc_element element;
    size_t size, axes, lengths[GC_ONNX_MAX_AXES];
    const char *data;   /* little-endian, with the last axis running fastest */
    const char *origin; /* the name of the first initialiser that went into it, or NULL */
};

void gc_onnx_allow(size_t bytes);
bool gc_onnx_afford(size_t bytes);
void *gc_onnx_allocate(size_t bytes); /* NULL past the limit */
bool gc_onnx_is_over_limit(void);

struct gc_tensor gc_onnx_shape(const GcOnnx__Tensor *stored);
struct gc_tensor gc_onnx_tensor(const struct gc_onnx_array *array);
/* Each of these fails if the array is damaged, elsewhere or past the limit. */
bool gc_onnx_load(struct gc_onnx_array *out, const GcOnnx__Tensor *stored);
/* Keeps the elements from `start` to before `end` along an axis. */
bool gc_onnx_slice(struct gc_onnx_array *array, size_t axis, size_t start, size_t end);
bool gc_onnx_concatenate(struct gc_onnx_array *array, const struct gc_onnx_array *more,
                         size_t axis);
bool gc_onnx_transpose(struct gc_onnx_array *array, const size_t *order);

/* onnx_graph.c: the values of a graph that are known before it runs. */
struct gc_onnx_scope {
    const struct gc_onnx_scope *outer;
    struct gc_names names;
    struct gc_onnx_source {
        const GcOnnx__Tensor *initializer; /* both are NULL for an input */
        const GcOnnx__Node *node;
        struct gc_onnx_array value; /* once it is known */
        bool used;                  /* by a recurrent node */
        unsigned uses;              /* by any node: some of gc_use */
    } * sources;
};

/* False past the limit on memory. */
bool gc_onnx_scope_init(struct gc_onnx_scope *scope, const GcOnnx__Graph *graph,
                        const struct gc_onnx_scope *outer);
/* The reason follows the words "weights that are". */
bool gc_onnx_evaluate(struct gc_onnx_array *out, const struct gc_onnx_scope *scope,
                      const char *name, struct gc_reason *why);
/* Moves `scope` out to where the name is defined. */
struct gc_onnx_source *gc_onnx_look_up(const struct gc_onnx_scope **scope, const char *name);
/* The attribute of that name, or NULL; the input at that position, or NULL. */
const GcOnnx__Attribute *gc_onnx_attribute(const GcOnnx__Node *node, const char *name);
const char *gc_onnx_input(const GcOnnx__Node *node, size_t position);
int64_t gc_onnx_integer(const GcOnnx__Node *node, const char *name); /* 0 if it is absent */
bool gc_onnx_is(const GcOnnx__Node *node, const char *standard_operator);

/* onnx_uses.c: notes at the source of each input what the node does with it. */
void gc_onnx_note_uses(const struct gc_onnx_scope *scope, const GcOnnx__Node *node);

/* onnx_layer.c: one direction of a recurrent node. An absent array has no data. */
struct gc_onnx_layer {
    struct gc_statement statement;
    struct gc_onnx_array recurrence, input_weights, bias;
};

size_t gc_onnx_directions(const GcOnnx__Node *node); /* 0 if it is not recurrent */
void gc_onnx_read_layer(struct gc_onnx_layer *out, const struct gc_onnx_scope *scope,
                        const GcOnnx__Node *node, size_t direction);

#endif
