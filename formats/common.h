/* Small tools for text and memory, which the verifier does without. */
#ifndef GC_COMMON_H
#define GC_COMMON_H

#include "formats/exact.h"

#include <stdlib.h>

/* Declares pointers that are freed at the end of their scope. solvers/effort.h has the same. */
#ifndef GC_FREED
#define GC_FREED __attribute__((cleanup(gc_free_variable)))
#endif
void gc_free_variable(void *address);

/* The text of a printf: of any length, for the caller to free; or as one plain line. */
char *gc_printed(const char *format, ...) GC_PRINTF(1);
struct gc_reason gc_words(const char *format, ...) GC_PRINTF(1);

/* Extends a line. The separator comes first, unless the line is empty. */
#define gc_append_item(line, separator, ...) gc_join(line, separator, gc_words(__VA_ARGS__).text)
#define gc_append(line, ...) gc_append_item(line, "", __VA_ARGS__)
void gc_join(struct gc_reason *line, const char *separator, const char *text);

static inline bool gc_is_settled(enum gc_verdict verdict)
{
    return verdict == GC_PROVED || verdict == GC_REFUTED;
}

#endif
