/* Matrix Market: array and coordinate; real, integer and pattern; general, symmetric and skew. */
#include "formats/read/text/text.h"

#include <string.h>

struct market {
    struct gc_reading *reading;
    struct gc_rows lines;
    struct gc_row row;
    struct gc_cell_reader reader;
    struct gc_entries entries;
    bool coordinate, pattern;
    int mirror; /* entry (j, i) is this times entry (i, j); 0 for a general matrix */
    bool below, above;
    uint64_t rows, columns, count;
};

const char *gc_find_market(const char *text)
{
    for (size_t line = 0; *text && line < GC_SAMPLE_ROWS; line++) {
        const char *at = text + strspn(text, " \t\"");
        if (*at == '%' && strncasecmp(at + strspn(at, "% "), "MatrixMarket", 12) == 0)
            return at + strspn(at, "% ");
        text = strchrnul(text, '\n');
        text += *text == '\n';
    }
    return NULL;
}

static bool read_banner(struct market *file)
{
    const struct gc_row *row = &file->row;
    if (!gc_next_row(&file->lines, &file->row))
        return false;
    struct gc_span layout = gc_cell_at(row, 2), field = gc_cell_at(row, 3),
                   symmetry = gc_cell_at(row, 4);
    if (gc_is_one_of(field, "complex"))
        return gc_fail(file->reading->why, "line %zu: the matrix is complex; weights must be real",
                       row->line);
    file->coordinate = gc_is_one_of(layout, "coordinate");
    file->pattern = file->coordinate && gc_is_one_of(field, "pattern");
    file->mirror =
        gc_is_one_of(symmetry, "symmetric hermitian") - gc_is_one_of(symmetry, "skew-symmetric");
    gc_note(file->reading, "%.*s %.*s %.*s", GC_SHOWN(layout), GC_SHOWN(field), GC_SHOWN(symmetry));
    if (gc_is_one_of(gc_cell_at(row, 1), "matrix") && gc_is_one_of(layout, "coordinate array") &&
        (file->pattern || gc_is_one_of(field, "real double integer unsigned-integer")) &&
        (file->mirror || gc_is_one_of(symmetry, "general")))
        return true;
    return gc_fail(file->reading->why,
                   "line %zu: the banner must be like '%%%%MatrixMarket matrix coordinate real "
                   "general'; 'array', 'integer', 'pattern', 'symmetric' and 'skew-symmetric' "
                   "may stand in their places",
                   row->line);
}

static bool read_size(struct market *file)
{
    struct gc_reading *reading = file->reading;
    const struct gc_row *row = &file->row;
    if (!gc_next_row(&file->lines, &file->row))
        return gc_fail(reading->why, "the file is truncated: it has no size line");
    if (row->count != 2U + file->coordinate || !gc_cell_digits(&file->rows, row->cell[0]) ||
        !gc_cell_digits(&file->columns, row->cell[1]) ||
        (file->coordinate && !gc_cell_digits(&file->count, row->cell[2])))
        return gc_fail(reading->why, "line %zu: expected the numbers of rows%s", row->line,
                       file->coordinate ? ", columns and entries" : " and columns");
    if (file->mirror && file->rows != file->columns)
        return gc_fail(reading->why, "line %zu: a symmetric matrix is not square", row->line);
    if (!gc_check_shape(reading, file->rows, file->columns))
        return gc_fail(reading->why, "line %zu: %s", row->line, reading->why->text);
    if (!file->coordinate)
        file->count = file->mirror ? file->rows * (file->rows + (uint64_t)file->mirror) / 2
                                   : file->rows * file->columns;
    return gc_check_entries(reading, file->count) ||
           gc_fail(reading->why, "line %zu: %s", row->line, reading->why->text);
}

/* Reads entry (i, j), counted from 0, from the last cell of the row. */
static bool add_entry(struct market *file, size_t i, size_t j)
{
    const struct gc_row *row = &file->row;
    struct gc_number x = gc_one, mirrored = {0};
    bool ok = file->pattern ||
              gc_cell_read(&file->reader, &x, row->cell[row->count - 1], row->line, row->count);
    if (ok && file->mirror && i != j) {
        *(i > j ? &file->below : &file->above) = true;
        gc_number_copy(&mirrored, &x);
        if (file->mirror < 0)
            gc_number_negate(&mirrored);
        gc_entries_add(&file->entries, j, i, &mirrored);
    }
    gc_entries_add(&file->entries, i, j, &x);
    return ok;
}

static bool add_coordinate_entry(struct market *file)
{
    const struct gc_row *row = &file->row;
    uint64_t i, j;
    if (!gc_cell_integer(&i, row->cell[0]) || !gc_cell_integer(&j, row->cell[1]) || i < 1 ||
        j < 1 || i > file->rows || j > file->columns)
        return gc_fail(file->reading->why,
                       "line %zu: (%.*s, %.*s) is outside the %zu x %zu matrix; indices start at 1",
                       row->line, GC_SHOWN(row->cell[0]), GC_SHOWN(row->cell[1]),
                       (size_t)file->rows, (size_t)file->columns);
    return add_entry(file, i - 1, j - 1);
}

static bool read_entries(struct market *file)
{
    struct gc_reason *why = file->reading->why;
    size_t cells = file->coordinate ? 3U - file->pattern : 1, done = 0;
    for (size_t i = file->mirror < 0, j = 0; gc_next_row(&file->lines, &file->row); done++) {
        if (done == file->count)
            return gc_fail(why, "line %zu: there are more entries than the %zu declared",
                           file->row.line, done);
        if (file->row.count != cells)
            return gc_fail(why, "line %zu: expected %zu number%s, found %zu", file->row.line, cells,
                           gc_plural(cells), file->row.count);
        if (!(file->coordinate ? add_coordinate_entry(file) : add_entry(file, i, j)))
            return false;
        if (++i == file->rows) { /* an array runs down its columns, or their lower parts */
            j++;
            i = file->mirror ? j + (file->mirror < 0) : 0;
        }
    }
    if (!file->lines.failed && done < file->count)
        return gc_fail(why, "line %zu: the file is truncated: it has %zu of %zu entries",
                       file->lines.line, done, (size_t)file->count);
    return !file->lines.failed && gc_cell_reader_finish(&file->reader);
}

bool gc_read_market(struct gc_reading *reading, const char *text, const char *start)
{
    struct market file = {
        reading,
        {.at = start, .line = gc_line_at(text, start) - 1, .separator = ' ', .why = reading->why},
        .reader = {reading, ' '}};
    reading->kind = "Matrix Market";
    bool ok = gc_check_no_factor(text, start, reading->why) && read_banner(&file) &&
              read_size(&file) && read_entries(&file);
    size_t repeats =
        ok ? gc_entries_finish(&reading->matrix, &file.entries, file.rows, file.columns) : 0;
    if (repeats > 0 && file.below && file.above)
        ok = gc_fail(reading->why, "the banner promises one triangle, but entries repeat and both "
                                   "triangles are given; if they are all there, call it 'general'");
    if (repeats > 0)
        gc_note(reading, "%zu repeated pair%s summed", repeats, gc_plural(repeats));
    gc_row_clear(&file.row);
    gc_entries_clear(&file.entries);
    return ok;
}
