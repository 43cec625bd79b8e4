/* From unstable slopes to a Lyapunov matrix of the wrong sign, in short integers. */
#include "certify/search/instability/bifurcation.h"

#include "certify/search/common/scaled_component.h"
#include "formats/real.h"
#include "solvers/linalg/lyapunov.h"

#include <cblas.h>
#include <float.h>
#include <math.h>

/* The decrease of P is I. Rounding P may take so much of that, and errors in solving for it too. */
#define ROUNDING_SHARE 0.5
#define ERROR_SHARE 0.1

/* The growth to prove, as shares of the way from the boundary to the leading eigenvalue. */
static const double SHARES[] = {0, 0.5, 0.3, 0.8};

/* The Jacobian is 2^unit D J D^-1, for D = diag(2^power). */
struct balanced {
    size_t n;
    long *power, unit;
    double *J, *P, *v;
    struct gc_schur_form form;
    struct gc_pool pool;
};

static void balanced_clear(struct balanced *b)
{
    gc_schur_form_clear(&b->form);
    gc_pool_clear(&b->pool);
}

static bool balance(struct balanced *b, const struct gc_matrix *J, bool discrete)
{
    size_t n = b->n = J->rows;
    b->power = gc_pool_array(&b->pool, n, sizeof *b->power);
    b->J = gc_pool_reals(&b->pool, n * n, 0);
    b->P = gc_pool_reals(&b->pool, n * n, 0);
    b->v = gc_pool_reals(&b->pool, n, 0);
    long level = gc_balancing_powers(b->power, J, &gc_ones), greatest = b->power[0];
    b->unit = discrete ? 0 : level;
    for (size_t i = 0; i < n; i++)
        greatest = b->power[i] > greatest ? b->power[i] : greatest;
    for (size_t i = 0; i < n; i++)
        b->power[i] -= greatest; /* so that P has integers */
    gc_balanced_dense(b->J, J, b->power, b->power, -b->unit);
    return gc_schur_form_of(&b->form, b->J, n, discrete) && gc_leading_direction(b->v, &b->form);
}

static void set_slopes(struct gc_vector *out, const struct gc_network *network, const double *slope)
{
    struct gc_usable_slopes usable = gc_usable_slopes(network);
    const struct gc_number *named[] = {&usable.least, &usable.unbroken, &usable.also, &usable.most};
    for (size_t i = 0; i < network->W.rows; i++) {
        GC_SCOPED(gc_number) x = gc_number_of_double(slope[i]);
        gc_number_round(&x, &x, GC_SLOPE_DIGITS, GC_ROUND_NEAREST);
        for (size_t k = 0; k < GC_COUNT(named); k++) {
            if (gc_number_to_double(named[k], 0) == slope[i])
                gc_number_copy(&x, named[k]);
        }
        gc_vector_push(out, &x);
    }
}

/* A bound on the norm of the change in the decrease, over that of a change in P. */
static double sensitivity(const struct balanced *b, double level)
{
    double norm = cblas_dnrm2((int)(b->n * b->n), b->J, 1);
    return b->form.discrete ? level * level + norm * norm : 2 * (level + norm);
}

/*
 * Solves for P, and sets the growth that it proves. That is the boundary, unless two eigenvalues
 * that mirror each other there make P too large. Returns the sensitivity, or 0 on a failure.
 */
static double solve(struct balanced *b, struct gc_number *growth)
{
    double boundary = b->form.discrete;
    double excess = gc_schur_growth(&b->form, b->form.leading) - boundary;
    for (size_t k = 0; k < GC_COUNT(SHARES) && excess > 0; k++) {
        struct gc_number share = gc_number_ldexp(SHARES[k] * excess, b->unit);
        gc_number_round(growth, &share, 2, GC_ROUND_DOWN);
        gc_number_add(growth, b->form.discrete ? &gc_one : &gc_zero);
        double level = gc_number_to_double(growth, -b->unit);
        if (!gc_solve_lyapunov(b->P, &b->form, level))
            continue;
        double error = DBL_EPSILON * cblas_dnrm2((int)(b->n * b->n), b->P, 1);
        if (error * sensitivity(b, level) < ERROR_SHARE / (double)b->n || k + 1 == GC_COUNT(SHARES))
            return sensitivity(b, level);
    }
    return 0;
}

/* Entries that move by at most half a unit move the norm by at most n/2 units. */
static void round_matrix(struct gc_matrix *out, struct balanced *b, double sensitivity)
{
    size_t n = b->n;
    double scale = exp2(ceil(log2((double)n * sensitivity / (2 * ROUNDING_SHARE))));
    gc_matrix_init(out, n);
    for (size_t i = 0; i < n; i++, gc_matrix_end_row(out)) {
        for (size_t j = 0; j < n; j++) {
            b->P[j + i * n] = round(scale * b->P[j + i * n]);
            struct gc_number x = gc_number_ldexp(b->P[j + i * n], -b->power[i] - b->power[j]);
            gc_matrix_push(out, j, &x);
        }
    }
}

static bool round_direction(struct gc_vector *out, const struct balanced *b)
{
    int n = (int)b->n;
    GC_SCOPED(gc_vector) exact = {0};
    GC_FREED double *v = gc_reals(2 * b->n, 0);
    for (size_t i = 0; i < b->n; i++) {
        struct gc_number x = gc_number_ldexp(b->v[i], b->power[i]);
        gc_vector_push(&exact, &x);
    }
    for (int digits = 2; digits; digits = gc_next_digits(digits)) {
        gc_vector_clear(out);
        *out = gc_vector_rounded(&exact, digits);
        for (size_t i = 0; i < b->n; i++)
            v[i] = gc_number_to_double(&out->at[i], -b->power[i]);
        cblas_dsymv(CblasColMajor, CblasLower, n, 1, b->P, n, v, 1, 0, v + n, 1);
        if (cblas_ddot(n, v, 1, v + n, 1) < 0)
            return true;
    }
    return false;
}

bool gc_prove_by_lyapunov(struct gc_search *search, struct gc_proof *out,
                          const struct gc_network *network, const double *slope)
{
    struct gc_check check = search->limits;
    struct gc_vector *slopes = gc_part_numbers(&out->parts, "slopes");
    GC_SCOPED(gc_matrix) J = {0};
    GC_SCOPED(balanced) b = {0};
    GC_SCOPED(gc_number) growth = {0};
    set_slopes(slopes, network, slope);
    if (!gc_build_jacobian(&check, &J, network, slopes))
        return gc_fail(&search->why, "%s", check.why.text);
    double sensitivity = balance(&b, &J, GC_BIT(network->model) & GC_MAPS) ? solve(&b, &growth) : 0;
    if (sensitivity > 0) {
        gc_vector_push(gc_part_numbers(&out->parts, "growth"), &growth);
        round_matrix(gc_part_matrix(&out->parts, "indefinite"), &b, sensitivity);
    }
    return (sensitivity > 0 && round_direction(gc_part_numbers(&out->parts, "direction"), &b)) ||
           gc_fail(&search->why, "some slopes look unstable, but by too little for floating point");
}
