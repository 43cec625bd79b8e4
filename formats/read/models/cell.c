/*
 * From the arrays of one layer to its network. With W h + b_h from the recurrence and U u + b_u
 * from the input, each gate sees their sum; but a GRU's candidate sees r (W h + b_h) + U u + b_u.
 * So that block of b_h belongs to the network, and all other biases to the constant term.
 */
#include "formats/read/models/layer.h"

struct cell {
    struct gc_reading *reading;
    const struct gc_container *container;
    const struct gc_dialect *dialect;
    struct gc_layer_arrays arrays;
    size_t gates, units;
    const char *stored_order; /* of the gates */
};

/* Each gate is a letter: all as the constant term has them, the candidate, and the others. */
static const struct {
    const char *name;
    enum gc_model model;
    const char *order, *candidate, *others;
} kinds[] = {
    [GC_PLAIN_GATES] = {"RNN", GC_DISCRETE, "h", "h", NULL},
    [GC_GRU_GATES] = {"GRU", GC_GRU, "rzn", "n", "rz"},
    [GC_LSTM_GATES] = {"LSTM", GC_LSTM, "ifgo", "g", "ifo"},
};

const char *gc_cell_name(size_t gates)
{
    return kinds[gates].name;
}

static size_t targets(const struct gc_dialect *dialect, const struct gc_member *member)
{
    return dialect->sources_in_rows ? member->tensor.columns : member->tensor.rows;
}

size_t gc_count_gates(const struct gc_found_layer *layer)
{
    const struct gc_tensor *tensor = &layer->recurrence->tensor;
    size_t rows = targets(layer->dialect, layer->recurrence);
    if (tensor->element <= GC_CHARACTERS || tensor->long_axes > 2 || tensor->count == 0 ||
        (tensor->axes < 2 && tensor->count > 1))
        return 0;
    size_t units = tensor->count / rows, gates = rows / units;
    return rows % units == 0 && gates < GC_COUNT(kinds) && kinds[gates].name ? gates : 0;
}

/* Where the file has entry k of a stack of these gates. */
static size_t stored_row(const struct cell *cell, const char *gates, size_t k)
{
    size_t block =
        (size_t)(strchr(cell->stored_order, gates[k / cell->units]) - cell->stored_order);
    return block * cell->units + k % cell->units;
}

static void stack_gates(struct gc_matrix *out, const struct cell *cell,
                        const struct gc_matrix *stored, const char *gates)
{
    gc_matrix_reserve(out, stored->columns, stored->nonzeros);
    for (size_t k = 0; k < strlen(gates) * cell->units; k++) {
        size_t i = stored_row(cell, gates, k);
        for (size_t p = stored->start[i]; p < stored->start[i + 1]; p++)
            gc_matrix_append(out, stored->index[p], &stored->value[p]);
        gc_matrix_end_row(out);
    }
}

/* With a row for each target. */
static bool read_weights(struct gc_matrix *out, const struct cell *cell,
                         const struct gc_member *member)
{
    bool noted = member == cell->arrays.recurrence;
    if (!cell->dialect->sources_in_rows)
        return gc_member_matrix(out, cell->reading, cell->container, member, noted);
    GC_SCOPED(gc_matrix) stored = {0};
    if (!gc_member_matrix(&stored, cell->reading, cell->container, member, noted))
        return false;
    gc_matrix_transpose(out, &stored);
    return true;
}

static bool misfit(const struct cell *cell, const struct gc_member *member)
{
    return gc_fail(cell->reading->why, "array %.100s (%s) does not fit this %s of %zu unit%s",
                   member->name, gc_shape_in_words(&member->tensor).text, kinds[cell->gates].name,
                   cell->units, gc_plural(cell->units));
}

/* Appends one row of biases, or if `paired` one or two. An absent array adds nothing. */
static bool read_biases(struct gc_vector *out, const struct cell *cell,
                        const struct gc_member *member, bool paired)
{
    size_t length = cell->gates * cell->units;
    GC_SCOPED(gc_matrix) stored = {0};
    if (!member)
        return true;
    const struct gc_tensor *tensor = &member->tensor;
    if (!(tensor->long_axes <= 1 && tensor->count == length) &&
        !(paired && tensor->rows == 2 && tensor->columns == length))
        return misfit(cell, member);
    if (!gc_member_matrix(&stored, cell->reading, cell->container, member, false))
        return false;
    for (size_t k = 0; k < stored.rows * stored.columns; k++)
        gc_vector_push(out, gc_matrix_entry(&stored, k / stored.columns, k % stored.columns));
    return true;
}

static bool take_biases(const struct cell *cell)
{
    const struct gc_layer_arrays *arrays = &cell->arrays;
    struct gc_reading *reading = cell->reading;
    size_t length = cell->gates * cell->units;
    bool separate = cell->dialect == &gc_torch_dialect;
    GC_SCOPED(gc_vector) both = {0}; /* b_u, then b_h */
    if (separate && !arrays->bias != !arrays->recurrent_bias)
        return gc_fail(reading->why, "it has only one of bias_ih and bias_hh, as they are stored");
    if (!arrays->bias && cell->gates == GC_GRU_GATES && !arrays->input_weights)
        return gc_fail(reading->why, "only its recurrence is there, but a GRU's step needs its "
                                     "biases too; save the whole layer");
    if (!arrays->bias && (reading->options->input || cell->gates == GC_GRU_GATES))
        gc_note(reading, "the file holds no biases for it, so they are 0");
    if (!read_biases(&both, cell, arrays->bias, !separate) ||
        !read_biases(&both, cell, arrays->recurrent_bias, false))
        return false;
    while (both.n < 2 * length)
        gc_vector_push(&both, &gc_zero);
    for (size_t k = 0; k < length; k++) {
        size_t i = stored_row(cell, kinds[cell->gates].order, k);
        if (kinds[cell->gates].order[k / cell->units] == 'n')
            gc_vector_push(gc_part_numbers(&reading->stored.parts, "bias"), &both.at[length + i]);
        else
            gc_number_add(&both.at[i], &both.at[length + i]);
        gc_vector_push(&reading->layer.bias, &both.at[i]);
    }
    return true;
}

