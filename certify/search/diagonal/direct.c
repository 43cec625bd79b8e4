/* The stages that cost one pass over B, one linear solve or a few factors. */
#include "certify/search/diagonal/diagonal.h"

#include "certify/search/common/proof.h"
#include "certify/search/common/round.h"
#include "solvers/linalg/comparison.h"

#include <math.h>
#include <stdlib.h>

#define NEARLY_ONE 0.999

/* If b_ij b_ji >= b_ii b_jj, then v = (b_jj, -b_ji) has (Bv)_i <= 0 and (Bv)_j = 0. */
enum gc_verdict gc_refute_by_pair(struct gc_search *search, struct gc_proof *out,
                                  struct gc_scaled_component *component)
{
    (void)search;
    const struct gc_matrix *B = component->B;
    GC_SCOPED(gc_number) cross = {0}, straight = {0};
    for (size_t i = 0; i < component->n && out->d.n == 0; i++) {
        for (size_t k = B->start[i]; k < B->start[i + 1] && out->d.n == 0; k++) {
            size_t j = B->index[k];
            if (j == i ||
                fabs(component->A.value[k]) < NEARLY_ONE) /* such a pair has an |a_ij| >= 1 */
                continue;
            gc_number_multiply(&cross, &B->value[k], gc_matrix_entry(B, j, i));
            gc_number_multiply(&straight, gc_matrix_entry(B, i, i), gc_matrix_entry(B, j, j));
            if (gc_number_compare(&cross, &straight) < 0)
                continue;
            gc_number_divide(&cross, gc_matrix_entry(B, j, i), gc_matrix_entry(B, j, j));
            gc_number_negate(&cross);
            gc_number_reduce(&cross);
            gc_proof_add_pair(out, component->n, i, &gc_one, j, &cross);
        }
    }
    return out->d.n > 0 ? GC_REFUTED : GC_UNDECIDED;
}

/*
 * If the factor of sym(A) + sI fails, its failing vector has (sym(A) v)_i <= -s v_i where v_i > 0,
 * and likewise where v_i < 0. That refutes a symmetric A, and often one that is nearly so.
 */
enum gc_verdict gc_refute_by_failed_pivot(struct gc_search *search, struct gc_proof *out,
                                          struct gc_scaled_component *component)
{
    struct gc_cholesky *c = gc_scaled_cholesky(search, component);
    static const double shifts[] = {1e-2, 1e-5, 1e-8, 1e-11};
    size_t k = 0;
    while (c && k < GC_COUNT(shifts) && gc_cholesky_factor(c, &component->A, NULL, shifts[k]))
        k++;
    if (!c || k == GC_COUNT(shifts))
        return GC_UNDECIDED;
    GC_FREED double *v = gc_reals(component->n, 0);
    gc_cholesky_failure(c, v);
    bool refuted = gc_accept_vector(search, out, component, v);
    return refuted ? GC_REFUTED : GC_UNDECIDED;
}

/*
 * If the comparison matrix is an M-matrix, B is dominant for some Gamma. Without positive entries
 * off the diagonal, B is its own comparison matrix, and this decides either way.
 */
enum gc_verdict gc_decide_by_comparison(struct gc_search *search, struct gc_proof *out,
                                        struct gc_scaled_component *component)
{
    GC_FREED double *g = gc_reals(2 * component->n, 0);
    double *u = g + component->n;
    enum gc_m_matrix answer = gc_dominant_multiplier(g, u, &component->A, &search->effort);
    enum gc_verdict verdict = GC_UNDECIDED;
    if (answer == GC_M_MATRIX_YES &&
        (component->n <= GC_EXACT_ORDER ? gc_accept_gamma(search, out, component, g)
                                        : gc_accept_dominance(search, out, component, g, NULL, u)))
        verdict = GC_PROVED;
    if (answer == GC_M_MATRIX_NO && gc_accept_vector(search, out, component, u))
        verdict = GC_REFUTED;
    return verdict;
}

/* Exact elimination up to a pivot <= 0. It pays where B has a null vector of long fractions. */
enum gc_verdict gc_refute_by_leading_minor(struct gc_search *search, struct gc_proof *out,
                                           struct gc_scaled_component *component)
{
    GC_SCOPED(gc_vector) x = {0};
    if (gc_exact_pivots(&x, component->B, false, &search->effort) < component->n)
        gc_proof_add_vector(out, component->n, NULL, &x, NULL);
    return out->d.n > 0 ? GC_REFUTED : GC_UNDECIDED;
}
