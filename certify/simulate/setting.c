/* What is simulated: the defaults, the input, the starts, and what the certificate concludes. */
#include "certify/simulate/simulate.h"

#include "certify/search/instability/instability.h"
#include "formats/real.h"
#include "verify/claim_decision.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define NUDGE 1e-3     /* of a start off an unstable equilibrium */
#define WAY_ACROSS 0.1 /* of a start off a stable one, as a share of the way to another */
#define FINEST_ACCURACY 1e-11
enum { MOST_LEADS = 2 };

bool gc_can_simulate(struct gc_reason *why)
{
    return gc_ode_available ||
           gc_fail(why, "this build has no simulator; install SUNDIALS "
                        "(libsundials-dev) and configure with -DGAMMACERT_SIMULATOR=ON");
}

/* f = g(Df + y) says that f is an equilibrium of the static network with the weights D. */
static bool loop_is_determined(const struct gc_network *network, struct gc_reason *why)
{
    struct gc_certificate loop = {*network}; /* borrowed */
    GC_SCOPED(gc_search) search = {.unexplained = true};
    loop.network.model = GC_STATIC;
    loop.network.parts = (struct gc_parts){0};
    loop.claim.condition = gc_condition_find(NULL, &loop.network, why);
    if (!gc_request_search(&search, &(struct gammacert_options){0}, why))
        return false;
    bool proved = loop.claim.condition && gc_prove(&search, &loop) == GC_PROVED;
    gc_proof_clear(&loop.proof);
    return proved || gc_fail(why, "the feedthrough D may leave f undetermined: no diagonal Γ shows "
                                  "that f = g(Cx + Df + q) has exactly one solution");
}

static void take_input(struct gc_simulation *simulation, const struct gc_vector *q,
                       enum gc_input_source source)
{
    struct gc_dynamics *dynamics = &simulation->model.dynamics;
    free(dynamics->input);
    dynamics->input = gc_vector_in_doubles(q, dynamics->inputs);
    simulation->source = source;
}

static double *add_lead(struct gc_simulation *simulation)
{
    size_t n = simulation->model.dynamics.n;
    if (!simulation->leads)
        simulation->leads = gc_reals(MOST_LEADS * n, 0);
    return simulation->leads + n * simulation->plan.leads++;
}

static void take_failure(struct gc_simulation *simulation)
{
    GC_SCOPED(gc_vector) input = {0}, start = {0};
    size_t n = simulation->model.dynamics.n;
    if (!gc_failing_input(&input, &start, simulation->certificate))
        return;
    take_input(simulation, &input, GC_INPUT_OF_FAILURE);
    GC_FREED double *x = gc_vector_in_doubles(&start, n);
    memcpy(add_lead(simulation), x, n * sizeof *x);
    /* Silenced neurons make the state long, and its errors must not hide the others' motion. */
    double *relative = &simulation->plan.accuracy.relative;
    *relative = fmax(*relative / fmax(gc_distance(n, x, NULL), 1), FINEST_ACCURACY);
}

static double number_or_infinity(const json_t *value)
{
    return json_is_number(value) ? json_number_value(value) : INFINITY;
}

/* Those that floating point can hold. */
static void take_enclosures(struct gc_simulation *simulation)
{
    size_t n = simulation->model.dynamics.n;
    json_t *list = gc_equilibria_json(simulation->certificate);
    simulation->enclosed = gc_allocate(json_array_size(list), sizeof *simulation->enclosed);
    for (size_t e = 0; e < json_array_size(list); e++) {
        const json_t *item = json_array_get(list, e), *state = json_object_get(item, "state");
        struct gc_enclosed *box = &simulation->enclosed[simulation->enclosed_count];
        *box = (struct gc_enclosed){
            gc_reals(n, 0), number_or_infinity(json_object_get(item, "radius")),
            strcmp(json_string_value(json_object_get(item, "stability")), "stable") == 0};
        for (size_t i = 0; i < n; i++)
            box->centre[i] = number_or_infinity(json_array_get(state, i));
        if (!(gc_distance(n, box->centre, NULL) + box->radius < GC_LARGEST_VALUE)) {
            free(box->centre);
            continue;
        }
        simulation->enclosed_count++;
        if (box->stable || simulation->plan.leads == MOST_LEADS)
            continue;
        double *lead = add_lead(simulation);
        for (size_t i = 0; i < n; i++)
            lead[i] = box->centre[i] + NUDGE * gc_scatter(i);
    }
    json_decref(list);
}

