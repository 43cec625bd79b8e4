/*
 * Units for the signals of a Lur'e system. Its states and neurons are the nodes of a graph, whose
 * edges hold the gains between them. Each strongly connected part is balanced, and the gains from
 * one part into another are made negligible.
 */
#include "certify/search/full/scaled_form.h"

#include "formats/real.h"
#include "solvers/linalg/component_balance.h"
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

/* The units of one strongly connected part, so far only among themselves. */
static void balance_part(double *units, const struct gc_sparse *logs, const uint32_t *member,
                         size_t count, uint32_t *scratch)
{
    GC_SCOPED(gc_sparse) part = gc_sparse_principal(logs, member, count, scratch);
    GC_FREED double *own = gc_reals(count, 0);
    gc_balance_component(own, &part);
    for (size_t p = 0; p < count; p++)
        units[member[p]] = own[p];
}

/* Gives the part units so large that what it gets from earlier parts is negligible. */
static void lift_part(double *units, const struct gc_sparse *logs, const uint32_t *member,
                      size_t count, bool *is_earlier)
{
    double largest = -INFINITY;
    for (size_t p = 0; p < count; p++) {
        for (size_t k = logs->start[member[p]]; k < logs->start[member[p] + 1]; k++) {
            if (is_earlier[logs->index[k]])
                largest = fmax(largest, logs->value[k] + units[logs->index[k]] - units[member[p]]);
        }
    }
    for (size_t p = 0; p < count; p++) {
        units[member[p]] += isfinite(largest) ? largest + NEGLIGIBLE_BITS : 0;
        is_earlier[member[p]] = true;
    }
}

double *gc_system_units(const struct gc_lure *system)
{
    GC_SCOPED(gc_sparse) logs = log_gains(system);
    GC_FREED uint32_t *start = gc_workspace(3 * logs.n + 1, sizeof *start);
    uint32_t *members = start + logs.n + 1, *scratch = members + logs.n;
    GC_FREED bool *is_earlier = gc_workspace(logs.n, sizeof *is_earlier);
    double *units = gc_reals(logs.n, 0);
    for (size_t c = 0, parts = gc_strong_components(start, members, &logs); c < parts; c++) {
        size_t count = start[c + 1] - start[c];
        balance_part(units, &logs, members + start[c], count, scratch);
        lift_part(units, &logs, members + start[c], count, is_earlier);
    }
    return units;
}
