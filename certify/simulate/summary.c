/* What a simulation saw, in words and as JSON. */
#include "certify/simulate/simulate.h"

#include "formats/read/reading.h"
#include "verify/claim_decision.h"

#include <math.h>

enum { LISTED_EQUILIBRIA = 8, LISTED_ENTRIES = 6, MOST_JSON_ENTRIES = 100000 };

static const char *const fate_names[] = {"settled", "moving", "oscillating", "diverged", "failed"};

static size_t attractors(const struct gc_simulation *simulation)
{
    size_t count = 0;
    for (size_t e = 0; e < simulation->equilibrium_count; e++)
        count += simulation->equilibria[e].reached > 0;
    return count;
}

static bool all_settled(const struct gc_simulation *simulation)
{
    return simulation->fates[GC_SETTLED] == simulation->plan.starts;
}

static const char *behaviour(const struct gc_simulation *simulation)
{
    if (simulation->fates[GC_DIVERGED])
        return "divergence";
    if (simulation->fates[GC_OSCILLATING])
        return "oscillation";
    if (simulation->equilibrium_count > 1)
        return "several-equilibria";
    return all_settled(simulation) ? "one-equilibrium" : "unsettled";
}

/* NAN if no decay was seen. */
static double slowest_rate(const struct gc_simulation *simulation)
{
    double rate = NAN;
    for (size_t k = 0; k < simulation->plan.starts; k++)
        rate = fmin(rate, simulation->outcome[k].rate);
    return rate;
}

static struct gc_reason *add(struct gc_summary *summary, const char *heading)
{
    summary->line[summary->count].heading = heading;
    summary->line[summary->count].words.text[0] = '\0';
    return &summary->line[summary->count++].words;
}

static void state_fates(struct gc_reason *line, const struct gc_simulation *simulation)
{
    static const char *const verbs[] = {"settled", "still moving", "kept oscillating", "diverged",
                                        "broke off, for lack of accuracy,"};
    for (size_t fate = 0; fate < GC_FATE_COUNT; fate++) {
        double end = 0;
        for (size_t k = 0; k < simulation->plan.starts; k++)
            end = fmax(end, simulation->outcome[k].fate == fate ? simulation->outcome[k].end : 0);
        if (simulation->fates[fate] == 0)
            continue;
        gc_append_item(line, "; ", "%zu of %zu start%s %s", simulation->fates[fate],
                       simulation->plan.starts, gc_plural(simulation->plan.starts), verbs[fate]);
        if (fate == GC_SETTLED)
            gc_append(line, " at %zu equilibri%s", attractors(simulation),
                      attractors(simulation) > 1 ? "a" : "um");
        const char *when = fate == GC_MOVING ? "at" : fate == GC_OSCILLATING ? "up to" : "by";
        gc_append(line, " %s t = %.3g", when, end);
    }
}

static void state_equilibria(struct gc_summary *out, const struct gc_simulation *simulation)
{
    size_t n = simulation->model.dynamics.n, count = simulation->equilibrium_count;
    for (size_t e = 0; e < count && e < LISTED_EQUILIBRIA; e++) {
        const struct gc_equilibrium *at = &simulation->equilibria[e];
        struct gc_reason *line = add(out, "equilibrium");
        for (size_t i = 0; i < n && i < LISTED_ENTRIES; i++) {
            bool zero = fabs(at->x[i]) < simulation->plan.accuracy.absolute;
            gc_append(line, "%s%.6g", i ? ", " : "(", zero ? 0 : at->x[i]);
        }
        gc_append(line, "%s), ", n > LISTED_ENTRIES ? ", ..." : "");
        if (at->reached)
            gc_append(line, "reached from %zu start%s", at->reached, gc_plural(at->reached));
        else
            gc_append(line, "%sno start reached it", at->box ? "" : "found by Newton's method; ");
        if (at->box)
            gc_append(line, "; proved %s", at->box->stable ? "stable" : "unstable");
    }
    if (count > LISTED_EQUILIBRIA)
        gc_say(add(out, "equilibrium"), "and %zu more", count - LISTED_EQUILIBRIA);
}

static bool is_refutation(const struct gc_simulation *simulation)
{
    return simulation->certificate && simulation->certificate->claim.outcome == GC_FAILS;
}

