/* NumPy's .npz, through libzip. */
#include "formats/read/arrays/npz.h"

#include <stdlib.h>
#include <string.h>
#include <zip.h>

enum { HEADER_BYTES = 1 << 17 };

struct gc_zip {
    zip_t *archive;
    GC_FUNCTION(zip_source_buffer_create);
    GC_FUNCTION(zip_source_free);
    GC_FUNCTION(zip_open_from_source);
    GC_FUNCTION(zip_discard);
    GC_FUNCTION(zip_get_num_entries);
    GC_FUNCTION(zip_stat_index);
    GC_FUNCTION(zip_fopen_index);
    GC_FUNCTION(zip_fread);
    GC_FUNCTION(zip_fclose);
};

static bool open_archive(struct gc_zip *zip, struct gc_span bytes, struct gc_reason *why)
{
    const struct gc_symbol symbols[] = {
        GC_SYMBOL(zip, zip_source_buffer_create),
        GC_SYMBOL(zip, zip_source_free),
        GC_SYMBOL(zip, zip_open_from_source),
        GC_SYMBOL(zip, zip_discard),
        GC_SYMBOL(zip, zip_get_num_entries),
        GC_SYMBOL(zip, zip_stat_index),
        GC_SYMBOL(zip, zip_fopen_index),
        GC_SYMBOL(zip, zip_fread),
        GC_SYMBOL(zip, zip_fclose),
    };
    if (!gc_load_library(GC_ZIP_LIBRARY, symbols, GC_COUNT(symbols), why))
        return false;
    zip_source_t *source = zip->zip_source_buffer_create(bytes.at, bytes.length, 0, NULL);
    if (!source)
        gc_exhausted();
    zip->archive = zip->zip_open_from_source(source, ZIP_RDONLY, NULL);
    if (!zip->archive)
        zip->zip_source_free(source);
    return zip->archive || gc_fail(why, "the zip archive is truncated or corrupt");
}

/* libzip compares the checksum only on a read at the very end, so a whole member gets one more. */
static bool inflate_member(char *out, size_t length, bool whole, const struct gc_zip *zip,
                           size_t place, struct gc_reason *why)
{
    char extra;
    zip_file_t *file = zip->zip_fopen_index(zip->archive, place, 0);
    bool ok = file && zip->zip_fread(file, out, length) == (zip_int64_t)length &&
              (!whole || zip->zip_fread(file, &extra, 1) == 0);
    if (file)
        zip->zip_fclose(file);
    return ok || gc_fail(why, "the zip member is corrupt or encrypted");
}

bool gc_npz_load(struct gc_tensor *out, size_t *length, struct gc_npz *archive,
                 const struct gc_member *member)
{
    struct gc_reason *why = archive->reading->why;
    const struct gc_tensor *listed = &member->tensor;
    zip_stat_t status = {0};
    size_t header = 0;
    archive->zip->zip_stat_index(archive->zip->archive, member->place, 0, &status);
    if (status.size > GC_MAX_BYTES - archive->inflated)
        return gc_fail(why, "the archive inflates past the limit of %zu GiB", GC_MAX_BYTES >> 30);
    if (!gc_check_entries(archive->reading, listed->count))
        return false;
    if (status.size > HEADER_BYTES + listed->count * 16)
        return gc_fail(why, "the data is corrupt: %zu bytes for %zu numbers", (size_t)status.size,
                       listed->count);
    char *buffer = gc_allocate(status.size, 1);
    archive->buffers = gc_grow(archive->buffers, archive->loaded, sizeof *archive->buffers);
    archive->buffers[archive->loaded++] = buffer;
    archive->inflated += status.size;
    bool ok = inflate_member(buffer, status.size, true, archive->zip, member->place, why) &&
              gc_npy_header(out, &header, (struct gc_span){buffer, status.size}, why);
    *length = status.size - header;
    return ok;
}

static bool ends_with(const char *name, const char *ending)
{
    size_t length = strlen(name), wanted = strlen(ending);
    return length >= wanted && strcmp(name + length - wanted, ending) == 0;
}

