/* Reads an edge list in a given layout. An edge from j to i is entry (i, j). */
#include "formats/read/text/layout.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct edges {
    const struct gc_edge_layout *layout;
    struct gc_reading *reading;
    struct gc_cell_reader reader;
    struct gc_names names;
    struct gc_entries entries, undirected; /* the latter, of rows that call themselves so */
    size_t count, near_first;              /* edges; those that share a neuron with the first */
};

/* Looks at the cells that hold no end and no weight. Gephi gives each edge's type in one. */
static bool read_remarks(const struct edges *edges, const struct gc_row *row, bool *undirected)
{
    const struct gc_edge_layout *layout = edges->layout;
    bool unweighted = layout->weight == SIZE_MAX && !edges->reading->options->columns;
    for (size_t k = layout->first; k < row->count; k++) {
        if (k == layout->source || k == layout->target || k == layout->weight)
            continue;
        bool flag = gc_is_one_of(gc_column_name(layout, k), "directed");
        *undirected |= gc_is_one_of(row->cell[k], flag ? "false no 0" : "undirected mutual");
        if (unweighted && !flag && gc_cell_is_numeric(row->cell[k]))
            return gc_fail(edges->reading->why,
                           "line %zu, column %zu: '%.*s' may be a weight, but the first rows have "
                           "none; give --columns",
                           row->line, k + 1, GC_SHOWN(row->cell[k]));
    }
    return true;
}

static bool add_edge(struct edges *edges, const struct gc_row *row)
{
    struct gc_reading *reading = edges->reading;
    const struct gc_edge_layout *layout = edges->layout;
    const struct gc_row *model =
        layout->header ? layout->header : &layout->sample->row[layout->top];
    /* A header names the cells of a short row, unless blanks part them and any may be missing. */
    bool is_short =
        row->cells < model->count && (edges->reader.separator == ' ' || !layout->header);
    if (row->count > layout->width || is_short)
        return gc_fail(reading->why, "line %zu has %zu cell%s but line %zu has %zu%s", row->line,
                       row->count, gc_plural(row->count), model->line, layout->width,
                       is_short ? "" : "; a separator inside a cell needs quotes");
    struct gc_span from = gc_cell_at(row, layout->source), to = gc_cell_at(row, layout->target);
    if (from.length == 0 || to.length == 0)
        return gc_fail(reading->why, "line %zu: the edge has no %s", row->line,
                       from.length ? "target" : "source");
    struct gc_number weight = gc_one;
    bool undirected = false;
    if (!read_remarks(edges, row, &undirected) ||
        (layout->weight != SIZE_MAX &&
         !gc_cell_read(&edges->reader, &weight, gc_cell_at(row, layout->weight), row->line,
                       layout->weight + 1))) {
        gc_number_clear(&weight);
        return false;
    }
    size_t j = gc_names_add(&edges->names, from), i = gc_names_add(&edges->names, to);
    gc_entries_add(undirected ? &edges->undirected : &edges->entries, i, j, &weight);
    edges->near_first += i < 2 || j < 2;
    return gc_check_entries(reading, ++edges->count) &&
           gc_check_shape(reading, edges->names.n, edges->names.n);
}

static bool is_neuron(const struct edges *edges, const struct gc_row *row, size_t column)
{
    return gc_names_find(&edges->names, gc_cell_at(row, column)) < edges->names.n;
}

