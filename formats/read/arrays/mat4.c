/*
 * MAT version 4: each variable is five 32-bit words, a name and the elements. matio is not used,
 * since it assumes that sparse entries are sorted by column, and SciPy's need not be.
 */
#include "formats/read/arrays/binary.h"
#include "formats/real.h"

#include <math.h>
#include <string.h>

enum { HEADER = 20, FULL = 0, TEXT = 1, SPARSE = 2 };

struct variable {
    struct gc_tensor tensor;
    const char *name;
    size_t kind, length; /* the length includes the header */
};

/* The first word is 1000 (big-endian) + 10 precision + kind. */
static bool read_header(struct variable *out, struct gc_span bytes)
{
    static const struct {
        enum gc_element element;
        size_t size;
    } precisions[] = {{GC_FLOAT, 8},  {GC_FLOAT, 4},    {GC_SIGNED, 4},
                      {GC_SIGNED, 2}, {GC_UNSIGNED, 2}, {GC_UNSIGNED, 1}};
    if (bytes.length < HEADER)
        return false;
    bool big_endian = gc_unpack(bytes.at, 4, false) >= 1000;
    size_t word[5];
    for (size_t k = 0; k < 5; k++)
        word[k] = gc_unpack(bytes.at + 4 * k, 4, big_endian);
    size_t type = word[0] - (big_endian ? 1000 : 0), name = word[4];
    if (type / 10 >= GC_COUNT(precisions) || type % 10 > SPARSE || word[3] > 1 || name < 2 ||
        name > bytes.length - HEADER || strnlen(bytes.at + HEADER, name) != name - 1)
        return false;
    struct gc_tensor tensor = gc_tensor(precisions[type / 10].element, precisions[type / 10].size);
    gc_tensor_add_axis(&tensor, word[1]);
    gc_tensor_add_axis(&tensor, word[2]);
    tensor.big_endian = big_endian;
    tensor.column_major = true;
    tensor.data = bytes.at + HEADER + name;
    tensor.element = type % 10 == TEXT ? GC_CHARACTERS : word[3] ? GC_COMPLEX : tensor.element;
    size_t count = tensor.count < GC_MAX_BYTES ? tensor.count : GC_MAX_BYTES;
    *out = (struct variable){tensor, bytes.at + HEADER, type % 10,
                             HEADER + name + count * tensor.size * (1 + word[3])};
    return true;
}

bool gc_is_mat4(struct gc_span bytes)
{
    struct variable first;
    return read_header(&first, bytes);
}

/* An index that is stored as a floating-point number; SIZE_MAX if it is none. */
static size_t whole_number(const struct gc_tensor *table, size_t k)
{
    struct gc_reason unused;
    struct gc_number x;
    if (!gc_tensor_entry(&x, table, k, 0, 0, &unused))
        return SIZE_MAX;
    double value = gc_number_to_double(&x, 0);
    return value >= 0 && value <= INT32_MAX && value == floor(value) ? (size_t)value : SIZE_MAX;
}

/* A sparse matrix is a table of rows (i, j, value), counted from 1. The last row is its size. */
static bool shape_of_sparse(struct gc_tensor *out, const struct gc_tensor *table)
{
    if (table->rows == 0 || table->columns < 3 || table->columns > 4)
        return false;
    *out = gc_tensor(table->columns == 4 ? GC_COMPLEX : table->element, table->size);
    gc_tensor_add_axis(out, whole_number(table, table->rows - 1));
    gc_tensor_add_axis(out, whole_number(table, 2 * table->rows - 1));
    return true;
}

static bool read_member(struct gc_reading *reading, const struct gc_member *member, void *source)
{
    struct gc_span bytes = *(const struct gc_span *)source;
    struct variable variable = {0};
    read_header(&variable,
                (struct gc_span){bytes.at + member->place, bytes.length - member->place});
    const struct gc_tensor *table = &variable.tensor;
    if (variable.kind != SPARSE)
        return gc_read_tensor(reading, table, table->count * table->size);
    struct gc_assembly sparse = {reading, member->tensor.rows, member->tensor.columns, *table};
    bool ok = gc_tensor_check_shape(reading, &member->tensor);
    for (size_t k = 0; ok && k + 1 < table->rows; k++)
        ok = gc_assembly_add(&sparse, whole_number(table, k) - 1,
                             whole_number(table, table->rows + k) - 1, 2 * table->rows + k);
    return gc_assembly_finish(&sparse, ok);
}

static bool list_members(struct gc_members *members, struct gc_span bytes, struct gc_reason *why)
{
    struct variable variable;
    for (size_t at = 0; at < bytes.length; at += variable.length) {
        struct gc_span rest = {bytes.at + at, bytes.length - at};
        if (!read_header(&variable, rest) || variable.length > rest.length)
            return gc_fail(why, "the MAT file is truncated or corrupt after byte %zu", at);
        struct gc_tensor shape = variable.tensor;
        if (variable.kind == SPARSE && !shape_of_sparse(&shape, &variable.tensor))
            return gc_fail(why, "the sparse matrix %.100s is corrupt", variable.name);
        if (!gc_members_add(members, variable.name, &shape, at, why))
            return false;
    }
    return true;
}

bool gc_read_mat4(struct gc_reading *reading, struct gc_span bytes)
{
    GC_SCOPED(gc_members) members = {0};
    reading->kind = "MAT version 4";
    if (!list_members(&members, bytes, reading->why))
        return false;
    return gc_read_container(reading, &(struct gc_container){&members, read_member, &bytes});
}
