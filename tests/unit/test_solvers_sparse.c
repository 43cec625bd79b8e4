/* The sparse factor against LAPACK, descent on a known minimum, and products shared by threads. */
#include "solvers/first_order/lbfgs.h"
#include "solvers/linalg/supernodal_cholesky.h"

#include <lapacke.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

/* Symmetric, with entries below 1 in size at these distances from the diagonal. */
static struct gc_sparse banded(size_t n, size_t near, size_t far, double diagonal)
{
    struct gc_sparse A;
    gc_sparse_init(&A, n, 5 * n);
    for (size_t i = 0, k = 0; i < n; A.start[++i] = k) {
        const size_t columns[] = {i - far, i - near, i, i + near, i + far};
        for (size_t c = 0; c < 5; c++) {
            size_t j = columns[c];
            if (j < n) {
                A.index[k] = (uint32_t)j;
                A.value[k++] = j == i ? diagonal : gc_scatter(i * j + i + j);
            }
        }
    }
    return A;
}

static double *table_of(struct gc_supernodal *supernodal, const struct gc_sparse *A)
{
    assert_true(gc_supernodal_plan(supernodal, A, INFINITY, INFINITY));
    double *table = gc_reals(supernodal->table_size, 0);
    for (size_t k = 0; k < A->start[A->n]; k++)
        table[supernodal->slot[k]] = A->value[k];
    return table;
}

static void compare_with_lapack(size_t n, size_t near, size_t far)
{
    struct gc_sparse A = banded(n, near, far, 4);
    struct gc_supernodal supernodal;
    double *table = table_of(&supernodal, &A), *dense = gc_sparse_to_dense(&A), logarithm = 0;
    assert_int_equal(LAPACKE_dpotrf(LAPACK_COL_MAJOR, 'U', (int)n, dense, (int)n), 0);
    for (size_t i = 0; i < n; i++)
        logarithm += 2 * log(dense[i * (n + 1)]);
    assert_true(fabs(gc_supernodal_factor(&supernodal, table) - logarithm) < 1e-9);

    double *x = gc_reals(2 * n, 1), *product = x + n;
    gc_supernodal_solve(&supernodal, table, x);
    gc_sparse_multiply(product, &A, x, 1);
    gc_supernodal_invert(&supernodal, table);
    assert_int_equal(LAPACKE_dpotri(LAPACK_COL_MAJOR, 'U', (int)n, dense, (int)n), 0);
    for (size_t i = 0; i < n; i++) {
        assert_true(fabs(product[i] - 1) < 1e-12);
        for (size_t k = A.start[i]; k < A.start[i + 1] && A.index[k] <= i; k++)
            assert_true(fabs(table[supernodal.slot[k]] - dense[i * n + A.index[k]]) < 1e-12);
    }
    free(x);
    free(dense);
    free(table);
    gc_supernodal_clear(&supernodal);
    gc_sparse_clear(&A);
}

static void fronts_agree_with_lapack(void **state)
{
    (void)state;
    compare_with_lapack(1, 1, 2);
    compare_with_lapack(50, 1, 2);
    compare_with_lapack(60, 3, 9); /* three separate parts */
    compare_with_lapack(400, 1, 20);
}

static void fronts_refuse_what_is_indefinite_or_too_large(void **state)
{
    (void)state;
    struct gc_sparse A = banded(400, 1, 20, 1);
    struct gc_supernodal supernodal;
    assert_false(gc_supernodal_plan(&supernodal, &A, 1000, INFINITY));
    assert_false(gc_supernodal_plan(&supernodal, &A, INFINITY, 1000));
    double *table = table_of(&supernodal, &A);
    assert_true(isnan(gc_supernodal_factor(&supernodal, table)));
    free(table);
    gc_supernodal_clear(&supernodal);
    gc_sparse_clear(&A);
}

/* The sum of 10^k (x_k - log(1 + x_k)/2), which is least at x_k = -1/2, and NAN below -1. */
static double valley(void *data, double *gradient, const double *x, double ceiling)
{
    (void)data;
    (void)ceiling;
    double value = 0;
    for (int k = 0; k < 4; k++) {
        value += pow(10, k) * (x[k] - log1p(x[k]) / 2);
        gradient[k] = pow(10, k) * (1 - 0.5 / (1 + x[k]));
    }
    return value;
}

static void descent_stays_where_the_function_is_defined(void **state)
{
    (void)state;
    struct gc_lbfgs lbfgs = {4, valley, .scale = 1};
    GC_SCOPED(gc_pool) pool = {0};
    gc_lbfgs_init(&lbfgs, &pool);
    assert_true(gc_lbfgs_refresh(&lbfgs));
    for (int step = 0; step < 100 && gc_lbfgs_step(&lbfgs); step++)
        assert_true(isfinite(lbfgs.value));
    for (int k = 0; k < 4; k++)
        assert_true(fabs(lbfgs.x[k] + 0.5) < 1e-4);
}

static void threads_do_not_change_a_product(void **state)
{
    (void)state;
    size_t n = 300001;
    struct gc_sparse A = banded(n, 1, 500, 4);
    double *x = gc_reals(3 * n, 1), *alone = x + n, *shared = alone + n;
    gc_set_threads(1);
    gc_sparse_multiply(alone, &A, x, 1);
    gc_set_threads(2);
    gc_sparse_multiply(shared, &A, x, 1);
    assert_memory_equal(alone, shared, n * sizeof *x);
    free(x);
    gc_sparse_clear(&A);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fronts_agree_with_lapack),
        cmocka_unit_test(fronts_refuse_what_is_indefinite_or_too_large),
        cmocka_unit_test(descent_stays_where_the_function_is_defined),
        cmocka_unit_test(threads_do_not_change_a_product),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
