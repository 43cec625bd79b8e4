/* Reads an edge list in a given layout. An edge from j to i is entry (i, j). */
#include "formats/read/text/layout.h"

/* Checks the cells that hold no end and no weight. Gephi gives each edge's type in one. */
static bool read_remarks(bool *undirected, const struct gc_edge_layout *layout,
                         const struct gc_row *row, int sign)
{
    for (size_t k = layout->first; k < row->count; k++) {
        struct gc_span cell = row->cell[k];
        if (!gc_is_spare(layout, k))
            continue;
        *undirected |= gc_is_one_of(
            cell, k == layout->directed ? "false no 0" : "undirected mutual bidirectional");
        if (layout->reading->options->columns || k == layout->directed)
            continue;
        if ((layout->weight == SIZE_MAX && gc_cell_is_numeric(cell)) ||
            (sign > 0 && gc_is_one_of(cell, GC_SIGNS)))
            return gc_fail_at(
                layout->reading, row->line,
                "'%.*s' may be a weight or its sign, in a column that is not read; put "
                "signed weights in one column, or give --columns",
                GC_SHOWN(cell));
    }
    return true;
}

static bool add_edge(struct gc_entries entries[2], struct gc_names *names,
                     const struct gc_edge_layout *layout, const struct gc_row *row)
{
    struct gc_reading *reading = layout->reading;
    const struct gc_row *model = layout->header ? layout->header : layout->top;
    /* A header names the cells of a short row, unless blanks part them and any may be missing. */
    bool is_short =
        row->cells < model->count && (layout->sample->separator == ' ' || !layout->header);
    if (row->count > layout->width || is_short)
        return gc_fail(reading->why, "line %zu has %zu cell%s but line %zu has %zu%s", row->line,
                       row->count, gc_plural(row->count), model->line, layout->width,
                       is_short ? "" : "; a separator inside a cell needs quotes");
    struct gc_span from = gc_cell_at(row, layout->source), to = gc_cell_at(row, layout->target);
    if (from.length == 0 || to.length == 0)
        return gc_fail_at(reading, row->line, "the edge has no %s",
                          from.length ? "target" : "source");
    struct gc_number weight = gc_one;
    struct gc_span cell = gc_cell_at(row, layout->weight);
    if (layout->weight != SIZE_MAX &&
        !gc_cell_read(reading, &weight, cell, row->line, layout->weight + 1))
        return false;
    bool undirected = false, ok = read_remarks(&undirected, layout, row, gc_number_sign(&weight));
    size_t j = gc_names_add(names, from), i = gc_names_add(names, to);
    gc_entries_add(&entries[undirected], i, j, &weight);
    return ok && gc_check_entries(reading, entries[0].value.n + entries[1].value.n) &&
           gc_check_shape(reading, names->n, names->n);
}

static bool is_neuron(const struct gc_names *names, const struct gc_row *row, size_t column)
{
    return gc_names_find(names, gc_cell_at(row, column)) < names->n;
}

/* No title or header may be an edge. */
static bool check_skipped_rows(const struct gc_edge_layout *layout, const struct gc_names *names)
{
    const struct gc_row *typical = layout->sample->typical;
    struct gc_span source = gc_cell_at(typical, layout->source);
    for (const struct gc_row *row = layout->sample->row; row < layout->top; row++) {
        bool header = row == layout->header, word = gc_word_at(row, 0);
        if (header ? layout->reading->format.header || !word
                   : word && gc_cell_is_numeric(source) && !is_neuron(names, row, 0))
            continue;
        bool phrase = gc_contains(row->cell[0], ' ') && !gc_contains(source, ' ');
        bool doubtful = !layout->header && row->count > 1 &&
                        (!(phrase || gc_stands_apart(row)) || gc_numeric_at(row, layout->weight));
        if (doubtful || (row->count == 1 && gc_numeric_at(row, 0)) ||
            is_neuron(names, row, layout->source) || is_neuron(names, row, layout->target))
            return gc_ambiguous(
                layout->reading, row->line,
                "a %s, or an edge with an odd weight or number of cells. Mend it, or %s",
                header ? "header" : "title", header ? "give --format header" : "begin it with #");
    }
    return true;
}

