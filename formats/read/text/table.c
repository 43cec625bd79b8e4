/* A table of numbers, with its columns matched to its rows by label. */
#include "formats/read/text/layout.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct table {
    const struct gc_layout *layout;
    struct gc_reading *reading;
    struct gc_names rows, columns;
};

static bool add_label(struct table *table, struct gc_names *names, const struct gc_row *row,
                      size_t column)
{
    size_t next = names->n;
    if (row->cell[column].length == 0)
        return gc_fail(table->reading->why, "line %zu, column %zu: the label is blank", row->line,
                       column + 1);
    return gc_names_add(names, row->cell[column]) == next ||
           gc_fail(table->reading->why, "line %zu: the label '%.*s' is a duplicate", row->line,
                   GC_SHOWN(row->cell[column]));
}

static bool read_body(struct table *table, struct gc_rows *rows, struct gc_row *row)
{
    struct gc_reading *reading = table->reading;
    const struct gc_row *top = &table->layout->sample[table->layout->first];
    struct gc_cell_reader reader = {reading, rows->separator};
    struct gc_number x = {0};
    size_t skip = table->layout->labelled;
    bool ok = true;
    /* Rows past those counted make the shape wrong, so they are checked but not kept. */
    size_t kept = table->layout->rows, entries = kept * (top->count - skip);
    gc_matrix_reserve(&reading->matrix, top->count - skip,
                      entries < GC_MAX_ENTRIES ? entries : GC_MAX_ENTRIES);
    while (ok && gc_next_row(rows, row)) {
        if (row->count != top->count)
            ok = gc_fail(reading->why,
                         "line %zu has %zu cell%s but line %zu has %zu: the table is ragged%s",
                         row->line, row->count, gc_plural(row->count), top->line, top->count,
                         rows->separator == ',' ? ", or has blank cells or commas inside numbers"
                                                : ", or has blank cells");
        ok = ok && gc_check_entries(reading, (reading->matrix.rows + 1) * (top->count - skip)) &&
             (!skip || add_label(table, &table->rows, row, 0));
        for (size_t k = skip; ok && k < row->count; k++) {
            ok = gc_cell_read(&reader, &x, row->cell[k], row->line, k + 1);
            if (reading->matrix.rows < kept)
                gc_matrix_append(&reading->matrix, k - skip, &x);
        }
        gc_matrix_end_row(&reading->matrix);
    }
    gc_number_clear(&x);
    return ok && !rows->failed && gc_cell_reader_finish(&reader);
}

static bool check_shape(const struct table *table)
{
    struct gc_reading *reading = table->reading;
    const struct gc_layout *layout = table->layout;
    size_t rows = reading->matrix.rows, columns = reading->matrix.columns;
    if (gc_check_shape(reading, rows, columns))
        return true;
    if (reading->neurons || columns == 0)
        return false;
    bool header = !layout->header && rows == columns + 1;
    bool labels = !layout->labelled && columns == rows + 1;
    return gc_fail(reading->why, "%s%s%s%s%s%s", reading->why->text,
                   layout->header  ? ", below its header"
                   : layout->first ? ", below its title"
                                   : "",
                   header ? ". If the first row is a header, give --format header" : "",
                   labels ? ". If the first column holds labels, give --format labels" : "",
                   columns + layout->labelled > 1 && (columns < 5 || rows > 2 * columns)
                       ? ". If it is an edge list, give --format edges"
                       : "",
                   layout->before[0].separator == ',' && columns == 2 * rows
                       ? ". Decimal commas need another separator, such as semicolons"
                       : "");
}

/* The number in a label such as V12 or [12,], or -1. */
static long number_in(const char *label)
{
    const char *digits = label + strcspn(label, "0123456789");
    size_t length = strspn(digits, "0123456789");
    return length > 0 && length < 10 ? strtol(digits, NULL, 10) : -1;
}

/* Whether the labels only count, from 0 or 1, as V1, V2, ... do. */
static bool only_count(const struct gc_names *names)
{
    long first = number_in(names->at[0]);
    for (size_t k = 0; k < names->n; k++) {
        if (number_in(names->at[k]) != first + (long)k)
            return false;
    }
    return first == 0 || first == 1;
}

static bool all_numbered(const struct gc_names *names)
{
    for (size_t k = 0; k < names->n; k++) {
        if (number_in(names->at[k]) < 0)
            return false;
    }
    return true;
}

