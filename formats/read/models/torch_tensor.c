/* The calls by which a pickle rebuilds a tensor, and the entries that they would give. */
#include "formats/read/models/checkpoint.h"

static struct gc_tensor type_of(const struct gc_value *class)
{
    static const struct {
        const char *name;
        enum gc_element element;
        size_t size;
    } types[] = {
        {"DoubleStorage", GC_FLOAT, 8},         {"FloatStorage", GC_FLOAT, 4},
        {"HalfStorage", GC_FLOAT, 2},           {"BFloat16Storage", GC_BFLOAT, 2},
        {"LongStorage", GC_SIGNED, 8},          {"IntStorage", GC_SIGNED, 4},
        {"ShortStorage", GC_SIGNED, 2},         {"CharStorage", GC_SIGNED, 1},
        {"ByteStorage", GC_UNSIGNED, 1},        {"BoolStorage", GC_BOOLEAN, 1},
        {"ComplexFloatStorage", GC_COMPLEX, 8}, {"ComplexDoubleStorage", GC_COMPLEX, 16},
        {"QInt8Storage", GC_OTHER, 1},          {"QUInt8Storage", GC_OTHER, 1},
        {"QInt32Storage", GC_OTHER, 4},         {"QUInt4x2Storage", GC_OTHER, 1},
        {"QUInt2x4Storage", GC_OTHER, 1},
    };
    for (size_t k = 0; k < GC_COUNT(types); k++) {
        if (gc_value_is_global(class, "torch", types[k].name) ||
            gc_value_is_global(class, "torch.cuda", types[k].name))
            return gc_tensor(types[k].element, types[k].size);
    }
    return gc_tensor(GC_OTHER, gc_value_is_global(class, "torch.storage", "UntypedStorage"));
}

static bool size_of(size_t *out, const struct gc_value *value)
{
    *out = value->kind == GC_VALUE_INTEGER ? (size_t)value->integer : 0;
    return value->kind == GC_VALUE_INTEGER && value->integer >= 0;
}

/* ("storage", class, key, device, count), and in a legacy file None or (key, first, count). */
bool gc_storage_of(struct gc_storage *out, const struct gc_value *value)
{
    enum { TAG, CLASS, KEY, DEVICE, COUNT, PART };
    const struct gc_value *id = gc_value_item(value, 0), *part = gc_value_item(id, PART);
    if (value->kind != GC_VALUE_PERSISTENT ||
        !gc_value_is_text(gc_value_item(id, TAG), "storage") ||
        gc_value_item(id, KEY)->kind != GC_VALUE_TEXT)
        return false;
    *out = (struct gc_storage){gc_value_item(id, KEY)->text, type_of(gc_value_item(id, CLASS))};
    return out->key.length <= GC_MAX_LABEL && size_of(&out->count, gc_value_item(id, COUNT)) &&
           (part->kind == GC_VALUE_NONE || size_of(&out->first, gc_value_item(part, 1)));
}

static bool is_rebuilder(const struct gc_value *callee, const char *name)
{
    return gc_value_is_global(callee, "torch._utils", name);
}

/* (storage, offset, sizes, strides, needs a gradient, hooks, flags such as "negated"). */
static bool read_arguments(struct gc_view *out, const struct gc_value *arguments)
{
    enum { STORAGE, OFFSET, SIZES, STRIDES, GRADIENT, HOOKS, FLAGS, MAX_AXES = 64 };
    const struct gc_value *sizes = gc_value_item(arguments, SIZES);
    const struct gc_value *strides = gc_value_item(arguments, STRIDES);
    const struct gc_value *flags = gc_value_item(arguments, FLAGS);
    *out = (struct gc_view){0};
    if (!gc_storage_of(&out->storage, gc_value_item(arguments, STORAGE)) ||
        !size_of(&out->offset, gc_value_item(arguments, OFFSET)) || sizes->kind != GC_VALUE_TUPLE ||
        strides->kind != GC_VALUE_TUPLE || sizes->n != strides->n || sizes->n > MAX_AXES ||
        (flags->kind != GC_VALUE_NONE && (flags->kind != GC_VALUE_DICT || flags->n > 0)))
        return false;
    out->tensor = out->storage.type;
    for (size_t k = 0, length, stride; k < sizes->n; k++) {
        if (!size_of(&length, sizes->items[k]) || !size_of(&stride, strides->items[k]))
            return false;
        gc_tensor_add_axis(&out->tensor, length);
        if (length != 1) {
            out->down = out->tensor.long_axes == 1 ? stride : out->across;
            out->across = stride;
        }
    }
    return true;
}

/* A parameter, or a tensor with attributes, wraps the plain call. Other subclasses stay opaque. */
bool gc_view_of(struct gc_view *out, const struct gc_value *value)
{
    enum { MAX_WRAPPINGS = 3 };
    for (int k = 0; k < MAX_WRAPPINGS && value->kind == GC_VALUE_CALL && !value->has_state; k++) {
        const struct gc_value *callee = value->callee, *arguments = value->arguments;
        if (gc_value_is_global(callee, "torch._tensor", "_rebuild_from_type_v2") &&
            gc_value_is_global(gc_value_item(arguments, 1), "torch", "Tensor")) {
            callee = gc_value_item(arguments, 0);
            arguments = gc_value_item(arguments, 2);
        }
        if (is_rebuilder(callee, "_rebuild_tensor_v2") || is_rebuilder(callee, "_rebuild_tensor"))
            return read_arguments(out, arguments);
        if (!is_rebuilder(callee, "_rebuild_parameter") &&
            !is_rebuilder(callee, "_rebuild_parameter_with_state"))
            return false;
        value = gc_value_item(arguments, 0);
    }
    return false;
}

static bool lies_within(const struct gc_view *view, size_t count)
{
    size_t below, beyond;
    return view->storage.first < count && view->offset < count &&
           !__builtin_mul_overflow(view->tensor.rows - 1, view->down, &below) && below < count &&
           !__builtin_mul_overflow(view->tensor.columns - 1, view->across, &beyond) &&
           beyond < count && view->storage.first + view->offset + below + beyond < count;
}

char *gc_view_gather(const struct gc_view *view, struct gc_span storage, struct gc_reason *why)
{
    enum { MAX_EXPANDED = 1 << 22 }; /* entries that a stride of 0 may make from fewer elements */
    const struct gc_tensor *tensor = &view->tensor;
    size_t size = tensor->size, count = size ? storage.length / size : 0;
    if (count != view->storage.count || count * size != storage.length || tensor->count == 0 ||
        tensor->long_axes > 2 || !lies_within(view, count)) {
        gc_fail(why, "the data is truncated or corrupt: the tensor does not fit its storage");
        return NULL;
    }
    if (tensor->count > count && tensor->count > MAX_EXPANDED) {
        gc_fail(why, "the tensor repeats its elements past the limit of %d entries", MAX_EXPANDED);
        return NULL;
    }
    char *entries = gc_allocate(tensor->count, size), *to = entries;
    const char *from = storage.at + (view->storage.first + view->offset) * size;
    size_t run = view->across == 1 ? tensor->columns : 1;
    for (size_t i = 0; i < tensor->rows; i++) {
        for (size_t j = 0; j < tensor->columns; j += run)
            to = mempcpy(to, from + (i * view->down + j * view->across) * size, run * size);
    }
    return entries;
}
