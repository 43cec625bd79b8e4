/*
 * Components that doubles cannot settle, in GMP's floating point of any precision. As elsewhere,
 * the floats only suggest: each candidate is checked exactly before it is returned.
 */
#ifndef GC_MULTIPRECISION_H
#define GC_MULTIPRECISION_H

#include "certify/search/common/scaled_component.h"

enum { GC_MAX_RECOVERED_RANK = 64 };

/* Arrays of floats that share one precision, and are cleared at once. Matrices are by rows. */
struct gc_floats {
    long bits;
    size_t count;
    struct {
        size_t n;
        mpf_t *at;
    } array[16];
};
mpf_t *gc_floats_add(struct gc_floats *floats, size_t n); /* all 0 */
void gc_floats_set_precision(struct gc_floats *floats, long bits);
void gc_floats_clear(struct gc_floats *floats);

/* out = the sum of a_k b_k. `scratch` is overwritten. */
void gc_floats_dot(mpf_ptr out, mpf_t *a, mpf_t *b, size_t count, mpf_ptr scratch);

/* log2 of the largest |x_k|; minus infinity if all are 0. */
double gc_floats_size(mpf_t *x, size_t count);

/* Roughly the nanoseconds of one product and sum at this precision: the measure of work limits. */
double gc_float_cost(long bits);

void gc_float_of_number(mpf_ptr out, const struct gc_number *x);
void gc_number_of_float(struct gc_number *out, mpf_srcptr x);

/* Factor i of a scale, exactly. It owns no memory. */
struct gc_number gc_scale_entry(const struct gc_scale *scale, size_t i);

/* The component's A to the precision of `out`: all n^2 entries, or only those that B stores. */
void gc_scaled_floats(mpf_t *out, const struct gc_scaled_component *component, bool dense);

/* The Gamma for B of a positive g for A, scaled to start with 1. The caller clears it. */
struct gc_vector gc_precise_gamma(const struct gc_scaled_component *component, mpf_t *g);

/* Makes Gamma the proof, if it passes exact elimination. */
bool gc_accept_precise_gamma(const struct gc_scaled_component *component,
                             const struct gc_vector *gamma);

/* Rounds a witness V V' for A, n by rank and good to `bits`, to short vectors that refute B. */
bool gc_accept_precise_witness(const struct gc_scaled_component *component, mpf_t *V, size_t rank,
                               long bits);

/*
 * Refutes a component on the boundary, from X and g that are near its singular witness and its
 * semidefinite multiplier. Both are for A, and good to `bits` at most.
 */
bool gc_recover_witness(const struct gc_scaled_component *component, mpf_t *X, mpf_t *g, long bits);

/*
 * Refutes B by U S U', for the exact U (by rows, with `rank` columns) and some S near `guess`.
 * The guess is a positive definite matrix, by rows.
 */
bool gc_refute_in_range(struct gc_search *search, struct gc_tally *tally, struct gc_proof *out,
                        const struct gc_matrix *B, const struct gc_vector *U,
                        const struct gc_vector *guess, size_t rank);

#endif
