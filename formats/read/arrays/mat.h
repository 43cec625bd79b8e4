/* MAT versions 5 to 7.3. The file is checked here, and read by matio in a child process. */
#ifndef GC_READ_MAT_H
#define GC_READ_MAT_H

#include "formats/read/arrays/binary.h"

enum { GC_MAT_MAX_DEPTH = 32 }; /* of structs and cells */

/* mat_check.c: every element of a version 5 file is whole and as long as its array. */
bool gc_mat_check(size_t *variables, struct gc_span bytes, struct gc_reason *why);

/* What the child sends, followed by the data of the parts. It holds no pointer. */
struct gc_mat_reply {
    struct gc_reason text; /* the name of the array, or the reason */
    size_t parts;          /* 0 for a failure, 1 for values, 3 with column starts and row indices */
    size_t element, size, rows, columns;
    size_t bytes[3];
};

/* mat_child.c. `variables` is how many the file has, or 0 if that is unknown. */
void gc_mat_answer(FILE *out, struct gc_reading *reading, const char *path, size_t variables);

/* mat_chunks.c: for the child, on a version 7.3 file and an array named W or S.W. */
bool gc_mat_check_chunks(const char *path, const char *name, struct gc_reason *why);

#endif
