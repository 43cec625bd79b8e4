/* Tells a table from an edge list, and refuses a file that could be either. */
#include "formats/read/text/layout.h"

/* NumPy and SNAP write the header as a comment. One that names source and target is preferred. */
static void find_comment(struct gc_sample *sample)
{
    GC_SCOPED(gc_row) row = {0};
    const struct gc_row *first = sample->row;
    size_t width = sample->typical->count, line = 1;
    while (first->count != width)
        first++;
    for (const char *at = sample->before[0].at; at < first->text.at; at += strcspn(at, "\n") + 1) {
        struct gc_span text = {at + strspn(at, " \t#%/"), 0};
        row.line = line++;
        if (at + strspn(at, " \t") == text.at)
            continue;
        size_t word = strcspn(text.at, " \t\n");
        text.at += word > 0 && text.at[word - 1] == ':' ? word : 0; /* "# columns: to from" */
        text.length = strcspn(text.at, "\n");
        gc_split(&row, text, sample->separator);
        if (row.count < 2)
            gc_split(&row, text, gc_contains(text, ',') ? ',' : ' ');
        if (row.count > 1 && row.count <= width && row.count + 1 >= width &&
            !gc_numbers_in(&row, 0) &&
            (gc_tells_direction(&row) || !gc_tells_direction(&sample->comment))) {
            gc_row_clear(&sample->comment);
            sample->comment = row;
            row = (struct gc_row){0};
        }
    }
}

static bool is_whole(struct gc_span cell)
{
    uint64_t value;
    size_t sign = cell.length > 0 && *cell.at == '-';
    return gc_cell_integer(&value, (struct gc_span){cell.at + sign, cell.length - sign});
}

/* Whether rows of numbers make sense as edges: whole ids and, if few, some shared and no weight 0.
 * Negative ids count only beside weights that all have a point. */
static bool looks_like_graph(const struct gc_edge_layout *edges)
{
    GC_SCOPED(gc_names) ids = {0};
    size_t ends = 0;
    bool negative = false, zero = false, fractions = true, points = true;
    for (const struct gc_row *row = edges->top; row < edges->sample->end; row++) {
        struct gc_span from = gc_cell_at(row, edges->first), to = gc_cell_at(row, edges->first + 1);
        struct gc_span weight = gc_cell_at(row, edges->first + 2);
        if (!is_whole(from) || !is_whole(to))
            return false;
        negative |= *from.at == '-' || *to.at == '-';
        zero |= gc_zero_at(row, edges->first + 2);
        fractions &= weight.length > 0 && *weight.at != '-' && !is_whole(weight);
        points &= gc_contains(weight, '.');
        ends += gc_names_add(&ids, from) == gc_names_add(&ids, to) ? 1 : 2;
    }
    bool many = edges->sample->end - edges->top > 8, shared = ends > ids.n;
    return negative ? points && shared && !zero : many || (!zero && (shared || fractions));
}

static bool same_cell(const struct gc_row *row, size_t i, const struct gc_row *other, size_t j)
{
    struct gc_span a = gc_cell_at(row, i), b = gc_cell_at(other, j);
    return a.length == b.length && memcmp(a.at, b.at, a.length) == 0;
}

/* Whether the few rows of a square table are too much like edges to be taken as one. */
static bool square_may_be_edges(const struct gc_edge_layout *edges)
{
    const struct gc_sample *sample = edges->sample;
    const struct gc_row *row = edges->top;
    size_t count = (size_t)(sample->end - row);
    bool graph = sample->after.said || edges->reading->options->undirected, symmetric = !graph;
    if (count > 4 || count < 3U - graph || sample->typical->count > 3 || !looks_like_graph(edges))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (gc_contains(row[i].cell[0], '.') || gc_contains(row[i].cell[1], '.') ||
            (count == 2 && same_cell(&row[i], 0, &row[i], 1)))
            return false;
        for (size_t j = 0; j < i; j++) {
            if (same_cell(&row[i], 0, &row[j], 0) && same_cell(&row[i], 1, &row[j], 1))
                return false;
            symmetric &= same_cell(&row[i], j, &row[j], i);
        }
    }
    return !symmetric;
}

enum kind { TABLE, EDGES, EITHER };

