#include "number.h"

#include <stdlib.h>
#include <string.h>

/* What a gc_number hides: q is +-word, or *big. */
typedef struct __attribute__((may_alias)) {
    union {
        mp_limb_t word;
        mpq_ptr big;
    };
    signed two : 31;
    unsigned is_big : 1;
    signed five : 31;
    unsigned negative : 1;
} fields;
#define FIELDS(x) ((fields *)(x))

_Static_assert(GMP_NUMB_BITS == 64 && sizeof(fields) == 16, "gammacert needs a 64-bit platform");

const struct gc_number gc_zero = {{0}}, gc_one = {{1}};

struct gc_number gc_number_of(bool negative, uint64_t word, int two, int five)
{
    struct gc_number x;
    *FIELDS(&x) = (fields){.word = word, .two = two, .five = five, .negative = negative};
    return x;
}

mpq_srcptr gc_number_factors(mpq_ptr room, long *two, long *five, const struct gc_number *x)
{
    fields *f = FIELDS(x);
    *two = f->two;
    *five = f->five;
    if (f->is_big)
        return f->big;
    *mpq_numref(room) = *(mpz_t)MPZ_ROINIT_N(&f->word, gc_number_sign(x));
    *mpq_denref(room) = *(mpz_t)MPZ_ROINIT_N(&FIELDS(&gc_one)->word, 1);
    return room;
}

/* The factor q of x, read-only. */
#define Q(x) gc_number_factors((mpq_t){0}, &(long){0}, &(long){0}, x)

/* The factor q of x, writable, with new exponents. */
static mpq_ptr widen(struct gc_number *x, long two, long five)
{
    if (labs(two) >= 1L << 29 || labs(five) >= 1L << 29)
        gc_exhausted();
    mpq_ptr q = FIELDS(x)->is_big ? FIELDS(x)->big : gc_allocate(1, sizeof *q);
    if (!FIELDS(x)->is_big) {
        mpq_init(q);
        mpq_set(q, Q(x));
    }
    *FIELDS(x) = (fields){.big = q, .two = (int)two, .five = (int)five, .is_big = true};
    return q;
}

static bool is_integer(mpq_srcptr q)
{
    return mpz_size(mpq_denref(q)) == 1 && mpz_getlimbn(mpq_denref(q), 0) == 1;
}

static long larger(long a, long b)
{
    return a > b ? a : b;
}

/* z = floor(z 2^two 5^five), since floor(floor(z/a)/b) = floor(z/ab) for integers a, b > 0. */
static void scale(mpz_ptr z, long two, long five)
{
    mpz_mul_2exp(z, z, (mp_bitcnt_t)larger(two, 0));
    if (five != 0 && labs(five) <= 27) { /* 5^27 fits a word */
        unsigned long power = 1;
        for (long k = labs(five); k > 0; k--)
            power *= 5;
        if (five > 0)
            mpz_mul_ui(z, z, power);
        else
            mpz_fdiv_q_ui(z, z, power);
    } else if (five != 0) {
        mpz_t power;
        mpz_init(power);
        mpz_ui_pow_ui(power, 5, (unsigned long)labs(five));
        (five > 0 ? mpz_mul : mpz_fdiv_q)(z, z, power);
        mpz_clear(power);
    }
    mpz_fdiv_q_2exp(z, z, (mp_bitcnt_t)larger(-two, 0));
}

void gc_number_set(struct gc_number *out, mpq_srcptr q, long two, long five)
{
    if (is_integer(q) && mpz_size(mpq_numref(q)) <= 1) {
        struct gc_number word =
            gc_number_of(mpq_sgn(q) < 0, mpz_getlimbn(mpq_numref(q), 0), (int)two, (int)five);
        gc_number_clear(out);
        *out = word;
    } else {
        mpq_set(widen(out, two, five), q);
    }
}

void gc_number_set_mpz(struct gc_number *out, mpz_srcptr z)
{
    gc_number_set(out, (mpq_t){{*z, *mpq_denref(Q(&gc_one))}}, 0, 0);
}

void gc_number_get_mpq(mpq_ptr out, const struct gc_number *x)
{
    mpq_set(out, Q(x));
    scale(mpq_numref(out), larger(FIELDS(x)->two, 0), larger(FIELDS(x)->five, 0));
    scale(mpq_denref(out), larger(-FIELDS(x)->two, 0), larger(-FIELDS(x)->five, 0));
    mpq_canonicalize(out);
}

void gc_number_copy(struct gc_number *out, const struct gc_number *x)
{
    if (FIELDS(out)->is_big || FIELDS(x)->is_big)
        gc_number_set(out, Q(x), FIELDS(x)->two, FIELDS(x)->five);
    else
        *out = *x;
}

void gc_number_clear(struct gc_number *x)
{
    if (FIELDS(x)->is_big) {
        mpq_clear(FIELDS(x)->big);
        free(FIELDS(x)->big);
    }
    *x = gc_zero;
}

void gc_number_set_zero(struct gc_number *x)
{
    mpq_set_ui(widen(x, 0, 0), 0, 1);
}

int gc_number_sign(const struct gc_number *x)
{
    const fields *f = FIELDS(x);
    return f->is_big ? mpq_sgn(f->big) : f->word == 0 ? 0 : f->negative ? -1 : 1;
}

void gc_number_negate(struct gc_number *x)
{
    if (FIELDS(x)->is_big)
        mpq_neg(FIELDS(x)->big, FIELDS(x)->big);
    else
        FIELDS(x)->negative = !FIELDS(x)->negative;
}

