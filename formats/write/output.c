#include "formats/write/output.h"

#include <errno.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static _Atomic(const char *) pending; /* for the signal handler, which takes no argument */

char *gc_printed(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&text, format, arguments) < 0)
        gc_exhausted();
    va_end(arguments);
    return text;
}

void gc_output_abandon(void)
{
    const char *path = atomic_load(&pending); /* a second signal may overtake the first */
    if (path)
        unlink(path);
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
    static atomic_uint count;
    out->target = earlier ? realpath(out->path, NULL) : gc_copy_text(out->path);
    if (!out->target || (earlier && access(out->target, W_OK) != 0))
        return NULL;
    const char *slash = strrchr(out->target, '/');
    out->temporary =
        gc_printed("%.*s.gammacert-%d-%u.tmp", slash ? (int)(slash + 1 - out->target) : 0,
                   out->target, (int)getpid(), atomic_fetch_add(&count, 1));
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
    out->file = exists && !S_ISREG(earlier.st_mode) ? fopen(path, "w")
                                                    : open_temporary(out, exists ? &earlier : NULL);
    if (out->file)
        return true;
    gc_fail(why, "cannot write %s: %s", path, strerror(errno));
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
        gc_fail(why, "cannot write %s: %s", out->path, strerror(errno));
    if (out->temporary && !(complete && written))
        unlink(out->temporary);
    forget(out);
    return complete && written;
}

bool gc_make_folder(const char *path, struct gc_reason *why)
{
    char *copy = gc_printed("%s/", path);
    for (char *slash = strchr(copy + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(copy, 0777);
        *slash = '/';
    }
    bool usable = *path && access(copy, W_OK) == 0;
    if (!usable)
        gc_fail(why, "cannot write in the folder '%s': %s", path, strerror(errno));
    free(copy);
    return usable;
}
