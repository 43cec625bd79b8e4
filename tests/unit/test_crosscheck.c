/* The cross-check is silent on true claims, and catches false ones that no verifier has seen. */
#include "certify/simulate/simulate.h"
#include "solvers/random.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static void need_simulator(void)
{
    if (!gc_ode_available)
        skip();
}

static void slopes_and_integrals_are_derivatives_of_each_other(void **state)
{
    (void)state;
    for (int kind = GC_CURVE_TANH; kind <= GC_CURVE_EXP; kind++) {
        struct gc_curve curve = {kind, 0.3, 2};
        for (int k = -40; k <= 20; k++) {
            double s = k * 0.27 + 1e-3, h = 1e-5;
            double rise = gc_curve_value(&curve, s + h) - gc_curve_value(&curve, s - h);
            double area = gc_curve_integral(&curve, s + h) - gc_curve_integral(&curve, s - h);
            assert_true(fabs(rise / (2 * h) - gc_curve_slope(&curve, s)) < 1e-7);
            assert_true(kind >= GC_CURVE_GELU ||
                        fabs(area / (2 * h) - gc_curve_value(&curve, s)) < 1e-8);
        }
        for (int s = -1; kind < GC_CURVE_GELU && s <= 1; s++) /* where formulas change */
            assert_true(fabs(gc_curve_integral(&curve, s + 1e-14) -
                             gc_curve_integral(&curve, s - 1e-14)) < 1e-13);
    }
}

static const struct gammacert_options kinds[] = {
    {.activation = "tanh", .rate = "0.2"},
    {.activation = "relu", .leak = "1,2,3,4", .tau = "0.001,1,0.1,30"},
    {.activation = "softplus", .gain = "2,1,0.5,1", .rate = "0.05", .tau = "1,2,3,4"},
    {.activation = "logistic", .model = "static", .gain = "5", .tau = "2", .rate = "0.1"},
    {.activation = "elu:1.5", .model = "static", .tau = "1,2,0.1,3", .rate = "0.1"},
    {.activation = "softsign", .condition = "D1"},
    {.activation = "arctan", .condition = "E1"},
    {.activation = "leaky-relu:0.1", .tolerance = "5%"},
    {.activation = "sat", .model = "bcop", .step = "0.5"},
    {.activation = "clamp:0:2", .model = "bsb"},
    {.activation = "projection"},
    {.activation = "gelu", .tau = "1,5,0.2,1"},
    {.activation = "silu", .model = "static", .tau = "1,5,0.2,1"},
    {.activation = "tanh", .model = "discrete", .leak = "0.1,1,0.5,0.9"},
    {.activation = "gelu", .model = "discrete", .leak = "0.1,1,0.5,0.9"},
    {.activation = "sat", .condition = "convergence", .gain = "4,2,3,5"},
    {.activation = "sat", .condition = "convergence", .model = "static", .gain = "4"},
    {.model = "lotka-volterra"},
    {.alpha = "0.8", .condition = "C4"},
    {.condition = "li-chen", .leak = "0.7"},
};

/* Unequal scales keep Gamma far from the identity. */
static void draw_weights(double *W, const struct gammacert_options *kind, struct gc_random *random)
{
    const char *model = kind->model ? kind->model : "";
    bool symmetric = kind->condition && strcmp(kind->condition, "convergence") == 0;
    double shift = strcmp(model, "bcop") == 0 ? 1 : strchr("bl", *model) && *model ? -1 : 0;
    double scale[4], size = 0.3 + gc_random_uniform(random);
    for (int i = 0; i < 4; i++)
        scale[i] = 0.5 + gc_random_uniform(random);
    for (int k = 0; k < 16; k++) {
        int i = k / 4, j = k % 4;
        W[k] = symmetric && j < i ? W[j * 4 + i]
                                  : round(64 * size * (2 * gc_random_uniform(random) - 1)) / 64;
    }
    for (int k = 0; k < 16; k++)
        W[k] = (symmetric ? W[k] * (1 + (k & 4)) : W[k] * scale[k / 4] / scale[k % 4]) +
               (k % 5 == 0) * shift;
}

