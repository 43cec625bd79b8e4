/* Matrix Market: array and coordinate; real, integer and pattern; general, symmetric and skew. */
#include "formats/read/text/text.h"

struct market {
    struct gc_reading *reading;
    struct gc_rows lines;
    bool coordinate, pattern;
    int mirror; /* entry (j, i) is this times entry (i, j); 0 for a general matrix */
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

static bool read_banner(struct market *file, const struct gc_row *row)
{
    struct gc_span layout = gc_cell_at(row, 2), field = gc_cell_at(row, 3),
                   symmetry = gc_cell_at(row, 4);
    if (gc_is_one_of(field, "complex"))
        return gc_fail_at(file->reading, row->line, "the matrix is complex; weights must be real");
    file->coordinate = gc_is_one_of(layout, "coordinate");
    file->pattern = file->coordinate && gc_is_one_of(field, "pattern");
    file->mirror =
        gc_is_one_of(symmetry, "symmetric hermitian") - gc_is_one_of(symmetry, "skew-symmetric");
    gc_note(file->reading, "%.*s %.*s %.*s", GC_SHOWN(layout), GC_SHOWN(field), GC_SHOWN(symmetry));
    if (gc_is_one_of(gc_cell_at(row, 1), "matrix") && gc_is_one_of(layout, "coordinate array") &&
        (file->pattern || gc_is_one_of(field, "real double integer unsigned-integer")) &&
        (file->mirror || gc_is_one_of(symmetry, "general")))
        return true;
    return gc_fail_at(file->reading, row->line,
                      "the banner must be like '%%%%MatrixMarket matrix coordinate real general'; "
                      "'array', 'integer', 'pattern', 'symmetric' and 'skew-symmetric' "
                      "may stand in their places");
}

static bool read_size(struct market *file, struct gc_row *row)
{
    struct gc_reading *reading = file->reading;
    if (!gc_next_row(&file->lines, row))
        return gc_fail(reading->why, "the file is truncated: it has no size line");
    if (row->count != 2U + file->coordinate || !gc_cell_digits(&file->rows, row->cell[0]) ||
        !gc_cell_digits(&file->columns, row->cell[1]) ||
        (file->coordinate && !gc_cell_digits(&file->count, row->cell[2])))
        return gc_fail_at(reading, row->line, "expected the numbers of rows%s",
                          file->coordinate ? ", columns and entries" : " and columns");
    if (file->mirror && file->rows != file->columns)
        return gc_fail_at(reading, row->line, "a symmetric matrix is not square");
    if (!file->coordinate)
        file->count = file->mirror ? file->rows * (file->rows + (uint64_t)file->mirror) / 2
                                   : file->rows * file->columns;
    return (gc_check_shape(reading, file->rows, file->columns) &&
            gc_check_entries(reading, file->count)) ||
           gc_fail_at(reading, row->line, "%s", reading->why->text);
}

/* Checks the row of an entry, and takes its place (i, j) from it if it gives one. Both count
 * from 1. */
static bool read_place(uint64_t *i, uint64_t *j, const struct market *file,
                       const struct gc_row *row)
{
    size_t cells = file->coordinate ? 3U - file->pattern : 1;
    if (row->count != cells)
        return gc_fail_at(file->reading, row->line, "expected %zu number%s, found %zu", cells,
                          gc_plural(cells), row->count);
    if (!file->coordinate ||
        (gc_cell_integer(i, row->cell[0]) && gc_cell_integer(j, row->cell[1]) && *i >= 1 &&
         *j >= 1 && *i <= file->rows && *j <= file->columns))
        return true;
    return gc_fail_at(file->reading, row->line,
                      "(%.*s, %.*s) is outside the %zu x %zu matrix; indices start at 1",
                      GC_SHOWN(row->cell[0]), GC_SHOWN(row->cell[1]), file->rows, file->columns);
}

static bool read_entries(struct market *file, struct gc_row *row)
{
    struct gc_reading *reading = file->reading;
    GC_SCOPED(gc_entries) entries = {0};
    bool below = false, above = false;
    size_t done = 0;
    for (uint64_t i = 1 + (file->mirror < 0), j = 1; gc_next_row(&file->lines, row); done++) {
        struct gc_number x = gc_one, mirrored = {0};
        if (done == file->count)
            return gc_fail_at(reading, row->line, "there are more entries than the %zu declared",
                              done);
        if (!read_place(&i, &j, file, row) ||
            (!file->pattern &&
             !gc_cell_read(reading, &x, row->cell[row->count - 1], row->line, row->count)))
            return false;
        if (file->mirror && i != j) {
            *(i > j ? &below : &above) = true;
            gc_number_copy(&mirrored, &x);
            if (file->mirror < 0)
                gc_number_negate(&mirrored);
            gc_entries_add(&entries, j - 1, i - 1, &mirrored);
        }
        gc_entries_add(&entries, i - 1, j - 1, &x);
        if (++i > file->rows) { /* an array runs down its columns, or their lower parts */
            j++;
            i = file->mirror ? j + (file->mirror < 0) : 1;
        }
    }
    if (file->lines.failed || !gc_check_marks(reading, ' '))
        return false;
    if (done < file->count)
        return gc_fail_at(reading, file->lines.line,
                          "the file is truncated: it has %zu of %zu entries", done, file->count);
    size_t repeats = gc_entries_finish(&reading->matrix, &entries, file->rows, file->columns);
    if (repeats > 0)
        gc_note(reading, "%zu repeated pair%s summed", repeats, gc_plural(repeats));
    return repeats == 0 || !below || !above ||
           gc_fail(reading->why, "the banner promises one triangle, but entries repeat and both "
                                 "triangles are given; if they are all there, call it 'general'");
}

bool gc_read_market(struct gc_reading *reading, const char *text, const char *start)
{
    struct market file = {
        reading, {start, gc_line_at(text, start) - 1, .separator = ' ', .why = reading->why}};
    GC_SCOPED(gc_row) row = {0};
    struct gc_rows above = {text};
    struct gc_span line;
    if (gc_next_line(&above, &line) && line.at < start && gc_is_wordless(line))
        return gc_fail_at(reading, above.line, "numbers stand above the Matrix Market banner");
    reading->kind = "Matrix Market";
    bool ok = gc_read_titles(reading, text, start) && gc_next_row(&file.lines, &row) &&
              read_banner(&file, &row) && read_size(&file, &row) && read_entries(&file, &row);
    reading->said |= file.lines.said | GC_SAYS_DIRECTED; /* as the banner does, for a triangle */
    return ok;
}
