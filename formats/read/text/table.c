/* Reads a table in a given layout. */
#include "formats/read/text/layout.h"

static bool check_width(const struct gc_table_layout *layout, const struct gc_row *row,
                        const struct gc_row *top)
{
    if (row->count <= top->cells && row->cells >= top->count &&
        (row == top || (row->count <= layout->width && row->cells >= layout->width)))
        return true;
    return gc_fail(layout->sample->reading->why,
                   "line %zu has %zu cell%s but line %zu has %zu: the table is ragged%s", row->line,
                   row->cells, gc_plural(row->cells), top->line, top->cells,
                   layout->sample->before[0].separator == ',' ? ", or has commas inside numbers"
                                                              : "");
}

static bool read_body(const struct gc_table_layout *layout, struct gc_rows *rows,
                      struct gc_axis *labels)
{
    struct gc_reading *reading = layout->sample->reading;
    struct gc_cell_reader reader = {reading, rows->separator};
    struct gc_row row = {0};
    struct gc_number x = {0};
    const struct gc_row *top = &layout->sample->row[layout->top];
    size_t width = layout->width < top->cells ? layout->width : top->cells;
    size_t columns = width > layout->labels ? width - layout->labels : 0;
    size_t entries = layout->fits ? (layout->sample->total - layout->top) * columns : 0;
    bool ok = gc_check_entries(reading, entries);
    gc_matrix_reserve(&reading->matrix, columns, ok ? entries : 0);
    while (ok && gc_next_row(rows, &row)) {
        struct gc_span label[GC_MAX_LEVELS];
        for (size_t k = 0; k < layout->labels; k++)
            label[k] = gc_cell_at(&row, k);
        gc_axis_add(labels, label, row.line);
        ok = check_width(layout, &row, row.line == top->line ? &row : top);
        for (size_t k = layout->labels; ok && k < width; k++) {
            ok = gc_cell_read(&reader, &x, gc_cell_at(&row, k), row.line, k + 1);
            if (reading->matrix.nonzeros < entries)
                gc_matrix_append(&reading->matrix, k - layout->labels, &x);
        }
        gc_matrix_end_row(&reading->matrix);
    }
    gc_number_clear(&x);
    gc_row_clear(&row);
    return ok && !rows->failed && gc_cell_reader_finish(&reader);
}

static bool check_shape(const struct gc_table_layout *layout)
{
    struct gc_reading *reading = layout->sample->reading;
    size_t rows = reading->matrix.rows, columns = reading->matrix.columns;
    if (gc_check_shape(reading, rows, columns))
        return (layout->fits && columns + layout->labels == layout->width) ||
               gc_fail(reading->why,
                       "line %zu: the rows and columns of weights cannot be told "
                       "from the header and the labels",
                       layout->sample->row[layout->top].line);
    gc_say(reading->why, "%s, from line %zu on", reading->why->text,
           layout->sample->row[layout->top].line);
    if (reading->neurons || columns == 0)
        return false;
    bool header = !layout->headers && rows == columns + 1;
    bool labels = !layout->labels && columns == rows + 1;
    bool edges = layout->width > 1 && !layout->named && (columns < 5 || rows > 2 * columns);
    return gc_fail(reading->why, "%s%s%s%s%s", reading->why->text,
                   header ? ". If the first row is a header, give --format header" : "",
                   labels ? ". If the first column holds labels, give --format labels" : "",
                   edges ? ". If each row is an edge, give --format edges or --columns" : "",
                   layout->sample->before[0].separator == ',' && columns == 2 * rows
                       ? ". Decimal commas need another separator, such as semicolons"
                       : "");
}

static void read_headers(struct gc_axis *out, const struct gc_table_layout *layout)
{
    size_t columns = layout->width - layout->labels;
    out->levels = columns > 1 || !layout->sample->reading->neurons ? layout->headers : 0;
    for (size_t j = 0; out->levels > 0 && j < columns; j++) {
        struct gc_span label[GC_MAX_LEVELS];
        for (size_t k = 0; k < out->levels; k++) {
            const struct gc_row *row = layout->header[k];
            bool aligned = row->cells >= layout->width && row->count > 0 &&
                           (row->count == layout->width || row->cell[0].length == 0);
            label[k] = gc_cell_at(row, j + (aligned ? layout->labels : row->count - columns));
        }
        gc_axis_add(out, label, layout->header[out->levels - 1]->line);
    }
}

bool gc_read_table(const struct gc_table_layout *layout)
{
    const struct gc_sample *sample = layout->sample;
    struct gc_reading *reading = sample->reading;
    if (*layout->trouble.text)
        return gc_fail(reading->why, "%s", layout->trouble.text);
    if (layout->top == sample->count)
        return gc_fail(reading->why, "line %zu: '%.*s' is not a number or a row of numbers",
                       sample->typical->line, GC_SHOWN(sample->typical->text));
    const struct gc_row *header = layout->headers ? layout->header[layout->headers - 1] : NULL;
    struct gc_rows rows = sample->before[layout->top];
    struct gc_axis left = {.levels = layout->labels}, above = {0};
    reading->kind = "table";
    bool ok = read_body(layout, &rows, &left) && check_shape(layout);
    if (ok) {
        gc_note_head(sample, &rows, layout->titles, header);
        read_headers(&above, layout);
        ok = gc_match_axes(reading, &left, &above, header ? header->line : 0);
    }
    gc_axis_clear(&left);
    gc_axis_clear(&above);
    return ok;
}
