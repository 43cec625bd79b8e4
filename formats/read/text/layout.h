/* Delimited text: tables and edge lists. */
#ifndef GC_READ_LAYOUT_H
#define GC_READ_LAYOUT_H

#include "formats/read/text/text.h"

/* separator.c */
bool gc_find_separator(struct gc_rows *rows, struct gc_reading *reading);

/* layout.c: where the data of a delimited file begins, and what it is. */
struct gc_layout {
    struct gc_reading *reading;
    struct gc_row sample[GC_SAMPLE_ROWS]; /* the first rows */
    struct gc_rows before[GC_SAMPLE_ROWS];
    size_t sampled, first; /* sample[first] is the first row of data */
    size_t rows;           /* of data; counted only until they are too many for a table */
    const struct gc_row *typical, *header;
    struct gc_row commented_header;
    bool labelled;     /* the first column of a table holds labels */
    bool doubtful_top; /* the header of a table could be a damaged row of numbers */
};

/* Notes the header and what was skipped, once `rows` has reached the end. */
void gc_note_layout(const struct gc_layout *layout, const struct gc_rows *rows);

/* patterns.c */
bool gc_numeric_at(const struct gc_row *row, size_t column);
size_t gc_count_numeric(const struct gc_row *row);
bool gc_same_cell(struct gc_span a, struct gc_span b);
/* Whether the cells from `from` on are start, start + 1, ... */
bool gc_row_counts(const struct gc_row *row, size_t from, uint64_t start);
bool gc_column_counts(const struct gc_layout *layout, size_t from, uint64_t start);
/* Whether every sampled row begins with a name from the header. */
bool gc_names_rows(const struct gc_row *header, const struct gc_layout *layout);
/* Whether a few rows of numbers make sense as edges: whole ids, some shared, and no weight 0. */
bool gc_looks_like_graph(const struct gc_layout *layout, size_t from);
/* Whether rows that also make a square table are too much like edges to be taken as one. */
bool gc_square_may_be_edges(const struct gc_layout *layout, size_t from);

/* header.c. The first sets `first`; the second sets `header`, and may move `first` past it. */
bool gc_find_first_row(struct gc_layout *layout);
bool gc_find_header(struct gc_layout *layout);

/* table.c */
bool gc_read_table(const struct gc_layout *layout);

/* edge_columns.c: what the header of an edge list says. Absent columns are SIZE_MAX. */
struct gc_edge_columns {
    size_t source, target, weight;
    size_t width; /* the most cells that a row may have */
    size_t shift; /* 1 if the header leaves out a column of row numbers */
};

bool gc_header_tells_direction(const struct gc_row *header);
bool gc_header_names_weight(const struct gc_row *header);
bool gc_header_names_neurons(const struct gc_row *header);
bool gc_header_has_corner(const struct gc_row *header);    /* such as "id", above row labels */
size_t gc_first_named_column(const struct gc_row *header); /* 1 after pandas's index, else 0 */
bool gc_find_edge_columns(struct gc_edge_columns *out, const struct gc_layout *layout);

/* edges.c */
bool gc_read_edges(struct gc_layout *layout);

#endif
