#include "certify/commands/command.h"

#include "certify/generate/generate.h"

#include <stdlib.h>
#include <string.h>

enum { NEURONS, P, SAMPLES, LEAK, SEED, CSV, PLOT };

static const struct gc_option options[] = {
    [NEURONS] = {"neurons", "LIST", "sizes, separated by commas; default 14 from 5 to 100"},
    [P] = {"p", "LIST", "probabilities of a shortcut; default 18 from 0 to 1"},
    [SAMPLES] = {"samples", "K", "networks for each size and probability; default 20"},
    [LEAK] = {"leak", "A", "the leak of every neuron; default 5"},
    [SEED] = {"seed", "S", "the seed of the first network; the others count up; default 1"},
    [CSV] = {"csv", "FILE", "write a row for each network"},
    [PLOT] = {"plot", "FILE", "draw the figures, as SVG"},
    {0},
};

static bool read_list(double *values, size_t *count, const struct gc_call *call, int option,
                      struct gc_reason *why)
{
    static const char *const defaults[] = {
        [NEURONS] = "5,10,12,15,20,25,30,40,50,60,70,80,90,100",
        [P] = "0,0.01,0.02,0.03,0.04,0.05,0.06,0.08,0.1,0.13,0.16,0.2,0.25,0.3,0.4,0.6,0.8,1"};
    const char *name = options[option].name;
    GC_FREED char *copy = gc_copy_text(call->own[option] ? call->own[option] : defaults[option]);
    for (char *rest = copy; rest; ++*count) {
        char *word = strsep(&rest, ",");
        size_t n = 0;
        word += strspn(word, " ");
        if (option == P ? !gc_parse_probability(&values[*count], name, word, why)
                        : !gc_parse_whole(&n, name, word, 5, GC_MAX_NEURONS, why))
            return false;
        if (option == NEURONS)
            values[*count] = (double)n;
        if ((*count > 0 && values[*count] <= values[*count - 1]) ||
            (rest && *count + 1 == GC_MAX_GRID))
            return gc_fail(why, "--%s takes up to %d values, in ascending order", name,
                           GC_MAX_GRID);
    }
    return true;
}

static bool read_study(struct gc_study *study, struct gc_call *call, struct gc_reason *why)
{
    static const char *const kinds[] = {"small-world", NULL};
    call->options.activation = "tanh";
    call->options.leak = call->own[LEAK] ? call->own[LEAK] : "5";
    study->samples = 20;
    return gc_choose(kinds, call->operands[0], "kind of network", why) == 0 &&
           read_list(study->n, &study->sizes, call, NEURONS, why) &&
           read_list(study->p, &study->chances, call, P, why) &&
           gc_parse_whole(&study->samples, "samples", call->own[SAMPLES], 1, 1000000, why) &&
           gc_parse_positive(&study->leak, "leak", call->options.leak, why) &&
           gc_parse_seed(&study->seed, call->own[SEED], why) &&
           gc_may_write_both(call, call->own[CSV], call->own[PLOT], why);
}

static bool perform(struct gc_study *study, const struct gc_call *call, struct gc_reason *why)
{
    struct gc_output csv = {0};
    if (call->own[CSV] && !gc_output_open(&csv, call->own[CSV], why))
        return false;
    bool ok = gc_study_run(study, &call->options, why);
    gc_end_work();
    if (ok && csv.file)
        gc_study_write(csv.file, study);
    if (ok && call->own[PLOT]) {
        GC_SCOPED(gc_figure) figure = gc_study_figure(study);
        ok = gc_figure_save(&figure, call->own[PLOT], why);
    }
    return csv.file ? gc_output_close(&csv, ok, why) : ok;
}

/* Returns how many networks are undecided. */
static size_t summarise(FILE *file, const struct gc_study *study)
{
    size_t total = 0, proved = 0, refuted = 0, near = 0, near_refuted = 0;
    for (size_t size = 0; size < study->sizes; size++) {
        for (size_t chance = 0; chance < study->chances; chance++) {
            double share = gc_study_formula(study->n[size], study->p[chance]) / study->leak;
            size_t failures = gc_study_count(study, size, chance, GC_REFUTED);
            bool at_edge = share >= 0.95 && share < 1;
            total += study->samples;
            proved += gc_study_count(study, size, chance, GC_PROVED);
            refuted += failures;
            near += at_edge * study->samples;
            near_refuted += at_edge * failures;
        }
    }
    fprintf(file,
            "P1 at leak %g, in continuous time, on %zu networks: %zu proved, %zu refuted, %zu "
            "undecided\n",
            study->leak, total, proved, refuted, total - proved - refuted);
    if (near > 0)
        fprintf(file,
                "The formula calls %zu of them stable by at most 5%%; %zu of those are refuted\n",
                near, near_refuted);
    return total - proved - refuted;
}

static int run(struct gc_call *call)
{
    struct gc_study study = {0};
    struct gc_reason why;
    bool taken = gc_is_standard_output(call->own[CSV]) || gc_is_standard_output(call->own[PLOT]);
    int exit_code = EXIT_SUCCESS;
    if (!read_study(&study, call, &why) || !perform(&study, call, &why))
        exit_code = gc_report_error(call, why.text);
    else if (summarise(taken ? stderr : stdout, &study) > 0)
        exit_code = gc_verdict_exit_code(GC_UNDECIDED);
    free(study.sample);
    return exit_code;
}

const struct gc_command gc_sweep_command = {
    "sweep",
    "small-world",
    "repeat Li and Chen's study, with every network proved or refuted",
    "Generates small-world networks of several sizes N and probabilities p, estimates the largest\n"
    "eigenvalue of each, and proves or refutes P1 for it exactly, with tanh and the given leak.\n",
    "  gammacert sweep small-world --csv study.csv --plot study.svg\n"
    "  gammacert sweep small-world --neurons 100,1000 --p 0.001,0.01 --samples 5 --csv -\n",
    1,
    1,
    0,
    options,
    run,
};
