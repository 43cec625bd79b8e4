/* Tells a table from an edge list, and refuses a file that could be either. */
#include "formats/read/text/layout.h"

#include <stdlib.h>
#include <string.h>

/* NumPy and SNAP write the header as a comment. One that names source and target is preferred. */
static void find_comment(struct gc_sample *sample)
{
    struct gc_row row = {0};
    const struct gc_row *first = sample->row;
    size_t width = sample->typical->count, line = 1;
    while (first->count != width)
        first++;
    for (const char *at = sample->before[0].at; at < first->text.at; at += strcspn(at, "\n") + 1) {
        struct gc_span text = {at + strspn(at, " \t#%/"), 0};
        row.line = line++;
        if (strspn(at, " \t") == (size_t)(text.at - at))
            continue;
        size_t word = strcspn(text.at, " \t\n");
        text.at += word > 0 && text.at[word - 1] == ':' ? word : 0; /* "# columns: to from" */
        text.length = strcspn(text.at, "\n");
        gc_split(&row, text, sample->before[0].separator);
        if (row.count < 2)
            gc_split(&row, text, memchr(text.at, ',', text.length) ? ',' : ' ');
        if (row.count > 1 && row.count <= width && row.count + 1 >= width &&
            gc_count_cells(&row, 0, gc_numeric_at) == 0 &&
            (gc_header_tells_direction(&row) || !gc_header_tells_direction(&sample->comment))) {
            gc_row_clear(&sample->comment);
            sample->comment = row;
            row = (struct gc_row){0};
        }
    }
    gc_row_clear(&row);
}

static bool is_id(struct gc_span cell, bool negative_too)
{
    uint64_t id;
    size_t sign = negative_too && cell.length > 0 && *cell.at == '-';
    return gc_cell_integer(&id, (struct gc_span){cell.at + sign, cell.length - sign});
}

/* Whether rows of numbers make sense as edges: whole ids and, if few, some shared and no weight 0.
 * Negative ids count only beside weights that all have a point. */
static bool looks_like_graph(const struct gc_edge_layout *edges)
{
    const struct gc_sample *sample = edges->sample;
    struct gc_names ids = {0};
    size_t ends = 0, fractions = 0, points = 0, zeros = 0, whole = 0, signed_whole = 0;
    size_t rows = sample->count - edges->top;
    for (const struct gc_row *row = &sample->row[edges->top]; row < sample->row + sample->count;
         row++) {
        struct gc_span from = gc_cell_at(row, edges->first), to = gc_cell_at(row, edges->first + 1);
        struct gc_span weight = gc_cell_at(row, edges->first + 2);
        uint64_t value;
        whole += is_id(from, false) && is_id(to, false);
        signed_whole += is_id(from, true) && is_id(to, true);
        zeros += gc_cell_integer(&value, weight) && value == 0;
        fractions += weight.length > 0 && *weight.at != '-' && !is_id(weight, false);
        points += memchr(weight.at, '.', weight.length) != NULL;
        ends += gc_names_add(&ids, from) == gc_names_add(&ids, to) ? 1 : 2;
    }
    bool shared = ids.n < ends;
    gc_names_clear(&ids);
    if (whole < rows)
        return signed_whole == rows && points == rows && shared && zeros == 0;
    return rows > 8 || (zeros == 0 && (shared || fractions == rows));
}

static bool same_cell(struct gc_span a, struct gc_span b)
{
    return a.length == b.length && memcmp(a.at, b.at, a.length) == 0;
}

/* Whether the few rows of a square table are too much like edges to be taken as one. */
static bool square_may_be_edges(const struct gc_edge_layout *edges)
{
    const struct gc_sample *sample = edges->sample;
    const struct gc_row *row = &sample->row[edges->top];
    size_t count = sample->count - edges->top;
    bool graph = sample->after.said || sample->reading->options->undirected, symmetric = !graph;
    if (count > 4 || count < 3U - graph || sample->typical->count > 3 || !looks_like_graph(edges))
        return false;
    for (size_t i = 0; i < count; i++) {
        struct gc_span from = gc_cell_at(&row[i], 0), to = gc_cell_at(&row[i], 1);
        if (memchr(from.at, '.', from.length) || memchr(to.at, '.', to.length) ||
            (count == 2 && same_cell(from, to)))
            return false;
        for (size_t j = 0; j < i; j++) {
            if (same_cell(from, gc_cell_at(&row[j], 0)) && same_cell(to, gc_cell_at(&row[j], 1)))
                return false;
            symmetric = symmetric && same_cell(gc_cell_at(&row[i], j), gc_cell_at(&row[j], i));
        }
    }
    return !symmetric;
}

static bool begins_with_names(const struct gc_edge_layout *edges)
{
    size_t named = 0;
    for (size_t k = edges->top; k < edges->sample->count; k++)
        named += gc_word_at(&edges->sample->row[k], edges->first) &&
                 gc_word_at(&edges->sample->row[k], edges->first + 1);
    return 2 * named > edges->sample->count - edges->top;
}

enum kind { TABLE, EDGES, EITHER };

