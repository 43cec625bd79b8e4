/*
 * A version 7.3 file is HDF5, which keeps a large array in chunks. It reads a chunk that its index
 * has lost as zeros, and one marked as not compressed as it stands. No checksum covers that index,
 * so each chunk is looked up.
 */
#include "formats/read/arrays/mat.h"

#include <hdf5.h>
#include <string.h>

struct hdf5 {
    GC_FUNCTION(H5Fopen);
    GC_FUNCTION(H5Dopen2);
    GC_FUNCTION(H5Dget_space);
    GC_FUNCTION(H5Dget_create_plist);
    GC_FUNCTION(H5Dget_chunk_storage_size);
    GC_FUNCTION(H5Dget_chunk_info_by_coord);
    GC_FUNCTION(H5Pget_chunk);
    GC_FUNCTION(H5Sget_simple_extent_dims);
};

static bool has_every_chunk(const struct hdf5 *h, hid_t set)
{
    hsize_t size[H5S_MAX_RANK], chunk[H5S_MAX_RANK], at[H5S_MAX_RANK] = {0}, bytes;
    int rank = h->H5Pget_chunk(h->H5Dget_create_plist(set), H5S_MAX_RANK, chunk), axis = 0;
    if (rank <= 0)
        return true; /* it is in one piece */
    if (h->H5Sget_simple_extent_dims(h->H5Dget_space(set), size, NULL) != rank)
        return false;
    while (axis < rank) {
        unsigned skipped_filters = 0;
        if (h->H5Dget_chunk_storage_size(set, at, &bytes) < 0 || bytes == 0 ||
            h->H5Dget_chunk_info_by_coord(set, at, &skipped_filters, &(haddr_t){0}, &bytes) < 0 ||
            skipped_filters)
            return false;
        for (axis = 0; axis < rank && (at[axis] += chunk[axis]) >= size[axis]; axis++)
            at[axis] = 0;
    }
    return true;
}

bool gc_mat_check_chunks(const char *path, const char *name, struct gc_reason *why)
{
    static const char *const parts[] = {"", ".data", ".ir", ".jc"}; /* dense, then sparse */
    struct hdf5 h;
    const struct gc_symbol symbols[] = {
        GC_SYMBOL(&h, H5Fopen),
        GC_SYMBOL(&h, H5Dopen2),
        GC_SYMBOL(&h, H5Dget_space),
        GC_SYMBOL(&h, H5Dget_create_plist),
        GC_SYMBOL(&h, H5Dget_chunk_storage_size),
        GC_SYMBOL(&h, H5Dget_chunk_info_by_coord),
        GC_SYMBOL(&h, H5Pget_chunk),
        GC_SYMBOL(&h, H5Sget_simple_extent_dims),
    };
    if (!gc_load_library(GC_MATIO_LIBRARY, symbols, GC_COUNT(symbols), why))
        return false;
    hid_t file = h.H5Fopen(path, 0, H5P_DEFAULT); /* 0 is read-only, without the macro's calls */
    for (size_t k = 0; k < GC_COUNT(parts); k++) {
        struct gc_reason place;
        gc_say(&place, "%s%s", name, parts[k]);
        for (char *dot = place.text; (dot = strchr(dot, '.'));)
            *dot = '/';
        hid_t set = h.H5Dopen2(file, place.text, H5P_DEFAULT);
        if (set >= 0 && !has_every_chunk(&h, set))
            return gc_fail(why, "part of the data is missing: the file is corrupt, or was written "
                                "piecemeal and needs saving again");
    }
    return true;
}
