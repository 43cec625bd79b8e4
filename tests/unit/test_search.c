/* Shortcuts that change no verdict, and are seen only in the steps that the search reports. */
#include "certify/handle.h"
#include "certify/search/margins/margins.h"
#include "certify/search/survey.h"
#include "solvers/random.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

struct steps {
    int probes, iterations, iterations_in_probes;
};

static void count(void *data, const char *text)
{
    struct steps *steps = data;
    bool iteration = strstr(text, "semidefinite program") != NULL;
    steps->probes += strstr(text, "trying") != NULL;
    steps->iterations += iteration;
    steps->iterations_in_probes += iteration && steps->probes > 0;
}

/* A ring, and further random weights of both signs up to `degree` a row. */
static struct gammacert *network(size_t n, size_t degree, double size,
                                 struct gammacert_options *options)
{
    struct gammacert *handle = gammacert_new();
    struct gc_random random = {1};
    double *W = gc_reals(n * n, 0);
    for (size_t k = 0; k < n * degree; k++) {
        size_t i = k % n, j = k < n ? (i + 1) % n : gc_random_bits(&random) % n;
        W[i * n + j] = size * (floor(16 * gc_random_uniform(&random)) - 7.5) / 8;
    }
    assert_true(gammacert_set_dense(handle, n, W, options));
    assert_true(gc_request_claim(handle, options, &handle->why));
    free(W);
    return handle;
}

static struct steps find_bracket(struct gammacert *handle, enum gc_quantity quantity,
                                 double precision)
{
    struct steps steps = {0};
    struct gc_search search = {.effort = {.bytes = 1e9, count, &steps}};
    struct gc_bracket bracket = {0};
    assert_int_equal(gc_find_bracket(&search, &bracket, &handle->certificate, quantity,
                                     (struct gc_resolution){precision, precision}),
                     GC_PROVED);
    assert_true(bracket.upper.found);
    gc_bracket_clear(&bracket);
    gc_search_clear(&search);
    gammacert_free(handle);
    return steps;
}

static void the_estimate_leaves_two_probes_and_its_gamma_and_witness_decide_them(void **state)
{
    (void)state;
    struct steps steps =
        find_bracket(network(30, 30, 0.25, &(struct gammacert_options){0}), GC_OF_GAIN, 1e-6);
    assert_int_equal(steps.probes, 2);
    assert_int_equal(steps.iterations_in_probes, 0);
}

/* Six of the probes may go to the upper end. Bisecting the lower would take twenty by itself. */
static void the_largest_tolerance_is_not_bisected(void **state)
{
    (void)state;
    struct gammacert_options options = {.tolerance = "1%"};
    assert_in_range(find_bracket(network(12, 12, 0.25, &options), GC_OF_TOLERANCE, 1e-6).probes, 1,
                    18);
}

static void a_large_sparse_tolerance_runs_no_semidefinite_program(void **state)
{
    (void)state;
    struct gammacert_options options = {.tolerance = "1%"};
    assert_int_equal(find_bracket(network(310, 2, 0.5, &options), GC_OF_TOLERANCE, 0.1).iterations,
                     0);
}

static void conditions_with_one_matrix_share_one_search(void **state)
{
    (void)state;
    struct steps alone = {0}, surveyed = {0};
    struct gammacert *handle = network(30, 30, 0.25, &(struct gammacert_options){0});
    struct gc_search search = {
        .effort = {.bytes = 1e9, count, &alone}, .only_sdp = true, .unexplained = true};
    struct gc_survey survey;
    assert_int_equal(gc_prove(&search, &handle->certificate), GC_PROVED);
    search.effort.data = &surveyed;
    gc_survey_run(&search, &survey, &handle->certificate.network, 0);

    assert_true(alone.iterations > 0);
    assert_int_equal(surveyed.iterations, alone.iterations);
    gc_survey_clear(&survey);
    gc_search_clear(&search);
    gammacert_free(handle);
}

enum { N = 90 };

struct one_solve {
    struct gc_search search;
    int solves;
};

/* Ends the search, as its time limit would, if it goes on with all rows after the first solve. */
static void stop_after_one_solve(void *data, const char *text)
{
    struct one_solve *s = data;
    s->solves += strstr(text, "order 90, iteration 1,") || strstr(text, "method of order 90");
    if (s->solves > 1)
        s->search.effort.deadline = gc_clock();
}

/* CSDP has room here, and refinement has none. */
static void assert_refuted_on_fewer_rows(const double *W)
{
    struct gammacert_options options = {0};
    struct gammacert *handle = gammacert_new();
    struct one_solve s = {{.effort = {.bytes = 2e6, stop_after_one_solve, &s}, .only_sdp = true}};
    assert_true(gammacert_set_dense(handle, N, W, &options));
    assert_true(gc_request_claim(handle, &options, &handle->why));
    assert_int_equal(gc_prove(&s.search, &handle->certificate), GC_REFUTED);
    assert_int_equal(s.solves, 1);
    gc_search_clear(&s.search);
    gammacert_free(handle);
}

/* The last 20 neurons are a ring of loop gain 1, faintly joined to all others. */
static void the_support_of_a_near_witness_is_searched_alone(void **state)
{
    (void)state;
    static double W[N * N];
    for (size_t i = 0; i < N; i++) {
        for (size_t j = 0; j < i && j < N - 20; j++)
            W[j * N + i] = -(W[i * N + j] = 0x1p-100);
        if (i >= N - 20)
            W[i * N + (i + 1 < N ? i + 1 : N - 20)] = 1;
    }
    assert_refuted_on_fewer_rows(W);
}

/* Negative rings of three at their critical gain, faintly joined. */
static void its_heaviest_rows_are_searched_where_the_support_is_everything(void **state)
{
    (void)state;
    static double W[N * N];
    for (size_t i = 0; i < N; i++) {
        W[i * N + (i % 3 < 2 ? i + 1 : i - 2)] = -2;
        W[i * N + (i + 3) % N] = 0x1p-100;
    }
    assert_refuted_on_fewer_rows(W);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_estimate_leaves_two_probes_and_its_gamma_and_witness_decide_them),
        cmocka_unit_test(the_largest_tolerance_is_not_bisected),
        cmocka_unit_test(a_large_sparse_tolerance_runs_no_semidefinite_program),
        cmocka_unit_test(conditions_with_one_matrix_share_one_search),
        cmocka_unit_test(the_support_of_a_near_witness_is_searched_alone),
        cmocka_unit_test(its_heaviest_rows_are_searched_where_the_support_is_everything),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
