/*
 * `stability` is the property itself: exactly one equilibrium, globally asymptotically stable. The
 * other conditions prove it, so a certificate names it only to refute it.
 */
#include "claim_decision.h"

const char *const gc_instability_names[] = {"several-equilibria", "unstable-equilibrium", NULL};

static bool made(const struct gc_certificate *cert)
{
    return GC_IS_ONE_OF(cert->claim.condition, "stability");
}

unsigned gc_instability(const struct gc_certificate *cert)
{
    if (!made(cert))
        return 0;
    return gc_input(&cert->claim)->n > 0 ? gc_equilibria_show(cert) : gc_unstable_shows(cert);
}

static bool decide(const struct gc_goal *goal)
{
    if (gc_input(&goal->certificate->claim)->n == 0)
        return gc_check_unstable(goal);
    return gc_check_equilibria(goal) &&
           (gc_equilibria_show(goal->certificate) ||
            gc_fail(&goal->check->why, "one stable equilibrium does not refute stability"));
}

static const struct gc_condition conditions[] = {
    {"stability", GC_UNDELAYED | GC_BIT(GC_DELAYED_FIELD) | GC_CELLS, &gc_any_slopes,
     .statement = "there is exactly one equilibrium, and it is globally asymptotically stable",
     .tags = GC_BIT(GC_ASYMPTOTIC), .decide = decide,
     .needed_for = GC_BIT(GC_ASYMPTOTIC) | GC_BIT(GC_CONTRACTION) | GC_BIT(GC_ECHO_STATE)}};

static bool validate(const struct gc_certificate *cert, struct gc_reason *why)
{
    const struct gc_network *net = &cert->network;
    if (cert->claim.outcome != GC_FAILS)
        return gc_fail(why, "a proof of stability names its test; `decide` chooses one");
    if (gc_has_feedthrough(net))
        return gc_fail(why, "no proof of instability applies to a system with a feedthrough D");
    if ((GC_BIT(net->model) & GC_CELLS) && gc_input(&cert->claim)->n == 0)
        return gc_fail(why, "a gated cell can be judged only at one input; give --input");
    return true;
}

static void name(struct gc_reason *name, const struct gc_claim *claim)
{
    if (gc_input(claim)->n == 0)
        gc_say(name, "%s for every constant input", name->text);
}

static void state(struct gc_theorem *theorem, const struct gc_certificate *cert)
{
    static const char *const faults[] = {"", "several equilibria", "an unstable equilibrium",
                                         "several equilibria, and for some an unstable one"};
    bool given = gc_input(&cert->claim)->n > 0;
    unsigned shown = gc_instability(cert);
    if (given) {
        gc_say(gc_theorem_add(theorem, GC_CONCLUSION), "not stable: for this input it has %s",
               shown == 3 ? "several equilibria, and an unstable one among them" : faults[shown]);
        return;
    }
    gc_say(&theorem->condition, "%s, for every constant input", theorem->condition.text);
    gc_say(gc_theorem_add(theorem, GC_CONCLUSION),
           "not stable%s: for some constant input it has %s",
           cert->network.activation == GC_MONOTONE ? " with some activation of the class" : "",
           faults[shown]);
    gc_say(gc_theorem_add(theorem, GC_CONCLUSION),
           "none about any one input, such as yours; `decide --input` asks that");
}

const struct gc_claim_kind gc_claim_decision = {conditions,   GC_COUNT(conditions),
                                                .made = made, .validate = validate,
                                                .name = name, .state = state};
