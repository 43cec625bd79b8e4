/* Zip archives of .npy members. */
#ifndef GC_READ_NPZ_H
#define GC_READ_NPZ_H

#include "formats/read/arrays/binary.h"

struct gc_npz {
    struct gc_reading *reading;
    struct gc_members members; /* named without .npy; a place is an index in the archive */
    struct gc_zip *zip;
    size_t loaded, inflated; /* the members read so far, and their bytes */
    char **buffers;
};

/* Inflates a member to its end. The data belongs to the archive, and has `length` bytes. */
bool gc_npz_load(struct gc_tensor *out, size_t *length, struct gc_npz *archive,
                 const struct gc_member *member);

/* npz_sparse.c: what scipy.sparse.save_npz writes. */
bool gc_npz_is_sparse(const struct gc_npz *archive);
bool gc_npz_read_sparse(struct gc_npz *archive);

#endif
