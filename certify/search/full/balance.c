/*
 * Units for the signals of a Lur'e system. Its states and neurons are the nodes of a graph, whose
 * edges hold the gains between them. Each strongly connected part is balanced, and the gains from
 * one part into another are made negligible.
 */
#include "certify/search/full/scaled_form.h"

#include "formats/real.h"
#include "solvers/linalg/balance.h"
#include "solvers/linalg/graph.h"

#include <math.h>

enum { NEGLIGIBLE_BITS = 20 };

/* log2 of the rate of state i: of its leak, or of its fastest loop with one other state. */
static double log_rate(const struct gc_lure *system, size_t i)
{
    const struct gc_matrix *A = &system->A;
    GC_SCOPED(gc_number) leak = {0};
    gc_number_difference(&leak, gc_matrix_entry(A, i, i), system->discrete ? &gc_one : &gc_zero);
    double rate = gc_number_sign(&leak) ? gc_real_log2(&leak) : -INFINITY;
    for (size_t k = A->start[i]; k < A->start[i + 1]; k++) {
        const struct gc_number *back = gc_matrix_entry(A, A->index[k], i);
        if (A->index[k] != i && gc_number_sign(back))
            rate = fmax(rate, (gc_real_log2(&A->value[k]) + gc_real_log2(back)) / 2);
    }
    return isfinite(rate) ? rate : 0;
}

/* Appends row i of M to row `node`, from column `first` on and without the diagonal. */
static void append_row(struct gc_sparse *logs, size_t node, const struct gc_matrix *M, size_t i,
                       size_t first, double log_factor)
{
    size_t *end = &logs->start[node + 1];
    for (size_t k = M->start[i]; k < M->start[i + 1]; k++) {
        if (first + M->index[k] == node)
            continue;
        logs->index[*end] = (uint32_t)(first + M->index[k]);
        logs->value[(*end)++] = gc_real_log2(&M->value[k]) + log_factor;
    }
}

static struct gc_sparse log_gains(const struct gc_lure *s)
{
    size_t n = s->A.rows;
    struct gc_sparse logs;
    gc_sparse_init(&logs, n + s->C.rows,
                   s->A.nonzeros + s->B.nonzeros + s->C.nonzeros + s->D.nonzeros);
    for (size_t node = 0; node < logs.n; node++) {
        bool state = node < n;
        size_t i = state ? node : node - n;
        double factor = state ? -log_rate(s, i) : gc_real_log2(gc_vector_entry(&s->high, i));
        logs.start[node + 1] = logs.start[node];
        append_row(&logs, node, state ? &s->A : &s->C, i, 0, factor);
        append_row(&logs, node, state ? &s->B : &s->D, i, n, factor);
    }
    return logs;
}

/* place[j] is the position of node j in its part, from 1, and 0 outside this part. */
static void balance_part(double *units, const struct gc_sparse *logs, const uint32_t *member,
                         size_t count, const uint32_t *place)
{
    size_t entries = 0;
    for (size_t p = 0; p < count; p++)
        entries += logs->start[member[p] + 1] - logs->start[member[p]];
    GC_SCOPED(gc_sparse) part = {0};
    GC_FREED double *x = gc_reals(count, 0), *g = gc_reals(count, 1);
    gc_sparse_init(&part, count, entries);
    for (size_t p = 0, end = 0; p < count; part.start[++p] = end) {
        for (size_t k = logs->start[member[p]]; k < logs->start[member[p] + 1]; k++) {
            if (place[logs->index[k]]) {
                part.index[end] = place[logs->index[k]] - 1;
                part.value[end++] = logs->value[k];
            }
        }
    }
    gc_balance_logs(x, &part);
    for (size_t p = 0; p < count; p++) {
        for (size_t k = part.start[p]; k < part.start[p + 1]; k++)
            part.value[k] = exp2(part.value[k] + x[p] - x[part.index[k]]);
    }
    gc_balance(g, &part);
    for (size_t p = 0; p < count; p++)
        units[member[p]] = -x[p] - log2(g[p]) / 2;
}

/* Gives the part units so large that what it gets from earlier parts is negligible. */
static void lift_part(double *units, const struct gc_sparse *logs, const uint32_t *member,
                      size_t count, const uint32_t *place)
{
    double largest = -INFINITY;
    for (size_t p = 0; p < count; p++) {
        for (size_t k = logs->start[member[p]]; k < logs->start[member[p] + 1]; k++) {
            if (!place[logs->index[k]])
                largest = fmax(largest, logs->value[k] + units[logs->index[k]] - units[member[p]]);
        }
    }
    for (size_t p = 0; p < count && isfinite(largest); p++)
        units[member[p]] += largest + NEGLIGIBLE_BITS;
}

double *gc_system_units(const struct gc_lure *system)
{
    GC_SCOPED(gc_sparse) logs = log_gains(system);
    GC_FREED uint32_t *start = gc_workspace(3 * logs.n + 1, sizeof *start);
    uint32_t *members = start + logs.n + 1, *place = members + logs.n;
    double *units = gc_reals(logs.n, 0);
    for (size_t c = 0, parts = gc_strong_components(start, members, &logs); c < parts; c++) {
        const uint32_t *member = members + start[c];
        size_t count = start[c + 1] - start[c];
        for (size_t p = 0; p < count; p++)
            place[member[p]] = (uint32_t)p + 1;
        if (count > 1)
            balance_part(units, &logs, member, count, place);
        lift_part(units, &logs, member, count, place);
        for (size_t p = 0; p < count; p++)
            place[member[p]] = 0;
    }
    return units;
}