static bool settled_at_one(const struct gc_simulation *simulation)
{
    return all_settled(simulation) && simulation->equilibrium_count == 1;
}

static const char *input_in_words(const struct gc_simulation *simulation)
{
    static const char *const words[] = {[GC_INPUT_BY_DEFAULT] = "input 0",
                                        [GC_INPUT_OF_BIASES] = "the layer's biases, at input 0",
                                        [GC_INPUT_OF_OPTION] = "the input of --input",
                                        [GC_INPUT_OF_CLAIM] = "the certificate's input",
                                        [GC_INPUT_OF_FAILURE] =
                                            "an input chosen to show the instability"};
    if (simulation->model.network->model == GC_LOTKA_VOLTERRA)
        return simulation->source == GC_INPUT_OF_OPTION ? "the growth rates of --input"
                                                        : "growth rates 1";
    return words[simulation->source];
}

static bool shows_instability(const struct gc_simulation *simulation)
{
    return simulation->fates[GC_DIVERGED] || simulation->fates[GC_OSCILLATING] ||
           simulation->equilibrium_count > 1;
}

/* The proof stands whatever the runs show. */
static const char *outlook_of_unstable(const struct gc_simulation *simulation)
{
    if (shows_instability(simulation))
        return "these runs show that the network is not stable";
    if (simulation->source == GC_INPUT_OF_FAILURE || simulation->source == GC_INPUT_OF_CLAIM)
        return "these runs do not show the proved instability, which may be weak or slow";
    return "these runs show no instability, but the certificate does not say that this input has "
           "one";
}

static bool is_checked(const struct gc_simulation *simulation)
{
    return simulation->tags || simulation->enclosed_count > 0;
}

static const char *outlook(const struct gc_simulation *simulation)
{
    if (gc_instability(simulation->certificate))
        return outlook_of_unstable(simulation);
    if (settled_at_one(simulation))
        return "open: these starts settle at one equilibrium for this one input, but another input "
               "or start may oscillate or settle elsewhere; simulate --input tries others";
    if (shows_instability(simulation))
        return "the network does not look globally stable";
    return "open: these runs do not show how the network behaves";
}

static void state_cross_check(struct gc_summary *out, const struct gc_simulation *simulation)
{
    if (simulation->contradicted) {
        gc_say(add(out, "CONTRADICTS"),
               "the certificate: %s. Either the verifier or the simulator is at fault; please "
               "report it",
               simulation->contradiction.text);
        return;
    }
    bool unique = simulation->tags & (GC_BIT(GC_AT_MOST_ONE) | GC_BIT(GC_POSITIVE_ATTRACTOR));
    struct gc_reason *line = add(out, "cross-check");
    gc_say(line, "no contradiction");
    if (simulation->plan.patient)
        gc_append(line, "; %s",
                  all_settled(simulation) ? "every start converged"
                                          : "not every start was seen to converge");
    if (unique)
        gc_append(line, "; %s",
                  simulation->equilibrium_count > 1
                      ? "the points of rest cannot be told apart in floating point"
                      : "no second equilibrium was found");
    if (simulation->saw_lyapunov)
        gc_append(line, "; the Lyapunov function fell%s",
                  simulation->rate > 0 ? " at the certified rate" : "");
    if (simulation->saw_envelope)
        gc_append(line, "; the distance kept within the certified bound");
    if (simulation->enclosed_count > 0)
        gc_append(line, "; %s",
                  simulation->model.dynamics.n > GC_MOST_LINEARISED
                      ? "the state is too long for a look at the eigenvalues"
                      : "neither speeds nor eigenvalues speak against the enclosed equilibria");
    else if (!unique && !simulation->plan.patient)
        gc_append(line, "; a simulation cannot test that equilibria are finitely many");
}

