/* B for P1 and the conditions that share its matrix. */
#include "build.h"

void gc_build_effective(struct gc_matrix *out, const struct gc_network *network,
                        const struct gc_matrix *W)
{
    gc_matrix_copy(out, W);
    if (!gc_network_uses(network, GC_STEP))
        return;
    gc_matrix_scale(out, &network->parameter[GC_STEP], NULL);
    if (network->model == GC_BCOP)
        gc_matrix_negate(out);
    gc_matrix_add_diagonal(out, 1, &(struct gc_vector){0});
}

void gc_build_diagonal(struct gc_vector *out, const struct gc_network *network,
                       const struct gc_vector *rate)
{
    const struct gc_vector *leak = &network->parameter[GC_LEAK];
    if (network->activation == GC_DECLARED) {
        gc_vector_combine(out, leak, gc_number_multiply, &network->parameter[GC_ALPHA]);
        return;
    }
    struct gc_vector low = {0}, high = {0};
    gc_network_slopes(&low, &high, network);
    gc_vector_copy(out, leak);
    if (rate && rate->n > 0) {
        gc_vector_combine(out, rate, gc_number_multiply, &network->parameter[GC_TAU]);
        gc_vector_combine(out, leak, gc_number_difference, out);
    }
    gc_vector_combine(out, out, gc_number_divide, &high);
    gc_vector_clear(&low);
    gc_vector_clear(&high);
}

void gc_build(struct gc_matrix *B, const struct gc_certificate *certificate)
{
    const struct gc_network *network = &certificate->network;
    enum gc_recipe recipe = gc_certificate_tested(certificate)->recipe;
    struct gc_matrix shifted = {0}, effective = {0};
    const struct gc_matrix *W = &network->W;
    if (certificate->proof.shift.rows > 0) {
        gc_matrix_sum(&shifted, W, 1, &certificate->proof.shift);
        W = &shifted;
    }
    if (gc_network_uses(network, GC_STEP)) {
        gc_build_effective(&effective, network, W);
        W = &effective;
    }
    if (certificate->claim.every_gain) {
        /*
         * A semidefinite block of -W becomes definite with any positive diagonal added. Blocks of
         * -|W| are semidefinite only if they are 0: then W has no cycle, as contraction needs.
         */
        gc_matrix_copy(B, W);
        if (recipe != GC_B_SLOPES)
            gc_matrix_abs(B);
        gc_matrix_negate(B);
    } else if (recipe == GC_B_SLOPES) { /* (A - rate C)/L - W */
        struct gc_vector d = {0};
        struct gc_matrix D;
        gc_build_diagonal(&d, network, &certificate->claim.rate);
        gc_matrix_diagonal(&D, W->rows, &d);
        gc_matrix_sum(B, &D, -1, W);
        gc_matrix_clear(&D);
        gc_vector_clear(&d);
    } else {
        gc_build_variant(B, recipe, network, W);
    }
    gc_matrix_clear(&shifted);
    gc_matrix_clear(&effective);
}
