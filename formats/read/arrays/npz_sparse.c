/* SciPy's sparse archives: csr, csc, bsr, coo and dia. */
#include "formats/read/arrays/npz.h"

#include <string.h>

static const struct gc_member *find(const struct gc_npz *archive, const char *name)
{
    for (size_t k = 0; k < archive->members.n; k++) {
        if (strcmp(archive->members.at[k].name, name) == 0)
            return &archive->members.at[k];
    }
    return NULL;
}

bool gc_npz_is_sparse(const struct gc_npz *archive)
{
    const struct gc_member *format = find(archive, "format");
    return format && format->tensor.element == GC_OTHER && find(archive, "shape") &&
           find(archive, "data");
}

static bool load(struct gc_tensor *out, struct gc_npz *archive, const char *name)
{
    const struct gc_member *member = find(archive, name);
    struct gc_reason *why = archive->reading->why;
    size_t length = 0;
    if (!member)
        return gc_fail(why, "the sparse archive is corrupt: it has no member %s", name);
    return (gc_npz_load(out, &length, archive, member) && gc_tensor_check(out, length, why)) ||
           gc_member_failed(member, why);
}

/* Three letters, as bytes or in UTF-32. */
static bool load_format(char format[4], struct gc_npz *archive)
{
    struct gc_tensor text = {0};
    size_t length = 0, letters = 0;
    if (!gc_npz_load(&text, &length, archive, find(archive, "format")))
        return false;
    for (size_t k = 0; k < length && letters < 3; k++) {
        if (text.data[k])
            format[letters++] = text.data[k];
    }
    return true;
}

static bool corrupt(const struct gc_npz *archive)
{
    return gc_fail(archive->reading->why, "the sparse archive is corrupt: its members disagree");
}

static bool add_compressed(struct gc_sparse *sparse, struct gc_npz *archive, const char *format)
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
    if (values->column_major && values->long_axes > 1)
        return gc_fail(archive->reading->why, "the blocks are in Fortran order; save W.tocsr()");
    return gc_sparse_add_compressed(sparse, &starts, &indices, strcmp(format, "csc") == 0, height,
                                    width);
}

static bool add_coordinates(struct gc_sparse *sparse, struct gc_npz *archive)
{
    struct gc_tensor rows = {0}, columns = {0};
    if (!load(&rows, archive, "row") || !load(&columns, archive, "col"))
        return false;
    bool ok =
        (rows.count == sparse->values.count && columns.count == rows.count) || corrupt(archive);
    for (size_t k = 0; ok && k < rows.count; k++)
        ok = gc_sparse_add(sparse, gc_tensor_index(&rows, k), gc_tensor_index(&columns, k), k);
    return ok;
}

/* Value (d, j) is entry (j - offset d, j), where that lies inside the matrix. */
static bool add_diagonals(struct gc_sparse *sparse, struct gc_npz *archive)
{
    struct gc_tensor offsets = {0};
    const struct gc_tensor *values = &sparse->values;
    if (!load(&offsets, archive, "offsets"))
        return false;
    if (values->axes != 2 || offsets.count != values->rows || offsets.element != GC_SIGNED)
        return corrupt(archive);
    for (size_t d = 0; d < offsets.count; d++) {
        struct gc_number offset;
        gc_tensor_number(&offset, &offsets, d);
        for (size_t j = 0; j < values->columns && j < sparse->columns; j++) {
            size_t i = offset.negative ? j + offset.word : j - offset.word;
            size_t k = values->column_major ? j * values->rows + d : d * values->columns + j;
            if (i < sparse->rows && !gc_sparse_add(sparse, i, j, k))
                return false;
        }
    }
    return true;
}

bool gc_npz_read_sparse(struct gc_npz *archive)
{
    struct gc_reading *reading = archive->reading;
    struct gc_tensor shape = {0};
    char format[4] = "";
    reading->kind = "SciPy sparse .npz";
    if (!load_format(format, archive) || !load(&shape, archive, "shape"))
        return false;
    if (shape.count != 2)
        return gc_fail(reading->why, "the sparse array does not have two dimensions");
    struct gc_sparse sparse = {reading, gc_tensor_index(&shape, 0), gc_tensor_index(&shape, 1)};
    if (!gc_check_shape(reading, sparse.rows, sparse.columns) ||
        !load(&sparse.values, archive, "data"))
        return false;
    gc_note(reading, "%s", format);
    if (strcmp(format, "coo") == 0)
        return gc_sparse_finish(&sparse, add_coordinates(&sparse, archive));
    if (strcmp(format, "dia") == 0)
        return gc_sparse_finish(&sparse, add_diagonals(&sparse, archive));
    if (strcmp(format, "csr") == 0 || strcmp(format, "csc") == 0 || strcmp(format, "bsr") == 0)
        return gc_sparse_finish(&sparse, add_compressed(&sparse, archive, format));
    return gc_fail(reading->why, "the sparse format '%s' is unknown", format);
}
