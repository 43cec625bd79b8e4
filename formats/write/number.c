#include "formats/write/number.h"

#include <stdlib.h>
#include <string.h>

/* Multiplies *word by factor^times; false if that overflows. */
static bool raise_word(mp_limb_t *word, unsigned factor, long times)
{
    while (times-- > 0) {
        if (__builtin_mul_overflow(*word, factor, word))
            return false;
    }
    return true;
}

static char *put_word(char *at, mp_limb_t word, unsigned base)
{
    char digits[20];
    size_t first = sizeof digits;
    do {
        digits[--first] = "0123456789abcdef"[word % base];
    } while (word /= base);
    return (char *)memcpy(at, digits + first, sizeof digits - first) + (sizeof digits - first);
}

static char *put_exponent(char *at, char letter, long exponent)
{
    *at++ = letter;
    if (exponent < 0)
        *at++ = '-';
    return put_word(at, (mp_limb_t)labs(exponent), 10);
}

/* Turns the digits D in [at, end) into the text of D 10^exponent, adding at most 24 characters. */
static char *place_point(char *at, char *end, long exponent)
{
    long count = end - at, whole = count + exponent;
    if (exponent >= 0 && whole <= 21)
        return (char *)memset(end, '0', (size_t)exponent) + exponent;
    if (whole <= 0 && whole > -7) {
        memmove(at + 2 - whole, at, (size_t)count);
        memcpy(at, "0.000000", (size_t)(2 - whole));
        return end + 2 - whole;
    }
    long before = exponent < 0 && whole > 0 ? whole : 1;
    if (count > before) {
        memmove(at + before + 1, at + before, (size_t)(count - before));
        at[before] = '.';
        end++;
    }
    return whole == before ? end : put_exponent(end, 'e', whole - 1);
}

/* Writes word 2^two 5^five as a decimal of one word, or else a hexadecimal; or returns NULL. */
static char *put_short(char *at, mp_limb_t word, long two, long five)
{
    long ten = two < five ? two : five;
    mp_limb_t decimal = word;
    if (labs(two) + 3 * labs(five) > GC_NUMBER_MAX_EXPONENT)
        return NULL;
    if (raise_word(&decimal, 5, five - ten) && raise_word(&decimal, 2, two - ten))
        return place_point(at, put_word(at, decimal, 10), ten);
    if (five < 0 || !raise_word(&word, 5, five))
        return NULL;
    *at++ = '0';
    *at++ = 'x';
    return put_exponent(put_word(at, word, 16), 'p', two);
}

/*
 * Writes z 2^two 5^five at any length, with the shortest exponent that the parser allows: none,
 * or as much as it can take. A hexadecimal needs five >= 0. The caller frees the text.
 */
static char *long_text(mpz_srcptr z, long two, long five, bool hex)
{
    long step = hex ? 4 : 1, limit = step * GC_NUMBER_MAX_EXPONENT; /* of the exponent, by digit */
    long exponent = hex ? two - (two & 3) : two < five ? two : five;
    GC_SCOPED(gc_number) whole = {0};
    GC_SCOPED(gc_integers) digits = gc_integers_new(1);
    gc_number_set_mpz(&whole, z);
    gc_number_shift(&whole, two - exponent, hex ? five : five - exponent);
    gc_number_floor(*digits.at, &whole, 0);
    GC_FREED char *D = gc_allocate(mpz_sizeinbase(*digits.at, 10) + 2, 1);
    long count = (long)strlen(mpz_get_str(D, hex ? 16 : 10, *digits.at));
    long written = exponent < -limit ? -limit : exponent > limit ? limit : exponent;
    if (exponent / step >= -count - 6 && exponent / step <= 6)
        written = 0;
    long zeros = (exponent - written) / step, before = count + zeros; /* the point */
    char *text = NULL;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    if (!file)
        gc_exhausted();
    fputs(hex ? "0x" : before <= 0 && count - before < GC_NUMBER_MAX_LENGTH / 2 ? "0" : "", file);
    for (long k = before < 0 ? before : 0; k < count || k < before; k++)
        fprintf(file, k == before ? ".%c" : "%c", k >= 0 && k < count ? D[k] : '0');
    if (written)
        fprintf(file, hex ? "p%ld" : "e%ld", written);
    if (fclose(file) != 0)
        gc_exhausted();
    return text;
}

/* Tries each base for the numerator and the denominator, which share the exponents to suit. */
static size_t put_long(struct gc_number_text *out, mpq_srcptr q, long two, long five)
{
    bool fraction = mpz_cmp_ui(mpq_denref(q), 1) != 0;
    bool plain = fraction && labs(two < five ? two : five) <= 20; /* as 1/30, and not 0.1/3 */
    const struct {
        bool hex_above, hex_below;
        long two_below, five_below;
    } forms[] = {{false, false, plain && two < 0 ? -two : 0, plain && five < 0 ? -five : 0},
                 {true, true, 0, five < 0 ? -five : 0},
                 {true, false, -five, -five},
                 {false, true, five - two, 0}};
    mpz_t size;
    mpz_roinit_n(size, mpz_limbs_read(mpq_numref(q)), (mp_size_t)mpz_size(mpq_numref(q)));
    size_t length = 0;
    for (size_t k = 0; k < GC_COUNT(forms) && length == 0; k++) {
        long two_below = forms[k].two_below, five_below = forms[k].five_below;
        bool whole = !two_below && !five_below && !fraction;
        GC_FREED char *above =
            long_text(size, two + two_below, five + five_below, forms[k].hex_above);
        GC_FREED char *below = long_text(mpq_denref(q), two_below, five_below, forms[k].hex_below);
        length = (size_t)snprintf(out->text, sizeof out->text, whole ? "%s%s" : "%s%s/%s",
                                  mpq_sgn(q) < 0 ? "-" : "", above, below);
        length = length <= GC_NUMBER_MAX_LENGTH ? length : 0;
    }
    return length;
}

size_t gc_number_format(struct gc_number_text *out, const struct gc_number *x)
{
    GC_SCOPED(gc_number) reduced = {0};
    gc_number_copy(&reduced, x);
    gc_number_reduce(&reduced);
    long two, five;
    mpq_t room;
    mpq_srcptr q = gc_number_factors(room, &two, &five, &reduced);
    out->text[0] = '-';
    char *end = q == room ? put_short(out->text + (mpq_sgn(q) < 0), mpz_getlimbn(mpq_numref(q), 0),
                                      two, five)
                          : NULL;
    bool hopeless = labs(two) + 3 * labs(five) > 16L * GC_NUMBER_MAX_EXPONENT;
    size_t length = end ? (size_t)(end - out->text) : hopeless ? 0 : put_long(out, q, two, five);
    out->text[length] = '\0';
    return length;
}
