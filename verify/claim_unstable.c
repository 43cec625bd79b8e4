/*
 * A network is not stable for some constant input; docs/instability.md has the proofs. Each point
 * is an equilibrium for some input, so it is enough to find slopes that φ really has, and at which
 * the Jacobian is unstable.
 */
#include "claim_unstable.h"

#include <stdlib.h>

struct gc_usable_slopes gc_usable_slopes(const struct gc_network *net)
{
    struct gc_usable_slopes s = {gc_zero, gc_one, gc_one, gc_one};
    enum gc_activation activation = net->activation;
    if (activation == GC_LOGISTIC) {
        s.unbroken = s.also = s.most = gc_number_of(false, 1, -2, 0);
    } else if (GC_BIT(activation) & GC_DIPPING) {
        uint64_t dip = activation == GC_GELU ? 128 : 99; /* [-dip, 1 + dip] in thousandths */
        s.least = gc_number_of(true, dip, -3, -3);
        s.unbroken = s.most = gc_number_of(false, 1000 + dip, -3, -3);
    } else if (GC_BIT(activation) & GC_CLIPPING) {
        s.unbroken = gc_zero;
    } else if (activation == GC_LEAKY_RELU || activation == GC_ELU) {
        bool steep = gc_number_compare(&net->shape.at[0], &gc_one) > 0;
        s.unbroken = net->shape.at[0];
        s.most = steep ? s.unbroken : gc_one;
        if (activation == GC_LEAKY_RELU)
            s.least = s.unbroken = steep ? gc_one : s.unbroken;
    }
    return s;
}

static bool is_usable(const struct gc_number *slope, const struct gc_usable_slopes *s)
{
    return gc_number_compare(slope, &s->most) == 0 || gc_number_compare(slope, &s->also) == 0 ||
           (gc_number_compare(slope, &s->least) >= 0 &&
            gc_number_compare(slope, &s->unbroken) <= 0);
}

void gc_loop_weights(struct gc_matrix *W, const struct gc_network *net)
{
    if (net->model == GC_DELAYED_FIELD)
        gc_matrix_sum(W, &net->W, 1, &gc_part(&net->parts, "delayed")->matrix);
    else
        gc_build_effective(W, net);
}

/* k/a in continuous time; in discrete time k, or ka/(a - 2) for a flip. */
void gc_loop_factors(struct gc_vector *c, const struct gc_network *net, bool flip)
{
    const struct gc_vector *leak = &net->parameter[GC_LEAK];
    struct gc_number two = gc_number_of(false, 2, 0, 0);
    gc_vector_combine(c, &net->parameter[GC_GAIN], gc_number_divide,
                      GC_BIT(net->model) & GC_MAPS ? &gc_ones : leak);
    if (flip) {
        GC_SCOPED(gc_vector) divisor = {0};
        gc_vector_combine(&divisor, leak, gc_number_difference, &(struct gc_vector){1, &two});
        gc_vector_combine(c, c, gc_number_multiply, leak);
        gc_vector_combine(c, c, gc_number_divide, &divisor);
    }
}

/* sum = (Av)_i. */
static bool row_times(struct gc_check *check, struct gc_number *sum, const struct gc_matrix *A,
                      size_t i, const struct gc_vector *v)
{
    GC_SCOPED(gc_number) scratch = {0};
    gc_number_set_zero(sum);
    for (size_t k = A->start[i]; k < A->start[i + 1]; k++) {
        const struct gc_number *x = &v->at[A->index[k]];
        if (gc_number_sign(x) && !gc_add_product(check, sum, &A->value[k], x, &scratch))
            return false;
    }
    return true;
}

/* The sign of slope c y - v. */
static int compare_image(struct gc_check *check, const struct gc_number *slope,
                         const struct gc_number *c, const struct gc_number *y,
                         const struct gc_number *v)
{
    GC_SCOPED(gc_number) factor = {0}, sum = {0}, scratch = {0};
    gc_number_difference(&sum, &gc_zero, v);
    return gc_add_product(check, &factor, slope, c, &scratch) &&
                   gc_add_product(check, &sum, &factor, y, &scratch)
               ? gc_number_sign(&sum)
               : 0;
}

/*
 * v = S diag(c) W v for slopes S strictly inside their range, or 0. The determinant of
 * I - S diag(c) W is affine in each slope and vanishes there, so it has both signs at the corners.
 */
