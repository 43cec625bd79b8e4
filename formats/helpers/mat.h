/* The two files of gammacert-read-mat. */
#ifndef GC_HELPERS_MAT_H
#define GC_HELPERS_MAT_H

#include "formats/helpers/hdf5_storage.h"

/* The way to an array: a variable, or a field or element of the struct or cell `outer`. */
struct gc_mat_route {
    const struct gc_mat_route *outer;
    const char *name; /* NULL in a cell */
    size_t element;
};

/* mat_storage.c: whether a version 7.3 file really stores all of the array. */
bool gc_mat_is_stored(hid_t file, const struct gc_mat_route *route);
/* How many fields the file holds for a struct. */
size_t gc_mat_stored_fields(hid_t file, const struct gc_mat_route *route);

#endif
