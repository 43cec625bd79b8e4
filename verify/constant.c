/* The K of |x(t) - x*| <= K e^(-rho t) |x(0) - x*|. docs/margins.md proves the three bounds. */
#include "build.h"
#include "check.h"

struct terms {
    struct gc_check *check;
    struct gc_matrix V;           /* |W| + E */
    struct gc_vector gamma_slope; /* gamma_i L_i */
    const struct gc_vector *leak, *tau, *rate;
    const struct gc_number *m;
};

/* out = the largest row sum of V' diag(d) V, which bounds the eigenvalues of W' diag(d) W. */
static bool norm_bound(struct gc_number *out, const struct terms *t, const struct gc_vector *d)
{
    const struct gc_matrix *V = &t->V;
    struct gc_vector sums = {0};
    struct gc_number row = {0}, scratch = {0};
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
    gc_vector_clear(&sums);
    gc_number_clear(&row);
    gc_number_clear(&scratch);
    return ok;
}

/* Divides x by 4 m min(a_i - rho c_i). */
static void divide_by_room(struct gc_number *x, const struct terms *t)
{
    struct gc_vector room = {0};
    gc_vector_combine(&room, t->rate, gc_number_multiply, t->tau);
    gc_vector_combine(&room, t->leak, gc_number_difference, &room);
    gc_number_divide(x, x, gc_vector_extreme(&room, -1));
    gc_number_divide(x, x, t->m);
    gc_number_divide(x, x, &(struct gc_number){.word = 4});
    gc_vector_clear(&room);
}

/* K^2 = max c_i (1 + kappa gamma_i L_i / 2) / min c_i, with kappa = |W|^2 / 2m min(a_i - rho c_i).
 */
static bool local_field_bound(struct gc_number *square, const struct terms *t)
{
    struct gc_vector sizes = {0};
    bool ok = norm_bound(square, t, &(struct gc_vector){0});
    divide_by_room(square, t);
    gc_vector_combine(&sizes, &(struct gc_vector){1, square}, gc_number_multiply, &t->gamma_slope);
    for (size_t i = 0; i < sizes.n; i++)
        gc_number_add(&sizes.at[i], &gc_one);
    gc_vector_combine(&sizes, &sizes, gc_number_multiply, t->tau);
    gc_number_divide(square, gc_vector_extreme(&sizes, 1), gc_vector_extreme(t->tau, -1));
    gc_vector_clear(&sizes);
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
    struct gc_vector squares = {0};
    struct gc_number mu = {0};
    gc_vector_combine(&squares, gamma, gc_number_multiply, gamma);
    bool ok = norm_bound(square, t, &squares) && norm_bound(&mu, t, &t->gamma_slope);
    gc_number_divide(square, square, t->m);
    gc_number_multiply(&mu, &mu, &gc_half);
    gc_number_add(square, &mu);
    gc_number_divide(square, square, t->m);
    gc_number_divide(square, square, t->rate->at);
    gc_number_divide(square, square, gc_vector_extreme(t->tau, -1));
    gc_vector_clear(&squares);
    gc_number_clear(&mu);
    return ok;
}

bool gc_constant_bound(struct gc_check *check, const struct gc_number **offset,
                       struct gc_number *square, const struct gc_certificate *certificate,
                       const struct gc_matrix *E, const struct gc_vector *gamma,
                       const struct gc_number *m)
{
    const struct gc_network *network = &certificate->network;
    struct terms t = {check, .leak = &network->parameter[GC_LEAK],
                      .tau = &network->parameter[GC_TAU], .rate = &certificate->claim.rate, .m = m};
    struct gc_matrix W;
    struct gc_vector low = {0};
    gc_build_effective(&W, network, &network->W);
    gc_matrix_abs(&W);
    gc_matrix_sum(&t.V, &W, 1, E);
    gc_matrix_clear(&W);
    gc_network_slopes(&low, &t.gamma_slope, network);
    gc_vector_combine(&t.gamma_slope, &t.gamma_slope, gc_number_multiply, gamma);

    bool local = network->model == GC_LOCAL_FIELD, any_tau = !gc_vector_is_constant(t.tau);
    *offset = !local && any_tau ? &gc_one : &gc_zero;
    bool ok = local     ? local_field_bound(square, &t)
              : any_tau ? static_bound_for_any_tau(square, &t, gamma)
                        : static_bound(square, &t);
    gc_matrix_clear(&t.V);
    gc_vector_clear(&t.gamma_slope);
    gc_vector_clear(&low);
    return ok;
}
