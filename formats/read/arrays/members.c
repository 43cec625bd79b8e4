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
    members->at = gc_grow(members->at, members->n, sizeof *members->at);
    members->at[members->n++] = (struct gc_member){gc_copy_text(name), *tensor, place};
    return true;
}

void gc_members_clear(struct gc_members *members)
{
    for (size_t k = 0; k < members->n; k++)
        free(members->at[k].name);
    free(members->at);
    *members = (struct gc_members){0};
}

/* 0 for a member that cannot be meant. A scalar is meant only where there is nothing else. */
static int rank(const struct gc_reading *reading, const struct gc_member *member)
{
    const struct gc_tensor *tensor = &member->tensor;
    if (reading->options->key)
        return strcmp(reading->options->key, member->name) == 0 ? 2 : 0;
    if (tensor->element == GC_OTHER || tensor->long_axes > 2 ||
        !(gc_shape_fits(reading, tensor->rows, tensor->columns) || reading->options->rectangular))
        return 0;
    if (tensor->long_axes == 0)
        return 1;
    return reading->neurons && tensor->long_axes == 1 ? 3 : 2;
}

static void append_list(const struct gc_reading *reading, const struct gc_members *members,
                        int least)
{
    struct gc_reason *why = reading->why;
    size_t shown = 0, hidden = 0;
    for (size_t k = 0; k < members->n; k++) {
        const struct gc_member *member = &members->at[k];
        const struct gc_tensor *tensor = &member->tensor;
        char shape[80] = "not numbers";
        if (rank(reading, member) < least)
            continue;
        if (tensor->long_axes > 2)
            snprintf(shape, sizeof shape, "%zu dimensions", tensor->axes);
        else if (tensor->element != GC_OTHER)
            snprintf(shape, sizeof shape, "%zu x %zu%s", tensor->rows, tensor->columns,
                     tensor->element == GC_COMPLEX ? ", complex" : "");
        if (strlen(why->text) > 720)
            hidden++;
        else
            gc_fail(why, "%s%s %.100s (%s)", why->text, shown++ ? "," : "", member->name, shape);
    }
    if (hidden > 0)
        gc_fail(why, "%s and %zu more", why->text, hidden);
}

const struct gc_member *gc_members_choose(struct gc_reading *reading,
                                          const struct gc_members *members)
{
    const struct gc_member *chosen = NULL;
    const char *key = reading->options->key, *how = reading->neurons ? "as FILE:KEY" : "with --key";
    size_t equals = 0, arrays = 0;
    int best = 0;
    reading->used_key = true;
    for (size_t k = 0; k < members->n; k++) {
        const struct gc_member *member = &members->at[k];
        int own = rank(reading, member);
        arrays += member->tensor.element != GC_OTHER && member->tensor.long_axes > 0;
        equals = own > best ? 1 : equals + (own == best);
        chosen = own > best ? member : chosen;
        best = own > best ? own : best;
    }
    if (best == 1 && arrays > 0 && reading->neurons != 1)
        chosen = NULL;
    if (chosen && equals == 1) {
        gc_note(reading, "array %.100s", chosen->name);
        return chosen;
    }
    if (members->n == 0)
        gc_fail(reading->why, "the file is empty: it holds no arrays");
    else if (key && chosen)
        gc_fail(reading->why, "several arrays are called '%.100s':", key);
    else if (key)
        gc_fail(reading->why, "no array is called '%.100s'; the file holds", key);
    else if (chosen)
        gc_fail(reading->why, "several arrays could be meant; choose one %s:", how);
    else if (reading->neurons)
        gc_fail(reading->why, "no array is a vector for %zu neurons; the file holds",
                reading->neurons);
    else
        gc_fail(reading->why, "the arrays are not square, or not matrices of numbers:");
    append_list(reading, members, chosen ? best : 0);
    return NULL;
}

bool gc_member_failed(const struct gc_member *member, struct gc_reason *why)
{
    return gc_fail(why, "array %.100s: %s", member->name, why->text);
}
