#include "certify/search/instability/bifurcation.h"

bool gc_is_finished(const struct gc_bifurcation *best)
{
    return (best->kind != GC_NO_BIFURCATION && (best->first || best->gain <= best->enough)) ||
           best->gain < GC_LEAST_GAIN || gc_effort_expired(&best->search->effort);
}

void gc_record(struct gc_bifurcation *best, enum gc_bifurcation_kind kind, double gain,
               const struct gc_loop *part, const double *slope, const double *v)
{
    size_t n = best->network->W.rows;
    best->kind = kind;
    best->gain = gain;
    for (size_t i = 0; i < n; i++)
        best->slope[i] = best->v[i] = 0;
    for (size_t p = 0; p < (part ? part->n : n); p++) {
        size_t i = part ? part->member[p] : p;
        best->slope[i] = slope[p];
        best->v[i] = v ? v[p] : 0;
    }
}
