#include "conditions.h"

#include <string.h>

const char *const gc_tag_names[] = {"globally-exponentially-stable",
                                    "globally-asymptotically-stable",
                                    "globally-convergent",
                                    "unique-equilibrium",
                                    "at-most-one-equilibrium",
                                    "finitely-many-equilibria",
                                    "contraction",
                                    "echo-state",
                                    "attracts-positive-states",
                                    NULL};

enum {
    PLAIN = GC_BIT(GC_LOCAL_FIELD) | GC_BIT(GC_STATIC),
    CONTINUOUS = PLAIN | GC_BIT(GC_BCOP) | GC_BIT(GC_BSB),

    BOX = GC_BIT(GC_SAT) | GC_BIT(GC_CLAMP),
    CLIPPING = BOX | GC_BIT(GC_RELU),
    /* Bounded, with every secant slope strictly below the bound. */
    SIGMOID = GC_BIT(GC_TANH) | GC_BIT(GC_LOGISTIC) | GC_BIT(GC_SOFTSIGN) | GC_BIT(GC_ARCTAN),
    MONOTONE = CLIPPING | SIGMOID | GC_BIT(GC_MONOTONE) | GC_BIT(GC_LEAKY_RELU) | GC_BIT(GC_ELU) |
               GC_BIT(GC_SOFTPLUS),
    DIPPING = GC_BIT(GC_GELU) | GC_BIT(GC_SILU),
    WITH_ALPHA = MONOTONE | GC_BIT(GC_DECLARED),
    WITH_BETA = GC_BIT(GC_LEAKY_RELU) | GC_BIT(GC_DECLARED),

    STABLE = GC_BIT(GC_UNIQUE) | GC_BIT(GC_EXPONENTIAL),
    ATTRACTIVE = GC_BIT(GC_UNIQUE) | GC_BIT(GC_ASYMPTOTIC),
    CONTRACTING = STABLE | GC_BIT(GC_CONTRACTION),
    ONE = GC_BIT(GC_AT_MOST_ONE),
    FEW = GC_BIT(GC_FINITELY_MANY),
};

#define DEFINITE(B) "some positive diagonal Γ makes sym(Γ(" B ")) positive definite"
#define WITH_XI(inequality)                                                                        \
    "some ξ > 0 has " inequality " for all i, with λ = L/a and sums over j ≠ i"

