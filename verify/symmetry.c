/* Whether a positive diagonal Gamma makes Gamma W symmetric. */
#include "check.h"

bool gc_check_symmetry(struct gc_check *check, const struct gc_matrix *W,
                       const struct gc_vector *gamma)
{
    struct gc_number difference = {0}, scratch = {0};
    bool ok = gc_check_positive(check, gamma, W->rows, "Γ");
    for (size_t i = 0; ok && i < W->rows; i++) {
        for (size_t k = W->start[i]; ok && k < W->start[i + 1]; k++) {
            size_t j = W->index[k];
            gc_number_multiply(&difference, &gamma->at[i], &W->value[k]);
            gc_number_negate(&difference);
            ok = gc_add_product(check, &difference, &gamma->at[j], gc_matrix_entry(W, j, i),
                                &scratch);
            if (ok && gc_number_sign(&difference) != 0)
                ok = gc_fail(&check->why, "ΓW is not symmetric at (%zu, %zu)", i + 1, j + 1);
        }
    }
    gc_number_clear(&difference);
    gc_number_clear(&scratch);
    return ok;
}

/*
 * If gamma_i w_ij = gamma_j w_ji everywhere, then w_ij and w_ji have one sign, and the product of
 * the weights around a cycle is the same in both directions.
 */
bool gc_check_cycle(struct gc_check *check, const struct gc_matrix *W,
                    const struct gc_indices *cycle)
{
    struct gc_number forward = gc_one, backward = gc_one;
    bool ok = true, signs_differ = false;
    for (size_t k = 0; ok && k < cycle->n; k++) {
        size_t i = cycle->at[k], j = cycle->at[(k + 1) % cycle->n];
        const struct gc_number *a = gc_matrix_entry(W, i, j), *b = gc_matrix_entry(W, j, i);
        signs_differ = signs_differ || gc_number_sign(a) != gc_number_sign(b);
        gc_number_multiply(&forward, &forward, a);
        gc_number_multiply(&backward, &backward, b);
        ok = gc_afford(check, gc_times(gc_number_words(&forward) + gc_number_words(&backward),
                                       10 * (gc_number_words(a) + gc_number_words(b))));
    }
    ok = ok && (signs_differ || gc_number_compare(&forward, &backward) != 0 ||
                gc_fail(&check->why, "the cycle does not rule out a symmetric ΓW"));
    gc_number_clear(&forward);
    gc_number_clear(&backward);
    return ok;
}
