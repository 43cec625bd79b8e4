/* From --input to the constant term that a claim names. */
#include "certify/handle.h"

bool gc_request_input(struct gc_parts *parts, const struct gammacert *handle,
                      const struct gammacert_options *options, struct gc_reason *why)
{
    const struct gc_network *network = &handle->certificate.network;
    return !options->input ||
           gc_read_option_vector(gc_part_numbers(parts, "input"), "input", options->input,
                                 gc_input_length(network), network, options, why);
}
