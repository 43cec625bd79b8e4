/*
 * The Popov criterion. From an equilibrium, the integrals of f - ly and of Ly - f over y are not
 * negative, and join x'Px. Only the sector about that equilibrium is used, not the slopes.
 */
#include "claim_form.h"

/* Minus the derivatives of the integrals: -(f - ly) y' and (f - Ly) y'. */
void gc_form_add_integrals(struct gc_form *form, gc_signal f, gc_signal y, gc_signal motion)
{
    gc_signal speed = gc_signal_argument(form, motion, f); /* C x', since D = 0 */
    gc_form_add(form, "integral-low", GC_FORM_DIAGONAL,
                gc_signal_negated(form, gc_signal_past_low(form, f, y)), speed);
    gc_form_add(form, "integral-high", GC_FORM_DIAGONAL, gc_signal_past_high(form, f, y), speed);
}

void gc_popov_form(struct gc_form *form, struct gc_check *check, const struct gc_network *net)
{
    gc_circle_form(form, check, net);
    gc_signal x = gc_signal_state(form), f = gc_signal_input(form, 0);
    gc_form_add_integrals(form, f, gc_signal_argument(form, x, f), gc_signal_motion(form, x, f));
}

static bool decide(const struct gc_goal *goal)
{
    GC_SCOPED(gc_form) form = {0};
    gc_popov_form(&form, goal->check, &goal->network);
    return gc_check_form(&form, &goal->certificate->proof);
}

static const struct gc_condition conditions[] = {
    {"popov", GC_UNDELAYED & ~GC_MAPS, &gc_any_slopes,
     .statement = "some positive definite P and diagonal Λ, η, θ ≥ 0 make -2xᵀPx' - (f - ly)ᵀΛ(Ly "
                  "- f) - (η(f - ly) + θ(Ly - f))ᵀy' positive definite in (x, f), for f = g(y) "
                  "with slopes in [l, L]",
     GC_STABLE, .title = "the Popov criterion", .decide = decide}};

static bool made(const struct gc_certificate *cert)
{
    return GC_IS_ONE_OF(cert->claim.condition, "popov");
}

static bool validate(const struct gc_certificate *cert, struct gc_reason *why)
{
    if (gc_has_feedthrough(&cert->network))
        return gc_fail(why, "popov does not apply to a system with a feedthrough D; circle does");
    return gc_validate_holds(cert, why);
}

const struct gc_claim_kind gc_claim_popov = {
    conditions, GC_COUNT(conditions),
    .syntax[GC_OF_PROOF] =
        {[12] = {"integral-low", GC_NUMBERS}, [13] = {"integral-high", GC_NUMBERS}},
    .made = made, .validate = validate};
