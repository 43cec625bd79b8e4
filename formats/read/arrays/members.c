/* Which array of a container is meant. */
#include "formats/read/arrays/binary.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_MEMBERS = 100000 };

bool gc_members_add(struct gc_members *members, const char *name, const struct gc_tensor *tensor,
                    size_t place, struct gc_reason *why)
{
    if (members->n == MAX_MEMBERS)
        return gc_fail(why, "the file is past the limit of %d arrays", MAX_MEMBERS);
    if (strlen(name) > GC_MAX_LABEL)
        return gc_fail(why, "the name of an array is past the limit of %d bytes", GC_MAX_LABEL);
    members->at = gc_grow(members->at, members->n, sizeof *members->at);
    members->at[members->n++] = (struct gc_member){gc_copy_text(name), *tensor, place};
    return true;
}

void gc_member_state(struct gc_member *member, const struct gc_statement *statement)
{
    if (!member->statement)
        member->statement = gc_allocate(1, sizeof *statement);
    *member->statement = *statement;
}

const struct gc_member *gc_members_find(const struct gc_members *members, const char *name)
{
    for (size_t k = 0; k < members->n; k++) {
        if (strcmp(members->at[k].name, name) == 0)
            return &members->at[k];
    }
    return NULL;
}

void gc_members_clear(struct gc_members *members)
{
    for (size_t k = 0; k < members->n; k++) {
        free(members->at[k].name);
        free(members->at[k].statement);
    }
    free(members->at);
    *members = (struct gc_members){0};
}

enum fit { MISFIT, SCALAR, MATRIX, VECTOR, NAMED }; /* from the worst to the best */

static enum fit fit_of(const struct gc_reading *reading, const struct gc_member *member)
{
    const struct gc_tensor *tensor = &member->tensor;
    if (reading->options->key)
        return strcmp(reading->options->key, member->name) == 0 ? NAMED : MISFIT;
    if (tensor->element <= GC_CHARACTERS || tensor->long_axes > 2 ||
        !(gc_shape_fits(reading, tensor->rows, tensor->columns) || reading->options->rectangular))
        return MISFIT;
    if (tensor->long_axes == 0)
        return SCALAR;
    return reading->neurons && tensor->long_axes == 1 ? VECTOR : MATRIX;
}

static bool wants_weights(const struct gc_reading *reading)
{
    return !reading->neurons && !reading->options->rectangular;
}

/* The first member of the best fit, or NULL. A scalar counts only where there is no array. */
static const struct gc_member *best_fit(const struct gc_reading *reading,
                                        const struct gc_members *members)
{
    const struct gc_member *best = NULL;
    enum fit fit = MISFIT;
    bool arrays = false;
    for (size_t k = 0; k < members->n; k++) {
        const struct gc_member *member = &members->at[k];
        arrays |= member->tensor.element > GC_CHARACTERS && member->tensor.long_axes > 0;
        if (fit_of(reading, member) > fit) {
            best = member;
            fit = fit_of(reading, member);
        }
    }
    if (fit == SCALAR && best->tensor.axes == 0 && wants_weights(reading))
        return NULL; /* a setting or a count, such as {"epoch": 0}, is no network of one neuron */
    return fit == SCALAR && arrays && reading->neurons != 1 ? NULL : best;
}

static bool could_be_meant(const struct gc_reading *reading, const struct gc_member *member,
                           const struct gc_member *best)
{
    if (fit_of(reading, member) == fit_of(reading, best))
        return true;
    if (reading->options->key || member->tensor.count == 0)
        return false;
    return member->tensor.element == GC_OTHER ||
           (wants_weights(reading) && gc_is_rival(member, best));
}

struct gc_reason gc_shape_in_words(const struct gc_tensor *tensor)
{
    if (tensor->element <= GC_CHARACTERS)
        return gc_words(tensor->element == GC_OTHER ? "cannot be read" : "not numbers");
    if (tensor->long_axes > 2)
        return gc_words("%zu dimensions", tensor->axes);
    return gc_words("%zu x %zu%s", tensor->rows, tensor->columns,
                    tensor->element == GC_COMPLEX ? ", complex" : "");
}

