/*
 * A pencil, block by block. If each R is block triangular and each diagonal block of F(Y) is
 * definite, then so is all of F once the unknowns of block b are scaled by a small enough e^b.
 */
#include "pencil.h"

#include <stdlib.h>

/* M is one diagonal block of 2F, the sum over the terms of Y R + R' Y. */
struct block_of_pencil {
    struct gc_symmetric M; /* first, so that make_row finds the rest */
    size_t count;
    struct summand {
        struct gc_vector Y;            /* with the term's sign */
        struct gc_matrix R, transpose; /* R is borrowed */
    } term[GC_MAX_TERMS];
    const uint32_t *member;
    uint32_t *place; /* of each row of F in the block, from 1; or 0 */
    uint32_t *slot;  /* of each column of M in the current row, from 1; or 0 */
    uint64_t words;  /* of the current row, most of them counted twice */
    struct gc_number scratch;
};

/* Adds y r to the current row at column j of F, if that is among the first `end` of the block. */
static void add_entry(struct gc_check *check, struct block_of_pencil *F, size_t j, size_t end,
                      const struct gc_number *y, const struct gc_number *r)
{
    if (F->place[j] == 0 || F->place[j] > end)
        return;
    uint32_t column = F->place[j] - 1;
    if (F->slot[column] == 0) {
        F->M.column[F->M.count] = column;
        F->slot[column] = (uint32_t)++F->M.count;
        if (check)
            gc_number_set_zero(&F->M.value.at[F->slot[column] - 1]);
    }
    struct gc_number *sum = &F->M.value.at[F->slot[column] - 1];
    if (check && !check->over_limit && gc_add_product(check, sum, y, r, &F->scratch))
        gc_afford_table(check, F->words += gc_number_words(sum), 4);
}

/* Entry (i, j) is the sum of y_i r_ij + y_j r_ji. */
static bool make_row(struct gc_check *check, struct gc_symmetric *M, size_t row, size_t end)
{
    struct block_of_pencil *F = (struct block_of_pencil *)M;
    size_t i = F->member[row];
    for (F->words = 0; M->count > 0; M->count--)
        F->slot[M->column[M->count - 1]] = 0;
    for (const struct summand *t = F->term; t < F->term + F->count; t++) {
        const struct gc_matrix *R = &t->R, *T = &t->transpose;
        for (size_t k = R->start[i]; k < R->start[i + 1]; k++)
            add_entry(check, F, R->index[k], end, &t->Y.at[i], &R->value[k]);
        for (size_t k = T->start[i]; k < T->start[i + 1]; k++)
            add_entry(check, F, T->index[k], end, &t->Y.at[T->index[k]], &T->value[k]);
    }
    return !check || !check->over_limit;
}

static void block_of_pencil_clear(struct block_of_pencil *F)
{
    for (size_t t = 0; t < F->count; t++) {
        gc_vector_clear(&F->term[t].Y);
        gc_matrix_clear(&F->term[t].transpose);
    }
    gc_vector_clear(&F->M.value);
    gc_number_clear(&F->scratch);
    free(F->place);
}

bool gc_check_triangular(struct gc_check *check, const struct gc_matrix *R,
                         const struct gc_proof *proof)
{
    GC_SCOPED(gc_indices) rank = {R->rows, gc_allocate(R->rows, sizeof(uint32_t))};
    size_t covered = 0; /* rank[i] becomes the number, from 1, of the one block that holds row i */
    check->taken |= GC_BLOCKS;
    if (proof->block_count == 0)
        return gc_fail(&check->why, "the proof has no blocks");
    for (size_t b = 0; b < proof->block_count; b++) {
        for (size_t p = 0; p < proof->blocks[b].members.n; p++, covered++) {
            size_t i = proof->blocks[b].members.at[p];
            if (i >= R->rows || rank.at[i] != 0)
                return gc_fail(&check->why, "the blocks list row %zu twice, or wrongly", i + 1);
            rank.at[i] = (uint32_t)b + 1;
        }
    }
    if (covered != R->rows)
        return gc_fail(&check->why, "the blocks cover %zu of %zu rows", covered, R->rows);
    for (size_t i = 0; i < R->rows; i++) {
        for (size_t k = R->start[i]; k < R->start[i + 1]; k++) {
            if (rank.at[R->index[k]] > rank.at[i])
                return gc_fail(&check->why, "row %zu depends on a later block", i + 1);
        }
    }
    return true;
}

bool gc_check_pencil(struct gc_check *check, const struct gc_pencil *pencil, size_t k,
                     const struct gc_vector *Y, const struct gc_proof *proof, bool semidefinite)
{
    size_t n = pencil->inequality[k].order;
    uint32_t *room = gc_allocate(3 * n, sizeof *room);
    GC_SCOPED(block_of_pencil) F = {.place = room, .slot = room + n};
    F.M = (struct gc_symmetric){0, make_row, 0, room + 2 * n, {n, gc_allocate(n, sizeof gc_zero)}};
    GC_SCOPED(gc_matrix) identity = {0};
    for (const struct gc_term *t = pencil->term; t < pencil->term + pencil->term_count; t++) {
        const struct gc_unknown *unknown = &pencil->unknown[t->unknown];
        if (unknown->cone != GC_POSITIVE_DIAGONAL || t->L.rows || pencil->inequality[k].F0.rows)
            return gc_fail(&check->why, "the pencil must first be multiplied out");
        if (t->inequality != k)
            continue;
        if (!t->R.rows && !identity.rows)
            gc_matrix_diagonal(&identity, n, &gc_ones);
        struct summand *summand = &F.term[F.count++];
        summand->R = t->R.rows ? t->R : identity;
        if (!gc_check_triangular(check, &summand->R, proof) ||
            !gc_vector_positive(&Y[t->unknown], n, unknown->name, &check->why))
            return false;
        struct gc_number sign = gc_number_of(t->sign < 0, 1, 0, 0);
        gc_vector_combine(&summand->Y, &(struct gc_vector){1, &sign}, gc_number_multiply,
                          &Y[t->unknown]);
        gc_matrix_transpose(&summand->transpose, &summand->R);
    }
    for (size_t b = 0; b < proof->block_count; b++) {
        const struct gc_block *block = &proof->blocks[b];
        F.member = block->members.at;
        F.M.order = block->members.n;
        for (size_t p = 0; p < F.M.order; p++)
            F.place[F.member[p]] = (uint32_t)p + 1;
        if (!gc_check_definite(check, &F.M, block, semidefinite))
            return proof->block_count > 1 &&
                   gc_fail(&check->why, "block %zu: %s", b + 1, check->why.text);
        for (size_t p = 0; p < F.M.order; p++)
            F.place[F.member[p]] = 0;
    }
    return true;
}
