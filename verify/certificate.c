#include "certificate.h"

const char *const gc_outcome_names[] = {"holds", "fails", "gamma-holds", "gamma-fails", NULL};
const char *const gc_tolerance_names[] = {"none",    "relative", "absolute",
                                          "nonzero", "bounds",   NULL};
const char *const gc_method_names[] = {"exact", "rounded", "dominance", "minors", NULL};
const char *const gc_list_names[] = {"symmetrizer", "multiplier", "reserve",
                                     "spread",      "floor",      NULL};

struct gc_block *gc_proof_add_block(struct gc_proof *proof)
{
    proof->blocks = gc_grow(proof->blocks, proof->block_count, sizeof *proof->blocks);
    proof->blocks[proof->block_count] = (struct gc_block){0};
    return &proof->blocks[proof->block_count++];
}

void gc_tolerance_clear(struct gc_tolerance *tolerance)
{
    gc_number_clear(&tolerance->size);
    gc_matrix_clear(&tolerance->bounds);
    tolerance->kind = GC_RIGID;
}

/* This runs before any limit applies, so it keeps no table of quotients, which may be long. */
void gc_rate_cap(struct gc_number *out, const struct gc_network *network)
{
    const struct gc_vector *a = &network->parameter[GC_LEAK], *c = &network->parameter[GC_TAU];
    struct gc_number rate = {0};
    /* The least quotient, if the leak or tau is one number for all neurons. */
    gc_number_divide(out, gc_vector_extreme(a, -1), gc_vector_extreme(c, 1));
    for (size_t i = 0; a->n > 1 && c->n > 1 && i < a->n; i++) {
        gc_number_divide(&rate, &a->at[i], &c->at[i]);
        if (i == 0 || gc_number_compare(&rate, out) < 0)
            gc_number_copy(out, &rate);
    }
    gc_number_multiply(out, out, &gc_half);
    gc_number_reduce(out);
    gc_number_clear(&rate);
}

static bool validate_rate(const struct gc_vector *rate, const struct gc_network *network,
                          struct gc_reason *why)
{
    if (rate->n != 1 || gc_number_sign(rate->at) <= 0)
        return gc_fail(why, "the rate must be one positive number");
    struct gc_number cap = {0};
    gc_rate_cap(&cap, network);
    bool valid = gc_number_compare(rate->at, &cap) <= 0 ||
                 gc_fail(why,
                         "the rate %s is above the cap %s, half the slowest leak rate, beyond "
                         "which the condition proves nothing",
                         gc_number_brief(rate->at).text, gc_number_brief(&cap).text);
    gc_number_clear(&cap);
    return valid;
}

bool gc_tolerance_validate(const struct gc_tolerance *tolerance, size_t n, struct gc_reason *why)
{
    const struct gc_matrix *E = &tolerance->bounds;
    struct gc_vector entries = {E->nonzeros, E->value};
    if (tolerance->kind == GC_BOUNDS && (E->rows != n || E->columns != n))
        return gc_fail(why, "the tolerance has %zu rows for %zu neurons", E->rows, n);
    if (gc_number_sign(&tolerance->size) < 0 || gc_vector_first_nonpositive(&entries) < entries.n)
        return gc_fail(why, "a tolerance must not be negative");
    return true;
}

bool gc_claim_validate(const struct gc_claim *claim, const struct gc_network *network,
                       struct gc_reason *why)
{
    const struct gc_condition *condition = claim->condition;
    bool tolerant = claim->tolerance.kind != GC_RIGID, quantified = tolerant || claim->rate.n > 0;
    bool given = claim->outcome == GC_GAMMA_HOLDS || claim->outcome == GC_GAMMA_FAILS;
    bool fixed = condition->test == GC_TEST_IDENTITY ||
                 (condition->test == GC_TEST_MINORS && !(condition->flags & GC_SYMMETRIC));
    if (gc_condition_find(condition->name, network, why) != condition)
        return false;
    if (quantified && !(condition->flags & GC_QUANTIFIED))
        return gc_fail(why, "%s takes no rate or tolerance; only P1 and P3 do", condition->name);
    if (claim->every_gain &&
        (quantified || claim->outcome != GC_HOLDS || !(condition->flags & GC_BY_GAIN)))
        return gc_fail(why, "this claim cannot be made for every gain");
    if (given && fixed)
        return gc_fail(why, "%s has no multiplier to choose", condition->name);
    if (given && tolerant)
        return gc_fail(why, "a claim about a given multiplier takes no tolerance");
    if (claim->outcome == GC_GAMMA_FAILS && (condition->flags & GC_ANY_OF))
        return gc_fail(why, "a counterexample must name one of D1 to D8");
    if (claim->constant.n > 0 && (claim->constant.n != 1 || claim->rate.n == 0 ||
                                  claim->outcome == GC_FAILS || claim->outcome == GC_GAMMA_FAILS))
        return gc_fail(why, "a constant is one number, and belongs to a rate that holds");
    return (claim->rate.n == 0 || validate_rate(&claim->rate, network, why)) &&
           gc_tolerance_validate(&claim->tolerance, network->W.rows, why);
}

const struct gc_condition *gc_certificate_tested(const struct gc_certificate *certificate)
{
    return certificate->proof.via ? certificate->proof.via : certificate->claim.condition;
}

size_t gc_certificate_order(const struct gc_certificate *certificate)
{
    bool doubled = gc_certificate_tested(certificate)->recipe >= GC_B_BOTH_SIGNS &&
                   !certificate->claim.every_gain;
    return (doubled ? 2 : 1) * certificate->network.W.rows;
}
