/* The readers of binary files. */
#ifndef GC_READ_BINARY_H
#define GC_READ_BINARY_H

#include "formats/common.h"
#include "formats/read/reading.h"

/* binary.c. `path` is a regular file that holds these bytes, or NULL. */
bool gc_is_container(struct gc_span bytes);
bool gc_is_binary(struct gc_span bytes);
bool gc_is_zip(struct gc_span bytes);
bool gc_read_binary(struct gc_reading *reading, struct gc_span bytes, const char *path);

/* GC_OTHER is what cannot be looked into, such as a pickled object: it may hold anything. */
enum gc_element {
    GC_OTHER,
    GC_CHARACTERS,
    GC_COMPLEX,
    GC_FLOAT,
    GC_BFLOAT,
    GC_SIGNED,
    GC_UNSIGNED,
    GC_BOOLEAN
};

enum { GC_BIG_ENDIAN = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ }; /* this machine is */

/* What a graph does with a stored matrix W: it computes W x, x W, or something else from it. */
enum gc_use { GC_TIMES_COLUMN = 1, GC_TIMES_ROW = 2, GC_OTHER_USE = 4 };

/* tensor.c: an array of machine numbers. Axes of length 1 do not count against it. */
struct gc_tensor {
    enum gc_element element;
    size_t size; /* of an element, in bytes */
    bool big_endian, column_major;
    size_t axes, long_axes, last_axes[2];
    size_t rows, columns, count; /* the count stops at SIZE_MAX */
    const char *data;
    unsigned uses; /* some of gc_use; 0 if the file does not say */
};

struct gc_tensor gc_tensor(enum gc_element element, size_t size); /* a scalar, until it has axes */
void gc_tensor_add_axis(struct gc_tensor *tensor, size_t length);
uint64_t gc_unpack(const char *at, size_t size, bool big_endian);

/* Whether the elements are real numbers of a known type, and `length` bytes hold just them. */
bool gc_tensor_check(const struct gc_tensor *tensor, size_t length, struct gc_reason *why);
/* Element k, which is entry (i, j); false if it is NaN or infinite. */
bool gc_tensor_entry(struct gc_number *out, const struct gc_tensor *tensor, size_t k, size_t i,
                     size_t j, struct gc_reason *why);
/* Element k of an array of integers, in two's complement. */
uint64_t gc_tensor_integer(const struct gc_tensor *tensor, size_t k);
/* Element k as an index; SIZE_MAX if it is negative or not an integer. */
size_t gc_tensor_index(const struct gc_tensor *tensor, size_t k);
/* Whether it is, by its type and shape, the kind of matrix that is wanted. */
bool gc_tensor_check_shape(struct gc_reading *reading, const struct gc_tensor *tensor);
void gc_tensor_note_type(struct gc_reading *reading, const struct gc_tensor *tensor);
bool gc_read_tensor(struct gc_reading *reading, const struct gc_tensor *tensor, size_t length);

/* assembly.c: a sparse matrix under construction, whose indices are checked as they come. */
struct gc_assembly {
    struct gc_reading *reading;
    size_t rows, columns;
    struct gc_tensor values;
    struct gc_entries entries;
};

/* Puts value k at (i, j). */
bool gc_assembly_add(struct gc_assembly *sparse, size_t i, size_t j, size_t k);
/* Compressed rows, or columns, of blocks that are `height` by `width`. */
bool gc_assembly_add_compressed(struct gc_assembly *sparse, const struct gc_tensor *starts,
                                const struct gc_tensor *indices, bool by_column, size_t height,
                                size_t width);
/* Gives the matrix to the reading if `ok`, which it returns, and frees the rest. */
bool gc_assembly_finish(struct gc_assembly *sparse, bool ok);

/* What a model's file says about an array that belongs to a recurrent layer. */
struct gc_statement {
    enum { GC_KERAS_RECURRENCE, GC_ONNX_RECURRENCE, GC_ONNX_OPERAND } role;
    size_t gates;        /* 1 for a plain layer, 3 for a GRU, 4 for an LSTM; 0 if it is not said */
    char layer[256];     /* its name; each of these three may be empty */
    char activation[64]; /* of a plain layer, as --activation takes it */
    char variant[256];   /* what it has that we do not model, to follow the words "it has" */
};