static bool check_vector(struct gc_check *check, const struct gc_network *net,
                         const struct gc_vector *v, bool flip)
{
    if (GC_BIT(net->model) & GC_LURE_SYSTEMS)
        return gc_fail(&check->why, "a Lur'e system needs a Lyapunov matrix");
    if (flip && !(GC_BIT(net->model) & GC_MAPS))
        return gc_fail(&check->why, "a flip needs discrete time");
    if (v->n != net->W.rows)
        return gc_fail(&check->why, "the vector has %zu entries, not %zu", v->n, net->W.rows);
    struct gc_usable_slopes s = gc_usable_slopes(net);
    GC_SCOPED(gc_matrix) W = {0};
    GC_SCOPED(gc_vector) c = {0};
    GC_SCOPED(gc_number) y = {0};
    gc_loop_weights(&W, net);
    gc_loop_factors(&c, net, flip);
    bool nonzero = false;
    for (size_t i = 0; i < v->n; i++) {
        bool silent = gc_number_sign(&v->at[i]) == 0;
        nonzero = nonzero || !silent;
        if (silent && is_usable(&gc_zero, &s))
            continue;
        if (!row_times(check, &y, &W, i, v))
            return false;
        int below = compare_image(check, &s.least, gc_vector_entry(&c, i), &y, &v->at[i]);
        int above = compare_image(check, &s.most, gc_vector_entry(&c, i), &y, &v->at[i]);
        if (check->over_limit)
            return false;
        if (below * above >= 0 && !(silent && gc_number_sign(&y) == 0))
            return gc_fail(&check->why,
                           "the vector needs a slope at neuron %zu that is not strictly inside the "
                           "activation's range",
                           i + 1);
    }
    return nonzero || gc_fail(&check->why, "the vector is 0");
}

/* out = A + sign B, within the limits. */
static bool add(struct gc_check *check, struct gc_matrix *out, const struct gc_matrix *A, int sign,
                const struct gc_matrix *B)
{
    if (!gc_afford_entries(check, A, 0, 0) || !gc_afford_entries(check, B, 0, 0))
        return false;
    gc_matrix_sum(out, A, sign, B);
    return true;
}

/* out = A diag(d) B. */
static bool scaled_product(struct gc_check *check, struct gc_matrix *out, const struct gc_matrix *A,
                           const struct gc_vector *d, const struct gc_matrix *B)
{
    GC_SCOPED(gc_matrix) D = {0}, AD = {0};
    gc_matrix_diagonal(&D, B->rows, d);
    return gc_matrix_product(check, &AD, A, &D) && gc_matrix_product(check, out, &AD, B);
}

static void keep_only(struct gc_matrix *A, const struct gc_indices *members)
{
    GC_SCOPED(gc_matrix) whole = *A;
    uint32_t *place = gc_allocate(whole.rows, sizeof *place);
    gc_matrix_select(A, &whole, members, place);
    free(place);
}

/* A neuron with slope 0 has only its diagonal entry in its row or column of a network's J. */
bool gc_build_jacobian(struct gc_check *check, struct gc_matrix *J, const struct gc_network *net,
                       const struct gc_vector *slopes)
{
    bool whole = GC_BIT(net->model) & GC_LURE_SYSTEMS;
    struct gc_usable_slopes usable = gc_usable_slopes(net);
    GC_SCOPED(gc_indices) active = {0};
    GC_SCOPED(gc_vector) s = {0};
    GC_SCOPED(gc_number) x = {0}, scratch = {0};
    if (slopes->n != net->W.rows)
        return gc_fail(&check->why, "there are %zu slopes, not %zu", slopes->n, net->W.rows);
    for (size_t i = 0; i < slopes->n; i++) {
        const struct gc_number *gain = gc_vector_entry(&net->parameter[GC_GAIN], i);
        gc_number_set_zero(&x);
        if (!gc_add_product(check, &x, &slopes->at[i], gain, &scratch))
            return false;
        if (!is_usable(&slopes->at[i], &usable))
            return gc_fail(&check->why, "slope %zu is not one that the activation has", i + 1);
        if (whole || gc_number_sign(&x) != 0) {
            gc_indices_push(&active, i);
            gc_vector_push(&s, &x);
        }
    }
    if (active.n == 0)
        return gc_fail(&check->why, "all slopes are 0");
    GC_SCOPED(gc_lure) lure = {0};
    GC_SCOPED(gc_matrix) feedback = {0};
    gc_lure_of(&lure, net);
    if (!whole) {
        keep_only(&lure.A, &active);
        keep_only(&lure.B, &active);
        keep_only(&lure.C, &active);
    }
    return scaled_product(check, &feedback, &lure.B, &s, &lure.C) &&
           add(check, J, &lure.A, 1, &feedback);
}

