/* A tolerance is refuted by any one matrix within it that has no Gamma. */
#include "certify/search/pencil/interval_matrix.h"

/*
 * Which way each entry of B moves, by its whole bound. In continuous time the diagonal always
 * falls. In discrete time, read -W for B.
 */
enum vertex {
    CENTRE,   /* nothing moves */
    TIGHTEST, /* so as to lower the form, in the directions in which the test was tightest */
    OUTWARDS, /* away from 0 */
    SYMMETRIC_OUTWARDS, /* so as to raise each product b_ij b_ji */
    ALL_DOWN,
    ALL_UP, /* only in discrete time, where an eigenvalue may leave through -1 */
    VERTEX_COUNT
};

/* The way in which both entries of a pair move to make their product largest. */
static int pair_sign(const struct gc_matrix *B, const struct gc_matrix *E, size_t i, size_t j)
{
    GC_SCOPED(gc_number) a = {0}, b = {0};
    gc_number_multiply(&a, gc_matrix_entry(B, i, j), gc_matrix_entry(E, j, i));
    gc_number_multiply(&b, gc_matrix_entry(B, j, i), gc_matrix_entry(E, i, j));
    gc_number_add(&a, &b);
    return gc_number_sign(&a);
}

/* An error in weight (i, j) multiplies row i of `left` with row j of `right`. */
struct box {
    const struct gc_certificate *certificate;
    const struct gc_matrix *B, *E;
    const double *left, *right;
    bool discrete;
};

static bool rises(enum vertex vertex, const struct box *box, size_t i, size_t j)
{
    if ((i == j && !box->discrete) || vertex >= ALL_DOWN)
        return vertex == ALL_UP && box->discrete;
    if (vertex == TIGHTEST) {
        double product = 0;
        for (size_t k = 0; k < GC_DIRECTION_RANK; k++)
            product += box->left[i * GC_DIRECTION_RANK + k] * box->right[j * GC_DIRECTION_RANK + k];
        return product < 0;
    }
    int sign = vertex == SYMMETRIC_OUTWARDS ? pair_sign(box->B, box->E, i, j) : 0;
    return (sign ? sign : gc_number_sign(gc_matrix_entry(box->B, i, j))) > 0;
}

/* Sets the shift of the weights; false if it is that of ALL_DOWN, which is tried anyway. */
static bool build_shift(struct gc_matrix *shift, enum vertex vertex, const struct box *box)
{
    const struct gc_matrix *E = box->E;
    bool weights_lower_b = box->certificate->network.model != GC_BCOP, fresh = vertex == ALL_DOWN;
    gc_matrix_copy(shift, E);
    for (size_t i = 0; i < E->rows; i++) {
        for (size_t k = E->start[i]; k < E->start[i + 1]; k++) {
            bool up = rises(vertex, box, i, E->index[k]);
            fresh = fresh || up;
            if (up == weights_lower_b)
                gc_number_negate(&shift->value[k]);
        }
    }
    return fresh;
}

/* Only the entries among the refutation's neurons need to move. */
static void keep_on_support(struct gc_proof *proof, const struct gc_matrix *shift)
{
    GC_FREED bool *touched = gc_allocate(shift->rows, sizeof *touched);
    for (size_t k = 0; k < proof->V.nonzeros; k++)
        touched[proof->V.index[k] % shift->rows] = true;
    struct gc_matrix *kept = &gc_part_add(&proof->parts, "shift")->matrix;
    gc_matrix_init(kept, shift->rows);
    for (size_t i = 0; i < shift->rows; i++) {
        for (size_t k = shift->start[i]; k < shift->start[i + 1]; k++) {
            size_t j = shift->index[k];
            if (touched[i] && touched[j])
                gc_matrix_push(kept, j, &shift->value[k]);
        }
        gc_matrix_end_row(kept);
    }
}

bool gc_refute_at_vertex(struct gc_search *search, struct gc_proof *out,
                         const struct gc_certificate *certificate, const struct gc_matrix *B,
                         const double *direction)
{
    struct gc_check check = search->limits;
    const struct gc_network *network = &certificate->network;
    GC_SCOPED(gc_matrix) E = {0}, negated = {0};
    if (!gc_tolerance_bounds(&check, &E, &certificate->claim.parts, &network->W))
        return false;
    struct box box = {certificate, B, &E, direction, direction, gc_is_leaky_map(network)};
    if (box.discrete) { /* the errors are in the lower left quarter, transposed for a field */
        gc_matrix_copy(&negated, &network->W);
        gc_matrix_negate(&negated);
        box.B = &negated;
        *(network->model == GC_DISCRETE ? &box.left : &box.right) += E.rows * GC_DIRECTION_RANK;
    }
    for (enum vertex vertex = CENTRE; vertex < VERTEX_COUNT; vertex++) {
        GC_SCOPED(gc_proof) moving = {0};
        struct gc_matrix *shift = &gc_part_add(&moving.parts, "shift")->matrix;
        if (vertex != CENTRE && !build_shift(shift, vertex, &box))
            continue;
        struct gc_certificate moved = {*network, certificate->claim, moving}; /* borrowed */
        moved.claim.outcome = vertex == CENTRE ? GC_HOLDS : GC_FAILS; /* only a refutation shifts */
        GC_SCOPED(gc_matrix) shifted = {0};
        gc_build(&shifted, &moved);
        gc_proof_clear(out);
        if (gc_search_diagonal(search, out, &shifted) == GC_REFUTED) {
            if (vertex != CENTRE)
                keep_on_support(out, shift);
            return true;
        }
    }
    return false;
}
