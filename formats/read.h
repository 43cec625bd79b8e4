/* Users' files, read exactly. Every format comes through this one interface. */
#ifndef GC_READ_H
#define GC_READ_H

#include "formats/exact.h"

/* The command-line options of the same names, as typed. NULL or false leaves the default. */
struct gc_read_options {
    const char *format, *key, *columns, *encoding, *as;
    bool undirected, transpose;
    bool rectangular; /* a table of any shape, whose "path" may also be the numbers themselves */
    /* What a container is searched for. A layer gives way to an array if the file has none. */
    enum { GC_WANT_ARRAY, GC_WANT_LAYER, GC_WANT_SYSTEM } wanted;
    const char *layer;
    bool keyed_path; /* the user names an array as FILE:KEY, and not with --key */
    bool input;      /* a layer's input weights and biases are needed, and not only welcome */
};

/* A recurrent layer. For its own input u, the constant term is input_weights u + bias. */
struct gc_layer_reading {
    char *name;                     /* NULL if the weights are no layer's */
    char *activation;               /* as --activation takes it; NULL if the file does not say */
    struct gc_matrix input_weights; /* each is empty if it was not needed and not to be had */
    struct gc_vector bias;
};

void gc_layer_reading_clear(struct gc_layer_reading *layer);

struct gc_array {
    struct gc_matrix matrix;
    char **labels; /* one for each row, or NULL; distinct, trimmed, never empty, plain text */
    struct gc_network stored; /* what a network file, layer or system has besides; or zeroed */
    bool recurrent_layer; /* the array is named as the recurrence of a layer, in discrete time */
    char *description;    /* one line: format, size, nonzeros, and any header or rows skipped */
    struct gc_layer_reading layer;
};

void gc_array_clear(struct gc_array *array);

/* Reads a square matrix of at least one row. The path "-" is standard input. */
bool gc_read_matrix(struct gc_array *out, const char *path, const struct gc_read_options *options,
                    struct gc_reason *why);

/* The FILE of FILE:KEY, for the caller to free. It sets the key: NULL if the whole names a file. */
char *gc_split_key(struct gc_read_options *options, const char *argument);

/*
 * Reads a VECTOR: one number, a comma-separated list, or a file that holds a row, a column or a
 * diagonal matrix. The result has 1 or n entries. Where both the file and the network have
 * labels, entries are matched by label. Of the options, only `encoding` and `as` apply, to files.
 */
bool gc_read_vector(struct gc_vector *out, const char *argument, size_t n, char *const *labels,
                    const struct gc_read_options *options, struct gc_reason *why);

#endif
