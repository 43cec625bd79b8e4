/* The public interface alone, so that tests/install.sh can run this against an installed copy. */
#include <gammacert.h>

#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#define OPTIONS(...) (&(struct gammacert_options){__VA_ARGS__})

/* P1 holds exactly when the loop's gain, 6 here, is below 8. Gamma = I is no proof. */
static const double ring[] = {0, 0, -1, 4, 0, 0, 0, 1.5, 0};

static struct gammacert *a, *b;
static char folder[] = "/tmp/gammacert-test-XXXXXX";

static int enter_folder(void **state)
{
    (void)state;
    return !mkdtemp(folder) || chdir(folder) != 0;
}

static int leave_folder(void **state)
{
    (void)state;
    return rmdir(folder);
}

static int make_handles(void **state)
{
    (void)state;
    a = gammacert_new();
    b = gammacert_new();
    return !gammacert_set_dense(a, 3, ring, NULL);
}

static int free_handles(void **state)
{
    (void)state;
    gammacert_free(a);
    gammacert_free(b);
    unlink("file");
    unlink("param.csdp");
    return 0;
}

static void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

static bool says(const struct gammacert *handle, const char *words)
{
    return strstr(gammacert_message(handle), words) != NULL;
}

static bool json_has(const struct gammacert *handle, const char *words)
{
    char *json = gammacert_json(handle);
    bool found = strstr(json, words) != NULL;
    free(json);
    return found;
}

static void a_certificate_survives_a_file(void **state)
{
    (void)state;
    assert_int_equal(gammacert_certify(a, OPTIONS(.rate = "0.01")), GAMMACERT_PROVED);
    assert_string_equal(gammacert_message(a), "");
    assert_true(gammacert_write_certificate(a, "file"));
    assert_true(gammacert_read_certificate(b, "file"));
    assert_false(json_has(b, "stable"));
    assert_false(gammacert_write_certificate(b, "file"));
    assert_int_equal(gammacert_verify(b, a, OPTIONS(.exact = true)), GAMMACERT_PROVED);
    assert_true(json_has(b, "globally-exponentially-stable"));
    assert_int_equal(gammacert_verify(b, a, OPTIONS(.rate = "0.02")), GAMMACERT_REJECTED);
    assert_false(json_has(b, "globally-exponentially-stable"));
    assert_true(gammacert_set_dense(a, 3, ring, OPTIONS(.transpose = true)));
    assert_int_equal(gammacert_verify(b, a, NULL), GAMMACERT_REJECTED);
    assert_true(says(b, "another network"));
}

static void a_handle_serves_claim_after_claim(void **state)
{
    (void)state;
    assert_int_equal(gammacert_certify(a, OPTIONS(.tolerance = "50%")), GAMMACERT_REFUTED);
    assert_int_equal(gammacert_verify(a, a, OPTIONS(.tolerance = "50%")), GAMMACERT_REFUTED);
    assert_int_equal(gammacert_check(a, "1", NULL), GAMMACERT_REJECTED);
    assert_int_equal(gammacert_check(a, "4.8,1,1.5", NULL), GAMMACERT_PROVED);
    assert_int_equal(gammacert_check(a, NULL, NULL), GAMMACERT_ERROR);
    assert_false(gammacert_write_certificate(a, "file"));
    assert_int_not_equal(gammacert_verify(a, NULL, NULL), GAMMACERT_PROVED);
    assert_int_equal(gammacert_certify(a, OPTIONS(.condition = "C4")), GAMMACERT_PROVED);
    assert_int_equal(gammacert_verify(a, NULL, OPTIONS(.require = "unique-equilibrium")),
                     GAMMACERT_REJECTED);
}

