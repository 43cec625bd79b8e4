/*
 * Newton's method on sym(GA) V = 0 and diag(A V V') = 0, which hold on the boundary. The steps are
 * solved in doubles and the residuals taken in higher precision, so digits are gained at a steady
 * rate for n^2 rank long products each. Off the boundary the residuals settle at the margin, with
 * its sign, and then G is a proof or V V' is a witness.
 */
#include "certify/search/boundary/boundary.h"

#include "certify/search/boundary/multiprecision.h"
#include "certify/search/diagonal/diagonal.h"
#include "solvers/linalg/newton.h"

#include <math.h>

#define MAX_WORK 2e10 /* in the units of gc_float_cost */

enum {
    FIRST_BITS = 128, /* the precision doubles from here */
    MAX_BITS = 4096,
    GUARD_BITS = 32,  /* of the precision, that the residual is not expected to reach */
    SDP_BITS = 44,    /* the most that are right in the semidefinite program's X */
    DOUBLE_BITS = 40, /* a margin with fewer zero bits is for doubles to prove */
    FEW_BITS = 20,    /* too few to recognise a fraction from */
    FRESH_STEPS = 5,  /* after these, the last Jacobian is kept (the chord method) */
    PATIENCE = 3,     /* steps in a row that gain less than half a bit */
    HIGH_RANK = 24,   /* above this, fewer rows are tried first */
};

/* The point and the residual both hold V, n by rank, and then the n entries of g. */
struct refinement {
    struct gc_scaled_component *component;
    struct gc_newton *newton;
    struct gc_floats *floats;
    size_t n, rank, length; /* the last is that of the point */
    double *rounded, work;
    mpf_t *A, *point, *residual, *AV, *scratch;
    int steps;
};

/* Sets the residual to (G A V + A' G V, diag(A V V')), and returns log2 of its size. */
static double take_residual(struct refinement *f)
{
    const struct gc_matrix *B = f->component->B;
    size_t r = f->rank;
    mpf_t *V = f->point, *g = V + f->n * r, *product = f->scratch, *weight = product + 1;
    for (size_t m = 0; m < f->n * r; m++) {
        mpf_set_ui(f->AV[m], 0);
        mpf_set_ui(f->residual[m], 0);
    }
    for (size_t i = 0; i < f->n; i++) {
        for (size_t k = B->start[i]; k < B->start[i + 1]; k++) {
            mpf_mul(*weight, f->A[k], g[i]);
            for (size_t c = 0, j = B->index[k]; c < r; c++) {
                mpf_mul(*product, f->A[k], V[j * r + c]);
                mpf_add(f->AV[i * r + c], f->AV[i * r + c], *product);
                mpf_mul(*product, *weight, V[i * r + c]);
                mpf_add(f->residual[j * r + c], f->residual[j * r + c], *product);
            }
        }
        gc_floats_dot(f->residual[f->n * r + i], V + i * r, f->AV + i * r, r, *product);
        for (size_t m = i * r; m < (i + 1) * r; m++) {
            mpf_mul(*product, g[i], f->AV[m]);
            mpf_add(f->residual[m], f->residual[m], *product);
        }
    }
    f->work += (2.0 * r + 1) * (B->nonzeros + 10.0 * f->n) * gc_float_cost(f->floats->bits);
    return gc_floats_size(f->residual, f->length);
}

/* The place in `rounded`, which holds V by columns, of entry m of the point. */
static double *rounded_entry(const struct refinement *f, size_t m)
{
    return f->rounded + (m < f->n * f->rank ? m % f->rank * f->n + m / f->rank : m);
}

static void round_point(struct refinement *f)
{
    for (size_t m = 0; m < f->length; m++)
        *rounded_entry(f, m) = mpf_get_d(f->point[m]);
}

/* One step against the residual, which is about 2^-shift in size. */
static bool take_step(struct refinement *f, mp_bitcnt_t shift)
{
    if (f->steps++ < FRESH_STEPS) {
        round_point(f);
        if (!gc_newton_linearise(f->newton, f->rounded))
            return false;
    }
    for (size_t m = 0; m < f->length; m++) {
        mpf_mul_2exp(*f->scratch, f->residual[m], shift);
        *rounded_entry(f, m) = mpf_get_d(*f->scratch);
    }
    if (!gc_newton_solve(f->newton, f->rounded))
        return false;
    for (size_t m = 0; m < f->length; m++) {
        mpf_set_d(*f->scratch, *rounded_entry(f, m));
        mpf_div_2exp(*f->scratch, *f->scratch, shift);
        mpf_sub(f->point[m], f->point[m], *f->scratch);
    }
    return true;
}

