/* What a checkpoint holds, under names that points join: state_dict.rnn.weight_hh_l0, states.0. */
#include "formats/read/models/checkpoint.h"

#include <inttypes.h>

enum {
    MAX_VISITS = 10000000, /* shared containers are visited again under each name */
    CROWD = 1000 /* items of a vocabulary or a history, of which only tensors are listed */
};

struct walk {
    struct gc_checkpoint *checkpoint;
    struct gc_members *members;
    struct gc_reason *why;
    size_t visits;
    char name[GC_MAX_LABEL + 2]; /* one byte more than may be listed */
};

static bool is_number(const struct gc_value *value)
{
    const int64_t exact = (int64_t)1 << 53;
    return value->kind == GC_VALUE_FLOAT ||
           (value->kind == GC_VALUE_INTEGER && value->integer >= -exact && value->integer <= exact);
}

static bool is_sequence(const struct gc_value *value)
{
    return value->kind == GC_VALUE_LIST || value->kind == GC_VALUE_TUPLE;
}

static bool is_ordered_dict(const struct gc_value *value)
{
    return value->kind == GC_VALUE_CALL &&
           gc_value_is_global(value->callee, "collections", "OrderedDict");
}

static bool is_mapping(const struct gc_value *value)
{
    return value->kind == GC_VALUE_DICT || is_ordered_dict(value) ||
           (value->kind == GC_VALUE_CALL &&
            gc_value_is_global(value->callee, "collections", "defaultdict"));
}

/* Python's own numbers count as a scalar or a vector, since they may be a parameter. */
static struct gc_tensor tensor_of(struct walk *walk, const struct gc_value *value)
{
    struct gc_view view;
    struct gc_tensor numbers = gc_tensor(GC_FLOAT, sizeof(double));
    if (gc_view_of(&view, value))
        return view.tensor;
    if (is_number(value))
        return numbers;
    if (value->kind == GC_VALUE_NONE || value->kind == GC_VALUE_TEXT)
        return gc_tensor(GC_CHARACTERS, 0);
    size_t count = 0;
    while (is_sequence(value) && count < value->n && is_number(value->items[count]))
        count++;
    walk->visits += count;
    gc_tensor_add_axis(&numbers, count);
    return is_sequence(value) && count == value->n ? numbers : gc_tensor(GC_OTHER, 0);
}

static bool add(struct walk *walk, const struct gc_value *value, struct gc_tensor tensor)
{
    struct gc_checkpoint *checkpoint = walk->checkpoint;
    size_t place = walk->members->n;
    checkpoint->listed = gc_grow(checkpoint->listed, place, sizeof(struct gc_value *));
    checkpoint->listed[place] = value;
    return gc_members_add(walk->members, *walk->name ? walk->name : "tensor", &tensor, place,
                          walk->why);
}

static bool visit(struct walk *walk, const struct gc_value *value, size_t depth, bool crowded);

static bool visit_item(struct walk *walk, const struct gc_value *key, const struct gc_value *value,
                       size_t depth, bool crowded)
{
    size_t length = strlen(walk->name), room = sizeof walk->name - length;
    const char *point = depth > 0 ? "." : "";
    if (depth == GC_MAX_DEPTH)
        return gc_fail(walk->why, "the checkpoint nests past the limit of %d levels", GC_MAX_DEPTH);
    if (key->kind == GC_VALUE_TEXT)
        snprintf(walk->name + length, room, "%s%.*s", point,
                 (int)(key->text.length < room ? key->text.length : room), key->text.at);
    else if (key->kind == GC_VALUE_INTEGER)
        snprintf(walk->name + length, room, "%s%" PRId64, point, key->integer);
    else
        snprintf(walk->name + length, room, "%s?", point);
    bool ok = visit(walk, value, depth + 1, crowded);
    walk->name[length] = '\0';
    return ok;
}

/* Python 2 gives an OrderedDict its items as a list of pairs. */
static const struct gc_value *initial_pairs(const struct gc_value *mapping)
{
    return gc_value_item(is_ordered_dict(mapping) ? mapping->arguments : mapping,
                         is_ordered_dict(mapping) ? 0 : SIZE_MAX);
}

static bool visit_mapping(struct walk *walk, const struct gc_value *value, size_t depth,
                          bool crowded)
{
    const struct gc_value *pairs = initial_pairs(value);
    if (pairs->kind != GC_VALUE_NONE && !is_sequence(pairs))
        return crowded || add(walk, value, gc_tensor(GC_OTHER, 0));
    for (size_t k = 0; k < pairs->n; k++) {
        const struct gc_value *pair = pairs->items[k];
        if (!visit_item(walk, gc_value_item(pair, 0), gc_value_item(pair, 1), depth, crowded))
            return false;
    }
    for (size_t k = 0; k + 1 < value->n; k += 2) {
        if (!visit_item(walk, value->items[k], value->items[k + 1], depth, crowded))
            return false;
    }
    return true;
}

