#define _DEFAULT_SOURCE
#include "support.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

const char *gc_verdict_name(enum gc_verdict verdict)
{
    return (const char *[]){"error", "proved", "refuted", "undecided", "rejected"}[verdict];
}

int gc_verdict_exit_code(enum gc_verdict verdict)
{
    static const int codes[] = {
        [GC_PROVED] = 0, [GC_REFUTED] = 1, [GC_ERROR] = 2, [GC_UNDECIDED] = 3, [GC_REJECTED] = 4};
    return codes[verdict];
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

int gc_name_index(const char *const *names, const char *name)
{
    for (int k = 0; names[k]; k++) {
        if (strcmp(names[k], name) == 0)
            return k;
    }
    return -1;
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

void *gc_grow(void *array, size_t count, size_t size)
{
    bool full = (count & (count - 1)) == 0; /* the capacity is a power of two */
    return full ? present(reallocarray(array, count ? 2 * count : 1, size)) : array;
}

static void *gmp_allocate(size_t size)
{
    return present(malloc(size));
}

static void *gmp_resize(void *memory, GC_UNUSED size_t old_size, size_t size)
{
    return present(realloc(memory, size));
}

void gc_guard_gmp_memory(void)
{
    mp_set_memory_functions(gmp_allocate, gmp_resize, NULL);
}

static bool past_limit(struct gc_check *check, const char *what, const char *unit, uint64_t need,
                       uint64_t limit)
{
    check->over_limit = true;
    return gc_fail(&check->why,
                   "the check needs at least %ju %s, past the limit of %ju; --max-%s raises it",
                   (uintmax_t)need, unit, (uintmax_t)limit, what);
}

bool gc_afford(struct gc_check *check, uint64_t count, uint64_t work)
{
    uint64_t limit = check->max_work ? check->max_work : GC_DEFAULT_MAX_WORK;
    if (__builtin_mul_overflow(count, work, &work) ||
        __builtin_add_overflow(check->work, work, &check->work))
        check->work = UINT64_MAX;
    return check->work < limit || past_limit(check, "work", "units of work", check->work, limit);
}

bool gc_afford_table(struct gc_check *check, uint64_t count, uint64_t bytes)
{
    uint64_t limit = check->max_megabytes ? check->max_megabytes : GC_DEFAULT_MAX_MEGABYTES;
    uint64_t megabytes = __builtin_mul_overflow(count, bytes, &bytes) ? UINT64_MAX : bytes >> 20;
    return megabytes < limit || past_limit(check, "memory", "MB", megabytes, limit);
}
