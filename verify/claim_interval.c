#include "claim_interval.h"
#include "claim_algebra.h"

#include <stdlib.h>

enum {
    OPERATION_WORDS = 24, /* an operation on short ends costs as much as on ends of this length */
    SERIES_BITS = 8,      /* the series of exp is summed for arguments below 2^-SERIES_BITS */
    GUARD_BITS = 32       /* absorb its rounding errors */
};

void gc_interval_clear(struct gc_interval *x)
{
    gc_number_clear(&x->low);
    gc_number_clear(&x->high);
}

struct gc_intervals gc_intervals_new(size_t n)
{
    return (struct gc_intervals){n, gc_allocate(n, sizeof(struct gc_interval))};
}

void gc_intervals_clear(struct gc_intervals *list)
{
    for (size_t i = 0; i < list->n; i++)
        gc_interval_clear(&list->at[i]);
    free(list->at);
    *list = (struct gc_intervals){0};
}

/* out = z 2^-shift, in as few words as it can be. This overwrites z. */
static void set_binary(struct gc_number *out, mpz_ptr z, long shift)
{
    long zeros = mpz_sgn(z) ? (long)mpz_scan1(z, 0) : 0;
    mpz_t one = MPZ_ROINIT_N(&(mp_limb_t){1}, 1);
    mpz_fdiv_q_2exp(z, z, (mp_bitcnt_t)zeros);
    gc_number_set(out, (mpq_t){{*z, *one}}, mpz_sgn(z) ? zeros - shift : 0, 0);
}

/* out = x 2^shift, rounded to an integer in this direction. */
static void round_scaled(mpz_ptr out, const struct gc_number *x, long shift, int direction)
{
    GC_SCOPED(gc_number) negative = {0};
    if (direction < 0) {
        gc_number_floor(out, x, shift);
        return;
    }
    gc_number_copy(&negative, x);
    gc_number_negate(&negative);
    gc_number_floor(out, &negative, shift);
    mpz_neg(out, out);
}

/* Whether x is a binary fraction that has no more bits than that already. */
static bool is_short(const struct gc_precision *p, const struct gc_number *x)
{
    long two, five;
    mpq_t room;
    mpq_srcptr q = gc_number_factors(room, &two, &five, x);
    return five == 0 && mpz_cmp_ui(mpq_denref(q), 1) == 0 &&
           (long)mpz_sizeinbase(mpq_numref(q), 2) <= p->bits;
}

void gc_round_towards(const struct gc_precision *p, struct gc_number *x, int direction)
{
    if (is_short(p, x))
        return;
    mpz_t z;
    mpz_init(z);
    long shift = p->bits - gc_number_log2(x);
    round_scaled(z, x, shift, direction);
    set_binary(x, z, shift);
    mpz_clear(z);
}

static bool afford(const struct gc_precision *p, const struct gc_interval *a,
                   const struct gc_interval *b)
{
    uint64_t words = gc_number_words(&a->low) + gc_number_words(&a->high) +
                     gc_number_words(&b->low) + gc_number_words(&b->high) + OPERATION_WORDS +
                     (uint64_t)p->bits / 64;
    return gc_afford(p->check, words, words);
}

/* Rounds an exact result outwards, and moves it to `out`. */
static void deliver(const struct gc_precision *p, struct gc_interval *out, struct gc_interval exact)
{
    gc_round_towards(p, &exact.low, -1);
    gc_round_towards(p, &exact.high, 1);
    gc_interval_clear(out);
    *out = exact;
}

void gc_interval_add(const struct gc_precision *p, struct gc_interval *out,
                     const struct gc_interval *a, const struct gc_interval *b)
{
    struct gc_interval sum = {0};
    if (!afford(p, a, b))
        return;
    gc_interval_copy(&sum, a);
    gc_number_add(&sum.low, &b->low);
    gc_number_add(&sum.high, &b->high);
    deliver(p, out, sum);
}

void gc_interval_subtract(const struct gc_precision *p, struct gc_interval *out,
                          const struct gc_interval *a, const struct gc_interval *b)
{
    struct gc_interval difference = {0};
    if (!afford(p, a, b))
        return;
    gc_number_difference(&difference.low, &a->low, &b->high);
    gc_number_difference(&difference.high, &a->high, &b->low);
    deliver(p, out, difference);
}

/* The end of x that makes sign * x greatest. */
static const struct gc_number *end(const struct gc_interval *x, int sign)
{
    return sign > 0 ? &x->high : &x->low;
}

/* For each end of a, the extreme products come from the ends of b that its sign selects. */
void gc_interval_multiply(const struct gc_precision *p, struct gc_interval *out,
                          const struct gc_interval *a, const struct gc_interval *b)
{
    struct gc_interval product = {0};
    GC_SCOPED(gc_interval) other = {0};
    if (!afford(p, a, b))
        return;
    gc_number_multiply(&product.low, &a->low, end(b, -gc_number_sign(&a->low)));
    gc_number_multiply(&product.high, &a->low, end(b, gc_number_sign(&a->low)));
    gc_number_multiply(&other.low, &a->high, end(b, -gc_number_sign(&a->high)));
    gc_number_multiply(&other.high, &a->high, end(b, gc_number_sign(&a->high)));
    gc_interval_include(&product, &other);
    deliver(p, out, product);
}

