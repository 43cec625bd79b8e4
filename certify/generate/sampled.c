/* Random networks. The order in which numbers are drawn is part of what a seed means. */
#include "certify/generate/generate.h"

#include "formats/read/reading.h"
#include "formats/real.h"
#include "solvers/random.h"

#include <math.h>

bool gc_generate_fits(double weights, struct gc_reason *why)
{
    return weights <= GC_MAX_ENTRIES ||
           gc_fail(why, "about %.3g weights are past the limit of %d", weights, GC_MAX_ENTRIES);
}

static struct gc_number draw_weight(struct gc_random *random)
{
    return gc_number_of(false, 1 + gc_random_bits(random) % 999999, -6, -6);
}

static void join(struct gc_entries *entries, size_t i, size_t j, struct gc_random *random)
{
    struct gc_number weight = draw_weight(random), mirror = weight;
    gc_entries_add(entries, i, j, &weight);
    gc_entries_add(entries, j, i, &mirror);
}

double gc_small_world_degree(double n, double p)
{
    return 4 + (n - 5) * p;
}

bool gc_generate_small_world(struct gc_matrix *W, size_t n, double p, uint64_t seed,
                             struct gc_reason *why)
{
    if (!gc_generate_fits(n * gc_small_world_degree(n, p), why))
        return false;
    struct gc_random random = {seed};
    struct gc_entries entries = {0};
    struct gc_trials trials;
    gc_trials_init(&trials, p);
    uint64_t skip = gc_trials_skip(&trials, &random);
    for (size_t i = 0; i < n; i++) {
        join(&entries, i, (i + 1) % n, &random);
        join(&entries, i, (i + 2) % n, &random);
        size_t j = i + 3, end = i < 2 ? n - 2 + i : n; /* the later neurons not on i's ring */
        for (; p > 0 && j + skip < end; skip = gc_trials_skip(&trials, &random)) {
            j += skip;
            join(&entries, i, j++, &random);
        }
        skip -= j < end ? end - j : 0;
    }
    gc_entries_finish(W, &entries, n, n);
    return true;
}

/* Uniform weights on (-b, b) have the spectral radius b sqrt(np/3), as np grows. */
bool gc_generate_random(struct gc_matrix *W, size_t n, double p, double radius, uint64_t seed,
                        struct gc_reason *why)
{
    if (!gc_generate_fits(p * n * n, why))
        return false;
    struct gc_random random = {seed};
    struct gc_trials trials;
    GC_SCOPED(gc_number) bound = gc_number_of_double(sqrt(3 / fmax(n * p, 1)));
    struct gc_number factor = gc_number_of_double(radius);
    gc_number_multiply(&bound, &bound, &factor);
    gc_number_round(&bound, &bound, 3, GC_ROUND_NEAREST);
    gc_trials_init(&trials, p);
    gc_matrix_init(W, n);
    uint64_t j = gc_trials_skip(&trials, &random);
    for (size_t i = 0; i < n; i++, j -= n) {
        for (; j < n; j += 1 + gc_trials_skip(&trials, &random)) {
            GC_SCOPED(gc_number) weight = draw_weight(&random);
            if (gc_random_bits(&random) >> 63)
                gc_number_negate(&weight);
            gc_number_multiply(&weight, &weight, &bound);
            gc_matrix_push(W, j, &weight);
        }
        gc_matrix_end_row(W);
    }
    return true;
}
