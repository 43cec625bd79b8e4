/* B for the conditions that do not share the matrix of P1. Below, d_i = a_i / L_i. */
#include "build.h"

static const struct gc_vector ones = {0};

/* out = diag(d) - left W right. Each of d, left and right may be NULL. */
static void subtract_scaled(struct gc_matrix *out, const struct gc_vector *d,
                            const struct gc_vector *left, const struct gc_matrix *W,
                            const struct gc_vector *right)
{
    gc_matrix_copy(out, W);
    if (left || right)
        gc_matrix_scale(out, left, right);
    gc_matrix_negate(out);
    if (d)
        gc_matrix_add_diagonal(out, 1, d);
}

/* B = [part 0, part 1; part 2, part 3], which are cleared. A zeroed part is 0. */
static void join(struct gc_matrix *B, struct gc_matrix part[4], size_t n)
{
    gc_matrix_init(B, 2 * n);
    for (size_t i = 0; i < 2 * n; i++) {
        for (size_t side = 0; side < 2; side++) {
            const struct gc_matrix *A = &part[i / n * 2 + side];
            for (size_t k = A->rows ? A->start[i % n] : 0; A->rows && k < A->start[i % n + 1]; k++)
                gc_matrix_push(B, side * n + A->index[k], &A->value[k]);
        }
        gc_matrix_end_row(B);
    }
    for (int k = 0; k < 4; k++)
        gc_matrix_clear(&part[k]);
}

/* [I, -2I; -W, (2I - a)/L + Wa]. With a = I it is the Stein test, valid for slopes in [-L, L]. */
static void build_discrete(struct gc_matrix part[4], const struct gc_network *network,
                           const struct gc_matrix *W, const struct gc_vector *high)
{
    bool dipping = network->activation == GC_GELU || network->activation == GC_SILU;
    const struct gc_vector *a = dipping ? &ones : &network->parameter[GC_LEAK];
    struct gc_number two = gc_two;
    struct gc_vector twos = {1, &two}, d = {0};
    gc_vector_combine(&d, &twos, gc_number_difference, a);
    gc_vector_combine(&d, &d, gc_number_divide, high);
    gc_matrix_diagonal(&part[0], W->rows, &ones);
    gc_matrix_diagonal(&part[1], W->rows, &twos);
    gc_matrix_negate(&part[1]);
    subtract_scaled(&part[2], NULL, NULL, W, NULL);
    subtract_scaled(&part[3], &d, NULL, &part[2], a);
    gc_vector_clear(&d);
}

/* [A - Wl, -W; -(L - l), I] for the local field, and [I - lW, -I; -(L - l)W, I] if static. */
static void build_two_sided(struct gc_matrix part[4], const struct gc_network *network,
                            const struct gc_matrix *W, const struct gc_vector *low,
                            const struct gc_vector *high)
{
    bool local = network->model == GC_LOCAL_FIELD;
    struct gc_vector width = {0};
    gc_vector_combine(&width, high, gc_number_difference, low);
    gc_matrix_diagonal(&part[3], W->rows, &ones);
    subtract_scaled(&part[0], &network->parameter[GC_LEAK], local ? NULL : low, W,
                    local ? low : NULL);
    subtract_scaled(&part[1], NULL, NULL, local ? W : &part[3], NULL);
    subtract_scaled(&part[2], NULL, &width, local ? &part[3] : W, NULL);
    gc_vector_clear(&width);
}

/*
 * With lambda = 1/d, D7 has 1 - lambda_i max(0, w_ii) on the diagonal and -|w_ij| lambda_j off it.
 * D8 and E3 halve the latter, and take half of |w_ij| times lambda_j (D8) or lambda_i (E3) from
 * diagonal entry j.
 */
