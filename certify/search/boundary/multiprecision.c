#include "certify/search/boundary/multiprecision.h"

#include "formats/real.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

mpf_t *gc_floats_add(struct gc_floats *floats, size_t n)
{
    assert(floats->count < GC_COUNT(floats->array));
    mpf_t *x = gc_allocate(n, sizeof *x);
    for (size_t k = 0; k < n; k++)
        mpf_init2(x[k], (mp_bitcnt_t)floats->bits);
    floats->array[floats->count].n = n;
    return floats->array[floats->count++].at = x;
}

void gc_floats_clear(struct gc_floats *floats)
{
    for (size_t a = 0; a < floats->count; a++) {
        for (size_t k = 0; k < floats->array[a].n; k++)
            mpf_clear(floats->array[a].at[k]);
        free(floats->array[a].at);
    }
}

void gc_floats_set_precision(struct gc_floats *floats, long bits)
{
    floats->bits = bits;
    for (size_t a = 0; a < floats->count; a++) {
        for (size_t k = 0; k < floats->array[a].n; k++)
            mpf_set_prec(floats->array[a].at[k], (mp_bitcnt_t)bits);
    }
}

void gc_floats_dot(mpf_ptr out, mpf_t *a, mpf_t *b, size_t count, mpf_ptr scratch)
{
    mpf_set_ui(out, 0);
    for (size_t k = 0; k < count; k++) {
        if (mpf_sgn(a[k]) == 0)
            continue;
        mpf_mul(scratch, a[k], b[k]);
        mpf_add(out, out, scratch);
    }
}

double gc_floats_size(mpf_t *x, size_t count)
{
    double size = -INFINITY;
    for (size_t k = 0; k < count; k++) {
        long exponent;
        double mantissa = mpf_get_d_2exp(&exponent, x[k]);
        size = fmax(size, log2(fabs(mantissa)) + (double)exponent);
    }
    return size;
}

double gc_float_cost(long bits)
{
    return 50 + 2 * pow((double)bits / 64, 1.7);
}

void gc_float_of_number(mpf_ptr out, const struct gc_number *x)
{
    mpq_t q;
    mpq_init(q);
    gc_number_get_mpq(q, x);
    mpf_set_q(out, q);
    mpq_clear(q);
}

void gc_number_of_float(struct gc_number *out, mpf_srcptr x)
{
    mpq_t q;
    mpq_init(q);
    mpq_set_f(q, x);
    gc_number_set(out, q, 0, 0);
    mpq_clear(q);
}

struct gc_number gc_scale_entry(const struct gc_scale *scale, size_t i)
{
    return gc_number_ldexp(scale->fine[i], scale->power[i]);
}

void gc_scaled_floats(mpf_t *out, const struct gc_scaled_component *component, bool dense)
{
    const struct gc_matrix *B = component->B;
    GC_SCOPED(gc_number) entry = {0};
    for (size_t i = 0; i < component->n; i++) {
        struct gc_number row = gc_scale_entry(&component->row, i);
        for (size_t k = B->start[i]; k < B->start[i + 1]; k++) {
            struct gc_number column = gc_scale_entry(&component->column, B->index[k]);
            gc_number_multiply(&entry, &row, &column);
            gc_number_multiply(&entry, &entry, &B->value[k]);
            gc_float_of_number(out[dense ? i * component->n + B->index[k] : k], &entry);
        }
    }
}

struct gc_vector gc_precise_gamma(const struct gc_scaled_component *component, mpf_t *g)
{
    struct gc_vector gamma = gc_vector_filled(component->n, &gc_zero);
    for (size_t i = 0; i < component->n; i++) {
        struct gc_number row = gc_scale_entry(&component->row, i);
        struct gc_number column = gc_scale_entry(&component->column, i);
        gc_number_of_float(&gamma.at[i], g[i]);
        gc_number_multiply(&gamma.at[i], &gamma.at[i], &row);
        gc_number_divide(&gamma.at[i], &gamma.at[i], &column);
    }
    gc_vector_combine(&gamma, &gamma, gc_number_divide, &(struct gc_vector){1, gamma.at});
    return gamma;
}

bool gc_accept_precise_gamma(const struct gc_scaled_component *component,
                             const struct gc_vector *gamma)
{
    gc_proof_add_ordered(component->out, GC_EXACT, component->n, NULL, gamma, NULL);
    if (!gc_keep_candidate(component))
        return false;
    component->search->margin = 0;
    return true;
}

/* Appends column c of C V, to so many digits of each row's largest entry. */
static void add_rounded_column(const struct gc_scaled_component *component, mpf_t *V, size_t rank,
                               size_t c, int digits)
{
    GC_SCOPED(gc_vector) v = gc_vector_filled(component->n, &gc_zero);
    for (size_t i = 0; i < component->n; i++) {
        mpf_t *row = V + i * rank;
        if (mpf_sgn(row[c]) == 0)
            continue;
        int lost = (int)((gc_floats_size(row, rank) - gc_floats_size(row + c, 1)) * log10(2));
        if (lost >= digits)
            continue;
        struct gc_number scale = gc_scale_entry(&component->column, i);
        gc_number_of_float(&v.at[i], row[c]);
        gc_number_multiply(&v.at[i], &v.at[i], &scale);
        gc_number_round(&v.at[i], &v.at[i], digits - lost, GC_ROUND_NEAREST);
    }
    gc_proof_add_vector(component->out, component->n, &gc_one, &v, NULL);
}

bool gc_accept_precise_witness(const struct gc_scaled_component *component, mpf_t *V, size_t rank,
                               long bits)
{
    for (int digits = 3;
         digits < 2 * bits * log10(2) && !gc_effort_expired(&component->search->effort);
         digits *= 2) {
        for (size_t c = 0; c < rank; c++)
            add_rounded_column(component, V, rank, c, digits);
        if (gc_keep_candidate(component))
            return true;
    }
    return false;
}
