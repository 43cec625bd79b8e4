/* Which character separates the cells. Titles come first, so the later lines decide. */
#include "formats/read/text/layout.h"

#include <string.h>

/* Whether the mark parts two cells. A tab beside a comma or semicolon is only padding, and a comma
 * in brackets, as in R's [1,], is part of a label. */
static bool separates(struct gc_span line, char mark)
{
    bool quoted = false, bracketed = false, pending = false;
    char previous = 0;
    for (size_t k = 0; k < line.length; k++) {
        char c = line.at[k];
        bool punctuation = c == ',' || c == ';';
        if (!quoted && c == '#' && k > 0 && gc_is_blank(line.at[k - 1]) &&
            gc_is_blank(line.at[k + 1]))
            break;
        if (!quoted && c == mark && !(bracketed && c == ',')) {
            pending = mark != '\t' || (previous && previous != ',' && previous != ';');
        } else if (!gc_is_blank(c)) {
            if (pending && !(mark == '\t' && punctuation))
                return true;
            pending = false;
            previous = c;
        }
        quoted ^= c == '"';
        bracketed =
            c == '[' || c == '(' || c == '{' || (bracketed && c != ']' && c != ')' && c != '}');
    }
    return false;
}

/* Whether the mark parts a single cell from empty ones. */
static bool borders(struct gc_span line, char mark)
{
    const char *end = line.at + line.length - (line.at[line.length - 1] == ' ');
    size_t marks = 0, others = 0;
    for (const char *at = line.at; at < end && others == 0; at++) {
        marks += *at == mark;
        others += *at != mark && strchr(",; \t", *at);
    }
    return (marks > 0 && others == 0) ||
           (end - line.at > 1 && end[-1] == mark && end[-2] == mark && mark != '\t');
}

/* Whether blanks part the line into `least` cells or more, with commas only inside numbers. */
static bool has_only_decimal_commas(struct gc_span line, size_t least)
{
    struct gc_row row = {0};
    gc_split(&row, line, ' ');
    bool only = row.count >= least;
    for (size_t k = 0; only && k < row.count; k++) {
        if (memchr(row.cell[k].at, ',', row.cell[k].length))
            only = *row.cell[k].at != ',' && gc_cell_is_numeric(row.cell[k]);
    }
    gc_row_clear(&row);
    return only;
}

/* Lines like "1,5" in a vector are numbers, or pairs of a label and a value. */
static bool settle_column(struct gc_rows *rows, const struct gc_span *lines, size_t count)
{
    struct gc_names labels = {0};
    struct gc_row row = {0};
    size_t numbers = 0;
    bool column = true;
    for (size_t k = 0; column && k < count; k++) {
        gc_split(&row, lines[k], ',');
        column = has_only_decimal_commas(lines[k], 1);
        numbers += gc_cell_is_numeric(row.cell[0]);
        if (row.count == 2)
            gc_names_add(&labels, row.cell[0]);
    }
    bool diagonal = count == 2 && *lines[1].at == '0' && strstr(lines[0].at, ",0") &&
                    strstr(lines[0].at, ",0") + 3 >= lines[0].at + lines[0].length &&
                    strstr(lines[0].at, ",0") < lines[1].at;
    bool pairs = labels.n == numbers;
    gc_row_clear(&row);
    gc_names_clear(&labels);
    if (!column || numbers < 2 || diagonal)
        return true;
    rows->separator = ' ';
    return !pairs || gc_fail(rows->why,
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
            votes += separates(lines[k], *mark) || borders(lines[k], *mark);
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
    if (strspn(line.at, "0123456789+-.eE\t ") < line.length)
        return false;
    for (size_t k = 1; k < line.length; k++) {
        if (line.at[k] != ' ' || !gc_is_digit(line.at[k - 1]))
            continue;
        const char *next = line.at + k + strspn(line.at + k, " ");
        if (next < line.at + line.length && *next != '\t' && strspn(next, "0123456789") != 3)
            return true;
    }
    return false;
}

static bool holds_nothing(struct gc_span line)
{
    return strspn(line.at, ",;| \t\"") >= line.length;
}

bool gc_find_separator(struct gc_rows *rows, struct gc_reading *reading)
{
    struct gc_span lines[GC_SAMPLE_ROWS];
    size_t count = 0;
    for (struct gc_rows ahead = *rows;
         count < GC_SAMPLE_ROWS && gc_next_line(&ahead, &lines[count]);)
        count += !holds_nothing(lines[count]);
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
    if (rows->separator != ',')
        return true;
    bool blanks = true;
    for (size_t k = count / 2; blanks && k < count; k++)
        blanks = has_only_decimal_commas(lines[k], 2);
    if (blanks)
        rows->separator = ' ';
    return blanks || !reading->neurons || settle_column(rows, lines, count);
}
