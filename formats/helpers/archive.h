/* The zip archive that a helper program has open, through libzip. */
#ifndef GC_HELPERS_ARCHIVE_H
#define GC_HELPERS_ARCHIVE_H

#include "formats/helpers/container.h"

#include <zip.h>

zip_t *gc_archive_open(struct gc_span bytes, struct gc_reason *why); /* or NULL */
/* The first bytes of a member. If they are the `whole` of it, its checksum must be right. */
bool gc_archive_inflate(char *out, size_t length, bool whole, zip_t *archive, size_t place,
                        struct gc_reason *why);
/* A whole member of a model's archive, which has `file_length` bytes. The caller frees it. */
bool gc_archive_load(struct gc_bytes *out, zip_t *archive, size_t file_length, const char *name,
                     struct gc_reason *why);

#define GC_KERAS_WEIGHTS "model.weights.h5"

#endif
