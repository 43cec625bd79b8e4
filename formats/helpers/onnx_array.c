/* The arrays of an ONNX file, and the operators that only move their elements. */
#include "formats/helpers/onnx.h"

static size_t allowance;
static bool over_limit;

void gc_onnx_allow(size_t bytes)
{
    allowance = bytes;
}

bool gc_onnx_afford(size_t bytes)
{
    over_limit |= bytes > allowance;
    allowance -= over_limit ? 0 : bytes;
    return !over_limit;
}

void *gc_onnx_allocate(size_t bytes)
{
    enum { OVERHEAD = 32 }; /* of malloc */
    if (!gc_onnx_afford(bytes) || !gc_onnx_afford(OVERHEAD))
        return NULL;
    char *memory = gc_allocate(bytes, 1);
    gc_prefer_huge_pages(memory, bytes);
    return memory;
}

bool gc_onnx_is_over_limit(void)
{
    return over_limit;
}

/* clang-format off */
enum {
    FLOAT = 1, UINT8, INT8, UINT16, INT16, INT32, INT64, STRING, BOOL, FLOAT16, DOUBLE, UINT32,
    UINT64, COMPLEX64, COMPLEX128, BFLOAT16, TYPES
};
/* clang-format on */

struct gc_tensor gc_onnx_shape(const GcOnnx__Tensor *stored)
{
    static const struct {
        enum gc_element element;
        size_t size;
    } types[TYPES] = {
        [FLOAT] = {GC_FLOAT, 4},       [DOUBLE] = {GC_FLOAT, 8},
        [FLOAT16] = {GC_FLOAT, 2},     [BFLOAT16] = {GC_BFLOAT, 2},
        [INT8] = {GC_SIGNED, 1},       [INT16] = {GC_SIGNED, 2},
        [INT32] = {GC_SIGNED, 4},      [INT64] = {GC_SIGNED, 8},
        [UINT8] = {GC_UNSIGNED, 1},    [UINT16] = {GC_UNSIGNED, 2},
        [UINT32] = {GC_UNSIGNED, 4},   [UINT64] = {GC_UNSIGNED, 8},
        [BOOL] = {GC_BOOLEAN, 1},      [STRING] = {GC_CHARACTERS, 0},
        [COMPLEX64] = {GC_COMPLEX, 8}, [COMPLEX128] = {GC_COMPLEX, 16},
    };
    int type = stored->type > 0 && stored->type < TYPES && !stored->location ? stored->type : 0;
    struct gc_tensor tensor = gc_tensor(types[type].element, types[type].size);
    for (size_t k = 0; k < stored->n_lengths; k++)
        gc_tensor_add_axis(&tensor, (size_t)stored->lengths[k]);
    return tensor;
}

struct gc_tensor gc_onnx_tensor(const struct gc_onnx_array *array)
{
    struct gc_tensor tensor = gc_tensor(array->element, array->size);
    for (size_t k = 0; k < array->axes; k++)
        gc_tensor_add_axis(&tensor, array->lengths[k]);
    tensor.data = array->data;
    return tensor;
}

/* The list that holds the elements if they are not raw. Its words may be wider than they are. */
static struct gc_tensor listed_words(const GcOnnx__Tensor *stored)
{
#define WORDS(list)                                                                                \
    (struct gc_tensor)                                                                             \
    {                                                                                              \
        .size = sizeof *stored->list, .count = stored->n_##list,                                   \
        .data = (const char *)stored->list                                                         \
    }
    switch (stored->type) {
    case FLOAT:
        return WORDS(floats);
    case DOUBLE:
        return WORDS(doubles);
    case INT64:
        return WORDS(signed_words);
    case UINT32:
    case UINT64:
        return WORDS(unsigned_words);
    default:
        return WORDS(narrow);
    }
}

