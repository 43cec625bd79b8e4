/* Row inequalities B xi > 0 or B xi >= 0 with xi > 0, and Farkas vectors against them. */
#include "check.h"

/* Finds the first i with sign((Bx)_i) outside [least, most], or B->rows; false at a limit. */
static bool find_outside(struct gc_check *check, size_t *found, const struct gc_matrix *B,
                         const struct gc_vector *x, int least, int most)
{
    struct gc_number sum = {0}, scratch = {0};
    bool ok = true;
    for (*found = 0; *found < B->rows; ++*found) {
        gc_number_multiply(&sum, &gc_zero, &gc_zero);
        for (size_t k = B->start[*found]; ok && k < B->start[*found + 1]; k++)
            ok = gc_add_product(check, &sum, &B->value[k], &x->at[B->index[k]], &scratch);
        if (!ok || gc_number_sign(&sum) < least || gc_number_sign(&sum) > most)
            break;
    }
    gc_number_clear(&sum);
    gc_number_clear(&scratch);
    return ok;
}

static bool rows_pass(struct gc_check *check, const struct gc_matrix *B, const struct gc_vector *x,
                      int least, int most)
{
    size_t i;
    return find_outside(check, &i, B, x, least, most) &&
           (i == B->rows || gc_fail(&check->why, "the inequality of neuron %zu fails", i + 1));
}

bool gc_has_positive_off_diagonal(const struct gc_matrix *B)
{
    for (size_t i = 0; i < B->rows; i++) {
        for (size_t k = B->start[i]; k < B->start[i + 1]; k++) {
            if (B->index[k] != i && gc_number_sign(&B->value[k]) > 0)
                return true;
        }
    }
    return false;
}

bool gc_check_rows(struct gc_check *check, const struct gc_matrix *B, const struct gc_vector *xi,
                   enum gc_test test)
{
    if (test == GC_TEST_M_MATRIX && gc_has_positive_off_diagonal(B))
        return gc_fail(&check->why, "an entry off the diagonal has the sign of the diagonal");
    bool ok = gc_check_positive(check, xi, B->rows, "the multiplier") &&
              rows_pass(check, B, xi, test != GC_TEST_WEAK_ROWS, 1);
    if (ok && test == GC_TEST_ROWS_AND_COLUMNS) {
        struct gc_matrix transpose;
        struct gc_vector inverse = {0};
        gc_matrix_transpose(&transpose, B);
        gc_vector_combine(&inverse, &inverse, gc_number_divide, xi);
        ok = rows_pass(check, &transpose, &inverse, 1, 1);
        gc_vector_clear(&inverse);
        gc_matrix_clear(&transpose);
    }
    return ok;
}

/*
 * Let y >= 0 and B'y <= 0, so that y'B xi <= 0 for all xi > 0. If y != 0, B xi > 0 is impossible.
 * If B'y != 0, then y'B xi < 0, and B xi >= 0 is impossible too.
 */
bool gc_check_farkas(struct gc_check *check, const struct gc_matrix *B, const struct gc_vector *y,
                     enum gc_test test)
{
    if (y->n != B->rows || gc_number_sign(gc_vector_extreme(y, -1)) < 0 ||
        gc_number_sign(gc_vector_extreme(y, 1)) == 0)
        return gc_fail(&check->why, "a Farkas vector has %zu entries >= 0, not all 0", B->rows);
    struct gc_matrix transpose;
    gc_matrix_transpose(&transpose, B);
    size_t negative;
    bool ok = rows_pass(check, &transpose, y, -1, 0);
    if (ok && test == GC_TEST_WEAK_ROWS)
        ok = find_outside(check, &negative, &transpose, y, 0, 0) &&
             (negative < B->rows || gc_fail(&check->why, "the Farkas vector only shows a tie"));
    gc_matrix_clear(&transpose);
    return ok;
}
