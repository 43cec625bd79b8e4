/* Edge lists. An edge from j to i is entry (i, j). */
#include "formats/read/text/layout.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct edges {
    struct gc_layout *layout;
    struct gc_reading *reading;
    struct gc_edge_columns columns;
    struct gc_cell_reader reader;
    struct gc_names names;
    struct gc_entries entries;
    size_t count;
};

static bool add_edge(struct edges *edges, const struct gc_row *row)
{
    struct gc_reading *reading = edges->reading;
    const struct gc_edge_columns *columns = &edges->columns;
    struct gc_span from = gc_cell_at(row, columns->source), to = gc_cell_at(row, columns->target);
    if (row->count > columns->width)
        return gc_fail(reading->why,
                       "line %zu has %zu cells where %zu are expected; a separator inside a name "
                       "or a number needs quotes around it",
                       row->line, row->count, columns->width);
    if (from.length == 0 || to.length == 0)
        return gc_fail(reading->why, "line %zu: the edge has no %s", row->line,
                       from.length ? "target" : "source");
    struct gc_number weight = gc_one, mirrored = {0};
    if (columns->weight != SIZE_MAX &&
        !gc_cell_read(&edges->reader, &weight, gc_cell_at(row, columns->weight), row->line,
                      columns->weight + 1)) {
        gc_number_clear(&weight);
        return false;
    }
    size_t j = gc_names_add(&edges->names, from), i = gc_names_add(&edges->names, to);
    if (reading->options->undirected && i != j) {
        gc_number_copy(&mirrored, &weight);
        gc_entries_add(&edges->entries, j, i, &mirrored);
    }
    gc_entries_add(&edges->entries, i, j, &weight);
    edges->count++;
    return gc_check_entries(reading, edges->entries.value.n) &&
           gc_check_shape(reading, edges->names.n, edges->names.n);
}

static bool names_a_neuron(const struct edges *edges, const struct gc_row *row)
{
    const struct gc_names *names = &edges->names;
    return gc_names_find(names, gc_cell_at(row, edges->columns.source)) < names->n ||
           gc_names_find(names, gc_cell_at(row, edges->columns.target)) < names->n;
}

/* No row above the data may be an edge. */
static bool check_skipped_rows(const struct edges *edges)
{
    const struct gc_layout *layout = edges->layout;
    for (const struct gc_row *row = layout->sample; row < layout->sample + layout->first; row++) {
        bool settled =
            row == layout->header && (edges->reading->format.header == GC_YES ||
                                      row->cell[0].length == 0 || gc_cell_is_numeric(row->cell[0]));
        bool prose = row != layout->header && row->count > 1 && edges->names.n > 0 &&
                     gc_is_digit(*edges->names.at[0]) && !gc_cell_is_numeric(row->cell[0]);
        bool cut_short = !layout->header && row->count > 1 && edges->reader.separator != ' ' &&
                         !memchr(row->cell[0].at, ' ', row->cell[0].length);
        if (!settled && !prose && (cut_short || names_a_neuron(edges, row)))
            return gc_fail(edges->reading->why,
                           "line %zu is ambiguous: it may be an edge, but has a missing or odd "
                           "weight or another number of cells than the edges below it. Mend it or, "
                           "if it is a header, give --format header or --format no-header",
                           row->line);
    }
    return true;
}

/* Without numbers, a header looks like an edge; but its words occur nowhere else. */
static bool first_row_is_header(bool *header, const struct edges *edges)
{
    const struct gc_layout *layout = edges->layout;
    const struct gc_row *top = &layout->sample[layout->first];
    size_t uses = 0, names = edges->columns.source < 2 && edges->columns.target < 2 ? 2 : 0;
    *header = false;
    if (layout->header || edges->reading->format.header || edges->columns.weight != SIZE_MAX ||
        gc_cell_is_numeric(top->cell[0]) || names == 0 || edges->names.n < 2)
        return true;
    for (size_t k = 0; k < edges->entries.row.n; k++)
        uses += edges->entries.row.at[k] < names || edges->entries.column.at[k] < names;
    if (uses > 1U + edges->reading->options->undirected)
        return true;
    *header = edges->count > 1 && gc_header_names_neurons(top) && !gc_header_names_neurons(top + 1);
    return *header || gc_fail(edges->reading->why,
                              "line %zu is ambiguous: a header, or an edge between two neurons "
                              "that have no other; give --format header or --format no-header",
                              top->line);
}

