/* The explicit K of a decay rate: one Gamma for the whole matrix, and a floor m under M. */
#include "certify/search/given/given.h"

#include "certify/search/common/proof.h"
#include "certify/search/pencil/interval_matrix.h"
#include "formats/real.h"

#include <float.h>
#include <math.h>

#define FIRST_FLOOR 0.9   /* of the margin; each fall from there is twice as many bits */
#define SURE_FLOOR 0.3    /* of the margin, is taken without a further factor */
#define LEAST_MARGIN 1e-8 /* that is estimated well enough for that */
#define ROOT_ERROR 1e-9   /* bounds the error in the logarithm of a square root */

enum { FLOOR_TRIES = 12, FLOOR_DIGITS = 2, CONSTANT_DIGITS = 3 };

/* The binary logarithm of the least diagonal entry of sym(Gamma B). */
static double least_diagonal(const struct gc_matrix *B, const struct gc_vector *gamma)
{
    double least = INFINITY;
    for (size_t i = 0; i < B->rows; i++)
        least = fmin(least, gc_real_log2(&gamma->at[i]) + gc_real_log2(gc_matrix_entry(B, i, i)));
    return least;
}

/* About 2^bits, as a list of one short number. The caller clears it. */
static struct gc_vector floor_of(double bits)
{
    struct gc_number size = gc_number_of_power(bits);
    struct gc_vector m = gc_vector_filled(1, &size);
    gc_number_round(m.at, &size, FLOOR_DIGITS, GC_ROUND_DOWN);
    return m;
}

/* Finds a block in `whole`, with its floor, that shows sym(Gamma B) > floor I. */
static bool find_floor(struct gc_search *search, struct gc_proof *whole, const struct gc_matrix *B,
                       const struct gc_vector *gamma)
{
    if (gc_examine(search, whole, B, gamma, &gc_diagonal_test) != GC_PROVED)
        return false;
    double least = least_diagonal(B, gamma), margin = fmax(search->margin, DBL_EPSILON / 2);
    for (int step = 0; step < FLOOR_TRIES && !gc_effort_expired(&search->effort); step++) {
        GC_SCOPED(gc_vector) m = floor_of(least + log2(FIRST_FLOOR * margin) + 1 - ldexp(1, step));
        GC_SCOPED(gc_vector) lowering = {0};
        gc_vector_combine(&lowering, &m, gc_number_divide, gamma);
        GC_SCOPED(gc_matrix) lowered = gc_lowered(B, &lowering);
        gc_proof_clear(whole);
        if (gc_gamma_passes(search, whole, &lowered, gamma, &gc_diagonal_test)) {
            gc_vector_copy(gc_part_numbers(&whole->parts, "floor"), &m);
            return true;
        }
    }
    return false;
}

/* Discrete time needs no floor. */
static bool find_whole(struct gc_search *search, struct gc_proof *whole, const struct gc_matrix *B,
                       const struct gc_vector *gamma, bool discrete)
{
    gc_proof_clear(whole);
    return discrete ? gc_gamma_passes(search, whole, B, gamma, &gc_diagonal_test)
                    : find_floor(search, whole, B, gamma);
}

/*
 * A large proof by one factor is kept, since another costs as much as the search. Its floor comes
 * from the margin that the search estimated; should that be too high, gc_submit drops the constant.
 */
static bool keep_whole(struct gc_search *search, struct gc_proof *whole,
                       const struct gc_proof *proof, const struct gc_matrix *B,
                       const struct gc_vector *gamma, bool discrete)
{
    bool estimated = search->margin > LEAST_MARGIN && search->margin <= 1;
    if (proof->block_count > 1 || proof->blocks->method != GC_ROUNDED ||
        B->rows <= GC_QUICK_ORDER || !(discrete || estimated))
        return false;
    gc_proof_lift(whole, proof, NULL, B->rows);
    if (discrete)
        return true;
    GC_SCOPED(gc_vector) m = floor_of(least_diagonal(B, gamma) + log2(SURE_FLOOR * search->margin));
    gc_vector_copy(gc_part_numbers(&whole->parts, "floor"), &m);
    return true;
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
    if (!gc_find_dominance(search, &dominance, second, gamma))
        return false;
    gc_vector_copy(gc_part_numbers(&whole->parts, "spread"), &dominance.blocks->weights);
    return true;
}

