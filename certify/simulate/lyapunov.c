/* The Lyapunov functions behind the theorems; docs/simulation.md lists them. */
#include "certify/simulate/simulate.h"

#include "formats/real.h"

#include <math.h>
#include <stdlib.h>

static enum gc_lyapunov_kind kind_of(const struct gc_certificate *certificate)
{
    const struct gc_network *network = &certificate->network;
    unsigned tags = gc_goal_of(certificate).tags;
    if (GC_IS_ONE_OF(certificate->claim.condition, "circle") && (tags & GC_BIT(GC_CONTRACTION)))
        return GC_QUADRATIC;
    /* At one input, the slopes that were tested hold only once the state is in their box. */
    if (certificate->claim.condition->decide || gc_input(&certificate->claim)->n > 0 ||
        network->model > GC_LOTKA_VOLTERRA)
        return GC_NO_FUNCTION;
    if (tags & GC_BIT(GC_POSITIVE_ATTRACTOR))
        return GC_POPULATIONS;
    if (tags & GC_BIT(GC_CONTRACTION))
        return GC_SQUARES;
    if (tags & GC_BIT(GC_CONVERGENT))
        return GC_ENERGY;
    bool one_clock =
        network->model == GC_LOCAL_FIELD || gc_vector_is_constant(&network->parameter[GC_TAU]);
    return (tags & GC_BIT(GC_EXPONENTIAL)) && one_clock ? GC_INTEGRALS : GC_NO_FUNCTION;
}

/* The xi of a row condition is no Gamma, and neither is that of a proof for every gain. */
static bool find_gamma(struct gc_vector *gamma, const struct gc_certificate *certificate,
                       enum gc_lyapunov_kind kind)
{
    const struct gc_condition *tested = gc_certificate_tested(certificate);
    struct gc_certificate plain = *certificate; /* borrowed */
    struct gc_reason ignored;
    if (kind == GC_ENERGY)
        return gc_whole_multiplier(gamma, certificate, &(struct gammacert_options){0}, &ignored);
    GC_SCOPED(gc_proof) by_way_of = {0};
    bool has_gamma = !gc_is_row_test(tested->test) && tested->test != &gc_minors_test;
    if (!has_gamma || gc_every_gain(&certificate->claim)) {
        plain.claim = (struct gc_claim){gc_condition_find(NULL, &certificate->network, &ignored)};
        gc_proof_set_via(&by_way_of, tested); /* which has Gamma searched for */
        plain.proof = by_way_of;
    } else if (gc_part(&certificate->proof.parts, "via")->keyword) {
        plain.claim = (struct gc_claim){tested};
        plain.proof.parts = by_way_of.parts;
    }
    return plain.claim.condition &&
           gc_whole_multiplier(gamma, &plain, &(struct gammacert_options){0}, &ignored);
}

/* The first n entries of Gamma, scaled to at most about 1; NULL if they span too much. */
static double *weights_of(const struct gc_vector *gamma, size_t n)
{
    struct gc_vector first = {n, gamma->at};
    long top = gc_number_log2(gc_vector_extreme(&first, 1));
    if (top - gc_number_log2(gc_vector_extreme(&first, -1)) > 200)
        return NULL;
    double *weight = gc_reals(n, 0);
    for (size_t i = 0; i < n; i++)
        weight[i] = gc_number_to_double(&gamma->at[i], -top);
    return weight;
}

static void take_storage(struct gc_lyapunov *V, const struct gc_matrix *P)
{
    GC_SCOPED(gc_vector) diagonal = {0};
    for (size_t i = 0; i < P->rows; i++)
        gc_vector_push(&diagonal, gc_matrix_entry(P, i, i));
    V->weight = P->rows > 0 ? weights_of(&diagonal, P->rows) : NULL;
    if (!V->weight)
        return;
    long top = gc_number_log2(gc_vector_extreme(&diagonal, 1));
    V->kind = GC_QUADRATIC;
    V->P = (struct gc_sparse){P->rows, P->start, P->index, gc_reals(P->nonzeros, 0)};
    for (size_t k = 0; k < P->nonzeros; k++)
        V->P.value[k] = gc_number_to_double(&P->value[k], -top);
    V->work = gc_reals(2 * P->rows, 0);
}

void gc_lyapunov_init(struct gc_lyapunov *V, const struct gc_certificate *certificate,
                      const struct gc_dynamics *dynamics)
{
    const struct gc_sparse *W = &dynamics->W;
    GC_SCOPED(gc_vector) gamma = {0};
    enum gc_lyapunov_kind kind = kind_of(certificate);
    *V = (struct gc_lyapunov){.dynamics = dynamics};
    if (kind == GC_QUADRATIC) {
        take_storage(V, &gc_part(&certificate->proof.parts, "storage")->matrix);
        return;
    }
    if (kind != GC_NO_FUNCTION && find_gamma(&gamma, certificate, kind))
        V->weight = weights_of(&gamma, W->n);
    if (!V->weight)
        return;
    V->kind = kind;
    V->work = gc_reals(2 * W->n, 0);
    V->reach = gc_reals(W->n, 0);
    V->slope = dynamics->curve.kind > GC_CURVE_CLAMP ? fmax(dynamics->curve.low, 1) : 1;
    for (size_t i = 0; i < W->n; i++) {
        for (size_t k = W->start[i]; k < W->start[i + 1]; k++)
            V->reach[i] += fabs(W->value[k]);
        if (kind != GC_ENERGY) /* in discrete time, tau is 1/a */
            V->weight[i] *= dynamics->tau[i];
        if (dynamics->discrete && dynamics->curve.kind < GC_CURVE_GELU)
            V->weight[i] /= 2 - 1 / dynamics->tau[i];
    }
}

