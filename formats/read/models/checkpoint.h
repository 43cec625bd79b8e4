/*
 * PyTorch's checkpoints. A pickle holds the containers and says which elements of which storage
 * each tensor has. The storages lie beside it: in a zip archive, or in the legacy format after it.
 */
#ifndef GC_READ_CHECKPOINT_H
#define GC_READ_CHECKPOINT_H

#include "formats/read/arrays/binary.h"
#include "formats/read/models/pickle.h"

/* torch_tensor.c */
struct gc_storage {
    struct gc_span key;
    struct gc_tensor type; /* GC_OTHER for quantised numbers; of size 0 if it is unknown */
    size_t count;          /* of elements */
    size_t first;          /* in a legacy file, a storage may be the end of another */
};

/* Entry (i, j) is element offset + i down + j across of the storage. */
struct gc_view {
    struct gc_storage storage;
    struct gc_tensor tensor;
    size_t offset, down, across;
};

/* Whether the value is a storage, or a plain dense tensor. */
bool gc_storage_of(struct gc_storage *out, const struct gc_value *value);
bool gc_view_of(struct gc_view *out, const struct gc_value *value);
/* The entries of a matrix or vector, row by row, for the caller to free; or NULL. */
char *gc_view_gather(const struct gc_view *view, struct gc_span storage, struct gc_reason *why);

/* checkpoint.c */
struct gc_checkpoint {
    struct gc_pickle pickle;
    const struct gc_value **listed; /* a member's place is an index here */
    /* The bytes of a storage, valid until the next call. */
    bool (*fetch)(struct gc_span *out, const struct gc_checkpoint *checkpoint, struct gc_span key,
                  struct gc_reason *why);
    bool big_endian;
    struct gc_names keys;     /* of the storages of a legacy file, */
    struct gc_span *storages; /* and their bytes */
    char *loaded;
};

/* Reads the pickle at the front of `bytes` into a zeroed checkpoint, and lists what it holds. */
bool gc_checkpoint_list(struct gc_checkpoint *checkpoint, struct gc_members *members,
                        struct gc_span *bytes, struct gc_reason *why);
/* The data is valid until the next call. */
bool gc_checkpoint_load(struct gc_tensor *out, struct gc_checkpoint *checkpoint,
                        const struct gc_member *member, struct gc_reason *why);
void gc_checkpoint_clear(struct gc_checkpoint *checkpoint);

/* torch_legacy.c. The second is gc_checkpoint_list for a whole file, and sets `fetch`. */
bool gc_is_legacy_checkpoint(struct gc_span bytes);
bool gc_legacy_checkpoint_list(struct gc_checkpoint *checkpoint, struct gc_members *members,
                               struct gc_span bytes, struct gc_reason *why);

#endif
