/*
 * Stability at input 0, where the signals themselves obey more inequalities than their differences.
 * `repeated` uses that all neurons share one activation, and `relu-cone` the signs of the ReLU.
 */
#include "claim_form.h"

enum {
    ODD = GC_BIT(GC_TANH) | GC_BIT(GC_SOFTSIGN) | GC_BIT(GC_ARCTAN) | GC_BIT(GC_SAT),
    THROUGH_ZERO = ODD | GC_CLIPPING | GC_BIT(GC_LEAKY_RELU) | GC_BIT(GC_ELU)
};

static bool is_odd(const struct gc_network *net)
{
    if (net->activation != GC_CLAMP)
        return GC_BIT(net->activation) & ODD;
    GC_SCOPED(gc_number) opposite = {0};
    gc_number_difference(&opposite, &gc_zero, &net->shape.at[0]);
    return gc_number_compare(&opposite, &net->shape.at[1]) == 0;
}

/* The slopes are the activation's own, since these inequalities hold for no narrower ones. */
void gc_zero_input_form(struct gc_form *form, struct gc_check *check,
                        const struct gc_certificate *cert)
{
    const struct gc_network *net = &cert->network;
    gc_form_init(form, check, net, 1);
    gc_form_widen_slopes(form);
    gc_signal x = gc_signal_state(form), f = gc_signal_input(form, 0);
    gc_signal y = gc_signal_argument(form, x, f), motion = gc_signal_motion(form, x, f);
    gc_signal past = gc_signal_past_high(form, f, y);
    gc_form_add_decrease(form, GC_FORM_DEFINITE, x, motion);
    if (GC_IS_ONE_OF(cert->claim.condition, "repeated")) {
        gc_form_add(form, "coupling", is_odd(net) ? GC_FORM_SIGNED_DOMINANT : GC_FORM_DOMINANT,
                    past, f);
    } else {
        gc_signal w = gc_signal_stack(form, f, past);
        if (net->model == GC_DISCRETE && gc_vector_is_ones(&net->parameter[GC_LEAK]))
            w = gc_signal_stack(form, w, x); /* the state is the previous f */
        gc_form_add(form, "coupling", GC_FORM_COMPLEMENTARY, gc_signal_negated(form, w), w);
    }
    if (!form->system.discrete && !gc_has_feedthrough(net))
        gc_form_add_integrals(form, f, y, motion);
}

/* Each diagonal entry is at least the sum of the sizes of the others in its row. */
static bool check_dominant(struct gc_check *check, const struct gc_matrix *M, const char *line)
{
    GC_SCOPED(gc_number) excess = {0}, scratch = {0};
    for (size_t i = 0; i < M->rows; i++) {
        gc_number_set_zero(&excess);
        for (size_t k = M->start[i]; k < M->start[i + 1]; k++) {
            bool negated = M->index[k] != i && gc_number_sign(&M->value[k]) > 0;
            struct gc_number sign = gc_number_of(negated, 1, 0, 0);
            if (!gc_add_product(check, &excess, &sign, &M->value[k], &scratch))
                return false;
        }
        if (gc_number_sign(&excess) < 0)
            return gc_fail(&check->why, "%s %zu of coupling is not dominant", line, i + 1);
    }
    return true;
}

static bool check_complementary(struct gc_check *check, const struct gc_matrix *M, size_t neurons)
{
    for (size_t i = 0; i < M->rows; i++) {
        for (size_t k = M->start[i]; k < M->start[i + 1]; k++) {
            size_t j = M->index[k];
            bool product_is_zero =
                (i < neurons && j == i + neurons) || (j < neurons && i == j + neurons);
            if (!product_is_zero && gc_number_sign(&M->value[k]) < 0)
                return gc_fail(&check->why, "coupling is negative at (%zu, %zu)", i + 1, j + 1);
        }
    }
    return true;
}

