#include "support.h"

#include <gmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    int exit_code;
} verdicts[] = {
    [GC_PROVED] = {"proved", 0},       [GC_REFUTED] = {"refuted", 1},   [GC_ERROR] = {"error", 2},
    [GC_UNDECIDED] = {"undecided", 3}, [GC_REJECTED] = {"rejected", 4},
};

const char *gc_verdict_name(enum gc_verdict verdict)
{
    return verdicts[verdict].name;
}

int gc_verdict_exit_code(enum gc_verdict verdict)
{
    return verdicts[verdict].exit_code;
}

size_t gc_plain_character(const char *text)
{
    static const uint32_t least[] = {0, 0, 0xa0, 0x800, 0x10000};
    const unsigned char *byte = (const unsigned char *)text;
    if (byte[0] < 0xc0 || byte[0] > 0xf4)
        return byte[0] >= ' ' && byte[0] <= '~';
    size_t length = byte[0] < 0xe0 ? 2 : byte[0] < 0xf0 ? 3 : 4;
    uint32_t code = byte[0] & (0x7fU >> length);
    for (size_t k = 1; k < length; k++) {
        if ((byte[k] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (byte[k] & 0x3fU);
    }
    bool malformed = code < least[length] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000);
    bool steering = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return malformed || steering ? 0 : length;
}

bool gc_fail(struct gc_reason *why, const char *format, ...)
{
    struct gc_reason fresh;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.text, sizeof fresh.text, format, arguments);
    va_end(arguments);
    for (char *at = fresh.text; *at; at += gc_plain_character(at)) {
        if (!gc_plain_character(at))
            *at = '?';
    }
    *why = fresh;
    return false;
}

_Noreturn void gc_exhausted(void)
{
    fputs("undecided: out of memory\n", stderr);
    quick_exit(gc_verdict_exit_code(GC_UNDECIDED));
}

static void *present(void *memory)
{
    if (!memory)
        gc_exhausted();
    return memory;
}

void *gc_allocate(size_t count, size_t size)
{
    return present(calloc(count ? count : 1, size));
}

char *gc_copy_text(const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(gc_allocate(size, 1), text, size);
}

void *gc_grow(void *array, size_t count, size_t size)
{
    if (count & (count - 1))
        return array; /* the capacity is the next power of two */
    if (count > SIZE_MAX / 2 / size)
        gc_exhausted();
    return present(realloc(array, (count ? 2 * count : 1) * size));
}

static void *gmp_allocate(size_t size)
{
    return present(malloc(size));
}

static void *gmp_resize(void *memory, size_t old_size, size_t size)
{
    (void)old_size;
    return present(realloc(memory, size));
}

void gc_guard_gmp_memory(void)
{
    mp_set_memory_functions(gmp_allocate, gmp_resize, NULL);
}
