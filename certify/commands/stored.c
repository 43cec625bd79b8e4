/*
 * Where --out-dir keeps an input's certificate: STEM-HASH.cert. The hash covers the way from that
 * folder to the input, --key and --layer. So it depends neither on the other inputs, nor on how a
 * path is spelled, nor on where the project as a whole lies.
 */
#include "certify/commands/command.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { LONGEST_STEM = 100 };

/* The absolute path without links, ending with a slash; or NULL. The caller frees it. */
static char *resolve_folder(const char *path, size_t length)
{
    GC_FREED char *typed = gc_printed("%.*s", (int)length, path);
    GC_FREED char *real = realpath(length > 0 ? typed : ".", NULL);
    return real ? gc_printed("%s%s", real, real[1] ? "/" : "") : NULL;
}

static uint64_t hash_way(const char *from, const char *to)
{
    size_t shared = 0;
    for (size_t k = 0; from[k] && from[k] == to[k]; k++)
        shared = from[k] == '/' ? k + 1 : shared;
    uint64_t hash = 0;
    for (const char *at = from + shared; *at; at++)
        hash = *at == '/' ? gc_hash_text(hash, "..") : hash;
    return gc_hash_text(hash, to + shared);
}

static int stem_length(const char *name)
{
    const char *dot = strrchr(name, '.');
    size_t end = dot ? (size_t)(dot - name) : strlen(name), length = 0;
    while (length < end && length < LONGEST_STEM && gc_plain_character(name + length))
        length += gc_plain_character(name + length);
    return (int)length;
}

/* The input's own name is taken as typed: a link keeps its certificate when its target changes. */
char *gc_stored_path(const struct gc_call *call, struct gc_reason *why)
{
    const char *input = call->file;
    struct stat file;
    if (strcmp(input, "-") == 0 || (stat(input, &file) == 0 && !S_ISREG(file.st_mode))) {
        gc_fail(why, "%s: with --out-dir, an input must be a regular file", input);
        return NULL;
    }
    const char *name = strrchr(input, '/') ? strrchr(input, '/') + 1 : input, *dir = call->out_dir;
    GC_FREED char *from = resolve_folder(dir, strlen(dir));
    GC_FREED char *to = from ? resolve_folder(input, (size_t)(name - input)) : NULL;
    if (!to) {
        gc_fail(why, "%s: %s", from ? input : dir, strerror(errno));
        return NULL;
    }
    uint64_t hash = gc_hash_text(gc_hash_text(hash_way(from, to), name), call->options.key);
    if (call->options.layer)
        hash = gc_hash_text(gc_hash_text(hash, "layer"), call->options.layer);
    const char *slash = !*dir || dir[strlen(dir) - 1] == '/' ? "" : "/";
    return gc_printed("%s%s%.*s-%016" PRIx64 ".cert", dir, slash, stem_length(name), name, hash);
}
