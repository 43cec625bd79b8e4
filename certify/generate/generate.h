/* Weight matrices made to order. Each function initialises W, unless it fails. */
#ifndef GC_GENERATE_H
#define GC_GENERATE_H

#include "certify/handle.h"
#include "formats/write/plot.h"

/* False, with the reason, if so many weights would be too many to read back. */
bool gc_generate_fits(double weights, struct gc_reason *why);

/* The expected number of neighbours of a neuron in a small-world network. */
double gc_small_world_degree(double n, double p);

/*
 * A ring of n >= 5 neurons, each joined to its four nearest, and a shortcut between each other
 * pair with probability p. Weights are symmetric, and uniform on the six-digit decimals in (0, 1).
 */
bool gc_generate_small_world(struct gc_matrix *W, size_t n, double p, uint64_t seed,
                             struct gc_reason *why);

/* Each weight is present with probability p > 0; the spectral radius is near `radius`. */
bool gc_generate_random(struct gc_matrix *W, size_t n, double p, double radius, uint64_t seed,
                        struct gc_reason *why);

enum gc_border { GC_BORDER_ZERO, GC_BORDER_PERIODIC, GC_BORDER_ZERO_FLUX };

/*
 * Cells are numbered row by row. The template's entry (a, b) from its centre is the effect on cell
 * (i, j) of cell (i + a, j + b).
 */
bool gc_generate_cellular(struct gc_matrix *W, const struct gc_matrix *template, size_t rows,
                          size_t columns, enum gc_border border, struct gc_reason *why);

/* W = [0, A; B, 0]. */
bool gc_generate_bam(struct gc_matrix *W, const struct gc_matrix *A, const struct gc_matrix *B,
                     struct gc_reason *why);

/* study.c: Li and Chen's study, of small-world networks on a grid of sizes and probabilities. */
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
