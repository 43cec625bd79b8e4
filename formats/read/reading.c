/* The options, the shape that is wanted, and the notes for the description. */
#include "formats/read/reading.h"

#include <float.h>

static bool take_format_word(struct gc_format *format, struct gc_span word, struct gc_reason *why)
{
    const struct {
        const char *word;
        int *setting, value;
    } words[] = {
        {"table", &format->edges, GC_NO},
        {"edges", &format->edges, GC_YES},
        {"header", &format->header, GC_YES},
        {"no-header", &format->header, GC_NO},
        {"labels", &format->labels, GC_YES},
        {"no-labels", &format->labels, GC_NO},
        {"by-position", &format->by_position, GC_YES},
        {"exact-names", &format->exact_names, GC_YES},
        {"blank-zero", &format->blank_zero, GC_YES},
        {"directed", &format->directed, GC_YES},
        {"decimal-comma", &format->decimal_comma, GC_YES},
        {"decimal-point", &format->decimal_comma, GC_NO},
        {"comma", &format->separator, ','},
        {"semicolon", &format->separator, ';'},
        {"tab", &format->separator, '\t'},
        {"blanks", &format->separator, ' '},
    };
    struct gc_reason known = {""};
    for (size_t k = 0; k < GC_COUNT(words); k++) {
        gc_join(&known, ", ", words[k].word);
        if (strlen(words[k].word) != word.length ||
            strncasecmp(words[k].word, word.at, word.length) != 0)
            continue;
        if (*words[k].setting && *words[k].setting != words[k].value)
            return gc_fail(why, "--format: '%s' contradicts an earlier word", words[k].word);
        *words[k].setting = words[k].value;
        return true;
    }
    return gc_fail(why,
                   "--format does not know '%.*s'. It takes any of these, joined by commas: %s. "
                   "Other formats are recognised by their content",
                   GC_SHOWN(word), known.text);
}

bool gc_reading_init(struct gc_reading *reading, const struct gc_read_options *options,
                     size_t neurons, struct gc_reason *why)
{
    *reading = (struct gc_reading){.options = options, .neurons = neurons, .why = why};
    if (options->as && strcmp(options->as, "float32") != 0 && strcmp(options->as, "float64") != 0)
        return gc_fail(why, "--as takes float32 or float64, not '%s'", options->as);
    if (options->as)
        reading->precision = strcmp(options->as, "float32") == 0 ? FLT_MANT_DIG : DBL_MANT_DIG;
    for (const char *at = options->format; at; at = strchr(at, ',') ? strchr(at, ',') + 1 : NULL) {
        if (!take_format_word(&reading->format, (struct gc_span){at, strcspn(at, ",")}, why))
            return false;
    }
    if (options->undirected && reading->format.directed)
        return gc_fail(why, "--format directed contradicts --undirected");
    if (options->columns && !reading->format.edges)
        reading->format.edges = GC_YES;
    return true;
}

void gc_layer_reading_clear(struct gc_layer_reading *layer)
{
    free(layer->name);
    free(layer->activation);
    gc_matrix_clear(&layer->input_weights);
    gc_vector_clear(&layer->bias);
    *layer = (struct gc_layer_reading){0};
}

void gc_reading_clear(struct gc_reading *reading)
{
    gc_layer_reading_clear(&reading->layer);
    gc_network_clear(&reading->stored);
    gc_matrix_clear(&reading->matrix);
    gc_labels_free(reading->labels);
    reading->labels = NULL;
}

const char *gc_plural(size_t count)
{
    return count == 1 ? "" : "s";
}

bool gc_shape_fits(const struct gc_reading *reading, size_t rows, size_t columns)
{
    size_t n = reading->neurons;
    if (n == 0)
        return rows == columns && rows > 0;
    return (rows == 1 || rows == n) && (columns == 1 || columns == n);
}

bool gc_check_shape(struct gc_reading *reading, size_t rows, size_t columns)
{
    if (rows == 0 || columns == 0)
        return gc_fail(reading->why, "the matrix is empty (%zu x %zu)", rows, columns);
    if (rows > GC_MAX_NEURONS || columns > GC_MAX_NEURONS)
        return gc_fail(reading->why, "%zu x %zu is past the limit of %d neurons", rows, columns,
                       GC_MAX_NEURONS);
    if (gc_shape_fits(reading, rows, columns) || reading->options->rectangular)
        return true;
    if (reading->neurons == 0)
        return gc_fail(reading->why, "the matrix is %zu x %zu, not square", rows, columns);
    if (rows == 1 || columns == 1)
        return gc_fail(reading->why, "there are %zu entries, but this network needs %zu",
                       rows * columns, reading->neurons);
    return gc_fail(reading->why, "a %zu x %zu matrix is not a vector for %zu neuron%s", rows,
                   columns, reading->neurons, gc_plural(reading->neurons));
}

bool gc_check_entries(struct gc_reading *reading, size_t count)
{
    return count <= GC_MAX_ENTRIES ||
           gc_fail(reading->why, "%zu entries are past the limit of %d", count, GC_MAX_ENTRIES);
}
