/* From the options that describe a network to the exact network. */
#include "certify/describe.h"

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

bool gc_choose_model(struct gc_network *network, const struct gammacert_options *options,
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
bool gc_choose_activation(struct gc_network *network, const char *text, struct gc_reason *why)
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

bool gc_choose_class(struct gc_network *network, const struct gammacert_options *options,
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
    if (options->activation && !gc_choose_activation(network, options->activation, why))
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
        !gc_choose_model(network, options, why) || !gc_choose_class(network, options, why))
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
