/*
 * Which rows and columns of a table hold weights. Words never do. Numbers do, unless the shape
 * leaves them over and they look like labels. Every division is tried, and just one may fit.
 */
#include "formats/read/text/layout.h"

/* Whether the row holds weights, sound or damaged, and so is no title. A date is one. */
static bool holds_numbers(const struct gc_sample *sample, const struct gc_row *row, size_t labels)
{
    const char *date = "^\\W*[0-9]+[-/.][0-9]+[-/.][0-9]+[-0-9:T ]*[,;\t\"]*\\s*$";
    size_t numbers = gc_numbers_in(row, labels);
    bool full = gc_is_full(sample, row);
    if (gc_is_wordless(row->text))
        return numbers > 0 || !gc_matches(row->text, date);
    if (numbers == 0 || numbers < gc_words_in(row, labels))
        return false;
    return (full && labels > 0) ||
           ((numbers > 1 || full || !gc_word_at(row, 0)) && !gc_is_prose(row->text));
}

/* The layout in which only words are titles and labels. */
static struct gc_table_layout divide_by_words(const struct gc_sample *sample)
{
    const struct gc_format *format = &sample->reading->format;
    const struct gc_row *typical = sample->typical, *last = sample->end - 1;
    const struct gc_row *other = typical == last && last > sample->row ? last - 1 : last;
    struct gc_table_layout layout = {sample, sample->reading, sample->row,
                                     format->labels == GC_YES};
    for (size_t k = 0; format->labels != GC_NO && k < GC_MAX_LEVELS && k + 1 < typical->cells;
         k++) {
        if (gc_word_at(typical, k) && !(other->cells == typical->cells && gc_numeric_at(other, k)))
            layout.labels = k + 1;
    }
    while (layout.top < sample->end && !holds_numbers(sample, layout.top, layout.labels))
        layout.top++;
    layout.rows = sample->total - (size_t)(layout.top - sample->row);
    bool headed = false; /* a header shows that empty cells to its right are a margin */
    for (const struct gc_row *row = sample->row; row < sample->end; row++) {
        if (row->count > layout.width && (row >= layout.top || row->count <= typical->cells)) {
            layout.width = row->count;
            headed = row < layout.top && row->count > 1 && row->cells == typical->cells;
        }
    }
    if (format->blank_zero && !headed && layout.width < typical->cells)
        layout.width = typical->cells;
    return layout;
}

/* Whether the header holds every sampled label of one of the columns from `from` to `end`. */
static bool names_rows(const struct gc_table_layout *layout, const struct gc_row *header,
                       size_t from, size_t end)
{
    GC_SCOPED(gc_names) names = {0};
    for (size_t k = header->count < layout->width ? 0 : layout->labels; k < header->count; k++)
        gc_names_add(&names, header->cell[k]);
    bool all = false;
    for (size_t column = from; !all && column < end; column++) {
        all = layout->top < layout->sample->end;
        for (const struct gc_row *row = layout->top; all && row < layout->sample->end; row++) {
            struct gc_span label = gc_cell_at(row, column);
            all = gc_cell_is_blank(label) ? row > layout->top && layout->labels > 1
                                          : gc_names_find(&names, label) < names.n;
        }
    }
    return all;
}

static bool words_are_header(const struct gc_table_layout *layout, const struct gc_row *row,
                             bool named)
{
    bool blanks = layout->sample->separator == ' ';
    if (row->count == 0 || row->count > layout->width ||
        (row->count <= layout->labels && layout->headers > 0))
        return false;
    if (row->count + layout->labels < layout->width) /* as above merged cells */
        return row->cells >= layout->width && row->count > layout->labels && layout->labels > 0 &&
               row->margin > 0;
    struct gc_span last = row->cell[row->count - 1];
    if (named)
        return true;
    if (row == &layout->sample->comment)
        return !layout->labels && !blanks && !gc_contains(last, ' ') &&
               !gc_contains(*row->cell, ' ');
    bool gap = layout->labels == 0 && !layout->reading->neurons && row[1].line > row->line + 1;
    return !strchr("=:", last.at[last.length - 1]) &&
           ((row->count == layout->width && !blanks && !gap) || !gc_is_prose(row->text));
}

