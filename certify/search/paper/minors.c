/* No principal minor is 0: by looking at them all, or through a condition that implies it. */
#include "certify/search/paper/paper.h"

#include "certify/search/common/proof.h"

/* Listing all minors is the quickest way up to the first order, and possible up to the second. */
enum { QUICK_ORDER = 12, EXHAUSTIVE_ORDER = 22 };

/* Refutes with a null vector, if a leading minor of B on the ascending `rows` is 0. */
static bool add_null_vector(struct gc_search *search, struct gc_proof *out,
                            const struct gc_scc *scc, const struct gc_indices *rows)
{
    GC_SCOPED(gc_matrix) submatrix = {0};
    GC_SCOPED(gc_vector) x = {0};
    gc_matrix_select(&submatrix, scc->B, rows, scc->place);
    if (gc_exact_pivots(&x, &submatrix, true, &search->effort) >= rows->n)
        return false;
    gc_proof_clear(out);
    gc_proof_add_vector(out, scc->B->rows, NULL, &x, rows);
    return true;
}

/* The minors of one and two rows. */
static bool refute_by_small_minor(struct gc_search *search, struct gc_proof *out,
                                  struct gc_scc *scc)
{
    const struct gc_matrix *B = scc->B;
    for (size_t i = 0; i < B->rows && out->d.n == 0; i++) {
        if (gc_number_sign(gc_matrix_entry(B, i, i)) == 0)
            gc_proof_add_pair(out, B->rows, i, &gc_one, i, &gc_zero);
        for (size_t k = B->start[i]; k < B->start[i + 1] && B->index[k] < i && out->d.n == 0; k++) {
            uint32_t j = B->index[k], rows[] = {j, (uint32_t)i};
            if (gc_compare_pair(B, i, j) == 0)
                add_null_vector(search, out, scc, &(struct gc_indices){2, rows});
        }
    }
    return out->d.n > 0;
}

/* Looks at all minors of the small components, and at the first leading minors of the others. */
static enum gc_verdict exhaust(struct gc_search *search, struct gc_proof *out, struct gc_scc *scc)
{
    enum gc_verdict verdict = GC_PROVED;
    for (size_t c = 0; c < scc->count && verdict != GC_REFUTED; c++) {
        struct gc_indices members = gc_scc_members(scc, c);
        GC_SCOPED(gc_indices) singular = {0}, rows = {0};
        struct gc_check check = search->limits;
        bool small = members.n <= EXHAUSTIVE_ORDER;
        if (small && gc_check_minors(&check, gc_scc_matrix(scc, c), &singular)) {
            gc_proof_add_ordered(out, GC_MINORS, members.n, members.at, NULL, NULL);
            continue;
        }
        for (size_t p = singular.n; p-- > 0;)
            gc_indices_push(&rows, members.at[singular.at[p]]);
        for (size_t p = 0; !small && p < members.n && p < EXHAUSTIVE_ORDER; p++)
            gc_indices_push(&rows, members.at[p]);
        verdict = rows.n && add_null_vector(search, out, scc, &rows) ? GC_REFUTED : GC_UNDECIDED;
        gc_fail(&search->why,
                "a component of %zu neurons has too many principal minors to list, and "
                "none of H2, H3, H4 and P3 was shown",
                members.n);
    }
    return verdict;
}

/* At a tie, the vector that refutes P3 may be a null vector of a principal submatrix. */
static enum gc_verdict settle_via_another(struct gc_search *search, struct gc_proof *out,
                                          const struct gc_certificate *certificate,
                                          const struct gc_matrix *B)
{
    static const char *const routes[] = {"H3", "H4", "H2", "P3"};
    for (size_t k = 0; k < GC_COUNT(routes); k++) {
        enum gc_verdict verdict = search->related(search, out, certificate, routes[k]);
        if (verdict == GC_PROVED) {
            gc_proof_set_via(out, gc_condition_named(routes[k]));
            return verdict;
        }
        if (verdict == GC_REFUTED && out->d.n == 1 && !out->transposed &&
            gc_keep_vectors(search, out, B, &gc_minors_test, NULL))
            return verdict;
        gc_proof_clear(out);
    }
    return GC_UNDECIDED;
}

enum gc_verdict gc_search_minors(struct gc_search *search, struct gc_proof *out,
                                 const struct gc_certificate *certificate,
                                 const struct gc_matrix *B)
{
    GC_SCOPED(gc_scc) scc = gc_scc_of(B);
    size_t largest = 0;
    for (size_t c = 0; c < scc.count; c++)
        largest = gc_scc_members(&scc, c).n > largest ? gc_scc_members(&scc, c).n : largest;
    enum gc_verdict verdict = refute_by_small_minor(search, out, &scc) ? GC_REFUTED : GC_UNDECIDED;
    if (verdict == GC_UNDECIDED && largest > QUICK_ORDER)
        verdict = settle_via_another(search, out, certificate, B);
    if (verdict == GC_UNDECIDED)
        verdict = exhaust(search, out, &scc);
    search->margin = 0;
    return verdict;
}