/* A bound on a/b in this direction, for b > 0. A quotient of integers needs no common divisor. */
static void bound_quotient(const struct gc_precision *p, struct gc_number *out,
                           const struct gc_number *a, const struct gc_interval *b, int direction)
{
    GC_SCOPED(gc_integers) z = gc_integers_new(2);
    int side = gc_number_sign(a) < 0 ? direction : -direction;
    long above = 2 * p->bits - gc_number_log2(a), below = p->bits - gc_number_log2(end(b, side));
    round_scaled(z.at[0], a, above, direction);
    round_scaled(z.at[1], end(b, side), below, side);
    (direction < 0 ? mpz_fdiv_q : mpz_cdiv_q)(z.at[0], z.at[0], z.at[1]);
    set_binary(out, z.at[0], above - below);
}

void gc_interval_divide(const struct gc_precision *p, struct gc_interval *out,
                        const struct gc_interval *a, const struct gc_interval *b)
{
    struct gc_interval quotient = {0};
    if (!afford(p, a, b))
        return;
    bound_quotient(p, &quotient.low, &a->low, b, -1);
    bound_quotient(p, &quotient.high, &a->high, b, 1);
    deliver(p, out, quotient);
}

void gc_interval_copy(struct gc_interval *out, const struct gc_interval *x)
{
    gc_number_copy(&out->low, &x->low);
    gc_number_copy(&out->high, &x->high);
}

void gc_interval_include(struct gc_interval *out, const struct gc_interval *x)
{
    if (gc_number_compare(&x->low, &out->low) < 0)
        gc_number_copy(&out->low, &x->low);
    if (gc_number_compare(&x->high, &out->high) > 0)
        gc_number_copy(&out->high, &x->high);
}

void gc_interval_magnitude(struct gc_number *out, const struct gc_interval *x)
{
    gc_number_copy(out, &x->low);
    gc_number_negate(out);
    if (gc_number_compare(&x->high, out) > 0)
        gc_number_copy(out, &x->high);
}

void gc_interval_negate(struct gc_interval *x)
{
    *x = (struct gc_interval){x->high, x->low};
    gc_number_negate(&x->low);
    gc_number_negate(&x->high);
}

/*
 * A bound on exp(-t) in this direction, in fixed point: 1/exp(u)^(2^halvings), where
 * u = t/2^halvings <= 1/2. Every step rounds exp the other way. The terms of its series at least
 * halve, so those left out sum to no more than the last one that is kept.
 */
static void bound_decay(struct gc_number *out, const struct gc_number *t, long halvings, long point,
                        int direction)
{
    void (*shift)(mpz_ptr, mpz_srcptr, mp_bitcnt_t) =
        direction < 0 ? mpz_cdiv_q_2exp : mpz_fdiv_q_2exp;
    GC_SCOPED(gc_integers) z = gc_integers_new(3);
    mpz_ptr u = z.at[0], term = z.at[1], sum = z.at[2];
    round_scaled(u, t, point - halvings, -direction);
    mpz_setbit(term, (mp_bitcnt_t)point);
    mpz_set(sum, term);
    for (unsigned long k = 1; mpz_cmp_ui(term, 1) > 0; k++) {
        mpz_mul(term, term, u);
        shift(term, term, (mp_bitcnt_t)point);
        (direction < 0 ? mpz_cdiv_q_ui : mpz_fdiv_q_ui)(term, term, k);
        mpz_add(sum, sum, term);
    }
    if (direction < 0)
        mpz_add(sum, sum, term);
    for (long k = 0; k < halvings; k++) {
        mpz_mul(sum, sum, sum);
        shift(sum, sum, (mp_bitcnt_t)point);
    }
    long length = (long)mpz_sizeinbase(sum, 2);
    mpz_set_ui(term, 0);
    mpz_setbit(term, (mp_bitcnt_t)(point + length));
    (direction < 0 ? mpz_fdiv_q : mpz_cdiv_q)(term, term, sum);
    set_binary(out, term, length);
}

/* A small t gets further bits, so that 1 - exp(-t) keeps its own. For a large t, exp(-t) < 2^-t. */
void gc_interval_decay(const struct gc_precision *p, struct gc_interval *out,
                       const struct gc_number *t)
{
    long range = GC_DECAY_RANGE * p->bits;
    struct gc_number far = gc_number_of(false, (uint64_t)range, 0, 0);
    struct gc_interval bounds = {gc_zero, gc_number_of(false, 1, (int)-range, 0)};
    if (!afford(p, GC_POINT(t), &bounds))
        return;
    if (gc_number_compare(t, &far) < 0) {
        long size = gc_number_sign(t) ? gc_number_log2(t) + 2 : 0; /* t <= 2^size */
        long halvings = size + SERIES_BITS > 0 ? size + SERIES_BITS : 0;
        long point = p->bits + labs(size) + GUARD_BITS;
        uint64_t words = (uint64_t)(point + 2 * range) / 64 + OPERATION_WORDS / 4;
        if (!gc_afford(p->check, (uint64_t)(point / (halvings - size) + halvings), words * words))
            return;
        bound_decay(&bounds.low, t, halvings, point, -1);
        bound_decay(&bounds.high, t, halvings, point, 1);
    }
    gc_interval_clear(out);
    *out = bounds;
}
