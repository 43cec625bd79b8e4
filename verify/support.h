/* Verdicts, messages, memory and the limits on work: what every other file leans on. */
#ifndef GC_SUPPORT_H
#define GC_SUPPORT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include <gmp.h>

#define GC_VERSION "0.3.0"
#define GC_BIT(member) (1U << (member))
#define GC_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define GC_PRINTF(at) __attribute__((format(printf, at, (at) + 1)))
#define GC_UNUSED __attribute__((unused))
/* Declares a struct that its _clear function releases at the end of the scope. */
#define GC_SCOPED(type) __attribute__((cleanup(type##_clear))) struct type

/* A zeroed verdict is an error, so forgetting to set one never passes. */
enum gc_verdict { GC_ERROR, GC_PROVED, GC_REFUTED, GC_UNDECIDED, GC_REJECTED };
const char *gc_verdict_name(enum gc_verdict verdict);
int gc_verdict_exit_code(enum gc_verdict verdict);

/* One line of plain text. gc_fail sets it and returns false; the arguments may include it. */
struct gc_reason {
    char text[1024];
};
bool gc_fail(struct gc_reason *why, const char *format, ...) GC_PRINTF(2);
#define gc_say(...) ((void)gc_fail(__VA_ARGS__))

/* The bytes of the UTF-8 character at `text`; 0 if it is malformed, or could forge a line. */
size_t gc_plain_character(const char *text);
/* The position of a name in a list that ends with NULL, or -1. */
int gc_name_index(const char *const *names, const char *name);

/* Exhausted memory ends the process as undecided. Allocations are zeroed and never NULL. */
_Noreturn void gc_exhausted(void);
void *gc_allocate(size_t count, size_t size) __attribute__((returns_nonnull));
/* Makes room for element `count` of an array that has grown only through this function. */
void *gc_grow(void *array, size_t count, size_t size) __attribute__((returns_nonnull));
/* Makes GMP call gc_exhausted where it would abort. For a program's main to call. */
void gc_guard_gmp_memory(void);

#define GC_DEFAULT_MAX_WORK 200000000000ULL
#define GC_DEFAULT_MAX_MEGABYTES 4096ULL

/*
 * One verification. Each function named gc_check_* returns true only when its statement is
 * established exactly, and otherwise leaves the reason here. Zeroed, it has the default limits.
 */
struct gc_check {
    bool exact;                       /* use exact elimination, whatever method a proof names */
    uint64_t max_work, max_megabytes; /* in products of words; of one table */
    uint64_t work;
    bool over_limit;  /* a check stopped at a limit, so its failure shows nothing */
    bool established; /* the certificate has shown its claim */
    uint64_t taken;   /* the parts of the proof that have been used, as bits */
    struct gc_reason why;
};

/* Account for `count` steps of so much work each, or for a table; false past the limit. */
bool gc_afford(struct gc_check *check, uint64_t count, uint64_t work);
bool gc_afford_table(struct gc_check *check, uint64_t count, uint64_t bytes);

#endif
