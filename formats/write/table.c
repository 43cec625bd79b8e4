#include "formats/write/table.h"

#include "formats/write/output.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>

void gc_csv_header(FILE *file, const char *first, char *const *labels, size_t n)
{
    fputs(first, file);
    for (size_t i = 0; i < n; i++) {
        if (!labels) {
            fprintf(file, ",x%zu", i + 1);
            continue;
        }
        char *cell = gc_printed("%s%s", strchr("=+-@", *labels[i]) ? "'" : "", labels[i]);
        putc(',', file);
        csv_fwrite(file, cell, strlen(cell));
        free(cell);
    }
    putc('\n', file);
}

void gc_csv_end_row(FILE *file, const double *values, size_t n)
{
    for (size_t i = 0; i < n; i++)
        fprintf(file, ",%.15g", values[i]);
    putc('\n', file);
}
