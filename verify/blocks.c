/* Proofs by blocks: a block triangular B has a Gamma exactly when each diagonal block has. */
#include "check.h"

#include <stdlib.h>

/* If u > 0 and M_ii u_i > sum of |M_ij| u_j, Gershgorin's discs of U^-1 M U lie right of 0. */
bool gc_check_dominance(struct gc_check *check, const struct gc_form *form,
                        const struct gc_vector *u)
{
    struct gc_number sum = {0}, entry = {0}, scratch = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < form->B->rows; i++) {
        struct gc_row_pair pair = gc_row_pair(form->B, form->transpose, i);
        gc_number_multiply(&sum, &gc_zero, &gc_zero);
        while (ok && gc_row_pair_next(&pair)) {
            ok = gc_form_entry(check, &entry, form, &pair, &scratch);
            if (pair.j != i && gc_number_sign(&entry) > 0)
                gc_number_negate(&entry);
            ok = ok && gc_add_product(check, &sum, &entry, gc_vector_entry(u, pair.j), &scratch);
        }
        if (ok && gc_number_sign(&sum) < (form->semidefinite ? 0 : 1))
            ok = gc_fail(&check->why, "row %zu of M is not diagonally dominant", i + 1);
    }
    gc_number_clear(&sum);
    gc_number_clear(&entry);
    gc_number_clear(&scratch);
    return ok;
}

static bool block_is_well_formed(struct gc_check *check, const struct gc_block *block, size_t n,
                                 enum gc_test test)
{
    bool minors = block->method == GC_MINORS, dominance = block->method == GC_DOMINANCE;
    if (minors != (test == GC_TEST_MINORS) || (test == GC_TEST_DOMINANT && !dominance))
        return gc_fail(&check->why, "the method %s does not show this condition",
                       gc_method_names[block->method]);
    if (!gc_check_positive(check, &block->gamma, minors ? 0 : n, "Γ") ||
        !gc_check_positive(check, &block->weights, dominance ? n : 0, "u"))
        return false;
    if (test == GC_TEST_IDENTITY && !gc_vector_is_ones(&block->gamma))
        return gc_fail(&check->why, "this condition allows only Γ = I");
    if (test == GC_TEST_DOMINANT && !gc_vector_is_ones(&block->weights))
        return gc_fail(&check->why, "this condition allows only u = 1");
    return true;
}

bool gc_check_block(struct gc_check *check, const struct gc_matrix *B, const struct gc_block *block,
                    enum gc_test test)
{
    if (!block_is_well_formed(check, block, B->rows, test))
        return false;
    if (block->method == GC_MINORS)
        return gc_check_minors(check, B, NULL);
    struct gc_matrix transpose;
    gc_matrix_transpose(&transpose, B);
    struct gc_form form = {B, &transpose, &block->gamma, test == GC_TEST_SEMIDEFINITE};
    bool exact = block->method == GC_EXACT || (check->exact && test != GC_TEST_DOMINANT);
    bool ok = exact                         ? gc_check_exact(check, &form)
              : block->method == GC_ROUNDED ? gc_check_rounded(check, &form)
                                            : gc_check_dominance(check, &form, &block->weights);
    gc_matrix_clear(&transpose);
    return ok;
}

/* Sets rank[i] to the number, from 1, of the one block that holds row i. */
static bool partition(struct gc_check *check, uint32_t *rank, size_t n,
                      const struct gc_proof *proof)
{
    size_t covered = 0;
    for (size_t b = 0; b < proof->block_count; b++) {
        const struct gc_indices *members = &proof->blocks[b].members;
        if (members->n == 0)
            return gc_fail(&check->why, "block %zu is empty", b + 1);
        for (size_t p = 0; p < members->n; p++, covered++) {
            if (members->at[p] >= n || rank[members->at[p]] != 0)
                return gc_fail(&check->why, "the blocks list row %u twice, or it does not exist",
                               members->at[p] + 1);
            rank[members->at[p]] = (uint32_t)b + 1;
        }
    }
    return covered == n || gc_fail(&check->why, "the blocks cover %zu of %zu rows", covered, n);
}

static bool is_triangular(struct gc_check *check, const struct gc_matrix *B, const uint32_t *rank)
{
    for (size_t i = 0; i < B->rows; i++) {
        for (size_t k = B->start[i]; k < B->start[i + 1]; k++) {
            if (rank[B->index[k]] > rank[i])
                return gc_fail(&check->why, "row %zu depends on row %u, which is in a later block",
                               i + 1, B->index[k] + 1);
        }
    }
    return true;
}

static bool check_members(struct gc_check *check, const struct gc_matrix *B,
                          const struct gc_block *block, enum gc_test test, uint32_t *place)
{
    size_t in_place = 0;
    while (in_place < block->members.n && block->members.at[in_place] == in_place)
        in_place++;
    if (in_place == B->rows)
        return gc_check_block(check, B, block, test);
    struct gc_matrix part;
    gc_matrix_select(&part, B, &block->members, place);
    bool ok = gc_check_block(check, &part, block, test);
    gc_matrix_clear(&part);
    return ok;
}

bool gc_check_blocks(struct gc_check *check, const struct gc_matrix *B,
                     const struct gc_matrix *second, const struct gc_proof *proof,
                     enum gc_test test)
{
    uint32_t *rank = gc_allocate(B->rows, sizeof *rank),
             *place = gc_allocate(B->rows, sizeof *place);
    bool ok = partition(check, rank, B->rows, proof) && is_triangular(check, B, rank) &&
              (!second || is_triangular(check, second, rank));
    for (size_t b = 0; ok && b < proof->block_count; b++) {
        const struct gc_block *block = &proof->blocks[b];
        ok = check_members(check, B, block, test, place);
        if (ok && second) {
            struct gc_block spread = {GC_DOMINANCE, block->members, block->gamma};
            for (size_t p = 0; p < block->members.n; p++)
                gc_vector_push(&spread.weights, &proof->list[GC_SPREAD].at[block->members.at[p]]);
            ok = check_members(check, second, &spread, GC_TEST_DIAGONAL, place) ||
                 gc_fail(&check->why, "the reserve does not cover the tolerance: %s",
                         check->why.text);
            gc_vector_clear(&spread.weights);
        }
        if (!ok && proof->block_count > 1)
            gc_fail(&check->why, "block %zu: %s", b + 1, check->why.text);
    }
    free(rank);
    free(place);
    return ok;
}
