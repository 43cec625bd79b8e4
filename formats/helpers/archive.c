#include "formats/helpers/archive.h"

zip_t *gc_archive_open(struct gc_span bytes, struct gc_reason *why)
{
    zip_source_t *source = zip_source_buffer_create(bytes.at, bytes.length, 0, NULL);
    if (!source)
        gc_exhausted();
    zip_t *archive = zip_open_from_source(source, ZIP_RDONLY, NULL);
    if (!archive)
        gc_fail(why, "the zip archive is truncated or corrupt");
    return archive;
}

/* libzip compares the checksum only on a read at the very end, so a whole member gets one more. */
bool gc_archive_inflate(char *out, size_t length, bool whole, zip_t *archive, size_t place,
                        struct gc_reason *why)
{
    char extra;
    zip_file_t *file = zip_fopen_index(archive, place, 0);
    bool ok = file && zip_fread(file, out, length) == (zip_int64_t)length &&
              (!whole || zip_fread(file, &extra, 1) == 0);
    if (file)
        zip_fclose(file);
    return ok || gc_fail(why, "the zip member is corrupt or encrypted");
}

/* PyTorch and Keras do not compress, and trained weights hardly shrink if someone else does. */
bool gc_archive_load(struct gc_bytes *out, zip_t *archive, size_t file_length, const char *name,
                     struct gc_reason *why)
{
    enum { SPARE_MEGABYTES = 64, MAX_RATIO = 4 };
    zip_stat_t status;
    if (zip_stat(archive, name, 0, &status) != 0)
        return gc_fail(why, "the archive is corrupt: it has no member %.100s", name);
    if (status.size > ((size_t)SPARE_MEGABYTES << 20) + MAX_RATIO * file_length)
        return gc_fail(why, "member %.100s inflates past the limit of %d times the file and %d MiB",
                       name, MAX_RATIO, SPARE_MEGABYTES);
    *out = (struct gc_bytes){gc_allocate(status.size + 1, 1), status.size};
    gc_prefer_huge_pages(out->at, out->length);
    /* PyTorch can be told to write no checksums, and then writes 0. */
    return gc_archive_inflate(out->at, out->length, status.crc != 0, archive, status.index, why) ||
           gc_fail(why, "member %.100s: %s", name, why->text);
}
