/* Samples a delimited file, finds its row labels, and tells a table from an edge list. */
#include "formats/read/text/layout.h"

#include <stdlib.h>

static bool take_sample(struct gc_layout *layout, struct gc_rows *rows)
{
    for (layout->sampled = 0; layout->sampled < GC_SAMPLE_ROWS; layout->sampled++) {
        layout->before[layout->sampled] = *rows;
        if (!gc_next_row(rows, &layout->sample[layout->sampled]))
            break;
    }
    return !rows->failed &&
           (layout->sampled > 0 || gc_fail(rows->why, "the file is empty: it holds no numbers"));
}

/* How many columns at the left are empty in every row but the titles. */
static size_t find_indent(const struct gc_layout *layout)
{
    size_t indent = SIZE_MAX;
    for (size_t k = 0; k < layout->sampled; k++) {
        const struct gc_row *row = &layout->sample[k];
        size_t empty = 0;
        while (row->cell[empty].length == 0)
            empty++;
        if (empty < indent && (row->count > 1 || k + 1 == layout->sampled))
            indent = empty;
    }
    return indent;
}

/* The fullest of the last rows, so that one damaged row or a footer does not set the pattern. */
static const struct gc_row *find_typical(const struct gc_layout *layout)
{
    const struct gc_row *last = &layout->sample[layout->sampled - 1];
    if (layout->sampled < 2 || (layout->sampled == 2 && gc_count_numeric(last) > 0))
        return last;
    size_t numbers = gc_count_numeric(last - 1);
    bool fuller = numbers > gc_count_numeric(last) && last[-1].cell[0].length > 0;
    bool footer = last->count == 1 && last[-1].count > 1 && layout->sampled > 2;
    return footer || (fuller && last[-1].count >= last->count) ? last - 1 : last;
}

static bool count_rows(struct gc_layout *layout, struct gc_rows rest)
{
    struct gc_row row = {0};
    size_t enough = layout->typical->count + layout->reading->neurons + GC_SAMPLE_ROWS;
    layout->rows = layout->sampled - layout->first;
    while (layout->rows < enough && gc_skip_row(&rest, &row))
        layout->rows++;
    gc_row_clear(&row);
    return !rest.failed;
}

static bool has_row_labels(const struct gc_layout *layout)
{
    const struct gc_reading *reading = layout->reading;
    const struct gc_row *header = layout->header;
    size_t width = layout->typical->count, named = 0, sampled = layout->sampled - layout->first;
    uint64_t id;
    if (reading->format.labels)
        return reading->format.labels == GC_YES;
    for (size_t k = layout->first; k < layout->sampled; k++)
        named += layout->sample[k].cell[0].length > 0 && !gc_numeric_at(&layout->sample[k], 0);
    if (width < 2)
        return false;
    if (2 * named > sampled || (header && header->cell[0].length == 0))
        return true;
    if (!gc_shape_fits(reading, layout->rows, width - 1))
        return false;
    if (gc_shape_fits(reading, layout->rows, width)) /* two rows of two, for a vector */
        return layout->rows == 2 && !(gc_cell_integer(&id, layout->typical->cell[0]) && id == 0);
    if (reading->neurons)
        return named > 0 || gc_cell_integer(&id, layout->typical->cell[0]);
    if (header && (named > 0 || header->count < width || layout->doubtful_top ||
                   gc_header_has_corner(header) || gc_names_rows(header, layout)))
        return true;
    /* A shorter count could be chance, in a matrix that has lost a row. */
    return (layout->rows > 2 && gc_column_counts(layout, layout->first, 0)) ||
           (layout->rows > 3 && gc_column_counts(layout, layout->first, 1));
}

/* For a file that names no direction and is no square table. */
static bool holds_edges(const struct gc_layout *layout)
{
    const struct gc_row *typical = layout->typical, *header = layout->header;
    size_t named = 0, index = gc_first_named_column(header);
    for (size_t k = layout->first; k < layout->sampled; k++)
        named += !gc_numeric_at(&layout->sample[k], index) &&
                 !gc_numeric_at(&layout->sample[k], index + 1) &&
                 layout->sample[k].count > index + 1;
    if (2 * named > layout->sampled - layout->first)
        return true;
    if (header && gc_header_names_weight(header))
        return true;
    return !index && typical->count <= 3 && layout->rows > typical->count &&
           gc_looks_like_graph(layout, layout->first);
}