static bool visit_sequence(struct walk *walk, const struct gc_value *value, size_t depth,
                           bool crowded)
{
    for (size_t k = 0; k < value->n; k++) {
        struct gc_value index = {GC_VALUE_INTEGER, .integer = (int64_t)k};
        if (!visit_item(walk, &index, value->items[k], depth, crowded))
            return false;
    }
    return true;
}

/* A crowd, or a list of lists, is also listed as unreadable: it may be a matrix. */
static bool visit(struct walk *walk, const struct gc_value *value, size_t depth, bool crowded)
{
    if (++walk->visits > MAX_VISITS)
        return gc_fail(walk->why, "the checkpoint is past the limit of %d items", MAX_VISITS);
    struct gc_tensor tensor = tensor_of(walk, value);
    bool mapping = is_mapping(value);
    if (!mapping && !(is_sequence(value) && tensor.element == GC_OTHER)) {
        bool is_tensor = value->kind == GC_VALUE_CALL && tensor.element != GC_OTHER;
        return (crowded && !is_tensor) || add(walk, value, tensor);
    }
    bool crowd = (mapping ? value->n / 2 + initial_pairs(value)->n : value->n) > CROWD;
    bool rows = !mapping && is_sequence(gc_value_item(value, 0));
    if (!crowded && (crowd || rows) && depth > 0 && !add(walk, value, tensor))
        return false;
    crowded |= (crowd || rows) && depth > 0;
    return (mapping ? visit_mapping : visit_sequence)(walk, value, depth, crowded);
}

bool gc_checkpoint_list(struct gc_checkpoint *checkpoint, struct gc_members *members,
                        struct gc_span *bytes, struct gc_reason *why)
{
    struct walk walk = {checkpoint, members, why};
    if (!gc_pickle_read(&checkpoint->pickle, bytes, why))
        return false;
    const struct gc_value *root = checkpoint->pickle.root;
    if (root->kind == GC_VALUE_CALL && !is_mapping(root) &&
        tensor_of(&walk, root).element == GC_OTHER) {
        const struct gc_value *name = gc_value_item(root->callee, 1);
        struct gc_span class = name->kind == GC_VALUE_TEXT ? name->text : gc_span_of("its code");
        return gc_fail(why,
                       "this PyTorch file holds one object, which only %.*s could rebuild, "
                       "and no code is ever run. Save model.state_dict(), or a dense tensor",
                       GC_SHOWN(class));
    }
    return visit(&walk, root, 0, false);
}

static char *copy_numbers(const struct gc_value *value)
{
    size_t count = is_number(value) ? 1 : value->n;
    double *numbers = gc_allocate(count, sizeof *numbers);
    for (size_t k = 0; k < count; k++) {
        const struct gc_value *number = is_number(value) ? value : value->items[k];
        numbers[k] = number->kind == GC_VALUE_FLOAT ? number->real : (double)number->integer;
    }
    return (char *)numbers;
}

bool gc_checkpoint_load(struct gc_tensor *out, struct gc_checkpoint *checkpoint,
                        const struct gc_member *member, struct gc_reason *why)
{
    const struct gc_value *value = checkpoint->listed[member->place];
    struct gc_view view;
    struct gc_span storage;
    free(checkpoint->loaded);
    checkpoint->loaded = NULL;
    *out = member->tensor;
    if (out->element <= GC_CHARACTERS)
        return gc_fail(why, "it is no dense tensor of numbers");
    if (!gc_view_of(&view, value)) {
        out->big_endian = GC_BIG_ENDIAN;
        checkpoint->loaded = copy_numbers(value);
    } else if (checkpoint->fetch(&storage, checkpoint, view.storage.key, why)) {
        out->big_endian = checkpoint->big_endian;
        checkpoint->loaded = gc_view_gather(&view, storage, why);
    }
    out->data = checkpoint->loaded;
    return out->data;
}

void gc_checkpoint_clear(struct gc_checkpoint *checkpoint)
{
    gc_pickle_clear(&checkpoint->pickle);
    gc_names_clear(&checkpoint->keys);
    free(checkpoint->listed);
    free(checkpoint->storages);
    free(checkpoint->loaded);
    *checkpoint = (struct gc_checkpoint){0};
}
