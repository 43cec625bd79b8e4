#include "certify/commands/simulated.h"

#include "formats/real.h"

#include <math.h>
#include <string.h>

enum { START, STARTS, SPREAD, SEED, DELAY, HORIZON, SAMPLES, RTOL, ATOL, BOTH, CSV, PLOT };

static const struct gc_option options[] = {
    [START] = {"start", "VECTOR", "one start, in place of random ones"},
    [STARTS] = {"starts", "N",
                "how many random starts; default 8, and fewer where runs are costly"},
    [SPREAD] = {"spread", "S", "entries of random starts are up to S in size; default 2"},
    [SEED] = {"seed", "S", "of random starts and input; default 1"},
    [DELAY] = {"delay", "T", "of all delayed weights; default the slowest time constant"},
    [HORIZON] = {"horizon", "T", "run to this time or step; by default until the fate is clear"},
    [SAMPLES] = {"samples", "N", "record N even intervals up to the horizon, not the steps taken"},
    [RTOL] = {"rtol", "E", "the relative error of a step; default 1e-7"},
    [ATOL] = {"atol", "E", "the absolute error of a step; default 1e-9"},
    [BOTH] = {"both-models", NULL, "compare Wx + q of the static model with the local-field state"},
    [CSV] = {"csv", "FILE", "write the trajectories"},
    [PLOT] = {"plot", "FILE", "draw them, as SVG"},
    {0},
};

static bool read_start(double **start, const struct gc_call *call, const struct gc_network *network,
                       struct gc_reason *why)
{
    GC_SCOPED(gc_vector) exact = {0};
    size_t n = gc_state_length(network);
    if (!gc_read_option_vector(&exact, "start", call->own[START], n, network, &call->options,
                               why) ||
        !gc_option_in_doubles(start, "start", &exact, n, why))
        return false;
    for (size_t i = 0; network->model == GC_LOTKA_VOLTERRA && i < network->W.rows; i++) {
        if ((*start)[i] < 0)
            return gc_fail(why, "--start: populations cannot be negative");
    }
    return true;
}

static bool read_delay(struct gc_model_in_doubles *model, const char *text, struct gc_reason *why)
{
    GC_SCOPED(gc_number) delay = {0};
    if (!text)
        return true;
    if (model->network->model != GC_DELAYED_FIELD)
        return gc_fail(why, "--delay needs a network with --delayed weights");
    bool valid = !gc_number_parse(&delay, text, strlen(text));
    model->dynamics.delay = valid ? gc_number_to_double(&delay, 0) : -1;
    return (model->dynamics.delay >= 0 && model->dynamics.delay < GC_LARGEST_VALUE) ||
           gc_fail(why, "--delay must be a number from 0 to 1e100, not '%s'", text);
}

static bool read_plan(struct gc_simulation *simulation, double **start, const struct gc_call *call,
                      const struct gammacert *handle, struct gc_reason *why)
{
    struct gc_plan *plan = &simulation->plan;
    size_t n = simulation->model.dynamics.n, room = 250000000 / n; /* states in 2 GB */
    if (call->own[START] && (call->own[STARTS] || call->own[SPREAD]))
        return gc_fail(why, "--start excludes --starts and --spread");
    if (call->own[SAMPLES] && !call->own[HORIZON])
        return gc_fail(why, "--samples needs a --horizon");
    if (!gc_parse_whole(&plan->starts, "starts", call->own[STARTS], 1, fmin(room, 10000), why) ||
        !gc_parse_whole(&plan->samples, "samples", call->own[SAMPLES], 1, fmin(room, 1e6), why) ||
        !gc_parse_seed(&plan->seed, call->own[SEED], why) ||
        !gc_parse_positive(&plan->spread, "spread", call->own[SPREAD], why) ||
        !gc_parse_positive(&plan->horizon, "horizon", call->own[HORIZON], why) ||
        !gc_parse_positive(&plan->accuracy.relative, "rtol", call->own[RTOL], why) ||
        !gc_parse_positive(&plan->accuracy.absolute, "atol", call->own[ATOL], why) ||
        !read_delay(&simulation->model, call->own[DELAY], why) ||
        (call->own[START] && !read_start(start, call, simulation->model.network, why)))
        return false;
    plan->start = *start;
    if (call->own[START] || call->own[STARTS] || call->own[SPREAD])
        plan->leads = 0;
    plan->every_start = call->own[STARTS];
    plan->starts = *start ? 1 : plan->starts;
    if (plan->accuracy.relative < 1e-14 || plan->accuracy.relative > 1e-3)
        return gc_fail(why, "--rtol must be from 1e-14 to 1e-3");
    if (plan->spread > 1e90 || (plan->horizon > 0 && fabs(log10(plan->horizon)) > 100))
        return gc_fail(why, "--spread must be at most 1e90, and --horizon from 1e-100 to 1e100");
    if (simulation->model.dynamics.discrete && fmod(plan->horizon, fmax(plan->samples, 1)) != 0)
        return gc_fail(why, "in discrete time, --horizon is a whole number and a multiple of "
                            "--samples");
    GC_FREED double *q = NULL;
    if (!gc_read_constant_term(&q, call, plan->seed, handle, why))
        return false;
    gc_simulation_set_input(simulation, q, call->options.input);
    return !call->own[BOTH] || gc_twin_applies(simulation, why);
}

