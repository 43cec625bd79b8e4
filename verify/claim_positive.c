/* Definiteness of a matrix that is given whole. */
#include "claim_form.h"

enum { SMALL_ORDER = 24 }; /* up to which exact elimination follows a failed rounded factor */

bool gc_check_symmetric(struct gc_check *check, const struct gc_matrix *M, const char *name)
{
    size_t i, j;
    if (!gc_has_shape(M, M->rows, M->rows, name, &check->why) || !gc_afford_entries(check, M, 0, 0))
        return false;
    GC_SCOPED(gc_matrix) transpose = {0};
    gc_matrix_transpose(&transpose, M);
    if (gc_matrix_differ(&i, &j, M, &transpose))
        return gc_fail(&check->why, "%s is not symmetric at (%zu, %zu)", name, i + 1, j + 1);
    return true;
}

struct stored {
    struct gc_symmetric rows; /* first, so that make_row finds the matrix */
    const struct gc_matrix *M;
};

/* The row is borrowed from the matrix; neither method below writes to it. */
static bool make_row(struct gc_check *check, struct gc_symmetric *rows, size_t i, size_t end)
{
    const struct gc_matrix *M = ((struct stored *)rows)->M;
    rows->column = M->index + M->start[i];
    rows->count = 0;
    while (M->start[i] + rows->count < M->start[i + 1] && rows->column[rows->count] < end)
        rows->count++;
    rows->value = (struct gc_vector){rows->count, M->value + M->start[i]};
    return !check || !check->over_limit;
}

bool gc_check_positive_rows(struct gc_check *check, struct gc_symmetric *M, const char *name)
{
    if (gc_check_definite(check, M, &(struct gc_block){GC_ROUNDED}, false))
        return true;
    if (!check->over_limit && !check->exact && M->order <= SMALL_ORDER &&
        gc_check_definite(check, M, &(struct gc_block){GC_EXACT}, false))
        return true;
    return !check->over_limit &&
           gc_fail(&check->why, "%s is not shown positive definite: %s", name, check->why.text);
}

bool gc_check_positive(struct gc_check *check, const struct gc_matrix *M, const char *name)
{
    struct stored stored = {{M->rows, make_row}, M};
    return gc_check_symmetric(check, M, name) && gc_check_positive_rows(check, &stored.rows, name);
}
