/*
 * Exact rational numbers, held as q 2^two 5^five. Decimals and binary fractions have an integer q,
 * so they need no greatest common divisors, and most fit 16 bytes, where an mpq_t takes 96.
 */
#ifndef GC_NUMBER_H
#define GC_NUMBER_H

#include "support.h"

/* The characters of a number, and its exponent after e; four times that after p. */
enum { GC_NUMBER_MAX_LENGTH = 20000, GC_NUMBER_MAX_EXPONENT = 30000 };

/*
 * Only number.c looks inside. A zeroed struct is 0, and assigning one moves it. Every function
 * overwrites an initialised output, which may be an input.
 */
struct gc_number {
    uint64_t hidden[2];
};
extern const struct gc_number gc_zero, gc_one;

/* word 2^two 5^five, negated if asked. It owns no memory. */
struct gc_number gc_number_of(bool negative, uint64_t word, int two, int five);
/* out = q 2^two 5^five; and such factors of x. That q is read-only, and `room` if it is a word. */
void gc_number_set(struct gc_number *out, mpq_srcptr q, long two, long five);
mpq_srcptr gc_number_factors(mpq_ptr room, long *two, long *five, const struct gc_number *x);
void gc_number_set_mpz(struct gc_number *out, mpz_srcptr z);
void gc_number_get_mpq(mpq_ptr out, const struct gc_number *x);
void gc_number_copy(struct gc_number *out, const struct gc_number *x);
void gc_number_clear(struct gc_number *x);    /* leaves 0 */
void gc_number_set_zero(struct gc_number *x); /* the same, but keeps the memory for a sum */

int gc_number_sign(const struct gc_number *x);
int gc_number_compare(const struct gc_number *a, const struct gc_number *b); /* sign of a - b */
void gc_number_negate(struct gc_number *x);
typedef void gc_operation(struct gc_number *, const struct gc_number *, const struct gc_number *);
gc_operation gc_number_difference, gc_number_multiply, gc_number_divide; /* never by 0 */
/* sum += a b, with its work accounted. `scratch` is overwritten. */
bool gc_add_product(struct gc_check *check, struct gc_number *sum, const struct gc_number *a,
                    const struct gc_number *b, struct gc_number *scratch);
void gc_number_floor(mpz_ptr out, const struct gc_number *x, long shift); /* of x 2^shift */
long gc_number_log2(const struct gc_number *x);      /* of |x| != 0, to within 2 */
uint64_t gc_number_words(const struct gc_number *x); /* about its length as a plain fraction */
/* Replaces the integer c > 0, which started as 1, by a multiple that makes c x an integer. */
void gc_number_cover_denominator(struct gc_number *c, const struct gc_number *x);

/* Reads -1.5e3, 0x1.8p-3 or 1/3. Returns NULL, or the end of a sentence that says what is wrong. */
const char *gc_number_parse(struct gc_number *out, const char *text, size_t length);
/* x for a message: a decimal or a short fraction if that is exact, and otherwise ≈ a decimal. */
struct gc_reason gc_number_brief(const struct gc_number *x);

#endif
