/* Numbers as text, exactly, in both directions. */
#include "number.h"

#include <stdlib.h>
#include <string.h>

static const char not_a_number[] = "is not a number";

/* The value of a digit, or 16 and more for any other character. */
static unsigned digit_value(char c)
{
    static const unsigned char one_more[256] = {
        ['0'] = 1, 2,  3,  4,  5,  6,          7,  8,  9,  10, ['A'] = 11,
        12,        13, 14, 15, 16, ['a'] = 11, 12, 13, 14, 15, 16};
    return one_more[(unsigned char)c] - 1U;
}

static bool take_sign(const char **at, const char *end)
{
    return *at < end && (**at == '-' || **at == '+') && *(*at)++ == '-';
}

/* Reads a signed decimal integer that fills [at, end). */
static const char *parse_exponent(long *out, const char *at, const char *end, long limit)
{
    bool negative = take_sign(&at, end);
    if (at == end)
        return not_a_number;
    for (*out = 0; at < end; at++) {
        if (digit_value(*at) > 9)
            return not_a_number;
        if (*out <= limit)
            *out = *out * 10 + digit_value(*at);
    }
    if (*out > limit)
        return "has an exponent past the limit of 30000 (120000 after p)";
    *out = negative ? -*out : *out;
    return NULL;
}

/* Reads validated digits that overflow a word, skipping the point. */
static void parse_long_digits(struct gc_number *out, const char *at, const char *end, int base)
{
    char *digits = gc_allocate((size_t)(end - at) + 1, 1);
    for (size_t count = 0; at < end; at++) {
        if (*at != '.')
            digits[count++] = *at;
    }
    mpq_t q;
    mpq_init(q);
    mpz_set_str(mpq_numref(q), digits, base);
    gc_number_set_mpq(out, q);
    gc_number_reduce(out);
    mpq_clear(q);
    free(digits);
}

static const char *parse_plain(struct gc_number *out, const char *at, const char *end)
{
    bool negative = take_sign(&at, end), overflow = false;
    bool hex = end - at > 2 && at[0] == '0' && (at[1] | 0x20) == 'x';
    unsigned base = hex ? 16 : 10;
    const char *first = hex ? at + 2 : at, *point = NULL, *problem = NULL;
    mp_limb_t word = 0;
    for (at = first; at < end; at++) {
        unsigned digit = digit_value(*at);
        if (digit < base) {
            overflow |= __builtin_mul_overflow(word, base, &word);
            overflow |= __builtin_add_overflow(word, digit, &word);
        } else if (*at == '.' && !point) {
            point = at;
        } else {
            break;
        }
    }
    if (at - first == (point != NULL) || (at < end && (*at | 0x20) != (hex ? 'p' : 'e')))
        return not_a_number;
    long exponent = 0, bits = hex ? 4 : 1;
    if (at < end &&
        (problem = parse_exponent(&exponent, at + 1, end, bits * GC_NUMBER_MAX_EXPONENT)))
        return problem;
    exponent -= point ? bits * (at - point - 1) : 0;

    gc_number_clear(out);
    if (!overflow && word == 0)
        return NULL;
    *out = (struct gc_number){.word = word};
    if (overflow)
        parse_long_digits(out, first, at, (int)base);
    out->two += (int)exponent;
    out->five += hex ? 0 : (int)exponent;
    if (negative)
        gc_number_negate(out);
    return NULL;
}

const char *gc_number_parse(struct gc_number *out, const char *text, size_t length)
{
    if (length > GC_NUMBER_MAX_LENGTH)
        return "is longer than the limit of 20000 characters";
    const char *problem = parse_plain(out, text, text + length), *slash = NULL;
    if (!problem || !(slash = memchr(text, '/', length)))
        return problem;
    struct gc_number divisor = {0};
    problem = parse_plain(out, text, slash);
    if (!problem)
        problem = parse_plain(&divisor, slash + 1, text + length);
    if (!problem && gc_number_sign(&divisor) == 0)
        problem = "has a zero denominator";
    if (!problem) {
        gc_number_divide(out, out, &divisor);
        gc_number_reduce(out);
    }
    gc_number_clear(&divisor);
    return problem;
}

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

/* Writes a reduced x > 0: a short decimal, else a short hexadecimal, else at any length. */
static char *put_positive(char *at, const struct gc_number *x)
{
    long ten = x->two < x->five ? x->two : x->five;
    mp_limb_t decimal = x->word, binary = x->word;
    if (labs(gc_number_log2(x)) > GC_NUMBER_MAX_EXPONENT * 3321L / 1000)
        return NULL;
    if (!x->is_big && raise_word(&decimal, 5, x->five - ten) &&
        raise_word(&decimal, 2, x->two - ten))
        return place_point(at, put_word(at, decimal, 10), ten);
    if (!x->is_big && x->five >= 0 && raise_word(&binary, 5, x->five)) {
        *at++ = '0';
        *at++ = 'x';
        return put_exponent(put_word(at, binary, 16), 'p', x->two);
    }
    mpq_t q;
    mpq_init(q);
    if (x->is_big && mpz_cmp_ui(mpq_denref(x->big), 1) != 0 && labs(ten) <= 20)
        ten = 0;                  /* a plain p/q */
    struct gc_number digits = *x; /* borrowed */
    digits.two -= (int)ten;
    digits.five -= (int)ten;
    gc_number_get_mpq(q, &digits);
    char *end = NULL;
    if (mpz_sizeinbase(mpq_numref(q), 10) + mpz_sizeinbase(mpq_denref(q), 10) + 32 <
            GC_NUMBER_MAX_LENGTH &&
        labs(ten + (long)mpz_sizeinbase(mpq_numref(q), 10)) < GC_NUMBER_MAX_EXPONENT - 2) {
        end = at + gmp_sprintf(at, "%Zd", mpq_numref(q));
        end = ten ? place_point(at, end, ten) : end;
        if (mpz_cmp_ui(mpq_denref(q), 1) != 0)
            end += gmp_sprintf(end, "/%Zd", mpq_denref(q));
    }
    mpq_clear(q);
    return end;
}

size_t gc_number_format(struct gc_number_text *out, const struct gc_number *x)
{
    struct gc_number reduced = {0};
    gc_number_copy(&reduced, x);
    gc_number_reduce(&reduced);
    int sign = gc_number_sign(&reduced);
    gc_number_abs(&reduced);
    out->text[0] = sign < 0 ? '-' : '0';
    char *end = sign == 0 ? out->text + 1 : put_positive(out->text + (sign < 0), &reduced);
    gc_number_clear(&reduced);
    end = end ? end : out->text;
    *end = '\0';
    return (size_t)(end - out->text);
}

/* Whether the text, read back, is x. */
static bool denotes(const char *text, const struct gc_number *x)
{
    struct gc_number read = {0};
    bool same = !gc_number_parse(&read, text, strlen(text)) && gc_number_compare(&read, x) == 0;
    gc_number_clear(&read);
    return same;
}

struct gc_number_brief gc_number_brief(const struct gc_number *x)
{
    struct gc_number_brief brief;
    mpq_t exact;
    mpf_t near;
    mpq_init(exact);
    mpf_init2(near, 256);
    gc_number_get_mpq(exact, x);
    mpf_set_q(near, exact);
    gmp_snprintf(brief.text, sizeof brief.text, "%.30Fg", near);
    if (!denotes(brief.text, x) && gmp_snprintf(brief.text, sizeof brief.text, "%Qd", exact) > 15)
        gmp_snprintf(brief.text, sizeof brief.text, "≈%.17Fg", near);
    mpq_clear(exact);
    mpf_clear(near);
    return brief;
}
