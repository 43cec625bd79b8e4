/*
 * The layers of Keras, by the paths of their arrays. The older files have GROUP/kernel,
 * GROUP/recurrent_kernel and GROUP/bias, perhaps with ":0"; the newer ones CELL/vars/0, 1 and 2.
 * Nested dictionaries have points for the slashes.
 */
#include "formats/read/models/layer.h"

#define NUMBERED(word) word "?(_+([0-9]))"

enum role { KERNEL, RECURRENT_KERNEL, BIAS, ROLES };

static const char *last_component(const char *name)
{
    const char *at = name + strlen(name);
    while (at > name && !strchr("./", at[-1]))
        at--;
    return at;
}

static enum role role_of(const char *name)
{
    static const char *const patterns[][ROLES] = {{NUMBERED("kernel") "?(:0)",
                                                   NUMBERED("recurrent_kernel") "?(:0)",
                                                   NUMBERED("bias") "?(:0)"},
                                                  {"0", "1", "2"}};
    enum role role = KERNEL;
    while (role < ROLES &&
           !gc_name_matches(last_component(name), patterns[gc_is_cell_variable(name)][role]))
        role++;
    return role;
}

/* An optimiser's moments may have the very names of the weights. */
bool gc_is_keras_recurrence(const char *name)
{
    return !strstr(name, "optimizer_weights/") && role_of(name) == RECURRENT_KERNEL;
}

/* The path without what Keras adds to the names of layers, and without repetitions. */
static char *name_layer(const struct gc_member *member)
{
    if (!gc_is_keras_recurrence(member->name) ||
        (member->statement && member->statement->role != GC_KERAS_RECURRENCE))
        return NULL;
    if (member->statement && *member->statement->layer)
        return gc_copy_text(member->statement->layer);
    GC_FREED char *path = gc_copy_text(member->name);
    struct gc_reason name = {""};
    const char *previous = "";
    bool stacked = gc_name_has_word(path, "cells"), numbered = gc_is_cell_variable(path);
    const char *separator = strchr(path, '/') ? "/" : ".";
    for (char *rest = path, *step; (step = strsep(&rest, separator)) && rest;) {
        bool added = gc_name_matches(step, "@(model_weights|layers|_layer_checkpoint_dependencies|"
                                           "cell|cells|vars|stacked_rnn_cells)") ||
                     (!numbered && gc_name_matches(step, NUMBERED("sequential"))) ||
                     (!stacked && *name.text && gc_name_matches(step, "*" NUMBERED("_cell")));
        if (!added && strcmp(step, previous) != 0)
            gc_join(&name, separator, step);
        previous = added ? previous : step;
    }
    return gc_copy_text(*name.text ? name.text : member->name);
}

/* Without a configuration, only the path tells of a cell that is not one of Keras's own three. */
static bool has_unknown_cell(const char *name)
{
    if (gc_name_matches(name, "*@(simple_rnn|lstm|gru)" NUMBERED("_cell") "[./]*"))
        return !gc_name_matches(name, "?(*[./])@(simple_rnn|lstm|gru)" NUMBERED("_cell") "[./]*");
    return gc_name_matches(name, "*" NUMBERED("_cell") "[./]*") ||
           gc_name_matches(name, "?(*[./])@(layers|_layer_checkpoint_dependencies)[./]" NUMBERED(
                                     "rnn") "[./]cell[./]vars[./]1");
}

/* A GRU that resets after the product has two rows of biases, and the other kind has one. */
static void check_reset(struct gc_layer_arrays *arrays, bool stated)
{
    const struct gc_tensor *recurrence = &arrays->recurrence->tensor;
    if (recurrence->columns != GC_GRU_GATES * recurrence->rows)
        return;
    if (arrays->bias && arrays->bias->tensor.count == recurrence->columns)
        gc_say(&arrays->variant, "the other GRU reset, before the product (reset_after=False)");
    else if (!arrays->bias && !stated)
        gc_say(&arrays->variant, "no bias to tell its GRU reset by (reset_after); save the whole "
                                 "model, with its configuration");
}

static void gather(struct gc_layer_arrays *arrays, const struct gc_members *members)
{
    const struct gc_member *recurrence = arrays->recurrence;
    const struct gc_member **slots[] = {&arrays->input_weights, &arrays->recurrence, &arrays->bias};
    size_t group = (size_t)(last_component(recurrence->name) - recurrence->name);
    bool stated = recurrence->statement && recurrence->statement->gates;
    for (size_t k = 0; k < members->n; k++) {
        const struct gc_member *member = &members->at[k];
        if (strncmp(member->name, recurrence->name, group) != 0 ||
            strpbrk(member->name + group, "./"))
            continue;
        enum role role = role_of(member->name);
        if (role < ROLES && (!*slots[role] || *slots[role] == member))
            *slots[role] = member;
        else if (group > 0 || role < ROLES)
            gc_say(&arrays->variant,
                   "an array that Keras's own cells lack, as for a normalisation "
                   "or peepholes: %.100s",
                   member->name);
    }
    check_reset(arrays, stated);
    bool doubled = arrays->bias && arrays->bias->tensor.axes == 1 &&
                   arrays->bias->tensor.count == 2 * recurrence->tensor.columns;
    if (doubled)
        gc_say(&arrays->variant, "the layout of CuDNNLSTM or CuDNNGRU; load it into an LSTM or "
                                 "GRU, and save that");
    if (recurrence->tensor.axes > 2)
        gc_say(&arrays->variant, "a convolution for its recurrence");
    if (!stated && has_unknown_cell(recurrence->name))
        gc_say(&arrays->variant, "a cell whose class the file does not state; save the whole "
                                 "model, with its configuration");
}

const struct gc_dialect gc_keras_dialect = {"Keras", true, "zrn", "ifgo", name_layer, gather};