static bool take_input_weights(const struct cell *cell)
{
    const struct gc_member *member = cell->arrays.input_weights;
    GC_SCOPED(gc_matrix) stored = {0};
    if (!member)
        return gc_fail(cell->reading->why, "its input weights, which --input needs, are not there");
    if (targets(cell->dialect, member) != cell->gates * cell->units)
        return misfit(cell, member);
    if (!read_weights(&stored, cell, member))
        return false;
    stack_gates(&cell->reading->layer.input_weights, cell, &stored, kinds[cell->gates].order);
    return true;
}

static bool take_recurrence(const struct cell *cell)
{
    struct gc_reading *reading = cell->reading;
    GC_SCOPED(gc_matrix) stored = {0};
    if (!read_weights(&stored, cell, cell->arrays.recurrence))
        return false;
    reading->stored.model = kinds[cell->gates].model;
    stack_gates(&reading->matrix, cell, &stored, kinds[cell->gates].candidate);
    if (kinds[cell->gates].others)
        stack_gates(gc_part_matrix(&reading->stored.parts, "gates"), cell, &stored,
                    kinds[cell->gates].others);
    return true;
}

static bool refuse(const struct cell *cell, const char *variant)
{
    return gc_fail(cell->reading->why, "it is not modelled, since it has %s", variant);
}

static bool check_modelled(const struct cell *cell)
{
    const struct gc_member *recurrence = cell->arrays.recurrence;
    const struct gc_statement *statement = recurrence->statement;
    const struct gc_read_options *options = cell->reading->options;
    if (statement && *statement->variant)
        return refuse(cell, statement->variant);
    if (*cell->arrays.variant.text)
        return refuse(cell, cell->arrays.variant.text);
    if (!cell->gates || (statement && statement->gates && statement->gates != cell->gates))
        return gc_fail(cell->reading->why,
                       "its recurrence %.100s (%s) is not that of an RNN, GRU or LSTM as %s stores "
                       "it; for a plain array, choose one with --key",
                       recurrence->name, gc_shape_in_words(&recurrence->tensor).text,
                       cell->dialect->library);
    if (recurrence->tensor.size == 1 && cell->gates > GC_PLAIN_GATES)
        return refuse(cell, "quantised weights, of 8 bits");
    if (options->undirected || options->transpose)
        return gc_fail(cell->reading->why, "a layer brings its own orientation; leave out --%s",
                       options->transpose ? "transpose" : "undirected");
    return true;
}

static void take_activation(const struct cell *cell)
{
    struct gc_reading *reading = cell->reading;
    const struct gc_statement *statement = cell->arrays.recurrence->statement;
    bool stated = statement && statement->gates;
    if (cell->gates > GC_PLAIN_GATES)
        reading->layer.activation = gc_copy_text("tanh");
    else if (stated)
        reading->layer.activation = gc_copy_text(statement->activation);
    if (cell->gates > GC_PLAIN_GATES && !stated)
        gc_note(reading, "the file states no activations, so the standard logistic gates and tanh "
                         "are assumed");
}

/*
 * The network of a plain layer or an LSTM has no biases, so only an input needs them. One may be
 * given later, to the library; but large input weights are not worth reading on that chance.
 */
static bool take_constant_term(const struct cell *cell)
{
    enum { CHEAP_ENTRIES = 1 << 18 };
    const struct gc_layer_arrays *arrays = &cell->arrays;
    bool needed = cell->reading->options->input;
    if (!take_biases(cell))
        return !needed && cell->gates != GC_GRU_GATES;
    if (*arrays->input_variant.text) {
        gc_vector_clear(&cell->reading->layer.bias);
        return !needed || refuse(cell, arrays->input_variant.text);
    }
    if (!needed && (!arrays->input_weights || arrays->input_weights->tensor.count > CHEAP_ENTRIES))
        return true;
    return take_input_weights(cell) || !needed;
}

static bool read_cell(struct cell *cell)
{
    const char *const orders[] = {[GC_PLAIN_GATES] = "h",
                                  [GC_GRU_GATES] = cell->dialect->gru_order,
                                  [GC_LSTM_GATES] = cell->dialect->lstm_order};
    cell->stored_order = orders[cell->gates];
    if (!take_recurrence(cell))
        return false;
    take_activation(cell);
    return take_constant_term(cell);
}

bool gc_read_layer(struct gc_reading *reading, const struct gc_container *container,
                   const struct gc_found_layer *layer)
{
    struct cell cell = {
        reading, container, layer->dialect, {layer->recurrence}, gc_count_gates(layer)};
    layer->dialect->gather(&cell.arrays, container->members);
    if (check_modelled(&cell)) {
        cell.units = targets(cell.dialect, layer->recurrence) / cell.gates;
        reading->recurrent_layer = true;
        reading->layer.name = gc_copy_text(gc_words("%s", layer->name).text);
        gc_note(reading, "layer %.100s, %s of %zu unit%s as %s stores it, in array %.100s",
                layer->name, kinds[cell.gates].name, cell.units, gc_plural(cell.units),
                cell.dialect->library, layer->recurrence->name);
        if (read_cell(&cell))
            return true;
    }
    return gc_fail(reading->why, "layer %.100s: %s", layer->name, reading->why->text);
}
