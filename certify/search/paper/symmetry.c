/* A Gamma that makes Gamma W symmetric is fixed by any spanning forest; other edges test it. */
#include "certify/search/paper/paper.h"

#include "certify/search/common/proof.h"

/* Finds an entry of Gamma W that differs from its mirror image; without Gamma, in its sign. */
static bool find_asymmetry(size_t *i, size_t *j, const struct gc_matrix *W,
                           const struct gc_vector *gamma)
{
    GC_SCOPED(gc_number) a = {0}, b = {0};
    bool found = false;
    for (size_t row = 0; row < W->rows && !found; row++) {
        for (size_t k = W->start[row]; k < W->start[row + 1] && !found; k++) {
            *i = row;
            *j = W->index[k];
            const struct gc_number *mirror = gc_matrix_entry(W, *j, *i);
            found = gc_number_sign(mirror) != gc_number_sign(&W->value[k]);
            if (gamma && *i < *j) {
                gc_number_multiply(&a, &gamma->at[*i], &W->value[k]);
                gc_number_multiply(&b, &gamma->at[*j], mirror);
                found = gc_number_compare(&a, &b) != 0;
            }
        }
    }
    return found;
}

/* From i up to the root of the tree, and down again to j. */
static void close_cycle(struct gc_indices *cycle, const struct gc_indices *parent, size_t i,
                        size_t j)
{
    GC_SCOPED(gc_indices) down = {0};
    for (; parent->at[i] != i; i = parent->at[i])
        gc_indices_push(cycle, i);
    gc_indices_push(cycle, i);
    for (; parent->at[j] != j; j = parent->at[j])
        gc_indices_push(&down, j);
    for (size_t p = down.n; p-- > 0;)
        gc_indices_push(cycle, down.at[p]);
}

enum gc_verdict gc_search_symmetry(struct gc_search *search, struct gc_proof *out,
                                   const struct gc_network *network)
{
    GC_SCOPED(gc_matrix) W = {0};
    struct gc_vector *gamma = gc_part_numbers(&out->parts, "symmetrizer");
    struct gc_indices *cycle = &gc_part_add(&out->parts, "cycle")->neurons;
    enum gc_verdict verdict = GC_REFUTED;
    size_t i, j;
    gc_build_effective(&W, network);
    GC_SCOPED(gc_indices) parent = gc_first_indices(W.rows);
    if (find_asymmetry(&i, &j, &W, NULL)) {
        gc_indices_push(cycle, i);
        gc_indices_push(cycle, j);
    } else if (!gc_tree_multiplier(gamma, parent.at, &W)) {
        gc_fail(&search->why, "a Γ that makes ΓW symmetric would pass the size limit of numbers");
        verdict = GC_UNDECIDED;
    } else if (find_asymmetry(&i, &j, &W, gamma)) {
        close_cycle(cycle, &parent, i, j);
    } else {
        verdict = GC_PROVED;
    }
    gc_part_remove(&out->parts, verdict == GC_PROVED ? "cycle" : "symmetrizer");
    return verdict;
}
