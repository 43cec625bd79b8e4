/* A network's own input, and the constant term that it makes. They differ only for a layer. */
#ifndef GC_INPUT_H
#define GC_INPUT_H

#include "certify/handle.h"

size_t gc_own_input_length(const struct gammacert *handle);
/* Appends the exact term to `out`. The input has that length, or one entry that stands for all. */
bool gc_constant_term(struct gc_vector *out, const struct gammacert *handle,
                      const struct gc_vector *input, struct gc_reason *why);

#endif
