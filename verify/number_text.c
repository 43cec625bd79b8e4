/* Numbers from text, exactly, and numbers in messages. */
#include "number.h"

#include <string.h>

static const char not_a_number[] = "is not a number";

/* The value of a digit, or more than 15 for any other character. A table mispredicts no branch. */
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
static const char *parse_exponent(int *out, const char *at, const char *end, int limit)
{
    int sign = take_sign(&at, end) ? -1 : 1, size = 0;
    const char *first = at;
    for (; at < end && digit_value(*at) < 10; at++)
        size = size <= limit ? size * 10 + (int)digit_value(*at) : size;
    *out = sign * size;
    if (at == first || at < end)
        return not_a_number;
    return size > limit ? "has an exponent past the limit of 30000 (120000 after p)" : NULL;
}

/* Multiplies x by the digits in [at, end), which are valid but overflow a word. */
static void multiply_by_digits(struct gc_number *x, const char *at, const char *end, int base)
{
    char digits[GC_NUMBER_MAX_LENGTH + 1], *last = digits;
    for (; at < end; at++)
        *last++ = (char)(*at == '.' ? ' ' : *at); /* GMP passes over spaces */
    *last = '\0';
    GC_SCOPED(gc_number) whole = {0};
    mpz_t z;
    mpz_init_set_str(z, digits, base);
    gc_number_set_mpz(&whole, z);
    gc_number_multiply(x, x, &whole);
    mpz_clear(z);
}

static const char *parse_plain(struct gc_number *out, const char *at, const char *end)
{
    bool negative = take_sign(&at, end), overflow = false;
    bool hex = end - at > 2 && at[0] == '0' && (at[1] | 0x20) == 'x';
    unsigned base = hex ? 16 : 10;
    const char *first = hex ? at + 2 : at, *point = NULL;
    uint64_t word = 0;
    for (at = first; at < end; at++) {
        if (digit_value(*at) < base) {
            overflow |= __builtin_mul_overflow(word, base, &word);
            overflow |= __builtin_add_overflow(word, digit_value(*at), &word);
        } else if (*at == '.' && !point) {
            point = at;
        } else {
            break;
        }
    }
    if (at - first == (point != NULL) || (at < end && (*at | 0x20) != (hex ? 'p' : 'e')))
        return not_a_number;
    int exponent = 0, bits = hex ? 4 : 1;
    const char *problem =
        at < end ? parse_exponent(&exponent, at + 1, end, bits * GC_NUMBER_MAX_EXPONENT) : NULL;
    exponent -= point ? bits * (int)(at - point - 1) : 0;
    gc_number_clear(out);
    if (overflow || word != 0)
        *out = gc_number_of(negative, overflow ? 1 : word, exponent, hex ? 0 : exponent);
    if (overflow)
        multiply_by_digits(out, first, at, (int)base);
    return problem;
}

const char *gc_number_parse(struct gc_number *out, const char *text, size_t length)
{
    if (length > GC_NUMBER_MAX_LENGTH)
        return "is longer than the limit of 20000 characters";
    const char *slash = memchr(text, '/', length);
    const char *problem = parse_plain(out, text, slash ? slash : text + length);
    if (problem || !slash)
        return problem;
    GC_SCOPED(gc_number) divisor = {0};
    problem = parse_plain(&divisor, slash + 1, text + length);
    if (problem || gc_number_sign(&divisor) == 0)
        return problem ? problem : "has a zero denominator";
    gc_number_divide(out, out, &divisor);
    return NULL;
}

struct gc_reason gc_number_brief(const struct gc_number *x)
{
    struct gc_reason brief;
    GC_SCOPED(gc_number) read = {0};
    mpq_t exact;
    mpf_t near;
    mpq_init(exact);
    mpf_init2(near, 256);
    gc_number_get_mpq(exact, x);
    mpf_set_q(near, exact);
    int length = gmp_snprintf(brief.text, sizeof brief.text, "%.30Fg", near);
    bool same =
        !gc_number_parse(&read, brief.text, (size_t)length) && gc_number_compare(&read, x) == 0;
    if (!same && gmp_snprintf(brief.text, sizeof brief.text, "%Qd", exact) > 24)
        gmp_snprintf(brief.text, sizeof brief.text, "≈%.17Fg", near);
    mpq_clear(exact);
    mpf_clear(near);
    return brief;
}
