#include "certify/search/common/spanning_tree.h"

#include "certify/search/common/proof.h"

/* The longest entries, in words. Those of Gamma must fit a certificate. */
enum { MAX_VECTOR_WORDS = 1000, MAX_GAMMA_WORDS = 400 };

bool gc_tree_vector(struct gc_vector *v, const struct gc_matrix *B)
{
    struct gc_indices queue = {0};
    bool fits = true;
    gc_vector_fill(v, B->rows, &gc_zero);
    v->at[0] = gc_one;
    gc_indices_push(&queue, 0);
    for (size_t head = 0; fits && head < queue.n && queue.n < B->rows; head++) {
        size_t i = queue.at[head];
        for (size_t k = B->start[i]; k < B->start[i + 1]; k++) {
            struct gc_number *entry = &v->at[B->index[k]];
            if (gc_number_sign(entry) != 0)
                continue;
            gc_number_multiply(entry, gc_matrix_entry(B, i, i), &v->at[i]);
            gc_number_divide(entry, entry, &B->value[k]);
            gc_number_negate(entry);
            gc_number_reduce(entry);
            fits = fits && gc_number_words(entry) < MAX_VECTOR_WORDS;
            gc_indices_push(&queue, B->index[k]);
        }
    }
    gc_indices_clear(&queue);
    if (!fits)
        gc_vector_clear(v);
    return fits;
}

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
                fits = fits && gc_number_words(entry) < MAX_GAMMA_WORDS;
                parent->at[j] = (uint32_t)i;
                gc_indices_push(&queue, j);
            }
        }
    }
    gc_indices_clear(&queue);
    return fits;
}
