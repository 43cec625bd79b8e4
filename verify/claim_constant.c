/* The K of |x(t) - x*| <= K e^(-rho t) |x(0) - x*|. docs/margins.md proves the bounds. */
#include "claim_contraction.h"

struct terms {
    struct gc_check *check;
    struct gc_matrix V;           /* |W| + E */
    struct gc_vector gamma_slope; /* gamma_i L_i */
    struct gc_vector room;        /* a_i - rho c_i */
    const struct gc_vector *tau, *rate;
    const struct gc_number *m;
};

/* out = the largest row sum of V' diag(d) V, which bounds the eigenvalues of W' diag(d) W. */
static bool norm_bound(struct gc_number *out, const struct terms *t, const struct gc_vector *d)
{
    const struct gc_matrix *V = &t->V;
    GC_SCOPED(gc_vector) sums = {0};
    GC_SCOPED(gc_number) row = {0}, scratch = {0};
    bool ok = true;
    for (size_t j = 0; j < V->rows; j++)
        gc_vector_push(&sums, &gc_zero);
    for (size_t i = 0; i < V->rows; i++) {
        gc_number_clear(&row);
        for (size_t k = V->start[i]; ok && k < V->start[i + 1]; k++)
            ok = gc_add_product(t->check, &row, gc_vector_entry(d, i), &V->value[k], &scratch);
        for (size_t k = V->start[i]; ok && k < V->start[i + 1]; k++)
            ok = gc_add_product(t->check, &sums.at[V->index[k]], &row, &V->value[k], &scratch);
    }
    gc_number_copy(out, gc_vector_extreme(&sums, 1));
    return ok;
}

/* Divides x by 4 m min(a_i - rho c_i). */
static void divide_by_room(struct gc_number *x, const struct terms *t)
{
    struct gc_number four = gc_number_of(false, 1, 2, 0);
    gc_number_divide(x, x, gc_vector_extreme(&t->room, -1));
    gc_number_divide(x, x, t->m);
    gc_number_divide(x, x, &four);
}

/* K^2 = max c_i (1 + gamma_i L_i |W|^2 / 4m min(a_i - rho c_i)) / min c_i. */
static bool local_field_bound(struct gc_number *square, const struct terms *t)
{
    GC_SCOPED(gc_vector) sizes = {0};
    bool ok = norm_bound(square, t, &gc_ones);
    divide_by_room(square, t);
    gc_vector_combine(&sizes, &(struct gc_vector){1, square}, gc_number_multiply, &t->gamma_slope);
    for (size_t i = 0; i < sizes.n; i++)
        gc_number_add(&sizes.at[i], &gc_one);
    gc_vector_combine(&sizes, &sizes, gc_number_multiply, t->tau);
    gc_number_divide(square, gc_vector_extreme(&sizes, 1), gc_vector_extreme(t->tau, -1));
    return ok;
}

/* One time constant: K^2 = 1 + mu / 4m(1 - rho tau), with mu I >= W' Gamma L W. */
static bool static_bound(struct gc_number *square, const struct terms *t)
{
    bool ok = norm_bound(square, t, &t->gamma_slope);
    divide_by_room(square, t);
    gc_number_add(square, &gc_one);
    return ok;
}

/* Several: (K - 1)^2 = (|Gamma W|^2 / m + mu / 2) / (m rho min tau_i). */
static bool static_bound_for_any_tau(struct gc_number *square, const struct terms *t,
                                     const struct gc_vector *gamma)
{
    GC_SCOPED(gc_vector) squares = {0};
    GC_SCOPED(gc_number) mu = {0}, half = gc_number_of(false, 1, -1, 0);
    gc_vector_combine(&squares, gamma, gc_number_multiply, gamma);
    bool ok = norm_bound(square, t, &squares) && norm_bound(&mu, t, &t->gamma_slope);
    gc_number_divide(square, square, t->m);
    gc_number_multiply(&mu, &mu, &half);
    gc_number_add(square, &mu);
    gc_number_divide(square, square, t->m);
    gc_number_divide(square, square, t->rate->at);
    gc_number_divide(square, square, gc_vector_extreme(t->tau, -1));
    return ok;
}

/* Discrete time: K^2 is the ratio of the largest weight of the contracting norm to the least. */
static bool discrete_bound(struct gc_check *check, struct gc_number *square,
                           const struct gc_certificate *cert, const struct gc_vector *gamma)
{
    GC_SCOPED(gc_vector) weights = {0};
    GC_SCOPED(gc_number) cap = {0};
    gc_rate_cap(&cap, &cert->network);
    if (gc_number_compare(gc_rate(&cert->claim)->at, &cap) == 0)
        return gc_fail(&check->why, "no norm contracts at a rate as high as the least leak");
    gc_contraction_norm(&weights, cert, gamma);
    gc_number_divide(square, gc_vector_extreme(&weights, 1), gc_vector_extreme(&weights, -1));
    return true;
}

