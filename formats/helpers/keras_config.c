/*
 * Follows the path of a recurrence through a model's configuration, to the layer or cell that has
 * it. Each node of that is {"class_name": ..., "config": {...}}. The older files name each step
 * after a layer. The newer ones name it after an attribute, or in a list after the class and a
 * count.
 */
#include "formats/helpers/keras.h"

#include "formats/read/models/layer.h"

#include <ctype.h>
#include <jansson.h>

static const char *text_of(const json_t *value)
{
    return json_is_string(value) ? json_string_value(value) : "";
}

static const char *class_of(const json_t *node)
{
    return text_of(json_object_get(node, "class_name"));
}

static const json_t *setting(const json_t *node, const char *name)
{
    return json_object_get(json_object_get(node, "config"), name);
}

/* The layers of a model, or the cells of a stack. The oldest Sequential is just its list. */
static const json_t *children(const json_t *node)
{
    const json_t *config = json_object_get(node, "config");
    return json_is_array(config)    ? config
           : setting(node, "cells") ? setting(node, "cells")
                                    : setting(node, "layers");
}

/* SimpleRNNCell is simple_rnn_cell. */
static struct gc_reason snake_case(const char *class)
{
    struct gc_reason name = {""};
    char *to = name.text;
    for (const unsigned char *at = (const void *)class; *at && to - name.text < GC_MAX_LABEL;
         at++) {
        if (to > name.text && isupper(*at) && (islower(at[-1]) || islower(at[1])))
            *to++ = '_';
        *to++ = (char)tolower(*at);
    }
    return name;
}

static const json_t *child_by_class(const json_t *list, const char *step)
{
    for (size_t k = 0, earlier = 0; k < json_array_size(list); k++) {
        struct gc_reason name = snake_case(class_of(json_array_get(list, k)));
        size_t length = strlen(name.text);
        if (strncmp(step, name.text, length) != 0 ||
            !gc_name_matches(step + length, "?(_+([0-9]))"))
            continue;
        if (earlier++ == (step[length] ? strtoul(step + length + 1, NULL, 10) : 0))
            return json_array_get(list, k);
    }
    return NULL;
}

static const json_t *child_by_name(const json_t *list, const char *step)
{
    for (size_t k = 0; k < json_array_size(list); k++) {
        if (strcmp(text_of(setting(json_array_get(list, k), "name")), step) == 0)
            return json_array_get(list, k);
    }
    return NULL;
}

/* A wrapper of one layer or cell adds no name. */
static const json_t *unwrap(const json_t *node)
{
    while (gc_name_matches(class_of(node), "@(RNN|TimeDistributed)"))
        node = setting(node, setting(node, "cell") ? "cell" : "layer");
    return node;
}

/* The node that a step leads to, or NULL if the step adds nothing. */
static const json_t *follow(const json_t *node, const char *step, const char *previous, bool newer)
{
    if (strcmp(class_of(node), "Bidirectional") == 0) {
        if (gc_name_matches(step, "backward_*") && json_is_object(setting(node, "backward_layer")))
            return setting(node, "backward_layer");
        return gc_name_matches(step, "@(for|back)ward_*") ? setting(node, "layer") : NULL;
    }
    if (!gc_name_matches(class_of(node), "@(Sequential|Functional|Model|StackedRNNCells)"))
        return NULL;
    if (!newer)
        return child_by_name(children(node), step);
    bool listed = gc_name_matches(previous, "@(layers|cells|_layer_checkpoint_dependencies)");
    return listed ? child_by_class(children(node), step) : NULL;
}

/* Keras 2 may state the inner layer of a Bidirectional once, without the word for its direction. */
static void append_name(struct gc_reason *name, const json_t *node, const char *step, bool directed)
{
    const char *own = text_of(setting(node, "name"));
    int direction =
        directed && !gc_name_matches(own, "@(for|back)ward_*") ? (int)strcspn(step, "_") + 1 : 0;
    gc_append_item(name, "/", "%.*s%s", direction, step, own);
}

