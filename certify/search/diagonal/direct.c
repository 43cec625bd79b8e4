/* The tries that cost no more than a Cholesky factor or a linear solve. */
#include "certify/search/diagonal/diagonal.h"

#include "certify/search/common/proof.h"
#include "certify/search/common/round.h"
#include "solvers/linalg/comparison.h"
#include "solvers/linalg/witness.h"

#include <math.h>
#include <stdlib.h>

/* If b_ij b_ji >= b_ii b_jj, then v = (b_jj, -b_ji) has (Bv)_i <= 0 and (Bv)_j = 0. */
static bool refute_by_pair(struct gc_proof *out, const struct gc_scaled_component *component)
{
    const struct gc_matrix *B = component->B;
    struct gc_number cross = {0}, straight = {0};
    for (size_t i = 0; i < component->n && out->d.n == 0; i++) {
        for (size_t k = B->start[i]; k < B->start[i + 1] && out->d.n == 0; k++) {
            size_t j = B->index[k];
            if (j == i || fabs(component->A.value[k]) < 0.999) /* one of such a pair is larger */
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
    gc_number_clear(&cross);
    gc_number_clear(&straight);
    return out->d.n > 0;
}

/* Gamma = I, where its scale is not far off, and then the balanced Gamma. */
static bool prove_plainly(struct gc_search *search, struct gc_proof *out,
                          struct gc_scaled_component *component)
{
    double *g = gc_reals(component->n, 0), spread = 1;
    gc_scale_from_exact(g, &(struct gc_vector){0}, component->n, &component->row,
                        &component->column);
    for (size_t i = 0; i < component->n; i++)
        spread = fmax(spread, fmax(g[i] / g[0], g[0] / g[i]));
    bool proved = spread < 1e100 && gc_accept_gamma(search, out, component, g);
    for (size_t i = 0; i < component->n; i++)
        g[i] = 1;
    proved = proved || (spread > 1 + 1e-13 && gc_accept_gamma(search, out, component, g));
    free(g);
    return proved;
}

/*
 * If the factor of sym(A) + sI fails, its failing vector has (sym(A) v)_i <= -s v_i where v_i > 0,
 * and likewise where v_i < 0. That refutes a symmetric A, and often one that is nearly so.
 */
static bool refute_by_pivot(struct gc_search *search, struct gc_proof *out,
                            struct gc_scaled_component *component)
{
    struct gc_cholesky *c = gc_scaled_cholesky(search, component);
    static const double shifts[] = {1e-2, 1e-5, 1e-8, 1e-11};
    size_t k = 0;
    while (c && k < GC_COUNT(shifts) && gc_cholesky_factor(c, &component->A, NULL, shifts[k]))
        k++;
    if (!c || k == GC_COUNT(shifts))
        return false;
    double *v = gc_reals(component->n, 0);
    gc_cholesky_failure(c, v);
    bool refuted =
        gc_witness_prune(v, &component->A) && gc_accept_witness(search, out, component, v, 1);
    free(v);
    return refuted;
}

/* Without positive entries off the diagonal, B is its own comparison matrix, and this decides. */
static enum gc_verdict decide_by_comparison(struct gc_search *search, struct gc_proof *out,
                                            struct gc_scaled_component *component)
{
    double *g = gc_reals(2 * component->n, 0), *u = g + component->n;
    enum gc_m_matrix answer = gc_dominant_multiplier(g, u, &component->A, &search->effort);
    bool accepted = false;
    if (answer == GC_M_MATRIX_YES)
        accepted = component->n <= GC_EXACT_ORDER
                       ? gc_accept_gamma(search, out, component, g)
                       : gc_accept_dominance(search, out, component, g, NULL, u);
    if (answer == GC_M_MATRIX_NO)
        accepted =
            gc_witness_prune(u, &component->A) && gc_accept_witness(search, out, component, u, 1);
    free(g);
    return !accepted ? GC_UNDECIDED : answer == GC_M_MATRIX_YES ? GC_PROVED : GC_REFUTED;
}

enum gc_verdict gc_decide_cheaply(struct gc_search *search, struct gc_proof *out,
                                  struct gc_scaled_component *component)
{
    if (refute_by_pair(out, component))
        return GC_REFUTED;
    bool factor_first = component->n <= 200;
    if (factor_first && prove_plainly(search, out, component))
        return GC_PROVED;
    enum gc_verdict verdict = decide_by_comparison(search, out, component);
    if (verdict != GC_UNDECIDED)
        return verdict;
    if (!factor_first && prove_plainly(search, out, component))
        return GC_PROVED;
    return refute_by_pivot(search, out, component) ? GC_REFUTED : GC_UNDECIDED;
}