static enum kind choose(const struct gc_table_layout *table, const struct gc_edge_layout *edges)
{
    const struct gc_sample *sample = table->sample;
    size_t width = sample->typical->count - edges->first;
    bool directed = gc_header_tells_direction(edges->header);
    if (table->named && (!directed || (table->fits && table->top == edges->top)))
        return TABLE;
    if (directed || sample->after.said & GC_SAYS_EDGES)
        return EDGES;
    if (gc_header_names_weight(edges->header)) {
        if (!table->fits || begins_with_names(edges))
            return EDGES;
        if (width > 4 || !looks_like_graph(edges))
            return TABLE;
        return width == 3 && gc_column_name(edges, edges->first + 2).length > 1 ? EDGES : EITHER;
    }
    if (begins_with_names(edges)) {
        if (table->fits && table->width - table->labels > 1)
            return table->headers && table->header[0]->cell[0].length == 0 && !edges->first
                       ? TABLE
                       : EITHER;
        return gc_count_cells(sample->typical, edges->first, gc_numeric_at) > 2 ? TABLE : EDGES;
    }
    if (table->fits)
        return table->labels == 0 && square_may_be_edges(edges) ? EITHER : TABLE;
    return !edges->first && width <= 3 && sample->total - edges->top > width &&
                   looks_like_graph(edges)
               ? EDGES
               : TABLE;
}

/* Whether a title shows that the empty cells around the table are the margins of a sheet. */
static bool is_titled_sheet(const struct gc_table_layout *table)
{
    const struct gc_sample *sample = table->sample;
    if (table->top == 0 || table->width < 2)
        return false;
    bool one_gap = sample->after.empty == 1 && table->top + 1 < sample->count &&
                   sample->before[table->top + 1].empty == 1;
    return sample->before[1].empty > 0 ||
           (one_gap && sample->after.indent == 1 && sample->typical->cells == table->width);
}

/* Without a header, empty rows and columns that complete a square could be zeros. */
static bool check_padding(const struct gc_table_layout *table)
{
    const struct gc_sample *sample = table->sample;
    const struct gc_reading *reading = sample->reading;
    const struct gc_row *header = table->headers ? table->header[table->headers - 1] : NULL;
    size_t cells = sample->typical->cells + (table->labels ? 0 : sample->after.indent);
    size_t rows = sample->total - table->top + (table->labels ? 0 : sample->after.empty);
    size_t side = cells - table->labels, titles = table->top;
    if (header && header->count > 1 &&
        (table->labels || header->cells >= sample->typical->cells || !gc_is_prose(header->text)))
        return true;
    if (cells <= table->width || table->top == sample->count || reading->neurons ||
        reading->format.blank_zero || is_titled_sheet(table))
        return true;
    if (table->labels ? rows > side || rows + titles < side : rows < side || rows > side + titles)
        return true;
    return gc_fail(reading->why,
                   "line %zu: the blank cells are ambiguous: margins, or the zeros of a %zu x %zu "
                   "matrix; remove them, or give --format blank-zero",
                   sample->row[table->top].line, side, side);
}

static bool read_sampled(struct gc_sample *sample)
{
    struct gc_reading *reading = sample->reading;
    struct gc_table_layout table;
    struct gc_edge_layout edges;
    if (!reading->format.header)
        find_comment(sample);
    gc_find_edge_rows(&edges, sample);
    gc_find_table(&table, sample);
    if (reading->options->rectangular && gc_header_tells_direction(edges.header) && !table.named)
        return gc_fail(reading->why, "this is an edge list, but a table is needed");
    bool open = !reading->format.edges && !reading->neurons && !reading->options->rectangular;
    enum kind kind = open                              ? choose(&table, &edges)
                     : reading->format.edges == GC_YES ? EDGES
                                                       : TABLE;
    size_t top = kind == EDGES ? edges.top : table.top; /* 1e3 * can pass for a damaged row */
    top += top + 1 < sample->count && sample->row[top].count <= 2 && kind == TABLE &&
           table.labels == 0 && gc_count_cells(&sample->row[top], 0, gc_word_at) > 0;
    const char *end = top < sample->count ? sample->row[top].text.at : sample->after.at;
    if (!gc_check_no_factor(sample->before[0].at, end, reading->why))
        return false;
    if (reading->format.blank_zero && !sample->after.grid && !gc_word_at(sample->typical, 0) &&
        !(table.labels > 1 && table.named) &&
        !(kind == EDGES && (gc_header_tells_direction(edges.header) || !open))) {
        struct gc_rows rows = sample->before[0]; /* without labels, an empty row is one of zeros */
        rows.grid = true;
        rows.indent = 0;
        return gc_sample_take(sample, rows) && read_sampled(sample);
    }
    if (kind == EITHER)
        return gc_fail(reading->why,
                       "line %zu and the rows below it are ambiguous: a matrix, or one edge each; "
                       "give --format table or --format edges",
                       sample->row[edges.top].line);
    if ((kind == TABLE || (open && !edges.header && table.labels == 0)) && !check_padding(&table))
        return false;
    return kind == TABLE ? gc_read_table(&table) : gc_read_edges(&edges);
}

bool gc_read_delimited(struct gc_reading *reading, const char *text)
{
    struct gc_sample *sample = gc_allocate(1, sizeof *sample);
    struct gc_rows rows = {.at = text, .why = reading->why};
    sample->reading = reading;
    reading->used_format = true;
    bool ok =
        gc_find_separator(&rows, reading) && gc_sample_take(sample, rows) && read_sampled(sample);
    gc_sample_clear(sample);
    free(sample);
    return ok;
}
