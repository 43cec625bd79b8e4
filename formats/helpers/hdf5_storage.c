/* What the helper programs that use HDF5 share. */
#include "formats/helpers/hdf5_storage.h"

#include <errno.h>
#include <unistd.h>

/*
 * HDF5 keeps a large array in chunks. It reads a chunk that its index has lost as zeros, and one
 * marked as not compressed as it stands. No checksum covers that index, so each chunk is looked up.
 */
bool gc_hdf5_is_stored(hid_t set)
{
    hsize_t size[H5S_MAX_RANK], chunk[H5S_MAX_RANK], at[H5S_MAX_RANK] = {0}, bytes;
    hid_t space = H5Dget_space(set);
    if (H5Sget_simple_extent_npoints(space) == 0)
        return true;
    int rank = H5Pget_chunk(H5Dget_create_plist(set), H5S_MAX_RANK, chunk), axis = 0;
    if (rank <= 0) /* it is in one piece, which may never have been written */
        return H5Dget_storage_size(set) > 0;
    if (H5Sget_simple_extent_dims(space, size, NULL) != rank)
        return false;
    while (axis < rank) {
        unsigned skipped_filters = 0;
        haddr_t address = HADDR_UNDEF; /* an uncompressed chunk has a size even if it is absent */
        if (H5Dget_chunk_storage_size(set, at, &bytes) < 0 || bytes == 0 ||
            H5Dget_chunk_info_by_coord(set, at, &skipped_filters, &address, &bytes) < 0 ||
            address == HADDR_UNDEF || skipped_filters)
            return false;
        for (axis = 0; axis < rank && (at[axis] += chunk[axis]) >= size[axis]; axis++)
            at[axis] = 0;
    }
    return true;
}

bool gc_open_by_name(void (*open_path)(const char *), struct gc_span bytes, const char *path,
                     struct gc_reason *why)
{
    setenv("HDF5_USE_FILE_LOCKING", "FALSE", 1);
    if (path) {
        open_path(path);
        return true;
    }
    const char *folder = getenv("TMPDIR");
    GC_FREED char *name = gc_printed("%s/gammacert-XXXXXX", folder && *folder ? folder : "/tmp");
    int descriptor = mkstemp(name);
    FILE *copy = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    bool ok = copy && fwrite(bytes.at, 1, bytes.length, copy) == bytes.length && fclose(copy) == 0;
    if (ok)
        open_path(name);
    else
        gc_fail(why, "cannot write the temporary copy %s: %s", name, strerror(errno));
    unlink(name);
    return ok;
}
