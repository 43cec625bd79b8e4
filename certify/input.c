/* From --input to the constant term that a claim names. */
#include "certify/input.h"

size_t gc_own_input_length(const struct gammacert *handle)
{
    size_t columns = handle->layer.weights.columns;
    return !handle->layer.name ? gc_input_length(&handle->certificate.network)
           : columns > 0       ? columns
                               : 1;
}

bool gc_constant_term(struct gc_vector *out, const struct gammacert *handle,
                      const struct gc_vector *input, struct gc_reason *why)
{
    const struct gc_layer *layer = &handle->layer;
    const struct gc_matrix *U = &layer->weights;
    if (!layer->name) {
        gc_vector_copy(out, input);
        return true;
    }
    bool zero = gc_vector_is_constant(input) && gc_number_sign(input->at) == 0;
    if (layer->bias.n == 0 || (U->rows == 0 && !zero))
        return gc_fail(why,
                       "the input weights or biases of layer %.100s were not read; give --input "
                       "as the file is read, to have them or to learn why not",
                       layer->name);
    GC_SCOPED(gc_number) sum = {0}, product = {0};
    for (size_t i = 0; i < layer->bias.n; i++) {
        gc_number_copy(&sum, &layer->bias.at[i]);
        for (size_t k = zero ? 0 : U->start[i]; !zero && k < U->start[i + 1]; k++) {
            gc_number_multiply(&product, &U->value[k], gc_vector_entry(input, U->index[k]));
            gc_number_add(&sum, &product);
        }
        gc_vector_push(out, &sum);
    }
    return true;
}

bool gc_request_input(struct gc_parts *parts, const struct gammacert *handle,
                      const struct gammacert_options *options, struct gc_reason *why)
{
    GC_SCOPED(gc_vector) input = {0};
    size_t length = gc_own_input_length(handle);
    if (!options->input)
        return true;
    if (gc_read_option_vector(&input, "input", options->input, length, &handle->certificate.network,
                              options, why))
        return gc_constant_term(gc_part_numbers(parts, "input"), handle, &input, why);
    if (handle->layer.weights.columns > 0)
        gc_append(why, ". Here --input is that of layer %.100s, of length %zu", handle->layer.name,
                  length);
    return false;
}
