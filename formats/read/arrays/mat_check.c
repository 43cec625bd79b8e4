/* matio reads damaged version 5 files without complaint, so their structure is checked first. */
#include "formats/read/arrays/binary.h"

#include <string.h>
#include <zlib.h>

enum { FILE_HEADER = 128, MATRIX = 14, COMPRESSED = 15 };
enum { CELL = 1, STRUCT = 2, SPARSE = 5, LAST_NUMERIC = 15 };

struct cursor {
    struct gc_span rest;
    bool big_endian;
};

struct element {
    size_t type;
    struct gc_span data;
};

static void advance(struct gc_span *span, size_t length)
{
    length = length < span->length ? length : span->length;
    *span = (struct gc_span){span->at + length, span->length - length};
}

/* A tag has a type and a length, in eight bytes; or in four, if the data fits the other four. */
static bool next_element(struct element *out, struct cursor *cursor)
{
    struct gc_span *rest = &cursor->rest;
    if (rest->length < 8)
        return false;
    size_t type = gc_unpack(rest->at, 4, cursor->big_endian), small = type >> 16;
    size_t length = small ? small : gc_unpack(rest->at + 4, 4, cursor->big_endian);
    *out = (struct element){type & 0xffff, {rest->at + (small ? 4 : 8), length}};
    if (length > (small ? 4 : rest->length - 8))
        return false;
    advance(rest, small ? 8 : 8 + (type == COMPRESSED ? length : (length + 7) / 8 * 8));
    return true;
}

/* Passes over an element of numbers and sets their count. */
static bool next_numbers(size_t *count, struct cursor *cursor)
{
    static const size_t sizes[] = {0, 1, 1, 2, 2, 4, 4, 4, 0, 8, 0, 0, 8, 8};
    struct element element;
    if (!next_element(&element, cursor) || element.type >= GC_COUNT(sizes) || !sizes[element.type])
        return false;
    *count = element.data.length / sizes[element.type];
    return true;
}

static bool is_whole(struct element array, bool big_endian, size_t depth);

static bool check_contents(struct cursor *inside, size_t class, size_t count, size_t depth)
{
    struct element length, element;
    size_t indices, starts, numbers;
    if (class == SPARSE)
        return next_numbers(&indices, inside) && next_numbers(&starts, inside) &&
               next_numbers(&numbers, inside);
    if (class > SPARSE && class <= LAST_NUMERIC)
        return count == 0 || (next_numbers(&numbers, inside) && numbers == count);
    if (class == STRUCT) {
        if (!next_element(&length, inside) || length.data.length != 4 ||
            !next_element(&element, inside))
            return false;
        size_t name_length = gc_unpack(length.data.at, 4, inside->big_endian);
        if (__builtin_mul_overflow(count, name_length ? element.data.length / name_length : 0,
                                   &count))
            return false;
    }
    for (; (class == STRUCT || class == CELL) && count > 0; count--) {
        if (!next_element(&element, inside) || !is_whole(element, inside->big_endian, depth + 1))
            return false;
    }
    return true;
}

/* An array has flags, dimensions, a name and its contents. Text and objects are not looked into. */
static bool is_whole(struct element array, bool big_endian, size_t depth)
{
    struct cursor inside = {array.data, big_endian};
    struct element flags, dimensions, name;
    if (array.type != MATRIX || array.data.length == 0)
        return array.type == MATRIX;
    if (depth > GC_MAX_DEPTH || !next_element(&flags, &inside) || flags.data.length != 8)
        return false;
    size_t class = gc_unpack(flags.data.at, 4, inside.big_endian) & 0xff;
    if (class > LAST_NUMERIC)
        return true;
    if (!next_element(&dimensions, &inside) || !next_element(&name, &inside) ||
        dimensions.data.length < 4)
        return false;
    struct gc_tensor shape = gc_tensor(GC_OTHER, 0);
    for (size_t at = 0; at + 4 <= dimensions.data.length; at += 4)
        gc_tensor_add_axis(&shape, gc_unpack(dimensions.data.at + at, 4, inside.big_endian));
    return check_contents(&inside, class, shape.count, depth);
}

static bool damaged(struct gc_reason *why)
{
    return gc_fail(why, "the MAT file is truncated or corrupt, or nested more than %d deep",
                   GC_MAX_DEPTH);
}

static bool check_compressed(struct cursor packed, size_t *budget, struct gc_reason *why)
{
    char tag[8] = {0}; /* inflated first, for the length; any damage shows below */
    uncompress((Bytef *)tag, &(uLongf){sizeof tag}, (const Bytef *)packed.rest.at,
               packed.rest.length);
    size_t declared = sizeof tag + gc_unpack(tag + 4, 4, packed.big_endian), length;
    if (declared > *budget)
        return gc_fail(why, "the file inflates past the limit of %zu GiB", GC_MAX_BYTES >> 30);
    if (declared / GC_MAX_DEFLATION > packed.rest.length)
        return damaged(why);
    GC_FREED char *plain = gc_allocate(declared, 1);
    struct element matrix;
    *budget -= declared;
    if (!gc_inflate(&(struct gc_bytes){plain, declared}, &length, packed.rest, why))
        return false;
    struct cursor cursor = {{plain, length < declared ? length : declared}, packed.big_endian};
    return (length < declared + 8 && next_element(&matrix, &cursor) &&
            is_whole(matrix, packed.big_endian, 0)) ||
           damaged(why);
}

/* The header ends with the version and a mark of the byte order. */
enum gc_mat_version gc_mat_version(struct gc_span bytes)
{
    if (bytes.length < FILE_HEADER)
        return GC_NOT_MAT;
    const char *end = bytes.at + FILE_HEADER - 4;
    if (memcmp(end, "\0\1IM", 4) == 0 || memcmp(end, "\1\0MI", 4) == 0)
        return GC_MAT_5;
    if (memcmp(end, "\0\2IM", 4) == 0 || memcmp(end, "\2\0MI", 4) == 0)
        return GC_MAT_7_3;
    return GC_NOT_MAT;
}

bool gc_mat_check(size_t *variables, struct gc_span bytes, struct gc_reason *why)
{
    struct cursor file = {bytes, bytes.at[FILE_HEADER - 2] == 'M'};
    size_t budget = GC_MAX_BYTES;
    advance(&file.rest, FILE_HEADER);
    for (*variables = 0; file.rest.length > 0; ++*variables) {
        struct element element;
        if (!next_element(&element, &file))
            return damaged(why);
        if (element.type != COMPRESSED && !is_whole(element, file.big_endian, 0))
            return damaged(why);
        if (element.type == COMPRESSED &&
            !check_compressed((struct cursor){element.data, file.big_endian}, &budget, why))
            return false;
    }
    return *variables > 0 ||
           gc_fail(why, "the MAT file is empty or truncated: it has no variables");
}
