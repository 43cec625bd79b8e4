/* safetensors: the length of a JSON header, the header, then the elements of every tensor. */
#include "formats/read/arrays/binary.h"

#include <jansson.h>
#include <string.h>

bool gc_is_safetensors(struct gc_span bytes)
{
    return bytes.length > 8 && bytes.at[8] == '{' && gc_unpack(bytes.at + 4, 4, false) == 0;
}

static struct gc_tensor tensor_of_type(const char *name)
{
    static const struct {
        const char *name;
        enum gc_element element;
        size_t size;
    } types[] = {
        {"F64", GC_FLOAT, 8},     {"F32", GC_FLOAT, 4},    {"F16", GC_FLOAT, 2},
        {"BF16", GC_BFLOAT, 2},   {"I64", GC_SIGNED, 8},   {"I32", GC_SIGNED, 4},
        {"I16", GC_SIGNED, 2},    {"I8", GC_SIGNED, 1},    {"U64", GC_UNSIGNED, 8},
        {"U32", GC_UNSIGNED, 4},  {"U16", GC_UNSIGNED, 2}, {"U8", GC_UNSIGNED, 1},
        {"BOOL", GC_BOOLEAN, 1},  {"C64", GC_COMPLEX, 8},  {"F8_E4M3", GC_FLOAT, 1},
        {"F8_E5M2", GC_FLOAT, 1},
    };
    for (size_t k = 0; k < GC_COUNT(types); k++) {
        if (strcmp(name, types[k].name) == 0)
            return gc_tensor(types[k].element, types[k].size);
    }
    return gc_tensor(GC_OTHER, 0);
}

/* The member's place is its length in bytes. */
static bool add_member(struct gc_members *members, const char *name, json_t *entry,
                       struct gc_span data, struct gc_reason *why)
{
    const char *type;
    json_t *shape;
    json_int_t begin, end;
    if (json_unpack(entry, "{s:s, s:o, s:[II!]}", "dtype", &type, "shape", &shape, "data_offsets",
                    &begin, &end) != 0 ||
        !json_is_array(shape) || begin < 0 || end < begin)
        return gc_fail(why, "the header is corrupt at array %.100s", name);
    if ((size_t)end > data.length)
        return gc_fail(why, "the file is truncated: array %.100s runs past its end", name);
    struct gc_tensor tensor = tensor_of_type(type);
    tensor.data = data.at + begin;
    for (size_t k = 0; k < json_array_size(shape); k++) {
        json_t *length = json_array_get(shape, k);
        if (!json_is_integer(length) || json_integer_value(length) < 0)
            return gc_fail(why, "the header is corrupt at array %.100s", name);
        gc_tensor_add_axis(&tensor, (size_t)json_integer_value(length));
    }
    return gc_members_add(members, name, &tensor, (size_t)(end - begin), why);
}

static bool list_members(struct gc_members *members, json_t *header, struct gc_span data,
                         struct gc_reason *why)
{
    size_t total = 0;
    const char *name;
    json_t *entry;
    json_object_del(header, "__metadata__");
    json_object_foreach(header, name, entry)
    {
        if (!add_member(members, name, entry, data, why))
            return false;
    }
    for (size_t k = 0; k < members->n; k++)
        total += members->at[k].place;
    return total == data.length ||
           gc_fail(why, "the file is corrupt: its arrays have %zu bytes, but its data has %zu",
                   total, data.length);
}

/* Metadata may hold \u0000, which Jansson refuses in a key. It becomes the noncharacter \uffff. */
static json_t *parse_header(const char *at, size_t length, json_error_t *error)
{
    GC_FREED char *text = memcpy(gc_allocate(length + 2, 1), at, length);
    for (char *escape = text; (escape = strchr(escape, '\\')); escape += 2) {
        if (strncmp(escape, "\\u0000", 6) == 0)
            memset(escape + 2, 'f', 4);
    }
    return json_loadb(text, length, JSON_REJECT_DUPLICATES, error);
}

static bool read_member(struct gc_reading *reading, const struct gc_member *member,
                        GC_UNUSED void *source)
{
    return gc_read_tensor(reading, &member->tensor, member->place);
}

bool gc_read_safetensors(struct gc_reading *reading, struct gc_span bytes)
{
    size_t length = gc_unpack(bytes.at, 8, false);
    reading->kind = "safetensors";
    if (length > bytes.length - 8)
        return gc_fail(reading->why, "the safetensors header is truncated");
    if (length > 32 << 20)
        return gc_fail(reading->why, "the safetensors header is past the limit of 32 MiB");
    if (!gc_check_json_size((struct gc_span){bytes.at + 8, length}, reading->why))
        return false;
    json_error_t error;
    json_auto_t *header = parse_header(bytes.at + 8, length, &error);
    if (!header)
        return gc_fail(reading->why, "the safetensors header is corrupt: %s", error.text);
    GC_SCOPED(gc_members) members = {0};
    struct gc_span data = {bytes.at + 8 + length, bytes.length - 8 - length};
    if (!list_members(&members, header, data, reading->why))
        return false;
    return gc_read_container(reading, &(struct gc_container){&members, read_member});
}
