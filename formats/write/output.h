/* Files that appear whole or not at all: written under a temporary name, then renamed. */
#ifndef GC_OUTPUT_H
#define GC_OUTPUT_H

#include "formats/common.h"

struct gc_output {
    FILE *file;
    const char *path;         /* as given, and borrowed */
    char *target, *temporary; /* NULL for standard output, a device or a pipe */
};

/* A NULL path or "-" is standard output. */
bool gc_output_open(struct gc_output *out, const char *path, struct gc_reason *why);

/*
 * Ends an output that was opened. It takes its name only if `complete` and every write succeeded;
 * otherwise any earlier file stays, and the result is false. Without `complete`, `why` is kept.
 */
bool gc_output_close(struct gc_output *out, bool complete, struct gc_reason *why);

/* Whether the path can be opened as an output now. It changes no file. */
bool gc_output_possible(const char *path, struct gc_reason *why);

/* An unbuffered write, for a process that is ending. Safe in a signal handler. */
void gc_write_text(int file, const char *text);

/* Removes the temporary file opened last, if it is still there. Safe in a signal handler. */
void gc_output_abandon(void);

/* Creates a folder, with its parents, unless it exists. False if no file can be made in it. */
bool gc_make_folder(const char *path, struct gc_reason *why);

#endif
