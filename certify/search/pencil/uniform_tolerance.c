/*
 * One bound on all weights, zeros too. Its n^2 entries have rank one, so the reserve for a Gamma
 * takes linear time, and B less that reserve stays sparse. Gamma and the reserve are found in
 * turns.
 */
#include "certify/search/pencil/interval_matrix.h"

#include "certify/search/given/given.h"
#include "formats/real.h"

enum {
    SMALL_ORDER = 200, /* up to here the table of bounds is cheap */
    SPARSE = 2,        /* pairs of neurons for each weight */
    ROUNDS = 3,
    DIGITS = 4,
    EXCESS_PERCENT = 110, /* allows for the reserve's change with Gamma */
};

/* Gamma = I; in discrete time (I, 2L), which is the best for one neuron. The caller clears it. */
static struct gc_vector first_gamma(const struct gc_network *network)
{
    GC_SCOPED(gc_vector) low = {0}, high = {0};
    struct gc_vector gamma = gc_vector_filled(network->W.rows, &gc_one);
    gc_network_slopes(&low, &high, network);
    for (size_t i = 0; gc_is_leaky_map(network) && i < network->W.rows; i++) {
        gc_vector_push(&gamma, gc_vector_entry(&high, i));
        gc_number_shift(&gamma.at[gamma.n - 1], 1, 0);
    }
    return gamma;
}

/* Sets the proof's spread to Gamma^-1/2, alike on both rows of a neuron; and the reserve for it. */
static const struct gc_vector *set_reserve(struct gc_proof *proof,
                                           const struct gc_certificate *certificate,
                                           const struct gc_matrix *B, const struct gc_matrix *K,
                                           const struct gc_vector *gamma)
{
    struct gc_check unlimited = {.max_work = UINT64_MAX, .max_megabytes = UINT64_MAX};
    struct gc_vector *reserve = gc_part_numbers(&proof->parts, "reserve"),
                     *spread = gc_part_numbers(&proof->parts, "spread");
    gc_vector_fill(spread, B->rows, &gc_zero);
    for (size_t i = 0; i < B->rows; i++) {
        size_t neuron = i % certificate->network.W.rows;
        struct gc_number root = gc_number_of_power(-gc_real_log2(&gamma->at[neuron]) / 2);
        gc_number_round(&spread->at[i], &root, DIGITS, GC_ROUND_NEAREST);
    }
    gc_uniform_load(&unlimited, reserve, certificate, gamma, spread);
    gc_reserve_for_load(reserve, B, K, gamma, spread, DIGITS);
    return reserve;
}

/* Replaces Gamma by one for B less a little more than the reserve. */
static bool improve(const struct gc_search *search, struct gc_vector *gamma,
                    const struct gc_matrix *B, const struct gc_matrix *K,
                    const struct gc_vector *reserve)
{
    struct gc_number excess = gc_number_of(false, EXCESS_PERCENT, -2, -2);
    GC_SCOPED(gc_vector) more = {0};
    gc_vector_combine(&more, reserve, gc_number_multiply, &(struct gc_vector){1, &excess});
    return gc_gamma_for_reserve(search, gamma, B, K, &more);
}

enum gc_verdict gc_search_uniform_tolerance(struct gc_search *search, struct gc_proof *out,
                                            const struct gc_certificate *certificate,
                                            const struct gc_matrix *B)
{
    const struct gc_matrix *W = &certificate->network.W;
    if (gc_tolerance(&certificate->claim.parts) != GC_ABSOLUTE || search->only_sdp ||
        W->rows <= SMALL_ORDER || SPARSE * W->nonzeros > W->rows * W->rows)
        return GC_UNDECIDED;
    struct gc_search plain = {search->effort, search->limits, .max_order = search->max_order,
                              .unexplained = true};
    GC_SCOPED(gc_matrix) K = {0};
    GC_SCOPED(gc_vector) gamma = first_gamma(&certificate->network);
    gc_reserve_factor(&K, &certificate->network);
    for (int round = 0; round <= ROUNDS; round++) {
        GC_SCOPED(gc_proof) terms = {0};
        const struct gc_vector *reserve = set_reserve(&terms, certificate, B, &K, &gamma);
        GC_SCOPED(gc_matrix) reduced = gc_less_reserve(B, &K, reserve);
        if (gc_gamma_passes(&plain, out, &reduced, &gamma, &gc_diagonal_test)) {
            gc_parts_copy(&out->parts, &terms.parts);
            search->margin = 0;
            return GC_PROVED;
        }
        if (round == ROUNDS || !improve(search, &gamma, B, &K, reserve))
            break;
    }
    if (gc_search_diagonal(search, out, B) == GC_REFUTED) /* the weights themselves */
        return GC_REFUTED;
    gc_proof_clear(out);
    return GC_UNDECIDED;
}