static enum kind choose(const struct gc_table_layout *table, const struct gc_edge_layout *edges)
{
    const struct gc_sample *sample = table->sample;
    size_t width = sample->typical->count - edges->first;
    ssize_t named = 0, rows = sample->end - edges->top;
    for (const struct gc_row *row = edges->top; row < sample->end; row++)
        named += gc_word_at(row, edges->first) && gc_word_at(row, edges->first + 1);
    bool directed = gc_tells_direction(edges->header), names = 2 * named > rows;
    if (table->named && (!directed || (table->fits && table->top == edges->top)))
        return TABLE;
    if (directed || sample->after.said & GC_SAYS_EDGES)
        return EDGES;
    if (gc_names_weight(edges->header)) {
        if (!table->fits || names)
            return EDGES;
        if (width > 4 || !looks_like_graph(edges))
            return TABLE;
        return width == 3 && gc_column_name(edges, edges->first + 2).length > 1 ? EDGES : EITHER;
    }
    if (names && table->fits && table->width - table->labels > 1)
        return table->headers && table->header[0]->margin && !edges->first ? TABLE : EITHER;
    if (names)
        return gc_numbers_in(sample->typical, edges->first) > 2 ? TABLE : EDGES;
    if (table->fits)
        return table->labels == 0 && square_may_be_edges(edges) ? EITHER : TABLE;
    bool tall = !edges->first && width <= 3 && rows > (ssize_t)width;
    return tall && looks_like_graph(edges) ? EDGES : TABLE;
}

/* Without a header, empty rows and columns that complete a square could be zeros. */
static bool check_padding(const struct gc_table_layout *table)
{
    const struct gc_sample *sample = table->sample;
    const struct gc_row *header = table->lowest;
    size_t cells = sample->typical->cells + (table->labels ? 0 : sample->after.indent);
    size_t rows = table->rows + (table->labels ? 0 : sample->after.empty);
    size_t side = cells - table->labels, titles = sample->total - table->rows;
    bool headed =
        header && header->count > 1 &&
        (table->labels || header->cells >= sample->typical->cells || !gc_is_prose(header->text));
    /* Below a title, an empty first row, or a frame of one row and column, is a margin. */
    bool framed =
        sample->after.empty == 1 && sample->after.indent == 1 && cells == table->width + 1;
    bool sheet =
        titles > 0 && table->width > 1 &&
        (sample->before[1].empty > 0 || (framed && table->top->line > table->top[-1].line + 1));
    bool square = table->labels ? rows <= side && side <= rows + titles
                                : side <= rows && rows <= side + titles;
    if (headed || sheet || !square || cells <= table->width || table->top == sample->end ||
        table->reading->neurons || table->reading->format.blank_zero)
        return true;
    return gc_ambiguous(table->reading, table->top->line,
                        "the blank cells are margins, or the zeros of a %zu x %zu matrix; remove "
                        "them, or give --format blank-zero",
                        side, side);
}

static bool read_sampled(struct gc_sample *sample)
{
    struct gc_reading *reading = sample->reading;
    if (!reading->format.header)
        find_comment(sample);
    struct gc_edge_layout edges = gc_find_edge_rows(sample);
    struct gc_table_layout table = gc_find_table(sample);
    if (reading->options->rectangular && gc_tells_direction(edges.header) && !table.named)
        return gc_fail(reading->why, "this is an edge list, but a table is needed");
    bool open = !reading->format.edges && !reading->neurons && !reading->options->rectangular;
    enum kind given = reading->format.edges == GC_YES ? EDGES : TABLE;
    enum kind kind = open ? choose(&table, &edges) : given;
    const struct gc_row *top = kind == EDGES ? edges.top : table.top;
    top += kind == TABLE && !table.labels && top + 1 < sample->end && top->count <= 2 &&
           gc_words_in(top, 0) > 0; /* 1e3 * can pass for a damaged row */
    if (!gc_read_titles(reading, sample->before[0].at,
                        top < sample->end ? top->text.at : sample->after.at))
        return false;
    if (reading->format.blank_zero && !sample->after.grid && !gc_word_at(sample->typical, 0) &&
        !(table.labels > 1 && table.named) &&
        !(kind == EDGES && (gc_tells_direction(edges.header) || !open))) {
        struct gc_rows rows = sample->before[0]; /* without labels, an empty row is one of zeros */
        rows.grid = true;
        rows.indent = 0;
        return gc_sample_take(sample, rows) && read_sampled(sample);
    }
    if (kind == EITHER)
        return gc_ambiguous(
            reading, edges.top->line,
            "it begins a matrix, or a list of edges; give --format table or --format edges");
    if ((kind == TABLE || (open && !edges.header && table.labels == 0)) && !check_padding(&table))
        return false;
    return kind == TABLE ? gc_read_table(&table)
                         : gc_find_edge_columns(&edges) && gc_read_edges(&edges);
}

bool gc_read_delimited(struct gc_reading *reading, const char *text)
{
    GC_SCOPED(gc_sample) sample = {reading};
    struct gc_rows rows = {.at = text, .why = reading->why};
    reading->used_format = true;
    return gc_find_separator(&rows, reading) && gc_sample_take(&sample, rows) &&
           read_sampled(&sample);
}
