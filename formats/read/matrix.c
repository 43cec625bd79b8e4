/* The weights of a network, from a file. */
#include "formats/read/text/text.h"

#include <unistd.h>

void gc_array_clear(struct gc_array *array)
{
    gc_matrix_clear(&array->matrix);
    gc_labels_free(array->labels);
    gc_network_clear(&array->stored);
    gc_layer_reading_clear(&array->layer);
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
    if (reading->options->layer && !reading->layer.name)
        return gc_fail(reading->why,
                       "--layer picks a layer of a model, but this is a single "
                       "matrix (%s)",
                       reading->kind);
    return reading->edge_list || gc_make_undirected(reading, &reading->matrix, reading->said);
}

bool gc_read_matrix(struct gc_array *out, const char *path, const struct gc_read_options *options,
                    struct gc_reason *why)
{
    struct gc_reading reading;

    *out = (struct gc_array){0};
    if (!gc_reading_init(&reading, options, 0, why))
        return false;
    bool literal = options->rectangular && strcmp(path, "-") != 0 && access(path, F_OK) != 0 &&
                   (gc_find_pasted(path) || !path[strspn(path, GC_NUMBER_LIST "\n")]);
    if (!(literal ? gc_read_literal : gc_read_file)(&reading, path) || !apply_options(&reading)) {
        gc_reading_clear(&reading);
        return gc_name_file(why, path);
    }
    *out = (struct gc_array){reading.matrix, reading.labels, reading.stored,
                             reading.recurrent_layer, .layer = reading.layer};
    if (options->transpose) {
        gc_matrix_transpose(&out->matrix, &reading.matrix);
        gc_matrix_clear(&reading.matrix);
        gc_note(&reading, "transposed");
    }
    out->description = gc_printed("%s, %zu x %zu, %zu nonzero%s%s", reading.kind, out->matrix.rows,
                                  out->matrix.columns, out->matrix.nonzeros,
                                  gc_plural(out->matrix.nonzeros), reading.notes.text);

    return true;
}
