/* A VECTOR argument: a number, a list or a file. */
#include "formats/read/text/text.h"

#include <unistd.h>

/* Whether the argument is meant as numbers, right or wrong, rather than as a path. */
static bool is_list(const char *argument)
{
    const char *at = argument + strspn(argument, " ([{");
    bool numeric = gc_cell_is_numeric((struct gc_span){at, strcspn(at, " \t\n,;)]}")});
    bool plain = !argument[strspn(argument, GC_NUMBER_LIST "\n()[]{}")];
    return (numeric && plain) ||
           ((numeric || gc_find_pasted(argument)) && access(argument, F_OK) != 0);
}

static bool read_list(struct gc_reading *reading, const char *argument)
{
    reading->precision = 0;
    if (gc_read_literal(reading, argument))
        return true;
    const char *problem = reading->why->text;
    if (strncmp(problem, "line 1, column", 14) == 0)
        return gc_fail(reading->why, "entry%s", problem + 14);
    return gc_fail(reading->why, "%s%s", problem + (strncmp(problem, "line 1: ", 8) == 0 ? 8 : 0),
                   reading->matrix.columns == 2 ? "; if one decimal is meant, write it with a point"
                                                : "");
}

static bool take_entries(struct gc_vector *out, const struct gc_matrix *A, struct gc_reason *why)
{
    bool square = A->rows > 1 && A->columns > 1;
    for (size_t i = 0; square && i < A->rows; i++) {
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++) {
            if (A->index[k] != i)
                return gc_fail(why, "the matrix is not diagonal: see row %zu, column %zu", i + 1,
                               (size_t)A->index[k] + 1);
        }
    }
    for (size_t k = 0; k < A->rows || k < A->columns; k++)
        gc_vector_push(out, gc_matrix_entry(A, A->rows > 1 ? k : 0, A->columns > 1 ? k : 0));
    return true;
}

/* Without labels in the network, only numbers could contradict the order of the file. */
static bool check_order(char *const *labels, size_t count, struct gc_reason *why)
{
    uint64_t previous, value;
    for (size_t k = 1; k < count && gc_cell_digits(&previous, gc_span_of(labels[k - 1])) &&
                       gc_cell_digits(&value, gc_span_of(labels[k]));
         k++) {
        if (value < previous)
            return gc_fail(why,
                           "the label %s comes after %s, but the network has no labels to "
                           "match them with; sort the entries",
                           labels[k], labels[k - 1]);
    }
    return true;
}

static bool match_labels(struct gc_vector *v, char *const *own, char *const *network, size_t n,
                         struct gc_reason *why)
{
    GC_SCOPED(gc_names) names = {0};
    GC_SCOPED(gc_vector) matched = {0};
    const char *missing = NULL;
    for (size_t k = 0; k < v->n; k++)
        gc_names_add(&names, gc_span_of(own[k]));
    for (size_t i = 0; i < n; i++) {
        size_t place = gc_names_find(&names, gc_span_of(network[i]));
        if (place < names.n)
            gc_vector_push(&matched, &v->at[place]);
        else if (!missing)
            missing = network[i];
    }
    if (!missing)
        gc_vector_copy(v, &matched);
    /* Row numbers, and the name of a single value, are no labels of neurons. */
    bool positions = gc_numbering(own, v->n) == GC_ROW_NUMBERS;
    return !missing || (matched.n == 0 && (positions || v->n == 1)) ||
           (positions && v->n == n && gc_numbering(network, n) == GC_ROW_NUMBERS) ||
           gc_fail(why, "no entry has the label '%.60s', which the network has", missing);
}

char *gc_split_key(struct gc_read_options *options, const char *argument)
{
    const char **key = &options->key;
    options->keyed_path = true;
    char *path = gc_copy_text(argument), *colon = path;
    for (*key = NULL; !*key && access(path, F_OK) != 0 && (colon = strchr(colon, ':')); colon++) {
        *colon = '\0';
        if (access(path, F_OK) == 0 || strcmp(path, "-") == 0)
            *key = argument + (colon - path) + 1;
        else
            *colon = ':';
    }
    return path;
}

bool gc_read_vector(struct gc_vector *out, const char *argument, size_t n, char *const *labels,
                    const struct gc_read_options *options, struct gc_reason *why)
{
    struct gc_read_options own = {.encoding = options->encoding, .as = options->as};
    GC_SCOPED(gc_reading) reading = {0};
    gc_vector_clear(out);
    if (!*argument)
        return gc_fail(why, "expected a number, a list or a file, but the argument is empty");
    if (!gc_reading_init(&reading, &own, n, why))
        return false;
    if (is_list(argument))
        return read_list(&reading, argument) && take_entries(out, &reading.matrix, why);
    GC_FREED char *path = gc_split_key(&own, argument);
    if (gc_read_file(&reading, path) && take_entries(out, &reading.matrix, why) &&
        (!reading.labels || (labels ? match_labels(out, reading.labels, labels, n, why)
                                    : check_order(reading.labels, out->n, why))))
        return true;
    gc_vector_clear(out);
    if (strncmp(why->text, "cannot open", 11) == 0)
        gc_say(why, "not a number or a list of numbers; as a file, %s", why->text);
    return gc_name_file(why, path);
}