/* The name of a function; Keras may wrap it, as it does a layer. */
static const char *function_name(const json_t *value)
{
    if (json_is_object(value) && strcmp(class_of(value), "function") == 0 &&
        gc_name_matches(text_of(json_object_get(value, "module")), "?(tf_)keras*"))
        return text_of(json_object_get(value, "config"));
    return json_is_object(value) ? "a custom function"
           : json_is_null(value) ? "linear"
                                 : text_of(value);
}

static void state_plain(struct gc_statement *out, const char *activation)
{
    static const char *const ours[][2] = {
        {"tanh", "tanh"},           {"sigmoid", "logistic"},  {"relu", "relu"},
        {"relu6", "clamp:0:6"},     {"hard_tanh", "sat"},     {"leaky_relu", "leaky-relu:0.2"},
        {"elu", "elu:1"},           {"softplus", "softplus"}, {"softsign", "softsign"},
        {"gelu", "gelu"},           {"silu", "silu"},         {"swish", "silu"},
        {"linear", "leaky-relu:1"},
    };
    for (size_t k = 0; k < GC_COUNT(ours); k++) {
        if (strcmp(activation, ours[k][0]) == 0)
            GC_STATE(out->activation, "%s", ours[k][1]);
    }
    if (!*out->activation)
        GC_STATE(out->variant, "the activation %.60s", activation);
}

static void state_cell(struct gc_statement *out, const json_t *node)
{
    const char *class = class_of(node), *module = text_of(json_object_get(node, "module"));
    const char *activation = function_name(setting(node, "activation"));
    const char *gate = function_name(setting(node, "recurrent_activation"));
    out->gates = gc_name_matches(class, "SimpleRNN?(Cell)") ? GC_PLAIN_GATES
                 : gc_name_matches(class, "GRU?(Cell)")     ? GC_GRU_GATES
                 : gc_name_matches(class, "LSTM?(Cell)")    ? GC_LSTM_GATES
                                                            : 0;
    if (!out->gates || !gc_name_matches(module, "?(?(tf_)keras?(.*))"))
        GC_STATE(out->variant, "the class %.60s, which is not Keras's own SimpleRNN, GRU or LSTM",
                 class);
    else if (out->gates == GC_PLAIN_GATES)
        state_plain(out, activation);
    else if (strcmp(gate, "sigmoid") != 0)
        GC_STATE(out->variant, "%s gates (%.60s)", strstr(gate, "hard") ? "hard" : "other", gate);
    else if (strcmp(activation, "tanh") != 0)
        GC_STATE(out->variant, "the activation %.60s, in place of tanh", activation);
    else if (out->gates == GC_GRU_GATES && !json_is_true(setting(node, "reset_after")))
        GC_STATE(out->variant, "the other GRU reset, before the product (reset_after=False)");
}

/* A user's class may hold standard layers as attributes that its configuration omits. */
static bool is_silent_owner(const json_t *node, const char *rest_of_path)
{
    GC_FREED char *text = json_dumps(node, JSON_COMPACT);
    return text && gc_name_matches(rest_of_path, "?*/cell/vars/1") && !strstr(text, "activation");
}

bool gc_keras_look_up(struct gc_statement *out, const json_t *model, const char *path)
{
    GC_FREED char *steps = gc_copy_text(path);
    struct gc_reason name = {""};
    bool newer = gc_name_matches(path, "*/vars/1");
    const json_t *node = model;
    const char *previous = "", *beyond = path;
    for (char *rest = steps, *step; (step = strsep(&rest, "/")); previous = step) {
        const json_t *next = follow(node, step, previous, newer);
        if (!next)
            continue;
        append_name(&name, next, step, strcmp(class_of(node), "Bidirectional") == 0);
        node = unwrap(next);
        beyond = rest ? path + (rest - steps) : "";
    }
    if (is_silent_owner(node, beyond))
        return false;
    GC_STATE(out->layer, "%s", name.text);
    state_cell(out, node);
    return true;
}
