/* What a helper program supplies to main.c. It reads one file, and its end frees its memory. */
#ifndef GC_HELPERS_CONTAINER_H
#define GC_HELPERS_CONTAINER_H

#include "formats/read/arrays/protocol.h"

/*
 * Opens the file and lists its arrays. What cannot be read is listed too, as GC_OTHER, since it
 * may be the array that the user means. `path` holds the same bytes, or is NULL. `kind` may be
 * left.
 */
bool gc_container_list(struct gc_members *members, const char **kind, struct gc_span bytes,
                       const char *path, struct gc_reason *why);

/* Sets a text of a gc_statement. */
#define GC_STATE(field, ...)                                                                       \
    ((void)memccpy(field, gc_words(__VA_ARGS__).text, 0, sizeof(field) - 1))

/* Fills in the tensor and length of each part that the array has. */
bool gc_container_load(struct gc_message parts[GC_MAX_PIECES], const struct gc_member *member,
                       struct gc_reason *why);

#endif
