/* An exact form, its image in floating point, and the way back. */
#ifndef GC_SCALED_FORM_H
#define GC_SCALED_FORM_H

#include "certify/search/search.h"
#include "verify/claim_form.h"

/*
 * Each variable is scaled by a power of two, and so is row i of both factors of a term, by
 * 2^power[i]. So an unknown Y of the image is Y_ij 2^(power[i] + power[j]) in the exact form.
 */
struct gc_scaled_form {
    const struct gc_form *exact;
    struct gc_scaled_term {
        size_t rows;
        long *power;
        double *L, *R; /* dense, by columns */
    } term[GC_FORM_TERMS];
    struct gc_pool pool;
};

/* log2 of a unit for each state and then each neuron, in which no coupling is needlessly large. */
double *gc_system_units(const struct gc_lure *system); /* balance.c; the caller frees them */

struct gc_scaled_form gc_scale_form(const struct gc_form *form, const double *units);
void gc_scaled_form_clear(struct gc_scaled_form *form);

/* Adds the matrix of a term to the dense F. Y is dense, or only a diagonal if its cone is. */
void gc_scaled_add_term(double *F, const struct gc_scaled_form *form, size_t term, const double *Y);

/* The significant digits that leave most of a relative margin. */
int gc_digits_for(double margin);
/* out = y 2^power, as a decimal. */
void gc_short_decimal(struct gc_number *out, double y, long power, int digits);
/* Rounds the symmetric P of the image, in place, to short decimals of the exact form: `storage`. */
void gc_round_storage(struct gc_proof *proof, double *P, const struct gc_scaled_form *form,
                      int digits);

#endif
