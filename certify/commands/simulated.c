/* A verdict together with a simulation. */
#include "certify/commands/simulated.h"

#include "certify/input.h"
#include "formats/real.h"
#include "solvers/random.h"

#include <strings.h>

#define CONTRADICTS "the simulation contradicts the certificate: %s"

bool gc_option_in_doubles(double **out, const char *option, const struct gc_vector *exact, size_t n,
                          struct gc_reason *why)
{
    *out = gc_vector_in_doubles(exact, n);
    return gc_distance(n, *out, NULL) < GC_LARGEST_VALUE ||
           gc_fail(why, "--%s must be below 1e100 in size", option);
}

bool gc_read_constant_term(double **out, const struct gc_call *call, size_t seed,
                           const struct gammacert *handle, struct gc_reason *why)
{
    struct gammacert_options options = call->options;
    struct gc_random random = {seed};
    GC_SCOPED(gc_parts) parts = {0};
    GC_SCOPED(gc_vector) drawn = {0};
    if (!options.input && !handle->layer.name)
        return true;
    options.input = options.input ? options.input : "0";
    for (size_t i = 0; strcasecmp(options.input, "random") == 0 && i < gc_own_input_length(handle);
         i++) {
        GC_SCOPED(gc_number) entry = gc_number_of_double(2 * gc_random_uniform(&random) - 1);
        gc_vector_push(&drawn, &entry);
    }
    struct gc_vector *q = gc_part_numbers(&parts, "input");
    return (drawn.n > 0 ? gc_constant_term(q, handle, &drawn, why)
                        : gc_request_input(&parts, handle, &options, why)) &&
           gc_option_in_doubles(out, "input", q, gc_input_length(&handle->certificate.network),
                                why);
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
    gc_simulation_set_input(simulation, q, call->options.input);
    simulation->plan.effort = search.effort;
    gc_simulate(simulation);
    gc_end_work();
    return true;
}
