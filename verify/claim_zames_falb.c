/*
 * Zames-Falb multipliers with k lags, for slopes in [0, L]. The variables are a state and the k + 1
 * values of f from then on. P acts on the state and the first k of them.
 */
#include "claim_form.h"

/* Below, r = f - Ly, so that the multipliers' terms are added to the decrease of P. */
void gc_zames_falb_form(struct gc_form *form, struct gc_check *check, const struct gc_network *net,
                        size_t lags)
{
    gc_signal f[GC_MAX_LAGS + 1], r[GC_MAX_LAGS + 1];
    gc_form_init(form, check, net, lags + 1);
    gc_signal x = gc_signal_state(form), window = x, next_window = NULL;
    for (size_t t = 0; t <= lags; t++) {
        f[t] = gc_signal_input(form, t);
        r[t] = gc_signal_past_high(form, f[t], gc_signal_argument(form, x, f[t]));
        if (t < lags) {
            x = gc_signal_motion(form, x, f[t]);
            window = gc_signal_stack(form, window, f[t]);
        }
        next_window = gc_signal_stack(form, next_window, t == 0 ? x : f[t]);
    }
    gc_signal f_now = NULL, r_now = NULL, f_change = NULL, r_change = NULL;
    for (size_t j = 1; j <= lags; j++) {
        f_now = gc_signal_stack(form, f_now, f[lags]);
        r_now = gc_signal_stack(form, r_now, r[lags]);
        f_change = gc_signal_stack(form, f_change, gc_signal_sum(form, f[lags], -1, f[lags - j]));
        r_change = gc_signal_stack(form, r_change, gc_signal_sum(form, r[lags], -1, r[lags - j]));
    }
    gc_form_add_decrease(form, GC_FORM_SYMMETRIC, window, next_window);
    gc_form_add(form, "sector", GC_FORM_DIAGONAL, f[lags], r[lags]);
    gc_form_add(form, "lagged-output", GC_FORM_DIAGONAL, f_change, r_now);
    gc_form_add(form, "lagged-slack", GC_FORM_DIAGONAL, f_now, r_change);
}

static bool read_lags(struct gc_check *check, size_t *lags, const struct gc_proof *proof)
{
    const struct gc_vector *given = &gc_take(check, proof, "lags")->numbers;
    for (*lags = 1; given->n == 1 && *lags <= GC_MAX_LAGS; ++*lags) {
        struct gc_number count = gc_number_of(false, *lags, 0, 0);
        if (gc_number_compare(given->at, &count) == 0)
            return true;
    }
    return gc_fail(&check->why, "lags must be one whole number from 1 to %d", GC_MAX_LAGS);
}

/* With every f = 0 the form is x'(Q - A'QA)x, for the block Q of P on the state. So A is Schur. */
static bool check_schur(struct gc_check *check, const struct gc_matrix *P, size_t states)
{
    GC_SCOPED(gc_indices) leading = {0}, place = {P->rows, gc_allocate(P->rows, sizeof(uint32_t))};
    GC_SCOPED(gc_matrix) Q = {0};
    while (leading.n < states)
        gc_indices_push(&leading, leading.n);
    gc_matrix_select(&Q, P, &leading, place.at);
    return gc_check_positive(check, &Q, "the block of storage on the state");
}

static bool decide(const struct gc_goal *goal)
{
    const struct gc_proof *proof = &goal->certificate->proof;
    GC_SCOPED(gc_form) form = {0};
    size_t lags;
    if (!read_lags(goal->check, &lags, proof))
        return false;
    gc_zames_falb_form(&form, goal->check, &goal->network, lags);
    return gc_check_form(&form, proof) &&
           check_schur(goal->check, &gc_part(&proof->parts, "storage")->matrix, form.states);
}

static const struct gc_activations rising = {
    GC_NONDECREASING, "a monotone activation that acts on each neuron alone"};

static const struct gc_condition conditions[] = {
    {"zames-falb", (GC_UNDELAYED & GC_MAPS), &rising,
     .statement = "the linear part is stable, and some symmetric P and diagonal λ, αj, βj ≥ 0 make "
                  "the decrease of P exceed fᵀλρ + Σj (ρᵀαj(f - f(t - j)) + fᵀβj(ρ - ρ(t - j))), "
                  "for f = g(y) and ρ = Ly - f",
     GC_STABLE, .title = "the Zames-Falb criterion", .decide = decide}};

static bool made(const struct gc_certificate *cert)
{
    return GC_IS_ONE_OF(cert->claim.condition, "zames-falb");
}

static bool validate(const struct gc_certificate *cert, struct gc_reason *why)
{
    if (gc_has_feedthrough(&cert->network))
        return gc_fail(why,
                       "zames-falb does not apply to a system with a feedthrough D; circle does");
    return gc_validate_holds(cert, why);
}

const struct gc_claim_kind gc_claim_zames_falb = {
    conditions, GC_COUNT(conditions),
    .syntax[GC_OF_PROOF] = {[8] = {"lags", GC_NUMBERS},
                            [14] = {"lagged-output", GC_NUMBERS},
                            [15] = {"lagged-slack", GC_NUMBERS}},
    .made = made, .validate = validate};
