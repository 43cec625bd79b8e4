/* Which character separates the cells. Titles come first, so the later lines decide. */
#include "formats/read/text/layout.h"

/* Whether the mark parts two cells, or one from empty ones. A tab beside a comma or semicolon is
 * only padding, and a comma in brackets, as in R's [1,], is part of a label. */
static bool separates(struct gc_span line, char mark)
{
    const char *end = line.at + line.length - (line.at[line.length - 1] == ' ');
    bool quoted = false, bracketed = false, pending = false, marks = false, others = false;
    char previous = 0;
    for (const char *at = line.at; at < end; at++) {
        marks |= *at == mark;
        others |= *at != mark && strchr(",; \t", *at);
        if (!quoted && *at == '#' && at > line.at && gc_is_blank(at[-1]) && gc_is_blank(at[1]))
            break;
        if (!quoted && *at == mark && !(bracketed && mark == ',')) {
            pending = mark != '\t' || !strchr(",;", previous);
        } else if (!gc_is_blank(*at)) {
            if (pending && !(mark == '\t' && strchr(",;", *at)))
                return true;
            pending = false;
            previous = *at;
        }
        quoted ^= *at == '"';
        bracketed = strchr("[({", *at) || (bracketed && !strchr("])}", *at));
    }
    return (marks && !others) ||
           (mark != '\t' && end - line.at > 1 && end[-1] == mark && end[-2] == mark);
}

/* Whether blanks part each line into `least` cells or more, with commas only inside numbers. */
static bool have_only_decimal_commas(const struct gc_span *lines, size_t count, size_t least)
{
    GC_SCOPED(gc_row) row = {0};
    for (size_t i = 0; i < count; i++) {
        gc_split(&row, lines[i], ' ');
        if (row.count < least)
            return false;
        for (const struct gc_span *cell = row.cell; cell < row.cell + row.count; cell++) {
            if (gc_contains(*cell, ',') && (*cell->at == ',' || !gc_cell_is_numeric(*cell)))
                return false;
        }
    }
    return true;
}

/* Lines like "1,5" in a vector are numbers, or pairs of a label and a value; or a,0 / 0,b. */
static bool settle_column(struct gc_rows *rows, const struct gc_span *lines, size_t count)
{
    GC_SCOPED(gc_names) labels = {0};
    GC_SCOPED(gc_row) row = {0};
    size_t numbers = 0, zeros = 0;
    for (size_t k = 0; k < count; k++) {
        gc_split(&row, lines[k], ',');
        numbers += gc_cell_is_numeric(row.cell[0]);
        zeros += count == 2 && gc_is_one_of(gc_cell_at(&row, 1 - k), "0");
        if (row.count == 2)
            gc_names_add(&labels, row.cell[0]);
    }
    if (numbers < 2 || zeros == 2)
        return true;
    rows->separator = ' ';
    return labels.n != numbers ||
           gc_fail(rows->why,
                   "'%.*s' is ambiguous: a number with a decimal comma, or a label and "
                   "a value; write decimal points, or a header such as neuron,value",
                   GC_SHOWN(lines[count - 1]));
}

static char most_frequent_mark(const struct gc_span *lines, size_t count)
{
    char best = ' ';
    size_t most = 0;
    for (const char *mark = "\t;,|"; *mark; mark++) {
        size_t votes = 0;
        for (size_t k = 0; k < count; k++)
            votes += gc_contains(lines[k], *mark) && separates(lines[k], *mark);
        if (votes > most && 2 * votes >= count) {
            most = votes;
            best = *mark;
        }
    }
    return best;
}

/* Whether a line of numbers has spaces between two of them; not as in 1 000. */
static bool mixes_blanks_with_tabs(struct gc_span line)
{
    const char *gap = "[0-9] +([-+.]|[0-9]{4}|[0-9][0-9]?([^0-9]|$))";
    return memchr(line.at, ' ', line.length - 1) &&
           strspn(line.at, "0123456789+-.eE\t ") >= line.length && gc_matches(line, gap);
}

bool gc_find_separator(struct gc_rows *rows, struct gc_reading *reading)
{
    struct gc_span lines[GC_SAMPLE_ROWS];
    size_t count = 0;
    for (struct gc_rows ahead = *rows;
         count < GC_SAMPLE_ROWS && gc_next_line(&ahead, &lines[count]);)
        count += strspn(lines[count].at, ",;| \t\"") < lines[count].length;
    rows->separator = (char)reading->format.separator;
    if (count == 0)
        return gc_fail(rows->why, "the file is empty: it holds no numbers");
    if (rows->separator)
        return true;
    rows->separator = most_frequent_mark(lines + count / 2, count - count / 2);
    if (rows->separator == ' ' && strspn(lines[0].at, "0123456789+-.eE,;\t ") >= lines[0].length)
        rows->separator = most_frequent_mark(lines, 1); /* so that short rows are called ragged */
    for (size_t k = 0; rows->separator == '\t' && k < count; k++)
        rows->separator = mixes_blanks_with_tabs(lines[k]) ? ' ' : '\t';
    if (rows->separator == ',' && have_only_decimal_commas(lines + count / 2, count - count / 2, 2))
        rows->separator = ' ';
    return rows->separator != ',' || !reading->neurons ||
           !have_only_decimal_commas(lines, count, 1) || settle_column(rows, lines, count);
}
