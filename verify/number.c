/* Arithmetic on q 2^two 5^five. */
#include "number.h"

#include <stdlib.h>

const struct gc_number gc_zero = {.word = 0}, gc_one = {.word = 1}, gc_two = {.word = 2},
                       gc_half = {.word = 1, .two = -1};

struct gc_number gc_number_of(bool negative, uint64_t word, int two, int five)
{
    return (struct gc_number){.word = word, .two = two, .five = five, .negative = negative};
}

/* The factor q of x, read-only. A word is viewed in place through `room`. */
static mpq_srcptr view(mpq_ptr room, const struct gc_number *x)
{
    if (x->is_big)
        return x->big;
    mpz_roinit_n(mpq_numref(room), &x->word, x->negative ? -1 : 1);
    mpz_roinit_n(mpq_denref(room), &gc_one.word, 1);
    return room;
}

/* The factor q of x, writable. */
static mpq_ptr widen(struct gc_number *x)
{
    if (!x->is_big) {
        mpq_t room;
        mpq_ptr big = gc_allocate(1, sizeof *big);
        mpq_init(big);
        mpq_set(big, view(room, x));
        x->big = big;
        x->is_big = true;
    }
    return x->big;
}

static bool is_integer(mpq_srcptr q)
{
    return mpz_size(mpq_denref(q)) == 1 && mpz_getlimbn(mpq_denref(q), 0) == 1;
}

static void set_exponents(struct gc_number *x, long two, long five)
{
    if (labs(two) >= 1L << 29 || labs(five) >= 1L << 29)
        gc_exhausted();
    x->two = (int)two;
    x->five = (int)five;
}

/* out = z 2^two 5^five, for exponents >= 0. */
static void raise_by(mpz_ptr out, mpz_srcptr z, long two, long five)
{
    mpz_mul_2exp(out, z, (mp_bitcnt_t)two);
    if (five > 0) {
        mpz_t power;
        mpz_init(power);
        mpz_ui_pow_ui(power, 5, (unsigned long)five);
        mpz_mul(out, out, power);
        mpz_clear(power);
    }
}

static long positive_part(long x)
{
    return x > 0 ? x : 0;
}

/* out = q 2^two 5^five, in lowest terms. */
static void scale(mpq_ptr out, mpq_srcptr q, long two, long five)
{
    raise_by(mpq_numref(out), mpq_numref(q), positive_part(two), positive_part(five));
    raise_by(mpq_denref(out), mpq_denref(q), positive_part(-two), positive_part(-five));
    if (!is_integer(out))
        mpq_canonicalize(out);
}

void gc_number_clear(struct gc_number *x)
{
    if (x->is_big) {
        mpq_clear(x->big);
        free(x->big);
    }
    *x = gc_zero;
}

void gc_number_set_mpq(struct gc_number *out, mpq_srcptr q)
{
    if (is_integer(q) && mpz_size(mpq_numref(q)) <= 1) {
        struct gc_number small = {.word = mpz_getlimbn(mpq_numref(q), 0),
                                  .negative = mpq_sgn(q) < 0};
        gc_number_clear(out);
        *out = small;
    } else {
        mpq_set(widen(out), q);
        set_exponents(out, 0, 0);
    }
}

void gc_number_copy(struct gc_number *out, const struct gc_number *x)
{
    struct gc_number source = *x;
    if (source.is_big) {
        gc_number_set_mpq(out, source.big);
        set_exponents(out, source.two, source.five);
    } else {
        gc_number_clear(out);
        *out = source;
    }
}

void gc_number_get_mpq(mpq_ptr out, const struct gc_number *x)
{
    mpq_t room;
    scale(out, view(room, x), x->two, x->five);
}

/* Divides the prime out of q != 0 and returns its exponent. */
static long remove_prime(mpq_ptr q, mp_limb_t prime)
{
    mpz_t factor;
    mpz_roinit_n(factor, &prime, 1);
    return (long)mpz_remove(mpq_numref(q), mpq_numref(q), factor) -
           (long)mpz_remove(mpq_denref(q), mpq_denref(q), factor);
}

void gc_number_reduce(struct gc_number *x)
{
    if (gc_number_sign(x) == 0) {
        gc_number_clear(x);
    } else if (x->is_big) {
        set_exponents(x, x->two + remove_prime(x->big, 2), x->five + remove_prime(x->big, 5));
        gc_number_copy(x, x);
    } else {
        x->two += __builtin_ctzl(x->word);
        for (x->word >>= __builtin_ctzl(x->word); x->word % 5 == 0; x->word /= 5)
            x->five++;
    }
}

int gc_number_sign(const struct gc_number *x)
{
    return x->is_big ? mpq_sgn(x->big) : x->word == 0 ? 0 : x->negative ? -1 : 1;
}

int gc_number_compare(const struct gc_number *a, const struct gc_number *b)
{
    if (!a->is_big && !b->is_big && a->word == b->word && a->negative == b->negative &&
        a->two == b->two && a->five == b->five)
        return 0;
    long gap = gc_number_log2(a) - gc_number_log2(b);
    if (labs(gap) > 8 && gc_number_sign(a) != 0 && gc_number_sign(b) != 0)
        return gap > 0 ? gc_number_sign(a) : -gc_number_sign(b);
    struct gc_number difference = {0};
    gc_number_difference(&difference, a, b);
    int sign = gc_number_sign(&difference);
    gc_number_clear(&difference);
    return sign;
}

