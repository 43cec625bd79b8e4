/* The layers of PyTorch, by the names that a state dict gives their arrays. */
#include "formats/read/models/layer.h"

#include <ctype.h>

enum role { WEIGHT_HH, WEIGHT_IH, BIAS_IH, BIAS_HH, WEIGHT_HR, ROLES };

/* rnn.weight_hh_l1_reverse_orig has the module "rnn.", the position "_l1_reverse" and a rest. */
struct parameter {
    enum role role; /* ROLES if the name is no parameter's */
    struct gc_span module, position;
    const char *rest;
    bool parametrized; /* as in rnn.parametrizations.weight_hh_l0.original */
};

static bool is_separator(char c)
{
    return c && strchr("._/", c);
}

static const char *after(const char *at, const char *word)
{
    return strncmp(at, word, strlen(word)) == 0 ? at + strlen(word) : NULL;
}

static struct parameter split(const char *name, const char *at, enum role role,
                              const char *position)
{
    static const char wrapper[] = "parametrizations.";
    const char *rest = position;
    if (after(rest, "_l") && isdigit((unsigned char)rest[2]))
        rest += 2 + strspn(rest + 2, "0123456789");
    if (after(rest, "_reverse"))
        rest += strlen("_reverse");
    size_t length = (size_t)(at - name);
    bool wrapped = length >= strlen(wrapper) && after(at - strlen(wrapper), wrapper);
    return (struct parameter){role,
                              {name, length - (wrapped ? strlen(wrapper) : 0)},
                              {position, (size_t)(rest - position)},
                              rest,
                              wrapped};
}

static struct parameter parse(const char *name)
{
    static const char *const words[ROLES] = {"weight_hh", "weight_ih", "bias_ih", "bias_hh",
                                             "weight_hr"};
    for (const char *at = name; *at; at++) {
        for (enum role role = 0; role < ROLES && (at == name || is_separator(at[-1])); role++) {
            const char *end = after(at, words[role]);
            if (end && (!*end || is_separator(*end)))
                return split(name, at, role, end);
        }
    }
    return (struct parameter){ROLES, {name}, {name}, name};
}

static bool is_plain(const struct parameter *parameter)
{
    return !*parameter->rest && !parameter->parametrized;
}

/* A dynamically quantised layer keeps all its weights in one packed object. */
static bool is_packed(const char *name)
{
    const char *part = strstr(name, "_all_weight_values.");
    return part && gc_name_matches(part, "*.param");
}

static char *name_layer(const struct gc_member *member)
{
    const char *name = member->name;
    if (member->statement)
        return NULL;
    if (is_packed(name))
        return gc_copy_text(name);
    struct parameter found = parse(name);
    if (found.role != WEIGHT_HH || !gc_name_matches(found.rest, "?(_orig|_v|.original?(1))"))
        return NULL;
    if (strcmp(found.rest, "_v") == 0 && member->tensor.long_axes < 2)
        return NULL; /* a singular vector of spectral_norm, and not the direction of weight_norm */
    int module = found.module.length ? (int)found.module.length - 1 : 0;
    int position = found.position.length ? (int)found.position.length - 1 : 0;
    if (!module && !position)
        return gc_copy_text("cell");
    return gc_printed("%.*s%s%.*s", module, name, module && position ? "." : "", position,
                      found.position.at + 1);
}

static bool same(struct gc_span a, struct gc_span b)
{
    return a.length == b.length && memcmp(a.at, b.at, a.length) == 0;
}

/* What follows the module's name, if the array lies inside it; otherwise "". */
static const char *inside(const struct gc_member *member, const struct parameter *own)
{
    bool within = strncmp(member->name, own->module.at, own->module.length) == 0;
    return within && member->tensor.element != GC_CHARACTERS ? member->name + own->module.length
                                                             : "";
}

/*
 * Other arrays of the module may show that someone has given the standard names to another cell.
 * A gated cell's module may hold none. Elsewhere the module may be the whole model, so names
 * decide.
 */
static bool is_addition(const char *inner, const struct parameter *own, bool gated)
{
    size_t length = strlen(inner);
    if (own->position.length > 0)
        return length > own->position.length && !strpbrk(inner, "./") &&
               same(gc_span_of(inner + length - own->position.length), own->position);
    if (gated && own->module.length > 0)
        return length > 0;
    return gc_name_has_word(inner, "layernorm batchnorm norm ln bn gamma peephole peep weight_ch "
                                   "weight_ci weight_cf weight_co weight_ic weight_fc weight_oc");
}

