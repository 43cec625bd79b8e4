/* The first rows of a delimited file, and what they look like. */
#include "formats/read/text/layout.h"

#include <string.h>

bool gc_numeric_at(const struct gc_row *row, size_t column)
{
    return gc_cell_is_numeric(gc_cell_at(row, column));
}

bool gc_word_at(const struct gc_row *row, size_t column)
{
    return !gc_cell_is_blank(gc_cell_at(row, column)) && !gc_numeric_at(row, column);
}

size_t gc_count_cells(const struct gc_row *row, size_t from,
                      bool (*test)(const struct gc_row *, size_t))
{
    size_t count = 0;
    for (size_t k = from; k < row->count; k++)
        count += test(row, k);
    return count;
}

bool gc_is_full(const struct gc_sample *sample, const struct gc_row *row)
{
    return row->cells >= sample->typical->count && row->count <= sample->typical->cells;
}

bool gc_stands_apart(const struct gc_row *row)
{
    return gc_is_prose(row->text) || row[1].line > row->line + 1;
}

bool gc_row_counts(const struct gc_row *row, size_t from, uint64_t start)
{
    uint64_t value;
    for (size_t k = from; k < row->count; k++) {
        if (!gc_cell_integer(&value, row->cell[k]) || value != start + k - from)
            return false;
    }
    return row->count > from;
}

bool gc_column_counts(const struct gc_sample *sample, size_t top, uint64_t start)
{
    uint64_t value;
    for (size_t k = top; k < sample->count; k++) {
        if (!gc_cell_integer(&value, gc_cell_at(&sample->row[k], 0)) || value != start + k - top)
            return false;
    }
    return true;
}

/* How many columns at the left are empty in every row but the titles. */
static size_t find_indent(const struct gc_sample *sample)
{
    size_t indent = SIZE_MAX;
    for (size_t k = 0; k < sample->count; k++) {
        const struct gc_row *row = &sample->row[k];
        size_t empty = 0;
        while (row->cell[empty].length == 0)
            empty++;
        if (empty < indent && (row->count > 1 || gc_numeric_at(row, 0) || k + 1 == sample->count))
            indent = empty;
    }
    return indent;
}

bool gc_sample_take(struct gc_sample *sample, struct gc_rows rows)
{
    const struct gc_reading *reading = sample->reading;
    for (sample->count = 0; sample->count < GC_SAMPLE_ROWS; sample->count++) {
        sample->before[sample->count] = rows;
        if (!gc_next_row(&rows, &sample->row[sample->count]))
            break;
    }
    if (rows.failed || sample->count == 0)
        return !rows.failed && gc_fail(rows.why, "the file is empty: it holds no numbers");
    if (!rows.grid && !rows.indent && (sample->before[0].indent = find_indent(sample)) > 0)
        return gc_sample_take(sample, sample->before[0]);

    /* One cut or damaged row, or a footer, must not set the pattern. */
    const struct gc_row *last = &sample->row[sample->count - 1];
    bool odd = sample->count > 2 && last[-1].count != last->count &&
               (last[-1].count > last->count || (last[-2].count == last[-1].count &&
                                                 gc_count_cells(last - 1, 0, gc_numeric_at) > 0));
    sample->typical = last - odd;
    struct gc_row scratch = {0};
    size_t enough = sample->typical->cells + reading->neurons + GC_SAMPLE_ROWS;
    sample->total = sample->count;
    while ((sample->total < enough || reading->options->rectangular) &&
           gc_skip_row(&rows, &scratch))
        sample->total++;
    gc_row_clear(&scratch);
    sample->after = rows;
    return !rows.failed;
}

void gc_sample_clear(struct gc_sample *sample)
{
    for (size_t k = 0; k < GC_SAMPLE_ROWS; k++)
        gc_row_clear(&sample->row[k]);
    gc_row_clear(&sample->comment);
}

void gc_note_head(const struct gc_sample *sample, const struct gc_rows *rows, size_t titles,
                  const struct gc_row *header)
{
    struct gc_reading *reading = sample->reading;
    size_t comments = rows->comments - (header == &sample->comment);
    reading->said = rows->said;
    for (size_t k = 0; k < titles; k++)
        reading->said |= gc_declaration(sample->row[k].text, sample->row[k].line);
    if (header)
        gc_note(reading, "header on line %zu", header->line);
    if (titles > 0)
        gc_note(reading, "%zu title row%s skipped", titles, gc_plural(titles));
    if (comments > 0)
        gc_note(reading, "%zu comment line%s skipped", comments, gc_plural(comments));
}