bool gc_onnx_load(struct gc_onnx_array *out, const GcOnnx__Tensor *stored)
{
    struct gc_tensor shape = gc_onnx_shape(stored), words = listed_words(stored);
    if (shape.element < GC_FLOAT || shape.axes > GC_ONNX_MAX_AXES || shape.count > GC_MAX_BYTES ||
        shape.count == 0)
        return false;
    *out = (struct gc_onnx_array){shape.element, shape.size, shape.axes,
                                  .data = (const char *)stored->raw.data};
    for (size_t k = 0; k < shape.axes; k++)
        out->lengths[k] = (size_t)stored->lengths[k];
    if (stored->has_raw)
        return stored->raw.len == shape.count * shape.size;
    char *to = words.count == shape.count ? gc_onnx_allocate(shape.count * shape.size) : NULL;
    out->data = to;
    for (size_t k = 0; to && k < shape.count; k++) {
        uint64_t word = gc_unpack(words.data + k * words.size, words.size, GC_BIG_ENDIAN);
        for (size_t byte = 0; byte < shape.size; byte++)
            *to++ = (char)(word >> 8 * byte);
    }
    return out->data;
}

/* The bytes from one place on an axis to the next. */
static size_t stride(const struct gc_onnx_array *array, size_t axis)
{
    size_t bytes = array->size;
    for (size_t k = axis + 1; k < array->axes; k++)
        bytes *= array->lengths[k];
    return bytes;
}

static size_t bytes_of(const struct gc_onnx_array *array)
{
    return gc_onnx_tensor(array).count * array->size;
}

bool gc_onnx_slice(struct gc_onnx_array *array, size_t axis, size_t start, size_t end)
{
    if (start >= end || end > array->lengths[axis])
        return false;
    size_t step = stride(array, axis), whole = array->lengths[axis] * step;
    size_t runs = bytes_of(array) / whole, kept = (end - start) * step;
    const char *from = array->data + start * step;
    array->lengths[axis] = end - start;
    char *to = runs > 1 ? gc_onnx_allocate(runs * kept) : NULL;
    array->data = runs > 1 ? to : from;
    for (size_t k = 0; to && k < runs; k++)
        memcpy(to + k * kept, from + k * whole, kept);
    return array->data;
}

bool gc_onnx_concatenate(struct gc_onnx_array *array, const struct gc_onnx_array *more, size_t axis)
{
    if (more->element != array->element || more->size != array->size || more->axes != array->axes)
        return false;
    for (size_t k = 0; k < array->axes; k++) {
        if (k != axis && more->lengths[k] != array->lengths[k])
            return false;
    }
    size_t first = array->lengths[axis] * stride(array, axis);
    size_t second = more->lengths[axis] * stride(array, axis), runs = bytes_of(array) / first;
    const char *from = array->data;
    char *to = gc_onnx_allocate(runs * (first + second));
    array->data = to;
    array->lengths[axis] += more->lengths[axis];
    for (size_t k = 0; to && k < runs; k++)
        to = mempcpy(mempcpy(to, from + k * first, first), more->data + k * second, second);
    return array->data;
}

/* Axis k of the result is axis order[k] of the array. */
bool gc_onnx_transpose(struct gc_onnx_array *array, const size_t *order)
{
    struct gc_onnx_array old = *array;
    size_t strides[GC_ONNX_MAX_AXES], count = gc_onnx_tensor(array).count;
    for (size_t k = 0; k < old.axes; k++) {
        array->lengths[k] = old.lengths[order[k]];
        strides[k] = stride(&old, order[k]);
    }
    char *to = gc_onnx_allocate(count * old.size);
    array->data = to;
    for (size_t element = 0; to && element < count; element++) {
        size_t offset = 0;
        for (size_t k = old.axes, rest = element; k-- > 0; rest /= array->lengths[k])
            offset += rest % array->lengths[k] * strides[k];
        to = mempcpy(to, old.data + offset, old.size);
    }
    return array->data;
}
