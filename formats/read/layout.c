/* Finds the titles, header and labels of a delimited file, and tells a table from an edge list. */
#include "formats/read/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool is_numeric(const struct gc_row *row, size_t column)
{
    return gc_cell_is_numeric(gc_cell_at(row, column));
}

static bool same_cell(struct gc_span a, struct gc_span b)
{
    return a.length == b.length && memcmp(a.at, b.at, a.length) == 0;
}

static size_t count_numeric(const struct gc_row *row)
{
    size_t count = 0;
    for (size_t k = 0; k < row->count; k++)
        count += is_numeric(row, k);
    return count;
}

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
    if (layout->sampled < 2 || (layout->sampled == 2 && count_numeric(last) > 0))
        return last;
    size_t numbers = count_numeric(last - 1);
    bool fuller = numbers > count_numeric(last) && last[-1].cell[0].length > 0;
    bool footer = last->count == 1 && last[-1].count > 1 && layout->sampled > 2;
    return footer || (fuller && last[-1].count >= last->count) ? last - 1 : last;
}

/* A row such as "1.5x" or "1 2<tab>3" is damaged data. Titles have words, or a date. */
static bool is_wordless(const struct gc_row *row)
{
    size_t letters = 0, digits = 0;
    for (size_t k = 0; k < row->count; k++) {
        for (size_t p = 0; p < row->cell[k].length; p++) {
            char c = row->cell[k].at[p];
            digits += gc_is_digit(c);
            letters += (isalpha((unsigned char)c) && (c | 0x20) != 'e') || (c & 0xc0) == 0xc0;
        }
    }
    struct gc_span first = row->cell[0];
    bool date = first.length >= 10 && first.at[4] == '-' && first.at[7] == '-';
    return digits > 0 && letters < 2 && !date && first.length > 0 &&
           strchr("+-.0123456789", *first.at);
}

static bool ends_with(const struct gc_row *row, const char *marks)
{
    struct gc_span last = row->cell[row->count - 1];
    return strchr(marks, last.at[last.length - 1]);
}

static bool resembles_data(const struct gc_row *row, const struct gc_row *typical)
{
    size_t expected = 0, found = 0, numbers = count_numeric(row);
    for (size_t k = 0; k < typical->count; k++) {
        bool numeric = is_numeric(typical, k);
        expected += numeric;
        found += numeric && is_numeric(row, k);
    }
    if (numbers == row->count || row >= typical || is_wordless(row))
        return true;
    if (row->count == typical->count)
        return 2 * found >= expected;
    if (row->count > typical->count)
        return expected > 0 && found == expected && is_numeric(typical, 0);
    return expected > 0 && found == expected && row->count > 1;
}

/* Whether the row is a header that names source and target, and not an edge like pre1,post1. */
static bool is_edge_header(const struct gc_layout *layout, const struct gc_row *row)
{
    return gc_header_tells_direction(row) && count_numeric(row) == 0 &&
           (row + 1 == layout->sample + layout->sampled || !gc_header_tells_direction(row + 1));
}