/* Short counts are not enough: 1, 2, 3 could be weights, in a matrix that has lost a column. */
static bool numbers_are_header(const struct gc_table_layout *layout, const struct gc_row *row,
                               bool named)
{
    const struct gc_sample *sample = layout->sample;
    const struct gc_reading *reading = layout->reading;
    size_t n = layout->width - layout->labels, from = row->count - n;
    bool aligned =
        row->count == layout->width || (from == 0 && row->cells < sample->typical->cells);
    if (!aligned || (from > 1 && gc_numeric_at(row, from - 1)))
        return false;
    if (reading->format.header == GC_YES && row + 1 == layout->top)
        return true;
    bool counts = gc_row_counts(row, from, n > 3), no_corner = from == 0 || row->margin > 0;
    if (layout->labels == 0)
        return counts && (n > 1 || layout->rows > 1);
    bool numbered =
        n > 2 && gc_row_counts(row, from, true) && gc_column_counts(sample, layout->top, true);
    if (from > 0 && gc_numeric_at(row, 0) && !reading->format.labels)
        return numbered && gc_zero_at(row, 0);
    if (named || layout->headers >= layout->labels || gc_words_in(row, from) > 0)
        return named;
    if (numbered || (no_corner && gc_row_counts(row, from, false)))
        return true;
    return gc_numeric_at(sample->typical, 0) ? reading->format.by_position
                                             : no_corner || (counts && (n > 1 || reading->neurons));
}

/* Whether the numbers are a 0 / 0 b, which is a diagonal matrix rather than two labelled values. */
static bool is_diagonal_pair(const struct gc_table_layout *layout)
{
    return layout->rows == 2 && gc_zero_at(layout->top, 1) && gc_zero_at(layout->top + 1, 0);
}

static bool numbers_are_labels(const struct gc_table_layout *layout, size_t column)
{
    const char *corners = "id index name label node neuron unnamed no nr";
    const struct gc_sample *sample = layout->sample;
    size_t words = 0;
    uint64_t id;
    for (const struct gc_row *row = layout->top; row < sample->end; row++)
        words += gc_word_at(row, column);
    for (size_t k = 0; k < layout->headers; k++) {
        const struct gc_row *header = layout->header[k];
        bool named = names_rows(layout, header, column, column + 1);
        if (header->count < layout->width)
            return column == 0 || named;
        if (named || header->cell[column].length == 0 ||
            (column == 0 && (words > 0 || gc_numeric_at(header, 1))) ||
            (gc_has_word(header->cell[column], corners) &&
             !gc_has_word(header->cell[layout->labels], corners)))
            return true;
    }
    if (column > 0 || layout->top + 2 * words > sample->end)
        return column == 0;
    if (layout->reading->neurons && layout->width == 2 && layout->rows > 1)
        return gc_cell_integer(&id, gc_cell_at(sample->typical, 0)) && !is_diagonal_pair(layout);
    bool or_from_one = layout->rows > 3 || layout->reading->options->rectangular;
    return layout->rows > 2 && gc_column_counts(sample, layout->top, or_from_one);
}

/* Takes the row as a header, if it is one. */
static bool take_header(struct gc_table_layout *layout, const struct gc_row *row, bool numbers)
{
    bool named = layout->labels > 0 && names_rows(layout, row, 0, layout->labels);
    if (layout->reading->format.header == GC_NO || layout->headers == GC_MAX_LEVELS ||
        !(numbers ? numbers_are_header : words_are_header)(layout, row, named))
        return false;
    layout->lowest = layout->header[layout->headers++] = row;
    layout->named |= named;
    return true;
}

