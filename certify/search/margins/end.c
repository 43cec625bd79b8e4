/* The claim at one value of a gain, rate or tolerance. */
#include "certify/search/margins/margins.h"

#include "formats/real.h"

#include <math.h>

#define TIE 1.5e-4 /* in bits, from the factor 1 to either end, or to the estimate */

enum { TIE_ORDER = 50, MAX_DIGITS = 20 /* of a value */ };

static enum gc_parameter scaled_parameter(const struct gc_network *network)
{
    return network->activation == GC_DECLARED ? GC_ALPHA : GC_GAIN;
}

void gc_end_clear(struct gc_end *end)
{
    struct gc_certificate *certificate = &end->certificate;
    gc_vector_clear(&certificate->network.parameter[scaled_parameter(&certificate->network)]);
    gc_claim_clear(&certificate->claim);
    gc_proof_clear(&certificate->proof);
    gc_number_clear(&end->value);
    *end = (struct gc_end){0};
}

void gc_bracket_clear(struct gc_bracket *bracket)
{
    gc_end_clear(&bracket->lower);
    gc_end_clear(&bracket->upper);
}

size_t gc_order_as_given(const struct gc_bracket *bracket)
{
    if (!bracket->lower.found || !bracket->upper.found)
        return 0;
    double below = -gc_real_log2(&bracket->lower.value),
           above = gc_real_log2(&bracket->upper.value);
    bool tie = fmax(below, above) < TIE || fabs(log2(bracket->estimate)) < TIE;
    return below > 0 && above > 0 && tie ? TIE_ORDER : 0;
}

void gc_end_init(struct gc_end *end, const struct gc_certificate *given, enum gc_quantity quantity,
                 const struct gc_number *value)
{
    const struct gc_network *network = &given->network;
    const struct gc_claim *original = &given->claim;
    *end = (struct gc_end){true, .certificate = {*network, {original->condition}}};
    gc_number_copy(&end->value, value);
    struct gc_vector factor = {1, &end->value};
    enum gc_parameter p = scaled_parameter(network);
    struct gc_claim *claim = &end->certificate.claim;

    end->certificate.network.parameter[p] = gc_ones;
    gc_vector_combine(&end->certificate.network.parameter[p], &network->parameter[p],
                      p == GC_ALPHA ? gc_number_divide : gc_number_multiply,
                      quantity == GC_OF_GAIN ? &factor : &gc_ones);
    gc_parts_copy(&claim->parts, &original->parts);
    gc_part_remove(&claim->parts, "constant");
    if (quantity == GC_OF_GAIN)
        return;
    const char *keyword = quantity == GC_OF_RATE ? "rate" : "tolerance";
    struct gc_part *part = gc_part_add(&claim->parts, keyword);
    if (gc_number_sign(value) == 0)
        gc_part_remove(&claim->parts, keyword);
    else if (part->matrix.rows)
        gc_matrix_scale(&part->matrix, &factor, NULL);
    else
        gc_vector_copy(&part->numbers, &factor);
}

void gc_short_multiple(struct gc_number *out, const struct gc_number *x, double from, double to)
{
    GC_SCOPED(gc_number) least = gc_number_of_power(from), most = gc_number_of_power(to);
    gc_number_multiply(&least, &least, x);
    gc_number_multiply(&most, &most, x);
    for (int digits = 1; digits == 1 || gc_number_compare(out, &least) < 0; digits++) {
        gc_number_round(out, &most, digits, GC_ROUND_DOWN);
        if (digits > MAX_DIGITS)
            break;
    }
}