/* Moves `whole` into the certificate, with the K of its floor, unless that has as small a K. */
static bool adopt(struct gc_search *search, struct gc_certificate *certificate,
                  struct gc_proof *whole, const struct gc_matrix *E, const struct gc_vector *gamma)
{
    struct gc_check check = search->limits;
    GC_SCOPED(gc_number) square = {0}, K = {0};
    const struct gc_number *offset, *m = gc_numbers(&whole->parts, "floor")->at;
    if (!gc_constant_bound(&check, &offset, &square, certificate, E, gamma, m))
        return false;
    if (gc_number_sign(&square))
        K = gc_number_of_power(gc_real_log2(&square) / 2 + ROOT_ERROR);
    gc_number_add(&K, offset);
    gc_number_round(&K, &K, CONSTANT_DIGITS, GC_ROUND_UP);
    const struct gc_vector *old = gc_numbers(&certificate->claim.parts, "constant");
    if (gc_number_log2(&K) >= 3L * GC_NUMBER_MAX_EXPONENT ||
        (old->n && gc_number_compare(&K, old->at) >= 0))
        return false;
    gc_vector_fill(gc_part_numbers(&certificate->claim.parts, "constant"), 1, &K);
    gc_proof_clear(&certificate->proof);
    certificate->proof = *whole;
    *whole = (struct gc_proof){0};
    return true;
}

void gc_add_constant(struct gc_search *search, struct gc_certificate *certificate,
                     const struct gc_matrix *B)
{
    const struct gc_proof *proof = &certificate->proof;
    bool tolerant = gc_numbers(&proof->parts, "reserve")->n > 0;
    bool discrete = gc_is_leaky_map(&certificate->network);
    if (tolerant && discrete && proof->block_count > 1)
        return; /* the spread is for y, and scaling the blocks would need another */
    struct gc_search extra = {search->effort, search->limits};
    if (proof->block_count > 1)
        extra.limits.max_work = GC_QUICK_WORK;
    GC_SCOPED(gc_matrix) E = {0}, reduced = {0}, second = {0};
    GC_SCOPED(gc_vector) gamma = {0};
    GC_SCOPED(gc_proof) whole = {0};
    struct gc_check check = search->limits;
    if (!gc_effective_bounds(&check, &E, certificate))
        return;
    if (tolerant) {
        gc_matrix_copy(&reduced, B);
        if (!gc_split_by_reserve(&check, &reduced, &second, certificate, proof))
            return;
        B = &reduced;
    }
    if (!gc_assemble(&extra, &gamma, proof, B, tolerant ? &second : NULL))
        return;
    bool kept = keep_whole(search, &whole, proof, B, &gamma, discrete);
    if (!kept && !find_whole(&extra, &whole, B, &gamma, discrete))
        return;
    if (tolerant && !carry_tolerance(&extra, &whole, proof, &second, &gamma))
        return;
    /* A search that ends in a factor has tried Gamma = I first. */
    bool free_to_choose = certificate->claim.outcome == GC_HOLDS && !tolerant && !kept;
    if (!adopt(search, certificate, &whole, &E, &gamma) || !free_to_choose ||
        gc_vector_is_ones(&gamma))
        return;
    /* The search's Gamma may be widely spread. Then Gamma = I, if it passes, gives a smaller K.
     */
    extra.limits.max_work = GC_QUICK_WORK;
    gc_vector_fill(&gamma, B->rows, &gc_one);
    if (find_whole(&extra, &whole, B, &gamma, discrete))
        adopt(&extra, certificate, &whole, &E, &gamma);
}
