/*
 * Which rows and columns of a table hold weights. Words never do. Numbers do, unless the shape
 * leaves them over and they look like labels. Every division is tried, and just one may fit.
 */
#include "formats/read/text/layout.h"

#include <string.h>

/* The columns up to the last that holds words. */
static size_t count_word_columns(const struct gc_sample *sample)
{
    const struct gc_row *typical = sample->typical, *last = &sample->row[sample->count - 1];
    const struct gc_row *other = typical == last && last > sample->row ? last - 1 : last;
    size_t columns = 0;
    for (size_t k = 0; k < GC_MAX_LEVELS && k + 1 < typical->cells; k++) {
        if (gc_word_at(typical, k) && !(other->cells == typical->cells && gc_numeric_at(other, k)))
            columns = k + 1;
    }
    return columns;
}

/* Whether the row holds weights, sound or damaged, and so is no title. */
static bool holds_numbers(const struct gc_table_layout *layout, const struct gc_row *row)
{
    size_t numbers = gc_count_cells(row, layout->labels, gc_numeric_at);
    if (gc_is_wordless(row->text))
        return numbers > 0 ||
               !gc_matches(row->text, "^\\W*[0-9]+[-/.][0-9]+[-/.][0-9]+[-0-9:T ]*[,;\t\"]*\\s*$");
    if (numbers == 0 || numbers < gc_count_cells(row, layout->labels, gc_word_at))
        return false;
    if (gc_is_full(layout->sample, row) && layout->labels > 0)
        return true;
    return (numbers > 1 || gc_is_full(layout->sample, row) || !gc_word_at(row, 0)) &&
           !gc_is_prose(row->text);
}

/* The layout in which only words are titles and labels. */
static struct gc_table_layout divide_by_words(const struct gc_sample *sample)
{
    const struct gc_format *format = &sample->reading->format;
    struct gc_table_layout layout = {sample, .labels = count_word_columns(sample)};
    if (format->labels == GC_NO || (format->labels && layout.labels == 0))
        layout.labels = format->labels == GC_YES;
    while (layout.top < sample->count && !holds_numbers(&layout, &sample->row[layout.top]))
        layout.top++;
    size_t cells = sample->typical->cells;
    bool headed = false; /* a header shows that empty cells to its right are a margin */
    for (const struct gc_row *row = sample->row; row < sample->row + sample->count; row++) {
        bool head = row < sample->row + layout.top;
        if (row->count > layout.width && (!head || row->count <= cells)) {
            layout.width = row->count;
            headed = head && row->count > 1 && row->cells == cells;
        }
    }
    if (format->blank_zero && !headed && layout.width < cells)
        layout.width = cells;
    return layout;
}

/* Whether the header holds every sampled label of the column. */
static bool names_column(const struct gc_table_layout *layout, const struct gc_row *header,
                         size_t column)
{
    struct gc_names names = {0};
    bool all = layout->top < layout->sample->count;
    for (size_t k = header->count < layout->width ? 0 : layout->labels; k < header->count; k++)
        gc_names_add(&names, header->cell[k]);
    for (size_t k = layout->top; all && k < layout->sample->count; k++) {
        struct gc_span label = gc_cell_at(&layout->sample->row[k], column);
        all = gc_cell_is_blank(label) ? k > layout->top && layout->labels > 1
                                      : gc_names_find(&names, label) < names.n;
    }
    gc_names_clear(&names);
    return all;
}

static bool names_rows(const struct gc_table_layout *layout, const struct gc_row *header)
{
    for (size_t column = 0; column < layout->labels; column++) {
        if (names_column(layout, header, column))
            return true;
    }
    return false;
}

static bool words_are_header(const struct gc_table_layout *layout, const struct gc_row *row)
{
    const struct gc_sample *sample = layout->sample;
    bool blanks = sample->before[0].separator == ' ';
    if (row->count == 0 || row->count > layout->width ||
        (row->count <= layout->labels && layout->headers > 0))
        return false;
    if (row->count + layout->labels < layout->width) /* as above merged cells */
        return row->cells >= layout->width && row->count > layout->labels && layout->labels > 0 &&
               row->cell[0].length == 0;
    struct gc_span last = row->cell[row->count - 1];
    if (names_rows(layout, row))
        return true;
    if (row == &sample->comment)
        return layout->labels == 0 && !blanks && !memchr(last.at, ' ', last.length) &&
               !memchr(row->cell[0].at, ' ', row->cell[0].length);
    bool gap = layout->labels == 0 && !sample->reading->neurons && row[1].line > row->line + 1;
    return !strchr("=:", last.at[last.length - 1]) &&
           ((row->count == layout->width && !blanks && !gap) || !gc_is_prose(row->text));
}

