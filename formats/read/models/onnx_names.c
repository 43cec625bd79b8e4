/* The layers of ONNX. The helper program lists the operands of each as LAYER/R, W and B. */
#include "formats/read/models/layer.h"

static char *name_layer(const struct gc_member *member)
{
    const struct gc_statement *statement = member->statement;
    return statement && statement->role == GC_ONNX_RECURRENCE ? gc_copy_text(statement->layer)
                                                              : NULL;
}

/* They follow the recurrence in the list, so layers of one name cannot be mixed up. */
static void gather(struct gc_layer_arrays *arrays, const struct gc_members *members)
{
    const struct gc_member *end = members->at + members->n, *next = arrays->recurrence + 1;
    const char *layer = arrays->recurrence->statement->layer;
    GC_FREED char *weights = gc_printed("%s/W", layer), *bias = gc_printed("%s/B", layer);
    if (next < end && strcmp(next->name, weights) == 0)
        arrays->input_weights = next++;
    if (next < end && strcmp(next->name, bias) == 0)
        arrays->bias = next;
}

const struct gc_dialect gc_onnx_dialect = {"ONNX", false, "zrn", "iofg", name_layer, gather};