static void bounds_are_read_as_the_weights_were(void **state)
{
    (void)state;
    const double weights[] = {0, 0, 4, 0};
    write_file("file", "0 0\n1 0\n"); /* untransposed, this would close a loop */
    assert_true(gammacert_set_dense(a, 2, weights, OPTIONS(.transpose = true)));
    assert_int_equal(gammacert_certify(a, OPTIONS(.tolerance = "file")), GAMMACERT_PROVED);
    write_file("file", "source,target,weight\nx,y,0.6\n");
    assert_true(gammacert_read_weights(a, "file", OPTIONS(.undirected = true)));
    assert_int_equal(gammacert_certify(a, OPTIONS(.tolerance = "file")), GAMMACERT_REFUTED);
}

static void a_file_adds_nothing_to_the_options_of_an_audit(void **state)
{
    (void)state;
    assert_true(gammacert_set_dense(a, 3, ring, OPTIONS(.activation = "tanh", .gain = "0.5")));
    assert_int_equal(gammacert_certify(a, NULL), GAMMACERT_PROVED);
    assert_true(gammacert_write_certificate(a, "file"));
    assert_true(gammacert_read_weights(b, "file", OPTIONS(.activation = "tanh")));
    assert_int_equal(gammacert_verify(a, b, NULL), GAMMACERT_ERROR);
    assert_true(says(a, "--gain 0.5"));
}

static void certify_meets_what_is_required(void **state)
{
    (void)state;
    struct gammacert_options options = {.condition = "C4", .require = "unique-equilibrium"};
    assert_int_equal(gammacert_certify(a, &options), GAMMACERT_ERROR);
    assert_true(says(a, "unique-equilibrium"));
    options.condition = NULL;
    assert_int_equal(gammacert_certify(a, &options), GAMMACERT_PROVED);
}

static void doubles_are_taken_exactly(void **state)
{
    (void)state;
    const double tenth = 0.1, below = 0x1.9999999999999p-4; /* on either side of 1/10 */
    assert_true(gammacert_set_dense(a, 1, &tenth, OPTIONS(.gain = "10")));
    assert_int_equal(gammacert_certify(a, NULL), GAMMACERT_REFUTED);
    assert_true(gammacert_set_dense(a, 1, &below, OPTIONS(.gain = "10")));
    assert_int_equal(gammacert_certify(a, NULL), GAMMACERT_PROVED);
}

static void sparse_entries_and_files_give_the_same_network(void **state)
{
    (void)state;
    const size_t rows[] = {2, 1, 0, 1, 0, 0}, columns[] = {1, 0, 2, 0, 0, 0};
    const double weights[] = {1.5, 3, -1, 1, 7, -7};
    assert_int_equal(gammacert_certify(a, NULL), GAMMACERT_PROVED);
    assert_true(gammacert_set_sparse(b, 3, 6, rows, columns, weights, NULL));
    assert_int_equal(gammacert_verify(a, b, NULL), GAMMACERT_PROVED);
    write_file("file", "0 0 -1\n4 0 0\n0 3/2 0\n");
    assert_true(gammacert_read_weights(b, "file", NULL));
    assert_int_equal(gammacert_verify(a, b, NULL), GAMMACERT_PROVED);
    assert_true(gammacert_set_sparse(b, 5, 0, NULL, NULL, NULL, NULL));
    assert_int_equal(gammacert_certify(b, NULL), GAMMACERT_PROVED);
}

static void a_failed_call_leaves_no_network(void **state)
{
    (void)state;
    const size_t outside = 3, inside = 0;
    const double infinite = INFINITY;
    assert_int_equal(gammacert_certify(a, NULL), GAMMACERT_PROVED);
    assert_false(gammacert_set_dense(b, 0, ring, NULL));
    assert_false(gammacert_set_dense(b, SIZE_MAX, ring, NULL));
    assert_false(gammacert_set_dense(b, 1, &infinite, NULL));
    assert_false(gammacert_set_sparse(b, 3, 1, &inside, &outside, ring, NULL));
    assert_false(gammacert_set_dense(b, 3, ring, OPTIONS(.gain = "-1")));
    assert_false(gammacert_read_weights(b, "absent", NULL));
    write_file("file", "gammacert certificate 1\nneurons 1\nmodel static\n");
    assert_false(gammacert_read_certificate(b, "file"));
    assert_true(says(b, "line 4"));
    assert_int_equal(gammacert_certify(b, NULL), GAMMACERT_ERROR);
    assert_int_equal(gammacert_check(b, "1", NULL), GAMMACERT_ERROR);
    assert_int_equal(gammacert_verify(b, NULL, NULL), GAMMACERT_ERROR);
    assert_true(json_has(b, "\"error\""));
    assert_int_equal(gammacert_verify(a, b, NULL), GAMMACERT_ERROR);
    gammacert_free(NULL);
}

