/* An archive has one folder, with data.pkl, each storage as data/KEY, and perhaps byteorder. */
#include "formats/helpers/torch.h"

#include "formats/read/models/checkpoint.h"

static struct gc_checkpoint checkpoint;
static zip_t *source;
static size_t file_length;
static char *folder; /* with its slash */

const char *gc_torch_pickle_name(zip_t *archive)
{
    zip_int64_t place = zip_name_locate(archive, "data.pkl", ZIP_FL_NODIR);
    const char *name = place < 0 ? NULL : zip_get_name(archive, (zip_uint64_t)place, 0);
    return name && strchr(name, '/') ? name : NULL;
}

/* On a GPU all the arrays of a layer are views of one storage, so the last one is kept. */
static bool fetch(struct gc_span *out, GC_UNUSED const struct gc_checkpoint *from,
                  struct gc_span key, struct gc_reason *why)
{
    static struct gc_bytes kept;
    static char *kept_name;
    GC_FREED char *name = gc_printed("%sdata/%.*s", folder, (int)key.length, key.at);
    if (!kept_name || strcmp(name, kept_name) != 0) {
        free(kept.at);
        free(kept_name);
        kept = (struct gc_bytes){0};
        kept_name = NULL;
        if (!gc_archive_load(&kept, source, file_length, name, why))
            return false;
        kept_name = gc_copy_text(name);
    }
    *out = (struct gc_span){kept.at, kept.length};
    return true;
}

static bool read_byte_order(struct gc_reason *why)
{
    static struct gc_bytes order;
    GC_FREED char *name = gc_printed("%sbyteorder", folder);
    if (zip_name_locate(source, name, 0) < 0)
        return true;
    if (!gc_archive_load(&order, source, file_length, name, why))
        return false;
    checkpoint.big_endian = strcmp(order.at, "big") == 0;
    return checkpoint.big_endian || strcmp(order.at, "little") == 0 ||
           gc_fail(why, "the checkpoint is corrupt: its byte order is neither little nor big");
}

static size_t count_pickles(zip_t *archive)
{
    size_t count = 0;
    const char *name;
    for (zip_uint64_t k = 0; (name = zip_get_name(archive, k, 0)); k++)
        count += gc_name_matches(name, "*/data.pkl");
    return count;
}

bool gc_torch_list(struct gc_members *members, zip_t *archive, struct gc_span bytes,
                   struct gc_reason *why)
{
    static struct gc_bytes pickle;
    if (!archive)
        return gc_legacy_checkpoint_list(&checkpoint, members, bytes, why);
    if (count_pickles(archive) > 1)
        return gc_fail(why, "this zip archive holds several checkpoints; give each its own file");
    const char *name = gc_torch_pickle_name(archive);
    source = archive;
    file_length = bytes.length;
    folder = gc_printed("%.*s", (int)(strrchr(name, '/') + 1 - name), name);
    checkpoint.fetch = fetch;
    return read_byte_order(why) && gc_archive_load(&pickle, archive, file_length, name, why) &&
           gc_checkpoint_list(&checkpoint, members, &(struct gc_span){pickle.at, pickle.length},
                              why);
}

bool gc_torch_load(struct gc_message *out, const struct gc_member *member, struct gc_reason *why)
{
    out->length = member->tensor.count * member->tensor.size;
    return gc_checkpoint_load(&out->tensor, &checkpoint, member, why);
}
