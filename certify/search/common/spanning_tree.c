#include "certify/search/common/proof.h"

enum { MAX_VECTOR_WORDS = 1000, MAX_GAMMA_WORDS = 400 }; /* so that a certificate can hold them */

/*
 * Breadth first, with x = 1 at each root. An edge from i to j sets x_j = -x_i b_ii / b_ij, or, when
 * `symmetrizing`, x_j = x_i |b_ij / b_ji|.
 */
static bool walk(struct gc_vector *x, uint32_t *parent, const struct gc_matrix *B,
                 bool symmetrizing)
{
    GC_SCOPED(gc_indices) queue = {0};
    gc_vector_fill(x, B->rows, &gc_zero);
    for (size_t root = 0, head = 0; root < B->rows; root++) {
        if (gc_number_sign(&x->at[root]) == 0) {
            x->at[root] = gc_one;
            gc_indices_push(&queue, root);
        }
        for (; head < queue.n && queue.n < B->rows; head++) {
            size_t i = queue.at[head];
            for (size_t k = B->start[i]; k < B->start[i + 1]; k++) {
                size_t j = B->index[k];
                struct gc_number *entry = &x->at[j];
                if (gc_number_sign(entry) != 0)
                    continue;
                const struct gc_number *below =
                    symmetrizing ? gc_matrix_entry(B, j, i) : &B->value[k];
                if (gc_number_sign(below) == 0)
                    continue;
                gc_number_multiply(entry, &x->at[i], gc_matrix_entry(B, i, symmetrizing ? j : i));
                gc_number_divide(entry, entry, below);
                (symmetrizing ? gc_number_abs : gc_number_negate)(entry);
                gc_number_reduce(entry);
                if (gc_number_words(entry) >= (symmetrizing ? MAX_GAMMA_WORDS : MAX_VECTOR_WORDS)) {
                    gc_vector_clear(x);
                    return false;
                }
                if (parent)
                    parent[j] = (uint32_t)i;
                gc_indices_push(&queue, j);
            }
        }
    }
    return true;
}

bool gc_tree_vector(struct gc_vector *v, const struct gc_matrix *B)
{
    return walk(v, NULL, B, false);
}

bool gc_tree_multiplier(struct gc_vector *gamma, uint32_t *parent, const struct gc_matrix *W)
{
    return walk(gamma, parent, W, true);
}
