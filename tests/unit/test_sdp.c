/* The rank-two Schur complement, and that CSDP really runs on it. */
#include "solvers/linalg/witness.h"
#include "solvers/sdp/schur.h"
#include "solvers/sdp/sdp.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

static double draw(void)
{
    static unsigned short seed[3] = {1, 2, 3};
    return 2 * erand48(seed) - 1;
}

static double *random_matrix(size_t n, bool symmetric)
{
    double *M = gc_reals(n * n, 0);
    for (size_t j = 0; j < n; j++) {
        for (size_t i = 0; i < n; i++)
            M[i + j * n] = symmetric && i < j ? M[j + i * n] : draw();
    }
    return M;
}

/* sym(e_i e_i' B) M, entry by entry from the definition. */
static void constraint_times(double *out, const double *B, size_t i, const double *M, size_t n)
{
    for (size_t column = 0; column < n; column++) {
        double row_i = 0;
        for (size_t k = 0; k < n; k++) {
            out[k + column * n] = B[i + k * n] * M[i + column * n] / 2;
            row_i += B[i + k * n] * M[k + column * n] / 2;
        }
        out[i + column * n] += row_i;
    }
}

static void assert_matches_definition(size_t n, size_t step)
{
    double *B = random_matrix(n, false), *X = random_matrix(n, true), *Z = random_matrix(n, true);
    double *O = gc_reals((n + 1) * n, 7), *work = gc_reals(5 * n * n, 0);
    struct gc_schur_block block = {n, B, X, Z, work, work + n * n, work + 2 * n * n};
    double *AZ = work + 3 * n * n, *AX = work + 4 * n * n;
    gc_schur_add(O, n + 1, &block);
    for (size_t i = 0; i < n; i += step) {
        constraint_times(AZ, B, i, Z, n);
        for (size_t j = i; j < n; j += step) {
            constraint_times(AX, B, j, X, n);
            double trace = 0, with_diagonal = 0;
            for (size_t k = 0; k < n * n; k++)
                trace += AZ[k] * AX[k / n + k % n * n];
            for (size_t k = 0; k < n; k++)
                with_diagonal += AZ[k + j * n] * X[j + k * n];
            assert_true(fabs(O[i + j * (n + 1)] - 7 - trace) < 1e-10);
            assert_true(fabs(block.T[i + j * n] - with_diagonal) < 1e-10);
        }
    }
    free(B);
    free(X);
    free(Z);
    free(O);
    free(work);
}

static void schur_complement_matches_its_definition(void **state)
{
    (void)state;
    assert_matches_definition(1, 1);
    assert_matches_definition(7, 1);
    assert_matches_definition(145, 12); /* more than one panel and tile */
}

struct record {
    int iterations;
    double t, bound;
};

static bool watch_until_solved(void *data, const struct gc_iterate *iterate)
{
    *(struct record *)data = (struct record){iterate->number, iterate->t, iterate->bound};
    return iterate->bound - iterate->t < 1e-9;
}

/* For A = [1 2; -2 1] the skew part cancels at G = I, where t = 1; bounds of 1/8 cost half of 1/4.
 */
static void csdp_converges_on_the_replacement(void **state)
{
    (void)state;
    size_t start[] = {0, 2, 4};
    uint32_t index[] = {0, 1, 0, 1};
    struct gc_sparse A = {2, start, index, (double[]){1, 2, -2, 1}};
    struct gc_sparse E = {2, start, index, (double[]){0.125, 0.125, 0.125, 0.125}};
    for (int bounded = 0; bounded < 2; bounded++) {
        struct record record = {0};
        struct gc_sdp sdp = {&A, bounded ? &E : NULL, watch_until_solved, &record,
                             &(struct gc_effort){0}};
        assert_true(gc_sdp_solve(&sdp));
        assert_true(fabs(record.t - (bounded ? 0.375 : 1)) < 1e-8);
        assert_in_range(sdp.schur_count, 2, 20); /* 0 if the library's own routine ran */
    }
}

/* A = K - I/100, with K skew, has witnesses of every rank; this X is not one, but is repaired. */
static void a_cut_witness_is_repaired(void **state)
{
    (void)state;
    enum { N = 60, HEAVY = 6 };
    double *X = gc_reals((size_t)N * N, 0), *U = random_matrix(N, false),
           *K = random_matrix(N, false);
    struct gc_sparse A;
    gc_sparse_init(&A, N, (size_t)N * N);
    for (size_t i = 0; i < N; i++) {
        A.start[i + 1] = (i + 1) * N;
        for (size_t j = 0; j < N; j++) {
            A.index[i * N + j] = (uint32_t)j;
            A.value[i * N + j] = (K[i + j * N] - K[j + i * N]) / 20 - (i == j ? 0.01 : 0);
            for (size_t k = 0; k < HEAVY; k++)
                X[i + j * N] += U[i + k * N] * U[j + k * N] + (i == j ? 0.01 : 0);
        }
    }
    size_t rank = 0;
    double *V = gc_witness_extract(&rank, &A, X);
    assert_non_null(V);
    assert_in_range(rank, 1, N / 4);
    assert_true(gc_witness_slack(&A, V, rank) > 0);
    free(V);
    free(X);
    free(U);
    free(K);
    gc_sparse_clear(&A);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(schur_complement_matches_its_definition),
        cmocka_unit_test(csdp_converges_on_the_replacement),
        cmocka_unit_test(a_cut_witness_is_repaired),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