/* The decrease of x'Px beyond the growth r: 2rP - PJ - J'P, or in discrete time r²P - J'PJ. */
static bool build_decrease(struct gc_check *check, struct gc_matrix *out, const struct gc_matrix *P,
                           const struct gc_matrix *J, const struct gc_number *r, bool discrete)
{
    struct gc_number two = gc_number_of(false, 2, 0, 0);
    GC_SCOPED(gc_matrix) PJ = {0}, transpose = {0}, change = {0}, factor = {0}, allowed = {0};
    GC_SCOPED(gc_number) x = {0}, scratch = {0};
    if (!gc_add_product(check, &x, r, discrete ? r : &two, &scratch) ||
        !gc_afford_table(check, P->rows, 8 * gc_number_words(&x)) ||
        !gc_matrix_product(check, &PJ, P, J))
        return false;
    gc_matrix_diagonal(&factor, P->rows, &(struct gc_vector){1, &x});
    gc_matrix_transpose(&transpose, discrete ? J : &PJ);
    return (discrete ? gc_matrix_product(check, &change, &transpose, &PJ)
                     : add(check, &change, &PJ, 1, &transpose)) &&
           gc_matrix_product(check, &allowed, &factor, P) && add(check, out, &allowed, -1, &change);
}

static bool check_negative_direction(struct gc_check *check, const struct gc_matrix *P,
                                     const struct gc_vector *v)
{
    GC_SCOPED(gc_number) sum = {0}, y = {0}, scratch = {0};
    if (v->n != P->rows)
        return gc_fail(&check->why, "the direction has %zu entries, not %zu", v->n, P->rows);
    for (size_t i = 0; i < v->n; i++) {
        if (!row_times(check, &y, P, i, v) || !gc_add_product(check, &sum, &v->at[i], &y, &scratch))
            return false;
    }
    return gc_number_sign(&sum) < 0 || gc_fail(&check->why, "the direction does not make v'Pv < 0");
}

/* x'Px starts negative and falls geometrically, so J has an eigenvalue beyond the growth. */
static bool check_lyapunov(struct gc_check *check, const struct gc_network *net,
                           const struct gc_proof *proof)
{
    const struct gc_vector *growth = &gc_take(check, proof, "growth")->numbers;
    const struct gc_matrix *P = &gc_take(check, proof, "indefinite")->matrix;
    bool discrete = GC_BIT(net->model) & GC_MAPS;
    GC_SCOPED(gc_matrix) J = {0}, decrease = {0};
    if (growth->n != 1 || gc_number_compare(growth->at, discrete ? &gc_one : &gc_zero) < 0)
        return gc_fail(&check->why, "the growth must be one number, at least %d", discrete);
    return gc_build_jacobian(check, &J, net, &gc_take(check, proof, "slopes")->numbers) &&
           gc_has_shape(P, J.rows, J.rows, "P", &check->why) && gc_check_symmetric(check, P, "P") &&
           check_negative_direction(check, P, &gc_take(check, proof, "direction")->numbers) &&
           build_decrease(check, &decrease, P, &J, growth->at, discrete) &&
           gc_check_positive(check, &decrease, "the decrease of P");
}

static bool has(const struct gc_certificate *cert, const char *keyword)
{
    return gc_part(&cert->proof.parts, keyword)->keyword;
}

bool gc_check_unstable(const struct gc_goal *goal)
{
    const struct gc_certificate *cert = goal->certificate;
    if (!has(cert, "fold") && !has(cert, "flip"))
        return check_lyapunov(goal->check, &cert->network, &cert->proof);
    bool flip = !has(cert, "fold");
    return check_vector(goal->check, &cert->network,
                        &gc_take(goal->check, &cert->proof, flip ? "flip" : "fold")->numbers, flip);
}

unsigned gc_unstable_shows(const struct gc_certificate *cert)
{
    return GC_BIT(GC_UNSTABLE_EQUILIBRIUM) |
           (has(cert, "fold") ? GC_BIT(GC_SEVERAL_EQUILIBRIA) : 0);
}

static bool made(const struct gc_certificate *cert)
{
    return GC_IS_ONE_OF(cert->claim.condition, "stability") && gc_input(&cert->claim)->n == 0;
}

static void state(struct gc_theorem *theorem, const struct gc_certificate *cert)
{
    bool discrete = GC_BIT(cert->network.model) & GC_MAPS;
    const char *eigenvalue = has(cert, "flip")   ? "below -1"
                             : has(cert, "fold") ? discrete ? "above 1" : "above 0"
                             : discrete          ? "of modulus above 1"
                                                 : "with a positive real part";
    if (cert->network.model == GC_DELAYED_FIELD)
        gc_say(gc_theorem_add(theorem, GC_ASSUMPTION),
               "every delay is 0, which each class of delays allows");
    gc_say(gc_theorem_add(theorem, GC_CONCLUSION),
           "the Jacobian at the unstable equilibrium has an eigenvalue %s", eigenvalue);
}

const struct gc_claim_kind gc_claim_unstable = {.syntax[GC_OF_PROOF] = {[24] = {"fold", GC_NUMBERS},
                                                                        {"flip", GC_NUMBERS},
                                                                        {"slopes", GC_NUMBERS},
                                                                        {"growth", GC_NUMBERS},
                                                                        {"indefinite", GC_SHAPED},
                                                                        {"direction", GC_NUMBERS}},
                                                .made = made,
                                                .state = state};