/* No header, title or size may be taken for the first edge, whose neurons are 0 and 1. */
static bool check_first_row(const struct gc_edge_layout *layout, const struct gc_entries *entries,
                            size_t neurons)
{
    const struct gc_reading *reading = layout->reading;
    const struct gc_row *top = layout->top;
    size_t touching = 0;
    for (size_t k = 0; k < entries->row.n && touching < 2; k++)
        touching += entries->row.at[k] < 2 || entries->column.at[k] < 2;
    if (!reading->format.header && touching == 1 && neurons > 1 &&
        gc_word_at(top, layout->source) && (layout->weight == SIZE_MAX || gc_is_prose(top->text)))
        return gc_ambiguous(reading, top->line,
                            "a header or title, or an edge between two neurons that have no other; "
                            "give --format header or --format no-header");
    uint64_t n, columns, count;
    if (reading->format.edges || reading->said & GC_SAYS_EDGES || top->count > 3 ||
        !gc_cell_digits(&n, top->cell[0]) || !gc_cell_digits(&columns, gc_cell_at(top, 1)) ||
        !gc_cell_digits(&count, top->cell[top->count - 1]) || count + 1 != entries->row.n ||
        (n != columns && (top->count == 3 || n + 1 < neurons || n < 3)))
        return true;
    return gc_ambiguous(reading, top->line,
                        "an edge, or the size of the matrix; remove it, add a %%%%MatrixMarket "
                        "banner, or give --format edges");
}

/* Where only their places name the two ends, nothing may point to other columns. */
static bool check_ends(const struct gc_edge_layout *layout, const struct gc_names *names)
{
    size_t third = layout->first + 2;
    if (layout->reading->options->columns || gc_tells_direction(layout->header))
        return true;
    if (layout->reading->said & GC_SAYS_TARGET_FIRST)
        return gc_fail(layout->reading->why,
                       "a comment or title names the target before the source; give --columns "
                       "SOURCE,TARGET,WEIGHT by number");
    for (const struct gc_row *row = layout->top;
         third != layout->weight && row < layout->sample->end; row++) {
        if (row->count > third &&
            (is_neuron(names, row, third) || strchr("-<=\xe2", *row->cell[third - 1].at)))
            return gc_ambiguous(layout->reading, row->line,
                                "'%.*s' may be the target; give one edge a row, and --columns "
                                "%zu,%zu or --columns %zu,%zu",
                                GC_SHOWN(row->cell[third]), third - 1, third, third - 1, third + 1);
    }
    return true;
}

/* How a name shows a misreading, or that the file has lost something; or NULL. */
static const char *flaw_of(struct gc_span name, const struct gc_format *format, bool comments)
{
    uint64_t id;
    if (gc_cell_digits(&id, name))
        return NULL;
    if (comments && (*name.at == '#' || *name.at == '%'))
        return "begins like a comment, so edges from it would be skipped; put such names in quotes "
               "and remove the comments";
    if (gc_cell_integer(&id, name) && id > 1ULL << 53)
        return "is a floating-point number, which loses digits; save ids as integers or text";
    if (!format->exact_names && gc_is_one_of(name, GC_MISSING_VALUES " true false total total: ="))
        return "is ambiguous: a neuron, or a value that is missing or out of place; mend its rows, "
               "or give --format exact-names";
    if (*name.at == '(' && !gc_contains(name, ')'))
        return "is half of a bracket; quote such names, and save a sparse matrix as Matrix Market";
    return NULL;
}

static bool check_names(const struct gc_reading *reading, const struct gc_names *names,
                        bool comments)
{
    const char *fraction = NULL;
    bool numbers = !reading->format.edges;
    for (size_t k = 0; k < names->n; k++) {
        struct gc_span name = gc_span_of(names->at[k]);
        const char *flaw = flaw_of(name, &reading->format, comments);
        uint64_t id;
        if (flaw)
            return gc_fail(reading->why, "the name '%.*s' %s", GC_SHOWN(name), flaw);
        if (numbers && !gc_cell_integer(&id, name) && (numbers = gc_cell_is_numeric(name)) &&
            strpbrk(name.at, ".,"))
            fraction = name.at;
    }
    return !numbers || !fraction ||
           gc_fail(reading->why,
                   "'%.60s' is ambiguous: a weight, or a name; give --format table or --columns",
                   fraction);
}

static int compare_ids(const void *a, const void *b, void *ids)
{
    uint64_t first = ((uint64_t *)ids)[*(const uint32_t *)a],
             second = ((uint64_t *)ids)[*(const uint32_t *)b];
    return (first > second) - (first < second);
}

