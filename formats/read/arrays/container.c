/* What is taken from a container of any format: a system, a recurrent layer or one array. */
#include "formats/read/models/layer.h"

static bool read_array(struct gc_reading *reading, const struct gc_container *container)
{
    const struct gc_member *member = gc_members_choose(reading, container->members);
    return member && (container->read(reading, member, container->source) ||
                      gc_member_failed(member, reading->why));
}

/* --transpose and --undirected act on a plain square array, and then ask for it alone. */
static bool wants_bare_array(const struct gc_read_options *options, const struct gc_layers *layers)
{
    if (options->layer)
        return false;
    if (layers->n == 0)
        return true;
    const struct gc_tensor *recurrence = &layers->at[0].recurrence->tensor;
    return (options->transpose || options->undirected) && !options->input &&
           recurrence->rows == recurrence->columns && !layers->at[0].recurrence->statement;
}

bool gc_read_container(struct gc_reading *reading, const struct gc_container *container)
{
    const struct gc_read_options *options = reading->options;
    reading->used_key = true;
    if (options->wanted == GC_WANT_SYSTEM)
        return gc_read_system(reading, container);
    if (options->wanted == GC_WANT_ARRAY || options->key)
        return read_array(reading, container);
    GC_SCOPED(gc_layers) layers = {0};
    if (!gc_layers_find(&layers, container->members, reading->why))
        return false;
    if (!wants_bare_array(options, &layers)) {
        const struct gc_found_layer *layer = gc_layers_choose(reading, &layers, container->members);
        return layer && gc_read_layer(reading, container, layer);
    }
    if (gc_holds_system(container->members))
        return gc_fail(reading->why, "the arrays A, B and C look like a Lur'e system; give --model "
                                     "lure or discrete-lure, or choose one array with --key");
    return read_array(reading, container);
}
