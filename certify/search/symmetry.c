/* A Gamma that makes Gamma W symmetric is fixed by any spanning forest; other edges test it. */
#include "certify/search/pieces.h"

#include "verify/build.h"

enum { MAX_WORDS = 400 }; /* of one entry, so that it can be written */

bool gc_tree_multiplier(struct gc_vector *gamma, struct gc_indices *parent,
                        const struct gc_matrix *W)
{
    struct gc_indices queue = {0};
    bool fits = true;
    gc_vector_fill(gamma, W->rows, &gc_zero);
    gc_indices_clear(parent);
    for (size_t i = 0; i < W->rows; i++)
        gc_indices_push(parent, i);
    for (size_t root = 0, head = 0; fits && root < W->rows; root++) {
        if (gc_number_sign(&gamma->at[root]) == 0) {
            gamma->at[root] = gc_one;
            gc_indices_push(&queue, root);
        }
        for (; fits && head < queue.n; head++) {
            size_t i = queue.at[head];
            for (size_t k = W->start[i]; k < W->start[i + 1]; k++) {
                size_t j = W->index[k];
                struct gc_number *entry = &gamma->at[j];
                if (gc_number_sign(entry) != 0 || gc_number_sign(gc_matrix_entry(W, j, i)) == 0)
                    continue;
                gc_number_divide(entry, &W->value[k], gc_matrix_entry(W, j, i));
                gc_number_multiply(entry, entry, &gamma->at[i]);
                gc_number_abs(entry);
                gc_number_reduce(entry);
                fits = fits && gc_number_words(entry) < MAX_WORDS;
                parent->at[j] = (uint32_t)i;
                gc_indices_push(&queue, j);
            }
        }
    }
    gc_indices_clear(&queue);
    return fits;
}

/* Finds an entry of Gamma W that differs from its mirror image; without Gamma, in its sign. */
static bool find_asymmetry(size_t *i, size_t *j, const struct gc_matrix *W,
                           const struct gc_vector *gamma)
{
    struct gc_number a = {0}, b = {0};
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
    gc_number_clear(&a);
    gc_number_clear(&b);
    return found;
}

/* From i up to the root of the tree, and down again to j. */
static void close_cycle(struct gc_indices *cycle, const struct gc_indices *parent, size_t i,
                        size_t j)
{
    struct gc_indices down = {0};
    for (; parent->at[i] != i; i = parent->at[i])
        gc_indices_push(cycle, i);
    gc_indices_push(cycle, i);
    for (; parent->at[j] != j; j = parent->at[j])
        gc_indices_push(&down, j);
    for (size_t p = down.n; p-- > 0;)
        gc_indices_push(cycle, down.at[p]);
    gc_indices_clear(&down);
}

enum gc_verdict gc_search_symmetry(struct gc_search *search, struct gc_proof *out,
                                   const struct gc_network *network)
{
    struct gc_matrix W;
    struct gc_indices parent = {0};
    struct gc_vector *gamma = &out->list[GC_SYMMETRIZER];
    enum gc_verdict verdict = GC_REFUTED;
    size_t i, j;
    gc_build_effective(&W, network, &network->W);
    if (find_asymmetry(&i, &j, &W, NULL)) {
        gc_indices_push(&out->cycle, i);
        gc_indices_push(&out->cycle, j);
    } else if (!gc_tree_multiplier(gamma, &parent, &W)) {
        gc_fail(&search->why, "a Γ that makes ΓW symmetric would pass the size limit of numbers");
        verdict = GC_UNDECIDED;
    } else if (find_asymmetry(&i, &j, &W, gamma)) {
        close_cycle(&out->cycle, &parent, i, j);
    } else {
        verdict = GC_PROVED;
    }
    if (verdict != GC_PROVED)
        gc_vector_clear(gamma);
    gc_indices_clear(&parent);
    gc_matrix_clear(&W);
    return verdict;
}
