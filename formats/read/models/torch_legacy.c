/*
 * PyTorch's format before version 1.6. Five pickles come first: a magic number, a version, facts
 * about the machine, the contents, and the keys of the storages. Each storage follows in that
 * order, as a 64-bit count and its elements, which are little-endian from any machine.
 */
#include "formats/read/models/checkpoint.h"

enum { PICKLES_BEFORE = 3, COUNT_SIZE = 8 };

bool gc_is_legacy_checkpoint(struct gc_span bytes)
{
    static const char magic[] = "\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19";
    enum { WITHIN = 24 }; /* from protocol 4 on, a frame comes before it */
    return bytes.length >= WITHIN && *bytes.at == '\x80' &&
           memmem(bytes.at, WITHIN, magic, strlen(magic));
}

static bool fetch(struct gc_span *out, const struct gc_checkpoint *checkpoint, struct gc_span key,
                  struct gc_reason *why)
{
    size_t k = gc_names_find(&checkpoint->keys, key);
    if (k == checkpoint->keys.n || !checkpoint->storages[k].at)
        return gc_fail(why, "the file is corrupt: the tensor's storage is not there");
    *out = checkpoint->storages[k];
    return true;
}

/* Only the contents say how long an element is, and opaque objects have storages too. */
static void measure_storages(struct gc_checkpoint *checkpoint)
{
    for (size_t k = 0; k < checkpoint->pickle.n; k++) {
        struct gc_storage storage;
        size_t known = checkpoint->keys.n;
        if (!gc_storage_of(&storage, checkpoint->pickle.values[k]) ||
            gc_names_add(&checkpoint->keys, storage.key) < known)
            continue;
        checkpoint->storages = gc_grow(checkpoint->storages, known, sizeof *checkpoint->storages);
        checkpoint->storages[known] = (struct gc_span){NULL, storage.type.size};
    }
}

/* Until a storage is placed, its length is that of one element. */
static bool place_storage(struct gc_checkpoint *checkpoint, const struct gc_value *key,
                          struct gc_span *rest)
{
    if (key->kind != GC_VALUE_TEXT || rest->length < COUNT_SIZE)
        return false;
    size_t k = gc_names_find(&checkpoint->keys, key->text);
    if (k == checkpoint->keys.n || checkpoint->storages[k].at)
        return false;
    size_t count = gc_unpack(rest->at, COUNT_SIZE, false), size = checkpoint->storages[k].length;
    if (size == 0 || count > (rest->length - COUNT_SIZE) / size)
        return false;
    checkpoint->storages[k] = (struct gc_span){rest->at + COUNT_SIZE, count * size};
    rest->at += COUNT_SIZE + count * size;
    rest->length -= COUNT_SIZE + count * size;
    return true;
}

bool gc_legacy_checkpoint_list(struct gc_checkpoint *checkpoint, struct gc_members *members,
                               struct gc_span bytes, struct gc_reason *why)
{
    GC_SCOPED(gc_pickle) keys = {0};
    for (int k = 0; k < PICKLES_BEFORE; k++) {
        GC_SCOPED(gc_pickle) skipped = {0};
        if (!gc_pickle_read(&skipped, &bytes, why))
            return false;
    }
    if (!gc_checkpoint_list(checkpoint, members, &bytes, why) ||
        !gc_pickle_read(&keys, &bytes, why))
        return false;
    checkpoint->fetch = fetch;
    measure_storages(checkpoint);
    for (size_t k = 0; k < keys.root->n; k++) {
        if (!place_storage(checkpoint, keys.root->items[k], &bytes))
            return gc_fail(why, "the checkpoint is truncated or corrupt, at storage %zu", k + 1);
    }
    return bytes.length == 0 || gc_fail(why, "the checkpoint is corrupt, or more follows it");
}
