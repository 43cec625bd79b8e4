#include "certify/generate/generate.h"

#include "certify/simulate/simulate.h"
#include "solvers/linalg/spectrum.h"

#include <stdlib.h>

double gc_study_formula(double n, double p)
{
    return gc_small_world_degree(n, p) / 2;
}

const struct gc_sample *gc_study_cell(const struct gc_study *study, size_t size, size_t chance)
{
    return study->sample + (size * study->chances + chance) * study->samples;
}

size_t gc_study_count(const struct gc_study *study, size_t size, size_t chance,
                      enum gc_verdict verdict)
{
    size_t count = 0;
    for (size_t k = 0; k < study->samples; k++)
        count += gc_study_cell(study, size, chance)[k].verdict == verdict;
    return count;
}

static bool examine(struct gc_sample *out, size_t n, double p, size_t seed,
                    const struct gammacert_options *options, struct gc_reason *why)
{
    GC_SCOPED(gammacert) handle = {0};
    struct gc_certificate *certificate = &handle.certificate;
    GC_SCOPED(gc_search) search = {.unexplained = true};
    struct gc_sparse W;
    if (!gc_generate_small_world(&certificate->network.W, n, p, seed, why) ||
        !gc_describe_network(&certificate->network, options, why) ||
        !gc_request_claim(&handle, options, why) || !gc_request_search(&search, options, why))
        return false;
    gc_matrix_in_doubles(&W, &certificate->network.W);
    *out = (struct gc_sample){gc_top_eigenvalue(&W), gc_prove(&search, certificate)};
    free(W.value);
    return out->verdict != GC_ERROR || gc_fail(why, "%s", search.why.text);
}

static void locate(double *n, double *p, const struct gc_study *study, size_t k)
{
    *n = study->n[k / study->samples / study->chances];
    *p = study->p[k / study->samples % study->chances];
}

bool gc_study_run(struct gc_study *study, const struct gammacert_options *options,
                  struct gc_reason *why)
{
    size_t total = study->sizes * study->chances * study->samples;
    struct gc_effort effort = {.progress = options->progress};
    struct gammacert_options quiet = *options;
    double n, p;
    quiet.progress = NULL;
    locate(&n, &p, study, total - 1);
    if (total > 10000000)
        return gc_fail(why, "%zu networks are past the limit of 10000000", total);
    bool ok = gc_generate_fits(n * gc_small_world_degree(n, p), why);
    study->sample = gc_allocate(total, sizeof *study->sample);
    for (size_t k = 0; ok && k < total; k++) {
        locate(&n, &p, study, k);
        gc_effort_report(&effort, "network %zu of %zu", k + 1, total);
        ok = examine(&study->sample[k], (size_t)n, p, study->seed + k, &quiet, why);
    }
    return ok;
}

void gc_study_write(FILE *csv, const struct gc_study *study)
{
    fputs("neurons,p,seed,largest_eigenvalue,formula,verdict\n", csv);
    for (size_t k = 0; k < study->sizes * study->chances * study->samples; k++) {
        double n, p;
        locate(&n, &p, study, k);
        fprintf(csv, "%.0f,%.15g,%zu,%.7g,%.7g,%s\n", n, p, study->seed + k,
                study->sample[k].eigenvalue, gc_study_formula(n, p),
                gc_verdict_name(study->sample[k].verdict));
    }
}
