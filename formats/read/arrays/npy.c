/* NumPy's .npy, versions 1 to 3: a Python dictionary as text, then the elements. */
#include "formats/read/arrays/binary.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool take(const char **at, const char *word)
{
    *at += strspn(*at, " \t\n");
    bool found = strncmp(*at, word, strlen(word)) == 0;
    *at += found ? strlen(word) : 0;
    return found;
}

/* A type such as '<f8'. Dates and durations, like text, are known to be no weights. */
static bool read_type(struct gc_tensor *out, const char **at)
{
    static const char letters[] = "cfiubSUMm";
    static const enum gc_element elements[] = {GC_COMPLEX,    GC_FLOAT,      GC_SIGNED,
                                               GC_UNSIGNED,   GC_BOOLEAN,    GC_CHARACTERS,
                                               GC_CHARACTERS, GC_CHARACTERS, GC_CHARACTERS};
    if (!take(at, "'"))
        return false;
    const char *type = *at, *end = strchr(type, '\'');
    if (!end || end - type < 2 || !strchr("<>|", *type))
        return false;
    char *after;
    const char *letter = strchr(letters, type[1]);
    out->big_endian = *type == '>';
    out->size = strtoul(type + 2, &after, 10);
    out->element =
        letter && (after == end || strchr("Mm", *letter)) ? elements[letter - letters] : GC_OTHER;
    *at = end + 1;
    return *type != '|' || out->size == 1 || out->element <= GC_CHARACTERS;
}

static bool read_shape(struct gc_tensor *out, const char **at)
{
    if (!take(at, "("))
        return false;
    while (!take(at, ")")) {
        char *end;
        if (!isdigit((unsigned char)**at))
            return false;
        gc_tensor_add_axis(out, strtoul(*at, &end, 10));
        *at = end + (*end == 'L'); /* Python 2 */
        if (!take(at, ",") && **at != ')')
            return false;
    }
    return true;
}

static bool read_dictionary(struct gc_tensor *out, const char *at)
{
    bool type = false, order = false, shape = false, ok = take(&at, "{");
    while (ok && !take(&at, "}")) {
        if (!type && take(&at, "'descr'") && take(&at, ":")) {
            if (take(&at, "["))
                return true; /* records, which stay GC_OTHER */
            ok = type = read_type(out, &at);
        } else if (!order && take(&at, "'fortran_order'") && take(&at, ":")) {
            out->column_major = take(&at, "True");
            ok = order = out->column_major || take(&at, "False");
        } else {
            ok = shape = !shape && take(&at, "'shape'") && take(&at, ":") && read_shape(out, &at);
        }
        take(&at, ",");
    }
    return ok && type && order && shape && !at[strspn(at, " \n")];
}

bool gc_npy_header(struct gc_tensor *out, size_t *length, struct gc_span bytes,
                   struct gc_reason *why)
{
    *out = gc_tensor(GC_OTHER, 0);
    if (bytes.length < 12 || memcmp(bytes.at, "\x93NUMPY", 6) != 0)
        return gc_fail(why, "the .npy header is truncated or corrupt");
    if (bytes.at[6] < 1 || bytes.at[6] > 3)
        return gc_fail(why, ".npy version %d is unknown", bytes.at[6]);
    size_t start = bytes.at[6] == 1 ? 10 : 12, size = gc_unpack(bytes.at + 8, start - 8, false);
    if (size > bytes.length - start)
        return gc_fail(why, "the .npy header is truncated");
    GC_FREED char *text = gc_printed("%.*s", (int)size, bytes.at + start);
    for (char *quote = text; (quote = strchr(quote, '"'));)
        *quote = '\'';
    *length = start + size;
    out->data = bytes.at + *length;
    return read_dictionary(out, text) || gc_fail(why, "the .npy header is corrupt");
}

bool gc_read_npy(struct gc_reading *reading, struct gc_span bytes)
{
    struct gc_tensor tensor;
    size_t header = 0;
    reading->kind = "NumPy .npy";
    return gc_npy_header(&tensor, &header, bytes, reading->why) &&
           gc_read_tensor(reading, &tensor, bytes.length - header);
}
