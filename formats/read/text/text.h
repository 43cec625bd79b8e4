/* The readers of text, which gc_decode has prepared. */
#ifndef GC_READ_TEXT_H
#define GC_READ_TEXT_H

#include "formats/read/reading.h"

static inline bool gc_is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static inline bool gc_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool gc_contains(struct gc_span text, char c)
{
    return memchr(text.at, c, text.length);
}

/* Refusals that name a line. */
#define gc_fail_at(reading, line, format, ...)                                                     \
    gc_fail((reading)->why, "line %zu: " format, line, ##__VA_ARGS__)
#define gc_ambiguous(reading, line, format, ...)                                                   \
    gc_fail((reading)->why, "line %zu is ambiguous: " format, line, ##__VA_ARGS__)

/* cell.c: numbers as people write them. */
#define GC_MISSING_VALUES "nan na n/a <na> null none #n/a #div/0! #ref! #value! #name? #num!"
#define GC_SIGNS "+ inh inhibitory inhibition inhibits repression represses negative"

/* The reason names the line and the column, which counts from 1. */
bool gc_cell_read(struct gc_reading *reading, struct gc_number *out, struct gc_span cell,
                  size_t line, size_t column);
/* Refuses a file whose points and commas can be understood in two ways. */
bool gc_check_marks(struct gc_reading *reading, char separator);
/* Whether the cell is meant as a number; true of NaN and its like. */
bool gc_cell_is_numeric(struct gc_span cell);
/* Whether the cell is empty, or has dashes alone. */
bool gc_cell_is_blank(struct gc_span cell);
/* Reads a cell of digits alone. The second also takes 12.0 and 1.2e1. */
bool gc_cell_digits(uint64_t *out, struct gc_span cell);
bool gc_cell_integer(uint64_t *out, struct gc_span cell);

/* rows.c: lines and their cells. */
struct gc_rows {
    const char *at;
    size_t line, comments;
    size_t empty;   /* rows of separators alone */
    unsigned said;  /* what the comments declare */
    bool grid;      /* those empty rows count as rows */
    char separator; /* ' ' stands for runs of blanks */
    size_t indent;  /* empty columns at the left */
    struct gc_reason *why;
    bool failed;
};

/* Cells are trimmed. Empty ones at the end are among the `cells`, but not in the `count`. */
struct gc_row {
    size_t line, count, cells, capacity;
    size_t margin; /* empty cells at the left */
    struct gc_span text, *cell;
    char *unquoted;
};

/* These pass over comments and empty lines, and return false at the end or on failure. */
bool gc_next_line(struct gc_rows *rows, struct gc_span *line);
bool gc_next_row(struct gc_rows *rows, struct gc_row *row);
void gc_split(struct gc_row *row, struct gc_span line, char separator); /* ignores quotes */
void gc_row_clear(struct gc_row *row);

static inline struct gc_span gc_cell_at(const struct gc_row *row, size_t column)
{
    return column < row->count ? row->cell[column] : (struct gc_span){"", 0};
}

/* words.c. Lists are in lower case and parted by spaces; the case of the text is ignored. */
enum { GC_SENTENCE = 300 }; /* bytes of a line that are searched */
bool gc_is_one_of(struct gc_span cell, const char *list);
bool gc_has_word(struct gc_span text, const char *list);     /* preRoot_id has pre, root and id */
size_t gc_matches(struct gc_span text, const char *pattern); /* where the match ends, or 0 */
bool gc_is_prose(struct gc_span line);    /* it has a word that is common in titles */
bool gc_is_wordless(struct gc_span line); /* as in "1.5x" or "1 2,3" */
unsigned gc_declaration(struct gc_span line, size_t number); /* some of gc_said */

/* factor.c: takes in what the lines that end before `end` declare; refuses a scale factor. */
bool gc_read_titles(struct gc_reading *reading, const char *text, const char *end);

/* delimited.c: a table or an edge list. The first rows decide how the rest is read. */
enum { GC_SAMPLE_ROWS = 64 };
bool gc_read_delimited(struct gc_reading *reading, const char *text);

/* pasted.c and market.c. The first of each pair finds where the matrix begins, or gives NULL. */
const char *gc_find_pasted(const char *text);
bool gc_read_pasted(struct gc_reading *reading, const char *text, const char *start);
/* Reads a pasted matrix, or numbers that lack its brackets or have round ones. */
#define GC_NUMBER_LIST "0123456789+-./eE,; \t"
bool gc_read_literal(struct gc_reading *reading, const char *text);
const char *gc_find_market(const char *text);
bool gc_read_market(struct gc_reading *reading, const char *text, const char *start);

#endif