/* Short counts are not enough: 1, 2, 3 could be weights, in a matrix that has lost a column. */
static bool numbers_are_header(const struct gc_table_layout *layout, const struct gc_row *row)
{
    const struct gc_sample *sample = layout->sample;
    const struct gc_reading *reading = sample->reading;
    size_t n = layout->width - layout->labels, from = row->count - n;
    bool aligned =
        row->count == layout->width || (from == 0 && row->cells < sample->typical->cells);
    if (!aligned || (from > 1 && gc_numeric_at(row, from - 1)) || reading->format.header == GC_NO)
        return false;
    if (reading->format.header == GC_YES && row + 1 == &sample->row[layout->top])
        return true;
    bool from_zero = gc_row_counts(row, from, 0), from_one = gc_row_counts(row, from, 1);
    if (layout->labels == 0)
        return (from_zero || (from_one && n > 3)) && (n > 1 || sample->total - layout->top > 1);
    bool numbered =
        n > 2 && (from_zero || from_one) &&
        (gc_column_counts(sample, layout->top, 0) || gc_column_counts(sample, layout->top, 1));
    if (from > 0 && gc_numeric_at(row, 0) && !reading->format.labels)
        return numbered && gc_is_one_of(row->cell[0], "0 0.0 0.000000000000000000e+00");
    if (names_rows(layout, row))
        return true;
    if (layout->headers >= layout->labels || gc_count_cells(row, from, gc_word_at) > 0)
        return false;
    bool no_corner = from == 0 || row->cell[0].length == 0;
    if (numbered || (no_corner && from_zero))
        return true;
    if (gc_numeric_at(sample->typical, 0))
        return reading->format.by_position;
    return no_corner || (from_zero && (n > 1 || reading->neurons)) || (from_one && n > 3);
}

/* Whether the numbers are a 0 / 0 b, which is a diagonal matrix rather than two labelled values. */
static bool is_diagonal_pair(const struct gc_table_layout *layout)
{
    const struct gc_row *top = &layout->sample->row[layout->top];
    uint64_t above, below;
    return layout->top + 2 == layout->sample->total &&
           gc_cell_integer(&above, gc_cell_at(top, 1)) && above == 0 &&
           gc_cell_integer(&below, gc_cell_at(top + 1, 0)) && below == 0;
}

static bool numbers_are_labels(const struct gc_table_layout *layout, size_t column)
{
    const struct gc_sample *sample = layout->sample;
    size_t rows = sample->total - layout->top, words = 0;
    uint64_t id;
    for (size_t k = layout->top; k < sample->count; k++)
        words += gc_word_at(&sample->row[k], column);
    for (size_t k = 0; k < layout->headers; k++) {
        const struct gc_row *header = layout->header[k];
        const char *corners = "id index name label node neuron unnamed no nr";
        if (header->count < layout->width)
            return column == 0 || names_column(layout, header, column);
        if (header->cell[column].length == 0 || names_column(layout, header, column) ||
            (column == 0 && (words > 0 || gc_numeric_at(header, 1))) ||
            (gc_has_word(header->cell[column], corners) &&
             !gc_has_word(header->cell[layout->labels], corners)))
            return true;
    }
    if (column > 0 || 2 * words > sample->count - layout->top)
        return column == 0;
    if (sample->reading->neurons && layout->width == 2 && rows > 1)
        return gc_cell_integer(&id, gc_cell_at(sample->typical, 0)) && !is_diagonal_pair(layout);
    return (rows > 2 && gc_column_counts(sample, layout->top, 0)) ||
           (rows > 3U - sample->reading->options->rectangular &&
            gc_column_counts(sample, layout->top, 1));
}

/* Sorts the rows above the weights into titles and headers. Those from `numbers` on hold some. */
static bool account_for_head(struct gc_table_layout *layout, size_t numbers)
{
    const struct gc_sample *sample = layout->sample;
    const struct gc_reading *reading = sample->reading;
    bool wanted = reading->format.header != GC_NO, several = layout->width - layout->labels > 1;
    for (size_t k = 0; k < layout->top; k++) {
        const struct gc_row *row = &sample->row[k];
        bool header =
            k < numbers ? wanted && words_are_header(layout, row) : numbers_are_header(layout, row);
        if (header && layout->headers < GC_MAX_LEVELS) {
            layout->header[layout->headers++] = row;
            layout->named |= names_rows(layout, row);
        } else if (layout->headers > 0 && row->count > 0 && row->count <= layout->labels) {
            continue; /* pandas names the label columns here */
        } else if (k >= numbers || row->count == 0) {
            return gc_fail(&layout->trouble, "line %zu is neither a title nor a header", row->line);
        } else if (layout->headers == 0 || !several || !(layout->labels || reading->neurons)) {
            layout->titles = k + 1;
            layout->headers = 0;
        } else {
            return gc_fail(&layout->trouble,
                           "line %zu is neither a header nor a row of the table; titles stand "
                           "above the header",
                           row->line);
        }
    }
    if (layout->headers == 0 && words_are_header(layout, &sample->comment)) {
        layout->header[layout->headers++] = &sample->comment;
        layout->named = layout->labels > 0;
    }
    bool one_entry = !several && layout->top + 1 == sample->total;
    if (one_entry && layout->labels > 0 &&
        (layout->headers + layout->labels > 2 ||
         (layout->headers > 0 && layout->titles > 0 && !layout->named)))
        return gc_fail(&layout->trouble, "line %zu does not match the lines above it",
                       sample->row[layout->top].line);
    for (const struct gc_row *row = sample->row; row < sample->row + layout->titles; row++) {
        if (layout->headers == 0 && row->count > 1 && !gc_stands_apart(row) &&
            (one_entry || (layout->labels > 0 && gc_numeric_at(row, layout->labels))) &&
            !gc_is_one_of(row->cell[row->count - 1], "="))
            return gc_fail(&layout->trouble,
                           "line %zu is ambiguous: a title, or a row with another number of cells "
                           "than those below it. Mend it, or begin it with #",
                           row->line);
    }
    return true;
}

