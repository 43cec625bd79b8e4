/* The last resort, for components on the boundary or nearer to it than doubles can see. */
#include "certify/search/part.h"

static bool passes_exactly(struct gc_search *search, struct gc_proof *out,
                           const struct gc_matrix *B, const struct gc_vector *gamma)
{
    if (gc_examine(search, out, B, gamma, GC_TEST_DIAGONAL) == GC_PROVED)
        return true;
    gc_proof_clear(out);
    return false;
}

enum gc_verdict gc_decide_exactly(struct gc_search *search, struct gc_proof *out,
                                  struct gc_part *part)
{
    struct gc_vector x = {0};
    struct gc_indices parent = {0};
    enum gc_verdict verdict = GC_UNDECIDED;
    if (passes_exactly(search, out, part->B, &x) ||
        (gc_tree_multiplier(&x, &parent, part->B) && passes_exactly(search, out, part->B, &x))) {
        verdict = GC_PROVED;
    } else if (gc_exact_pivots(&x, part->B, false, &search->effort) < part->n) {
        gc_proof_add_vector(out, part->n, NULL, &x, NULL); /* a principal minor is not positive */
        verdict = GC_REFUTED;
    }
    gc_vector_clear(&x);
    gc_indices_clear(&parent);
    return verdict;
}
