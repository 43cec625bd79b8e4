/* The stages that cost one pass over B, one linear solve or a few factors. */
#include "certify/search/diagonal/diagonal.h"

#include "solvers/linalg/comparison.h"

#include <math.h>

#define NEARLY_ONE 0.999 /* a pair that refutes has an |a_ij| >= 1, before rounding */

/* If b_ij b_ji >= b_ii b_jj, then v = (b_jj, -b_ji) has (Bv)_i <= 0 and (Bv)_j = 0. */
bool gc_refute_by_pair(struct gc_scaled_component *component)
{
    const struct gc_matrix *B = component->B;
    for (size_t i = 0; i < component->n; i++) {
        for (size_t k = B->start[i]; k < B->start[i + 1]; k++) {
            size_t j = B->index[k];
            if (j == i || fabs(component->A.value[k]) < NEARLY_ONE || gc_compare_pair(B, i, j) < 0)
                continue;
            GC_SCOPED(gc_number) ratio = {0};
            gc_number_divide(&ratio, gc_matrix_entry(B, j, i), gc_matrix_entry(B, j, j));
            gc_number_negate(&ratio);
            gc_number_reduce(&ratio);
            gc_proof_add_pair(component->out, component->n, i, &gc_one, j, &ratio);
            return true;
        }
    }
    return false;
}

/*
 * If the factor of sym(A) + sI fails, its failing vector has (sym(A) v)_i <= -s v_i where v_i > 0,
 * and likewise where v_i < 0. That refutes a symmetric A, and often one that is nearly so.
 */
bool gc_refute_by_failed_pivot(struct gc_scaled_component *component)
{
    static const double shifts[] = {1e-2, 1e-5, 1e-8, 1e-11};
    struct gc_cholesky *c = gc_scaled_cholesky(component);
    for (size_t k = 0; c && k < GC_COUNT(shifts); k++) {
        if (!gc_cholesky_factor(c, &component->A, NULL, shifts[k])) {
            GC_FREED double *v = gc_reals(component->n, 0);
            gc_cholesky_failure(c, v);
            return gc_accept_vector(component, v);
        }
    }
    return false;
}

/*
 * If the comparison matrix is an M-matrix, B is dominant for some Gamma. Without positive entries
 * off the diagonal, B is its own comparison matrix, and this decides either way.
 */
bool gc_decide_by_comparison(struct gc_scaled_component *component)
{
    GC_FREED double *g = gc_reals(component->n, 0), *u = gc_reals(component->n, 0);
    enum gc_m_matrix answer =
        gc_dominant_multiplier(g, u, &component->A, &component->search->effort);
    if (answer != GC_M_MATRIX_YES)
        return answer == GC_M_MATRIX_NO && gc_accept_vector(component, u);
    return component->n <= GC_EXACT_ORDER ? gc_accept_gamma(component, g)
                                          : gc_accept_dominance(component, g, NULL, u);
}

/* Exact elimination up to a pivot <= 0. It pays where B has a null vector of long fractions. */
bool gc_refute_by_leading_minor(struct gc_scaled_component *component)
{
    GC_SCOPED(gc_vector) x = {0};
    if (gc_exact_pivots(&x, component->B, false, &component->search->effort) < component->n)
        gc_proof_add_vector(component->out, component->n, NULL, &x, NULL);
    return component->out->d.n > 0;
}