void gc_simulation_summary(struct gc_summary *out, const struct gc_simulation *simulation)
{
    const struct gc_plan *plan = &simulation->plan;
    bool discrete = simulation->model.dynamics.discrete;
    out->count = 0;
    state_fates(add(out, "simulated"), simulation);
    struct gc_reason *line = add(out, "setting");
    gc_say(line, "%s; %s", gc_model_time(simulation->model.network->model),
           input_in_words(simulation));
    if (simulation->model.network->model == GC_DELAYED_FIELD)
        gc_append(line, "; every delay %g", simulation->model.dynamics.delay);
    if (plan->leads > 0)
        gc_append(line, "; first from beside an equilibrium of the proof");
    if (plan->start)
        gc_append(line, "; the given start");
    else
        gc_append(line, "; random starts up to %g in size, seed %zu", plan->spread, plan->seed);
    gc_append(line, "; %zu steps%s; floating point, so no proof", simulation->steps,
              simulation->stiff ? ", stiff" : "");
    if (simulation->exhausted)
        gc_say(add(out, "limit"), "a run used up its steps; simulate --horizon goes further");
    if (simulation->model.stand_in)
        gc_say(add(out, "activation"), "%s", simulation->model.stand_in);
    state_equilibria(out, simulation);
    if (!isnan(slowest_rate(simulation)))
        gc_say(add(out, "decay"), "about e^(-%.3g t) from the slowest start%s",
               slowest_rate(simulation), discrete ? ", with t in steps" : "");
    if (simulation->twin_field.n > 0)
        gc_say(add(out, "both models"),
               "Wx + q of the static model stays within %.2g of the local-field state, whose size "
               "reaches %.3g",
               simulation->twin_gap, simulation->twin_size);
    if (is_checked(simulation))
        state_cross_check(out, simulation);
    if (simulation->beside_claim)
        gc_say(add(out, "cross-check"), "none, since the certificate is about another input; for a "
                                        "certificate, --input includes any biases");
    if (is_refutation(simulation))
        gc_say(add(out, "outlook"), "%s", outlook(simulation));
}

static json_t *real_or_null(double x)
{
    return isfinite(x) ? json_real(x) : json_null();
}

static json_t *equilibria_json(const struct gc_simulation *simulation)
{
    size_t n = simulation->model.dynamics.n;
    json_t *list = json_array();
    for (size_t e = 0; e < simulation->equilibrium_count; e++) {
        const struct gc_equilibrium *at = &simulation->equilibria[e];
        json_t *state = n <= MOST_JSON_ENTRIES ? json_array() : json_null();
        for (size_t i = 0; n <= MOST_JSON_ENTRIES && i < n; i++)
            json_array_append_new(state, real_or_null(at->x[i]));
        json_array_append_new(
            list, json_pack("{sIso}", "reached", (json_int_t)at->reached, "state", state));
    }
    return list;
}

json_t *gc_simulation_json(const struct gc_simulation *simulation)
{
    const struct gc_model_in_doubles *model = &simulation->model;
    json_t *starts = json_array();
    for (size_t k = 0; k < simulation->plan.starts; k++) {
        const struct gc_outcome_of_start *outcome = &simulation->outcome[k];
        json_t *place = outcome->fate == GC_SETTLED ? json_integer((json_int_t)outcome->equilibrium)
                                                    : json_null();
        json_array_append_new(starts, json_pack("{sssososo}", "fate", fate_names[outcome->fate],
                                                "time", real_or_null(outcome->end), "equilibrium",
                                                place, "decay_rate", real_or_null(outcome->rate)));
    }
    json_t *result = json_pack("{sssssosIsbsoso}", "behaviour", behaviour(simulation), "activation",
                               model->stand_in ? model->stand_in
                                               : gc_activation_names[model->network->activation],
                               "decay_rate", real_or_null(slowest_rate(simulation)), "steps",
                               (json_int_t)simulation->steps, "stiff", simulation->stiff, "starts",
                               starts, "equilibria", equilibria_json(simulation));
    if (is_checked(simulation))
        json_object_set_new(
            result, "cross_check",
            json_pack("{ss?sbsbsb}", "contradiction",
                      simulation->contradicted ? simulation->contradiction.text : NULL, "converged",
                      all_settled(simulation), "lyapunov_checked", simulation->saw_lyapunov,
                      "bound_checked", simulation->saw_envelope));
    /* A default input that nobody chose can show instability, but never the opposite. */
    if (is_refutation(simulation))
        json_object_set_new(result, "looks_stable",
                            !settled_at_one(simulation)                ? json_false()
                            : simulation->source == GC_INPUT_OF_OPTION ? json_true()
                                                                       : json_null());
    if (simulation->twin_field.n > 0)
        json_object_set_new(result, "both_models",
                            json_pack("{soso}", "gap", real_or_null(simulation->twin_gap), "size",
                                      real_or_null(simulation->twin_size)));
    return result;
}