bool gc_constant_bound(struct gc_check *check, const struct gc_number **offset,
                       struct gc_number *square, const struct gc_certificate *cert,
                       const struct gc_matrix *E, const struct gc_vector *gamma,
                       const struct gc_number *m)
{
    const struct gc_network *net = &cert->network;
    *offset = &gc_zero;
    if (gc_is_leaky_map(net))
        return discrete_bound(check, square, cert, gamma);
    GC_SCOPED(gc_matrix) W = {0}, V = {0};
    GC_SCOPED(gc_vector) low = {0}, gamma_slope = {0}, room = {0};
    gc_build_effective(&W, net);
    gc_matrix_abs(&W);
    gc_matrix_sum(&V, &W, 1, E);
    gc_network_slopes(&low, &gamma_slope, net);
    gc_vector_combine(&gamma_slope, &gamma_slope, gc_number_multiply, gamma);
    gc_leak_at_rate(&room, cert);
    struct terms t = {check, V, gamma_slope, room, &net->parameter[GC_TAU], gc_rate(&cert->claim),
                      m};
    bool local = net->model == GC_LOCAL_FIELD, any_tau = !gc_vector_is_constant(t.tau);
    *offset = !local && any_tau ? &gc_one : &gc_zero;
    if (local)
        return local_field_bound(square, &t);
    return any_tau ? static_bound_for_any_tau(square, &t, gamma) : static_bound(square, &t);
}

static bool made(const struct gc_certificate *cert)
{
    return gc_part(&cert->claim.parts, "constant")->keyword;
}

static bool validate(const struct gc_certificate *cert, struct gc_reason *why)
{
    const struct gc_claim *claim = &cert->claim;
    if (gc_part(&claim->parts, "constant")->numbers.n != 1)
        return gc_fail(why, "a constant is one number");
    if (gc_rate(claim)->n == 0 || (claim->outcome != GC_HOLDS && claim->outcome != GC_GAMMA_HOLDS))
        return gc_fail(why, "a constant belongs to a rate that holds");
    return true;
}

/*
 * In continuous time K is large enough if M > floor I. Taking floor / gamma_i from b_ii makes the
 * test show that. Discrete time needs no floor.
 */
static bool check_constant(struct gc_goal *goal)
{
    const struct gc_certificate *cert = goal->certificate;
    struct gc_check *check = goal->check;
    bool floored = !gc_is_leaky_map(&cert->network);
    const struct gc_vector *floor =
        floored ? &gc_take(check, &cert->proof, "floor")->numbers : &(struct gc_vector){0};
    size_t n = goal->B.rows;
    GC_SCOPED(gc_vector) gamma = {0};
    if (!gc_check_one_block(check, &cert->proof))
        return false;
    if (cert->proof.blocks->members.n != n)
        return gc_fail(&check->why, "the block does not cover the matrix");
    if (floored && !gc_vector_positive(floor, 1, "the floor", &check->why))
        return false;
    if (!gc_gather_gamma(&gamma, n, &cert->proof, &check->why) ||
        !gc_vector_positive(&gamma, n, "Γ", &check->why))
        return false;

    GC_SCOPED(gc_matrix) E = {0};
    GC_SCOPED(gc_number) square = {0}, excess = {0};
    const struct gc_number *offset;
    uint64_t words = gc_vector_extra_words(floor) + gc_vector_extra_words(&gamma);
    if (!gc_afford_entries(check, &E, n, words) || !gc_effective_bounds(check, &E, cert) ||
        !gc_constant_bound(check, &offset, &square, cert, &E, &gamma, floor->at))
        return false;
    gc_number_difference(&excess, gc_part(&cert->claim.parts, "constant")->numbers.at, offset);
    bool below_offset = gc_number_sign(&excess) < 0;
    gc_number_multiply(&excess, &excess, &excess);
    if (below_offset || gc_number_compare(&excess, &square) < 0)
        return gc_fail(&check->why, "the constant is smaller than the proof allows");
    if (floored) {
        gc_vector_combine(&gamma, floor, gc_number_divide, &gamma);
        gc_matrix_add_diagonal(&goal->B, -1, &gamma);
    }
    return true;
}

/* claim_rate.c states the bound, with this K. */
const struct gc_claim_kind gc_claim_constant = {
    .syntax = {{[2] = {"constant", GC_NUMBERS}}, {[5] = {"floor", GC_NUMBERS}}},
    .made = made,
    .validate = validate,
    .check = check_constant};