void gc_lyapunov_clear(struct gc_lyapunov *V)
{
    free(V->weight);
    free(V->P.value);
    free(V->work);
    free(V->reach);
    *V = (struct gc_lyapunov){0};
}

/* The sum of w_i times the integral of g_i(s) - g_i(s*) from s* to s, for s = u or Wx + q. */
static double integrals(double *slack, const struct gc_lyapunov *V, const double *x,
                        const double *rest, double error)
{
    const struct gc_dynamics *d = V->dynamics;
    bool field = d->form == GC_EQUATION_FIELD;
    double sum = 0;
    if (!field) {
        gc_dynamics_drive(V->work, d, x);
        gc_dynamics_drive(V->work + d->W.n, d, rest);
        x = V->work;
        rest = V->work + d->W.n;
    }
    for (size_t i = 0; i < d->W.n; i++) {
        double k = d->gain[i], s = k * x[i], base = k * rest[i], weight = V->weight[i] / k;
        double e = k * error * (field ? 1 : V->reach[i]);
        double at_s = gc_curve_integral(&d->curve, s), at_base = gc_curve_integral(&d->curve, base);
        sum += weight * (at_s - at_base - gc_curve_value(&d->curve, base) * (s - base));
        *slack += weight * (V->slope * e * (fabs(s - base) + e) +
                            1e-14 * (fabs(at_s) + fabs(at_base) + fabs(s) + fabs(base)));
    }
    return sum;
}

static double squares(double *slack, const struct gc_lyapunov *V, const double *x,
                      const double *rest, double error)
{
    double sum = 0;
    for (size_t i = 0; i < V->dynamics->W.n; i++) {
        double gap = fabs(x[i] - rest[i]);
        sum += V->weight[i] * gap * gap;
        *slack += V->weight[i] * error * (2 * gap + error);
    }
    return sum;
}

/* e'Pe. The weights are the diagonal of P, so |P_ij| is at most the root of w_i w_j. */
static double quadratic(double *slack, const struct gc_lyapunov *V, const double *x,
                        const double *rest, double error)
{
    double *e = V->work, *Pe = V->work + V->P.n, sum = 0, size = 0, blur = 0;
    for (size_t i = 0; i < V->P.n; i++)
        e[i] = x[i] - rest[i];
    gc_sparse_multiply(Pe, &V->P, e, 1);
    for (size_t i = 0; i < V->P.n; i++) {
        sum += e[i] * Pe[i];
        size += sqrt(V->weight[i]) * fabs(e[i]);
        blur += sqrt(V->weight[i]) * error;
    }
    double rounding = 1e-14 * size * size;
    *slack = blur * (2 * sqrt(fabs(sum) + rounding) + blur) + rounding;
    return sum;
}

/* The sum of gamma_i (x_i - x*_i - x*_i log(x_i / x*_i)); the last term is 0 where x*_i is. */
static double populations(double *slack, const struct gc_lyapunov *V, const double *x,
                          const double *rest, double error)
{
    double sum = 0;
    for (size_t i = 0; i < V->dynamics->W.n; i++) {
        if (!(x[i] > 1e-300) && rest[i] > error)
            return NAN;
        double logarithm = rest[i] > 0 && x[i] > 1e-300 ? log(x[i] / rest[i]) : 0;
        sum += V->weight[i] * (x[i] - rest[i] - rest[i] * logarithm);
        *slack += V->weight[i] * error * (1 + fabs(logarithm));
    }
    return sum;
}

/* y'G(A/k - W)y / 2 - y'Gq for the outputs y. A static state must be in their range. */
static double energy(double *slack, const struct gc_lyapunov *V, const double *x, double error)
{
    const struct gc_dynamics *d = V->dynamics;
    double *field = V->work, sum = 0, largest = 0;
    const double *y = x;
    if (d->form == GC_EQUATION_FIELD) {
        gc_dynamics_activate(V->work + d->W.n, d, x);
        y = V->work + d->W.n;
    }
    gc_dynamics_weigh(field, d, y);
    for (size_t i = 0; i < d->W.n; i++)
        largest = fmax(largest, fabs(y[i]) + error * fmax(d->gain[i], 1));
    for (size_t i = 0; i < d->W.n; i++) {
        double own = d->leak[i] / d->gain[i];
        if (y[i] < d->curve.low - error / 10 || y[i] > d->curve.high + error / 10)
            return NAN;
        sum += V->weight[i] * y[i] * ((own * y[i] - field[i]) / 2 - d->input[i]);
        *slack += V->weight[i] * error * fmax(d->gain[i], 1) *
                  ((own + V->reach[i]) * largest + fabs(d->input[i]));
    }
    return sum;
}

double gc_lyapunov_value(double *slack, const struct gc_lyapunov *V, const double *x,
                         const double *equilibrium, double error)
{
    *slack = 0;
    if (V->kind == GC_ENERGY)
        return energy(slack, V, x, error);
    if (V->kind == GC_NO_FUNCTION || !equilibrium)
        return NAN;
    return (V->kind == GC_INTEGRALS   ? integrals
            : V->kind == GC_SQUARES   ? squares
            : V->kind == GC_QUADRATIC ? quadratic
                                      : populations)(slack, V, x, equilibrium, error);
}