/* If all names are whole numbers, orders them by value, so that 7 and 7.0 are one neuron. */
static bool order_ids(struct gc_names *names, struct gc_entries entries[2])
{
    size_t n = names->n;
    GC_FREED uint64_t *ids = gc_allocate(n, sizeof *ids);
    GC_FREED uint32_t *order = gc_allocate(n, sizeof *order), *rank = gc_allocate(n, sizeof *rank);
    for (uint32_t k = 0; k < n; k++) {
        order[k] = k;
        if (!gc_cell_integer(&ids[k], gc_span_of(names->at[k])))
            return false;
    }
    qsort_r(order, n, sizeof *order, compare_ids, ids);
    gc_names_clear(names);
    for (size_t k = 0; k < n; k++) {
        char text[24];
        snprintf(text, sizeof text, "%zu", ids[order[k]]);
        rank[order[k]] = (uint32_t)gc_names_add(names, gc_span_of(text));
    }
    for (struct gc_entries *list = entries; list < entries + 2; list++) {
        for (size_t k = 0; k < list->row.n; k++) {
            list->row.at[k] = rank[list->row.at[k]];
            list->column.at[k] = rank[list->column.at[k]];
        }
    }
    return true;
}

static void note_columns(const struct gc_edge_layout *layout, size_t edges)
{
    const char *const roles[] = {"source", "target", "weight"};
    const size_t columns[] = {layout->source, layout->target, layout->weight};
    size_t used = layout->weight == SIZE_MAX ? 2 : 3, others = layout->width - used;
    gc_note(layout->reading, "%zu edge%s", edges, gc_plural(edges));
    for (size_t k = 0; k < used; k++) {
        struct gc_span name = gc_column_name(layout, columns[k]);
        gc_note(layout->reading, "%s column %zu%s%.*s%s", roles[k], columns[k] + 1,
                name.length ? " (" : "", GC_SHOWN(name), name.length ? ")" : "");
    }
    if (used == 2)
        gc_note(layout->reading, "every weight 1");
    if (layout->width > used)
        gc_note(layout->reading, "%zu other column%s ignored", others, gc_plural(others));
}

static bool build_matrix(struct gc_reading *reading, struct gc_names *names,
                         struct gc_entries entries[2])
{
    if (reading->said & GC_SAYS_BIPARTITE)
        return gc_fail(reading->why, "'%% bip' says that the two columns number different neurons; "
                                     "name them apart, and write '%% sym' or '%% asym'");
    if (order_ids(names, entries))
        gc_note(reading, "neurons in the order of their ids");
    else if (!reading->format.exact_names && !gc_names_check_spelling(names, reading->why))
        return false;
    size_t n = names->n, repeats = gc_entries_finish(&reading->matrix, entries, n, n);
    bool ok = gc_names_to_labels(reading, names) &&
              gc_make_undirected(reading, &reading->matrix, reading->said);
    if (ok && entries[1].value.n > 0) {
        GC_SCOPED(gc_matrix) directed = reading->matrix, undirected;
        repeats += gc_entries_finish(&undirected, &entries[1], n, n);
        ok = gc_make_undirected(reading, &undirected, GC_SAYS_UNDIRECTED);
        gc_matrix_sum(&reading->matrix, &directed, 1, &undirected);
    }
    if (repeats > 0)
        gc_note(reading, "%zu repeated pair%s summed", repeats, gc_plural(repeats));
    return ok;
}

bool gc_read_edges(const struct gc_edge_layout *layout)
{
    struct gc_reading *reading = layout->reading;
    struct gc_rows rows = layout->sample->before[layout->top - layout->sample->row];
    struct gc_entries entries[2] = {0}; /* the second, of rows that call themselves undirected */
    GC_SCOPED(gc_names) names = {0};
    GC_SCOPED(gc_row) row = {0};
    reading->kind = "edge list";
    reading->edge_list = true;
    while (!rows.failed && gc_next_row(&rows, &row))
        rows.failed = !add_edge(entries, &names, layout, &row);
    note_columns(layout, entries[0].value.n + entries[1].value.n);
    gc_note_head(layout->sample, &rows, layout->titles, layout->header);
    bool ok = !rows.failed && check_skipped_rows(layout, &names) &&
              (layout->header || check_first_row(layout, entries, names.n)) &&
              check_ends(layout, &names) && check_names(reading, &names, rows.comments > 0) &&
              gc_check_marks(reading, rows.separator) && build_matrix(reading, &names, entries);
    gc_entries_clear(&entries[0]);
    gc_entries_clear(&entries[1]);
    return ok;
}
