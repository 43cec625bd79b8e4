/* A container that a helper program has open. formats/helpers/ holds the programs. */
#ifndef GC_READ_HELPER_H
#define GC_READ_HELPER_H

#include "formats/read/arrays/protocol.h"

#include <sys/types.h>

struct gc_helper {
    const char *program;
    struct gc_reading *reading;
    struct gc_members members;
    const char *kind; /* as the helper names it; perhaps empty */
    pid_t process;
    int socket;
    char **buffers; /* of all that was received, and their count and bytes */
    size_t buffer_count, received;
};

/*
 * Starts the program and has it list the members. `path` is a regular file that holds the bytes,
 * or NULL. The helper must be cleared even if this fails.
 */
bool gc_helper_open(struct gc_helper *helper, const char *program, struct gc_reading *reading,
                    struct gc_span bytes, const char *path);
void gc_helper_clear(struct gc_helper *helper);

/* Fetches a member. The data of each part belongs to the helper; an absent part has none. */
bool gc_helper_load(struct gc_message parts[GC_MAX_PIECES], struct gc_helper *helper,
                    const struct gc_member *member);

/* npz.c: what scipy.sparse.save_npz writes. */
bool gc_npz_is_sparse(const struct gc_helper *archive);
bool gc_npz_read_sparse(struct gc_helper *archive);

#endif
