#include "solvers/flow/history.h"

#include "solvers/effort.h"

#include <math.h>
#include <stdlib.h>

struct gc_moment *gc_history_add(struct gc_history *history, double t, double oldest)
{
    while (history->first + 1 < history->count && history->at[history->first + 1].t <= oldest)
        free(history->at[history->first++].x);
    if (history->count == history->capacity) {
        size_t kept = history->count - history->first, capacity = 2 * kept + 1;
        struct gc_moment *at = gc_workspace(capacity, sizeof *at);
        for (size_t k = 0; k < kept; k++)
            at[k] = history->at[history->first + k];
        free(history->at);
        history->at = at;
        history->first = 0;
        history->count = kept;
        history->capacity = capacity;
    }
    double *x = gc_reals(2 * history->n, 0);
    history->at[history->count] = (struct gc_moment){t, x, x + history->n};
    return &history->at[history->count++];
}

void gc_history_at(double *out, const struct gc_history *history, double t)
{
    size_t low = history->first, high = history->count - 1;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (history->at[middle].t <= t)
            low = middle;
        else
            high = middle;
    }
    const struct gc_moment *a = &history->at[low], *b = &history->at[high];
    double h = b->t - a->t, s = h > 0 ? fmin(fmax((t - a->t) / h, 0), 1) : 0, r = 1 - s;
    for (size_t i = 0; i < history->n; i++)
        out[i] = r * r * ((1 + 2 * s) * a->x[i] + s * h * a->velocity[i]) +
                 s * s * ((1 + 2 * r) * b->x[i] - r * h * b->velocity[i]);
}

void gc_history_clear(struct gc_history *history)
{
    for (size_t k = history->first; k < history->count; k++)
        free(history->at[k].x);
    free(history->at);
}