/*
 * Someone's own cell may have a mask, signs or a time constant beside the standard arrays. Outside
 * any module the file may hold anything, so there only the shape or the name tells.
 */
static bool is_stranger(const struct gc_member *member, const char *inner,
                        const struct gc_member *recurrence)
{
    if (!*inner || strpbrk(inner, "./") || gc_is_named_feedforward(inner))
        return false;
    return inner > member->name ||
           gc_name_has_word(inner, "mask sign signs dale tau alpha leak decay gain scale") ||
           (member->tensor.long_axes == 2 && member->tensor.count == recurrence->tensor.count);
}

static void take(struct gc_layer_arrays *arrays, const struct gc_member *member,
                 const struct parameter *found)
{
    const struct gc_member **slots[] = {[WEIGHT_HH] = &arrays->recurrence,
                                        [WEIGHT_IH] = &arrays->input_weights,
                                        [BIAS_IH] = &arrays->bias,
                                        [BIAS_HH] = &arrays->recurrent_bias};
    bool input_only = found->role == WEIGHT_IH || found->role == BIAS_IH;
    bool is_weight = found->role == WEIGHT_HH || found->role == WEIGHT_IH;
    if (found->role == WEIGHT_HR)
        gc_say(&arrays->variant, "a projection (proj_size), in %.100s", member->name);
    else if (!found->parametrized && gc_name_matches(found->rest, ".[0-9]*"))
        gc_say(input_only ? &arrays->input_variant : &arrays->variant,
               "an array whose rows are ragged, or hold more than numbers: see %.100s",
               member->name);
    else if (!is_plain(found) || (is_weight && gc_is_altered(member)))
        gc_say(input_only ? &arrays->input_variant : &arrays->variant,
               "weights that are computed from what is stored, by a parametrization, norm, mask "
               "or scale (%.100s); save the weights that the layer uses",
               member->name);
    else if (*slots[found->role] && *slots[found->role] != member)
        gc_say(&arrays->variant, "two arrays called %.100s", member->name);
    else
        *slots[found->role] = member;
}

/* Someone's own cell may compute h @ W. A graph shows that, or the shape of the input weights. */
static void check_orientation(struct gc_layer_arrays *arrays)
{
    const struct gc_tensor *own = &arrays->recurrence->tensor;
    const struct gc_tensor *input = arrays->input_weights ? &arrays->input_weights->tensor : own;
    bool turned = input->axes == 2 && input->rows != own->rows && input->columns == own->rows;
    if (turned || (own->uses | input->uses) & GC_TIMES_ROW)
        gc_say(&arrays->variant,
               "weights whose rows are the sources, unlike PyTorch's own cells; if it computes "
               "h @ W, give --key %.100s --transpose",
               arrays->recurrence->name);
}

static void gather(struct gc_layer_arrays *arrays, const struct gc_members *members)
{
    if (is_packed(arrays->recurrence->name)) {
        gc_say(&arrays->variant, "quantised, packed weights");
        return;
    }
    struct parameter own = parse(arrays->recurrence->name);
    bool gated = arrays->recurrence->tensor.rows != arrays->recurrence->tensor.columns;
    const struct gc_member *stray_bias = NULL;
    for (size_t k = 0; k < members->n; k++) {
        const struct gc_member *member = &members->at[k];
        struct parameter found = parse(member->name);
        const char *inner = found.role == ROLES ? inside(member, &own) : "";
        if (!strpbrk(inner, "./") && gc_name_has_word(inner, "bias biases b"))
            stray_bias = member;
        else if (is_stranger(member, inner, arrays->recurrence))
            arrays->stranger = member;
        if (is_addition(inner, &own, gated))
            gc_say(&arrays->variant,
                   "an array that PyTorch's own cells lack, as for a "
                   "normalisation or peepholes: %.100s",
                   member->name);
        if (found.role != ROLES && same(found.module, own.module) &&
            same(found.position, own.position))
            take(arrays, member, &found);
    }
    if (!*arrays->variant.text)
        check_orientation(arrays);
    if (stray_bias && !arrays->bias && !arrays->recurrent_bias)
        gc_say(gated ? &arrays->variant : &arrays->input_variant,
               "a bias that is not called bias_ih or bias_hh: %.100s", stray_bias->name);
}

const struct gc_dialect gc_torch_dialect = {"PyTorch", false, "rzn", "ifgo", name_layer, gather};
