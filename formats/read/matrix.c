/* The weights of a network, from a file. */
#include "formats/read/text/text.h"

#include <stdlib.h>
#include <unistd.h>

void gc_array_clear(struct gc_array *array)
{
    gc_matrix_clear(&array->matrix);
    gc_labels_free(array->labels);
    gc_network_clear(&array->stored);
    free(array->description);
    *array = (struct gc_array){0};
}

static bool apply_options(struct gc_reading *reading)
{
    if (reading->options->columns && !reading->edge_list)
        return gc_fail(reading->why, "--columns is for edge lists, but this was read as: %s",
                       reading->kind);
    if (reading->format.edges == GC_YES && !reading->used_format)
        return gc_fail(reading->why, "--format edges is for delimited text, but this is: %s",
                       reading->kind);
    return reading->edge_list || gc_make_undirected(reading, &reading->matrix, reading->said);
}

static bool read_file_or_text(struct gc_reading *reading, const char *path)
{
    if (!reading->options->rectangular || strcmp(path, "-") == 0 || access(path, F_OK) == 0)
        return gc_read_file(reading, path);
    const char *start = gc_find_pasted(path);
    if (start)
        return gc_read_pasted(reading, path, start);
    return path[strspn(path, "0123456789+-./eE,; \t\n")]
               ? gc_read_file(reading, path)
               : gc_read_unbracketed(reading, gc_span_of(path));
}

bool gc_read_matrix(struct gc_array *out, const char *path, const struct gc_read_options *options,
                    struct gc_reason *why)
{
    struct gc_reading reading;
    struct gc_reason line;
    *out = (struct gc_array){0};
    if (!gc_reading_init(&reading, options, 0, why))
        return false;
    if (!read_file_or_text(&reading, path) || !apply_options(&reading)) {
        gc_reading_clear(&reading);
        return gc_name_file(why, path);
    }
    *out =
        (struct gc_array){reading.matrix, reading.labels, reading.stored, reading.recurrent_layer};
    if (options->transpose) {
        gc_matrix_transpose(&out->matrix, &reading.matrix);
        gc_matrix_clear(&reading.matrix);
        gc_note(&reading, "transposed");
    }
    gc_fail(&line, "%s, %zu x %zu, %zu nonzero%s%s", reading.kind, out->matrix.rows,
            out->matrix.columns, out->matrix.nonzeros, gc_plural(out->matrix.nonzeros),
            reading.notes.text);
    out->description = gc_copy_text(line.text);
    return true;
}
