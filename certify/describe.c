/* From a file and the options that describe a network to the exact network. */
#include "certify/handle.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool gc_read_option_vector(struct gc_vector *out, const char *option, const char *argument,
                           size_t n, const struct gc_network *network,
                           const struct gammacert_options *options, struct gc_reason *why)
{
    struct gc_read_options how = gc_file_options(options);
    char *const *labels = network->label_count == n ? network->labels : NULL;
    return gc_read_vector(out, argument, n, labels, &how, why) ||
           gc_fail(why, "--%s: %s", option, why->text);
}

static bool choose_model(struct gc_network *network, const struct gammacert_options *options,
                         struct gc_reason *why)
{
    enum { HOPFIELD = GC_DELAYED_FIELD + 1, REBP };
    const char *names[REBP + 2] = {[HOPFIELD] = "hopfield", [REBP] = "rebp"};
    memcpy(names, gc_model_names, HOPFIELD * sizeof *names);
    int model = options->model ? gc_choose(names, options->model, "model", why)
                : options->delta && network->model == GC_LOCAL_FIELD ? REBP
                                                                     : (int)network->model;
    if (model == REBP)
        network->activation = GC_TANH;
    if (model == GC_LOTKA_VOLTERRA)
        network->activation = GC_NO_ACTIVATION;
    if (model >= 0)
        network->model = model == HOPFIELD ? GC_LOCAL_FIELD : model == REBP ? GC_STATIC : model;
    return model >= 0;
}

/* NAME, NAME:A or NAME:LO:HI. */
static bool choose_activation(struct gc_network *network, const char *text, struct gc_reason *why)
{
    enum { SIGMOID = GC_DECLARED, HARDTANH, SWISH };
    const char *names[SWISH + 2] = {
        [SIGMOID] = "sigmoid", [HARDTANH] = "hardtanh", [SWISH] = "swish"};
    memcpy(names, gc_activation_names, GC_DECLARED * sizeof *names);
    GC_FREED char *copy = gc_copy_text(text);
    char *rest = copy;
    int chosen = gc_choose(names, strsep(&rest, ":"), "activation", why);
    if (chosen < 0)
        return false;
    /* "Sigmoid" also names tanh in the papers, whose slope is four times as large. */
    if (chosen == SIGMOID)
        return gc_fail(why, "'sigmoid' is ambiguous: say logistic for 1/(1 + e^-s), or tanh");
    network->activation = chosen == HARDTANH ? GC_SAT : chosen == SWISH ? GC_SILU : chosen;
    gc_vector_clear(&network->shape);
    for (size_t k = 0; rest; k++) {
        const char *word = strsep(&rest, ":");
        gc_vector_push(&network->shape, &gc_zero);
        const char *problem = gc_number_parse(&network->shape.at[k], word, strlen(word));
        if (problem)
            return gc_fail(why, "--activation %s: '%s' %s", text, word, problem);
    }
    return true;
}

static bool exclude(const char *first, const void *a, const char *second, const void *b,
                    struct gc_reason *why)
{
    return !a || !b || gc_fail(why, "--%s and --%s exclude each other", first, second);
}

static bool choose_class(struct gc_network *network, const struct gammacert_options *options,
                         struct gc_reason *why)
{
    const char *declared = options->alpha ? options->alpha : options->beta;
    if (declared && (options->activation || options->gain || options->delta))
        return gc_fail(why, "--alpha and --beta define the class of activations, so they exclude "
                            "--activation and --gain");
    if (declared || options->delta) {
        network->activation = declared ? GC_DECLARED : GC_TANH;
        gc_vector_clear(&network->shape);
    }
    if (options->activation && !choose_activation(network, options->activation, why))
        return false;
    return !options->delta || network->activation == GC_TANH ||
           gc_fail(why, "--delta is the δ of tanh(δs/2), so it excludes other activations");
}

