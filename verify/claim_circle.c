/*
 * The circle criterion with a full P. Between any two trajectories (f - ly)(Ly - f) >= 0 for each
 * neuron, so x'Px falls by at least the form. docs/full-matrix.md has the proof.
 */
#include "claim_form.h"

void gc_circle_form(struct gc_form *form, struct gc_check *check, const struct gc_network *net)
{
    gc_form_init(form, check, net, 1);
    gc_signal x = gc_signal_state(form), f = gc_signal_input(form, 0);
    gc_signal y = gc_signal_argument(form, x, f);
    gc_form_add_decrease(form, GC_FORM_DEFINITE, x, gc_signal_motion(form, x, f));
    gc_form_add(form, "sector", GC_FORM_DIAGONAL, gc_signal_past_low(form, f, y),
                gc_signal_past_high(form, f, y));
}

static bool decide(const struct gc_goal *goal)
{
    GC_SCOPED(gc_form) form = {0};
    gc_circle_form(&form, goal->check, &goal->network);
    return gc_check_form(&form, &goal->certificate->proof);
}

/* sum += v'Gv. */
static bool add_value(struct gc_check *check, struct gc_number *sum, const struct gc_matrix *G,
                      const struct gc_vector *v)
{
    GC_SCOPED(gc_number) row = {0}, scratch = {0};
    for (size_t i = 0; i < G->rows && !check->over_limit; i++) {
        gc_number_set_zero(&row);
        for (size_t k = G->start[i]; k < G->start[i + 1]; k++)
            gc_add_product(check, &row, &G->value[k], &v->at[G->index[k]], &scratch);
        gc_add_product(check, sum, &row, &v->at[i], &scratch);
    }
    return !check->over_limit;
}

/* The vector is not 0, and P or the form, whichever has its length, is not positive on it. */
static bool check_counterexample(const struct gc_form *form, const struct gc_matrix *Y,
                                 const struct gc_vector *v)
{
    struct gc_check *check = form->check;
    bool whole = v->n == form->order;
    GC_SCOPED(gc_number) value = {0};
    if (!whole && v->n != form->states)
        return gc_fail(&check->why, "counterexample has %zu entries, not %zu or %zu", v->n,
                       form->states, form->order);
    if (!gc_number_sign(gc_vector_extreme(v, -1)) && !gc_number_sign(gc_vector_extreme(v, 1)))
        return gc_fail(&check->why, "the counterexample is 0");
    for (size_t t = 0; whole && t < form->term_count; t++) {
        GC_SCOPED(gc_matrix) G = {0};
        if (!gc_form_multiply(form, &G, t, &Y[t]) || !add_value(check, &value, &G, v))
            return false;
    }
    if (!whole && !add_value(check, &value, &Y[GC_STORAGE_TERM], v))
        return false;
    if (gc_number_sign(&value) > 0)
        return gc_fail(&check->why, "the value at the counterexample is positive");
    gc_say(&check->why, "%s is not positive definite: it is %s at an exact vector %s",
           whole ? "the decrease of P less (f - ly)'Λ(Ly - f)" : "P", gc_number_brief(&value).text,
           whole ? "(x, f)" : "x");
    return true;
}

bool gc_circle_fails(const struct gc_goal *goal)
{
    const struct gc_proof *proof = &goal->certificate->proof;
    struct gc_check *check = goal->check;
    GC_SCOPED(gc_form) form = {0};
    GC_SCOPED(gc_matrix) P = {0}, lambda = {0};
    gc_circle_form(&form, check, &goal->network);
    if (!gc_form_unknown(&form, &P, GC_STORAGE_TERM, proof) ||
        !gc_form_unknown(&form, &lambda, GC_SECTOR_TERM, proof))
        return false;
    if (!gc_check_symmetric(check, &P, "storage"))
        return false;
    if (!gc_check_cone(&form, GC_SECTOR_TERM, &lambda))
        return !gc_fail(&check->why, "Λ must not be negative, but %s", check->why.text);
    return check_counterexample(&form, (struct gc_matrix[]){P, lambda},
                                &gc_take(check, proof, "counterexample")->numbers);
}

#define CIRCLE(decrease, more_tags)                                                                \
    &gc_any_slopes,                                                                                \
        .statement =                                                                               \
            "some positive definite P and diagonal Λ ≥ 0 make " decrease                           \
            " - (f - ly)ᵀΛ(Ly - f) positive definite in (x, f), for f = g(y) with slopes "      \
            "in [l, L]",                                                                           \
        .tags = GC_BIT(GC_CONTRACTION) | GC_BIT(GC_UNIQUE) | GC_BIT(GC_EXPONENTIAL) | (more_tags), \
        .conclusion = "for a constant input, exactly one equilibrium, and it is globally "         \
                      "exponentially stable",                                                      \
        .title = "the circle criterion", .decide = decide

static const struct gc_condition conditions[] = {
    {"circle", GC_UNDELAYED & ~GC_MAPS, CIRCLE("-2xᵀPx'", 0)},
    {"circle", (GC_UNDELAYED & GC_MAPS), CIRCLE("xᵀPx - x+ᵀPx+", GC_BIT(GC_ECHO_STATE))}};

static bool made(const struct gc_certificate *cert)
{
    return GC_IS_ONE_OF(cert->claim.condition, "circle");
}

static bool validate(const struct gc_certificate *cert, struct gc_reason *why)
{
    return cert->claim.outcome != GC_FAILS || gc_validate_holds(cert, why);
}

static void state(struct gc_theorem *theorem, GC_UNUSED const struct gc_certificate *cert)
{
    if (theorem->tags & GC_BIT(GC_CONTRACTION))
        gc_say(gc_theorem_add(theorem, GC_CONCLUSION),
               "any two trajectories with the same input contract in the norm of P");
    if (theorem->tags & GC_BIT(GC_ECHO_STATE))
        gc_say(gc_theorem_add(theorem, GC_CONCLUSION),
               "the echo-state property: the state forgets where it started");
}

const struct gc_claim_kind gc_claim_circle = {
    conditions,
    GC_COUNT(conditions),
    .syntax[GC_OF_PROOF] = {[9] = {"storage", GC_SHAPED},
                            [10] = {"sector", GC_NUMBERS},
                            [16] = {"counterexample", GC_NUMBERS}},
    .made = made,
    .validate = validate,
    .state = state};
