/* Exact matrices as Matrix Market files. */
#ifndef GC_WRITE_MARKET_H
#define GC_WRITE_MARKET_H

#include "formats/exact.h"

/* Writes through gc_output_open. A number is a decimal if it has one, and otherwise p/q. */
bool gc_market_save(const struct gc_matrix *A, const char *comment, const char *path,
                    struct gc_reason *why);

#endif
