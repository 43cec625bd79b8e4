/* Arrays of machine numbers, dense and sparse, as exact matrices. */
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
    if (tensor->element == GC_OTHER || size == 0 || size > 8 || (size & (size - 1)) ||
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

/* IEEE 754: a sign, a biased exponent and `fraction` bits. */
static inline bool decode_float(struct gc_number *out, uint64_t bits, int width, int fraction)
{
    int top = (1 << (width - 1 - fraction)) - 1, biased = (int)(bits >> fraction) & top;
    uint64_t word = (bits & ((1ULL << fraction) - 1)) | (uint64_t)(biased != 0) << fraction;
    int zeros = word ? __builtin_ctzl(word) : 0;
    *out = word ? (struct gc_number){.word = word >> zeros,
                                     .two = (biased ? biased : 1) - top / 2 - fraction + zeros,
                                     .negative = bits >> (width - 1)}
                : gc_zero;
    return biased != top;
}

bool gc_tensor_number(struct gc_number *out, const struct gc_tensor *tensor, size_t k)
{
    int width = 8 * (int)tensor->size;
    uint64_t bits = gc_unpack(tensor->data + k * tensor->size, tensor->size, tensor->big_endian);
    if (tensor->element == GC_BFLOAT)
        return decode_float(out, bits, 16, 7);
    if (tensor->element == GC_FLOAT)
        return width == 64   ? decode_float(out, bits, 64, 52)
               : width == 32 ? decode_float(out, bits, 32, 23)
                             : decode_float(out, bits, 16, 10);
    uint64_t sign = 1ULL << ((width - 1) & 63);
    bool negative = tensor->element == GC_SIGNED && (bits & sign);
    *out = (struct gc_number){.word = negative ? 2 * sign - bits : bits, .negative = negative};
    if (tensor->element == GC_BOOLEAN)
        out->word = bits != 0;
    return true;
}

size_t gc_tensor_index(const struct gc_tensor *tensor, size_t k)
{
    struct gc_number x;
    bool integer = tensor->element == GC_SIGNED || tensor->element == GC_UNSIGNED;
    return integer && k < tensor->count && gc_tensor_number(&x, tensor, k) && !x.negative
               ? x.word
               : SIZE_MAX;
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

static bool not_finite(struct gc_reading *reading, const struct gc_number *x, size_t i, size_t j)
{
    return gc_fail(reading->why, "the entry in row %zu, column %zu is %s", i + 1, j + 1,
                   x->word == 1 ? "infinite" : "NaN, not a number");
}

static void note_type(struct gc_reading *reading, const struct gc_tensor *tensor)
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
    gc_matrix_reserve(&reading->matrix, tensor->columns, tensor->count);
    for (size_t i = 0; i < tensor->rows; i++) {
        for (size_t j = 0; j < tensor->columns; j++) {
            struct gc_number x;
            if (!gc_tensor_number(&x, tensor, i * down + j * across))
                return not_finite(reading, &x, i, j);
            gc_matrix_append(&reading->matrix, j, &x);
        }
        gc_matrix_end_row(&reading->matrix);
    }
    note_type(reading, tensor);
    return true;
}

static bool inconsistent(const struct gc_sparse *sparse)
{
    return gc_fail(sparse->reading->why, "the sparse matrix is corrupt: an index is out of range");
}

bool gc_sparse_add(struct gc_sparse *sparse, size_t i, size_t j, size_t k)
{
    struct gc_number x;
    if (i >= sparse->rows || j >= sparse->columns || k >= sparse->values.count)
        return inconsistent(sparse);
    if (!gc_tensor_number(&x, &sparse->values, k))
        return not_finite(sparse->reading, &x, i, j);
    gc_entries_add(&sparse->entries, i, j, &x);
    return gc_check_entries(sparse->reading, sparse->entries.value.n);
}

bool gc_sparse_add_compressed(struct gc_sparse *sparse, const struct gc_tensor *starts,
                              const struct gc_tensor *indices, bool by_column, size_t height,
                              size_t width)
{
    size_t lines = (by_column ? sparse->columns : sparse->rows) / height, k = 0;
    if (starts->count != lines + 1 || gc_tensor_index(starts, 0) != 0)
        return inconsistent(sparse);
    for (size_t line = 0; line < lines; line++) {
        size_t end = gc_tensor_index(starts, line + 1);
        if (end < k || end > indices->count)
            return inconsistent(sparse);
        for (; k < end; k++) {
            size_t index = gc_tensor_index(indices, k);
            if (index > GC_MAX_NEURONS)
                return inconsistent(sparse);
            for (size_t p = 0; p < height * width; p++) {
                size_t i = line * height + p / width, j = index * width + p % width;
                if (!gc_sparse_add(sparse, by_column ? j : i, by_column ? i : j,
                                   k * height * width + p))
                    return false;
            }
        }
    }
    return true;
}

bool gc_sparse_finish(struct gc_sparse *sparse, bool ok)
{
    if (ok) {
        size_t repeats = gc_entries_finish(&sparse->reading->matrix, &sparse->entries, sparse->rows,
                                           sparse->columns);
        note_type(sparse->reading, &sparse->values);
        if (repeats > 0)
            gc_note(sparse->reading, "%zu repeated pair%s summed", repeats, gc_plural(repeats));
    }
    gc_entries_clear(&sparse->entries);
    return ok;
}
