#include "claim_support.h"

#include <string.h>

const struct gc_activations gc_box = {GC_BIT(GC_SAT) | GC_BIT(GC_CLAMP),
                                      "a projection on a box (sat or clamp)"};

const struct gc_part *gc_part(const struct gc_parts *parts, const char *keyword)
{
    static const struct gc_part absent;
    for (size_t k = 0; k < parts->n; k++) {
        if (strcmp(parts->at[k].keyword, keyword) == 0)
            return &parts->at[k];
    }
    return &absent;
}

struct gc_part *gc_part_add(struct gc_parts *parts, const char *keyword)
{
    if (!parts->at)
        parts->at = gc_allocate(GC_MAX_PARTS, sizeof *parts->at);
    if (!gc_part(parts, keyword)->keyword)
        parts->at[parts->n++].keyword = keyword;
    return (struct gc_part *)gc_part(parts, keyword);
}

const struct gc_part *gc_take(struct gc_check *check, const struct gc_proof *proof,
                              const char *keyword)
{
    const struct gc_part *part = gc_part(&proof->parts, keyword);
    if (part->keyword)
        check->taken |= 1ULL << (part - proof->parts.at);
    return part;
}

const struct gc_vector *gc_input(const struct gc_claim *claim)
{
    return &gc_part(&claim->parts, "input")->numbers;
}

size_t gc_input_length(const struct gc_network *net)
{
    return (net->model == GC_LSTM ? 4 : net->model == GC_GRU ? 3 : 1) * net->W.rows;
}

bool gc_has_shape(const struct gc_matrix *A, size_t rows, size_t columns, const char *name,
                  struct gc_reason *why)
{
    return (A->rows == rows && A->columns == columns && rows > 0) ||
           gc_fail(why, "%s is %zu x %zu, not %zu x %zu", name, A->rows, A->columns, rows, columns);
}

void gc_build_effective(struct gc_matrix *out, const struct gc_network *net)
{
    struct gc_number zero = gc_zero;
    gc_network_matrix(out, &(struct gc_vector){1, &zero}, 1, net);
}

void gc_build_negated(struct gc_goal *goal)
{
    gc_build_effective(&goal->B, &goal->network);
    gc_matrix_negate(&goal->B);
}

/* A definite matrix or M-matrix has a positive diagonal, so only this sign can serve. */
void gc_build_signed(struct gc_goal *goal)
{
    gc_build_slopes(goal);
    if (gc_number_sign(gc_matrix_entry(&goal->B, 0, 0)) < 0)
        gc_matrix_negate(&goal->B);
}

bool gc_check_one_block(struct gc_check *check, const struct gc_proof *proof)
{
    if (proof->block_count == 0)
        return gc_fail(&check->why, "the proof has no blocks");
    if (proof->block_count > 1)
        return gc_fail(
            &check->why,
            "blocks show only that some Γ exists; this claim needs one block for the whole matrix");
    return true;
}

/* With s = diag(BX), the trace is the sum of gamma_i s_i, and so of d_k v_k' M v_k. */
bool gc_check_trace(struct gc_check *check, const struct gc_matrix *B, const struct gc_proof *proof,
                    const struct gc_vector *gamma, bool strict)
{
    GC_SCOPED(gc_vector) s = {0};
    GC_SCOPED(gc_number) trace = {0}, scratch = {0};
    if (!gc_check_witness(check, B, proof, false, &s))
        return false;
    for (size_t i = 0; i < s.n; i++) {
        if (gc_number_sign(&s.at[i]) &&
            !gc_add_product(check, &trace, gc_vector_entry(gamma, i), &s.at[i], &scratch))
            return false;
    }
    if (gc_number_sign(&trace) > (strict ? -1 : 0))
        return gc_fail(&check->why, "the vectors do not make trace(MX) negative");
    return true;
}
