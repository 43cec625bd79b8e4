/*
 * Delimited text is a table or an edge list. A layout says what each line and column is: titles,
 * then headers, then data to the end of the file. The first rows propose it; reading checks it.
 */
#ifndef GC_READ_LAYOUT_H
#define GC_READ_LAYOUT_H

#include "formats/read/text/text.h"

/* separator.c */
bool gc_find_separator(struct gc_rows *rows, struct gc_reading *reading);

/* sample.c: the first rows of a file, and what they look like. */
struct gc_sample {
    struct gc_reading *reading;
    struct gc_row row[GC_SAMPLE_ROWS];
    struct gc_rows before[GC_SAMPLE_ROWS], after;
    size_t count, total;          /* rows here; and in the file, until too many for a table */
    const struct gc_row *end;     /* row + count */
    const struct gc_row *typical; /* a late row, which is data */
    struct gc_row comment;        /* one that could be the header, or no cells */
    char separator;
};

bool gc_sample_take(struct gc_sample *sample, struct gc_rows rows);
void gc_sample_clear(struct gc_sample *sample);
bool gc_numeric_at(const struct gc_row *row, size_t column);
bool gc_word_at(const struct gc_row *row, size_t column); /* neither a number nor blank */
bool gc_zero_at(const struct gc_row *row, size_t column);
size_t gc_count_cells(const struct gc_row *row, size_t from,
                      bool (*test)(const struct gc_row *, size_t));
#define gc_numbers_in(row, from) gc_count_cells(row, from, gc_numeric_at)
#define gc_words_in(row, from) gc_count_cells(row, from, gc_word_at)
/* Whether the row has as many cells as the typical one, but for empty ones at the end. */
bool gc_is_full(const struct gc_sample *sample, const struct gc_row *row);
/* Whether a row that has a successor reads like a title, or an empty line follows it. */
bool gc_stands_apart(const struct gc_row *row);
/* Whether the cells from `from` on, or the first cells from `top` down, count from 0; or from 1. */
bool gc_row_counts(const struct gc_row *row, size_t from, bool or_from_one);
bool gc_column_counts(const struct gc_sample *sample, const struct gc_row *top, bool or_from_one);
/* Notes what is no data, and what it declares, once `rows` has reached the end. */
void gc_note_head(const struct gc_sample *sample, const struct gc_rows *rows, size_t titles,
                  const struct gc_row *header);

/* table_layout.c */
enum { GC_MAX_LEVELS = 8 }; /* of header rows, and of label columns */
struct gc_table_layout {
    const struct gc_sample *sample;
    struct gc_reading *reading;
    const struct gc_row *top;     /* the first row of weights */
    size_t labels, width;         /* numbers of columns: the labels, and all */
    size_t rows, titles, headers; /* numbers of rows: of weights, and above them */
    const struct gc_row *header[GC_MAX_LEVELS], *lowest; /* the last of these, or NULL */
    bool fits;                /* otherwise it is the nearest layout, for finding the fault */
    bool named;               /* a header holds the row labels */
    struct gc_reason trouble; /* why it does not fit, where reading it would not show that */
};

struct gc_table_layout gc_find_table(const struct gc_sample *sample);

/* table.c */
bool gc_read_table(const struct gc_table_layout *layout);

/* edge_layout.c. Absent columns are SIZE_MAX. */
struct gc_edge_layout {
    const struct gc_sample *sample;
    struct gc_reading *reading;
    const struct gc_row *header, *top;
    size_t first; /* 1 after a column of row numbers, else 0 */
    size_t shift; /* 1 if the header has no cell for that column */
    size_t titles, width, source, target, weight, directed;
};

static inline bool gc_is_spare(const struct gc_edge_layout *layout, size_t column)
{
    return column != layout->source && column != layout->target && column != layout->weight;
}

bool gc_tells_direction(const struct gc_row *header);
bool gc_names_weight(const struct gc_row *header);
struct gc_edge_layout gc_find_edge_rows(const struct gc_sample *sample);
bool gc_find_edge_columns(struct gc_edge_layout *layout);
struct gc_span gc_column_name(const struct gc_edge_layout *layout, size_t column);

/* edges.c */
bool gc_read_edges(const struct gc_edge_layout *layout);

#endif
