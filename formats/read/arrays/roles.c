/* What the names and shapes in a saved model tell about the role of each array. */
#include "formats/read/arrays/binary.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

bool gc_name_matches(const char *name, const char *pattern)
{
    return fnmatch(pattern, name, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

/* Words are parted by anything but letters, or by a capital as in inputWeights. */
static bool is_boundary(const char *name, const char *at)
{
    if (at == name)
        return true;
    unsigned char before = (unsigned char)at[-1], after = (unsigned char)*at;
    return !isalpha(before) || !isalpha(after) || (islower(before) && isupper(after));
}

bool gc_name_has_word(const char *name, const char *words)
{
    for (const char *at = name; *at; at++) {
        for (const char *word = words; *word && is_boundary(name, at); word += *word == ' ') {
            size_t length = strcspn(word, " ");
            if (strncasecmp(at, word, length) == 0 && is_boundary(name, at + length))
                return true;
            word += length;
        }
    }
    return false;
}

/* Moves `end` back over the word, if it ends there. The word's slashes may be points. */
static bool step_back(const char **end, const char *name, const char *word)
{
    size_t length = strlen(word);
    if ((size_t)(*end - name) < length)
        return false;
    for (const char *at = *end - length; *word; at++, word++) {
        if (*word == '/' ? !strchr("./", *at) : tolower((unsigned char)*at) != *word)
            return false;
    }
    *end -= length;
    return true;
}

static bool step_back_digits(const char **end, const char *name)
{
    const char *start = *end;
    while (*end > name && isdigit((unsigned char)(*end)[-1]))
        --*end;
    return *end < start;
}

/* By hand, since fnmatch takes quadratic time on such a pattern, and every name is tried. */
bool gc_is_cell_variable(const char *name)
{
    const char *end = name + strlen(name);
    if (!step_back_digits(&end, name) || !step_back(&end, name, "/vars/"))
        return false;
    bool counted = step_back_digits(&end, name);
    return step_back(&end, name, counted ? "cell_" : "cell");
}

/* Keras's two ways to name it, and Flax's. */
bool gc_has_sources_in_rows(const char *name)
{
    return gc_name_has_word(name, "recurrent_kernel recurrentkernel h/kernel h.kernel") ||
           (gc_is_cell_variable(name) && gc_name_matches(name, "*[/.]1"));
}

/* Using it both ways round, as in W - W', also makes other weights. */
bool gc_is_altered(const struct gc_member *member)
{
    unsigned uses = member->tensor.uses;
    return uses & GC_OTHER_USE || uses == (GC_TIMES_COLUMN | GC_TIMES_ROW);
}

/* The names of Keras and Flax, and those of PyTorch, MXNet, Lasagne, MATLAB and the textbooks. */
bool gc_is_layer_recurrence(const char *name)
{
    return gc_has_sources_in_rows(name) ||
           (gc_name_has_word(name, "hh whh h2h hid_to_hid hidden_to_hidden recurrentweights") &&
            !gc_name_has_word(name, "bias b"));
}

bool gc_is_named_recurrent(const char *name)
{
    return gc_is_layer_recurrence(name) || gc_name_has_word(name, "rec wrec recurrent recurrence");
}

bool gc_is_named_feedforward(const char *name)
{
    return !gc_is_named_recurrent(name) &&
           gc_name_has_word(name,
                            "in win input ih xh wxh out wout output readout hy why fb wfb feedback "
                            "fc head dense linear classifier encoder decoder embed embedding");
}

/*
 * PyTorch stores W as W_orig and W_u (spectral_norm), W_v and W_g (weight_norm), W_orig and W_mask
 * (pruning), or under `parametrizations`. A quantized W has a scale beside it.
 */
bool gc_is_ingredient(const struct gc_member *other, const struct gc_member *square)
{
    const char *name = square->name;
    if (other == square)
        return gc_is_altered(square) || gc_name_has_word(name, "parametrizations weight_orig") ||
               (gc_is_layer_recurrence(name) && gc_name_has_word(name, "orig v mask"));
    size_t stem = strlen(name);
    if (gc_name_matches(name, "*[._/]@(orig|v|mask)"))
        while (!strchr("._/", name[--stem]))
            continue;
    return strncmp(other->name, name, stem) == 0 &&
           gc_name_matches(other->name + stem,
                           name[stem] ? "?@(orig|u|g|mask)" : "[._/]@(mask|scale?(s|_inv))");
}

/*
 * A gated layer stacks two to four square blocks. Other layers keep input weights and recurrence
 * side by side, or the recurrence as thin factors. So only a name clears another matrix, or the
 * shape of a map between the square's neurons and fewer channels.
 */
static bool is_rival_matrix(const struct gc_member *other, const struct gc_member *square)
{
    size_t rows = other->tensor.rows, columns = other->tensor.columns;
    size_t longer = rows > columns ? rows : columns, shorter = rows > columns ? columns : rows;
    if (gc_is_named_recurrent(other->name) || gc_is_named_feedforward(square->name))
        return true;
    if (gc_is_named_recurrent(square->name))
        return false;
    if (gc_is_named_feedforward(other->name) &&
        (rows == square->tensor.rows || columns == square->tensor.rows))
        return false;
    return longer != square->tensor.rows || (longer % shorter == 0 && longer / shorter <= 4);
}

bool gc_is_rival(const struct gc_member *other, const struct gc_member *square)
{
    if (other->tensor.element == GC_CHARACTERS)
        return false;
    if (other->tensor.long_axes > 2 || gc_is_ingredient(other, square))
        return true;
    if (other->tensor.long_axes == 2)
        return is_rival_matrix(other, square);
    /* A vector may be a diagonal recurrence, or the row starts of a sparse one. */
    return gc_is_layer_recurrence(other->name) || gc_name_has_word(other->name, "indptr");
}