static void a_late_description_is_not_ignored(void **state)
{
    (void)state;
    assert_int_equal(gammacert_certify(a, OPTIONS(.gain = "5")), GAMMACERT_ERROR);
    assert_true(gammacert_set_dense(a, 3, ring, OPTIONS(.leak = "5")));
    assert_int_equal(gammacert_certify(a, OPTIONS(.gain = "5")), GAMMACERT_ERROR);
    assert_int_equal(gammacert_certify(a, OPTIONS(.leak = "5")), GAMMACERT_PROVED);
    assert_int_equal(gammacert_verify(a, NULL, OPTIONS(.leak = "4")), GAMMACERT_ERROR);
}

static void count_iterations(void *data, const char *text)
{
    *(int *)data += strstr(text, "semidefinite program") != NULL;
}

/* Only the replacement of CSDP's user_exit reports; CSDP's own initparams would read the file. */
static void the_replacements_in_csdp_run(void **state)
{
    (void)state;
    int iterations = 0;
    struct gammacert_options options = {.gain = "2.08297",
                                        .solver = "csdp",
                                        .progress = count_iterations,
                                        .progress_data = &iterations};
    const double W[] = {0, 2, -1, -3, 0, 1, 1, -4, 0}; /* P1 holds up to a gain of 2.082975 */
    write_file("param.csdp", "axtol=1e3\natytol=1e3\nobjtol=1e3\nmaxiter=1\n");
    assert_true(gammacert_set_dense(a, 3, W, &options));
    assert_int_equal(gammacert_certify(a, &options), GAMMACERT_PROVED);
    assert_in_range(iterations, 3, 1000);
}

static void *certify_rings(void *failures)
{
    struct gammacert *handle = gammacert_new();
    for (int k = 0; k < 20; k++) {
        struct gammacert_options options = {.gain = k % 2 ? "1.2" : "1.09", .solver = "csdp"};
        gammacert_set_dense(handle, 3, ring, &options);
        *(int *)failures +=
            gammacert_certify(handle, &options) != (k % 2 ? GAMMACERT_REFUTED : GAMMACERT_PROVED);
    }
    gammacert_free(handle);
    return NULL;
}

static void threads_work_on_handles_of_their_own(void **state)
{
    (void)state;
    pthread_t threads[3];
    int failures[3] = {0};
    for (int k = 0; k < 3; k++)
        assert_int_equal(pthread_create(&threads[k], NULL, certify_rings, &failures[k]), 0);
    for (int k = 0; k < 3; k++)
        pthread_join(threads[k], NULL);
    assert_int_equal(failures[0] + failures[1] + failures[2], 0);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, make_handles, free_handles)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_certificate_survives_a_file),
        TEST(a_handle_serves_claim_after_claim),
        TEST(bounds_are_read_as_the_weights_were),
        TEST(a_file_adds_nothing_to_the_options_of_an_audit),
        TEST(certify_meets_what_is_required),
        TEST(doubles_are_taken_exactly),
        TEST(sparse_entries_and_files_give_the_same_network),
        TEST(a_failed_call_leaves_no_network),
        TEST(a_late_description_is_not_ignored),
        TEST(the_replacements_in_csdp_run),
        TEST(threads_work_on_handles_of_their_own),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
