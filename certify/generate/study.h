/* Li and Chen's study: small-world networks on a grid of sizes and probabilities. */
#ifndef GC_STUDY_H
#define GC_STUDY_H

#include "certify/handle.h"
#include "formats/write/plot.h"

enum { GC_MAX_GRID = 200 };

struct gc_sample {
    double eigenvalue; /* the largest, in floating point */
    enum gc_verdict verdict;
};

struct gc_study {
    size_t sizes, chances, samples, seed;
    double n[GC_MAX_GRID], p[GC_MAX_GRID]; /* ascending */
    double leak;
    struct gc_sample *sample; /* by size, chance and repetition; number k has the seed `seed + k` */
};

/* Their formula for the expected largest eigenvalue, which is really a lower bound. */
double gc_study_formula(double n, double p);
const struct gc_sample *gc_study_cell(const struct gc_study *study, size_t size, size_t chance);
size_t gc_study_count(const struct gc_study *study, size_t size, size_t chance,
                      enum gc_verdict verdict);

/* Fills study->sample, which the caller frees. The options give the exact leak and the effort. */
bool gc_study_run(struct gc_study *study, const struct gammacert_options *options,
                  struct gc_reason *why);
void gc_study_write(FILE *csv, const struct gc_study *study);

/* study_plots.c */
struct gc_figure gc_study_figure(const struct gc_study *study);

#endif
