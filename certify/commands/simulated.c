/* A verdict together with a simulation. */
#include "certify/commands/command.h"

#include "solvers/random.h"

#include <stdlib.h>
#include <strings.h>

#define CONTRADICTS "the simulation contradicts the certificate: %s"

double *gc_read_state(const struct gc_call *call, const char *option, const char *argument,
                      const struct gc_network *network, struct gc_reason *why)
{
    GC_SCOPED(gc_vector) exact = {0};
    size_t n = network->W.rows;
    if (!gc_read_option_vector(&exact, option, argument, n, network, &call->options, why))
        return NULL;
    double *state = gc_vector_in_doubles(&exact, n);
    if (gc_distance(n, state, NULL) < 1e100)
        return state;
    gc_fail(why, "--%s must be below 1e100 in size", option);
    free(state);
    return NULL;
}

bool gc_read_input(double **out, const struct gc_call *call, size_t seed,
                   const struct gc_network *network, struct gc_reason *why)
{
    if (!call->options.input)
        return true;
    if (strcasecmp(call->options.input, "random") != 0) {
        *out = gc_read_state(call, "input", call->options.input, network, why);
        return *out != NULL;
    }
    struct gc_random random = {seed};
    *out = gc_reals(network->W.rows, 0);
    for (size_t i = 0; i < network->W.rows; i++)
        (*out)[i] = 2 * gc_random_uniform(&random) - 1;
    return true;
}

/* Weights that were only read have none. */
static bool has_verdict(const struct gammacert *handle)
{
    return handle->verdict != GC_ERROR;
}

int gc_simulated_exit_code(const struct gammacert *handle, const struct gc_simulation *simulation)
{
    if (simulation->contradicted) {
        fprintf(stderr, "CONTRADICTION: " CONTRADICTS "\n", simulation->contradiction.text);
        return gc_verdict_exit_code(GC_REJECTED);
    }
    if (has_verdict(handle))
        return gc_verdict_exit_code(handle->verdict);
    return simulation->fates[GC_BROKEN] ? gc_verdict_exit_code(GC_UNDECIDED) : 0;
}

static void print_json(const struct gc_call *call, const struct gammacert *handle,
                       const struct gc_simulation *simulation)
{
    const struct gc_network *network = &handle->certificate.network;
    json_t *result =
        has_verdict(handle)
            ? gc_result_json(handle, call->file, call->saved)
            : json_pack("{sssssIsoso}", "model", gc_model_names[network->model], "time",
                        gc_model_time(network->model), "neurons", (json_int_t)network->W.rows,
                        "read", gc_json_text(handle->description), "file",
                        gc_json_text(call->file));
    if (simulation->contradicted) { /* a pipeline that reads only the verdict must stop too */
        gc_json_set(result, "verdict", gc_verdict_name(GC_REJECTED));
        json_object_set_new(result, "conclusions", json_array());
        gc_json_set(result, "message", gc_words(CONTRADICTS, simulation->contradiction.text).text);
    }
    json_object_set_new(result, "simulation", gc_simulation_json(simulation));
    gc_json_print(stdout, result);
}

static void print_words(const struct gc_call *call, const struct gammacert *handle,
                        const struct gc_simulation *simulation)
{
    struct gc_summary summary;
    gc_simulation_summary(&summary, simulation);
    if (has_verdict(handle)) {
        gc_report(call, handle);
    } else {
        printf("%s: %s\n", summary.line[0].heading, summary.line[0].words.text);
        gc_print_line("read", "%s", handle->description);
    }
    for (size_t k = !has_verdict(handle); k < summary.count; k++)
        gc_print_line(summary.line[k].heading, "%s", summary.line[k].words.text);
}

int gc_report_simulation(const struct gc_call *call, const struct gammacert *handle,
                         const struct gc_simulation *simulation, bool silent)
{
    gc_end_work();
    if (!silent && call->json)
        print_json(call, handle, simulation);
    else if (!silent)
        print_words(call, handle, simulation);
    return gc_simulated_exit_code(handle, simulation);
}

bool gc_simulate_verdict(struct gc_simulation *simulation, const struct gc_call *call,
                         const struct gammacert *handle, const double *q, struct gc_reason *why)
{
    struct gc_search search = {0};
    if (!gc_simulation_init(simulation, &handle->certificate.network,
                            handle->verified ? &handle->certificate : NULL, why) ||
        !gc_request_search(&search, &call->options, why))
        return false;
    gc_simulation_set_input(simulation, q);
    simulation->plan.effort = search.effort;
    gc_simulate(simulation);
    gc_end_work();
    return true;
}
