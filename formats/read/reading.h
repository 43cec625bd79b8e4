/* What all readers share: the request, the account of what was read, and the limits. */
#ifndef GC_READING_H
#define GC_READING_H

#include "formats/common.h"
#include "formats/read.h"

#include <string.h>

#define GC_MAX_BYTES ((size_t)1 << 31) /* of a file, before and after it is inflated */
enum { GC_MAX_ENTRIES = 100000000, GC_MAX_LABEL = 1000 };
enum { GC_MAX_DEFLATION = 1032 }; /* the greatest ratio that the deflate format can reach */

/* Borrowed bytes. */
struct gc_span {
    const char *at;
    size_t length;
};

static inline struct gc_span gc_span_of(const char *text)
{
    return (struct gc_span){text, strlen(text)};
}

/* The arguments of "%.*s" that show the beginning of a span in a message. */
#define GC_SHOWN(span) (int)((span).length < 60 ? (span).length : 60), (span).at

/* Owned bytes, followed by a zero byte. */
struct gc_bytes {
    char *at;
    size_t length;
};

enum gc_choice { GC_UNSET, GC_YES, GC_NO };

/* What --format settles. */
struct gc_format {
    int edges, header, labels, decimal_comma;           /* each a gc_choice */
    int by_position, exact_names, blank_zero, directed; /* each GC_YES or unset */
    int separator;                                      /* ' ' stands for runs of blanks */
};

/* What a file declares about its network. Both of the first two leave it in doubt. */
enum gc_said {
    GC_SAYS_UNDIRECTED = 1,
    GC_SAYS_DIRECTED = 2,
    GC_SAYS_EDGES = 4,
    GC_SAYS_BIPARTITE = 8,
    GC_SAYS_TARGET_FIRST = 16
};

/* Where the numbers of a text have a point, or a comma. */
struct gc_mark_use {
    size_t line;      /* of the first number with this mark, or 0 */
    char example[24]; /* that number */
    bool decimal;     /* the mark was seen where it cannot separate thousands */
};

struct gc_reading {
    const struct gc_read_options *options;
    struct gc_format format;
    int precision;  /* the significand bits of --as, or 0 */
    size_t neurons; /* the length of the vector that is wanted; 0 when a matrix is */
    struct gc_reason *why;

    struct gc_matrix matrix;
    char **labels;            /* of the rows, or of the columns of a single row; ends with NULL */
    struct gc_network stored; /* as in gc_array */
    const char *kind;
    bool recurrent_layer; /* as in gc_array */
    struct gc_layer_reading layer;
    struct gc_reason notes;
    struct gc_mark_use point, comma;
    unsigned said; /* some of gc_said */
    bool used_key, used_format, edge_list;
};

/* Reads a file, or bytes that it frees, in any format. The reason does not name the file. */
bool gc_read_file(struct gc_reading *reading, const char *path);
bool gc_read_bytes(struct gc_reading *reading, struct gc_bytes bytes, const char *regular_path);
/* Puts the name of the file before the reason, and returns false. */
bool gc_name_file(struct gc_reason *why, const char *path);

bool gc_reading_init(struct gc_reading *reading, const struct gc_read_options *options,
                     size_t neurons, struct gc_reason *why);
void gc_reading_clear(struct gc_reading *reading);

/* Adds a clause to the description. */
#define gc_note(reading, ...) gc_append(&(reading)->notes, "; " __VA_ARGS__)
const char *gc_plural(size_t count);

/* Whether the wanted matrix or vector can have this shape. The second also checks the limits. */
bool gc_shape_fits(const struct gc_reading *reading, size_t rows, size_t columns);
bool gc_check_shape(struct gc_reading *reading, size_t rows, size_t columns);
bool gc_check_entries(struct gc_reading *reading, size_t count);

/* bytes.c */
bool gc_load(struct gc_bytes *out, FILE *file, size_t expected, struct gc_reason *why);
bool gc_gunzip(struct gc_bytes *bytes, struct gc_reason *why);
/* Inflates zlib or gzip data to its end and sets `length`, but keeps only what fits `room`. */
bool gc_inflate(struct gc_bytes *room, size_t *length, struct gc_span packed,
                struct gc_reason *why);
size_t gc_line_at(const char *text, const char *at); /* the number of the line that holds `at` */
/* Leaves UTF-8 with \n for line ends, without zero bytes or byte-order marks. */
bool gc_decode(struct gc_bytes *bytes, const char *encoding, struct gc_reason *why);

/* Asks for huge pages, since page faults would otherwise take longer than the reading. */
void gc_prefer_huge_pages(void *memory, size_t size);

/* entries.c: starts a matrix with room for `entries`, to which that many may be appended. */
void gc_matrix_reserve(struct gc_matrix *A, size_t columns, size_t entries);

/* Like gc_matrix_push, but moves the number. */
static inline void gc_matrix_append(struct gc_matrix *A, size_t column, struct gc_number *x)
{
    if (gc_number_sign(x) == 0)
        return;
    A->index[A->nonzeros] = (uint32_t)column;
    A->value[A->nonzeros++] = *x;
    *x = (struct gc_number){0};
}

/* Entries in any order. Adding one moves the number. */
struct gc_entries {
    struct gc_indices row, column;
    struct gc_vector value;
};

void gc_entries_add(struct gc_entries *entries, size_t row, size_t column, struct gc_number *x);
void gc_entries_clear(struct gc_entries *entries);
/* Empties the entries into a new matrix. Returns how many were added to an earlier one. */
size_t gc_entries_finish(struct gc_matrix *out, struct gc_entries *entries, size_t rows,
                         size_t columns);

/* undirected.c: mirrors the matrix if --undirected or the file says so. */
bool gc_make_undirected(struct gc_reading *reading, struct gc_matrix *A, unsigned said);

/* names.c: distinct names, numbered in order of arrival. */
struct gc_names {
    size_t n, capacity;
    char **at;
    struct gc_name_slot *slots;
};

size_t gc_names_add(struct gc_names *names, struct gc_span name);
size_t gc_names_find(const struct gc_names *names, struct gc_span name); /* n if it is absent */
void gc_names_clear(struct gc_names *names);
/* Moves the names into the reading's labels, made plain. */
bool gc_names_to_labels(struct gc_reading *reading, struct gc_names *names);
/* Refuses two names that are likely to be one neuron, spelled in two ways. */
bool gc_names_check_spelling(const struct gc_names *names, struct gc_reason *why);
void gc_labels_free(char **labels);

/* Labels that all hold a number; that count from 0 or 1, as V1, V2 do; and do so in digits alone.
 */
enum gc_numbering { GC_UNNUMBERED, GC_NUMBERED, GC_COUNTING, GC_ROW_NUMBERS };
enum gc_numbering gc_numbering(char *const *labels, size_t count);

#endif
