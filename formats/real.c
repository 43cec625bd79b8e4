#include "formats/real.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct gc_number gc_number_ldexp(double x, long power)
{
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    int biased = (int)(bits >> 52 & 0x7ff);
    uint64_t word = (bits & ((1ULL << 52) - 1)) | (uint64_t)(biased != 0) << 52;
    if (word == 0)
        return gc_zero;
    int zeros = __builtin_ctzl(word);
    return gc_number_of(x < 0, word >> zeros, (biased ? biased : 1) - 1075 + zeros + (int)power, 0);
}

struct gc_number gc_number_of_double(double x)
{
    return gc_number_ldexp(x, 0);
}

double gc_number_split(long *exponent, const struct gc_number *x)
{
    long two, five;
    mpq_t room;
    mpq_srcptr q = gc_number_factors(room, &two, &five, x);
    long double word = mpz_getlimbn(mpq_numref(q), 0); /* all of q, if q is in the room */
    long shift = -two;
    double value;
    if (q == room && labs(five) <= 27) {
        uint64_t power = 1; /* 5^27 fits a word */
        for (long k = labs(five); k > 0; k--)
            power *= 5;
        value = (double)(five < 0 ? word / power : word * power);
    } else if (q == room && labs(five) > 1000) { /* too long to multiply out */
        long double product = word;
        for (int left = (int)five, step, bits; left != 0; left -= step, shift -= bits) {
            step = abs(left) > 4096 ? (left > 0 ? 4096 : -4096) : left;
            product = frexpl(product * powl(5, step), &bits);
        }
        value = (double)product;
    } else {
        mpz_t top;
        mpz_init(top);
        shift = 60 - gc_number_log2(x);
        gc_number_floor(top, x, shift);
        value = (double)mpz_get_ui(top);
        mpz_clear(top);
    }
    int rest;
    value = frexp(value, &rest);
    *exponent = value == 0 ? 0 : rest - shift;
    return gc_number_sign(x) < 0 ? -value : value;
}

double gc_number_to_double(const struct gc_number *x, long shift)
{
    long exponent, five;
    mpq_t room;
    mpq_srcptr q = gc_number_factors(room, &exponent, &five, x);
    if (q == room && five == 0 && labs(exponent + shift) < 900) { /* most weights of binary files */
        uint64_t bits = (uint64_t)(mpq_sgn(q) < 0) << 63 | (uint64_t)(exponent + shift + 1023)
                                                               << 52;
        double power;
        memcpy(&power, &bits, sizeof power);
        return (double)mpz_getlimbn(mpq_numref(q), 0) * power;
    }
    double mantissa = gc_number_split(&exponent, x);
    return scalbln(mantissa, exponent + shift);
}

void gc_number_round(struct gc_number *out, const struct gc_number *x, int digits,
                     enum gc_rounding rounding)
{
    int sign = gc_number_sign(x);
    gc_number_copy(out, x);
    if (sign == 0)
        return;
    long exponent;
    double mantissa = gc_number_split(&exponent, x);
    int last = (int)floor(log10(fabs(mantissa)) + (double)exponent * log10(2)) + 1 - digits;
    gc_number_abs(out);
    gc_number_shift(out, -last, -last);

    mpq_t rounded;
    mpq_init(rounded);
    mpz_ptr z = mpq_numref(rounded);
    if (rounding == GC_ROUND_UP) /* ceil(y) = -floor(-y) */
        gc_number_negate(out);
    gc_number_floor(z, out, rounding == GC_ROUND_NEAREST);
    mpz_abs(z, z);
    if (rounding == GC_ROUND_NEAREST) /* round(y) = ceil(floor(2y) / 2) */
        mpz_cdiv_q_2exp(z, z, 1);
    gc_number_set(out, rounded, last, last);
    if (sign < 0)
        gc_number_negate(out);
    mpq_clear(rounded);
}

double gc_real_log2(const struct gc_number *x)
{
    long exponent;
    double mantissa = gc_number_split(&exponent, x);
    return log2(fabs(mantissa)) + (double)exponent;
}

struct gc_number gc_number_of_power(double exponent)
{
    return gc_number_ldexp(exp2(exponent - floor(exponent)), (long)floor(exponent));
}
