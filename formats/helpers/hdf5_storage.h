#ifndef GC_HELPERS_HDF5_STORAGE_H
#define GC_HELPERS_HDF5_STORAGE_H

#include "formats/helpers/container.h"

#include <hdf5.h>

/* Whether the file really stores all of a data set. */
bool gc_hdf5_is_stored(hid_t set);
#define GC_NOT_STORED                                                                              \
    "part of the data is missing: the file is corrupt, or was written piecemeal and needs saving " \
    "again"

/* For libraries that take only a regular file's name: opens `path`, or if it is NULL a copy. */
bool gc_open_by_name(void (*open_path)(const char *), struct gc_span bytes, const char *path,
                     struct gc_reason *why);

#endif
