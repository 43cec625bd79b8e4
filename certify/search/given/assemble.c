/*
 * One Gamma for the whole matrix. Scale M to a unit diagonal. If every entry that joins two blocks
 * is at most t / sqrt(deg_i deg_j), where deg counts such entries, those entries together have norm
 * at most t. So M is definite once t is below the margins of the blocks.
 */
#include "certify/search/given/given.h"

#include "certify/search/common/proof.h"
#include "formats/real.h"

#include <math.h>

#define FIRST_T 0.99 /* later tries take t = 1/4 and square it each time */

enum { MANY_BLOCKS = 100, TRIES = 10, DIGIT_PAIRS = 40 /* that one unit of work multiplies */ };

struct assembly {
    const struct gc_proof *proof;
    const struct gc_matrix *matrices[2];
    size_t n;
    uint32_t *block;       /* of each row */
    double *degree, *size; /* size is log2 gamma_i, as scaled so far */
};

/* The largest log2 of a factor on the Gamma of block b that keeps its inflow within t. */
static double room(const struct assembly *a, const struct gc_matrix *B, size_t b, double log2_t)
{
    const struct gc_indices *members = &a->proof->blocks[b].members;
    double most = 0;
    for (size_t p = 0; p < members->n; p++) {
        size_t i = members->at[p];
        double diagonal = gc_real_log2(gc_matrix_entry(B, i, i));
        for (size_t k = B->start[i]; k < B->start[i + 1]; k++) {
            size_t j = B->index[k];
            if (a->block[j] != b)
                most = fmin(most, a->size[j] - a->size[i] + 2 + 2 * log2_t + diagonal +
                                      gc_real_log2(gc_matrix_entry(B, j, j)) -
                                      2 * gc_real_log2(&B->value[k]) -
                                      log2(a->degree[i] * a->degree[j]));
        }
    }
    return most;
}

/*
 * Scales each block by a short decimal. Rounding adds up along a chain, so many blocks get three
 * digits. False, with the reason, if the numbers get too long to write or to work with.
 */
static bool weigh(struct gc_search *search, struct gc_vector *gamma, struct assembly *a,
                  double log2_t)
{
    const struct gc_proof *proof = a->proof;
    GC_FREED struct gc_number *scale = gc_allocate(proof->block_count, sizeof *scale);
    int lowest = 0, places = proof->block_count > MANY_BLOCKS ? 2 : 0;
    gc_proof_gamma(gamma, proof, a->n);
    for (size_t i = 0; i < a->n; i++)
        a->size[i] = gc_real_log2(&gamma->at[i]);
    for (size_t b = 0; b < proof->block_count; b++) {
        double decades = 0;
        for (int side = 0; side < 2 && a->matrices[side]; side++)
            decades = fmin(decades, room(a, a->matrices[side], b, log2_t) * log10(2));
        int power = (int)floor(decades) - places;
        double digits = floor(pow(10, decades - power));
        scale[b] = gc_number_of(false, (uint64_t)digits, power, power);
        for (size_t p = 0; p < proof->blocks[b].members.n; p++)
            a->size[proof->blocks[b].members.at[p]] += log2(digits) + power * log2(10);
        lowest = power + places < lowest ? power + places : lowest;
        if (lowest <= -GC_MOST_DECADES)
            return gc_fail(&search->why, "one Γ for the whole matrix would need numbers past 1e%d",
                           GC_NUMBER_MAX_EXPONENT);
    }
    struct gc_number lift = gc_number_of(false, 1, -lowest, -lowest);
    for (size_t i = 0; i < a->n; i++) {
        gc_number_multiply(&gamma->at[i], &gamma->at[i], &scale[a->block[i]]);
        gc_number_multiply(&gamma->at[i], &gamma->at[i], &lift);
    }
    struct gc_check check = search->limits;
    return gc_afford(&check, a->n, (uint64_t)(lowest * lowest) / DIGIT_PAIRS) ||
           gc_fail(&search->why, "%s", check.why.text);
}

static bool passes(struct gc_search *search, const struct gc_matrix *B,
                   const struct gc_vector *gamma)
{
    GC_SCOPED(gc_proof) whole = {0};
    return gc_gamma_passes(search, &whole, B, gamma, &gc_diagonal_test);
}

void gc_apply_reserve(struct gc_matrix *B, struct gc_matrix *E, const struct gc_vector *reserve)
{
    gc_matrix_add_diagonal(B, -1, reserve);
    gc_matrix_add_diagonal(E, -1, reserve);
    gc_matrix_negate(E);
}

bool gc_assemble(struct gc_search *search, struct gc_vector *gamma, const struct gc_proof *proof,
                 const struct gc_matrix *B, const struct gc_matrix *second)
{
    size_t n = B->rows;
    if (proof->block_count == 1) {
        gc_proof_gamma(gamma, proof, n);
        return true;
    }
    GC_FREED uint32_t *block = gc_allocate(n, sizeof *block);
    GC_FREED double *degree = gc_reals(n, 0), *size = gc_reals(n, 0);
    struct assembly a = {proof, {B, second}, n, block, degree, size};
    for (size_t b = 0; b < proof->block_count; b++) {
        for (size_t p = 0; p < proof->blocks[b].members.n; p++)
            a.block[proof->blocks[b].members.at[p]] = (uint32_t)b;
    }
    for (int side = 0; side < 2 && a.matrices[side]; side++) {
        const struct gc_matrix *A = a.matrices[side];
        for (size_t i = 0; i < n; i++) {
            for (size_t k = A->start[i]; k < A->start[i + 1]; k++) {
                a.degree[i] += a.block[A->index[k]] != a.block[i];
                a.degree[A->index[k]] += a.block[A->index[k]] != a.block[i];
            }
        }
    }
    /* The margins are not known, so t is lowered until the whole passes. */
    for (int step = 0; step < TRIES && !gc_effort_expired(&search->effort); step++) {
        if (!weigh(search, gamma, &a, step ? -ldexp(1, step) : log2(FIRST_T)))
            return false;
        if (passes(search, B, gamma) && (!second || passes(search, second, gamma)))
            return true;
    }
    return false;
}
