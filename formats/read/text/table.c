/* Reads a table in a given layout, and matches its columns to its rows by their labels. */
#include "formats/read/text/layout.h"

#include <ctype.h>

/* The labels along one side, on each level, and last on all levels joined. */
struct axis {
    struct gc_names level[GC_MAX_LEVELS + 1];
    size_t levels, length, latest[GC_MAX_LEVELS];
    struct gc_reason flaw; /* the first blank or repeated label of the last level */
};

/* A blank label continues the one before it, as merged cells do, but only in the joined level. */
static void add_labels(struct axis *axis, const struct gc_span *labels, size_t line)
{
    struct gc_reason joined = {""};
    for (size_t k = 0; k < axis->levels; k++) {
        struct gc_names *names = &axis->level[k];
        if (labels[k].length > 0)
            axis->latest[k] = gc_names_add(names, labels[k]);
        if (axis->levels > 1 && names->n > 0)
            gc_join(&joined, "/", names->at[axis->latest[k]]);
        if (k + 1 == axis->levels && names->n <= axis->length && !*axis->flaw.text)
            gc_say(&axis->flaw, "line %zu: the label '%.*s' is %s", line, GC_SHOWN(labels[k]),
                   labels[k].length ? "a duplicate" : "blank");
    }
    if (*joined.text)
        gc_names_add(&axis->level[axis->levels], gc_span_of(joined.text));
    axis->length++;
}

static void axis_clear(struct axis *axis)
{
    for (size_t k = 0; k <= axis->levels; k++)
        gc_names_clear(&axis->level[k]);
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

/* How the labels of two sides compare. Between levels, the later answer prevails. */
enum agreement { UNRELATED, ALIKE_IN_PLACE, EQUAL, PARTLY_MOVED, REORDERED };

static enum agreement compare(const struct gc_names *rows, const struct gc_names *columns)
{
    size_t same = 0, found = 0, moved = 0;
    for (size_t k = 0; k < rows->n; k++) {
        size_t place = gc_names_find(rows, gc_span_of(columns->at[k]));
        same += alike(rows->at[k], columns->at[k]);
        found += place < rows->n;
        moved += place < rows->n && place != k;
    }
    if (found == rows->n)
        return moved ? REORDERED : EQUAL;
    enum gc_numbering left = gc_numbering(rows->at, rows->n),
                      above = gc_numbering(columns->at, rows->n);
    if (left >= GC_COUNTING && above >= GC_COUNTING)
        return ALIKE_IN_PLACE;
    if (moved)
        return PARTLY_MOVED;
    bool one_side_counts = (left >= GC_COUNTING && !above) || (above >= GC_COUNTING && !left);
    return same + 1 >= rows->n || one_side_counts ? ALIKE_IN_PLACE : UNRELATED;
}

static void move_columns(struct gc_matrix *A, const struct gc_names *rows,
                         const struct gc_names *columns)
{
    struct gc_entries entries = {0};
    GC_SCOPED(gc_indices) place = {0};
    for (size_t j = 0; j < columns->n; j++)
        gc_indices_push(&place, gc_names_find(rows, gc_span_of(columns->at[j])));
    for (size_t i = 0; i < rows->n; i++) {
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++)
            gc_entries_add(&entries, i, place.at[A->index[k]], &A->value[k]);
    }
    gc_matrix_clear(A);
    gc_entries_finish(A, &entries, rows->n, rows->n);
}

/* The first level that tells all neurons apart, or NULL. Row numbers come last. */
static struct gc_names *best_level(struct axis *axis)
{
    struct gc_names *best = NULL;
    for (size_t k = 0; axis->levels > 0 && k <= axis->levels; k++) {
        if (axis->level[k].n == axis->length &&
            (!best || (k < axis->levels && gc_numbering(best->at, best->n) == GC_ROW_NUMBERS)))
            best = &axis->level[k];
    }
    return best;
}

/* Sets `left` to the level of the rows that the header matches best. */
static bool match(struct gc_reading *reading, struct gc_names **left, struct axis *rows,
                  struct axis *columns, size_t line)
{
    bool by_label = !reading->format.by_position;
    enum agreement best = by_label ? UNRELATED : ALIKE_IN_PLACE;
    const struct gc_names *above = best_level(columns);
    for (struct gc_names *r = rows->level; by_label && r <= rows->level + rows->levels; r++) {
        for (struct gc_names *c = columns->level; c <= columns->level + columns->levels; c++) {
            if (r->n == rows->length && c->n == rows->length && compare(r, c) > best) {
                best = compare(r, c);
                *left = r;
                above = c;
            }
        }
    }
    if (best == REORDERED) {
        move_columns(&reading->matrix, *left, above);
        gc_note(reading, "columns reordered to match the row labels");
    }
    if (best == ALIKE_IN_PLACE)
        gc_note(reading, "columns taken by position, not by label");
    if (best != UNRELATED && best != PARTLY_MOVED)
        return true;
    size_t k = 0;
    while (gc_names_find(*left, gc_span_of(above->at[k])) < above->n)
        k++;
    return gc_fail_at(reading, line,
                      "no row has the column label '%.60s'. If the columns are in the order of the "
                      "rows, give --format by-position",
                      above->at[k]);
}

