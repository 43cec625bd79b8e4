/*
 * Python's pickles, as data. Nothing is imported or called: where Python would call something, the
 * value only records what and with which arguments.
 */
#ifndef GC_READ_PICKLE_H
#define GC_READ_PICKLE_H

#include "formats/read/reading.h"

enum gc_value_kind {
    GC_VALUE_NONE,
    GC_VALUE_INTEGER, /* or a boolean */
    GC_VALUE_FLOAT,
    GC_VALUE_TEXT,
    GC_VALUE_OPAQUE, /* such as bytes, a set or a long integer */
    GC_VALUE_GLOBAL, /* its items are the texts of a module and a name */
    GC_VALUE_TUPLE,
    GC_VALUE_LIST,
    GC_VALUE_DICT,       /* keys and values alternate */
    GC_VALUE_PERSISTENT, /* its one item names something outside the pickle */
    GC_VALUE_CALL        /* its items are what was set in, or appended to, the result */
};

struct gc_value {
    enum gc_value_kind kind;
    bool has_state; /* Python would go on to set its attributes */
    union {
        int64_t integer;
        double real;
        struct gc_span text; /* within the pickle */
        struct {
            const struct gc_value *callee, *arguments;
        };
    };
    size_t n;
    struct gc_value **items;
};

/* Values may be shared, and may contain themselves. */
struct gc_pickle {
    const struct gc_value *root;
    size_t n;
    struct gc_value **values; /* all of them */
};

/* Reads one pickle of protocol 2 to 5 from the front of `bytes`, and leaves what follows it. */
bool gc_pickle_read(struct gc_pickle *out, struct gc_span *bytes, struct gc_reason *why);
void gc_pickle_clear(struct gc_pickle *pickle);

/* Item k, or None. */
const struct gc_value *gc_value_item(const struct gc_value *value, size_t k);
bool gc_value_is_text(const struct gc_value *value, const char *text);
bool gc_value_is_global(const struct gc_value *value, const char *module, const char *name);

#endif
