/* Tables of floating-point numbers as CSV. */
#ifndef GC_WRITE_TABLE_H
#define GC_WRITE_TABLE_H

#include <stdio.h>

/* The `first` columns, then n labels; without labels, x1 to xn. No label can act as a formula. */
void gc_csv_header(FILE *file, const char *first, char *const *labels, size_t n);

/* Appends n cells to the row that was begun. */
void gc_csv_end_row(FILE *file, const double *values, size_t n);

#endif
