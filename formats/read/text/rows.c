/* Lines and their cells. Rows with quoted cells go through libcsv. */
#include "formats/read/text/text.h"

#include <csv.h>

static bool is_comment(const char *at)
{
    if (*at == '`' || *at == '|' || *at == '=' || (*at == '-' && at[1] == '-')) {
        size_t rule = strspn(at, "|-=+: "); /* of Markdown, as the fence is */
        return strncmp(at, "```", 3) == 0 || (rule > 2 && (at[rule] == '\n' || !at[rule]));
    }
    if (*at != '#' && *at != '%')
        return at[0] == '/' && at[1] == '/';
    return at[1] != ',' && at[1] != ';' && /* a corner cell; a spreadsheet's errors */
           !gc_is_one_of((struct gc_span){at, strcspn(at, ",;| \t\n")}, GC_MISSING_VALUES);
}

bool gc_next_line(struct gc_rows *rows, struct gc_span *line)
{
    while (*rows->at) {
        const char *start = rows->at, *first = start, *end = strchrnul(start, '\n');
        rows->at = end + (*end == '\n');
        rows->line++;
        while (gc_is_blank(*first))
            first++;
        *line = (struct gc_span){start, (size_t)(end - start)};
        if (first == end && !(rows->separator == '\t' && memchr(start, '\t', line->length)))
            continue;
        if (!is_comment(first))
            return true;
        rows->comments++;
        rows->said |= gc_declaration((struct gc_span){first, (size_t)(end - first)}, rows->line);
    }
    return false;
}

static inline void add_cell(struct gc_row *row, const char *at, const char *end)
{
    while (at < end && gc_is_blank(*at))
        at++;
    while (at < end && gc_is_blank(end[-1]))
        end--;
    if (row->count > GC_MAX_NEURONS + 1)
        return; /* such a row is refused */
    if (row->count == row->capacity)
        row->cell = gc_grow(row->cell, row->capacity++, sizeof *row->cell);
    row->cell[row->count++] = (struct gc_span){at, (size_t)(end - at)};
}

void gc_split(struct gc_row *row, struct gc_span line, char separator)
{
    const char *at = line.at, *end = at + line.length;
    bool mixed = separator == ' ' && memchr(at, '\t', line.length);
    for (row->count = 0; at < end;) {
        if (separator == ' ' && gc_is_blank(*at)) {
            at++;
            continue;
        }
        const char *stop = mixed ? at + strcspn(at, " \t\n") : memchr(at, separator, end - at);
        stop = stop && stop < end ? stop : end;
        add_cell(row, at, stop);
        at = stop + 1;
    }
    if (at == end && separator != ' ')
        add_cell(row, at, at);
}

static void take_cell(void *text, size_t length, void *cells)
{
    fwrite(text, 1, length + 1, cells);
}

static bool split_quoted(struct gc_rows *rows, struct gc_row *row)
{
    const char *start = row->text.at, *end = start;
    for (bool open = false; *end && (*end != '\n' || open); end++) { /* a cell may span lines */
        open ^= *end == '"';
        rows->line += *end == '\n';
    }
    rows->at = end + (*end == '\n');
    size_t size, length = (size_t)(end - start);
    struct csv_parser parser;
    free(row->unquoted);
    FILE *cells = open_memstream(&row->unquoted, &size);
    if (!cells || csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_APPEND_NULL) != 0)
        gc_exhausted();
    csv_set_delim(&parser, (unsigned char)rows->separator);
    bool ok = csv_parse(&parser, start, length, take_cell, NULL, cells) == length &&
              csv_fini(&parser, take_cell, NULL, cells) == 0;
    csv_free(&parser);
    if (fclose(cells) != 0)
        gc_exhausted();
    row->count = 0;
    for (const char *at = row->unquoted; at < row->unquoted + size; at += strlen(at) + 1) {
        if (*at || rows->separator != ' ')
            add_cell(row, at, at + strlen(at));
    }
    return ok || gc_fail_at(rows, row->line, "a quotation mark is misplaced or never closed");
}

static bool has_quoted_cell(const struct gc_row *row)
{
    for (size_t k = 0; k < row->count; k++) {
        if (row->cell[k].length > 0 && *row->cell[k].at == '"')
            return true;
    }
    return false;
}

/* Cuts off a comment that follows a number, and a semicolon that only ends the line. */
static struct gc_span without_ending(struct gc_span line, char separator)
{
    const char *sign = memchr(line.at, '#', line.length),
               *end = sign ? sign : line.at + line.length;
    while (end > line.at && gc_is_blank(end[-1]))
        end--;
    if (sign && !(end > line.at && end < sign && gc_is_digit(end[-1]) && gc_is_blank(sign[1])))
        return line;
    if (separator != ';' && end > line.at && end[-1] == ';')
        return (struct gc_span){line.at, (size_t)(end - line.at) - 1};
    return sign ? (struct gc_span){line.at, (size_t)(end - line.at)} : line;
}

/* NetworkX ends an edge with {} or {'weight': 0.5, ...}. A weight beside a sign is unreadable. */
static void take_attributes(struct gc_rows *rows, struct gc_row *row)
{
    const char *start = row->cell[2].at, *end = row->text.at + row->text.length;
    struct gc_span all = {start, (size_t)(end - start)};
    const char *weight = memmem(start, all.length, "'weight': ", 10);
    rows->said |= GC_SAYS_EDGES;
    bool has_sign = gc_contains(all, ',') && gc_has_word(all, "sign polarity " GC_SIGNS);
    row->count = 2;
    if (weight && !has_sign)
        add_cell(row, weight + 10, weight + 10 + strcspn(weight + 10, ",}\n"));
    else if (start[1] != '}')
        add_cell(row, start, end);
}

bool gc_next_row(struct gc_rows *rows, struct gc_row *row)
{
    for (struct gc_span line; gc_next_line(rows, &line);) {
        row->line = rows->line;
        row->text = line;
        gc_split(row, without_ending(line, rows->separator), rows->separator);
        if (gc_contains(line, '"') && has_quoted_cell(row))
            rows->failed = !split_quoted(rows, row);
        else if (row->count > 2 && *row->cell[2].at == '{' && strchr("'}", row->cell[2].at[1]))
            take_attributes(rows, row);
        if (row->count > GC_MAX_NEURONS + 1)
            rows->failed =
                !gc_fail_at(rows, row->line, "past the limit of %d columns", GC_MAX_NEURONS);
        if (rows->failed)
            return false;
        row->cells = row->count;
        while (row->count > 0 && row->cell[row->count - 1].length == 0)
            row->count--;
        for (row->margin = 0; row->margin < row->count && row->cell[row->margin].length == 0;)
            row->margin++;
        size_t cut = row->margin < rows->indent ? row->margin : rows->indent;
        if (cut > 0)
            memmove(row->cell, row->cell + cut, (row->count -= cut) * sizeof *row->cell);
        row->cells -= cut;
        row->margin -= cut;
        if (row->count > 0 || rows->grid)
            return true;
        rows->empty++;
    }
    return false;
}

void gc_row_clear(struct gc_row *row)
{
    free(row->cell);
    free(row->unquoted);
    *row = (struct gc_row){0};
}