/* Rewrites x with exponents that are no larger than its own, and returns its factor q. */
static mpq_ptr lower(struct gc_number *x, long two, long five)
{
    long twos = FIELDS(x)->two - two, fives = FIELDS(x)->five - five;
    mpq_ptr q = widen(x, two, five);
    if (mpq_sgn(q) != 0 && (twos || fives))
        scale(mpq_numref(q), twos, fives);
    if (!is_integer(q) && (twos || fives))
        mpq_canonicalize(q);
    return q;
}

/* Both terms are brought to the smaller exponents, where their factors q simply add. */
static void add(struct gc_number *sum, struct gc_number *term)
{
    const fields *a = FIELDS(gc_number_sign(sum) ? sum : term);
    const fields *b = FIELDS(gc_number_sign(term) ? term : sum);
    long two = -larger(-a->two, -b->two), five = -larger(-a->five, -b->five);
    mpq_ptr p = lower(sum, two, five), q = lower(term, two, five);
    if (is_integer(p) && is_integer(q))
        mpz_add(mpq_numref(p), mpq_numref(p), mpq_numref(q));
    else
        mpq_add(p, p, q);
}

void gc_number_difference(struct gc_number *out, const struct gc_number *a,
                          const struct gc_number *b)
{
    GC_SCOPED(gc_number) term = {0};
    gc_number_copy(&term, b);
    gc_number_negate(&term);
    gc_number_copy(out, a);
    add(out, &term);
}

int gc_number_compare(const struct gc_number *a, const struct gc_number *b)
{
    if (memcmp(a, b, sizeof *a) == 0)
        return 0;
    long gap = gc_number_log2(a) - gc_number_log2(b);
    if (labs(gap) > 8 && gc_number_sign(a) != 0 && gc_number_sign(b) != 0)
        return gap > 0 ? gc_number_sign(a) : -gc_number_sign(b);
    GC_SCOPED(gc_number) difference = {0};
    gc_number_difference(&difference, a, b);
    return gc_number_sign(&difference);
}

void gc_number_multiply(struct gc_number *out, const struct gc_number *a, const struct gc_number *b)
{
    mpq_ptr product =
        widen(out, (long)FIELDS(a)->two + FIELDS(b)->two, (long)FIELDS(a)->five + FIELDS(b)->five);
    mpq_srcptr p = Q(a), q = Q(b);
    if (is_integer(p) && is_integer(q) && is_integer(product))
        mpz_mul(mpq_numref(product), mpq_numref(p), mpq_numref(q));
    else
        mpq_mul(product, p, q);
}

void gc_number_divide(struct gc_number *out, const struct gc_number *a, const struct gc_number *b)
{
    mpq_ptr quotient =
        widen(out, (long)FIELDS(a)->two - FIELDS(b)->two, (long)FIELDS(a)->five - FIELDS(b)->five);
    mpq_div(quotient, Q(a), Q(b));
}

bool gc_add_product(struct gc_check *check, struct gc_number *sum, const struct gc_number *a,
                    const struct gc_number *b, struct gc_number *scratch)
{
    uint64_t words = gc_number_words(a) + gc_number_words(b);
    if (!gc_afford(check, words + 6, words + 6 + gc_number_words(sum)))
        return false;
    if (gc_number_sign(sum) == 0) {
        gc_number_multiply(sum, a, b);
        return true;
    }
    gc_number_multiply(scratch, a, b);
    /* Aligning the two costs a power of five, and a greatest common divisor if a fraction moves. */
    const fields *s = FIELDS(sum), *t = FIELDS(scratch);
    bool moves = (t->two < s->two || t->five < s->five) && !is_integer(Q(sum));
    words = (uint64_t)labs(s->five - t->five) / 64 + (moves ? gc_number_words(sum) : 0);
    if (words > 0 && !gc_afford(check, words, words))
        return false;
    add(sum, scratch);
    return true;
}

void gc_number_floor(mpz_ptr out, const struct gc_number *x, long shift)
{
    mpq_srcptr q = Q(x);
    mpz_set(out, mpq_numref(q));
    scale(out, FIELDS(x)->two + shift, FIELDS(x)->five);
    if (!is_integer(q))
        mpz_fdiv_q(out, out, mpq_denref(q));
}

long gc_number_log2(const struct gc_number *x)
{
    mpq_srcptr q = Q(x);
    return (long)mpz_sizeinbase(mpq_numref(q), 2) - (long)mpz_sizeinbase(mpq_denref(q), 2) +
           FIELDS(x)->two + FIELDS(x)->five * 2321928095L / 1000000000L; /* log2 5 */
}

uint64_t gc_number_words(const struct gc_number *x)
{
    const fields *f = FIELDS(x);
    size_t words = f->is_big ? mpz_size(mpq_numref(f->big)) + mpz_size(mpq_denref(f->big)) : 1;
    return words + (uint64_t)(labs(f->two) + 3 * labs(f->five)) / 64;
}

void gc_number_cover_denominator(struct gc_number *c, const struct gc_number *x)
{
    mpq_ptr q = widen(c, larger(FIELDS(c)->two, -FIELDS(x)->two),
                      larger(FIELDS(c)->five, -FIELDS(x)->five));
    if (FIELDS(x)->is_big)
        mpz_lcm(mpq_numref(q), mpq_numref(q), mpq_denref(Q(x)));
}