static bool label_neurons(struct gc_reading *reading, struct axis *rows, struct axis *columns,
                          size_t header_line)
{
    struct gc_names *left = best_level(rows), *above = best_level(columns);
    bool by_position = reading->format.by_position, square = rows->length == columns->length;
    if (!by_position && rows->levels > 0 && !left)
        return gc_fail(reading->why, "%s%s", rows->flaw.text,
                       reading->neurons ? "" : "; to go by the order, give --format by-position");
    if (!by_position && columns->levels > 0 && !above)
        return gc_fail(reading->why, "%s%s", columns->flaw.text,
                       reading->neurons ? "" : "; to go by the order, give --format no-header");

    if (left && above && square && !match(reading, &left, rows, columns, header_line))
        return false;
    /* A column of row numbers names the neurons less well than a header does. */
    bool from_header =
        !left || rows->length < reading->matrix.columns ||
        (above && square && !by_position && gc_numbering(left->at, left->n) == GC_ROW_NUMBERS &&
         !gc_numbering(above->at, above->n));
    struct gc_names *names = from_header ? above : left;
    if (!names || names->n == 0)
        return true;
    struct gc_span last = gc_span_of(names->at[names->n - 1]);
    if (!reading->format.exact_names && !reading->neurons && names->n > 1 &&
        (gc_has_word(last, "total totals") || gc_is_one_of(last, "sum all")))
        return gc_fail(reading->why,
                       "the last label, '%.*s', is ambiguous: a neuron, or the sums of the rows "
                       "and columns; remove them, or give --format exact-names",
                       GC_SHOWN(last));
    const char *side = names == rows->level ? "first column" : "rows";
    gc_note(reading, "labels from the %s", from_header ? "header" : side);
    return gc_names_to_labels(reading, names);
}

static bool read_body(const struct gc_table_layout *layout, struct gc_rows *rows,
                      struct axis *labels)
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
        struct gc_span label[GC_MAX_LEVELS] = {0};
        for (size_t k = 0; k < layout->labels; k++)
            label[k] = gc_cell_at(&row, k);
        add_labels(labels, label, row.line);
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

static void read_headers(struct axis *out, const struct gc_table_layout *layout)
{
    size_t columns = layout->width - layout->labels;
    out->levels = columns > 1 || !layout->reading->neurons ? layout->headers : 0;
    for (size_t j = 0; out->levels > 0 && j < columns; j++) {
        struct gc_span label[GC_MAX_LEVELS] = {0};
        for (size_t k = 0; k < out->levels; k++) {
            const struct gc_row *row = layout->header[k];
            bool aligned =
                row->cells >= layout->width && (row->count == layout->width || row->margin > 0);
            label[k] = gc_cell_at(row, j + (aligned ? layout->labels : row->count - columns));
        }
        add_labels(out, label, layout->lowest->line);
    }
}

/* pandas and R put the name of the rows in the corner, as after a pivot of a list of edges. */
static bool check_corner(const struct gc_table_layout *layout)
{
    struct gc_reading *reading = layout->reading;
    const struct gc_read_options *options = reading->options;
    const struct gc_row *header = layout->lowest;
    if (!header || layout->labels != 1 || header->count != layout->width || reading->neurons ||
        options->transpose || options->undirected || options->rectangular)
        return true;
    struct gc_span corner = gc_cell_at(header, 0);
    if (!gc_has_word(corner, "source sources src from pre presyn presynaptic sender") ||
        gc_has_word(corner, "target targets to post"))
        return true;
    return gc_fail_at(reading, header->line,
                      "the corner '%.*s' says that the rows are the sources; give --transpose, or "
                      "if they are the targets, rename it",
                      GC_SHOWN(corner));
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
    GC_SCOPED(axis) left = {.levels = layout->labels}, above = {0};
    reading->kind = "table";
    if (!read_body(layout, &rows, &left) || !check_shape(layout) || !check_corner(layout))
        return false;
    gc_note_head(sample, &rows, layout->titles, layout->lowest);
    read_headers(&above, layout);
    return label_neurons(reading, &left, &above, layout->lowest ? layout->lowest->line : 0);
}