/* Equal but for case, punctuation and the X that R puts before a digit. */
static bool alike(const char *a, const char *b)
{
    b += *b == 'X' && gc_is_digit(*a);
    for (;; a++, b++) {
        while (*a > 0 && !isalnum(*a))
            a++;
        while (*b > 0 && !isalnum(*b))
            b++;
        if (!*a || tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return *a == *b;
    }
}

/* Whether labels that differ still leave no doubt that column k is neuron k. */
static bool agree_by_position(const struct table *table)
{
    const struct gc_names *rows = &table->rows, *columns = &table->columns;
    size_t same = 0, moved = 0;
    for (size_t k = 0; k < rows->n; k++) {
        size_t place = gc_names_find(rows, gc_span_of(columns->at[k]));
        same += alike(rows->at[k], columns->at[k]);
        moved += place != k && place != rows->n;
    }
    if (table->layout->doubtful_top)
        return rows->n > 2 && only_count(rows) && only_count(columns);
    if (only_count(rows) && only_count(columns))
        return true;
    return moved == 0 && (same + 1 >= rows->n || (only_count(rows) && !all_numbered(columns)) ||
                          (only_count(columns) && !all_numbered(rows)));
}

static void move_columns(struct gc_matrix *A, const struct gc_indices *place)
{
    struct gc_entries entries = {0};
    size_t n = A->rows;
    for (size_t i = 0; i < n; i++) {
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++)
            gc_entries_add(&entries, i, place->at[A->index[k]], &A->value[k]);
    }
    gc_matrix_clear(A);
    gc_entries_finish(A, &entries, n, n);
}

static bool match_columns(struct table *table)
{
    struct gc_reading *reading = table->reading;
    struct gc_indices place = {0};
    const char *stranger = NULL;
    bool moved = false;
    for (size_t k = 0; k < table->columns.n && !stranger; k++) {
        gc_indices_push(&place, gc_names_find(&table->rows, gc_span_of(table->columns.at[k])));
        stranger = place.at[k] == table->rows.n ? table->columns.at[k] : NULL;
        moved |= place.at[k] != k;
    }
    bool by_position = reading->format.by_position || (stranger && agree_by_position(table));
    if (by_position) {
        gc_note(reading, "columns taken by position, not by label");
    } else if (!stranger && moved) {
        move_columns(&reading->matrix, &place);
        gc_note(reading, "columns reordered to match the row labels");
    }
    gc_indices_clear(&place);
    if (by_position || !stranger)
        return true;
    if (table->layout->doubtful_top)
        return gc_fail(
            reading->why,
            "line %zu is ragged or has a first cell that is blank or not a number. If it "
            "is a header, its labels differ from the rows'; give --format by-position",
            table->layout->header->line);
    return gc_fail(reading->why,
                   "line %zu: no row has the column label '%.60s'. If the columns are in the order "
                   "of the rows, give --format by-position",
                   table->layout->header->line, stranger);
}

static bool attach_labels(struct table *table)
{
    struct gc_reading *reading = table->reading;
    const struct gc_row *header = table->layout->header;
    size_t rows = reading->matrix.rows, columns = reading->matrix.columns;
    if (header && (columns > 1 || !reading->neurons)) {
        if (header->count < columns || header->count > columns + table->layout->labelled)
            return gc_fail(reading->why, "line %zu: the header has %zu cells for %zu columns",
                           header->line, header->count, columns);
        for (size_t k = header->count - columns; k < header->count; k++) {
            if (!add_label(table, &table->columns, header, k))
                return false;
        }
    }
    bool both = table->rows.n > 0 && table->columns.n > 0;
    if (both && rows == columns && !match_columns(table))
        return false;
    /* A column of row numbers names the neurons less well than a header does. */
    bool from_header = table->rows.n == 0 || rows < columns ||
                       (both && gc_is_digit(*table->rows.at[0]) && only_count(&table->rows) &&
                        !all_numbered(&table->columns) && !reading->format.by_position);
    struct gc_names *names = from_header ? &table->columns : &table->rows;
    if (names->n > 0)
        gc_note(reading, "labels from the %s", from_header ? "header" : "first column");
    return names->n == 0 || gc_names_to_labels(reading, names);
}

bool gc_read_table(const struct gc_layout *layout)
{
    struct table table = {layout, layout->reading};
    struct gc_rows rows = layout->before[layout->first];
    struct gc_row row = {0};
    layout->reading->kind = "table";
    bool ok = read_body(&table, &rows, &row) && check_shape(&table);
    gc_note_layout(layout, &rows);
    ok = ok && attach_labels(&table);
    gc_row_clear(&row);
    gc_names_clear(&table.rows);
    gc_names_clear(&table.columns);
    return ok;
}