static bool check_coupling(const struct gc_form *form, const struct gc_proof *proof)
{
    struct gc_check *check = form->check;
    enum gc_form_cone cone = form->term[GC_SECTOR_TERM].cone;
    GC_SCOPED(gc_matrix) M = {0}, transpose = {0};
    if (!gc_form_unknown(form, &M, GC_SECTOR_TERM, proof))
        return false;
    if (cone == GC_FORM_COMPLEMENTARY)
        return check_complementary(check, &M, form->neurons);
    if (cone == GC_FORM_DOMINANT && gc_has_positive_off_diagonal(&M))
        return gc_fail(&check->why, "coupling is positive off its diagonal, and g is not odd");
    gc_matrix_transpose(&transpose, &M);
    return check_dominant(check, &M, "row") && check_dominant(check, &transpose, "column");
}

/* A Gamma for 1/L - D makes f a Lipschitz function of x. The weights of a Lur'e system are D. */
static bool check_determined(struct gc_check *check, const struct gc_certificate *cert)
{
    struct gc_goal goal = {cert, cert->network};
    gc_build_slopes(&goal);
    bool determined = gc_diagonal_test.holds(check, &goal.B, &cert->proof);
    gc_matrix_clear(&goal.B);
    return determined ||
           gc_fail(&check->why, "f = g(Cx + Df) is not shown to determine f: %s", check->why.text);
}

static bool decide(const struct gc_goal *goal)
{
    const struct gc_certificate *cert = goal->certificate;
    GC_SCOPED(gc_form) form = {0};
    gc_zero_input_form(&form, goal->check, cert);
    return check_coupling(&form, &cert->proof) && gc_check_form(&form, &cert->proof) &&
           (!gc_has_feedthrough(&cert->network) || check_determined(goal->check, cert));
}

static const struct gc_activations through_zero = {THROUGH_ZERO,
                                                   "one named monotone activation with g(0) = 0"},
                                   relu = {GC_BIT(GC_RELU), "relu"};

/* A row's tags are what it concludes for every input, so these have none until restated. */
static const struct gc_condition conditions[] = {
    {"repeated", GC_UNDELAYED, &through_zero,
     .statement = "for some positive definite P and doubly dominant M, the decrease of P, with any "
                  "Popov terms, exceeds (Ly - f)ᵀMf, for f = g(y)",
     .decide = decide, .title = "the test for a repeated activation"},
    {"relu-cone", GC_UNDELAYED, &relu,
     .statement = "for some positive definite P, the decrease of P, with any Popov terms, exceeds "
                  "a form that the signs of f and f - ky keep from being negative, for f = g(y)",
     .decide = decide, .title = "the test on the cone of the ReLU"}};

static bool made(const struct gc_certificate *cert)
{
    return GC_IS_ONE_OF(cert->claim.condition, "repeated", "relu-cone");
}

static bool validate(const struct gc_certificate *cert, struct gc_reason *why)
{
    const struct gc_network *net = &cert->network;
    const struct gc_vector *input = gc_input(&cert->claim);
    const char *name = cert->claim.condition->name;
    if (input->n == 0 || gc_number_sign(input->at) != 0 || !gc_vector_is_constant(input))
        return gc_fail(why, "%s applies only to --input 0, biases included", name);
    if (net->activation == GC_CLAMP &&
        (gc_number_sign(&net->shape.at[0]) > 0 || gc_number_sign(&net->shape.at[1]) < 0))
        return gc_fail(why, "%s needs g(0) = 0, so a clamp with LO ≤ 0 ≤ HI", name);
    if (GC_IS_ONE_OF(cert->claim.condition, "repeated") &&
        !gc_vector_is_constant(&net->parameter[GC_GAIN]))
        return gc_fail(why, "repeated needs the same gain for all neurons");
    return gc_validate_holds(cert, why);
}

static void restate(struct gc_goal *goal)
{
    goal->tags = GC_BIT(GC_UNIQUE) | GC_BIT(GC_EXPONENTIAL);
}

static void state(struct gc_theorem *theorem, GC_UNUSED const struct gc_certificate *cert)
{
    gc_say(gc_theorem_add(theorem, GC_CONCLUSION),
           "for this input, 0 is the only equilibrium, and it is globally exponentially stable");
}

const struct gc_claim_kind gc_claim_zero_input = {
    conditions,    GC_COUNT(conditions), .syntax[GC_OF_PROOF][11] = {"coupling", GC_SHAPED},
    .made = made,  .validate = validate, .restate = restate,
    .state = state};
