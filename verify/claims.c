/* The list of claims, and the conditions among them: which apply, and which imply which. */
#include "claims.h"

#include <string.h>

#if __has_include("claim_list.h")
#include "claim_list.h"
#else
#define GC_CLAIM_LIST(each)
#endif
#define DECLARE(kind) extern const struct gc_claim_kind kind;
#define ADDRESS(kind) &(kind),
GC_CLAIM_LIST(DECLARE)
const struct gc_claim_kind *const gc_claim_kinds[] = {&gc_stability, GC_CLAIM_LIST(ADDRESS) NULL};

/* clang-format off */
const char *const gc_tag_names[] = {
    "globally-exponentially-stable", "globally-asymptotically-stable", "globally-convergent",
    "unique-equilibrium", "at-most-one-equilibrium", "finitely-many-equilibria",
    "contraction", "echo-state", "attracts-positive-states", NULL};
/* clang-format on */

unsigned gc_tags_closure(unsigned tags)
{
    tags |= tags & GC_BIT(GC_EXPONENTIAL) ? GC_BIT(GC_ASYMPTOTIC) : 0;
    tags |= tags & GC_BIT(GC_ASYMPTOTIC) ? GC_BIT(GC_CONVERGENT) : 0;
    tags |= tags & GC_BIT(GC_UNIQUE) ? GC_BIT(GC_AT_MOST_ONE) : 0;
    return tags | (tags & GC_BIT(GC_AT_MOST_ONE) ? GC_BIT(GC_FINITELY_MANY) : 0);
}

bool gc_network_validate(const struct gc_network *net, struct gc_reason *why)
{
    bool valid = gc_validate_parameters(net, why);
    GC_EACH_KIND (kind)
        valid = valid && (!kind->validate_network || kind->validate_network(net, why));
    return valid;
}

const struct gc_condition *gc_condition_at(size_t k)
{
    GC_EACH_KIND (kind) {
        if (k < kind->condition_count)
            return &kind->conditions[k];
        k -= kind->condition_count;
    }
    return NULL;
}

const struct gc_condition *gc_condition_named(const char *name)
{
    size_t k = 0;
    while (gc_condition_at(k) && strcmp(gc_condition_at(k)->name, name) != 0)
        k++;
    return gc_condition_at(k);
}

static bool activation_fits(const struct gc_condition *row, const struct gc_network *net,
                            struct gc_reason *why)
{
    enum gc_parameter constant = row->activations->constant;
    bool flat = net->activation == GC_LEAKY_RELU && gc_number_sign(net->shape.at) == 0;
    if (!(row->activations->members & GC_BIT(net->activation)) || (flat && constant == GC_BETA))
        return gc_fail(why, "%s does not apply to the activation %s: it needs %s", row->name,
                       gc_activation_names[net->activation], row->activations->words);
    if (net->activation == GC_DECLARED && net->parameter[constant].n == 0)
        return gc_fail(why, "%s does not apply without %s", row->name,
                       gc_parameter_names[constant]);
    return true;
}

const struct gc_condition *gc_condition_find(const char *name, const struct gc_network *net,
                                             struct gc_reason *why)
{
    const char *model = gc_model_names[net->model];
    const struct gc_condition *row;
    if (name && !gc_condition_named(name))
        gc_say(why, "there is no condition '%s'", name);
    else if (name)
        gc_say(why, "%s does not apply to the %s model", name, model);
    for (size_t k = 0; (row = gc_condition_at(k)); k++) {
        if ((!name || strcmp(row->name, name) == 0) && (row->models & GC_BIT(net->model)) &&
            activation_fits(row, net, why))
            return row;
    }
    if (!name)
        gc_say(why, "no condition applies to the %s model with activation %s", model,
               gc_activation_names[net->activation]);
    return NULL;
}

const char *gc_default_condition(const struct gc_parts *asked)
{
    GC_EACH_KIND (kind) {
        if (kind->default_condition && kind->default_condition(asked))
            return kind->default_condition(asked);
    }
    return NULL;
}

/* Follows the arrows from a, but not to the conditions whose numbers are the bits of *seen. */
static bool reaches(const struct gc_condition *a, const struct gc_condition *b, uint64_t *seen)
{
    const struct gc_condition *next;
    bool found = a == b;
    for (size_t k = 0; !found && k < GC_MAX_CONDITIONS && (next = gc_condition_at(k)); k++) {
        bool arrow = gc_name_index(a->implies, next->name) >= 0 ||
                     (next->implied_by && strcmp(next->implied_by, a->name) == 0);
        if (arrow && !(*seen >> k & 1)) {
            *seen |= 1ULL << k;
            found = reaches(next, b, seen);
        }
    }
    return found;
}

bool gc_condition_implies(const struct gc_condition *a, const struct gc_condition *b)
{
    return reaches(a, b, &(uint64_t){0});
}

struct gc_reason gc_claim_name(const struct gc_claim *claim)
{
    struct gc_reason name;
    gc_say(&name, "%s", claim->condition->title ? claim->condition->title : claim->condition->name);
    GC_EACH_KIND (kind) {
        if (kind->name && kind->made(&(struct gc_certificate){.claim = *claim}))
            kind->name(&name, claim);
    }
    return name;
}

struct gc_reason gc_headline(const struct gc_certificate *cert)
{
    struct gc_reason line = gc_claim_name(&cert->claim);
    size_t n = cert->network.W.rows;
    gc_say(&line, "%s %s for this %s network of %zu neuron%s, in %s", line.text,
           cert->claim.outcome == GC_FAILS ? "fails" : "holds", gc_model_names[cert->network.model],
           n, n == 1 ? "" : "s", gc_model_time(cert->network.model));
    return line;
}
