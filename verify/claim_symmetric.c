/* H1 and `convergence`, which also need a diagonal Gamma > 0 that makes Gamma W symmetric. */
#include "claim_support.h"

/* B = [A/L - W, 0; 0, A/L + W]. */
static void build_both_signs(struct gc_goal *goal)
{
    struct gc_matrix quarter[4] = {0};
    GC_SCOPED(gc_vector) d = {0};
    gc_build_diagonal(&d, &goal->network, GC_ALPHA);
    gc_network_matrix(&quarter[0], &d, -1, &goal->network);
    gc_network_matrix(&quarter[3], &d, 1, &goal->network);
    gc_matrix_join(&goal->B, quarter, goal->network.W.rows);
}

enum { H1, CONVERGENCE };
/* clang-format off */
static const struct gc_condition conditions[] = {
    {"H1", GC_CONTINUOUS, &gc_box, build_both_signs, &gc_diagonal_test,
     "(L/A)W has spectral radius below 1, where some ΓW is symmetric", GC_FEW, {"convergence"},
     .doubled = true},
    {"convergence", GC_CONTINUOUS, &gc_box, gc_build_slopes, &gc_minors_test,
     "some positive diagonal Γ makes ΓW symmetric, and no principal minor of A/L - W is 0",
     GC_BIT(GC_CONVERGENT) | GC_FEW, {"H"}, .title = "the convergence test"},
};
/* clang-format on */

bool gc_needs_symmetry(const struct gc_condition *condition)
{
    return condition == &conditions[H1] || condition == &conditions[CONVERGENCE];
}

bool gc_check_symmetry(struct gc_check *check, const struct gc_network *net,
                       const struct gc_vector *gamma)
{
    if (!gc_vector_positive(gamma, net->W.rows, "Γ", &check->why))
        return false;
    GC_SCOPED(gc_matrix) W = {0};
    GC_SCOPED(gc_number) difference = {0}, scratch = {0};
    gc_build_effective(&W, net);
    for (size_t i = 0; i < W.rows; i++) {
        for (size_t k = W.start[i]; k < W.start[i + 1]; k++) {
            size_t j = W.index[k];
            gc_number_multiply(&difference, &gamma->at[i], &W.value[k]);
            gc_number_negate(&difference);
            if (!gc_add_product(check, &difference, &gamma->at[j], gc_matrix_entry(&W, j, i),
                                &scratch))
                return false;
            if (gc_number_sign(&difference) != 0)
                return gc_fail(&check->why, "ΓW is not symmetric at (%zu, %zu)", i + 1, j + 1);
        }
    }
    return true;
}

/*
 * If gamma_i w_ij = gamma_j w_ji everywhere, then w_ij and w_ji have one sign, and the product of
 * the weights around a cycle is the same in both directions.
 */
static bool cycle_is_unbalanced(const struct gc_goal *goal)
{
    const struct gc_indices *cycle =
        &gc_take(goal->check, &goal->certificate->proof, "cycle")->neurons;
    GC_SCOPED(gc_matrix) W = {0};
    GC_SCOPED(gc_number) forward = gc_one, backward = gc_one;
    gc_build_effective(&W, &goal->network);
    for (size_t k = 0; k < cycle->n; k++) {
        size_t i = cycle->at[k], j = cycle->at[(k + 1) % cycle->n];
        const struct gc_number *a = gc_matrix_entry(&W, i, j), *b = gc_matrix_entry(&W, j, i);
        if (!gc_afford(goal->check, gc_number_words(&forward) + gc_number_words(&backward),
                       10 * (gc_number_words(a) + gc_number_words(b))))
            return false;
        if (gc_number_sign(a) != gc_number_sign(b))
            return true;
        gc_number_multiply(&forward, &forward, a);
        gc_number_multiply(&backward, &backward, b);
    }
    return gc_number_compare(&forward, &backward) != 0 ||
           gc_fail(&goal->check->why, "the cycle does not rule out a symmetric ΓW");
}

static bool made(const struct gc_certificate *cert)
{
    return gc_needs_symmetry(cert->claim.condition);
}

static bool refutes_convergence(const struct gc_certificate *cert)
{
    return cert->claim.condition == &conditions[CONVERGENCE] && cert->claim.outcome == GC_FAILS;
}

static void restate(struct gc_goal *goal)
{
    const struct gc_parts *parts = &goal->certificate->proof.parts;
    if (refutes_convergence(goal->certificate) && gc_part(parts, "cycle")->keyword &&
        !gc_part(parts, "via")->keyword)
        goal->decide = cycle_is_unbalanced;
}

/* Symmetry is a part of `convergence`, but for H1 a hypothesis of either outcome. */
static bool check(struct gc_goal *goal)
{
    const struct gc_certificate *cert = goal->certificate;
    if (refutes_convergence(cert) || cert->claim.outcome == GC_GAMMA_FAILS)
        return true;
    return gc_check_symmetry(goal->check, &cert->network,
                             &gc_take(goal->check, &cert->proof, "symmetrizer")->numbers);
}

static void state(struct gc_theorem *theorem, GC_UNUSED const struct gc_certificate *cert)
{
    if (theorem->tags & GC_BIT(GC_CONVERGENT))
        gc_say(gc_theorem_add(theorem, GC_CONCLUSION),
               "every trajectory converges to an equilibrium");
}

const struct gc_claim_kind gc_claim_symmetric = {
    conditions,
    GC_COUNT(conditions),
    .syntax[GC_OF_PROOF] = {[1] = {"symmetrizer", GC_NUMBERS}, [6] = {"cycle", GC_NEURONS}},
    .made = made,
    .restate = restate,
    .check = check,
    .state = state};
