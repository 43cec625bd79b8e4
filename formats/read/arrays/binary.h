/* The readers of binary files. */
#ifndef GC_READ_BINARY_H
#define GC_READ_BINARY_H

#include "formats/read/reading.h"

enum gc_element { GC_OTHER, GC_COMPLEX, GC_FLOAT, GC_BFLOAT, GC_SIGNED, GC_UNSIGNED, GC_BOOLEAN };

/* tensor.c: an array of machine numbers. Axes of length 1 do not count against it. */
struct gc_tensor {
    enum gc_element element;
    size_t size; /* of an element, in bytes */
    bool big_endian, column_major;
    size_t axes, long_axes, last_axes[2];
    size_t rows, columns, count; /* the count stops at SIZE_MAX */
    const char *data;
};

struct gc_tensor gc_tensor(enum gc_element element, size_t size); /* a scalar, until it has axes */
void gc_tensor_add_axis(struct gc_tensor *tensor, size_t length);
uint64_t gc_unpack(const char *at, size_t size, bool big_endian);

/* Whether the elements are real numbers of a known type, and `length` bytes hold just them. */
bool gc_tensor_check(const struct gc_tensor *tensor, size_t length, struct gc_reason *why);
/* Element k; false if it is NaN or infinite. */
bool gc_tensor_number(struct gc_number *out, const struct gc_tensor *tensor, size_t k);
/* Element k as an index; SIZE_MAX if it is negative or not an integer. */
size_t gc_tensor_index(const struct gc_tensor *tensor, size_t k);
/* Whether it is, by its type and shape, the kind of matrix that is wanted. */
bool gc_tensor_check_shape(struct gc_reading *reading, const struct gc_tensor *tensor);
bool gc_read_tensor(struct gc_reading *reading, const struct gc_tensor *tensor, size_t length);

/* A sparse matrix under construction, whose indices are checked as they come. */
struct gc_sparse {
    struct gc_reading *reading;
    size_t rows, columns;
    struct gc_tensor values;
    struct gc_entries entries;
};

bool gc_sparse_add(struct gc_sparse *sparse, size_t i, size_t j, size_t k); /* value k at (i, j) */
/* Compressed rows, or columns, of blocks that are `height` by `width`. */
bool gc_sparse_add_compressed(struct gc_sparse *sparse, const struct gc_tensor *starts,
                              const struct gc_tensor *indices, bool by_column, size_t height,
                              size_t width);
/* Gives the matrix to the reading if `ok`, which it returns, and frees the rest. */
bool gc_sparse_finish(struct gc_sparse *sparse, bool ok);

/* members.c: the named arrays of a container. */
struct gc_members {
    size_t n;
    struct gc_member {
        char *name;
        struct gc_tensor tensor;
        size_t place; /* whatever the container finds it by */
    } * at;
};

bool gc_members_add(struct gc_members *members, const char *name, const struct gc_tensor *tensor,
                    size_t place, struct gc_reason *why);
/* The member that --key names, or the only one of the wanted shape; otherwise NULL. */
const struct gc_member *gc_members_choose(struct gc_reading *reading,
                                          const struct gc_members *members);
void gc_members_clear(struct gc_members *members);
/* Puts the name of the member before the reason, and returns false. */
bool gc_member_failed(const struct gc_member *member, struct gc_reason *why);

/* library.c: loads a shared library when it is first needed, and fills in function pointers. */
struct gc_symbol {
    const char *name;
    void *pointer;
};

#define GC_FUNCTION(name) __typeof__(name) *(name)
#define GC_SYMBOL(owner, name) ((struct gc_symbol){#name, &(owner)->name})

bool gc_load_library(const char *file, const struct gc_symbol *symbols, size_t count,
                     struct gc_reason *why);

/* npy.c. Only the header, whose length is set, needs to be within `bytes`. */
bool gc_npy_header(struct gc_tensor *out, size_t *length, struct gc_span bytes,
                   struct gc_reason *why);
bool gc_read_npy(struct gc_reading *reading, struct gc_span bytes);

bool gc_read_npz(struct gc_reading *reading, struct gc_span bytes);
bool gc_is_safetensors(struct gc_span bytes);
bool gc_read_safetensors(struct gc_reading *reading, struct gc_span bytes);
bool gc_is_mat4(struct gc_span bytes);
bool gc_read_mat4(struct gc_reading *reading, struct gc_span bytes);
bool gc_is_mat(struct gc_span bytes);
/* `path` is a regular file that holds these bytes, or NULL. */
bool gc_read_mat(struct gc_reading *reading, struct gc_span bytes, const char *path);

#endif