/* clang-format off */
const struct gc_condition gc_conditions[] = {
    {"P1", GC_TEST_DIAGONAL, GC_B_SLOPES, CONTINUOUS, MONOTONE, STABLE, GC_QUANTIFIED | GC_BY_GAIN,
     {"D", "P3", "C4"}, DEFINITE("A/L - W")},
    {"theorem-5", GC_TEST_IDENTITY, GC_B_SLOPES, CONTINUOUS, GC_BIT(GC_PROJECTION), STABLE, 0,
     {"C2"}, "A/L - sym(W) is positive definite"},
    {"contraction", GC_TEST_DIAGONAL, GC_B_DISCRETE, GC_BIT(GC_DISCRETE), MONOTONE | DIPPING,
     CONTRACTING | GC_BIT(GC_ECHO_STATE), GC_BY_GAIN,
     {0}, DEFINITE("[I, -2I; -W, (2I - a)/L + Wa]")},
    {"contraction", GC_TEST_DIAGONAL, GC_B_TWO_SIDED, GC_BIT(GC_LOCAL_FIELD), DIPPING, CONTRACTING,
     GC_BY_GAIN, {0}, DEFINITE("[A - Wl, -W; l - L, I]")},
    {"contraction", GC_TEST_DIAGONAL, GC_B_TWO_SIDED, GC_BIT(GC_STATIC), DIPPING, CONTRACTING,
     GC_BY_GAIN, {0}, DEFINITE("[I - lW, -I; (l - L)W, I]")},
    {"lotka-volterra", GC_TEST_DIAGONAL, GC_B_NEGATED, GC_BIT(GC_LOTKA_VOLTERRA),
     GC_BIT(GC_NO_ACTIVATION), GC_BIT(GC_POSITIVE_ATTRACTOR), 0, {0}, DEFINITE("-W")},
    {"P3", GC_TEST_DIAGONAL, GC_B_SLOPES, CONTINUOUS, CLIPPING, STABLE, GC_QUANTIFIED | GC_BY_GAIN,
     {"P1", "P4", "H"}, DEFINITE("A/L - W")},
    {"P2", GC_TEST_DIAGONAL, GC_B_SLOPES, CONTINUOUS, MONOTONE, STABLE, GC_ANY_OF,
     {"P1"}, "one of D1 to D8 holds"},
    {"D", GC_TEST_DIAGONAL, GC_B_SLOPES, CONTINUOUS, MONOTONE, STABLE, 0,
     {"D4"}, DEFINITE("A/L - W")},
    {"D1", GC_TEST_ROWS, GC_B_ROWS, CONTINUOUS, MONOTONE, STABLE, 0,
     {"P1", "D2", "D6"}, WITH_XI("ξ_i/λ_i - ξ_i w_ii > Σ ξ_j |w_ij|")},
    {"D2", GC_TEST_ROWS, GC_B_COLUMNS, CONTINUOUS, MONOTONE, STABLE, 0,
     {"D1", "E1"}, WITH_XI("ξ_i/λ_i - ξ_i w_ii > Σ ξ_j |w_ji|")},
    {"D3", GC_TEST_DOMINANT, GC_B_SLOPES, CONTINUOUS, MONOTONE, STABLE, 0,
     {"P1"}, "some positive diagonal Γ makes sym(Γ(A/L - W)) strictly diagonally dominant"},
    {"D4", GC_TEST_DIAGONAL, GC_B_SLOPES, CONTINUOUS, MONOTONE, STABLE, 0,
     {"P2"}, DEFINITE("A/L - W")},
    {"D5", GC_TEST_SEMIDEFINITE, GC_B_NEGATED, CONTINUOUS, MONOTONE, STABLE, 0,
     {"P1"}, "some positive diagonal Γ makes sym(ΓW) negative semidefinite"},
    {"D6", GC_TEST_ROWS, GC_B_ROWS, CONTINUOUS, MONOTONE, STABLE, 0,
     {"D1"}, WITH_XI("ξ_i/λ_i > max(0, ξ_i w_ii + Σ ξ_j |w_ij|)")},
    {"D7", GC_TEST_ROWS, GC_B_D7, CONTINUOUS, MONOTONE, STABLE, 0,
     {"D1", "E2"}, WITH_XI("ξ_i > λ_i ξ_i max(0, w_ii) + Σ λ_j ξ_j |w_ij|")},
    {"D8", GC_TEST_ROWS, GC_B_D8, CONTINUOUS, MONOTONE, STABLE, 0,
     {"D1"}, WITH_XI("ξ_i > λ_i ξ_i max(0, w_ii) + Σ (λ_j ξ_j |w_ij| + λ_i ξ_i |w_ji|)/2")},
    {"li-chen", GC_TEST_IDENTITY, GC_B_SLOPES, CONTINUOUS, MONOTONE, STABLE, 0,
     {"P1", "C2"}, "A/L - sym(W) is positive definite"},
    {"li-chen-corollary", GC_TEST_IDENTITY, GC_B_LEAST_SLOPE, CONTINUOUS, MONOTONE, STABLE, 0,
     {"li-chen"}, "every eigenvalue of sym(W) is below every a_i/L_i"},
    {"P4", GC_TEST_DIAGONAL, GC_B_SLOPES, CONTINUOUS, CLIPPING, STABLE, GC_ANY_OF,
     {"P3"}, "one of D1 to D8 holds"},
    {"E1", GC_TEST_WEAK_ROWS, GC_B_COLUMNS, PLAIN, SIGMOID, ATTRACTIVE, 0,
     {0}, WITH_XI("ξ_i ≥ λ_i max(0, ξ_i w_ii + Σ ξ_j |w_ji|)")},
    {"E2", GC_TEST_WEAK_ROWS, GC_B_D7, PLAIN, SIGMOID, ATTRACTIVE, 0,
     {0}, WITH_XI("ξ_i ≥ λ_i ξ_i max(0, w_ii) + Σ λ_j ξ_j |w_ij|")},
    {"E3", GC_TEST_WEAK_ROWS, GC_B_E3, PLAIN, SIGMOID, ATTRACTIVE, 0,
     {0}, WITH_XI("ξ_i ≥ λ_i ξ_i max(0, w_ii) + Σ (λ_j ξ_j |w_ij| + λ_j ξ_i |w_ji|)/2")},
    {"C4", GC_TEST_DIAGONAL, GC_B_SLOPES, CONTINUOUS, WITH_ALPHA, ONE, GC_BY_GAIN,
     {0}, DEFINITE("Aα - W")},
    {"C2", GC_TEST_IDENTITY, GC_B_SLOPES, CONTINUOUS, WITH_ALPHA | GC_BIT(GC_PROJECTION), ONE, 0,
     {"C4"}, "Aα - sym(W) is positive definite"},
    {"C5", GC_TEST_DIAGONAL, GC_B_BETA, PLAIN, WITH_BETA, ONE, 0,
     {0}, DEFINITE("W - Aβ")},
    {"C3", GC_TEST_IDENTITY, GC_B_BETA, PLAIN, WITH_BETA, ONE, 0,
     {"C5"}, "sym(W) - Aβ is positive definite"},
    {"C1", GC_TEST_MINORS, GC_B_SLOPES, CONTINUOUS, BOX, FEW, 0,
     {"H"}, "no principal minor of A/L - W is 0"},
    {"H", GC_TEST_MINORS, GC_B_SLOPES, CONTINUOUS, BOX, FEW, 0,
     {"C1"}, "no principal minor of A/L - W is 0"},
    {"H1", GC_TEST_DIAGONAL, GC_B_BOTH_SIGNS, CONTINUOUS, BOX, FEW, GC_SYMMETRIC,
     {"convergence"}, "(L/A)W has spectral radius below 1, where some ΓW is symmetric"},
    {"H2", GC_TEST_ROWS_AND_COLUMNS, GC_B_ABSOLUTE, CONTINUOUS, BOX, FEW, 0,
     {"H"}, "one diagonal similarity makes A/L - W strictly dominant by rows and by columns"},
    {"H3", GC_TEST_M_MATRIX, GC_B_SIGNED, CONTINUOUS, BOX, FEW, 0,
     {"H"}, "A/L - W or its negative is a nonsingular M-matrix"},
    {"H4", GC_TEST_IDENTITY, GC_B_SIGNED, CONTINUOUS, BOX, FEW, 0,
     {"H"}, "A/L - sym(W) is positive or negative definite"},
    {"convergence", GC_TEST_MINORS, GC_B_SLOPES, CONTINUOUS, BOX, FEW | GC_BIT(GC_CONVERGENT),
     GC_SYMMETRIC, {"H"},
     "some positive diagonal Γ makes ΓW symmetric, and no principal minor of A/L - W is 0"},
    {0},
};
/* clang-format on */

