/* The recurrent layers among the arrays of a container. */
#ifndef GC_READ_LAYER_H
#define GC_READ_LAYER_H

#include "formats/read/arrays/binary.h"

enum { GC_PLAIN_GATES = 1, GC_GRU_GATES = 3, GC_LSTM_GATES = 4 };
enum { GC_MAX_LAYERS = 1000 };

/* The arrays of one layer, each with one block for each gate. All but the first may be NULL. */
struct gc_layer_arrays {
    const struct gc_member *recurrence, *input_weights;
    const struct gc_member *bias;           /* of the input; or that and then the recurrent one */
    const struct gc_member *recurrent_bias; /* where it is an array of its own */
    const struct gc_member *stranger;       /* beside them, and so perhaps part of the step */
    struct gc_reason variant;               /* as in gc_statement */
    struct gc_reason input_variant;         /* the same, if it concerns only the constant term */
};

/* How one library names and lays out its layers. */
struct gc_dialect {
    const char *library;
    bool sources_in_rows;
    /* The order of the blocks, by PyTorch's letters: it has rzn and ifgo. */
    const char *gru_order, *lstm_order;
    /* The name of the layer whose recurrence this is, for the caller to free; or NULL. */
    char *(*name_layer)(const struct gc_member *member);
    /* Finds the arrays beside the recurrence, and any sign of a variant. */
    void (*gather)(struct gc_layer_arrays *arrays, const struct gc_members *members);
};
extern const struct gc_dialect gc_torch_dialect, gc_keras_dialect, gc_onnx_dialect;
bool gc_is_keras_recurrence(const char *name);

/* layers.c: which layers there are, and which is meant. */
struct gc_layers {
    size_t n;
    struct gc_found_layer {
        char *name;
        const struct gc_dialect *dialect;
        const struct gc_member *recurrence;
    } * at;
};

bool gc_layers_find(struct gc_layers *out, const struct gc_members *members, struct gc_reason *why);
void gc_layers_clear(struct gc_layers *layers);
/* The layer that --layer names, or the only one; otherwise NULL. */
const struct gc_found_layer *gc_layers_choose(struct gc_reading *reading,
                                              const struct gc_layers *layers,
                                              const struct gc_members *members);

/* cell.c: the number of square blocks in the recurrence, or 0 if its shape is no layer's. */
size_t gc_count_gates(const struct gc_found_layer *layer);
const char *gc_cell_name(size_t gates); /* RNN, GRU or LSTM */
bool gc_read_layer(struct gc_reading *reading, const struct gc_container *container,
                   const struct gc_found_layer *layer);

#endif