static bool check_not_foreign(const char *name, struct gc_reason *why)
{
    if (ends_with(name, "data.pkl"))
        return gc_fail(why,
                       "this is a PyTorch file, which holds a pickle and is never unpickled. "
                       "Convert it: python3 -c \"import numpy, torch; numpy.save('w.npy', "
                       "torch.load('FILE', weights_only=True)['KEY'].detach().cpu().double())\"");
    if (ends_with(name, ".weights.h5"))
        return gc_fail(why,
                       "this is a Keras model; convert it: python3 -c \"import keras, numpy; "
                       "numpy.savez('w.npz', *keras.saving.load_model('FILE').get_weights())\"");
    if (strncmp(name, "xl/", 3) == 0 || strcmp(name, "content.xml") == 0)
        return gc_fail(why, "this is a spreadsheet (.xlsx or .ods); save it as CSV, or convert it: "
                            "python3 -c \"import pandas; pandas.read_excel('FILE', "
                            "header=None).to_csv('w.csv', header=False, index=False)\"");
    return true;
}

static bool add_member(struct gc_npz *archive, const zip_stat_t *status, char *buffer)
{
    struct gc_reason *why = archive->reading->why;
    struct gc_tensor tensor;
    struct gc_span start = {buffer, status->size < HEADER_BYTES ? status->size : HEADER_BYTES};
    char *name = gc_copy_text(status->name);
    size_t header;
    name[strlen(name) - strlen(".npy")] = '\0';
    bool ok = inflate_member(buffer, start.length, false, archive->zip, status->index, why) &&
              gc_npy_header(&tensor, &header, start, why) &&
              gc_members_add(&archive->members, name, &tensor, status->index, why);
    free(name);
    return ok || gc_fail(why, "member %.100s: %s", status->name, why->text);
}

static bool list_members(struct gc_npz *archive)
{
    const struct gc_zip *zip = archive->zip;
    struct gc_reason *why = archive->reading->why;
    zip_int64_t count = zip->zip_get_num_entries(zip->archive, 0);
    char *buffer = gc_allocate(HEADER_BYTES, 1);
    bool ok = true;
    for (zip_int64_t k = 0; ok && k < count; k++) {
        zip_stat_t status = {0};
        if (zip->zip_stat_index(zip->archive, k, 0, &status) != 0 || !status.name)
            ok = gc_fail(why, "the zip archive is corrupt");
        else if (ends_with(status.name, ".npy") && strncmp(status.name, "__MACOSX/", 9) != 0)
            ok = add_member(archive, &status, buffer);
        else
            ok = check_not_foreign(status.name, why);
    }
    free(buffer);
    return ok && (count == 0 || archive->members.n > 0 ||
                  gc_fail(why, "this zip archive holds no .npy arrays; unpack it: unzip FILE"));
}

static bool read_dense(struct gc_npz *archive)
{
    struct gc_reading *reading = archive->reading;
    const struct gc_member *member = gc_members_choose(reading, &archive->members);
    struct gc_tensor tensor;
    size_t length = 0;
    return member && ((gc_tensor_check_shape(reading, &member->tensor) &&
                       gc_npz_load(&tensor, &length, archive, member) &&
                       gc_read_tensor(reading, &tensor, length)) ||
                      gc_member_failed(member, reading->why));
}

bool gc_read_npz(struct gc_reading *reading, struct gc_span bytes)
{
    struct gc_zip zip = {0};
    struct gc_npz archive = {reading, .zip = &zip};
    reading->kind = "NumPy .npz";
    if (!open_archive(&zip, bytes, reading->why))
        return false;
    bool ok = list_members(&archive) &&
              (gc_npz_is_sparse(&archive) ? gc_npz_read_sparse(&archive) : read_dense(&archive));
    while (archive.loaded > 0)
        free(archive.buffers[--archive.loaded]);
    free(archive.buffers);
    gc_members_clear(&archive.members);
    zip.zip_discard(zip.archive);
    return ok;
}
