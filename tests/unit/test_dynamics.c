/* Each model's Jacobian is the derivative of its right side. */
#include "certify/simulate/simulate.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define TWO_ROWS "row 0.7 -1.3\nrow 0.4 0.9\n"
#define MORE_ROWS "row -0.6 0.2\nrow 1.1 -0.8\n"
#define WEIGHTS "weights dense\n" TWO_ROWS
#define PLANT                                                                                      \
    "A 3 3 dense\nrow -1 2 0\nrow 0 -2 1\nrow 0.5 0 -3\nB 3 2 dense\n" MORE_ROWS "row 1 2\n"       \
    "C 2 3 dense\nrow 1 0 -1\nrow 0.5 2 0\n"

static const char *const networks[] = {
    "model discrete-field\nactivation tanh\ngain 1 2\nleak 0.5 0.25\n" WEIGHTS,
    "model lure\nactivation tanh\ngain 1 2\nweights dense\nrow 0 0\nrow 0 0\n" PLANT,
    "model discrete-lure\nactivation silu\nweights dense\nrow 0 3\nrow 0 0\n" PLANT,
    /* Sweeps diverge on this loop. */
    "model lure\nactivation softplus\nweights dense\nrow -9 20\nrow -20 -9\n" PLANT,
    "model gru\nactivation tanh\n" WEIGHTS "gates 4 2 dense\n" MORE_ROWS
    "row 0.3 1\nrow -1 0.5\nbias 0.3 -0.4\n",
    "model lstm\nactivation tanh\n" WEIGHTS "gates 6 2 dense\n" MORE_ROWS
    "row 0.3 1\nrow -1 0.5\nrow 2 0.1\nrow 0.6 -1.5\n",
};

static void compare_with_differences(const struct gc_dynamics *d)
{
    double x[] = {0.3, -0.2, 0.5, 0.8}, dense[16], above[4], below[4], column[4], h = 1e-5;
    GC_SCOPED(gc_jacobian) J = {0};
    gc_jacobian_init(&J, d);
    gc_jacobian_move(&J, x);
    gc_jacobian_dense(dense, &J);
    for (size_t j = 0; j < d->n; j++) {
        double unit[4] = {0};
        unit[j] = 1;
        gc_jacobian_times(column, &J, unit);
        x[j] += h;
        assert_true(gc_dynamics_velocity(above, d, x));
        x[j] -= 2 * h;
        assert_true(gc_dynamics_velocity(below, d, x));
        x[j] += h;
        for (size_t i = 0; i < d->n; i++) {
            assert_true(fabs((above[i] - below[i]) / (2 * h) - column[i]) < 1e-6);
            assert_true(fabs(dense[i * d->n + j] - column[i]) < 1e-13);
        }
    }
}

static void jacobians_are_derivatives(void **state)
{
    (void)state;
    for (size_t k = 0; k < GC_COUNT(networks); k++) {
        GC_SCOPED(gc_certificate) certificate = {0};
        struct gc_model_in_doubles model;
        struct gc_reason why;
        GC_FREED char *text = gc_printed("gammacert network 2\nneurons 2\n%send\n", networks[k]);
        FILE *file = fmemopen(text, strlen(text), "r");
        if (!gc_certificate_read(&certificate, file, true, &why))
            fail_msg("network %zu: %s", k, why.text);
        fclose(file);
        assert_true(gc_model_init(&model, &certificate.network, false, &why));
        for (size_t i = 0; i < model.dynamics.inputs; i++)
            model.dynamics.input[i] = gc_scatter(i);
        compare_with_differences(&model.dynamics);
        gc_model_clear(&model);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(jacobians_are_derivatives)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
