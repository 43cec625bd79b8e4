/* A JSON object that holds arrays, as from a state dict. Each number means the nearest double. */
#include "formats/read/arrays/binary.h"

#include <jansson.h>
#include <unistd.h>

/* Jansson takes about 50 bytes for a number, and 250 for a list, an object or a string. */
enum { MAX_MEGABYTES = 128, MAX_VALUES = 5000000, MAX_STRUCTURES = 1000000 };

/* Brackets and commas inside strings count too, which only makes the limits a little tighter. */
bool gc_check_json_size(struct gc_span text, struct gc_reason *why)
{
    size_t values = 0, structures = 0, quotes = 0;
    for (size_t k = 0; k < text.length; k++) {
        values += text.at[k] == ',';
        structures += text.at[k] == '[' || text.at[k] == '{';
        quotes += text.at[k] == '"';
    }
    if (text.length > (size_t)MAX_MEGABYTES << 20 || values > MAX_VALUES ||
        structures + quotes / 2 > MAX_STRUCTURES)
        return gc_fail(
            why,
            "the JSON is past the limit of %d MiB, %d values, or %d lists, objects and strings",
            MAX_MEGABYTES, MAX_VALUES, MAX_STRUCTURES);
    return true;
}

json_t *gc_parse_json(struct gc_span text, struct gc_reason *why)
{
    if (!gc_check_json_size(text, why))
        return NULL;
    json_error_t error;
    json_t *root =
        json_loadb(text.at, text.length,
                   JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);
    if (!root)
        gc_fail(why, "line %d, column %d: the JSON is damaged: %s", error.line, error.column,
                error.text);
    return root;
}

bool gc_is_json_object(const char *text)
{
    text += strspn(text, " \t\n");
    return *text == '{' && text[1 + strspn(text + 1, " \t\n")] == '"';
}

/* A binary file may begin with the same two characters, but then has zeros. */
bool gc_check_json_file(int file, size_t length, struct gc_reason *why)
{
    enum { PEEK = 256 };
    char start[PEEK + 1] = "";
    return length <= (size_t)MAX_MEGABYTES << 20 || pread(file, start, PEEK, 0) < 0 ||
           strlen(start) < PEEK || !gc_is_json_object(start) ||
           gc_fail(why, "the JSON is past the limit of %d MiB", MAX_MEGABYTES);
}

struct document {
    struct gc_members members;
    struct place {
        const json_t *value;
        const json_t *owner; /* the object that has it as its "data", or NULL */
    } * places;
};

/* Whether `value` holds only numbers, and is shaped throughout as `first` is by its first items. */
static bool is_shaped_like(const json_t *value, const json_t *first)
{
    if (!json_is_array(first))
        return json_is_number(value);
    if (!json_is_array(value) || json_array_size(value) != json_array_size(first))
        return false;
    for (size_t k = 0; k < json_array_size(value); k++) {
        if (!is_shaped_like(json_array_get(value, k), json_array_get(first, 0)))
            return false;
    }
    return true;
}

static bool has_only(const json_t *list, json_type type)
{
    for (size_t k = 0; k < json_array_size(list); k++) {
        if (json_typeof(json_array_get(list, k)) != type)
            return false;
    }
    return true;
}

/* A ragged list, or one with a gap, may be a damaged matrix: it counts as unreadable. */
static struct gc_tensor tensor_of(const json_t *value)
{
    if (!is_shaped_like(value, value))
        return gc_tensor(has_only(value, JSON_STRING) ? GC_CHARACTERS : GC_OTHER, 0);
    struct gc_tensor tensor = gc_tensor(GC_FLOAT, sizeof(double));
    for (; json_is_array(value); value = json_array_get(value, 0))
        gc_tensor_add_axis(&tensor, json_array_size(value));
    return tensor;
}

static bool list(struct document *document, json_t *value, const char *name, size_t depth,
                 struct gc_reason *why);

static bool list_inside(struct document *document, json_t *value, const char *outer,
                        const char *key, size_t depth, struct gc_reason *why)
{
    if (depth == GC_MAX_DEPTH)
        return gc_fail(why, "the JSON nests past the limit of %d levels", GC_MAX_DEPTH);
    if (strlen(outer) > GC_MAX_LABEL)
        return gc_fail(why, "the name of an array is past the limit of %d bytes", GC_MAX_LABEL);
    GC_FREED char *name = gc_printed("%s%s%s", outer, depth > 0 ? "." : "", key);
    return list(document, value, name, depth + 1, why);
}