static bool perform(struct gc_simulation *simulation, const struct gc_call *call,
                    struct gc_reason *why)
{
    struct gc_output csv = {0};
    if (call->own[CSV] && !gc_output_open(&csv, call->own[CSV], why))
        return false;
    simulation->plan.csv = csv.file;
    simulation->plan.effort.progress = call->options.progress;
    gc_simulate(simulation);
    bool ok = !call->own[BOTH] || gc_simulate_twin(simulation, why);
    gc_end_work();
    if (ok && call->own[PLOT]) {
        GC_SCOPED(gc_figure) figure = gc_simulation_figure(simulation);
        ok = gc_figure_save(&figure, call->own[PLOT], why);
    }
    return csv.file ? gc_output_close(&csv, ok, why) : ok;
}

static bool load(struct gammacert *handle, const struct gc_call *call, bool certificate)
{
    if (!gc_may_write_both(call, call->own[CSV], call->own[PLOT], &handle->why))
        return false;
    if (!certificate)
        return gc_start_timer(call, 0, &handle->why) &&
               gammacert_read_weights(handle, call->file, &call->options);
    if (call->groups_used & GC_NETWORK_OPTIONS)
        return gc_fail(
            &handle->why,
            "a certificate describes its own network; to simulate another, give its weights");
    gc_load_verified(handle, call);
    return gc_is_settled(handle->verdict);
}

static int run(struct gc_call *call)
{
    GC_SCOPED(gammacert) handle = {0};
    GC_SCOPED(gc_simulation) simulation = {0};
    struct gc_reason why;
    GC_FREED double *start = NULL;
    bool certificate = gc_is_own_file(call->file, "certificate");
    if (!load(&handle, call, certificate))
        return gc_report(call, &handle);
    if (!gc_simulation_init(&simulation, &handle.certificate.network,
                            certificate ? &handle.certificate : NULL, &why) ||
        !read_plan(&simulation, &start, call, &handle, &why) || !perform(&simulation, call, &why))
        return gc_report_error(call, why.text);
    bool taken = gc_is_standard_output(call->own[CSV]) || gc_is_standard_output(call->own[PLOT]);
    return gc_report_simulation(call, &handle, &simulation, taken);
}

const struct gc_command gc_simulate_command = {
    "simulate",
    "WEIGHTS|CERT",
    "follow trajectories, and cross-check a certificate against them",
    "Integrates a network from several starts, and reports equilibria, decay, oscillation or\n"
    "divergence. This is evidence in floating point, and never a proof. A certificate is verified\n"
    "first and sets the exit code, but a trajectory that contradicts it exits 4.\n",
    "  gammacert simulate weights.csv --activation tanh --plot run.svg --csv run.csv\n"
    "  gammacert simulate weights.csv --input 0.5,0,0 --start 1 --horizon 50 --samples 500 --csv "
    "-\n"
    "  gammacert simulate net.cert --input random --json\n",
    1,
    1,
    GC_INPUT_OPTION | GC_NETWORK_OPTIONS | GC_LIMIT_OPTIONS | GC_JSON_OPTION,
    options,
    run,
};
