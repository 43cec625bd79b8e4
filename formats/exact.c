#include "formats/exact.h"

#include <stdlib.h>
#include <string.h>

char *gc_copy_text(const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(gc_allocate(size, 1), text, size);
}

void gc_number_subtract(struct gc_number *sum, const struct gc_number *x)
{
    gc_number_difference(sum, sum, x);
}

void gc_number_shift(struct gc_number *x, long two, long five)
{
    long own_two, own_five;
    mpq_t room;
    mpq_srcptr q = gc_number_factors(room, &own_two, &own_five, x);
    if (mpq_sgn(q) != 0)
        gc_number_set(x, q, own_two + two, own_five + five);
}

/* Divides the prime out of q != 0 and returns its exponent. */
static long remove_prime(mpq_ptr q, mp_limb_t prime)
{
    mpz_t factor;
    mpz_roinit_n(factor, &prime, 1);
    return (long)mpz_remove(mpq_numref(q), mpq_numref(q), factor) -
           (long)mpz_remove(mpq_denref(q), mpq_denref(q), factor);
}

void gc_number_reduce(struct gc_number *x)
{
    long two, five;
    mpq_t room, rest;
    mpq_srcptr q = gc_number_factors(room, &two, &five, x);
    if (mpq_sgn(q) == 0) {
        gc_number_clear(x);
    } else if (q == room) { /* a word */
        uint64_t word = mpz_getlimbn(mpq_numref(q), 0);
        two += __builtin_ctzl(word);
        for (word >>= __builtin_ctzl(word); word % 5 == 0; word /= 5)
            five++;
        *x = gc_number_of(mpq_sgn(q) < 0, word, (int)two, (int)five);
    } else {
        mpq_init(rest);
        mpq_set(rest, q);
        two += remove_prime(rest, 2);
        five += remove_prime(rest, 5);
        gc_number_set(x, rest, two, five);
        mpq_clear(rest);
    }
}

size_t gc_vector_first_nonpositive(const struct gc_vector *v)
{
    size_t i = 0;
    while (i < v->n && gc_number_sign(&v->at[i]) > 0)
        i++;
    return i;
}

bool gc_form_entry(struct gc_check *check, struct gc_number *out, const struct gc_vector *gamma,
                   const struct gc_row_pair *pair, struct gc_number *scratch)
{
    gc_number_multiply(out, gc_vector_entry(gamma, pair->i), pair->a);
    return gc_add_product(check, out, gc_vector_entry(gamma, pair->j), pair->b, scratch);
}

void gc_condition_names(const char *names[GC_MAX_CONDITIONS + 1])
{
    /* clang-format off */
    static const char *const first[GC_MAX_CONDITIONS + 1] = {
        "P1", "theorem-5", "contraction", "lotka-volterra", "P3", "P2", "D", "D1", "D2", "D3", "D4",
        "D5", "D6", "D7", "D8", "li-chen", "li-chen-corollary", "P4", "E1", "E2", "E3", "C4", "C2",
        "C5", "C3", "C1", "H", "H1", "H2", "H3", "H4"};
    /* clang-format on */
    memcpy(names, first, sizeof first);
    for (size_t k = 0, count = 0; gc_condition_at(k); k++) {
        while (names[count])
            count++;
        if (gc_name_index(names, gc_condition_at(k)->name) < 0)
            names[count] = gc_condition_at(k)->name;
    }
}

void gc_sufficient_condition_names(const char *names[GC_MAX_CONDITIONS + 1])
{
    size_t count = 0;
    gc_condition_names(names);
    for (size_t k = 0; names[k]; k++) {
        const struct gc_condition *row = gc_condition_named(names[k]);
        if (!GC_IS_ONE_OF(row, "stability", "equilibria", "repeated", "relu-cone"))
            names[count++] = names[k];
    }
    names[count] = NULL;
}

void gc_build(struct gc_matrix *B, const struct gc_certificate *certificate)
{
    struct gc_goal goal = gc_goal_of(certificate);
    goal.check = &(struct gc_check){.max_work = UINT64_MAX, .max_megabytes = UINT64_MAX};
    if (goal.tested.build)
        goal.tested.build(&goal);
    *B = goal.B;
}