void gc_number_negate(struct gc_number *x)
{
    if (x->is_big)
        mpq_neg(x->big, x->big);
    else
        x->negative = !x->negative;
}

void gc_number_abs(struct gc_number *x)
{
    if (gc_number_sign(x) < 0)
        gc_number_negate(x);
}

/* Both terms are brought to the smaller exponents, where their factors q simply add. */
static void accumulate(struct gc_number *sum, const struct gc_number *x, bool subtract)
{
    if (gc_number_sign(x) == 0)
        return;
    mpq_ptr total = widen(sum);
    if (mpq_sgn(total) == 0)
        set_exponents(sum, x->two, x->five);
    long two = sum->two < x->two ? sum->two : x->two;
    long five = sum->five < x->five ? sum->five : x->five;
    mpq_t room, term;
    mpq_init(term);
    scale(term, view(room, x), x->two - two, x->five - five);
    if (sum->two != two || sum->five != five)
        scale(total, total, sum->two - two, sum->five - five);
    set_exponents(sum, two, five);
    if (subtract)
        mpq_neg(term, term);
    if (is_integer(total) && is_integer(term))
        mpz_add(mpq_numref(total), mpq_numref(total), mpq_numref(term));
    else
        mpq_add(total, total, term);
    mpq_clear(term);
}

void gc_number_add(struct gc_number *sum, const struct gc_number *x)
{
    accumulate(sum, x, false);
}

void gc_number_subtract(struct gc_number *sum, const struct gc_number *x)
{
    accumulate(sum, x, true);
}

void gc_number_difference(struct gc_number *out, const struct gc_number *a,
                          const struct gc_number *b)
{
    struct gc_number difference = {0};
    gc_number_copy(&difference, a);
    gc_number_subtract(&difference, b);
    gc_number_clear(out);
    *out = difference;
}

void gc_number_multiply(struct gc_number *out, const struct gc_number *a, const struct gc_number *b)
{
    mpq_t room_a, room_b;
    mpq_ptr product = widen(out);
    mpq_srcptr p = view(room_a, a), q = view(room_b, b);
    if (is_integer(p) && is_integer(q) && is_integer(product))
        mpz_mul(mpq_numref(product), mpq_numref(p), mpq_numref(q));
    else
        mpq_mul(product, p, q);
    set_exponents(out, (long)a->two + b->two, (long)a->five + b->five);
}

void gc_number_divide(struct gc_number *out, const struct gc_number *a, const struct gc_number *b)
{
    mpq_t room_a, room_b;
    mpq_ptr quotient = widen(out);
    mpq_div(quotient, view(room_a, a), view(room_b, b));
    set_exponents(out, (long)a->two - b->two, (long)a->five - b->five);
}

/* Multiplications come first; floor(floor(z / a) / b) = floor(z / ab) for integers a, b > 0. */
void gc_number_floor(mpz_ptr out, const struct gc_number *x, long shift)
{
    mpq_t room;
    mpq_srcptr q = view(room, x);
    long two = x->two + shift;
    raise_by(out, mpq_numref(q), positive_part(two), positive_part(x->five));
    mpz_fdiv_q_2exp(out, out, (mp_bitcnt_t)positive_part(-two));
    if (!is_integer(q))
        mpz_fdiv_q(out, out, mpq_denref(q));
    for (long left = -(long)x->five; left > 0; left -= 27) {
        unsigned long power = 1; /* 5^27 fits a word */
        for (long k = 0; k < left && k < 27; k++)
            power *= 5;
        mpz_fdiv_q_ui(out, out, power);
    }
}

long gc_number_log2(const struct gc_number *x)
{
    mpq_t room;
    mpq_srcptr q = view(room, x);
    return (long)mpz_sizeinbase(mpq_numref(q), 2) - (long)mpz_sizeinbase(mpq_denref(q), 2) +
           x->two + x->five * 2321928095L / 1000000000L;
}

uint64_t gc_number_words(const struct gc_number *x)
{
    size_t words = x->is_big ? mpz_size(mpq_numref(x->big)) + mpz_size(mpq_denref(x->big)) : 1;
    return words + (uint64_t)(labs(x->two) + 3 * labs(x->five)) / 64;
}

void gc_number_cover_denominator(struct gc_number *c, const struct gc_number *x)
{
    mpz_ptr multiple = mpq_numref(widen(c));
    if (x->is_big)
        mpz_lcm(multiple, multiple, mpq_denref(x->big));
    set_exponents(c, -x->two > c->two ? -x->two : c->two, -x->five > c->five ? -x->five : c->five);
}

mpz_t *gc_integers_new(size_t count)
{
    mpz_t *integers = gc_allocate(count, sizeof *integers);
    for (size_t k = 0; k < count; k++)
        mpz_init(integers[k]);
    return integers;
}

void gc_integers_free(mpz_t *integers, size_t count)
{
    for (size_t k = 0; k < count; k++)
        mpz_clear(integers[k]);
    free(integers);
}
