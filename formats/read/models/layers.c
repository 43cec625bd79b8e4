/* Which recurrent layers a container has, and which of them is meant. */
#include "formats/read/models/layer.h"

/* A module of one layer is called by its own name: rnn, and not rnn.l0. */
static void shorten_names(struct gc_layers *layers, const struct gc_names *names)
{
    static const char first[] = ".l0";
    for (size_t k = 0; k < layers->n; k++) {
        char *name = layers->at[k].name;
        if (!gc_name_matches(name, "?*.l0"))
            continue;
        int stem = (int)(strlen(name) - strlen(first));
        GC_FREED char *second = gc_printed("%.*s.l1", stem, name);
        GC_FREED char *reverse = gc_printed("%s_reverse", name);
        if (gc_names_find(names, gc_span_of(second)) == names->n &&
            gc_names_find(names, gc_span_of(reverse)) == names->n &&
            gc_names_find(names, (struct gc_span){name, (size_t)stem}) == names->n)
            name[stem] = '\0';
    }
}

bool gc_layers_find(struct gc_layers *out, const struct gc_members *members, struct gc_reason *why)
{
    static const struct gc_dialect *const dialects[] = {&gc_onnx_dialect, &gc_keras_dialect,
                                                        &gc_torch_dialect};
    GC_SCOPED(gc_names) names = {0};
    for (size_t k = 0; k < members->n; k++) {
        char *name = NULL;
        for (size_t d = 0; !name && d < GC_COUNT(dialects); d++) {
            name = dialects[d]->name_layer(&members->at[k]);
            if (!name)
                continue;
            gc_names_add(&names, gc_span_of(name));
            out->at = gc_grow(out->at, out->n, sizeof *out->at);
            out->at[out->n++] = (struct gc_found_layer){name, dialects[d], &members->at[k]};
        }
        if (out->n > GC_MAX_LAYERS)
            return gc_fail(why, "the file is past the limit of %d recurrent layers", GC_MAX_LAYERS);
    }
    shorten_names(out, &names);
    return true;
}

void gc_layers_clear(struct gc_layers *layers)
{
    for (size_t k = 0; k < layers->n; k++)
        free(layers->at[k].name);
    free(layers->at);
    *layers = (struct gc_layers){0};
}

static bool is_called(const struct gc_found_layer *layer, const char *name)
{
    GC_FREED char *unshortened = layer->dialect->name_layer(layer->recurrence);
    return strcmp(layer->name, name) == 0 || strcmp(unshortened, name) == 0 ||
           strcmp(layer->recurrence->name, name) == 0;
}

static void append_layers(struct gc_reason *why, const struct gc_layers *layers)
{
    enum { ROOM = 600 };
    size_t k = 0;
    for (; k < layers->n && strlen(why->text) < ROOM; k++) {
        const struct gc_found_layer *layer = &layers->at[k];
        size_t gates = gc_count_gates(layer);
        const struct gc_tensor *tensor = &layer->recurrence->tensor;
        size_t units = tensor->rows < tensor->columns ? tensor->rows : tensor->columns;
        gc_append(why, "%s %.160s", k ? "," : "", layer->name);
        if (gates)
            gc_append(why, " (%s of %zu)", gc_cell_name(gates), units);
    }
    if (k < layers->n)
        gc_append(why, " and %zu more", layers->n - k);
}

/* Whether nothing else in the file seems to be the network, or a part of the layer's step. */
static bool stands_alone(const struct gc_found_layer *layer, const struct gc_members *members,
                         struct gc_reason *why)
{
    struct gc_layer_arrays arrays = {layer->recurrence};
    layer->dialect->gather(&arrays, members);
    if (*arrays.variant.text)
        return true; /* it is refused for that */
    for (size_t k = 0; k < members->n; k++) {
        const struct gc_member *member = &members->at[k];
        const struct gc_tensor *tensor = &member->tensor;
        if (member == arrays.recurrence || member == arrays.input_weights ||
            member == arrays.bias || member->statement || tensor->long_axes != 2 ||
            gc_name_has_word(member->name, "optimizer"))
            continue;
        if (gc_is_layer_recurrence(member->name) ||
            (tensor->rows == tensor->columns && gc_is_named_recurrent(member->name)))
            return gc_fail(why,
                           "the array %.100s may be a recurrence too; choose one with --key, or "
                           "the layer with --layer:",
                           member->name);
    }
    return !arrays.stranger ||
           gc_fail(why,
                   "the array %.100s is none of a standard layer's, and may change its step. Save "
                   "the weights that the step uses, or take the layer without it with --layer:",
                   arrays.stranger->name);
}

const struct gc_found_layer *gc_layers_choose(struct gc_reading *reading,
                                              const struct gc_layers *layers,
                                              const struct gc_members *members)
{
    const char *asked = reading->options->layer;
    const struct gc_found_layer *chosen = NULL;
    size_t count = 0;
    for (size_t k = 0; k < layers->n; k++) {
        if (!asked || is_called(&layers->at[k], asked)) {
            chosen = &layers->at[k];
            count++;
        }
    }
    if (count == 1 && (asked || stands_alone(chosen, members, reading->why)))
        return chosen;
    if (layers->n == 0) {
        gc_fail(reading->why,
                "no recurrent layer is known by its names, but --key takes any array:");
        gc_members_list(reading, members);
        return NULL;
    }
    if (count > 1 && !asked)
        gc_fail(reading->why, "there are several recurrent layers; choose one with --layer:");
    else if (count > 1)
        gc_fail(reading->why,
                "several layers are called '%.100s'; give --layer the name of an "
                "array, such as %.200s. The file holds",
                asked, chosen->recurrence->name);
    else if (count == 0)
        gc_fail(reading->why, "no layer is called '%.100s'; the file holds", asked);
    append_layers(reading->why, layers);
    return NULL;
}