size_t gc_certificate_order(const struct gc_certificate *certificate)
{
    return (gc_goal_of(certificate).tested.doubled ? 2 : 1) * certificate->network.W.rows;
}

const struct gc_vector *gc_numbers(const struct gc_parts *parts, const char *keyword)
{
    return &gc_part(parts, keyword)->numbers;
}

struct gc_vector *gc_part_numbers(struct gc_parts *parts, const char *keyword)
{
    return &gc_part_add(parts, keyword)->numbers;
}

struct gc_matrix *gc_part_matrix(struct gc_parts *parts, const char *keyword)
{
    return &gc_part_add(parts, keyword)->matrix;
}

void gc_part_remove(struct gc_parts *parts, const char *keyword)
{
    if (!gc_part(parts, keyword)->keyword)
        return;
    struct gc_part *part = gc_part_add(parts, keyword);
    gc_vector_clear(&part->numbers);
    gc_indices_clear(&part->neurons);
    gc_matrix_clear(&part->matrix);
    *part = parts->at[--parts->n];
    parts->at[parts->n] = (struct gc_part){0};
}

void gc_parts_copy(struct gc_parts *out, const struct gc_parts *parts)
{
    gc_parts_clear(out);
    gc_parts_merge(out, parts);
}

void gc_parts_merge(struct gc_parts *out, const struct gc_parts *parts)
{
    for (size_t k = 0; k < parts->n; k++) {
        const struct gc_part *part = &parts->at[k];
        struct gc_part *copy = gc_part_add(out, part->keyword);
        memcpy(copy->word, part->word, sizeof part->word);
        gc_vector_copy(&copy->numbers, &part->numbers);
        for (size_t p = 0; p < part->neurons.n; p++)
            gc_indices_push(&copy->neurons, part->neurons.at[p]);
        if (part->matrix.rows)
            gc_matrix_copy(&copy->matrix, &part->matrix);
    }
}

void gc_proof_set_via(struct gc_proof *proof, const struct gc_condition *via)
{
    gc_part_remove(&proof->parts, "via");
    if (via)
        snprintf(gc_part_add(&proof->parts, "via")->word, sizeof proof->parts.at->word, "%s",
                 via->name);
}

struct gc_block *gc_proof_add_block(struct gc_proof *proof)
{
    proof->blocks = gc_grow(proof->blocks, proof->block_count, sizeof *proof->blocks);
    proof->blocks[proof->block_count] = (struct gc_block){0};
    return &proof->blocks[proof->block_count++];
}

void gc_parts_clear(struct gc_parts *parts)
{
    while (parts->n > 0)
        gc_part_remove(parts, parts->at->keyword);
    free(parts->at);
    parts->at = NULL;
}

void gc_network_clear(struct gc_network *network)
{
    gc_vector_clear(&network->shape);
    for (int p = 0; p < GC_PARAMETER_COUNT; p++)
        gc_vector_clear(&network->parameter[p]);
    gc_matrix_clear(&network->W);
    gc_parts_clear(&network->parts);
    for (size_t i = 0; i < network->label_count; i++)
        free(network->labels[i]);
    free(network->labels);
    *network = (struct gc_network){0};
}

void gc_block_clear(struct gc_block *block)
{
    gc_indices_clear(&block->members);
    gc_vector_clear(&block->gamma);
    gc_vector_clear(&block->weights);
}

void gc_proof_clear(struct gc_proof *proof)
{
    gc_parts_clear(&proof->parts);
    for (size_t b = 0; b < proof->block_count; b++)
        gc_block_clear(&proof->blocks[b]);
    free(proof->blocks);
    gc_vector_clear(&proof->d);
    gc_matrix_clear(&proof->V);
    *proof = (struct gc_proof){0};
}

void gc_claim_clear(struct gc_claim *claim)
{
    gc_parts_clear(&claim->parts);
    *claim = (struct gc_claim){0};
}

void gc_certificate_clear(struct gc_certificate *certificate)
{
    gc_network_clear(&certificate->network);
    gc_claim_clear(&certificate->claim);
    gc_proof_clear(&certificate->proof);
}