struct id {
    uint64_t value;
    size_t place;
};

static int compare_ids(const void *a, const void *b)
{
    uint64_t first = ((const struct id *)a)->value, second = ((const struct id *)b)->value;
    return (first > second) - (first < second);
}

/* If all names are whole numbers, orders them by value, so that 7 and 7.0 are one neuron. */
static bool order_ids(struct edges *edges)
{
    struct gc_names *names = &edges->names;
    struct id *ids = gc_allocate(names->n, sizeof *ids);
    size_t count = 0, distinct = 0;
    for (; count < names->n && gc_cell_integer(&ids[count].value, gc_span_of(names->at[count]));
         count++)
        ids[count].place = count;
    if (count == names->n) {
        uint32_t *rank = gc_allocate(count, sizeof *rank);
        qsort(ids, count, sizeof *ids, compare_ids);
        for (size_t k = 0; k < count; k++)
            free(names->at[k]);
        for (size_t k = 0; k < count; k++) {
            char text[24];
            if (k == 0 || ids[k].value != ids[k - 1].value) {
                snprintf(text, sizeof text, "%" PRIu64, ids[k].value);
                names->at[distinct++] = gc_copy_text(text);
            }
            rank[ids[k].place] = (uint32_t)distinct - 1;
        }
        names->n = distinct;
        for (size_t k = 0; k < edges->entries.row.n; k++) {
            edges->entries.row.at[k] = rank[edges->entries.row.at[k]];
            edges->entries.column.at[k] = rank[edges->entries.column.at[k]];
        }
        gc_note(edges->reading, "neurons in the order of their ids");
        free(rank);
    }
    free(ids);
    return distinct > 0;
}

static void note_column(const struct edges *edges, const char *role, size_t column)
{
    const struct gc_row *header = edges->layout->header;
    size_t shift = edges->columns.shift;
    if (column == SIZE_MAX)
        gc_note(edges->reading, "every weight 1");
    else if (header && column >= shift)
        gc_note(edges->reading, "%s column %zu (%.*s)", role, column + 1,
                GC_SHOWN(gc_cell_at(header, column - shift)));
    else
        gc_note(edges->reading, "%s column %zu", role, column + 1);
}

/* "n n count" or "n count" above that many rows gives the size, and is no edge. */
static bool check_no_size_line(const struct edges *edges)
{
    const struct gc_row *top = &edges->layout->sample[edges->layout->first];
    uint64_t n, columns, count;
    if (edges->layout->header || edges->reading->format.edges || top->count > 3 ||
        !gc_cell_digits(&n, top->cell[0]) || !gc_cell_digits(&columns, gc_cell_at(top, 1)) ||
        !gc_cell_digits(&count, top->cell[top->count - 1]) || count + 1 != edges->count ||
        (n != columns && (top->count == 3 || n + 1 < edges->names.n || n < 3)))
        return true;
    return gc_fail(edges->reading->why,
                   "line %zu is ambiguous: an edge, or the size of the matrix; remove it, add a "
                   "%%%%MatrixMarket banner, or give --format edges",
                   top->line);
}

/* Where only their places name the two ends, the third column must not look like a neuron. */
static bool check_ends(const struct edges *edges)
{
    const struct gc_layout *layout = edges->layout;
    size_t third = edges->columns.target + 1;
    if (edges->reading->options->columns || third == edges->columns.weight ||
        (layout->header && gc_header_tells_direction(layout->header)))
        return true;
    for (size_t k = layout->first; k < layout->sampled; k++) {
        const struct gc_row *row = &layout->sample[k];
        if (row->count <= third || third == edges->columns.source)
            continue;
        struct gc_span middle = row->cell[third - 1];
        bool arrow = strchr("-<=", *middle.at) || (middle.length == 3 && *middle.at == '\xe2');
        if (arrow || gc_names_find(&edges->names, row->cell[third]) < edges->names.n)
            return gc_fail(
                edges->reading->why,
                "line %zu: the target column is ambiguous, since '%.*s' may be a neuron; "
                "give one edge a row, and --columns %zu,%zu or --columns %zu,%zu",
                row->line, GC_SHOWN(row->cell[third]), third - 1, third, third - 1, third + 1);
    }
    return true;
}

