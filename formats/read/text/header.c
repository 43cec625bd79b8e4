/* Where the data begins, and which of the rows above it is the header. */
#include "formats/read/text/layout.h"

#include <ctype.h>
#include <string.h>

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
    size_t expected = 0, found = 0, numbers = gc_count_numeric(row);
    for (size_t k = 0; k < typical->count; k++) {
        bool numeric = gc_numeric_at(typical, k);
        expected += numeric;
        found += numeric && gc_numeric_at(row, k);
    }
    if (numbers == row->count || row >= typical || is_wordless(row))
        return true;
    if (row->count == typical->count)
        return 2 * found >= expected;
    if (row->count > typical->count)
        return expected > 0 && found == expected && gc_numeric_at(typical, 0);
    return expected > 0 && found == expected && row->count > 1;
}

/* Whether the row is a header that names source and target, and not an edge like pre1,post1. */
static bool is_edge_header(const struct gc_layout *layout, const struct gc_row *row)
{
    return gc_header_tells_direction(row) && gc_count_numeric(row) == 0 &&
           (row + 1 == layout->sample + layout->sampled || !gc_header_tells_direction(row + 1));
}

bool gc_find_first_row(struct gc_layout *layout)
{
    /* Titles can resemble edges without weights, but a header shows where they end. */
    for (const struct gc_row *row = layout->sample;
         row < layout->typical && row < layout->sample + 4; row++) {
        if (is_edge_header(layout, row) && row->count == layout->typical->count &&
            layout->reading->format.header != GC_NO)
            layout->first = (size_t)(row - layout->sample) + 1;
        if (gc_count_numeric(row) > 1)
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

/* The last row above the data that is as wide as a header must be. */
static void find_header_above(struct gc_layout *layout)
{
    size_t width = layout->typical->count;
    bool blanks = layout->before[0].separator == ' ', numbers = gc_numeric_at(layout->typical, 1);
    for (const struct gc_row *row = layout->sample; row < layout->sample + layout->first; row++) {
        const struct gc_row *earlier = layout->header;
        if (gc_header_tells_direction(row) && (row->count <= width || !blanks)) {
            layout->header = row;
            return;
        }
        bool units = earlier && row->count > 2 && gc_same_cell(row->cell[1], row->cell[2]);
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
    bool names = comment->count == width && rows.separator != ' ' &&
                 gc_count_numeric(comment) == 0 && gc_numeric_at(layout->typical, 1);
    for (size_t k = 0; names && k < width; k++)
        names = !memchr(comment->cell[k].at, ' ', comment->cell[k].length);
    if (comment->count + 1 < width)
        gc_split(comment, rows.comment, ' ');
    bool labels = comment->count == layout->rows + (comment->count == width) &&
                  comment->count + 1 >= width && comment->count <= width &&
                  !gc_numeric_at(layout->typical, 0) && gc_numeric_at(layout->typical, 1) &&
                  gc_names_rows(comment, layout);
    if (names || labels ||
        (comment->count == width && gc_count_numeric(comment) == 0 &&
         gc_header_tells_direction(comment)))
        layout->header = comment;
}

/* Whether the row numbers its columns as pandas or a spreadsheet does. 1, 2, 3 could be weights. */
static bool numbers_columns(const struct gc_row *row, size_t from)
{
    return gc_row_counts(row, from, 0) || (row->count > 3 && gc_row_counts(row, from, 1));
}

/* Whether a row with numbers cannot be data, given the words in the rows below it. */
static bool heads_named_rows(const struct gc_layout *layout, const struct gc_row *top)
{
    const struct gc_row *typical = layout->typical;
    size_t width = typical->count;
    if (width < 2)
        return false;
    if (!gc_numeric_at(typical, 1)) /* an edge list */
        return numbers_columns(top, 0);
    return !gc_numeric_at(typical, 0) &&
           gc_shape_fits(layout->reading, layout->rows - 1, width - 1) &&
           !gc_shape_fits(layout->reading, layout->rows, width - 1) &&
           (top->cell[0].length == 0 || top->count + 1 == width || numbers_columns(top, 1));
}

/* Takes a first row that resembles the data as the header, where its form shows that it is one. */
static bool find_header_in_first_row(struct gc_layout *layout)
{
    const struct gc_reading *reading = layout->reading;
    const struct gc_row *top = &layout->sample[layout->first];
    size_t width = layout->typical->count, below = layout->rows - 1;
    /* pandas leaves the cells above its index empty; a stacked table has two. */
    size_t corner = top->count == 3 && top->cell[1].length == 0 ? 2 : 1;
    bool plain = reading->format.header == GC_YES || is_edge_header(layout, top) ||
                 (top->cell[0].length == 0 && gc_row_counts(top, corner, 0)) ||
                 heads_named_rows(layout, top);
    layout->doubtful_top = !plain && width > 1 && gc_shape_fits(reading, below, width - 1) &&
                           gc_numeric_at(layout->typical, 0) &&
                           (!gc_numeric_at(top, 0) || top->count + 1 == width);
    bool one_too_many = !plain && !layout->doubtful_top && numbers_columns(top, 0) &&
                        gc_shape_fits(reading, below, width) &&
                        !gc_shape_fits(reading, layout->rows, width) &&
                        reading->format.edges != GC_YES;
    if (one_too_many && !reading->format.edges && !reading->neurons &&
        gc_square_may_be_edges(layout, layout->first))
        return gc_fail(reading->why,
                       "line %zu is ambiguous: the column numbers of a table, or an edge; give "
                       "--format table or --format edges",
                       top->line);
    if (plain || layout->doubtful_top || one_too_many) {
        layout->header = top;
        layout->first++;
        layout->rows--;
    }
    return true;
}

bool gc_find_header(struct gc_layout *layout)
{
    int choice = layout->reading->format.header;
    if (choice != GC_NO)
        find_header_above(layout);
    if (!choice && !layout->header && !is_edge_header(layout, &layout->sample[layout->first]) &&
        gc_numeric_at(&layout->sample[layout->first], 0) == gc_numeric_at(layout->typical, 0))
        find_header_in_comment(layout);
    if (choice == GC_NO || layout->header)
        return true;
    return find_header_in_first_row(layout) &&
           (layout->first < layout->sampled ||
            gc_fail(layout->reading->why, "the file is empty below its header"));
}
