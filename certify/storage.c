/* Reads someone's P for the circle criterion. */
#include "certify/handle.h"

#include <string.h>

static bool is_in_order(const struct gc_array *array, const struct gc_network *network,
                        struct gc_reason *why)
{
    bool comparable = array->labels && network->label_count == array->matrix.rows &&
                      !(GC_BIT(network->model) & GC_LURE_SYSTEMS);
    for (size_t i = 0; comparable && i < network->label_count; i++) {
        if (strcmp(array->labels[i], network->labels[i]) != 0)
            return gc_fail(why, "--storage: row %zu of P is '%s', but that neuron is '%s'", i + 1,
                           array->labels[i], network->labels[i]);
    }
    return true;
}

/* x'Px depends only on the symmetric part, and a solver's P is often off in its last digits. */
static void take_symmetric_part(struct gc_matrix *out, const struct gc_matrix *P)
{
    struct gc_number half = gc_number_of(false, 1, -1, 0);
    GC_SCOPED(gc_matrix) transpose = {0};
    gc_matrix_transpose(&transpose, P);
    gc_matrix_sum(out, P, 1, &transpose);
    gc_matrix_scale(out, &(struct gc_vector){1, &half}, NULL);
}

bool gc_read_storage(struct gc_matrix *out, const struct gc_certificate *certificate,
                     const struct gammacert_options *options, struct gc_reason *why)
{
    const struct gc_condition *condition = certificate->claim.condition;
    if (!GC_IS_ONE_OF(condition, "circle"))
        return !options->storage ||
               gc_fail(why, "--storage is the P of circle, and %s has none", condition->name);
    if (!options->storage)
        return gc_fail(why, "circle needs its P as --storage MATRIX, beside its Λ as --gamma");
    struct gc_read_options how = {.encoding = options->encoding, .as = options->as};
    GC_FREED char *path = gc_split_key(&how, options->storage);
    GC_SCOPED(gc_array) array = {0};
    size_t states = gc_state_length(&certificate->network);
    if (!gc_read_matrix(&array, path, &how, why) ||
        !gc_has_shape(&array.matrix, states, states, "P", why))
        return gc_fail(why, "--storage: %s", why->text);
    take_symmetric_part(out, &array.matrix);
    return is_in_order(&array, &certificate->network, why);
}