static bool check_square_table(const struct gc_layout *layout)
{
    const struct gc_reading *reading = layout->reading;
    const struct gc_row *top = &layout->sample[layout->first];
    if (layout->labelled || reading->neurons)
        return true;
    if (!reading->format.edges && gc_square_may_be_edges(layout, layout->first))
        return gc_fail(reading->why,
                       "three rows of three numbers are ambiguous: a 3 x 3 matrix, or "
                       "three edges; give --format table or --format edges");
    uint64_t corner;
    for (uint64_t start = 0; start < 2; start++) {
        if (!layout->header && !reading->format.header && !reading->format.labels &&
            layout->rows > 3 && gc_cell_integer(&corner, top->cell[0]) && corner == 0 &&
            gc_row_counts(top, 1, start) && gc_column_counts(layout, layout->first + 1, start))
            return gc_fail(reading->why,
                           "line %zu and the first column are ambiguous: they count upwards, like "
                           "labels; give --format header,labels or --format no-header",
                           top->line);
    }
    return true;
}

/* Where any shape will do, the shape cannot tell numbered rows and columns from weights. */
static bool check_rectangle(const struct gc_layout *layout)
{
    const struct gc_reading *reading = layout->reading;
    const struct gc_row *top = &layout->sample[layout->first];
    if (layout->header && gc_header_tells_direction(layout->header))
        return gc_fail(reading->why, "this is an edge list, but a table is needed");
    for (uint64_t start = 0; start < 2; start++) {
        if (!layout->header && !reading->format.header && top->count > 1 + 2 * start &&
            gc_row_counts(top, 0, start) && (top->count > 2 || layout->rows > 2))
            return gc_fail(reading->why,
                           "line %zu is ambiguous: it counts upwards, like a header; give --format "
                           "header or --format no-header",
                           top->line);
        if (!layout->labelled && !reading->format.labels && layout->rows > 2 &&
            gc_column_counts(layout, layout->first, start))
            return gc_fail(reading->why, "the first column is ambiguous: it counts upwards, like "
                                         "labels; give --format labels or --format no-labels");
    }
    return true;
}

static bool read_as_laid_out(struct gc_layout *layout)
{
    struct gc_reading *reading = layout->reading;
    const struct gc_row *header = layout->header, *typical = layout->typical;
    if (reading->format.edges == GC_YES)
        return gc_read_edges(layout);
    layout->labelled = has_row_labels(layout);
    if (reading->options->rectangular)
        return check_rectangle(layout) && gc_read_table(layout);
    bool square = gc_shape_fits(reading, layout->rows, typical->count - layout->labelled) &&
                  2 * gc_count_numeric(typical) >= typical->count &&
                  (!layout->labelled || gc_numeric_at(typical, 1));
    if (!reading->format.edges && !reading->neurons) {
        bool named = header && (gc_header_tells_direction(header) ||
                                (typical->count == 3 && gc_header_names_weight(header) &&
                                 gc_looks_like_graph(layout, layout->first)));
        if (named ? !(square && layout->labelled && gc_names_rows(header, layout))
                  : !square && holds_edges(layout))
            return gc_read_edges(layout);
    }
    return (!square || check_square_table(layout)) && gc_read_table(layout);
}

bool gc_read_delimited(struct gc_reading *reading, const char *text)
{
    struct gc_layout *layout = gc_allocate(1, sizeof *layout);
    struct gc_rows rows = {.at = text, .why = reading->why};
    layout->reading = reading;
    reading->used_format = true;
    bool ok = gc_find_separator(&rows, reading) && take_sample(layout, &rows);
    if (ok && (layout->before[0].indent = find_indent(layout)) > 0) {
        rows = layout->before[0];
        ok = take_sample(layout, &rows);
    }
    if (ok)
        layout->typical = find_typical(layout);
    ok = ok && gc_find_first_row(layout) && count_rows(layout, rows) && gc_find_header(layout) &&
         read_as_laid_out(layout);
    for (size_t k = 0; k < GC_SAMPLE_ROWS; k++)
        gc_row_clear(&layout->sample[k]);
    gc_row_clear(&layout->commented_header);
    free(layout);
    return ok;
}

void gc_note_layout(const struct gc_layout *layout, const struct gc_rows *rows)
{
    bool commented = layout->header == &layout->commented_header;
    size_t titles = layout->first - (layout->header && !commented);
    size_t comments = rows->comments - commented;
    if (commented)
        gc_note(layout->reading, "header in a comment");
    else if (layout->header)
        gc_note(layout->reading, "header on line %zu", layout->header->line);
    if (titles > 0)
        gc_note(layout->reading, "%zu title row%s skipped", titles, gc_plural(titles));
    if (comments > 0)
        gc_note(layout->reading, "%zu comment line%s skipped", comments, gc_plural(comments));
}
