/* Exact numbers against GMP's own rationals, and their text. */
#include "formats/real.h"
#include "formats/write/number.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static struct gc_number parsed(const char *text)
{
    struct gc_number x = {0};
    assert_null(gc_number_parse(&x, text, strlen(text)));
    return x;
}

static void assert_text(const struct gc_number *x, const char *expected)
{
    struct gc_number_text text;
    assert_int_equal(gc_number_format(&text, x), strlen(expected));
    assert_string_equal(text.text, expected);
}

static void equal_numbers_are_written_alike(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"-0.0e9", "0"},
        {"+.50", "0.5"},
        {"2/4", "0.5"},
        {"0x1.8P1", "3"},
        {"12.e2", "1200"},
        {"-1/3", "-1/3"},
        {"0.1/3", "1/30"},
        {"1e-400/3", "1e-400/3"},
        {"0.00000125", "0.00000125"},
        {"125e-12", "1.25e-10"},
        {"1e400", "1e400"},
        {"10e29999", "1e30000"},
        {"18446744073709551617", "18446744073709551617"},
        {"0.1000000000000000055511151231257827021181583404541015625", "0xccccccccccccdp-55"},
    };
    for (size_t k = 0; k < GC_COUNT(cases); k++) {
        struct gc_number x = parsed(cases[k][0]);
        assert_text(&x, cases[k][1]);
        gc_number_clear(&x);
    }
}

/* Each text is a head, one digit repeated up to the limit on length, and a tail. */
static void the_longest_numbers_can_be_written(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", ""},       {"0.", ""},           {"-.", ""},        {".000000000", ""},
        {"", "e30000"}, {"1.", "e-30000"},    {".", "e-30000"},  {"", "000000000"},
        {"0x", ""},     {"0x1.", "p-120000"}, {"0x", "p120000"}, {"1/", ""},
        {"0.", "/3"},   {"1/0x", ""},         {"0x", "/1e-9"}};
    static char text[GC_NUMBER_MAX_LENGTH + 1];
    for (size_t k = 0; k < GC_COUNT(cases); k++) {
        memset(text, '7', GC_NUMBER_MAX_LENGTH);
        memcpy(text, cases[k][0], strlen(cases[k][0]));
        memcpy(text + GC_NUMBER_MAX_LENGTH - strlen(cases[k][1]), cases[k][1], strlen(cases[k][1]));
        struct gc_number_text written;
        GC_SCOPED(gc_number) x = parsed(text);
        if (!gc_number_format(&written, &x))
            fail_msg("%s7...7%s cannot be written", cases[k][0], cases[k][1]);
        GC_SCOPED(gc_number) again = parsed(written.text);
        assert_int_equal(gc_number_compare(&x, &again), 0);
    }
}

static void malformed_text_is_refused(void **state)
{
    (void)state;
    static const char *const cases[] = {"",    "-",     ".",   "1 2",  "1/0", "1/2/3",       "1e",
                                        "0x",  "1.2.3", "nan", "inf",  "1p3", "1e999999999", "/1",
                                        "--1", "0x.p1", "1e+", "1/0.0"};
    struct gc_number x = {0};
    for (size_t k = 0; k < GC_COUNT(cases); k++)
        assert_non_null(gc_number_parse(&x, cases[k], strlen(cases[k])));
    gc_number_clear(&x);
}

static void draw(struct gc_number *x, mpq_ptr q, gmp_randstate_t random)
{
    mpz_rrandomb(mpq_numref(q), random, gmp_urandomm_ui(random, 100));
    mpz_set_ui(mpq_denref(q), gmp_urandomm_ui(random, 2) ? 1 : 1 + gmp_urandomm_ui(random, 1000));
    if (gmp_urandomm_ui(random, 2))
        mpq_neg(q, q);
    mpq_canonicalize(q);
    long two = (long)gmp_urandomm_ui(random, 160) - 80;
    long five = (long)gmp_urandomm_ui(random, 2) * ((long)gmp_urandomm_ui(random, 120) - 60);
    gc_number_set(x, q, two, five);
    gc_number_get_mpq(q, x);
}

static void assert_equals(const struct gc_number *x, mpq_srcptr expected)
{
    struct gc_number_text text;
    assert_true(gc_number_format(&text, x));
    struct gc_number again = parsed(text.text);
    mpq_t q;
    mpq_init(q);
    gc_number_get_mpq(q, &again);
    assert_true(mpq_equal(q, expected));
    assert_true(fabs(gc_number_to_double(x, 0) - mpq_get_d(q)) <= 5e-16 * fabs(mpq_get_d(q)));
    mpq_clear(q);
    gc_number_clear(&again);
}

static void arithmetic_agrees_with_gmp(void **state)
{
    (void)state;
    gmp_randstate_t random;
    gmp_randinit_default(random);
    struct gc_number a = {0}, b = {0};
    mpq_t p, q;
    mpz_t floor, expected;
    mpq_inits(p, q, NULL);
    mpz_inits(floor, expected, NULL);
    for (int trial = 0; trial < 20000; trial++) {
        draw(&a, p, random);
        draw(&b, q, random);
        assert_int_equal(gc_number_compare(&a, &b), (mpq_cmp(p, q) > 0) - (mpq_cmp(p, q) < 0));
        gc_number_floor(floor, &a, 0);
        mpz_fdiv_q(expected, mpq_numref(p), mpq_denref(p));
        assert_int_equal(mpz_cmp(floor, expected), 0);
        if (trial % 4 == 0) {
            gc_number_add(&a, &b);
            mpq_add(p, p, q);
        } else if (trial % 4 == 1) {
            gc_number_subtract(&a, &b);
            mpq_sub(p, p, q);
        } else if (trial % 4 == 2) {
            gc_number_multiply(&a, &a, &b);
            mpq_mul(p, p, q);
        } else if (mpq_sgn(q)) {
            gc_number_divide(&a, &a, &b);
            mpq_div(p, p, q);
        }
        assert_equals(&a, p);
    }
    gc_number_clear(&a);
    gc_number_clear(&b);
    mpq_clears(p, q, NULL);
    mpz_clears(floor, expected, NULL);
    gmp_randclear(random);
}

static void rounding_goes_the_stated_way(void **state)
{
    (void)state;
    struct gc_number x = parsed("-2/3"), y = {0};
    gc_number_round(&y, &x, 3, GC_ROUND_DOWN);
    assert_text(&y, "-0.666");
    gc_number_round(&y, &x, 3, GC_ROUND_NEAREST);
    assert_text(&y, "-0.667");
    struct gc_number half = parsed("0.5");
    gc_number_round(&y, &half, 3, GC_ROUND_UP);
    assert_text(&y, "0.5");
    gc_number_clear(&x);
    x = parsed("1.01e-500");
    gc_number_round(&y, &x, 2, GC_ROUND_UP);
    assert_text(&y, "1.1e-500");
    gc_number_clear(&y);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_numbers_are_written_alike),
        cmocka_unit_test(the_longest_numbers_can_be_written),
        cmocka_unit_test(malformed_text_is_refused),
        cmocka_unit_test(arithmetic_agrees_with_gmp),
        cmocka_unit_test(rounding_goes_the_stated_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
