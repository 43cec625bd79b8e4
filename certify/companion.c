/* A file beside the weights, of bounds or delayed weights, as a matrix on the same neurons. */
#include "certify/handle.h"

#include "formats/read/reading.h"

#include <string.h>
#include <sys/stat.h>

bool gc_is_own_file(const char *path, const char *kind)
{
    struct stat status;
    char word[16] = "";
    bool regular = strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode);
    FILE *file = regular ? fopen(path, "rb") : NULL;
    bool own = file && fscanf(file, " gammacert %15s", word) == 1 && strcmp(word, kind) == 0;
    if (file)
        fclose(file);
    return own;
}

struct gc_read_options gc_file_options(const struct gammacert_options *o)
{
    return (struct gc_read_options){o->format, o->key,        o->columns,  o->encoding,
                                    o->as,     o->undirected, o->transpose};
}

/* The file is laid out as the weights are. Only the key is its own, as in FILE:KEY. */
static bool read_file(struct gc_array *out, const char *option, const char *argument,
                      const struct gammacert_options *options, struct gc_reason *why)
{
    struct gc_read_options how = gc_file_options(options);
    GC_FREED char *path = gc_split_key(&how, argument);
    if (gc_is_own_file(path, "network"))
        how = (struct gc_read_options){.key = how.key, .transpose = how.transpose};
    return gc_read_matrix(out, path, &how, why) ||
           gc_fail(why,
                   "--%s is %s a FILE or FILE:KEY that is read with the options of the weights: %s",
                   option,
                   strcmp(option, "delayed") == 0 ? "'all', or" : "a number, a percentage, or",
                   why->text);
}

/* Moves each entry to the neurons that its labels name. */
static bool match_labels(struct gc_matrix *out, struct gc_array *array,
                         const struct gc_network *network, struct gc_reason *why)
{
    struct gc_matrix *E = &array->matrix;
    GC_SCOPED(gc_names) neurons = {0};
    GC_SCOPED(gc_indices) place = {0};
    GC_SCOPED(gc_entries) entries = {0};
    for (size_t i = 0; i < network->label_count; i++)
        gc_names_add(&neurons, gc_span_of(network->labels[i]));
    if (neurons.n != network->W.rows)
        return gc_fail(why, "two neurons have the same label");
    for (size_t i = 0; i < E->rows; i++) {
        gc_indices_push(&place, gc_names_find(&neurons, gc_span_of(array->labels[i])));
        if (place.at[i] == neurons.n)
            return gc_fail(why, "the weights have no neuron '%.60s'", array->labels[i]);
    }
    for (size_t i = 0; i < E->rows; i++) {
        for (size_t k = E->start[i]; k < E->start[i + 1]; k++)
            gc_entries_add(&entries, place.at[i], place.at[E->index[k]], &E->value[k]);
    }
    gc_entries_finish(out, &entries, neurons.n, neurons.n);
    return true;
}

/* Without labels on both sides, position decides; so any labels must be those very positions. */
static bool match_positions(struct gc_matrix *out, struct gc_array *array, struct gc_reason *why)
{
    for (size_t i = 0; array->labels && i < array->matrix.rows; i++) {
        struct gc_reason position = gc_words("%zu", i + (strcmp(array->labels[0], "0") != 0));
        if (strcmp(array->labels[i], position.text) != 0)
            return gc_fail(why, "it names the neuron '%.60s', but the weights have no labels",
                           array->labels[i]);
    }
    *out = array->matrix;
    array->matrix = (struct gc_matrix){0};
    return true;
}

bool gc_read_companion(struct gc_matrix *out, const char *option, const char *argument,
                       const struct gc_network *network, const struct gammacert_options *options,
                       struct gc_reason *why)
{
    GC_SCOPED(gc_array) array = {0};
    if (!read_file(&array, option, argument, options, why))
        return false;
    if (array.stored.parts.n > 0)
        return gc_fail(why, "--%s needs one matrix, but %s holds a %s network", option, argument,
                       gc_model_names[array.stored.model]);
    bool matched = array.labels && network->label_count > 0
                       ? match_labels(out, &array, network, why)
                       : match_positions(out, &array, why);
    return matched || gc_fail(why, "--%s %s: %s", option, argument, why->text);
}