static bool find_first_row(struct gc_layout *layout)
{
    /* Titles can resemble edges without weights, but a header shows where they end. */
    for (const struct gc_row *row = layout->sample;
         row < layout->typical && row < layout->sample + 4; row++) {
        if (is_edge_header(layout, row) && row->count == layout->typical->count &&
            layout->reading->format.header != GC_NO)
            layout->first = (size_t)(row - layout->sample) + 1;
        if (count_numeric(row) > 1)
            break;
    }
    for (;; layout->first++) {
        const struct gc_row *row = &layout->sample[layout->first];
        if (ends_with(row, "*") && is_wordless(row))
            return gc_fail(layout->reading->why,
                           "line %zu is a common scale factor, so the numbers below it are rounded "
                           "for display; save the matrix itself",
                           row->line);
        if (resembles_data(row, layout->typical))
            return true;
    }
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

/* Whether the cells from `from` on are start, start + 1, ... */
static bool row_counts(const struct gc_row *row, size_t from, uint64_t start)
{
    uint64_t value;
    for (size_t k = from; k < row->count; k++) {
        if (!gc_cell_integer(&value, row->cell[k]) || value != start + k - from)
            return false;
    }
    return row->count > from;
}

static bool column_counts(const struct gc_layout *layout, size_t from, uint64_t start)
{
    uint64_t value;
    for (size_t k = from; k < layout->sampled; k++) {
        if (!gc_cell_integer(&value, layout->sample[k].cell[0]) || value != start + k - from)
            return false;
    }
    return true;
}

static void take_first_row_as_header(struct gc_layout *layout)
{
    layout->header = &layout->sample[layout->first++];
    layout->rows--;
}

/* Whether every sampled row begins with a name from the header. */
static bool names_rows(const struct gc_row *header, const struct gc_layout *layout)
{
    struct gc_names names = {0};
    bool all = true;
    for (size_t k = 0; k < header->count; k++)
        gc_names_add(&names, header->cell[k]);
    for (size_t k = layout->first; all && k < layout->sampled; k++)
        all = gc_names_find(&names, layout->sample[k].cell[0]) < names.n;
    gc_names_clear(&names);
    return all;
}

/* The last row above the data that is as wide as a header must be. */
static void find_header_above(struct gc_layout *layout)
{
    size_t width = layout->typical->count;
    bool blanks = layout->before[0].separator == ' ', numbers = is_numeric(layout->typical, 1);
    for (const struct gc_row *row = layout->sample; row < layout->sample + layout->first; row++) {
        const struct gc_row *earlier = layout->header;
        if (gc_header_tells_direction(row) && (row->count <= width || !blanks)) {
            layout->header = row;
            return;
        }
        bool units = earlier && row->count > 2 && same_cell(row->cell[1], row->cell[2]);
        bool cornerless = row->count + 1 == width && layout->rows == row->count && numbers;
        bool empty_columns = row->count > width && width > 1 && !blanks && !numbers;
        if (!units && !ends_with(row, "=:") &&
            (row->count == width ||
             ((cornerless || empty_columns) && !(earlier && earlier->count == width))))
            layout->header = row;
    }
}

/* NumPy writes a header as a comment. */
static void find_header_in_comment(struct gc_layout *layout)
{
    struct gc_rows rows = layout->before[layout->first];
    struct gc_row *comment = &layout->commented_header;
    size_t width = layout->typical->count;
    struct gc_span line;
    if (!gc_next_line(&rows, &line) || !rows.comment.at || width < 2)
        return;
    gc_split(comment, rows.comment, rows.separator);
    comment->line = rows.line - 1;
    bool names = comment->count == width && rows.separator != ' ' && count_numeric(comment) == 0 &&
                 is_numeric(layout->typical, 1);
    for (size_t k = 0; names && k < width; k++)
        names = !memchr(comment->cell[k].at, ' ', comment->cell[k].length);
    if (comment->count + 1 < width)
        gc_split(comment, rows.comment, ' ');
    bool labels = comment->count == layout->rows + (comment->count == width) &&
                  comment->count + 1 >= width && comment->count <= width &&
                  !is_numeric(layout->typical, 0) && is_numeric(layout->typical, 1) &&
                  names_rows(comment, layout);
    if (names || labels ||
        (comment->count == width && count_numeric(comment) == 0 &&
         gc_header_tells_direction(comment)))
        layout->header = comment;
}

/* Whether a few rows of numbers make sense as edges: whole ids, some shared, and no weight 0. */
static bool looks_like_graph(const struct gc_layout *layout, size_t from)
{
    struct gc_names ids = {0};
    size_t ends = 0, fractions = 0, rows = layout->sampled - from;
    bool plausible = true;
    for (size_t k = from; plausible && k < layout->sampled; k++) {
        const struct gc_row *row = &layout->sample[k];
        uint64_t source, target, weight = 1;
        plausible = gc_cell_integer(&source, gc_cell_at(row, 0)) &&
                    gc_cell_integer(&target, gc_cell_at(row, 1));
        if (!plausible)
            break;
        fractions +=
            row->count > 2 && *row->cell[2].at != '-' && !gc_cell_integer(&weight, row->cell[2]);
        plausible = weight != 0 || rows > 8 || !gc_cell_integer(&weight, row->cell[2]);
        gc_names_add(&ids, row->cell[0]);
        gc_names_add(&ids, row->cell[1]);
        ends += source == target ? 1 : 2;
    }
    plausible = plausible && (ids.n < ends || fractions == rows || rows > 8);
    gc_names_clear(&ids);
    return plausible;
}

/* Whether rows that also make a square table are too much like edges to be taken as one. */
static bool square_may_be_edges(const struct gc_layout *layout, size_t from)
{
    const struct gc_row *row = &layout->sample[from];
    size_t count = layout->sampled - from;
    bool symmetric = true;
    uint64_t id;
    if (count > 4 || count < 3 || layout->typical->count > 3 || !looks_like_graph(layout, from))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (!gc_cell_digits(&id, row[i].cell[0]) || !gc_cell_digits(&id, row[i].cell[1]))
            return false;
        for (size_t j = 0; j < i; j++) {
            if (same_cell(row[i].cell[0], row[j].cell[0]) &&
                same_cell(row[i].cell[1], row[j].cell[1]))
                return false;
            symmetric = symmetric && same_cell(gc_cell_at(&row[i], j), gc_cell_at(&row[j], i));
        }
    }
    return !symmetric;
}

