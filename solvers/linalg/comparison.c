/*
 * One linear system decides both ways. Let Ku > 0. If u has negative entries, then their sizes x
 * have Kx < 0 on their support, since the entries of K off the diagonal are not positive.
 */
#include "solvers/linalg/comparison.h"

#include "solvers/linalg/lu.h"
#include "solvers/linalg/product.h"
#include "solvers/linalg/witness.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

#define MAX_LU_COST 5e11  /* in products of dense algebra */
#define POWER_SHARE 0.25  /* of that cost, which the power method gets first */
#define NEAR_SINGULAR 1e6 /* a growth from which a second solve spreads the slack more evenly */
#define SOLVED 1e-9       /* a residual that further steps cannot usefully lower */

#define JUDGED 0.25 /* a residual below which x is judged at every step */
#define ROOMY 0.5   /* a residual that leaves enough slack for rounding */

/* Up to SMALL_ORDER, LU is quickest. The rest count the steps of each method. */
enum { SMALL_ORDER = 200, POWERS = 4, SHORT_KRYLOV = 300, LONG_KRYLOV = 5000, INVERSE_STEPS = 6 };
enum { LAST_ROUNDS = 10, LAST_POWERS = 50 };

struct system {
    struct gc_sparse K;
    double *u, *scratch;
    const struct gc_effort *effort;
};

/* Whether x, or its entries of one sign, settle the question; if so the answer is left in u. */
static enum gc_m_matrix judge(struct system *s, const double *x)
{
    size_t n = s->K.n, positive = 0;
    gc_sparse_multiply(s->scratch, &s->K, x, 1);
    while (positive < n && x[positive] > 0 && s->scratch[positive] > 0 && isfinite(x[positive]))
        positive++;
    if (positive == n) {
        memcpy(s->u, x, n * sizeof *x);
        return GC_M_MATRIX_YES;
    }
    for (int sign = -1; sign <= 1; sign += 2) {
        for (size_t i = 0; i < n; i++)
            s->scratch[i] = isfinite(x[i]) && sign * x[i] > 0 ? sign * x[i] : 0;
        if (gc_witness_prune(s->scratch, &s->K)) {
            memcpy(s->u, s->scratch, n * sizeof *x);
            return GC_M_MATRIX_NO;
        }
    }
    return GC_M_MATRIX_UNKNOWN;
}

static void normalise(double *x, size_t n)
{
    cblas_dscal((int)n, 1 / fabs(x[cblas_idamax((int)n, x, 1)]), x, 1);
}

/* The power method on 2I - K, which soon settles matrices that are far from the boundary. */
static enum gc_m_matrix iterate_powers(struct system *s, double *x, int steps)
{
    for (int step = 0; step < steps; step++) {
        gc_sparse_multiply(s->scratch, &s->K, x, 1);
        for (size_t i = 0; i < s->K.n; i++)
            x[i] = fabs(2 * x[i] - s->scratch[i]) + 1e-30;
        normalise(x, s->K.n);
    }
    return judge(s, x);
}

/* Only a "no" is taken from them: a solve proves a "yes" with more slack. */
static enum gc_m_matrix refute_by_powers(struct system *s, double *x, int steps)
{
    return iterate_powers(s, x, steps) == GC_M_MATRIX_NO ? GC_M_MATRIX_NO : GC_M_MATRIX_UNKNOWN;
}

/* BiCGSTAB on Kx = 1, from x = 0. Any residual below 1 has Kx > 0, so x is judged early. */
static enum gc_m_matrix iterate_krylov(struct system *s, int steps)
{
    int n = (int)s->K.n;
    GC_FREED double *x = gc_reals(6 * s->K.n, 0);
    double *r = x + n, *p = r + n, *v = p + n, *t = v + n, *shadow = t + n;
    double rho = 1, alpha = 1, omega = 1;
    for (int i = 0; i < n; i++) {
        r[i] = 1;
        shadow[i] = 1 + 0.5 * sin(i); /* any vector without structure */
    }
    enum gc_m_matrix answer = GC_M_MATRIX_UNKNOWN;
    for (int step = 1, next_look = 4; step <= steps && !answer && !gc_effort_expired(s->effort);
         step++) {
        double previous = rho;
        rho = cblas_ddot(n, shadow, 1, r, 1);
        double beta = rho / previous * alpha / omega;
        for (int i = 0; i < n; i++)
            p[i] = r[i] + beta * (p[i] - omega * v[i]);
        gc_sparse_multiply(v, &s->K, p, 1);
        alpha = rho / cblas_ddot(n, shadow, 1, v, 1);
        if (!isfinite(alpha))
            break;
        cblas_daxpy(n, alpha, p, 1, x, 1);
        cblas_daxpy(n, -alpha, v, 1, r, 1);
        gc_sparse_multiply(t, &s->K, r, 1);
        omega = cblas_ddot(n, t, 1, r, 1) / (cblas_ddot(n, t, 1, t, 1) + 1e-300);
        cblas_daxpy(n, omega, r, 1, x, 1);
        cblas_daxpy(n, -omega, t, 1, r, 1);
        double residual = fabs(r[cblas_idamax(n, r, 1)]);
        if (residual < JUDGED || step == next_look) {
            next_look += 4 + step / 4;
            answer = judge(s, x);
            if (answer == GC_M_MATRIX_YES && residual > ROOMY && step < steps / 2)
                answer = GC_M_MATRIX_UNKNOWN;
            gc_effort_report(s->effort, "linear solve, step %d, residual %.1e", step, residual);
        }
        if (residual < SOLVED)
            break;
    }
    return answer;
}