/* Refuses names that show a misreading, or that the file has lost something. */
static bool check_names(const struct edges *edges, const struct gc_rows *rows)
{
    struct gc_reason *why = edges->reading->why;
    const char *fraction = NULL;
    bool numbers = !edges->reading->format.edges;
    for (size_t k = 0; k < edges->names.n; k++) {
        struct gc_span name = gc_span_of(edges->names.at[k]);
        uint64_t id;
        if (gc_cell_digits(&id, name))
            continue;
        if (rows->comments > 0 && (*name.at == '#' || *name.at == '%'))
            return gc_fail(why,
                           "the name '%.*s' begins like a comment, so edges from it would be "
                           "skipped; put such names in quotes and remove the comments",
                           GC_SHOWN(name));
        if (gc_cell_integer(&id, name) && id > 1ULL << 53)
            return gc_fail(why,
                           "the id '%.*s' was saved as a floating-point number, which cannot hold "
                           "all its digits; save ids as integers or text",
                           GC_SHOWN(name));
        numbers = numbers && gc_cell_is_numeric(name);
        if (numbers && !gc_cell_integer(&id, name) && strpbrk(name.at, ".,"))
            fraction = name.at;
    }
    return !numbers || !fraction ||
           gc_fail(why,
                   "'%.60s' is ambiguous: a weight, or the name of a neuron; give --format table, "
                   "or --columns for an edge list",
                   fraction);
}

static bool finish(struct edges *edges, const struct gc_rows *rows)
{
    struct gc_reading *reading = edges->reading;
    size_t unused = edges->columns.width - 2 - (edges->columns.weight != SIZE_MAX);
    if (!check_skipped_rows(edges) || !check_no_size_line(edges) || !check_ends(edges) ||
        !check_names(edges, rows) || !gc_cell_reader_finish(&edges->reader))
        return false;
    gc_note(reading, "%zu %sedge%s", edges->count,
            reading->options->undirected ? "undirected " : "", gc_plural(edges->count));
    note_column(edges, "source", edges->columns.source);
    note_column(edges, "target", edges->columns.target);
    note_column(edges, "weight", edges->columns.weight);
    if (unused > 0)
        gc_note(reading, "%zu other column%s ignored", unused, gc_plural(unused));
    gc_note_layout(edges->layout, rows);
    if (!order_ids(edges) && !reading->format.exact_names &&
        !gc_names_check_spelling(&edges->names, reading->why))
        return false;
    size_t n = edges->names.n, repeats = gc_entries_finish(&reading->matrix, &edges->entries, n, n);
    if (repeats > 0)
        gc_note(reading, "%zu repeated pair%s summed", repeats, gc_plural(repeats));
    return gc_names_to_labels(reading, &edges->names);
}

/* Reads the list, unless its first row turns out to be a header. */
static bool read_from_first_row(struct gc_layout *layout, bool *header)
{
    struct gc_rows rows = layout->before[layout->first];
    struct edges edges = {layout, layout->reading, .reader = {layout->reading, rows.separator}};
    struct gc_row row = {0};
    bool ok = gc_find_edge_columns(&edges.columns, layout);
    while (ok && gc_next_row(&rows, &row))
        ok = add_edge(&edges, &row);
    ok = ok && !rows.failed && first_row_is_header(header, &edges) &&
         (*header || finish(&edges, &rows));
    gc_row_clear(&row);
    gc_names_clear(&edges.names);
    gc_entries_clear(&edges.entries);
    return ok;
}

/* A row such as "-,-,nS" or "(id),(id),(mV)". */
static bool holds_units(const struct gc_row *row)
{
    size_t unnamed = 0;
    for (size_t k = 0; k < row->count; k++)
        unnamed += row->cell[k].length == 0 || strchr("-([", *row->cell[k].at);
    return unnamed >= 2;
}

bool gc_read_edges(struct gc_layout *layout)
{
    bool header = false;
    /* Below the header there are no titles, only units and edges. */
    while (layout->header && layout->header != &layout->commented_header &&
           &layout->sample[layout->first - 1] > layout->header &&
           !holds_units(&layout->sample[layout->first - 1]))
        layout->first--;
    layout->reading->kind = "edge list";
    layout->reading->used_edge_options = true;
    if (!read_from_first_row(layout, &header))
        return false;
    if (header)
        layout->header = &layout->sample[layout->first++];
    return !header || read_from_first_row(layout, &header);
}
