/* The explicit K of a decay rate: one Gamma for the whole matrix, and a floor m under M. */
#include "certify/search/given/given.h"

#include "certify/search/common/proof.h"
#include "formats/real.h"

#include <float.h>
#include <math.h>

/* The floor starts just below the margin, and each fall is twice as many bits. */
enum { FLOOR_TRIES = 12 };

/* Finds a block in `whole`, with its floor, that shows sym(Gamma B) > floor I. */
static bool find_floor(struct gc_search *search, struct gc_proof *whole, const struct gc_matrix *B,
                       const struct gc_vector *gamma)
{
    if (gc_examine(search, whole, B, gamma, &gc_diagonal_test) != GC_PROVED)
        return false;
    double least = INFINITY, margin = fmax(search->margin, DBL_EPSILON / 2);
    for (size_t i = 0; i < B->rows; i++)
        least = fmin(least, gc_real_log2(&gamma->at[i]) + gc_real_log2(gc_matrix_entry(B, i, i)));
    bool found = false;
    struct gc_vector m = {0};
    GC_SCOPED(gc_vector) lowering = {0};
    gc_vector_fill(&m, 1, &gc_zero);
    for (int step = 0; step < FLOOR_TRIES && !found && !gc_effort_expired(&search->effort);
         step++) {
        double size = least + log2(0.9 * margin) + 1 - ldexp(1, step);
        struct gc_number unrounded = gc_number_of_power(size);
        gc_number_round(m.at, &unrounded, 2, GC_ROUND_DOWN);
        GC_SCOPED(gc_matrix) lowered = {0};
        gc_vector_combine(&lowering, &m, gc_number_divide, gamma);
        gc_matrix_copy(&lowered, B);
        gc_matrix_add_diagonal(&lowered, -1, &lowering);
        gc_proof_clear(whole);
        found = gc_examine(search, whole, &lowered, gamma, &gc_diagonal_test) == GC_PROVED;
    }
    *gc_part_numbers(&whole->parts, "floor") = m;
    return found;
}

/* The reserve stays, but the spread must now serve the whole of `second`. */
static bool carry_tolerance(struct gc_search *search, struct gc_proof *whole,
                            const struct gc_proof *proof, const struct gc_matrix *second,
                            const struct gc_vector *gamma)
{
    GC_SCOPED(gc_proof) dominance = {0};
    gc_vector_copy(gc_part_numbers(&whole->parts, "reserve"), gc_numbers(&proof->parts, "reserve"));
    gc_vector_copy(gc_part_numbers(&whole->parts, "spread"), gc_numbers(&proof->parts, "spread"));
    if (proof->block_count == 1)
        return true;
    bool found = gc_find_dominance(search, &dominance, second, gamma);
    gc_proof_gamma(gc_part_numbers(&whole->parts, "spread"), &dominance, second->rows, true);
    return found;
}

static bool choose_constant(struct gc_search *search, struct gc_vector *K,
                            const struct gc_certificate *certificate, const struct gc_matrix *E,
                            const struct gc_vector *gamma, const struct gc_number *m)
{
    struct gc_check check = search->limits;
    GC_SCOPED(gc_number) square = {0};
    const struct gc_number *offset;
    bool found = gc_constant_bound(&check, &offset, &square, certificate, E, gamma, m);
    if (found) {
        GC_SCOPED(gc_number) root = gc_number_sign(&square)
                                        ? gc_number_of_power(gc_real_log2(&square) / 2 + 1e-9)
                                        : gc_zero;
        gc_number_add(&root, offset);
        gc_number_round(&root, &root, 3, GC_ROUND_UP);
        found = gc_number_log2(&root) < 3L * GC_NUMBER_MAX_EXPONENT;
        if (found)
            gc_vector_push(K, &root);
    }
    return found;
}

/* The search's Gamma may be widely spread, and then Gamma = I, if it passes, gives a smaller K. */
static void improve_by_identity(struct gc_search *search, struct gc_certificate *certificate,
                                const struct gc_matrix *B, const struct gc_matrix *E)
{
    struct gc_proof whole = {0};
    GC_SCOPED(gc_vector) ones = {0}, K = {0};
    struct gc_vector *constant = gc_part_numbers(&certificate->claim.parts, "constant");
    gc_vector_fill(&ones, B->rows, &gc_one);
    if (find_floor(search, &whole, B, &ones) &&
        choose_constant(search, &K, certificate, E, &ones, gc_numbers(&whole.parts, "floor")->at) &&
        gc_number_compare(K.at, constant->at) < 0) {
        gc_vector_copy(constant, &K);
        gc_proof_clear(&certificate->proof);
        certificate->proof = whole;
    } else {
        gc_proof_clear(&whole);
    }
}

void gc_add_constant(struct gc_search *search, struct gc_certificate *certificate,
                     const struct gc_matrix *B)
{
    struct gc_proof *proof = &certificate->proof, whole = {0};
    const struct gc_vector *reserve = gc_numbers(&proof->parts, "reserve");
    struct gc_search extra = {search->effort, search->limits};
    if (proof->block_count > 1)
        extra.limits.max_work = GC_QUICK_WORK;
    GC_SCOPED(gc_matrix) E = {0}, reduced = {0}, second = {0};
    GC_SCOPED(gc_vector) gamma = {0};
    struct gc_vector K = {0};
    struct gc_check check = search->limits;
    bool found = gc_effective_bounds(&check, &E, certificate);
    if (found && reserve->n > 0) {
        GC_SCOPED(gc_matrix) D = {0};
        gc_matrix_diagonal(&D, B->rows, reserve);
        gc_matrix_sum(&reduced, B, -1, &D);
        gc_matrix_sum(&second, &D, -1, &E);
        B = &reduced;
    }
    found =
        found && gc_assemble(&extra, &gamma, proof, B, reserve->n ? &second : NULL) &&
        find_floor(&extra, &whole, B, &gamma) &&
        (reserve->n == 0 || carry_tolerance(&extra, &whole, proof, &second, &gamma)) &&
        choose_constant(search, &K, certificate, &E, &gamma, gc_numbers(&whole.parts, "floor")->at);
    bool free_to_choose = certificate->claim.outcome == GC_HOLDS && reserve->n == 0;
    gc_proof_clear(found ? proof : &whole);
    if (found) {
        *proof = whole;
        *gc_part_numbers(&certificate->claim.parts, "constant") = K;
    }
    extra.limits.max_work = GC_QUICK_WORK;
    if (found && free_to_choose && !gc_vector_is_ones(&gamma))
        improve_by_identity(&extra, certificate, B, &E);
}