/* Steps until the residual is below 2^-goal or stops falling; returns the bits that are 0 in it. */
static double converge(struct refinement *f, long goal)
{
    double bits = -take_residual(f), best = bits;
    for (int idle = 0; bits < goal && bits > 0 && idle < PATIENCE && f->work < MAX_WORK;) {
        if (gc_effort_expired(&f->component->search->effort) || !take_step(f, (mp_bitcnt_t)bits))
            break;
        bits = -take_residual(f);
        idle = bits > best + 0.5 ? 0 : idle + 1;
        best = fmax(best, bits);
    }
    gc_effort_report(&f->component->search->effort,
                     "refined a witness of order %zu and rank %zu to %.0f bits", f->n, f->rank,
                     bits);
    return fmin(bits, (double)f->floats->bits);
}

static bool recover(struct refinement *f, long bits)
{
    size_t n = f->n, r = f->rank;
    GC_SCOPED(gc_floats) floats = {f->floats->bits};
    mpf_t *X = gc_floats_add(&floats, n * n), *V = f->point;
    for (size_t m = 0; m < n * n; m++)
        gc_floats_dot(X[m], V + m / n * r, V + m % n * r, r, *f->scratch);
    return gc_recover_witness(f->component, X, V + n * r, bits);
}

static bool all_have_sign(mpf_t *x, size_t count, int sign)
{
    size_t k = 0;
    while (k < count && mpf_sgn(x[k]) == sign)
        k++;
    return k == count;
}

/* The residuals have stopped falling, at the margin; their sign says which side it is on. */
static bool accept_settled(struct refinement *f, double bits)
{
    size_t n = f->n, last = n * f->rank;
    round_point(f);
    if (gc_accept_gamma(f->component, f->rounded + last) ||
        gc_accept_witness(f->component, f->rounded, f->rank))
        return true;
    if (all_have_sign(f->residual + last, n, -1))
        return gc_accept_precise_witness(f->component, f->point, f->rank,
                                         (long)bits + 2L * GUARD_BITS);
    if (bits <= DOUBLE_BITS || !all_have_sign(f->residual + last, n, 1) ||
        !all_have_sign(f->point + last, n, 1))
        return false;
    /* The margin is about 2^-bits, so Gamma needs a few digits more than that. */
    GC_SCOPED(gc_vector) exact = gc_precise_gamma(f->component, f->point + last);
    GC_SCOPED(gc_vector) gamma = gc_vector_rounded(&exact, (int)(bits * log10(2)) + 3);
    return gc_accept_precise_gamma(f->component, &gamma);
}

/*
 * A high rank makes the exact equations large. Without m of the rows, M still has a kernel of
 * dimension rank - m, and a small one often holds a witness already.
 */
static bool refute_with_lower_rank(struct refinement *f)
{
    GC_FREED double *weight = gc_reals(f->n, 0);
    for (size_t i = 0; i < f->n; i++)
        weight[i] = gc_floats_size(f->point + i * f->rank, f->rank);
    for (size_t rank = 3; rank <= HIGH_RANK && 2 * rank <= f->rank; rank *= 2) {
        if (gc_refute_on_support(f->component, weight, f->n - f->rank + rank))
            return true;
    }
    return false;
}

bool gc_decide_by_refining(struct gc_scaled_component *component, const double *X, bool *converged)
{
    size_t n = component->n, rank;
    GC_FREED double *V = gc_newton_start(&rank, X, n);
    double bytes = (16.0 * rank + 300) * n * n; /* the Jacobian, and X in long floats */
    if (!V || bytes > component->search->effort.bytes)
        return false;
    GC_SCOPED(gc_newton) newton = {&component->A, rank};
    GC_SCOPED(gc_floats) floats = {FIRST_BITS};
    struct refinement f = {component, &newton, &floats, n, rank, n * (rank + 1), V};
    f.A = gc_floats_add(&floats, component->B->nonzeros);
    f.point = gc_floats_add(&floats, f.length);
    f.residual = gc_floats_add(&floats, f.length);
    f.AV = gc_floats_add(&floats, n * rank);
    f.scratch = gc_floats_add(&floats, 2);
    for (size_t m = 0; m < f.length; m++)
        mpf_set_d(f.point[m], *rounded_entry(&f, m));
    if (rank > HIGH_RANK && refute_with_lower_rank(&f))
        return true;
    if (recover(&f, SDP_BITS)) /* the solver's own answer is often good enough */
        return true;
    for (long precision = FIRST_BITS; precision <= MAX_BITS; precision *= 2) {
        gc_floats_set_precision(&floats, precision);
        gc_scaled_floats(f.A, component, false);
        long goal = precision - GUARD_BITS;
        double bits = converge(&f, goal);
        *converged = *converged || bits >= goal;
        if ((bits < goal && accept_settled(&f, bits)) ||
            (bits > FEW_BITS && recover(&f, (long)bits)))
            return true;
        if (bits < goal || rank >= GC_MAX_RECOVERED_RANK)
            break;
    }
    return false;
}

bool gc_decide_by_refining_centre(struct gc_scaled_component *component)
{
    GC_FREED double *X =
        component->shift != 0 ? gc_newton_centre(&component->A, component->shift) : NULL;
    return X && gc_decide_by_refining(component, X, &(bool){false});
}