/* members.c: the named arrays of a container. */
struct gc_members {
    size_t n;
    struct gc_member {
        char *name;
        struct gc_tensor tensor;
        size_t place;                   /* whatever the container finds it by */
        struct gc_statement *statement; /* owned, or NULL */
    } * at;
};
enum { GC_MAX_DEPTH = 32 }; /* of whatever nests in a container */

bool gc_members_add(struct gc_members *members, const char *name, const struct gc_tensor *tensor,
                    size_t place, struct gc_reason *why);
void gc_member_state(struct gc_member *member, const struct gc_statement *statement);
const struct gc_member *gc_members_find(const struct gc_members *members, const char *name);
/* Adds every member, with its shape, to the reason, and returns false. */
bool gc_members_list(const struct gc_reading *reading, const struct gc_members *members);
struct gc_reason gc_shape_in_words(const struct gc_tensor *tensor);
/* The member that --key names, or the only one that could be meant; otherwise NULL. */
const struct gc_member *gc_members_choose(struct gc_reading *reading,
                                          const struct gc_members *members);
void gc_members_clear(struct gc_members *members);
/* Puts the name of the member before the reason, and returns false. */
bool gc_member_failed(const struct gc_member *member, struct gc_reason *why);

/* An open container of any format. `read` makes a member the matrix of a reading. */
struct gc_container {
    const struct gc_members *members;
    bool (*read)(struct gc_reading *reading, const struct gc_member *member, void *source);
    void *source;
};

/* One of several arrays, in any shape. The description says how it is stored if `noted`. */
bool gc_member_matrix(struct gc_matrix *out, struct gc_reading *reading,
                      const struct gc_container *container, const struct gc_member *member,
                      bool noted);

/* container.c: takes the array, layer or system that the reading wants. */
bool gc_read_container(struct gc_reading *reading, const struct gc_container *container);

/* system.c: the arrays A, B, C and D of a Lur'e system. */
bool gc_holds_system(const struct gc_members *members);
bool gc_read_system(struct gc_reading *reading, const struct gc_container *container);

/* roles.c: what names and shapes tell. A pattern is the shell's, with @(a|b), in either case. */
bool gc_name_matches(const char *name, const char *pattern);
bool gc_is_layer_recurrence(const char *name); /* as a library of discrete-time layers names it */
bool gc_is_named_recurrent(const char *name);  /* so, or as in W_rec */
bool gc_is_named_feedforward(const char *name);
bool gc_has_sources_in_rows(const char *name);
bool gc_is_altered(const struct gc_member *member); /* by a graph, before it is applied */
bool gc_is_cell_variable(const char *name); /* as in lstm/cell/vars/0, or gru_cell_1/vars/2 */
bool gc_name_has_word(const char *name, const char *words); /* one of these, which blanks part */
/* Whether `other` shows that the weights are computed from `square`. They may be one member. */
bool gc_is_ingredient(const struct gc_member *other, const struct gc_member *square);
/* Whether `other` could be the recurrence, or be needed to make it, though `square` is there. */
bool gc_is_rival(const struct gc_member *other, const struct gc_member *square);

/* npy.c. Only the header, whose length is set, needs to be within `bytes`. */
bool gc_npy_header(struct gc_tensor *out, size_t *length, struct gc_span bytes,
                   struct gc_reason *why);
bool gc_read_npy(struct gc_reading *reading, struct gc_span bytes);

bool gc_is_safetensors(struct gc_span bytes);
bool gc_read_safetensors(struct gc_reading *reading, struct gc_span bytes);
/* json.c. Any JSON within the limits is parsed, with all its numbers as doubles; or gives NULL. */
bool gc_check_json_size(struct gc_span text, struct gc_reason *why);
struct json_t *gc_parse_json(struct gc_span text, struct gc_reason *why);
bool gc_is_json_object(const char *text);
/* Refuses an object that is too long, before any memory is spent on it. */
bool gc_check_json_file(int file, size_t length, struct gc_reason *why);
bool gc_read_json(struct gc_reading *reading, const char *text);

bool gc_is_mat4(struct gc_span bytes);
bool gc_read_mat4(struct gc_reading *reading, struct gc_span bytes);

/* mat_check.c: versions 5 to 7.3, which a helper program reads. */
enum gc_mat_version { GC_NOT_MAT, GC_MAT_5, GC_MAT_7_3 };

enum gc_mat_version gc_mat_version(struct gc_span bytes);
/* Whether every element of a version 5 file is whole and as long as its array. */
bool gc_mat_check(size_t *variables, struct gc_span bytes, struct gc_reason *why);

#endif