static bool read_parameters(struct gc_network *network, const struct gammacert_options *o,
                            struct gc_reason *why)
{
    struct gc_number two = gc_number_of(false, 2, 0, 0);
    const struct {
        const char *option, *argument;
        enum gc_parameter parameter;
    } given[] = {{"gain", o->gain, GC_GAIN}, {"delta", o->delta, GC_GAIN},
                 {"leak", o->leak, GC_LEAK}, {"resistance", o->resistance, GC_LEAK},
                 {"tau", o->tau, GC_TAU},    {"capacitance", o->capacitance, GC_TAU},
                 {"step", o->step, GC_STEP}, {"alpha", o->alpha, GC_ALPHA},
                 {"beta", o->beta, GC_BETA}};
    for (size_t k = 0; k < GC_COUNT(given); k++) {
        const char *option = given[k].option;
        struct gc_vector *v = &network->parameter[given[k].parameter];
        if (!given[k].argument)
            continue;
        if (!gc_network_uses(network, given[k].parameter))
            return gc_fail(why, "--%s has no meaning for the %s model%s", option,
                           gc_model_names[network->model],
                           o->model ? "" : ", which is the default here; --model chooses another");
        if (!gc_read_option_vector(v, option, given[k].argument, network->W.rows, network, o, why))
            return false;
        size_t bad = gc_vector_first_nonpositive(v);
        if (bad < v->n)
            return gc_fail(why, "--%s must be positive, but entry %zu of '%.60s' is %s", option,
                           bad + 1, given[k].argument, gc_number_brief(&v->at[bad]).text);
        if (strcmp(option, "delta") == 0)
            gc_vector_combine(v, v, gc_number_divide, &(struct gc_vector){1, &two});
        if (strcmp(option, "resistance") == 0)
            gc_vector_combine(v, &gc_ones, gc_number_divide, v);
    }
    return true;
}

/* `--delayed all` moves the weights to W1, and leaves W0 = 0. */
static bool read_delayed(struct gc_network *network, const struct gammacert_options *options,
                         struct gc_reason *why)
{
    if (network->model != GC_LOCAL_FIELD &&
        (network->model != GC_DELAYED_FIELD || network->parts.n))
        return gc_fail(why, "--delayed is for the local-field model, not %s",
                       gc_model_names[network->model]);
    network->model = GC_DELAYED_FIELD;
    struct gc_matrix *W1 = gc_part_matrix(&network->parts, "delayed");
    if (strcasecmp(options->delayed, "all") != 0)
        return gc_read_companion(W1, "delayed", options->delayed, network, options, why);
    struct gc_number zero = gc_zero;
    *W1 = network->W;
    gc_matrix_diagonal(&network->W, W1->rows, &(struct gc_vector){1, &zero});
    return true;
}

bool gc_describe_network(struct gc_network *network, const struct gammacert_options *options,
                         struct gc_reason *why)
{
    if (!exclude("gain", options->gain, "delta", options->delta, why) ||
        !exclude("leak", options->leak, "resistance", options->resistance, why) ||
        !exclude("tau", options->tau, "capacitance", options->capacitance, why) ||
        !choose_model(network, options, why) || !choose_class(network, options, why))
        return false;
    if ((options->capacitance || options->resistance) && network->model != GC_LOCAL_FIELD)
        return gc_fail(why, "--capacitance and --resistance belong to the hopfield model");
    return (!options->delayed || read_delayed(network, options, why)) &&
           read_parameters(network, options, why) && gc_network_validate(network, why);
}

/* FNV-1a over the text and its terminator, with the offset basis folded in so that 0 can start. */
uint64_t gc_hash_text(uint64_t hash, const char *text)
{
    const uint64_t basis = 0xcbf29ce484222325, prime = 0x100000001b3;
    hash ^= basis;
    for (size_t k = 0, size = text ? strlen(text) + 1 : 0; k < size; k++)
        hash = (hash ^ (unsigned char)text[k]) * prime;
    return hash ^ basis;
}

uint64_t gc_hash_description(const struct gammacert_options *o)
{
    const char *texts[] = {o->model, o->activation,  o->gain,       o->leak,
                           o->tau,   o->step,        o->alpha,      o->beta,
                           o->delta, o->capacitance, o->resistance, o->transpose ? "" : NULL};
    uint64_t hash = 0;
    bool any = false;
    for (size_t k = 0; k < GC_COUNT(texts); k++) {
        hash = gc_hash_text(gc_hash_text(hash, texts[k]), "");
        any = any || texts[k];
    }
    if (o->delayed)
        hash = gc_hash_text(hash, o->delayed);
    if (o->layer)
        hash = gc_hash_text(gc_hash_text(hash, "layer"), o->layer);
    return any || o->delayed || o->layer ? hash : 0;
}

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
    if (!choose_activation(network, layer->activation, why) ||
        !choose_activation(&asked, layer->activation, why) || !choose_model(&asked, options, why) ||
        !choose_class(&asked, options, why))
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
    if (!exclude("key", options->key, "layer", options->layer, &handle->why) ||
        !choose_model(&asked, options, &handle->why))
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