/* No title or header may be an edge. */
static bool check_skipped_rows(const struct edges *edges)
{
    const struct gc_edge_layout *layout = edges->layout;
    const struct gc_sample *sample = layout->sample;
    struct gc_span source = gc_cell_at(sample->typical, layout->source);
    for (const struct gc_row *row = sample->row; row < sample->row + layout->top; row++) {
        bool header = row == layout->header;
        if (header ? edges->reading->format.header || !gc_word_at(row, 0)
                   : gc_word_at(row, 0) && gc_numeric_at(sample->typical, layout->source) &&
                         !is_neuron(edges, row, 0))
            continue;
        bool phrase = memchr(row->cell[0].at, ' ', row->cell[0].length) &&
                      !memchr(source.at, ' ', source.length);
        bool doubtful = !layout->header && row->count > 1 &&
                        (!(phrase || gc_stands_apart(row)) || gc_numeric_at(row, layout->weight));
        if (doubtful || (row->count == 1 && gc_numeric_at(row, 0)) ||
            is_neuron(edges, row, layout->source) || is_neuron(edges, row, layout->target))
            return gc_fail(edges->reading->why,
                           "line %zu is ambiguous: a %s, or an edge with an odd weight or number "
                           "of cells. Mend it, or %s",
                           row->line, header ? "header" : "title",
                           header ? "give --format header" : "begin it with #");
    }
    return true;
}

/* No header, title or size may be taken for the first edge. */
static bool check_first_row(const struct edges *edges)
{
    const struct gc_edge_layout *layout = edges->layout;
    const struct gc_reading *reading = edges->reading;
    const struct gc_row *top = &layout->sample->row[layout->top];
    uint64_t n, columns, count;
    if (layout->header)
        return true;
    if (!reading->format.header && edges->near_first == 1 && edges->names.n > 1 &&
        gc_word_at(top, layout->source) && (layout->weight == SIZE_MAX || gc_is_prose(top->text)))
        return gc_fail(reading->why,
                       "line %zu is ambiguous: a header or title, or an edge between two neurons "
                       "that have no other; give --format header or --format no-header",
                       top->line);
    if (reading->format.edges || reading->said & GC_SAYS_EDGES || top->count > 3 ||
        !gc_cell_digits(&n, top->cell[0]) || !gc_cell_digits(&columns, gc_cell_at(top, 1)) ||
        !gc_cell_digits(&count, top->cell[top->count - 1]) || count + 1 != edges->count ||
        (n != columns && (top->count == 3 || n + 1 < edges->names.n || n < 3)))
        return true;
    return gc_fail(reading->why,
                   "line %zu is ambiguous: an edge, or the size of the matrix; remove it, add a "
                   "%%%%MatrixMarket banner, or give --format edges",
                   top->line);
}