static void build_by_slopes(struct gc_matrix *B, enum gc_recipe recipe, const struct gc_matrix *W,
                            const struct gc_vector *d)
{
    struct gc_vector diagonal = {0};
    struct gc_number size = {0}, term = {0};
    for (size_t i = 0; i < W->rows; i++)
        gc_vector_push(&diagonal, &gc_one);
    gc_matrix_init(B, W->rows);
    for (size_t i = 0; i < W->rows; i++) {
        for (size_t k = W->start[i]; k < W->start[i + 1]; k++) {
            size_t j = W->index[k];
            bool halved = j != i && recipe != GC_B_D7;
            gc_number_multiply(&size, &W->value[k], halved ? &gc_half : &gc_one);
            if (j != i)
                gc_number_abs(&size);
            gc_number_divide(&term, &size, gc_vector_entry(d, recipe == GC_B_E3 ? i : j));
            if (halved || (j == i && gc_number_sign(&term) > 0))
                gc_number_subtract(&diagonal.at[j], &term);
            gc_number_divide(&term, &size, gc_vector_entry(d, j));
            gc_number_negate(&term);
            if (j != i)
                gc_matrix_push(B, j, &term);
        }
        gc_matrix_end_row(B);
    }
    gc_matrix_add_diagonal(B, 1, &diagonal);
    gc_vector_clear(&diagonal);
    gc_number_clear(&size);
    gc_number_clear(&term);
}

/* The recipes that start from diag(d) - W. */
static void build_from_diagonal(struct gc_matrix *B, enum gc_recipe recipe,
                                const struct gc_matrix *W, const struct gc_vector *d)
{
    struct gc_number least = *gc_vector_extreme(d, -1); /* borrowed */
    struct gc_matrix part[4] = {0};
    subtract_scaled(B, recipe == GC_B_LEAST_SLOPE ? &(struct gc_vector){1, &least} : d, NULL, W,
                    NULL);
    /* A definite matrix or M-matrix has a positive diagonal, so only this sign can serve. */
    if (recipe == GC_B_SIGNED && gc_number_sign(gc_matrix_entry(B, 0, 0)) < 0)
        gc_matrix_negate(B);
    if (recipe == GC_B_ROWS || recipe == GC_B_COLUMNS || recipe == GC_B_ABSOLUTE)
        gc_matrix_compare(B, recipe == GC_B_ABSOLUTE);
    if (recipe == GC_B_COLUMNS) {
        part[0] = *B;
        gc_matrix_transpose(B, &part[0]);
        gc_matrix_clear(&part[0]);
    }
    if (recipe == GC_B_BOTH_SIGNS) { /* [diag(d) - W, 0; 0, diag(d) + W] */
        part[0] = *B;
        gc_matrix_copy(&part[3], W);
        gc_matrix_add_diagonal(&part[3], 1, d);
        join(B, part, W->rows);
    }
}

void gc_build_variant(struct gc_matrix *B, enum gc_recipe recipe, const struct gc_network *network,
                      const struct gc_matrix *W)
{
    struct gc_vector low = {0}, high = {0}, d = {0};
    struct gc_matrix part[4] = {0};
    const struct gc_vector *leak = &network->parameter[GC_LEAK];
    gc_network_slopes(&low, &high, network);
    gc_vector_combine(&d, leak, gc_number_divide, &high);
    switch (recipe) {
    case GC_B_NEGATED:
        subtract_scaled(B, NULL, NULL, W, NULL);
        break;
    case GC_B_BETA: /* W - A beta, where beta = 1/l unless it is declared */
        if (network->activation == GC_DECLARED)
            gc_vector_combine(&d, leak, gc_number_multiply, &network->parameter[GC_BETA]);
        else
            gc_vector_combine(&d, leak, gc_number_divide, &low);
        gc_matrix_copy(B, W);
        gc_matrix_add_diagonal(B, -1, &d);
        break;
    case GC_B_D7:
    case GC_B_D8:
    case GC_B_E3:
        build_by_slopes(B, recipe, W, &d);
        break;
    case GC_B_DISCRETE:
        build_discrete(part, network, W, &high);
        join(B, part, W->rows);
        break;
    case GC_B_TWO_SIDED:
        build_two_sided(part, network, W, &low, &high);
        join(B, part, W->rows);
        break;
    default:
        build_from_diagonal(B, recipe, W, &d);
    }
    gc_vector_clear(&low);
    gc_vector_clear(&high);
    gc_vector_clear(&d);
}
