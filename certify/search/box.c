#include "certify/search/box.h"

#include <math.h>
#include <stdlib.h>

bool gc_boxes_init(struct gc_boxes *boxes, const struct gc_matrix *B, const struct gc_matrix *E)
{
    struct gc_matrix comparison;
    *boxes = (struct gc_boxes){B, E};
    gc_matrix_copy(&comparison, B);
    gc_matrix_compare(&comparison, false);
    gc_matrix_sum(&boxes->worst, &comparison, -1, E);
    gc_matrix_clear(&comparison);
    gc_split_init(&boxes->split, &boxes->worst);
    size_t i = 0;
    while (i < B->rows && gc_number_sign(gc_matrix_entry(&boxes->worst, i, i)) > 0)
        i++;
    return i == B->rows;
}

void gc_boxes_clear(struct gc_boxes *boxes)
{
    gc_split_clear(&boxes->split);
    gc_matrix_clear(&boxes->worst);
}

static void take_images(struct gc_box *box)
{
    gc_sparse_clear(&box->A);
    gc_sparse_clear(&box->F);
    gc_part_image(&box->A, &box->part, &box->B);
    gc_part_image(&box->F, &box->part, &box->E);
}

void gc_box_init(struct gc_box *box, struct gc_boxes *boxes, size_t c)
{
    struct gc_indices members = gc_split_members(&boxes->split, c);
    box->leaning = gc_reals(members.n, 1);
    gc_matrix_select(&box->B, boxes->B, &members, boxes->split.place);
    gc_matrix_select(&box->E, boxes->E, &members, boxes->split.place);
    gc_part_init(&box->part, gc_split_matrix(&boxes->split, c));
    take_images(box);
}

void gc_box_rescale(struct gc_box *box, const double *g)
{
    gc_part_rescale(&box->part, g);
    take_images(box);
}

void gc_box_clear(struct gc_box *box)
{
    gc_part_clear(&box->part);
    gc_sparse_clear(&box->A);
    gc_sparse_clear(&box->F);
    gc_matrix_clear(&box->B);
    gc_matrix_clear(&box->E);
    free(box->leaning);
}

bool gc_box_affords(const struct gc_box *box, const struct gc_sdp *sdp)
{
    const struct gc_search *search = box->search;
    return (!search->max_order || box->A.n <= search->max_order) &&
           gc_sdp_bytes(sdp) < search->effort.bytes;
}

/*
 * With d_i^2 = x_ii, pair the first constraint with X and the second with dd'. R drops out, and
 * their sum is that of g_i ((AX)_ii - d_i (Fd)_i), which cannot be positive if no bracket is.
 */
bool gc_box_is_hopeless(const struct gc_box *box, const struct gc_iterate *iterate)
{
    const struct gc_sparse *A = &box->A, *F = &box->F;
    const double *X = iterate->X;
    size_t n = A->n;
    double bracket = 0;
    for (size_t i = 0; i < n && bracket <= 0; i++) {
        bracket = 0;
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++)
            bracket += A->value[k] * X[i * n + A->index[k]];
        for (size_t k = F->start[i]; k < F->start[i + 1]; k++)
            bracket -= F->value[k] * sqrt(X[i * (n + 1)] * X[F->index[k] * (n + 1)]);
    }
    return bracket <= 0 || iterate->bound < 1e-11;
}
