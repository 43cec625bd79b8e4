/* Exact rational numbers, small enough to keep millions of them. */
#ifndef GC_NUMBER_H
#define GC_NUMBER_H

#include "support.h"

#include <stdint.h>
#include <stdio.h>

#include <gmp.h>

_Static_assert(GMP_NUMB_BITS == 64, "gammacert needs a 64-bit platform");

enum {
    GC_NUMBER_MAX_LENGTH = 20000,   /* characters */
    GC_NUMBER_MAX_EXPONENT = 30000, /* after e; four times this after p */
};

/*
 * The number q 2^two 5^five, where q is +-word or *big. Binary64 values and decimals of up to 19
 * digits fit the word, and sums and products of such numbers need no greatest common divisor.
 *
 * A zeroed struct is 0. Every function overwrites an initialised output, which may be an input.
 * A number owns `big`: assigning the struct moves it, gc_number_copy copies it.
 */
struct gc_number {
    union {
        mp_limb_t word;
        mpq_ptr big;
    };
    signed two : 31;
    unsigned is_big : 1;
    signed five : 31;
    unsigned negative : 1; /* the sign of the word */
};

extern const struct gc_number gc_zero, gc_one, gc_two, gc_half;

/* word 2^two 5^five, negated if asked. It owns no memory. */
struct gc_number gc_number_of(bool negative, uint64_t word, int two, int five);

void gc_number_clear(struct gc_number *x); /* leaves 0 */
void gc_number_copy(struct gc_number *out, const struct gc_number *x);
void gc_number_set_mpq(struct gc_number *out, mpq_srcptr q);
void gc_number_get_mpq(mpq_ptr out, const struct gc_number *x);

/* Moves all factors 2 and 5 of q into the exponents, so that equal numbers are stored alike. */
void gc_number_reduce(struct gc_number *x);

int gc_number_sign(const struct gc_number *x);
int gc_number_compare(const struct gc_number *a, const struct gc_number *b); /* sign of a - b */
void gc_number_negate(struct gc_number *x);
void gc_number_abs(struct gc_number *x);
void gc_number_add(struct gc_number *sum, const struct gc_number *x);
void gc_number_subtract(struct gc_number *sum, const struct gc_number *x);
void gc_number_difference(struct gc_number *out, const struct gc_number *a,
                          const struct gc_number *b);
void gc_number_multiply(struct gc_number *out, const struct gc_number *a,
                        const struct gc_number *b);
/* b must not be 0. */
void gc_number_divide(struct gc_number *out, const struct gc_number *a, const struct gc_number *b);

/* out = floor(x 2^shift). */
void gc_number_floor(mpz_ptr out, const struct gc_number *x, long shift);

/* log2 |x| to within 2, for x != 0. */
long gc_number_log2(const struct gc_number *x);

/* About how many words x would take as a plain fraction: the measure of work limits. */
uint64_t gc_number_words(const struct gc_number *x);

/* Replaces the integer c > 0, which started as 1, by a multiple that makes c x an integer. */
void gc_number_cover_denominator(struct gc_number *c, const struct gc_number *x);

/* An array of integers, all 0. */
mpz_t *gc_integers_new(size_t count);
void gc_integers_free(mpz_t *integers, size_t count);

/*
 * Reads all `length` bytes as a decimal (-1.5e3), a hexadecimal (0x1.8p-3) or a quotient of
 * two such (1/3). Returns NULL, or what is wrong, as the end of a sentence about the text.
 */
const char *gc_number_parse(struct gc_number *out, const char *text, size_t length);

struct gc_number_text {
    char text[GC_NUMBER_MAX_LENGTH + 1];
};

/* Writes x exactly, and equal numbers alike. Returns the length, or 0 past the parser's limits. */
size_t gc_number_format(struct gc_number_text *out, const struct gc_number *x);

/* x for a message: a decimal or a short fraction if that is exact, and otherwise ≈ a decimal. */
struct gc_number_brief {
    char text[72];
};
struct gc_number_brief gc_number_brief(const struct gc_number *x);

#endif