static void certified_networks_give_no_contradiction(void **state)
{
    (void)state;
    need_simulator();
    struct gc_random random = {2003};
    for (size_t certified = 0; certified < 200;) {
        const struct gammacert_options *kind = &kinds[certified % GC_COUNT(kinds)];
        struct gammacert handle = {0};
        struct gc_simulation simulation;
        double W[16];
        draw_weights(W, kind, &random);
        assert_true(gammacert_set_dense(&handle, 4, W, kind));
        assert_int_not_equal(gammacert_certify(&handle, kind), GAMMACERT_ERROR);
        if (handle.verdict == GC_PROVED) {
            assert_true(gc_simulation_init(&simulation, &handle.certificate.network,
                                           &handle.certificate, &handle.why));
            for (int i = 0; i < 4; i++)
                simulation.model.dynamics.input[i] = 2 * gc_random_uniform(&random) - 1;
            simulation.plan.starts = 4;
            gc_simulate(&simulation);
            if (simulation.contradicted)
                fail_msg("network %zu: %s", certified, simulation.contradiction.text);
            /* Not even a first alarm, which would have tightened the accuracy. */
            assert_true(simulation.plan.accuracy.relative == 1e-7);
            assert_true(!simulation.plan.patient || simulation.fates[GC_SETTLED] == 4);
            size_t k = certified++ % GC_COUNT(kinds);
            /* A static state may never enter the range in which the energy falls. */
            if (k != 16 && simulation.saw_lyapunov != (k != 4 && k != 6 && k != 18))
                fail_msg("kind %zu: a Lyapunov function is missed, or made up", k);
            assert_int_equal(simulation.saw_envelope, kind->rate != NULL);
            gc_simulation_clear(&simulation);
        }
        gc_handle_clear(&handle);
    }
}

#define LOCAL "model local-field\nactivation "
#define UNIT_GAMMA "proof\nblock exact 1 2\ngamma 1 1\n"

static const struct {
    const char *text, *complaint; /* NULL for a true claim */
} claims[] = {
    {LOCAL "tanh\nweights dense\nrow 2 0\nrow 0 0\nclaim C4 holds\n" UNIT_GAMMA, "apart"},
    {LOCAL "sat\nweights dense\nrow 2 -2\nrow 2 2\nclaim P1 holds\n" UNIT_GAMMA, "Lyapunov"},
    {LOCAL "tanh\nweights dense\nrow 2 -2\nrow 2 2\nclaim E1 holds\nproof\nmultiplier 1 1\n",
     "oscillates"},
    {LOCAL "tanh\nweights dense\nrow 0 10\nrow -0.1 0\nclaim P1 holds\n" UNIT_GAMMA, "Lyapunov"},
    {LOCAL "tanh\nweights dense\nrow 0.9 0\nrow 0 0\nclaim P1 holds\nrate 0.4\n" UNIT_GAMMA,
     "Lyapunov"},
    {LOCAL "tanh\nweights dense\nrow 0 10\nrow -0.1 0\nclaim P1 holds\nrate 0.3\nconstant 1.1\n"
           "proof\nblock exact 1 2\ngamma 1 100\n",
     "bound"},
    {"model lotka-volterra\nactivation none\nweights dense\nrow 1 0\nrow 0 -1\n"
     "claim lotka-volterra holds\n" UNIT_GAMMA,
     "diverges"},
    /* Margins so thin that the network seems to stall, or to circle. */
    {LOCAL "sat\nweights dense\nrow 0.99999999999999 0\nrow 0 0\nclaim P1 holds\n" UNIT_GAMMA},
    {LOCAL
     "sat\nweights dense\nrow 0.99999999999999999999 0\nrow 0 0\nclaim P1 holds\n" UNIT_GAMMA},
    {LOCAL "sat\nweights dense\nrow 0.999999999999 -2\nrow 2 0.999999999999\n"
           "claim P1 holds\n" UNIT_GAMMA},
};

static void false_claims_are_caught_and_thin_margins_are_not(void **state)
{
    (void)state;
    need_simulator();
    for (size_t k = 0; k < GC_COUNT(claims); k++) {
        struct gc_certificate certificate = {0};
        struct gc_simulation simulation;
        struct gc_reason why, text;
        int length = snprintf(text.text, sizeof text.text,
                              "gammacert certificate 1\nneurons 2\n%send\n", claims[k].text);
        FILE *file = fmemopen(text.text, (size_t)length, "r");
        if (!gc_certificate_read(&certificate, file, false, &why))
            fail_msg("claim %zu: %s", k, why.text);
        fclose(file);
        assert_true(gc_simulation_init(&simulation, &certificate.network, &certificate, &why));
        gc_simulate(&simulation);
        const char *said = simulation.contradicted ? simulation.contradiction.text : "";
        if (claims[k].complaint ? !strstr(said, claims[k].complaint) : *said)
            fail_msg("claim %zu: '%s'", k, said);
        gc_simulation_clear(&simulation);
        gc_certificate_clear(&certificate);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slopes_and_integrals_are_derivatives_of_each_other),
        cmocka_unit_test(certified_networks_give_no_contradiction),
        cmocka_unit_test(false_claims_are_caught_and_thin_margins_are_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