/* Sorts the rows above the weights into titles and headers. Those from `numbers` on hold some. */
static bool account_for_head(struct gc_table_layout *layout, const struct gc_row *numbers)
{
    const struct gc_sample *sample = layout->sample;
    bool several = layout->width - layout->labels > 1, one_entry = !several && layout->rows == 1;
    for (const struct gc_row *row = sample->row; row < layout->top; row++) {
        if (take_header(layout, row, row >= numbers) ||
            (layout->headers > 0 && row->count > 0 && row->count <= layout->labels))
            continue; /* in such a short row, pandas names the label columns */
        if (row >= numbers || row->count == 0 ||
            (layout->headers > 0 && several && (layout->labels || layout->reading->neurons)))
            return gc_fail(&layout->trouble,
                           "line %zu is neither a header, a title above it, nor a row of the table",
                           row->line);
        layout->titles = (size_t)(row - sample->row) + 1;
        layout->headers = 0;
        layout->lowest = NULL;
    }
    if (layout->headers == 0)
        take_header(layout, &sample->comment, false);
    if (one_entry && layout->labels > 0 &&
        (layout->headers + layout->labels > 2 ||
         (layout->headers > 0 && layout->titles > 0 && !layout->named)))
        return gc_fail(&layout->trouble, "line %zu does not match the lines above it",
                       layout->top->line);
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

static bool fits(struct gc_table_layout *layout, const struct gc_table_layout *by_words)
{
    const struct gc_reading *reading = layout->reading;
    const struct gc_row *top = layout->top;
    bool any_shape = reading->options->rectangular;
    if (!(any_shape || gc_shape_fits(reading, layout->rows, layout->width - layout->labels)) ||
        top->cells < layout->width)
        return false;
    for (const struct gc_row *blanks = top; blanks < by_words->top; blanks++) {
        if (blanks->cells < layout->width || gc_words_in(blanks, layout->labels) > 0 ||
            (any_shape && !reading->format.blank_zero))
            return false;
    }
    if (!account_for_head(layout, by_words->top))
        return false;
    const struct gc_row *header = layout->lowest;
    if (header ? header->count == layout->width && header->cell[layout->labels].length == 0
               : reading->format.header == GC_YES)
        return false;
    for (size_t column = by_words->labels; column < layout->labels; column++) {
        if (reading->format.labels == GC_NO || !numbers_are_labels(layout, column))
            return false;
    }
    if (layout->labels > 0)
        return true;
    /* The first row must hold weights, and not be the top of a labelled table. */
    if (reading->neurons && layout->width == 2 && layout->rows == 2)
        return is_diagonal_pair(layout);
    if (!reading->format.blank_zero)
        return gc_numeric_at(top, 0) && top->count == layout->width;
    return gc_numeric_at(top, 0) ||
           (!gc_word_at(top, 0) && (header || !gc_row_counts(top, 1, false)));
}

struct gc_table_layout gc_find_table(const struct gc_sample *sample)
{
    struct gc_table_layout by_words = divide_by_words(sample), found = by_words;
    account_for_head(&found, found.top);
    for (size_t labels = by_words.labels;
         labels <= GC_MAX_LEVELS && labels < by_words.width && !(found.fits && found.labels > 0);
         labels++) {
        for (size_t k = 0; k < sample->count && sample->row + k - by_words.top <= GC_MAX_LEVELS;
             k++) {
            struct gc_table_layout layout = {sample, sample->reading, &sample->row[k],
                                             labels, by_words.width,  sample->total - k};
            /* A row of blanks is no title, and the first row of 0 1 / 1 0 is no header. */
            bool tiny = labels == 0 && layout.width <= 2 && layout.rows == 1;
            bool settled = found.fits && (tiny || (found.labels > 0 && found.top < by_words.top));
            if (settled || !(layout.fits = fits(&layout, &by_words)))
                continue;
            if (found.fits) {
                found.fits = gc_fail(
                    &found.trouble,
                    "line %zu is ambiguous: the numbers there or in the first column may be labels "
                    "or weights; %s",
                    found.top->line,
                    sample->reading->neurons
                        ? "add a header of words"
                        : "give --format header,labels, with no-header or no-labels for weights");
                return found;
            }
            found = layout;
        }
    }
    return found;
}
