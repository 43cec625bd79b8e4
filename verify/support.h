/* Verdicts, messages and memory: what every other file leans on. */
#ifndef GC_SUPPORT_H
#define GC_SUPPORT_H

#include <stdbool.h>
#include <stddef.h>

#define GC_VERSION "0.1.0"
#define GC_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define GC_PRINTF(at) __attribute__((format(printf, at, (at) + 1)))

/* A zeroed verdict is an error, so forgetting to set one never passes. */
enum gc_verdict { GC_ERROR, GC_PROVED, GC_REFUTED, GC_UNDECIDED, GC_REJECTED };

const char *gc_verdict_name(enum gc_verdict verdict);
int gc_verdict_exit_code(enum gc_verdict verdict);

/* One line of plain text, most often saying why something failed. */
struct gc_reason {
    char text[1024];
};

/* Sets the reason and returns false. The arguments may include why->text. */
bool gc_fail(struct gc_reason *why, const char *format, ...) GC_PRINTF(2);

/* The same, for a line that reports no failure. */
#define gc_say(...) ((void)gc_fail(__VA_ARGS__))

/*
 * The length in bytes of the UTF-8 character at `text`; 0 if it is malformed, or is a control,
 * line-breaking or direction-changing character, with which a name could forge a line of output.
 */
size_t gc_plain_character(const char *text);

/* Exhausted memory ends the process as undecided. Allocations are zeroed and never NULL. */
_Noreturn void gc_exhausted(void);
void *gc_allocate(size_t count, size_t size) __attribute__((returns_nonnull));
char *gc_copy_text(const char *text);

/* Makes room for element `count` of an array that has grown only through this function. */
void *gc_grow(void *array, size_t count, size_t size) __attribute__((returns_nonnull));

/* Makes GMP call gc_exhausted where it would abort. For a program's main to call. */
void gc_guard_gmp_memory(void);

#endif