/*
 * Inverse iteration from the vector of ones. A dear factor waits for more powers, which settle the
 * case on which BiCGSTAB stalls: a K with several eigenvalues just below 0.
 */
static enum gc_m_matrix solve_directly(struct system *s, double *x)
{
    GC_SCOPED(gc_lu) lu = s->K.n <= SMALL_ORDER ? (struct gc_lu){s->K.n} : gc_lu_plan(&s->K);
    enum gc_m_matrix answer = GC_M_MATRIX_UNKNOWN;
    if (lu.cost > MAX_LU_COST || lu.bytes > s->effort->bytes)
        return answer;
    double round = LAST_POWERS * gc_product_step_cost(&s->K, 1, false);
    for (int k = 1; k * round < POWER_SHARE * lu.cost && !answer && !gc_effort_expired(s->effort);
         k++)
        answer = refute_by_powers(s, x, LAST_POWERS);
    if (answer || !gc_lu_factor(&lu, &s->K))
        return answer;
    for (size_t i = 0; i < s->K.n; i++)
        x[i] = 1;
    for (int step = 0; step < INVERSE_STEPS && !answer; step++) {
        if (gc_lu_iterate(&lu, x) < NEAR_SINGULAR || step > 0)
            answer = judge(s, x);
    }
    return answer;
}

/* K is scaled to a unit diagonal, which keeps the sign of each entry of Ku. */
static struct gc_sparse compare(double *value, const struct gc_sparse *A)
{
    for (size_t i = 0; i < A->n; i++) {
        double scale = 1 / A->value[gc_sparse_find(A, i, i)];
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++)
            value[k] = A->index[k] == i ? 1 : -fabs(A->value[k] * scale);
    }
    return (struct gc_sparse){A->n, A->start, A->index, value};
}

enum gc_m_matrix gc_comparison_solve(double *u, const struct gc_sparse *A, bool transposed,
                                     const struct gc_effort *effort)
{
    GC_SCOPED(gc_sparse) transpose = transposed ? gc_sparse_transposed(A) : (struct gc_sparse){0};
    GC_FREED double *value = transposed ? NULL : gc_reals(A->start[A->n], 0);
    GC_FREED double *x = gc_reals(A->n, 1), *scratch = gc_reals(A->n, 0);
    struct gc_sparse K = transposed ? compare(transpose.value, &transpose) : compare(value, A);
    struct system s = {K, u, scratch, effort};
    bool small = A->n <= SMALL_ORDER;
    enum gc_m_matrix answer = refute_by_powers(&s, x, POWERS);
    if (!answer && !small)
        answer = iterate_krylov(&s, SHORT_KRYLOV);
    if (!answer)
        answer = solve_directly(&s, x);
    if (!answer && !small)
        answer = iterate_krylov(&s, LONG_KRYLOV);
    for (int round = 0; round < LAST_ROUNDS && !answer && !gc_effort_expired(effort); round++)
        answer = iterate_powers(&s, x, LAST_POWERS);
    for (size_t i = 0; !answer && i < A->n; i++)
        u[i] = x[i];
    return answer;
}

double gc_dominance_slack(const struct gc_sparse *A, const double *g, const double *u)
{
    GC_FREED double *diagonal = gc_reals(A->n, 0), *rest = gc_reals(A->n, 0);
    double slack = INFINITY;
    for (size_t i = 0; i < A->n; i++) {
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++) {
            size_t j = A->index[k];
            double term = (g ? g[i] : 1) * A->value[k];
            if (j == i) {
                diagonal[i] = 2 * term * u[i];
            } else {
                rest[i] += fabs(term) * u[j];
                rest[j] += fabs(term) * u[i];
            }
        }
    }
    for (size_t i = 0; i < A->n; i++)
        slack = fmin(slack, diagonal[i] > 0 && isfinite(rest[i]) ? 1 - rest[i] / diagonal[i] : -1);
    return slack;
}

bool gc_spread_solve(double *s, const struct gc_sparse *F, const double *g, const double *r)
{
    size_t n = F->n;
    GC_FREED double *M = gc_reals(n * n, 0);
    for (size_t i = 0; i < n; i++) {
        s[i] = 1;
        M[i * n + i] = r[i];
    }
    gc_sparse_add_form(M, -0.5, F, g);
    return LAPACKE_dposv(LAPACK_COL_MAJOR, 'U', (int)n, 1, M, (int)n, s, (int)n) == 0;
}

/* Ku > 0 and K'v > 0 give g = v/u. */
enum gc_m_matrix gc_dominant_multiplier(double *g, double *u, const struct gc_sparse *A,
                                        const struct gc_effort *effort)
{
    enum gc_m_matrix answer = gc_comparison_solve(u, A, false, effort);
    if (answer != GC_M_MATRIX_YES)
        return answer;
    for (size_t i = 0; i < A->n; i++)
        g[i] = 1;
    if (gc_dominance_slack(A, g, u) > 0) /* as when A is symmetric */
        return GC_M_MATRIX_YES;
    if (gc_comparison_solve(g, A, true, effort) != GC_M_MATRIX_YES)
        return GC_M_MATRIX_UNKNOWN;
    for (size_t i = 0; i < A->n; i++)
        g[i] /= u[i];
    return GC_M_MATRIX_YES;
}
