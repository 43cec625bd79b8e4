#include "certify/search/common/proof.h"

#include <assert.h>

static size_t member(const struct gc_indices *members, size_t i)
{
    return members ? members->at[i] : i;
}

static void begin_vector(struct gc_proof *proof, size_t order, const struct gc_number *d)
{
    if (!proof->V.start)
        gc_matrix_init(&proof->V, order);
    gc_vector_push(&proof->d, d);
}

void gc_proof_add_vector(struct gc_proof *proof, size_t order, const struct gc_number *d,
                         const struct gc_vector *v, const struct gc_indices *members)
{
    GC_SCOPED(gc_number) c = gc_one, x = {0};
    size_t nonzeros = 0;
    for (size_t i = 0; i < v->n; i++) {
        gc_number_cover_denominator(&c, &v->at[i]);
        nonzeros += gc_number_sign(&v->at[i]) != 0;
    }
    if (nonzeros == 0)
        return;
    gc_number_multiply(&x, &c, &c);
    gc_number_divide(&x, d ? d : &x, &x);
    begin_vector(proof, order, &x);
    for (size_t i = 0; i < v->n; i++) {
        gc_number_multiply(&x, &c, &v->at[i]);
        gc_matrix_push(&proof->V, member(members, i), &x);
    }
    gc_matrix_end_row(&proof->V);
}

void gc_proof_add_pair(struct gc_proof *proof, size_t order, size_t i, const struct gc_number *a,
                       size_t j, const struct gc_number *b)
{
    uint32_t rows[] = {(uint32_t)(i < j ? i : j), (uint32_t)(i < j ? j : i)};
    struct gc_number entries[] = {i < j ? *a : *b, i < j ? *b : *a}; /* borrowed */
    gc_proof_add_vector(proof, order, NULL, &(struct gc_vector){2, entries},
                        &(struct gc_indices){2, rows});
}

void gc_proof_add_outweighing(struct gc_proof *proof, size_t order, size_t i, size_t j,
                              const struct gc_number *diagonal, const struct gc_number *coupling)
{
    /* Each logarithm is good to within 2. */
    long power =
        gc_number_sign(diagonal) ? gc_number_log2(diagonal) - gc_number_log2(coupling) + 4 : 0;
    struct gc_number entry = gc_number_of(gc_number_sign(coupling) > 0, 1, (int)power, 0);
    gc_proof_add_pair(proof, order, i, &entry, j, &gc_one);
}

void gc_proof_add_ordered(struct gc_proof *proof, enum gc_method method, size_t n,
                          const uint32_t *order, const struct gc_vector *gamma,
                          const struct gc_vector *u)
{
    struct gc_block *block = gc_proof_add_block(proof);
    block->method = method;
    for (size_t p = 0; p < n; p++)
        gc_indices_push(&block->members, order ? order[p] : p);
    if (gamma)
        block->gamma = gc_subvector(gamma, &block->members);
    if (u)
        block->weights = gc_subvector(u, &block->members);
}

void gc_proof_lift(struct gc_proof *out, const struct gc_proof *local,
                   const struct gc_indices *members, size_t order)
{
    for (size_t b = 0; b < local->block_count; b++) {
        const struct gc_block *source = &local->blocks[b];
        struct gc_block *block = gc_proof_add_block(out);
        block->method = source->method;
        for (size_t p = 0; p < source->members.n; p++)
            gc_indices_push(&block->members, member(members, source->members.at[p]));
        gc_vector_copy(&block->gamma, &source->gamma);
        gc_vector_copy(&block->weights, &source->weights);
    }
    out->transposed = local->transposed;
    for (size_t c = 0; c < local->d.n; c++) {
        begin_vector(out, order, &local->d.at[c]);
        for (size_t k = local->V.start[c]; k < local->V.start[c + 1]; k++)
            gc_matrix_push(&out->V, member(members, local->V.index[k]), &local->V.value[k]);
        gc_matrix_end_row(&out->V);
    }
}

void gc_proof_gamma(struct gc_vector *out, const struct gc_proof *proof, size_t order)
{
    gc_vector_fill(out, order, &gc_one);
    gc_gather_gamma(out, order, proof, &(struct gc_reason){""});
}

enum gc_verdict gc_proof_verdict(const struct gc_proof *proof)
{
    assert(proof->block_count == 0 || proof->d.n == 0);
    return proof->block_count > 0 ? GC_PROVED : proof->d.n > 0 ? GC_REFUTED : GC_UNDECIDED;
}

bool gc_keep_block(const struct gc_search *search, struct gc_proof *proof,
                   const struct gc_matrix *B, const struct gc_test *test)
{
    assert(proof->block_count == 1);
    struct gc_check check = search->limits;
    if (!test->holds(&check, B, proof))
        gc_proof_clear(proof);
    return proof->block_count > 0;
}

bool gc_keep_vectors(const struct gc_search *search, struct gc_proof *proof,
                     const struct gc_matrix *B, const struct gc_test *test,
                     const struct gc_vector *gamma)
{
    struct gc_check check = search->limits;
    bool strict = test == &gc_semidefinite_test;
    if (gamma ? !gc_check_trace(&check, B, proof, gamma, strict) : !test->fails(&check, B, proof))
        gc_proof_clear(proof);
    return proof->d.n > 0;
}
