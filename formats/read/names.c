/* A hash table of names, and names as labels. */
#include "formats/read/reading.h"

#include <ctype.h>

/* A name of up to eight bytes is its own key, so that finding it touches no other memory. */
struct gc_name_slot {
    uint64_t key;
    uint32_t length, number; /* the number counts from 1; 0 marks a free slot */
};

static uint64_t mix(uint64_t x)
{
    x = (x ^ x >> 32) * 0x9e3779b97f4a7c15;
    x = (x ^ x >> 29) * 0x9e3779b97f4a7c15;
    return x ^ x >> 32;
}

static uint64_t key_of(struct gc_span name)
{
    uint64_t key = 0;
    for (size_t k = 0; k < name.length; k++)
        key = (k % 8 ? key : mix(key)) ^ (uint64_t)(unsigned char)name.at[k] << k % 8 * 8;
    return key;
}

static struct gc_name_slot *slot_of(const struct gc_names *names, uint64_t key, struct gc_span name)
{
    for (size_t k = mix(key);; k++) {
        struct gc_name_slot *slot = &names->slots[k & (names->capacity - 1)];
        if (!slot->number || names->n == 0 ||
            (slot->key == key && slot->length == name.length &&
             (name.length <= 8 || memcmp(names->at[slot->number - 1], name.at, name.length) == 0)))
            return slot;
    }
}

static void enlarge(struct gc_names *names)
{
    struct gc_names old = *names;
    names->capacity = old.capacity ? 2 * old.capacity : 64;
    names->slots = gc_allocate(names->capacity, sizeof *names->slots);
    gc_prefer_huge_pages(names->slots, names->capacity * sizeof *names->slots);
    for (const struct gc_name_slot *slot = old.slots; old.capacity-- > 0; slot++) {
        if (slot->number)
            *slot_of(names, slot->key, (struct gc_span){"", SIZE_MAX}) = *slot; /* a free one */
    }
    free(old.slots);
}

size_t gc_names_add(struct gc_names *names, struct gc_span name)
{
    if (3 * names->n >= 2 * names->capacity)
        enlarge(names);
    uint64_t key = key_of(name);
    struct gc_name_slot *slot = slot_of(names, key, name);
    if (!slot->number) {
        names->at = gc_grow(names->at, names->n, sizeof *names->at);
        names->at[names->n++] = memcpy(gc_allocate(name.length + 1, 1), name.at, name.length);
        *slot = (struct gc_name_slot){key, (uint32_t)name.length, (uint32_t)names->n};
    }
    return slot->number - 1;
}

size_t gc_names_find(const struct gc_names *names, struct gc_span name)
{
    size_t number = names->n ? slot_of(names, key_of(name), name)->number : 0;
    return number ? number - 1 : names->n;
}

void gc_names_clear(struct gc_names *names)
{
    for (size_t k = 0; k < names->n; k++)
        free(names->at[k]);
    free(names->at);
    free(names->slots);
    *names = (struct gc_names){0};
}

/*
 * Writes a name without case, width or a final full stop. An accented letter, composed or not,
 * becomes one mark. Sets whether there were such marks, as 1 for composed and 2 for combining ones.
 */
static size_t fold(char *out, unsigned *accents, const char *name)
{
    size_t length = 0;
    *accents = 0;
    for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
        if (at[0] == 0xef && (at[1] == 0xbc || at[1] == 0xbd)) { /* full width */
            out[length++] = (char)tolower(' ' + (at[1] - 0xbc) * 64 + (at[2] & 0x3f));
            at += 2;
        } else if ((*at >= 0xc3 && *at <= 0xc5) || (*at == 0xcc && length > 0)) {
            *accents |= *at == 0xcc ? 2 : 1;
            length -= *at++ == 0xcc;
            out[length++] = '\1';
        } else {
            out[length++] = (char)tolower(*at);
        }
    }
    return length - (length > 1 && out[length - 1] == '.');
}

bool gc_names_check_spelling(const struct gc_names *names, struct gc_reason *why)
{
    GC_SCOPED(gc_names) folded = {0};
    GC_SCOPED(gc_indices) first = {0}; /* the name behind each folded one */
    char text[GC_MAX_LABEL];
    for (size_t k = 0; k < names->n; k++) {
        const char *name = names->at[k];
        unsigned own, other;
        if (strlen(name) > sizeof text || !name[1])
            continue; /* a and A are commonly two neurons */
        size_t place = gc_names_add(&folded, (struct gc_span){text, fold(text, &own, name)});
        if (place >= first.n) {
            gc_indices_push(&first, k);
            continue;
        }
        const char *earlier = names->at[first.at[place]];
        fold(text, &other, earlier);
        if (own == 0 || own != other || strcasecmp(earlier, name) == 0)
            return gc_fail(why,
                           "the names '%.60s' and '%.60s' are ambiguous: one neuron spelled in two "
                           "ways, or two neurons; spell them alike, or give --format exact-names",
                           earlier, name);
    }
    return true;
}

enum gc_numbering gc_numbering(char *const *labels, size_t count)
{
    enum gc_numbering kind = GC_ROW_NUMBERS;
    for (unsigned long k = 0, start = 0; k < count; k++) {
        char *digits = strpbrk(labels[k], "0123456789"), *end;
        if (!digits)
            return GC_UNNUMBERED;
        unsigned long number = strtoul(digits, &end, 10);
        start = k == 0 ? number > 0 : start;
        if (number != start + k)
            kind = GC_NUMBERED;
        if (kind == GC_ROW_NUMBERS && (digits > labels[k] || end[strspn(end, ".0")]))
            kind = GC_COUNTING;
    }
    return kind;
}

void gc_labels_free(char **labels)
{
    for (size_t k = 0; labels && labels[k]; k++)
        free(labels[k]);
    free(labels);
}

/* Replaces what is not plain by \xHH. Returns whether there was any. */
static bool escape(char **name)
{
    bool any = false;
    for (size_t k = 0, length; (*name)[k] && k <= GC_MAX_LABEL; k += length) {
        if ((length = gc_plain_character(*name + k)) == 0) {
            GC_FREED char *raw = *name;
            *name = gc_printed("%.*s\\x%02x%s", (int)k, raw, (unsigned char)raw[k], raw + k + 1);
            any = true;
        }
    }
    return any;
}

bool gc_names_to_labels(struct gc_reading *reading, struct gc_names *names)
{
    GC_SCOPED(gc_names) distinct = {0};
    bool escaped = false;
    for (size_t k = 0; k < names->n; k++) {
        escaped |= strlen(names->at[k]) <= GC_MAX_LABEL && escape(&names->at[k]);
        if (strlen(names->at[k]) > GC_MAX_LABEL)
            return gc_fail(reading->why, "the label '%.40s...' is past the limit of %d bytes",
                           names->at[k], GC_MAX_LABEL);
    }
    for (size_t k = 0; escaped && k < names->n; k++) {
        if (gc_names_add(&distinct, gc_span_of(names->at[k])) != k)
            return gc_fail(reading->why, "two labels are both written '%.60s'", names->at[k]);
    }
    reading->labels = gc_grow(names->at, names->n, sizeof *names->at);
    reading->labels[names->n] = NULL;
    free(names->slots);
    *names = (struct gc_names){0};
    return true;
}
