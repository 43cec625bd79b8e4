/* A tolerance is refuted by any one matrix within it that has no Gamma. */
#include "certify/search/pencil/pencil.h"

/* Which way each entry of B moves, by its whole bound. The diagonal always falls. */
enum vertex {
    CENTRE,   /* nothing moves */
    TIGHTEST, /* so as to lower x'Bx, for the direction x in which the test was tightest */
    OUTWARDS, /* away from 0 */
    SYMMETRIC_OUTWARDS, /* so as to raise each product b_ij b_ji */
    ALL_DOWN,
    VERTEX_COUNT
};

/* The way in which both entries of a pair move to make their product largest. */
static int pair_sign(const struct gc_matrix *B, const struct gc_matrix *E, size_t i, size_t j)
{
    GC_SCOPED(gc_number) a = {0}, b = {0};
    gc_number_multiply(&a, gc_matrix_entry(B, i, j), gc_matrix_entry(E, j, i));
    gc_number_multiply(&b, gc_matrix_entry(B, j, i), gc_matrix_entry(E, i, j));
    gc_number_add(&a, &b);
    int sign = gc_number_sign(&a);
    return sign;
}

static bool rises(enum vertex vertex, const struct gc_matrix *B, const struct gc_matrix *E,
                  size_t i, size_t j, const double *direction)
{
    if (i == j || vertex == ALL_DOWN)
        return false;
    if (vertex == TIGHTEST)
        return (direction[i] < 0) != (direction[j] < 0);
    int sign = vertex == SYMMETRIC_OUTWARDS ? pair_sign(B, E, i, j) : 0;
    return (sign ? sign : gc_number_sign(gc_matrix_entry(B, i, j))) > 0;
}

/* Sets the shift of the weights; false if it is that of ALL_DOWN, which is tried anyway. */
static bool build_shift(struct gc_matrix *shift, enum vertex vertex, const struct gc_matrix *E,
                        const struct gc_certificate *certificate, const struct gc_matrix *B,
                        const double *direction)
{
    bool weights_lower_b = certificate->network.model != GC_BCOP, fresh = vertex == ALL_DOWN;
    gc_matrix_copy(shift, E);
    for (size_t i = 0; i < E->rows; i++) {
        for (size_t k = E->start[i]; k < E->start[i + 1]; k++) {
            bool up = rises(vertex, B, E, i, E->index[k], direction);
            fresh = fresh || up;
            if (up == weights_lower_b)
                gc_number_negate(&shift->value[k]);
        }
    }
    return fresh;
}

/* Only the entries among the refutation's rows need to move. */
static void keep_on_support(struct gc_proof *proof, const struct gc_matrix *shift)
{
    GC_SCOPED(gc_matrix) touched = gc_transposed(&proof->V);
    struct gc_matrix *kept = &gc_part_add(&proof->parts, "shift")->matrix;
    gc_matrix_init(kept, shift->rows);
    for (size_t i = 0; i < shift->rows; i++) {
        for (size_t k = shift->start[i]; k < shift->start[i + 1]; k++) {
            size_t j = shift->index[k];
            if (touched.start[i] < touched.start[i + 1] && touched.start[j] < touched.start[j + 1])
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
    GC_SCOPED(gc_matrix) E = {0};
    if (!gc_tolerance_bounds(&check, &E, &certificate->claim.parts, &certificate->network.W))
        return false;
    for (enum vertex vertex = CENTRE; vertex < VERTEX_COUNT; vertex++) {
        GC_SCOPED(gc_proof) moving = {0};
        struct gc_matrix *shift = &gc_part_add(&moving.parts, "shift")->matrix;
        if (vertex != CENTRE && !build_shift(shift, vertex, &E, certificate, B, direction))
            continue;
        struct gc_certificate moved = {certificate->network, certificate->claim,
                                       moving};                       /* borrowed */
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
