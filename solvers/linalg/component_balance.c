#include "solvers/linalg/component_balance.h"

#include "solvers/linalg/balance.h"

#include <math.h>

struct gc_sparse gc_sparse_principal(const struct gc_sparse *A, const uint32_t *row, size_t count,
                                     uint32_t *place)
{
    struct gc_sparse out;
    size_t entries = 0;
    for (size_t p = 0; p < count; p++) {
        place[row[p]] = (uint32_t)p + 1;
        entries += A->start[row[p] + 1] - A->start[row[p]];
    }
    gc_sparse_init(&out, count, entries);
    for (size_t p = 0, end = 0; p < count; out.start[++p] = end) {
        for (size_t k = A->start[row[p]]; k < A->start[row[p] + 1]; k++) {
            if (place[A->index[k]]) {
                out.index[end] = place[A->index[k]] - 1;
                out.value[end++] = A->value[k];
            }
        }
    }
    for (size_t p = 0; p < count; p++)
        place[row[p]] = 0;
    return out;
}

/* The balance of the logarithms brings the entries within the range of doubles, for Osborne's. */
double gc_balance_component(double *units, struct gc_sparse *logs)
{
    size_t n = logs->n;
    GC_FREED double *x = gc_reals(n, 0), *g = gc_reals(n, 1);
    double largest = -INFINITY;
    if (n > 1)
        gc_balance_logs(x, logs);
    for (size_t i = 0; i < n; i++) {
        for (size_t k = logs->start[i]; k < logs->start[i + 1]; k++) {
            logs->value[k] += x[i] - x[logs->index[k]];
            largest = logs->value[k] > largest ? logs->value[k] : largest;
        }
    }
    for (size_t k = 0; k < logs->start[n]; k++)
        logs->value[k] = exp2(logs->value[k] - largest);
    if (n > 1)
        gc_balance(g, logs);
    for (size_t i = 0; i < n; i++)
        units[i] = -x[i] - log2(g[i]) / 2;
    return largest;
}