/* Takes a first row that resembles the data as the header, where its form shows that it is one. */
static bool find_header_in_first_row(struct gc_layout *layout)
{
    const struct gc_reading *reading = layout->reading;
    const struct gc_row *top = &layout->sample[layout->first];
    size_t width = layout->typical->count, below = layout->rows - 1;
    bool fits_labelled = width > 1 && gc_shape_fits(reading, below, width - 1);
    bool named_rows = !is_numeric(layout->typical, 0);
    bool counts = row_counts(top, 0, 0) || (width > 3 && row_counts(top, 0, 1));
    if (reading->format.header == GC_YES || is_edge_header(layout, top) ||
        (top->cell[0].length == 0 && row_counts(top, 1, 0))) {
        take_first_row_as_header(layout);
    } else if (fits_labelled && !gc_shape_fits(reading, layout->rows, width - named_rows) &&
               named_rows && is_numeric(layout->typical, 1) &&
               (top->cell[0].length == 0 || top->count + 1 == width || row_counts(top, 1, 0) ||
                (width > 3 && row_counts(top, 1, 1)))) {
        take_first_row_as_header(layout);
    } else if (fits_labelled && !named_rows && (!is_numeric(top, 0) || top->count + 1 == width)) {
        take_first_row_as_header(layout);
        layout->doubtful_top = true;
    } else if (counts && gc_shape_fits(reading, below, width) &&
               !gc_shape_fits(reading, layout->rows, width) && reading->format.edges != GC_YES) {
        if (!reading->format.edges && !reading->neurons &&
            square_may_be_edges(layout, layout->first))
            return gc_fail(reading->why,
                           "line %zu is ambiguous: the column numbers of a table, or an edge; give "
                           "--format table or --format edges",
                           top->line);
        take_first_row_as_header(layout);
    } else if (counts && !is_numeric(layout->typical, 1) && width > 1) {
        take_first_row_as_header(layout); /* pandas's column numbers above named edges */
    }
    return true;
}

static bool find_header(struct gc_layout *layout)
{
    int choice = layout->reading->format.header;
    if (choice != GC_NO)
        find_header_above(layout);
    if (!choice && !layout->header && !is_edge_header(layout, &layout->sample[layout->first]) &&
        is_numeric(&layout->sample[layout->first], 0) == is_numeric(layout->typical, 0))
        find_header_in_comment(layout);
    if (choice == GC_NO || layout->header)
        return true;
    return find_header_in_first_row(layout) &&
           (layout->first < layout->sampled ||
            gc_fail(layout->reading->why, "the file is empty below its header"));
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
        named += layout->sample[k].cell[0].length > 0 && !is_numeric(&layout->sample[k], 0);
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
    if (header &&
        (named > 0 || header->count < width || layout->doubtful_top || names_rows(header, layout)))
        return true;
    return layout->rows >= (header ? 2 : 3) &&
           (column_counts(layout, layout->first, 0) || column_counts(layout, layout->first, 1));
}

/* For a file that names no direction and is no square table. */
static bool holds_edges(const struct gc_layout *layout)
{
    const struct gc_row *typical = layout->typical, *header = layout->header;
    size_t named = 0, index = header && header->cell[0].length == 0;
    for (size_t k = layout->first; k < layout->sampled; k++)
        named += !is_numeric(&layout->sample[k], index) &&
                 !is_numeric(&layout->sample[k], index + 1) && layout->sample[k].count > index + 1;
    if (2 * named > layout->sampled - layout->first)
        return true;
    if (header && gc_header_names_weight(header))
        return true;
    return !index && typical->count <= 3 && (header || layout->rows > typical->count) &&
           looks_like_graph(layout, layout->first);
}

static bool check_square_table(const struct gc_layout *layout)
{
    const struct gc_reading *reading = layout->reading;
    const struct gc_row *top = &layout->sample[layout->first];
    if (layout->labelled || reading->neurons)
        return true;
    if (!reading->format.edges && square_may_be_edges(layout, layout->first))
        return gc_fail(reading->why,
                       "three rows of three numbers are ambiguous: a 3 x 3 matrix, or "
                       "three edges; give --format table or --format edges");
    uint64_t corner;
    for (uint64_t start = 0; start < 2; start++) {
        if (!layout->header && !reading->format.header && !reading->format.labels &&
            layout->rows > 3 && gc_cell_integer(&corner, top->cell[0]) && corner == 0 &&
            row_counts(top, 1, start) && column_counts(layout, layout->first + 1, start))
            return gc_fail(reading->why,
                           "line %zu and the first column are ambiguous: they count upwards, like "
                           "labels; give --format header,labels or --format no-header",
                           top->line);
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
    bool square = gc_shape_fits(reading, layout->rows, typical->count - layout->labelled) &&
                  2 * count_numeric(typical) >= typical->count &&
                  (!layout->labelled || is_numeric(typical, 1));
    if (!reading->format.edges && !reading->neurons) {
        bool named = header && (gc_header_tells_direction(header) ||
                                (typical->count == 3 && gc_header_names_weight(header) &&
                                 looks_like_graph(layout, layout->first)));
        if (named ? !(square && layout->labelled && names_rows(header, layout))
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
    ok = ok && find_first_row(layout) && count_rows(layout, rows) && find_header(layout) &&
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
