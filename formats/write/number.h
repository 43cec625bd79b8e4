/* Exact numbers as text. */
#ifndef GC_WRITE_NUMBER_H
#define GC_WRITE_NUMBER_H

#include "formats/common.h"

struct gc_number_text {
    char text[GC_NUMBER_MAX_LENGTH + 32];
};

/* Writes x exactly, and equal numbers alike. Returns the length, or 0 past the parser's limits. */
size_t gc_number_format(struct gc_number_text *out, const struct gc_number *x);

#endif
