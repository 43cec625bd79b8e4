/* The tries that cost no more than a Cholesky factor or a linear solve. */
#include "certify/search/part.h"

#include "solvers/linalg/comparison.h"
#include "solvers/linalg/witness.h"

#include <math.h>
#include <stdlib.h>

/* If b_ij b_ji >= b_ii b_jj, then v = (b_jj, -b_ji) has (Bv)_i <= 0 and (Bv)_j = 0. */
static bool refute_by_pair(struct gc_proof *out, const struct gc_part *part)
{
    const struct gc_matrix *B = part->B;
    struct gc_number cross = {0}, straight = {0};
    for (size_t i = 0; i < part->n && out->d.n == 0; i++) {
        for (size_t k = B->start[i]; k < B->start[i + 1] && out->d.n == 0; k++) {
            size_t j = B->index[k];
            if (j == i || fabs(part->A.value[k]) < 0.999) /* one of such a pair is larger */
                continue;
            gc_number_multiply(&cross, &B->value[k], gc_matrix_entry(B, j, i));
            gc_number_multiply(&straight, gc_matrix_entry(B, i, i), gc_matrix_entry(B, j, j));
            if (gc_number_compare(&cross, &straight) < 0)
                continue;
            gc_number_divide(&cross, gc_matrix_entry(B, j, i), gc_matrix_entry(B, j, j));
            gc_number_negate(&cross);
            gc_number_reduce(&cross);
            gc_proof_add_pair(out, part->n, i, &gc_one, j, &cross);
        }
    }
    gc_number_clear(&cross);
    gc_number_clear(&straight);
    return out->d.n > 0;
}

/* Gamma = I, where its scale is not far off, and then the balanced Gamma. */
static bool prove_plainly(struct gc_search *search, struct gc_proof *out, struct gc_part *part)
{
    double *g = gc_reals(part->n, 0), spread = 1;
    gc_scale_from_exact(g, &(struct gc_vector){0}, part->n, &part->row, &part->column);
    for (size_t i = 0; i < part->n; i++)
        spread = fmax(spread, fmax(g[i] / g[0], g[0] / g[i]));
    bool proved = spread < 1e100 && gc_accept_gamma(search, out, part, g);
    for (size_t i = 0; i < part->n; i++)
        g[i] = 1;
    proved = proved || (spread > 1 + 1e-13 && gc_accept_gamma(search, out, part, g));
    free(g);
    return proved;
}

/*
 * If the factor of sym(A) + sI fails, its failing vector has (sym(A) v)_i <= -s v_i where v_i > 0,
 * and likewise where v_i < 0. That refutes a symmetric A, and often one that is nearly so.
 */
static bool refute_by_pivot(struct gc_search *search, struct gc_proof *out, struct gc_part *part)
{
    struct gc_cholesky *c = gc_part_cholesky(search, part);
    static const double shifts[] = {1e-2, 1e-5, 1e-8, 1e-11};
    size_t k = 0;
    while (c && k < GC_COUNT(shifts) && gc_cholesky_factor(c, &part->A, NULL, shifts[k]))
        k++;
    if (!c || k == GC_COUNT(shifts))
        return false;
    double *v = gc_reals(part->n, 0);
    gc_cholesky_failure(c, v);
    bool refuted = gc_witness_prune(v, &part->A) && gc_accept_witness(search, out, part, v, 1);
    free(v);
    return refuted;
}

/* Ku > 0 and K'v > 0 give g = v/u. Refuted here means only that u shows K to be no M-matrix. */
enum gc_verdict gc_dominant_multiplier(double *g, double *u, const struct gc_sparse *A,
                                       const struct gc_effort *effort)
{
    enum gc_lead lead = gc_comparison_solve(u, A, false, effort);
    if (lead != GC_LEAD_YES)
        return lead == GC_LEAD_NO ? GC_REFUTED : GC_UNDECIDED;
    for (size_t i = 0; i < A->n; i++)
        g[i] = 1;
    if (gc_dominance_slack(A, g, u) > 0) /* as when A is symmetric */
        return GC_PROVED;
    if (gc_comparison_solve(g, A, true, effort) != GC_LEAD_YES)
        return GC_UNDECIDED;
    for (size_t i = 0; i < A->n; i++)
        g[i] /= u[i];
    return GC_PROVED;
}

/* Without positive entries off the diagonal, B is its own comparison matrix, and this decides. */
static enum gc_verdict decide_by_comparison(struct gc_search *search, struct gc_proof *out,
                                            struct gc_part *part)
{
    double *g = gc_reals(2 * part->n, 0), *u = g + part->n;
    enum gc_verdict verdict = gc_dominant_multiplier(g, u, &part->A, &search->effort);
    bool accepted = false;
    if (verdict == GC_PROVED)
        accepted = part->n <= GC_EXACT_ORDER ? gc_accept_gamma(search, out, part, g)
                                             : gc_accept_dominance(search, out, part, g, NULL, u);
    if (verdict == GC_REFUTED)
        accepted = gc_witness_prune(u, &part->A) && gc_accept_witness(search, out, part, u, 1);
    free(g);
    return accepted ? verdict : GC_UNDECIDED;
}

enum gc_verdict gc_decide_cheaply(struct gc_search *search, struct gc_proof *out,
                                  struct gc_part *part)
{
    if (refute_by_pair(out, part))
        return GC_REFUTED;
    bool factor_first = part->n <= 200;
    if (factor_first && prove_plainly(search, out, part))
        return GC_PROVED;
    enum gc_verdict verdict = decide_by_comparison(search, out, part);
    if (verdict != GC_UNDECIDED)
        return verdict;
    if (!factor_first && prove_plainly(search, out, part))
        return GC_PROVED;
    return refute_by_pivot(search, out, part) ? GC_REFUTED : GC_UNDECIDED;
}