_Static_assert(GC_COUNT(gc_conditions) <= 64, "sets of rows are 64 bits");

const struct gc_condition *gc_condition_named(const char *name)
{
    const struct gc_condition *row = gc_conditions;
    while (row->name && strcmp(row->name, name) != 0)
        row++;
    return row->name ? row : NULL;
}

static const char *activations_in_words(const struct gc_condition *row)
{
    switch (row->activations) {
    case BOX:
        return "a projection on a box (sat or clamp)";
    case CLIPPING:
        return "a diagonal projection (sat, clamp or relu)";
    case SIGMOID:
        return "a bounded, strictly sloped activation (tanh, logistic, softsign or arctan)";
    case DIPPING:
        return "gelu or silu in continuous time (P1 serves the monotone activations)";
    case WITH_BETA:
        return "slopes bounded away from 0 (leaky-relu with A > 0) or a declared beta";
    case GC_BIT(GC_PROJECTION):
        return "the activation projection";
    default:
        return "a monotone activation that acts on each neuron alone";
    }
}

static bool activation_fits(const struct gc_condition *row, const struct gc_network *network,
                            struct gc_reason *why)
{
    enum gc_parameter constant = row->recipe == GC_B_BETA ? GC_BETA : GC_ALPHA;
    bool flat = constant == GC_BETA && network->activation == GC_LEAKY_RELU &&
                gc_number_sign(&network->shape.at[0]) == 0;
    if (flat || !(row->activations & GC_BIT(network->activation)))
        return gc_fail(why, "%s does not apply to the activation %s: it needs %s", row->name,
                       gc_activation_names[network->activation], activations_in_words(row));
    if (network->activation == GC_DECLARED && network->parameter[constant].n == 0)
        return gc_fail(why, "%s does not apply without %s", row->name,
                       gc_parameter_names[constant]);
    return true;
}

const struct gc_condition *gc_condition_find(const char *name, const struct gc_network *network,
                                             struct gc_reason *why)
{
    const char *model = gc_model_names[network->model];
    if (name && !gc_condition_named(name))
        gc_fail(why, "there is no condition '%s'", name);
    else if (name)
        gc_fail(why, "%s does not apply to the %s model", name, model);
    for (const struct gc_condition *row = gc_conditions; row->name; row++) {
        if ((!name || strcmp(row->name, name) == 0) && (row->models & GC_BIT(network->model)) &&
            activation_fits(row, network, why))
            return row;
    }
    if (!name)
        gc_fail(why, "no condition applies to the %s model with activation %s", model,
                gc_activation_names[network->activation]);
    return NULL;
}

static bool reaches(const struct gc_condition *a, const struct gc_condition *b, uint64_t *seen)
{
    uint64_t bit = 1ULL << (a - gc_conditions);
    if (*seen & bit)
        return false;
    *seen |= bit;
    bool found = a == b;
    for (size_t k = 0; !found && k < GC_COUNT(a->implies) && a->implies[k]; k++)
        found = reaches(gc_condition_named(a->implies[k]), b, seen);
    return found;
}

bool gc_condition_implies(const struct gc_condition *a, const struct gc_condition *b)
{
    return reaches(a, b, &(uint64_t){0});
}

unsigned gc_tags_closure(unsigned tags)
{
    static const enum gc_tag gives[][2] = {{GC_EXPONENTIAL, GC_ASYMPTOTIC},
                                           {GC_ASYMPTOTIC, GC_CONVERGENT},
                                           {GC_UNIQUE, GC_AT_MOST_ONE},
                                           {GC_AT_MOST_ONE, GC_FINITELY_MANY}};
    for (size_t k = 0; k < GC_COUNT(gives); k++) {
        if (tags & GC_BIT(gives[k][0]))
            tags |= GC_BIT(gives[k][1]);
    }
    return tags;
}
