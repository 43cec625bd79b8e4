/* One correction of Gamma makes a split eigenvalue multiple again. */
#include "solvers/first_order/flatten.h"
#include "solvers/linalg/spectrum.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define MARGIN 0.01
#define ERROR 1e-3 /* of each entry of G */

enum { N = 40, RANK = 3 };

/* The symmetric part is MARGIN on the vectors that are constant on each parity, and else 1 more. */
static struct gc_sparse planted(void)
{
    struct gc_sparse A;
    gc_sparse_init(&A, N, (size_t)N * N);
    for (size_t i = 0, k = 0; i < N; A.start[++i] = k) {
        for (size_t j = 0; j < N; j++, k++) {
            double skew = (gc_scatter(i * N + j) - gc_scatter(j * N + i)) / 8;
            A.index[k] = (uint32_t)j;
            A.value[k] = (i == j ? 1 + MARGIN : 0) - ((i + j) % 2 ? 0 : 2.0 / N) + skew;
        }
    }
    return A;
}

static void the_margin_returns_although_one_column_is_astray(void **state)
{
    (void)state;
    GC_SCOPED(gc_sparse) A = planted();
    GC_SCOPED(gc_product) product = gc_product_of(&A, RANK, false);
    double g[N], root[N], inverse[N], V[N * RANK] = {0};
    for (size_t i = 0; i < N; i++) {
        g[i] = 1 + ERROR * gc_scatter(7 * i);
        inverse[i] = 1 / (root[i] = sqrt(g[i]));
        V[i * RANK + i % 2] = 1;
        V[i * RANK + 2] = gc_scatter(i) / 10;
    }
    double loss = MARGIN - gc_least_ritz_value(&A, g, N, -INFINITY);
    assert_true(loss > ERROR / 1000);
    gc_flatten(g, &product, root, inverse, V, MARGIN);
    assert_true(MARGIN - gc_least_ritz_value(&A, g, N, -INFINITY) < loss / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_margin_returns_although_one_column_is_astray),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