/* Adds to the reason all members that could be meant, or without `best` all members. */
static void append_list(const struct gc_reading *reading, const struct gc_members *members,
                        const struct gc_member *best)
{
    struct gc_reason *why = reading->why;
    size_t shown = 0, hidden = 0;
    for (size_t k = 0; k < members->n; k++) {
        const struct gc_member *member = &members->at[k];
        if (best && !could_be_meant(reading, member, best))
            continue;
        if (strlen(why->text) > 500)
            hidden++;
        else
            gc_append(why, "%s %.160s (%s)", shown++ ? "," : "", member->name,
                      gc_shape_in_words(&member->tensor).text);
    }
    if (hidden > 0)
        gc_append(why, " and %zu more", hidden);
}

bool gc_members_list(const struct gc_reading *reading, const struct gc_members *members)
{
    append_list(reading, members, NULL);
    return false;
}

static bool check_only_one(const struct gc_reading *reading, const struct gc_members *members,
                           const struct gc_member *best)
{
    const char *key = reading->options->key;
    const char *how = reading->options->keyed_path ? "as FILE:KEY" : "with --key";
    size_t count = 0;
    bool derived = false;
    for (size_t k = 0; best && k < members->n; k++) {
        const struct gc_member *member = &members->at[k];
        count += could_be_meant(reading, member, best);
        derived |= !key && wants_weights(reading) && gc_is_ingredient(member, best);
    }
    if (count == 1 && !derived)
        return true;
    if (members->n == 0)
        gc_fail(reading->why, "the file is empty: it holds no arrays");
    else if (key && best)
        gc_fail(reading->why, "several arrays are called '%.100s':", key);
    else if (key)
        gc_fail(reading->why, "no array is called '%.100s'; the file holds", key);
    else if (derived)
        gc_fail(reading->why,
                "the weights seem to be computed from what is stored, by a norm, "
                "mask, scale or parametrization. Save the weights that the network "
                "uses, or take a stored array as it is %s:",
                how);
    else if (best)
        gc_fail(reading->why, "several arrays could be meant; choose one %s:", how);
    else if (reading->neurons)
        gc_fail(reading->why, "no array is a vector for %zu neurons; the file holds",
                reading->neurons);
    else
        gc_fail(reading->why, "the arrays are not square, or not matrices of numbers:");
    append_list(reading, members, best);
    return false;
}

/* A name or a graph may show that a square array lists edges, or has the sources in its rows. */
static bool check_meaning(const struct gc_reading *reading, const struct gc_member *member)
{
    const struct gc_tensor *tensor = &member->tensor;
    if (!wants_weights(reading) || tensor->rows != tensor->columns)
        return true;
    if (!reading->options->key && (tensor->rows == 2 || tensor->rows == 3) &&
        gc_name_has_word(member->name, "edge edges edgelist links"))
        return gc_fail(reading->why,
                       "array %.100s is ambiguous: a matrix, or a list of edges; take the matrix "
                       "with --key, or save the edges as CSV",
                       member->name);
    bool by_name = gc_has_sources_in_rows(member->name);
    return reading->options->transpose || !(by_name || tensor->uses == GC_TIMES_ROW) ||
           gc_fail(reading->why,
                   "array %.100s is %s x @ U, so its rows are the sources; give --transpose",
                   member->name,
                   by_name ? "named as in Keras or Flax, which compute" : "used by the graph in");
}

const struct gc_member *gc_members_choose(struct gc_reading *reading,
                                          const struct gc_members *members)
{
    const struct gc_member *best = best_fit(reading, members);
    if (!check_only_one(reading, members, best) || !check_meaning(reading, best))
        return NULL;
    reading->recurrent_layer = gc_is_layer_recurrence(best->name) || best->statement;
    gc_note(reading, "array %.100s", best->name);
    return best;
}

bool gc_member_failed(const struct gc_member *member, struct gc_reason *why)
{
    return gc_fail(why, "array %.100s: %s", member->name, why->text);
}

bool gc_member_matrix(struct gc_matrix *out, struct gc_reading *reading,
                      const struct gc_container *container, const struct gc_member *member,
                      bool noted)
{
    struct gc_read_options any_shape = {.as = reading->options->as, .rectangular = true};
    GC_SCOPED(gc_reading) part = {&any_shape, .precision = reading->precision, .why = reading->why};
    if (!container->read(&part, member, container->source))
        return gc_member_failed(member, reading->why);
    if (part.matrix.rows != member->tensor.rows || part.matrix.columns != member->tensor.columns)
        return gc_fail(reading->why, "array %.100s changed while it was read", member->name);
    if (noted)
        gc_append(&reading->notes, "%s", part.notes.text);
    *out = part.matrix;
    part.matrix = (struct gc_matrix){0};
    return true;
}
