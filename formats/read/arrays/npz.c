/* SciPy's sparse archives: csr, csc, bsr, coo and dia. */
#include "formats/read/arrays/helper.h"

#include <string.h>

/* With --key, or another matrix beside the sparse one, the archive is an ordinary container. */
bool gc_npz_is_sparse(const struct gc_helper *archive)
{
    const struct gc_member *format = gc_members_find(&archive->members, "format");
    if (!format || format->tensor.element != GC_CHARACTERS ||
        !gc_members_find(&archive->members, "shape") ||
        !gc_members_find(&archive->members, "data") || archive->reading->options->key)
        return false;
    for (size_t k = 0; k < archive->members.n; k++) {
        const struct gc_member *member = &archive->members.at[k];
        if (member->tensor.long_axes > 1 && !gc_name_matches(member->name, "@(data|coords)"))
            return false;
    }
    return true;
}

static bool load(struct gc_tensor *out, struct gc_helper *archive, const char *name)
{
    const struct gc_member *member = gc_members_find(&archive->members, name);
    struct gc_reason *why = archive->reading->why;
    struct gc_message parts[GC_MAX_PIECES];
    if (!member)
        return gc_fail(why, "the sparse archive is corrupt: it has no member %s", name);
    if (!gc_helper_load(parts, archive, member) ||
        !gc_tensor_check(&parts->tensor, parts->length, why))
        return gc_member_failed(member, why);
    *out = parts->tensor;
    return true;
}

/* Three letters, as bytes or in UTF-32. */
static bool load_format(char format[4], struct gc_helper *archive)
{
    struct gc_message text[GC_MAX_PIECES];
    if (!gc_helper_load(text, archive, gc_members_find(&archive->members, "format")))
        return false;
    for (size_t k = 0, letters = 0; k < text->length && letters < 3; k++) {
        if (text->tensor.data[k])
            format[letters++] = text->tensor.data[k];
    }
    return true;
}

static bool corrupt(const struct gc_helper *archive)
{
    return gc_fail(archive->reading->why, "the sparse archive is corrupt: its members disagree");
}

static bool add_compressed(struct gc_assembly *sparse, struct gc_helper *archive,
                           const char *format)
{
    struct gc_tensor starts = {0}, indices = {0};
    const struct gc_tensor *values = &sparse->values;
    bool blocks = strcmp(format, "bsr") == 0;
    size_t height = blocks ? values->last_axes[0] : 1, width = blocks ? values->last_axes[1] : 1;
    if (!load(&starts, archive, "indptr") || !load(&indices, archive, "indices"))
        return false;
    if (values->axes != (blocks ? 3 : 1) || height == 0 || width == 0 || sparse->rows % height ||
        sparse->columns % width || values->count / height / width != indices.count)
        return corrupt(archive);
    return gc_assembly_add_compressed(sparse, &starts, &indices, strcmp(format, "csc") == 0, height,
                                      width);
}

/* The indices are the members row and col, or the two rows of the member coords. */
static bool add_coordinates(struct gc_assembly *sparse, struct gc_helper *archive)
{
    struct gc_tensor rows = {0}, columns = {0};
    size_t count = sparse->values.count;
    bool joined = gc_members_find(&archive->members, "coords");
    if (!load(&rows, archive, joined ? "coords" : "row") ||
        !load(&columns, archive, joined ? "coords" : "col"))
        return false;
    if (joined ? rows.axes != 2 || rows.rows != 2 || rows.columns != count
               : rows.count != count || columns.count != count)
        return corrupt(archive);
    size_t stride = joined && rows.column_major ? 2 : 1;
    size_t first_column = !joined ? 0 : rows.column_major ? 1 : count;
    for (size_t k = 0; k < count; k++) {
        if (!gc_assembly_add(sparse, gc_tensor_index(&rows, k * stride),
                             gc_tensor_index(&columns, first_column + k * stride), k))
            return false;
    }
    return true;
}

/* Value (d, j) is entry (j - offset d, j), where that lies inside the matrix. */
static bool add_diagonals(struct gc_assembly *sparse, struct gc_helper *archive)
{
    struct gc_tensor offsets = {0};
    const struct gc_tensor *values = &sparse->values;
    if (!load(&offsets, archive, "offsets"))
        return false;
    if (values->axes != 2 || offsets.count != values->rows || offsets.element != GC_SIGNED)
        return corrupt(archive);
    for (size_t d = 0; d < offsets.count; d++) {
        size_t offset = gc_tensor_integer(&offsets, d);
        for (size_t j = 0; j < values->columns && j < sparse->columns; j++) {
            size_t i = j - offset;
            size_t k = values->column_major ? j * values->rows + d : d * values->columns + j;
            if (i < sparse->rows && !gc_assembly_add(sparse, i, j, k))
                return false;
        }
    }
    return true;
}

bool gc_npz_read_sparse(struct gc_helper *archive)
{
    struct gc_reading *reading = archive->reading;
    struct gc_tensor shape = {0};
    char format[4] = "";
    reading->kind = "SciPy sparse .npz";
    if (!load_format(format, archive) || !load(&shape, archive, "shape"))
        return false;
    if (shape.count != 2)
        return gc_fail(reading->why, "the sparse array does not have two dimensions");
    struct gc_assembly sparse = {reading, gc_tensor_index(&shape, 0), gc_tensor_index(&shape, 1)};
    if (!gc_check_shape(reading, sparse.rows, sparse.columns) ||
        !load(&sparse.values, archive, "data"))
        return false;
    gc_note(reading, "%s", format);
    if (strcmp(format, "coo") == 0)
        return gc_assembly_finish(&sparse, add_coordinates(&sparse, archive));
    if (strcmp(format, "dia") == 0)
        return gc_assembly_finish(&sparse, add_diagonals(&sparse, archive));
    if (strcmp(format, "csr") == 0 || strcmp(format, "csc") == 0 || strcmp(format, "bsr") == 0)
        return gc_assembly_finish(&sparse, add_compressed(&sparse, archive, format));
    return gc_fail(reading->why, "the sparse format '%s' is unknown", format);
}
