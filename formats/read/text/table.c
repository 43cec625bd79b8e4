/* Reads a table in a given layout. */
#include "formats/read/text/layout.h"

static bool read_body(const struct gc_table_layout *layout, struct gc_rows *rows,
                      struct gc_axis *labels)
{
    struct gc_reading *reading = layout->reading;
    GC_SCOPED(gc_row) row = {0};
    GC_SCOPED(gc_number) x = {0};
    const struct gc_row *top = layout->top;
    size_t width = layout->width < top->cells ? layout->width : top->cells;
    size_t columns = width > layout->labels ? width - layout->labels : 0;
    size_t entries = layout->fits ? layout->rows * columns : 0;
    if (!gc_check_entries(reading, entries))
        return false;
    gc_matrix_reserve(&reading->matrix, columns, entries);
    while (gc_next_row(rows, &row)) {
        if (row.line > top->line && (row.count > width || row.cells < layout->width))
            return gc_fail(reading->why,
                           "line %zu has %zu cell%s but line %zu has %zu: the table is ragged%s",
                           row.line, row.cells, gc_plural(row.cells), top->line, top->cells,
                           rows->separator == ',' ? ", or has commas inside numbers" : "");
        struct gc_span label[GC_MAX_LEVELS];
        for (size_t k = 0; k < layout->labels; k++)
            label[k] = gc_cell_at(&row, k);
        gc_axis_add(labels, label, row.line);
        for (size_t k = layout->labels; k < width; k++) {
            if (!gc_cell_read(reading, &x, gc_cell_at(&row, k), row.line, k + 1))
                return false;
            if (reading->matrix.nonzeros < entries)
                gc_matrix_append(&reading->matrix, k - layout->labels, &x);
        }
        gc_matrix_end_row(&reading->matrix);
    }
    return !rows->failed && gc_check_marks(reading, rows->separator);
}

static bool check_shape(const struct gc_table_layout *layout)
{
    struct gc_reading *reading = layout->reading;
    size_t rows = reading->matrix.rows, columns = reading->matrix.columns;
    if (gc_check_shape(reading, rows, columns))
        return layout->fits ||
               gc_fail_at(reading, layout->top->line,
                          "the weights cannot be told from the header and the labels");
    gc_say(reading->why, "%s, from line %zu on", reading->why->text, layout->top->line);
    if (reading->neurons || columns == 0)
        return false;
    bool header = !layout->headers && rows == columns + 1;
    bool labels = !layout->labels && columns == rows + 1;
    bool edges = layout->width > 1 && !layout->named && (columns < 5 || rows > 2 * columns);
    bool commas = layout->sample->separator == ',' && columns == 2 * rows;
    return gc_fail(reading->why, "%s%s%s%s%s", reading->why->text,
                   header ? ". If the first row is a header, give --format header" : "",
                   labels ? ". If the first column holds labels, give --format labels" : "",
                   edges ? ". If each row is an edge, give --format edges or --columns" : "",
                   commas ? ". Decimal commas need another separator, such as semicolons" : "");
}

static void read_headers(struct gc_axis *out, const struct gc_table_layout *layout)
{
    size_t columns = layout->width - layout->labels;
    out->levels = columns > 1 || !layout->reading->neurons ? layout->headers : 0;
    for (size_t j = 0; out->levels > 0 && j < columns; j++) {
        struct gc_span label[GC_MAX_LEVELS];
        for (size_t k = 0; k < out->levels; k++) {
            const struct gc_row *row = layout->header[k];
            bool aligned =
                row->cells >= layout->width && (row->count == layout->width || row->margin > 0);
            label[k] = gc_cell_at(row, j + (aligned ? layout->labels : row->count - columns));
        }
        gc_axis_add(out, label, layout->lowest->line);
    }
}

bool gc_read_table(const struct gc_table_layout *layout)
{
    const struct gc_sample *sample = layout->sample;
    struct gc_reading *reading = layout->reading;
    if (*layout->trouble.text)
        return gc_fail(reading->why, "%s", layout->trouble.text);
    if (layout->top == sample->end)
        return gc_fail_at(reading, sample->typical->line,
                          "'%.*s' is not a number or a row of numbers",
                          GC_SHOWN(sample->typical->text));
    struct gc_rows rows = sample->before[layout->top - sample->row];
    GC_SCOPED(gc_axis) left = {.levels = layout->labels}, above = {0};
    reading->kind = "table";
    if (!read_body(layout, &rows, &left) || !check_shape(layout))
        return false;
    gc_note_head(sample, &rows, layout->titles, layout->lowest);
    read_headers(&above, layout);
    return gc_match_axes(reading, &left, &above, layout->lowest ? layout->lowest->line : 0);
}