/* Whether the first row can hold weights, and is not the top of a labelled table. */
static bool begins_with_weight(const struct gc_table_layout *layout)
{
    const struct gc_sample *sample = layout->sample;
    const struct gc_row *top = &sample->row[layout->top];
    if (sample->reading->neurons == 2 && layout->width == 2 && layout->top + 2 == sample->total)
        return is_diagonal_pair(layout);
    if (!sample->reading->format.blank_zero)
        return gc_numeric_at(top, 0) && top->count == layout->width;
    return gc_numeric_at(top, 0) ||
           (!gc_word_at(top, 0) && (layout->headers > 0 || !gc_row_counts(top, 1, 0)));
}

static bool fits(struct gc_table_layout *layout, const struct gc_table_layout *by_words)
{
    const struct gc_sample *sample = layout->sample;
    const struct gc_reading *reading = sample->reading;
    if (!gc_shape_fits(reading, sample->total - layout->top, layout->width - layout->labels) &&
        !reading->options->rectangular)
        return false;
    if (sample->row[layout->top].cells < layout->width)
        return false;
    for (const struct gc_row *row = &sample->row[layout->top]; row < sample->row + by_words->top;
         row++) { /* rows of blanks */
        if (row->cells < layout->width || gc_count_cells(row, layout->labels, gc_word_at) > 0 ||
            (!reading->format.blank_zero && reading->options->rectangular))
            return false;
    }
    if (!account_for_head(layout, by_words->top) ||
        (reading->format.header == GC_YES && layout->headers == 0))
        return false;
    const struct gc_row *header = layout->headers ? layout->header[layout->headers - 1] : NULL;
    if (header && header->count == layout->width && header->cell[layout->labels].length == 0)
        return false;
    for (size_t column = by_words->labels; column < layout->labels; column++) {
        if (reading->format.labels == GC_NO || !numbers_are_labels(layout, column))
            return false;
    }
    return layout->labels > 0 || begins_with_weight(layout);
}

static void refuse_both(struct gc_table_layout *first, const struct gc_table_layout *second)
{
    const char *remedy = first->sample->reading->neurons ? "add a header of words"
                         : first->top == second->top ? "give --format labels or --format no-labels"
                         : first->labels == second->labels
                             ? "give --format header or --format no-header"
                             : "give --format header,labels or --format no-header";
    first->fits = gc_fail(&first->trouble,
                          "line %zu is ambiguous: the numbers there or in the first column may be "
                          "labels or weights; %s",
                          first->sample->row[first->top].line, remedy);
}

void gc_find_table(struct gc_table_layout *out, const struct gc_sample *sample)
{
    const struct gc_table_layout by_words = divide_by_words(sample);
    *out = by_words;
    account_for_head(out, out->top);
    for (size_t labels = by_words.labels; labels <= GC_MAX_LEVELS && labels < by_words.width;
         labels++) {
        for (size_t top = 0; top < sample->count && top <= by_words.top + GC_MAX_LEVELS; top++) {
            struct gc_table_layout layout = {sample, 0, top, labels, by_words.width};
            /* A row of blanks is no title, and the first row of 0 1 / 1 0 is no header. */
            bool tiny = labels == 0 && layout.width <= 2 && top + 1 == sample->total;
            bool settled = out->fits && (tiny || (out->labels > 0 && out->top < by_words.top));
            if (settled || !(layout.fits = fits(&layout, &by_words)))
                continue;
            if (out->fits) {
                refuse_both(out, &layout);
                return;
            }
            *out = layout;
        }
        if (out->fits && out->labels > 0)
            return;
    }
}