/* Where only their places name the two ends, the third column must not look like a neuron. */
static bool check_ends(const struct edges *edges)
{
    const struct gc_edge_layout *layout = edges->layout;
    size_t third = layout->first + 2;
    if (edges->reading->options->columns || third == layout->weight ||
        gc_header_tells_direction(layout->header))
        return true;
    for (size_t k = layout->top; k < layout->sample->count; k++) {
        const struct gc_row *row = &layout->sample->row[k];
        if (row->count > third &&
            (is_neuron(edges, row, third) || strchr("-<=\xe2", *row->cell[third - 1].at)))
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
        if (!edges->reading->format.exact_names &&
            gc_is_one_of(name, GC_MISSING_VALUES " true false total total:"))
            return gc_fail(why,
                           "the name '%.*s' is ambiguous: a neuron, or a value that is missing or "
                           "out of place; mend its rows, or give --format exact-names",
                           GC_SHOWN(name));
        if (*name.at == '(' && !memchr(name.at, ')', name.length))
            return gc_fail(why,
                           "'%.*s' is half of a bracket, and no name; put such names in quotes, "
                           "and save a sparse matrix as Matrix Market",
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

struct id {
    uint64_t value;
    size_t place;
};

static int compare_ids(const void *a, const void *b)
{
    uint64_t first = ((const struct id *)a)->value, second = ((const struct id *)b)->value;
    return (first > second) - (first < second);
}

static void renumber(struct gc_entries *entries, const uint32_t *rank)
{
    for (size_t k = 0; k < entries->row.n; k++) {
        entries->row.at[k] = rank[entries->row.at[k]];
        entries->column.at[k] = rank[entries->column.at[k]];
    }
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
        renumber(&edges->entries, rank);
        renumber(&edges->undirected, rank);
        gc_note(edges->reading, "neurons in the order of their ids");
        free(rank);
    }
    free(ids);
    return distinct > 0;
}

static void note_columns(const struct edges *edges)
{
    const struct gc_edge_layout *layout = edges->layout;
    const char *const roles[] = {"source", "target", "weight"};
    const size_t columns[] = {layout->source, layout->target, layout->weight};
    size_t used = layout->weight == SIZE_MAX ? 2 : 3;
    gc_note(edges->reading, "%zu edge%s", edges->count, gc_plural(edges->count));
    for (size_t k = 0; k < used; k++) {
        struct gc_span name = gc_column_name(layout, columns[k]);
        gc_note(edges->reading, "%s column %zu%s%.*s%s", roles[k], columns[k] + 1,
                name.length ? " (" : "", GC_SHOWN(name), name.length ? ")" : "");
    }
    if (used == 2)
        gc_note(edges->reading, "every weight 1");
    if (layout->width > used)
        gc_note(edges->reading, "%zu other column%s ignored", layout->width - used,
                gc_plural(layout->width - used));
}

static bool build_matrix(struct edges *edges)
{
    struct gc_reading *reading = edges->reading;
    size_t n = edges->names.n, repeats = gc_entries_finish(&reading->matrix, &edges->entries, n, n);
    bool ok = gc_names_to_labels(reading, &edges->names) &&
              gc_make_undirected(reading, &reading->matrix, reading->said);
    if (ok && edges->undirected.value.n > 0) {
        struct gc_matrix directed = reading->matrix, undirected;
        repeats += gc_entries_finish(&undirected, &edges->undirected, n, n);
        ok = gc_make_undirected(reading, &undirected, GC_SAYS_UNDIRECTED);
        gc_matrix_sum(&reading->matrix, &directed, 1, &undirected);
        gc_matrix_clear(&directed);
        gc_matrix_clear(&undirected);
    }
    if (repeats > 0)
        gc_note(reading, "%zu repeated pair%s summed", repeats, gc_plural(repeats));
    return ok;
}

static bool finish(struct edges *edges, const struct gc_rows *rows)
{
    const struct gc_edge_layout *layout = edges->layout;
    struct gc_reading *reading = edges->reading;
    note_columns(edges);
    gc_note_head(layout->sample, rows, layout->titles, layout->header);
    if (!check_skipped_rows(edges) || !check_first_row(edges) || !check_ends(edges) ||
        !check_names(edges, rows) || !gc_cell_reader_finish(&edges->reader))
        return false;
    if (reading->said & GC_SAYS_BIPARTITE)
        return gc_fail(reading->why, "'%% bip' says that the two columns number different neurons; "
                                     "name them apart, and write '%% sym' or '%% asym'");
    if (!order_ids(edges) && !reading->format.exact_names &&
        !gc_names_check_spelling(&edges->names, reading->why))
        return false;
    return build_matrix(edges);
}

bool gc_read_edges(struct gc_edge_layout *layout)
{
    struct gc_reading *reading = layout->sample->reading;
    reading->kind = "edge list";
    reading->edge_list = true;
    if (!gc_find_edge_columns(layout))
        return false;
    struct gc_rows rows = layout->sample->before[layout->top];
    struct edges edges = {layout, reading, {reading, rows.separator}};
    struct gc_row row = {0};
    bool ok = true;
    while (ok && gc_next_row(&rows, &row))
        ok = add_edge(&edges, &row);
    ok = ok && !rows.failed && finish(&edges, &rows);
    gc_row_clear(&row);
    gc_names_clear(&edges.names);
    gc_entries_clear(&edges.entries);
    gc_entries_clear(&edges.undirected);
    return ok;
}