/* As pandas writes a table with orient="split". Column k must be the neuron of row k. */
static bool has_unmatched_labels(const json_t *object)
{
    const json_t *columns = json_object_get(object, "columns");
    size_t rows = json_array_size(json_object_get(object, "data"));
    return rows > 0 && json_array_size(columns) == rows &&
           !json_equal(columns, json_object_get(object, "index"));
}

/* The names inside are joined by points: model.rnn.weight_hh_l0, layers.0.weights.1. */
static bool list(struct document *document, json_t *value, const char *name, size_t depth,
                 struct gc_reason *why)
{
    const char *key;
    json_t *item;
    if (has_unmatched_labels(value))
        return gc_fail(why, "the table's columns are not labelled as its index is; save it as CSV, "
                            "whose columns are matched to the rows by label");
    json_object_foreach(value, key, item)
    {
        size_t first = document->members.n;
        if (!list_inside(document, item, name, key, depth, why))
            return false;
        if (strcmp(key, "data") == 0 && json_is_array(item) && document->members.n > first)
            document->places[first].owner = value;
    }
    if (json_is_object(value))
        return true;
    struct gc_tensor tensor = tensor_of(value);
    size_t place = document->members.n;
    if (tensor.element != GC_OTHER || !has_only(value, JSON_OBJECT)) {
        document->places = gc_grow(document->places, place, sizeof *document->places);
        document->places[place] = (struct place){value};
        if (!gc_members_add(&document->members, name, &tensor, place, why))
            return false;
    }
    for (size_t k = 0; tensor.element == GC_OTHER && (item = json_array_get(value, k)); k++) {
        if ((json_is_array(item) || json_is_object(item)) &&
            !list_inside(document, item, name, gc_words("%zu", k).text, depth, why))
            return false;
    }
    return true;
}

/* Returns the end of the numbers that it wrote. */
static double *flatten(double *out, const json_t *value, bool single)
{
    if (json_is_number(value))
        *out++ = single ? (float)json_number_value(value) : json_number_value(value);
    for (size_t k = 0; k < json_array_size(value); k++)
        out = flatten(out, json_array_get(value, k), single);
    return out;
}

/* The labels of a table or series of pandas. Those of a single row stand above it. */
static bool read_labels(struct gc_reading *reading, const json_t *owner)
{
    const struct gc_matrix *A = &reading->matrix;
    bool one_row = A->rows == 1 && json_object_get(owner, "columns");
    const json_t *labels = json_object_get(owner, one_row ? "columns" : "index");
    GC_SCOPED(gc_names) names = {0};
    if (!json_is_array(labels))
        return true;
    for (size_t k = 0; k < json_array_size(labels); k++) {
        const json_t *label = json_array_get(labels, k);
        struct gc_reason number = gc_words("%.17g", json_number_value(label));
        const char *name = json_is_number(label) ? number.text : json_string_value(label);
        if (name && *name && *name != ' ' && name[strlen(name) - 1] != ' ')
            gc_names_add(&names, gc_span_of(name));
    }
    if (names.n != json_array_size(labels) || names.n != (A->rows == 1 ? A->columns : A->rows))
        return gc_fail(reading->why, "its labels are not one distinct name or number for each "
                                     "row; save the table as CSV");
    return gc_names_to_labels(reading, &names);
}

static bool read_member(struct gc_reading *reading, const struct gc_member *member, void *source)
{
    const struct document *document = source;
    struct gc_tensor tensor = member->tensor;
    if (tensor.element == GC_OTHER)
        return gc_fail(reading->why, "the list is ragged, or holds more than numbers");
    if (!gc_tensor_check_shape(reading, &tensor))
        return false;
    bool single = reading->options->as && strcmp(reading->options->as, "float32") == 0;
    GC_FREED double *numbers = gc_allocate(tensor.count, sizeof *numbers);
    flatten(numbers, document->places[member->place].value, single);
    tensor.data = (const char *)numbers;
    tensor.big_endian = GC_BIG_ENDIAN;
    struct gc_reason notes = reading->notes; /* which would call the values exact */
    bool ok = gc_read_tensor(reading, &tensor, tensor.count * tensor.size);
    reading->notes = notes;
    gc_note(reading, "numbers taken as the nearest double%s", single ? ", then float32" : "");
    return ok && read_labels(reading, document->places[member->place].owner);
}

bool gc_read_json(struct gc_reading *reading, const char *text)
{
    struct document document = {0};
    reading->kind = "JSON";
    json_auto_t *root = gc_parse_json(gc_span_of(text), reading->why);
    bool ok = root && list(&document, root, "", 0, reading->why) &&
              gc_read_container(reading,
                                &(struct gc_container){&document.members, read_member, &document});
    gc_members_clear(&document.members);
    free(document.places);
    return ok;
}
