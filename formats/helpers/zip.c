/* gammacert-read-zip: NumPy's .npz, where a member's place is its index; and PyTorch's files. */
#include "formats/helpers/torch.h"
#include "formats/read/foreign.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_HEADER = 1 << 17 };

static zip_t *archive;
static bool is_checkpoint;

static bool add_array(struct gc_members *members, const zip_stat_t *status, struct gc_reason *why)
{
    static char buffer[MAX_HEADER];
    struct gc_tensor tensor;
    struct gc_span start = {buffer, status->size < MAX_HEADER ? status->size : MAX_HEADER};
    GC_FREED char *name = gc_copy_text(status->name);
    size_t header;
    name[strlen(name) - strlen(".npy")] = '\0';
    bool ok = gc_archive_inflate(buffer, start.length, false, archive, status->index, why) &&
              gc_npy_header(&tensor, &header, start, why) &&
              gc_members_add(members, name, &tensor, status->index, why);
    return ok || gc_fail(why, "member %.100s: %s", status->name, why->text);
}

static bool list_arrays(struct gc_members *members, struct gc_reason *why)
{
    zip_int64_t count = zip_get_num_entries(archive, 0), arrays = 0;
    for (zip_int64_t k = 0; k < count; k++) {
        struct gc_tensor other = gc_tensor(GC_OTHER, 0);
        zip_stat_t status = {0};
        if (zip_stat_index(archive, k, 0, &status) != 0 || !status.name)
            return gc_fail(why, "the zip archive is corrupt");
        if (gc_name_matches(status.name, "@(*/|__MACOSX/*|*.DS_Store)"))
            continue;
        if (!gc_check_not_foreign_member(status.name, why))
            return false;
        bool is_array = gc_name_matches(status.name, "*.npy");
        if (is_array ? !add_array(members, &status, why)
                     : !gc_members_add(members, status.name, &other, status.index, why))
            return false;
        arrays += is_array;
    }
    return count == 0 || arrays > 0 ||
           gc_fail(why, "this zip archive holds no .npy arrays; unpack it: unzip FILE");
}

bool gc_container_list(struct gc_members *members, const char **kind, struct gc_span bytes,
                       GC_UNUSED const char *path, struct gc_reason *why)
{
    archive = gc_is_zip(bytes) ? gc_archive_open(bytes, why) : NULL;
    if (gc_is_zip(bytes) && !archive)
        return false;
    is_checkpoint = !archive || gc_torch_pickle_name(archive);
    if (is_checkpoint) {
        *kind = GC_TORCH_ARCHIVE;
        return gc_torch_list(members, archive, bytes, why);
    }
    if (zip_name_locate(archive, GC_KERAS_WEIGHTS, 0) >= 0) {
        *kind = GC_KERAS_ARCHIVE; /* which needs HDF5, and so the other helper program */
        return true;
    }
    return list_arrays(members, why);
}

bool gc_container_load(struct gc_message parts[GC_MAX_PIECES], const struct gc_member *member,
                       struct gc_reason *why)
{
    if (is_checkpoint)
        return gc_torch_load(parts, member, why);
    size_t count = member->tensor.count, header;
    zip_stat_t status = {0};
    zip_stat_index(archive, member->place, 0, &status);
    if (!gc_check_entries(&(struct gc_reading){.why = why}, count))
        return false;
    if (status.size > MAX_HEADER + count * 16)
        return gc_fail(why, "the data is corrupt: %zu bytes for %zu numbers", (size_t)status.size,
                       count);
    static char *buffer;
    free(buffer);
    buffer = gc_allocate(status.size, 1);
    gc_prefer_huge_pages(buffer, status.size);
    if (!gc_archive_inflate(buffer, status.size, true, archive, member->place, why) ||
        !gc_npy_header(&parts->tensor, &header, (struct gc_span){buffer, status.size}, why))
        return false;
    parts->length = status.size - header;
    return true;
}
