/* The network in a file: its weights, and what the file says besides. */
#include "certify/describe.h"

/* As options, what the file says that is not the default and stays in force. */
static char *list_inherited(const struct gc_network *stored, const struct gammacert_options *o)
{
    const bool replaced[GC_PARAMETER_COUNT] = {[GC_GAIN] = o->gain || o->delta,
                                               [GC_LEAK] = o->leak || o->resistance,
                                               [GC_TAU] = o->tau || o->capacitance,
                                               [GC_STEP] = o->step,
                                               [GC_ALPHA] = o->alpha,
                                               [GC_BETA] = o->beta};
    bool named = stored->activation != GC_MONOTONE && stored->activation != GC_DECLARED &&
                 stored->activation != GC_NO_ACTIVATION;
    struct gc_reason list = {""};
    if (stored->model != GC_LOCAL_FIELD && !o->model)
        gc_say(&list, "--model %s", gc_model_names[stored->model]);
    if (named && !o->activation && !o->delta && !o->alpha && !o->beta) {
        gc_append_item(&list, " ", "--activation %s", gc_activation_names[stored->activation]);
        for (size_t k = 0; k < stored->shape.n; k++)
            gc_append(&list, ":%s", gc_number_brief(&stored->shape.at[k]).text);
    }
    for (int p = 0; p < GC_PARAMETER_COUNT; p++) {
        const struct gc_vector *v = &stored->parameter[p];
        bool has_default = p != GC_ALPHA && p != GC_BETA;
        if (v->n > 0 && !replaced[p] && !(has_default && gc_vector_is_ones(v)))
            gc_append_item(&list, " ", "--%s %s%s", gc_parameter_names[p],
                           gc_number_brief(v->at).text, gc_vector_is_constant(v) ? "" : ",...");
    }
    return list.text[0] ? gc_copy_text(list.text) : NULL;
}

bool gc_check_nothing_inherited(const struct gammacert *network, struct gc_reason *why)
{
    return !network->inherited ||
           gc_fail(why,
                   "the weights come in a file that also sets %s, which your options do not; give "
                   "that too if you mean it",
                   network->inherited);
}

/* Matrices beside the weights tie a network to its model, and to its orientation. */
static bool check_model_fits(const struct gc_array *array, enum gc_model asked,
                             const struct gammacert_options *options, struct gc_reason *why)
{
    enum { WITH_PARTS = GC_LURE_SYSTEMS | GC_CELLS | GC_BIT(GC_DELAYED_FIELD) };
    enum gc_model own = array->stored.model;
    bool is_system = gc_part(&array->stored.parts, "A")->keyword;
    if (GC_BIT(own) & WITH_PARTS && (options->transpose || options->undirected))
        return gc_fail(why, "--%s is for one matrix, but the file holds a %s network",
                       options->transpose ? "transpose" : "undirected", gc_model_names[own]);
    if (!options->model || asked == own || (is_system && GC_BIT(asked) & GC_LURE_SYSTEMS))
        return true;
    if (GC_BIT(own) & WITH_PARTS || (array->layer.name && GC_BIT(asked) & WITH_PARTS))
        return gc_fail(why, "the file's network has the model %s, not %s", gc_model_names[own],
                       gc_model_names[asked]);
    if (GC_BIT(asked) & GC_LURE_SYSTEMS)
        return gc_fail(why,
                       "--model %s needs a file with the arrays A, B, C and perhaps D, such as "
                       ".npz, .mat or JSON, but this is a single matrix",
                       gc_model_names[asked]);
    if (GC_BIT(asked) & GC_CELLS)
        return gc_fail(why,
                       "--model %s needs a layer, whose arrays are named as PyTorch names them: "
                       "weight_hh, weight_ih, bias_hh and bias_ih",
                       gc_model_names[asked]);
    return true;
}

/* An option may repeat the activation of a layer, but a proof for another would mislead. */
static bool take_activation(struct gc_network *network, const struct gc_layer_reading *layer,
                            const struct gammacert_options *options, struct gc_reason *why)
{
    GC_SCOPED(gc_network) asked = {network->model};
    if (!gc_choose_activation(network, layer->activation, why) ||
        !gc_choose_activation(&asked, layer->activation, why) ||
        !gc_choose_model(&asked, options, why) || !gc_choose_class(&asked, options, why))
        return false;
    bool same = asked.activation == network->activation && asked.shape.n == network->shape.n;
    for (size_t k = 0; same && k < asked.shape.n; k++)
        same = gc_number_compare(&asked.shape.at[k], &network->shape.at[k]) == 0;
    return same || gc_fail(why, "the options contradict the activation %s of layer %.100s",
                           layer->activation, layer->name);
}

/* What the reading implies or assumes, beyond what the file itself was found to hold. */
static struct gc_reason implications(const struct gc_array *array, const char *inherited,
                                     const struct gammacert_options *o)
{
    const struct gc_layer_reading *layer = &array->layer;
    struct gc_reason words = {""};
    if (array->recurrent_layer && !o->model)
        gc_append(&words, "; a recurrent layer, so --model %s",
                  gc_model_names[layer->name ? array->stored.model : GC_DISCRETE]);
    if (layer->activation && array->stored.model == GC_DISCRETE)
        gc_append(&words, "; the file states --activation %s", layer->activation);
    if (layer->name && !layer->activation && !o->activation && !o->delta && !o->alpha && !o->beta)
        gc_append(&words, "; the file states no activation, so any with slopes in [0, 1] is "
                          "assumed, unless --activation names it");
    if (array->recurrent_layer && !layer->name && o->input)
        gc_append(&words, "; the array alone, so --input is the whole constant term");
    if (inherited)
        gc_append(&words, "; the file sets %s", inherited);
    return words;
}

bool gc_read_network(struct gammacert *handle, const char *path,
                     const struct gammacert_options *options)
{
    struct gc_network *network = &handle->certificate.network, asked = {0};
    struct gc_read_options how = gc_file_options(options);
    GC_SCOPED(gc_array) array = {0};
    if (options->key && options->layer)
        return gc_fail(&handle->why, "--key and --layer exclude each other");
    if (!gc_choose_model(&asked, options, &handle->why))
        return false;
    how.wanted = GC_BIT(asked.model) & GC_LURE_SYSTEMS ? GC_WANT_SYSTEM : GC_WANT_LAYER;
    how.layer = options->layer;
    how.input = options->input;
    if (!gc_read_matrix(&array, path, &how, &handle->why) ||
        !check_model_fits(&array, asked.model, options, &handle->why))
        return false;
    struct gc_layer_reading *layer = &array.layer;
    handle->inherited = layer->name ? NULL : list_inherited(&array.stored, options);
    handle->description = gc_printed("%s%s", array.description,
                                     implications(&array, handle->inherited, options).text);
    *network = array.stored;
    network->W = array.matrix;
    network->labels = array.labels;
    network->label_count = array.labels ? array.matrix.rows : 0;
    if (array.recurrent_layer && !layer->name && !options->model)
        network->model = GC_DISCRETE;
    bool ok = !layer->activation || take_activation(network, layer, options, &handle->why);
    handle->layer = (struct gc_layer){layer->name, layer->input_weights, layer->bias};
    array =
        (struct gc_array){.description = array.description, .layer.activation = layer->activation};
    return ok;
}
