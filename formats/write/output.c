#include "formats/write/output.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

static _Atomic(const char *) pending; /* for the signal handler, which takes no argument */

void gc_write_text(int file, const char *text)
{
    ssize_t written = write(file, text, strlen(text));
    (void)written; /* there is nowhere left to report a failure */
}

void gc_output_abandon(void)
{
    const char *path = atomic_load(&pending); /* a second signal may overtake the first */
    if (path)
        unlink(path);
}

static bool cannot_write(const char *path, struct gc_reason *why)
{
    return gc_fail(why, "cannot write %s: %s", path, strerror(errno));
}

static void forget(struct gc_output *out)
{
    const char *expected = out->temporary;
    atomic_compare_exchange_strong(&pending, &expected, NULL);
    free(out->target);
    free(out->temporary);
    *out = (struct gc_output){0};
}

/* The temporary file lies beside the one that a link leads to, and takes over its permissions. */
static FILE *open_temporary(struct gc_output *out, const struct stat *earlier)
{
    unsigned long long tag = 0; /* machines that share a folder can have equal process ids */
    if (getrandom(&tag, sizeof tag, 0) < 0)
        return NULL;
    out->target = earlier ? realpath(out->path, NULL) : gc_copy_text(out->path);
    if (!out->target || (earlier && access(out->target, W_OK) != 0))
        return NULL;
    const char *slash = strrchr(out->target, '/');
    out->temporary = gc_printed("%.*s.gammacert-%016llx.tmp",
                                slash ? (int)(slash + 1 - out->target) : 0, out->target, tag);
    atomic_store(&pending, out->temporary);
    FILE *file = fopen(out->temporary, "wx");
    if (file && earlier)
        fchmod(fileno(file), earlier->st_mode & 0777);
    return file;
}

bool gc_output_open(struct gc_output *out, const char *path, struct gc_reason *why)
{
    bool standard = !path || strcmp(path, "-") == 0;
    *out = (struct gc_output){stdout, standard ? "standard output" : path};
    if (standard)
        return true;
    struct stat earlier;
    bool exists = stat(path, &earlier) == 0;
    if (!exists && (errno != ENOENT || !*path)) /* such as a name that is too long */
        return cannot_write(path, why);
    out->file = exists && !S_ISREG(earlier.st_mode) ? fopen(path, "w")
                                                    : open_temporary(out, exists ? &earlier : NULL);
    if (out->file)
        return true;
    cannot_write(path, why);
    forget(out);
    return false;
}

bool gc_output_close(struct gc_output *out, bool complete, struct gc_reason *why)
{
    bool written = fflush(out->file) == 0 && !ferror(out->file);
    if (out->file != stdout)
        written = fclose(out->file) == 0 && written;
    if (complete && written && out->temporary)
        written = rename(out->temporary, out->target) == 0;
    if (complete && !written)
        cannot_write(out->path, why);
    if (out->temporary && !(complete && written))
        unlink(out->temporary);
    forget(out);
    return complete && written;
}

bool gc_output_possible(const char *path, struct gc_reason *why)
{
    struct stat file;
    struct gc_output trial;
    /* Opening a pipe would wait for its reader, and closing it would end the reader's input. */
    if (stat(path, &file) == 0 && S_ISFIFO(file.st_mode))
        return access(path, W_OK) == 0 || cannot_write(path, why);
    if (!gc_output_open(&trial, path, why))
        return false;
    gc_output_close(&trial, false, why);
    return true;
}

bool gc_make_folder(const char *path, struct gc_reason *why)
{
    GC_FREED char *copy = gc_printed("%s/", path);
    for (char *slash = strchr(copy + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(copy, 0777);
        *slash = '/';
    }
    GC_FREED char *trial = gc_printed("%s.gammacert-trial", copy);
    return (*path && gc_output_possible(trial, why)) ||
           gc_fail(why, "cannot write in the folder '%s': %s", path, strerror(errno));
}
