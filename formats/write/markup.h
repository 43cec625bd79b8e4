/* Text inside HTML and SVG. */
#ifndef GC_WRITE_MARKUP_H
#define GC_WRITE_MARKUP_H

#include "formats/common.h"

/* Writes `before` and `after` as they are, and between them the text, escaped. */
void gc_markup(FILE *file, const char *before, const char *text, const char *after);
/* The same for about `most` bytes of it, with an ellipsis if there are more. */
void gc_markup_short(FILE *file, const char *text, size_t most, const char *after);

#endif
