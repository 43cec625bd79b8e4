/* The first rows of a delimited file, and what they look like. */
#include "formats/read/text/layout.h"

bool gc_numeric_at(const struct gc_row *row, size_t column)
{
    return gc_cell_is_numeric(gc_cell_at(row, column));
}

bool gc_word_at(const struct gc_row *row, size_t column)
{
    return !gc_cell_is_blank(gc_cell_at(row, column)) && !gc_numeric_at(row, column);
}

bool gc_zero_at(const struct gc_row *row, size_t column)
{
    uint64_t value;
    return gc_cell_integer(&value, gc_cell_at(row, column)) && value == 0;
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

bool gc_row_counts(const struct gc_row *row, size_t from, bool or_from_one)
{
    uint64_t start, value;
    bool counts = gc_cell_integer(&start, gc_cell_at(row, from)) && start <= or_from_one;
    for (size_t k = from; counts && k < row->count; k++)
        counts = gc_cell_integer(&value, row->cell[k]) && value == start + k - from;
    return counts;
}

bool gc_column_counts(const struct gc_sample *sample, const struct gc_row *top, bool or_from_one)
{
    struct gc_span cells[GC_SAMPLE_ROWS];
    struct gc_row column = {.cell = cells};
    for (const struct gc_row *row = top; row < sample->end; row++)
        cells[column.count++] = gc_cell_at(row, 0);
    return gc_row_counts(&column, 0, or_from_one);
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
    sample->separator = rows.separator;
    sample->end = sample->row + sample->count;
    const struct gc_row *last = sample->end - 1;
    size_t indent = last->margin; /* columns that are empty in every row but the titles */
    for (const struct gc_row *row = sample->row; row < last; row++) {
        if (row->margin < indent && (row->count > 1 || gc_numeric_at(row, 0)))
            indent = row->margin;
    }
    if (!rows.grid && !rows.indent && (sample->before[0].indent = indent) > 0)
        return gc_sample_take(sample, sample->before[0]);

    /* One cut or damaged row, or a footer, must not set the pattern. */
    bool odd = sample->count > 2 && last[-1].count != last->count &&
               (last[-1].count > last->count ||
                (last[-2].count == last[-1].count && gc_numbers_in(last - 1, 0) > 0));
    sample->typical = last - odd;
    GC_SCOPED(gc_row) scratch = {0};
    size_t enough = reading->options->rectangular
                        ? SIZE_MAX
                        : sample->typical->cells + reading->neurons + GC_SAMPLE_ROWS;
    struct gc_span line;
    for (sample->total = sample->count; sample->total < enough; sample->total++) {
        struct gc_rows ahead = rows; /* a plain line is a row, and is counted without its cells */
        if (gc_next_line(&ahead, &line) && strspn(line.at, ",;| \t") < line.length &&
            !gc_contains(line, '"'))
            rows = ahead;
        else if (!gc_next_row(&rows, &scratch))
            break;
    }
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
    reading->said = rows->said; /* the words of a header declare nothing */
    for (size_t k = 0; k < titles; k++)
        reading->said |= gc_declaration(sample->row[k].text, sample->row[k].line);
    if (header)
        gc_note(reading, "header on line %zu", header->line);
    if (titles > 0)
        gc_note(reading, "%zu title row%s skipped", titles, gc_plural(titles));
    if (comments > 0)
        gc_note(reading, "%zu comment line%s skipped", comments, gc_plural(comments));
}
