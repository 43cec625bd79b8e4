/* A tolerance as a matrix E of bounds on how far each weight may move. */
#include "check.h"

/* A check holds four tables like E at once, whose entries are words or GMP's fractions. */
static const uint64_t TABLES = 4, WORD_BYTES = 20, FRACTION_BYTES = 120;

bool gc_tolerance_bounds(struct gc_check *check, struct gc_matrix *E,
                         const struct gc_tolerance *tolerance, const struct gc_matrix *W)
{
    size_t n = W->rows;
    bool everywhere = tolerance->kind == GC_ABSOLUTE && gc_number_sign(&tolerance->size) != 0;
    uint64_t entries = everywhere ? n * n : W->nonzeros;
    uint64_t each = tolerance->size.is_big ? FRACTION_BYTES + 8 * gc_number_words(&tolerance->size)
                                           : WORD_BYTES;
    *E = (struct gc_matrix){0};
    if (tolerance->kind == GC_BOUNDS) {
        gc_matrix_copy(E, &tolerance->bounds);
        return true;
    }
    if (tolerance->kind != GC_RIGID && !gc_afford_table(check, gc_times(entries, TABLES * each)))
        return false;
    struct gc_number bound = {0};
    gc_number_copy(&bound, &tolerance->size);
    gc_matrix_init(E, n);
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; everywhere && j < n; j++)
            gc_matrix_push(E, j, &bound);
        for (size_t k = W->start[i]; !everywhere && k < W->start[i + 1]; k++) {
            if (tolerance->kind == GC_RELATIVE) {
                gc_number_multiply(&bound, &tolerance->size, &W->value[k]);
                gc_number_abs(&bound);
            }
            gc_matrix_push(E, W->index[k], &bound);
        }
        gc_matrix_end_row(E);
    }
    gc_number_clear(&bound);
    return true;
}

bool gc_effective_bounds(struct gc_check *check, struct gc_matrix *E,
                         const struct gc_certificate *certificate)
{
    const struct gc_network *network = &certificate->network;
    const struct gc_vector *step = &network->parameter[GC_STEP];
    if (!gc_tolerance_bounds(check, E, &certificate->claim.tolerance, &network->W))
        return false;
    if (gc_vector_is_ones(step))
        return true;
    /* Scaled bounds may be fractions, and these ones are not paid for by the file's length. */
    if (certificate->claim.tolerance.kind == GC_ABSOLUTE &&
        !gc_afford_table(check, gc_times(E->nonzeros, TABLES * FRACTION_BYTES)))
        return false;
    gc_matrix_scale(E, step, NULL);
    return true;
}

bool gc_check_within(struct gc_check *check, const struct gc_matrix *A, const struct gc_matrix *E)
{
    struct gc_number size = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < A->rows; i++) {
        for (size_t k = A->start[i]; ok && k < A->start[i + 1]; k++) {
            gc_number_copy(&size, &A->value[k]);
            gc_number_abs(&size);
            if (gc_number_compare(&size, gc_matrix_entry(E, i, A->index[k])) > 0)
                ok = gc_fail(&check->why, "weight (%zu, %u) may not move by %s", i + 1,
                             A->index[k] + 1, gc_number_brief(&size).text);
        }
    }
    gc_number_clear(&size);
    return ok;
}
