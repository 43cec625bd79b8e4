/* Arrays of machine numbers, as exact matrices. */
#include "formats/read/arrays/binary.h"

#include <endian.h>
#include <string.h>

struct gc_tensor gc_tensor(enum gc_element element, size_t size)
{
    return (struct gc_tensor){element, size, .rows = 1, .columns = 1, .count = 1};
}

void gc_tensor_add_axis(struct gc_tensor *tensor, size_t length)
{
    if (__builtin_mul_overflow(tensor->count, length, &tensor->count))
        tensor->count = SIZE_MAX;
    tensor->last_axes[0] = tensor->last_axes[1];
    tensor->last_axes[1] = length;
    if (++tensor->axes > 2 && length != 1 && tensor->rows == 1) {
        tensor->rows = tensor->columns;
        tensor->columns = 1;
    }
    if (length != 1) {
        *(tensor->axes == 1 ? &tensor->rows : &tensor->columns) = length;
        tensor->long_axes++;
    }
}

uint64_t gc_unpack(const char *at, size_t size, bool big_endian)
{
    uint64_t bits = 0;
    if (size == sizeof bits) {
        memcpy(&bits, at, sizeof bits);
        return big_endian ? be64toh(bits) : le64toh(bits);
    }
    for (size_t k = 0; k < size; k++)
        bits = bits << 8 | (unsigned char)at[big_endian ? k : size - 1 - k];
    return bits;
}

static bool check_type(const struct gc_tensor *tensor, struct gc_reason *why)
{
    size_t size = tensor->size;
    if (tensor->element == GC_COMPLEX)
        return gc_fail(why, "the array is complex; only real numbers can be read");
    if (tensor->element <= GC_CHARACTERS || size == 0 || size > 8 || (size & (size - 1)) ||
        (tensor->element == GC_FLOAT && size == 1))
        return gc_fail(why, "the array does not hold integers, booleans or floating-point numbers "
                            "of 16 to 64 bits (objects are never unpickled)");
    return true;
}

bool gc_tensor_check(const struct gc_tensor *tensor, size_t length, struct gc_reason *why)
{
    if (!check_type(tensor, why))
        return false;
    if (tensor->count > length / tensor->size)
        return gc_fail(why, "the data is truncated: %zu bytes for %zu numbers", length,
                       tensor->count);
    return tensor->count * tensor->size == length ||
           gc_fail(why, "the data is corrupt, or more follows it: %zu bytes for %zu numbers",
                   length, tensor->count);
}

/* IEEE 754: a sign, a biased exponent and `fraction` bits. Returns NULL, or what is no number. */
static inline const char *decode_float(struct gc_number *out, uint64_t bits, int width,
                                       int fraction)
{
    int top = (1 << (width - 1 - fraction)) - 1, biased = (int)(bits >> fraction) & top;
    uint64_t word = bits & ((1ULL << fraction) - 1);
    if (biased == top)
        return word ? "NaN, not a number" : "infinite";
    word |= (uint64_t)(biased != 0) << fraction;
    int zeros = word ? __builtin_ctzl(word) : 0;
    int two = (biased ? biased : 1) - top / 2 - fraction + zeros;
    *out = word ? gc_number_of(bits >> (width - 1), word >> zeros, two, 0) : (struct gc_number){0};
    return NULL;
}

static uint64_t bits_of(const struct gc_tensor *tensor, size_t k)
{
    return gc_unpack(tensor->data + k * tensor->size, tensor->size, tensor->big_endian);
}

uint64_t gc_tensor_integer(const struct gc_tensor *tensor, size_t k)
{
    uint64_t bits = bits_of(tensor, k), sign = 1ULL << ((8 * tensor->size - 1) & 63);
    if (tensor->element == GC_BOOLEAN)
        return bits != 0;
    return tensor->element == GC_SIGNED ? (bits ^ sign) - sign : bits;
}

/* Inlined, since a dense array spends its time here. */
__attribute__((always_inline)) inline bool gc_tensor_entry(struct gc_number *out,
                                                           const struct gc_tensor *tensor, size_t k,
                                                           size_t i, size_t j,
                                                           struct gc_reason *why)
{
    if (tensor->element != GC_FLOAT && tensor->element != GC_BFLOAT) {
        uint64_t value = gc_tensor_integer(tensor, k);
        bool negative = tensor->element == GC_SIGNED && value >> 63;
        *out = gc_number_of(negative, negative ? -value : value, 0, 0);
        return true;
    }
    uint64_t bits = bits_of(tensor, k);
    const char *fault = tensor->element == GC_BFLOAT ? decode_float(out, bits, 16, 7)
                        : tensor->size == 8          ? decode_float(out, bits, 64, 52)
                        : tensor->size == 4          ? decode_float(out, bits, 32, 23)
                                                     : decode_float(out, bits, 16, 10);
    if (fault)
        gc_fail(why, "the entry in row %zu, column %zu is %s", i + 1, j + 1, fault);
    return !fault;
}

size_t gc_tensor_index(const struct gc_tensor *tensor, size_t k)
{
    if ((tensor->element != GC_SIGNED && tensor->element != GC_UNSIGNED) || k >= tensor->count)
        return SIZE_MAX;
    uint64_t value = gc_tensor_integer(tensor, k);
    return value >> 63 ? SIZE_MAX : value;
}

bool gc_tensor_check_shape(struct gc_reading *reading, const struct gc_tensor *tensor)
{
    if (!check_type(tensor, reading->why))
        return false;
    if (tensor->long_axes > 2)
        return gc_fail(reading->why, "the array has %zu dimensions, so it is not a square matrix",
                       tensor->axes);
    return gc_check_shape(reading, tensor->rows, tensor->columns);
}

void gc_tensor_note_type(struct gc_reading *reading, const struct gc_tensor *tensor)
{
    static const char *const names[] = {
        [GC_FLOAT] = "float", [GC_BFLOAT] = "bfloat", [GC_SIGNED] = "int", [GC_UNSIGNED] = "uint"};
    if (tensor->element == GC_BOOLEAN)
        gc_note(reading, "booleans");
    else
        gc_note(reading, "%s%zu values, taken exactly", names[tensor->element], 8 * tensor->size);
}

bool gc_read_tensor(struct gc_reading *reading, const struct gc_tensor *tensor, size_t length)
{
    if (!gc_tensor_check_shape(reading, tensor) || !gc_check_entries(reading, tensor->count) ||
        !gc_tensor_check(tensor, length, reading->why))
        return false;
    size_t down = tensor->column_major ? 1 : tensor->columns;
    size_t across = tensor->column_major ? tensor->rows : 1;
    struct gc_matrix *A = &reading->matrix;
    gc_matrix_reserve(A, tensor->columns, tensor->count);
    for (size_t i = 0; i < tensor->rows; i++) {
        for (size_t j = 0; j < tensor->columns; j++) {
            struct gc_number *x = &A->value[A->nonzeros]; /* in place, as a copy would stall */
            if (!gc_tensor_entry(x, tensor, i * down + j * across, i, j, reading->why))
                return false;
            if (gc_number_sign(x) != 0)
                A->index[A->nonzeros++] = (uint32_t)j;
        }
        gc_matrix_end_row(A);
    }
    gc_tensor_note_type(reading, tensor);
    return true;
}