/* Random starts can all miss one of two attractors. */
static void lead_to_both(struct gc_simulation *simulation)
{
    const struct gc_enclosed *box = simulation->enclosed;
    for (size_t e = 0; e < MOST_LEADS; e++) {
        double *lead = add_lead(simulation);
        for (size_t i = 0; i < simulation->model.dynamics.n; i++)
            lead[i] = box[e].centre[i] + WAY_ACROSS * (box[1 - e].centre[i] - box[e].centre[i]);
    }
}

static void take_conclusions(struct gc_simulation *simulation)
{
    const struct gc_certificate *certificate = simulation->certificate;
    const struct gc_claim *claim = &certificate->claim;
    simulation->tags = gc_tags_closure(gc_goal_of(certificate).tags);
    simulation->plan.patient =
        simulation->tags & (GC_BIT(GC_CONVERGENT) | GC_BIT(GC_POSITIVE_ATTRACTOR));
    simulation->rate = gc_rate(claim)->n ? gc_number_to_double(gc_rate(claim)->at, 0) : 0;
    const struct gc_number *K = gc_numbers(&claim->parts, "constant")->at;
    simulation->constant = K ? gc_number_to_double(K, 0) : 0;
    gc_lyapunov_init(&simulation->lyapunov, certificate, &simulation->model.dynamics);
}

static void take_certificate(struct gc_simulation *simulation)
{
    const struct gc_claim *claim = &simulation->certificate->claim;
    if (gc_input(claim)->n > 0)
        take_input(simulation, gc_input(claim), GC_INPUT_OF_CLAIM);
    take_failure(simulation);
    take_enclosures(simulation);
    if (simulation->plan.leads == 0 && simulation->enclosed_count > 1)
        lead_to_both(simulation);
    if (claim->outcome == GC_HOLDS || claim->outcome == GC_GAMMA_HOLDS)
        take_conclusions(simulation);
}

bool gc_simulation_init(struct gc_simulation *simulation, const struct gc_network *network,
                        const struct gc_certificate *certificate, struct gc_reason *why)
{
    size_t work = network->W.nonzeros + 20 * gc_state_length(network);
    for (size_t p = 0; p < network->parts.n; p++)
        work += network->parts.at[p].matrix.nonzeros;
    size_t starts = work < 50000 ? 8 : work < 2000000 ? 4 : 2;
    *simulation = (struct gc_simulation){
        .plan = {.starts = starts, .seed = GC_DEFAULT_SEED, .spread = 2, .accuracy = {1e-7, 1e-9}},
        .certificate = certificate,
    };
    struct gc_dynamics *dynamics = &simulation->model.dynamics;
    if (!gc_can_simulate(why) ||
        !gc_model_init(&simulation->model, network,
                       certificate && certificate->claim.condition->build == gc_build_beta, why))
        return false;
    if (certificate)
        take_certificate(simulation);
    /* Instability is proved with every delay 0. */
    if (network->model == GC_DELAYED_FIELD && !(certificate && gc_instability(certificate)))
        dynamics->delay = simulation->model.slowest;
    if (!(gc_distance(dynamics->inputs, dynamics->input, NULL) < GC_LARGEST_VALUE))
        return gc_fail(why, "floating point needs an input below 1e100");
    /* A proof of stability shows that f is determined. */
    return !gc_has_feedthrough(network) || simulation->tags || loop_is_determined(network, why);
}

static void forget_enclosures(struct gc_simulation *simulation)
{
    while (simulation->enclosed_count > 0)
        free(simulation->enclosed[--simulation->enclosed_count].centre);
}

void gc_simulation_set_input(struct gc_simulation *simulation, const double *q, bool chosen)
{
    struct gc_dynamics *dynamics = &simulation->model.dynamics;
    bool of_certificate = simulation->source != GC_INPUT_BY_DEFAULT;
    if (!q ||
        (of_certificate && (!chosen || gc_distance(dynamics->inputs, q, dynamics->input) == 0)))
        return;
    if (simulation->source == GC_INPUT_OF_CLAIM) { /* which says nothing about another */
        simulation->beside_claim = true;
        simulation->tags = 0;
        simulation->plan.patient = false;
        forget_enclosures(simulation);
    }
    memcpy(dynamics->input, q, dynamics->inputs * sizeof *q);
    simulation->source = chosen ? GC_INPUT_OF_OPTION : GC_INPUT_OF_BIASES;
    simulation->plan.leads = 0;
}

void gc_simulation_clear(struct gc_simulation *simulation)
{
    gc_simulation_forget_runs(simulation);
    forget_enclosures(simulation);
    free(simulation->enclosed);
    free(simulation->leads);
    gc_points_clear(&simulation->twin_static);
    gc_points_clear(&simulation->twin_field);
    gc_lyapunov_clear(&simulation->lyapunov);
    gc_model_clear(&simulation->model);
}
