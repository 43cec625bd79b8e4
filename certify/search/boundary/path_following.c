/*
 * A barrier method in growing precision. With M = sym(GA) and Z = (I + M)^-1, the minimum of
 * c trace G + log det Z has (AZ)_ii = c for all i, and is G = 0 for c = 1. Let c fall to 0.
 *   - If a Gamma exists, G grows like 1/c until M itself is positive definite.
 *   - On the boundary G grows too, and cZ tends to a singular witness.
 *   - Otherwise G stays bounded, the path goes on to c < 0, and there Z is a witness.
 */
#include "certify/search/boundary/boundary.h"

#include "certify/search/boundary/multiprecision.h"
#include "formats/real.h"

#include <math.h>

#define MAX_WORK 3e10 /* in the units of gc_float_cost */

#define FAR 10        /* log2 of a Newton decrement from which damped steps would take too long */
#define LENIENCE 1e-9 /* a rounded Gamma this near to definite is checked exactly */

enum {
    MAX_LEVEL = 12000,  /* c = 2^-level */
    RECOVER_LEVEL = 12, /* above this, cZ is accurate enough to recognise fractions in */
    BASE_BITS = 128,    /* the precision is this, and three times the bits of G and A */
    FEWEST_STEPS = 40,  /* the method is not begun unless it can afford these */
};

struct barrier {
    const struct gc_scaled_component *component;
    size_t n;
    struct gc_floats *floats;
    mpf_t *A, *L, *V, *Z, *Q, *H; /* I + M = L L', Z = V V', Q = A Z, and the Hessian's factor */
    mpf_t *g, *centre, *slope;    /* the current point; the last on the path, and -c dg/dc there */
    mpf_t *step;
    mpf_t *c, *sum, *scratch;
    long size; /* log2 of the largest entry of A */
    double work;
};

static double step_cost(const struct gc_scaled_component *component, long bits)
{
    double n = (double)component->n; /* counts the products of one Newton step */
    return ((0.7 * n + 20) * n + 1.5 * component->B->nonzeros) * n * gc_float_cost(bits);
}

static bool may_go_on(const struct barrier *b)
{
    return b->work < MAX_WORK && !gc_effort_expired(&b->component->search->effort);
}

/* Cholesky's factor, in place in the lower triangle; false unless positive definite. */
static bool factor(struct barrier *b, mpf_t *L)
{
    size_t n = b->n;
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j <= i; j++) {
            mpf_ptr entry = L[i * n + j];
            gc_floats_dot(*b->sum, L + i * n, L + j * n, j, *b->scratch);
            mpf_sub(entry, entry, *b->sum);
            if (j < i)
                mpf_div(entry, entry, L[j * n + j]);
            else if (mpf_sgn(entry) > 0)
                mpf_sqrt(entry, entry);
            else
                return false;
        }
    }
    return true;
}

/* x = L^-1 x. */
static void solve_lower(struct barrier *b, mpf_t *x, mpf_t *L)
{
    for (size_t i = 0; i < b->n; i++) {
        gc_floats_dot(*b->sum, x, L + i * b->n, i, *b->scratch);
        mpf_sub(x[i], x[i], *b->sum);
        mpf_div(x[i], x[i], L[i * (b->n + 1)]);
    }
}

/* Replaces x by H^-1 x, and returns log2 of the square root of x' H^-1 x. */
static double solve_hessian(struct barrier *b, mpf_t *x)
{
    solve_lower(b, x, b->H);
    gc_floats_dot(*b->sum, x, x, b->n, *b->scratch);
    for (size_t i = b->n; i-- > 0;) {
        mpf_div(x[i], x[i], b->H[i * (b->n + 1)]);
        for (size_t j = 0; j < i; j++) {
            mpf_mul(*b->scratch, x[i], b->H[i * b->n + j]);
            mpf_sub(x[j], x[j], *b->scratch);
        }
    }
    return gc_floats_size(b->sum, 1) / 2;
}

/* Factors sym(GA) + shift I into L. */
static bool is_definite(struct barrier *b, mpf_t *g, double shift)
{
    size_t n = b->n;
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j <= i; j++) {
            mpf_ptr entry = b->L[i * n + j];
            mpf_mul(entry, g[i], b->A[i * n + j]);
            mpf_mul(*b->scratch, g[j], b->A[j * n + i]);
            mpf_add(entry, entry, *b->scratch);
            mpf_div_2exp(entry, entry, 1);
        }
        mpf_set_d(*b->scratch, shift);
        mpf_add(b->L[i * (n + 1)], b->L[i * (n + 1)], *b->scratch);
    }
    return factor(b, b->L);
}

/* Sets V, Z and Q from L. The Hessian is (Q o Q' + Z o QA') / 2, where o is entrywise. */
static bool factor_hessian(struct barrier *b)
{
    size_t n = b->n;
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n; j++)
            mpf_set_ui(b->V[i * n + j], i == j);
        solve_lower(b, b->V + i * n, b->L);
        for (size_t j = 0; j <= i; j++) {
            gc_floats_dot(b->Z[i * n + j], b->V + i * n, b->V + j * n, n, *b->scratch);
            mpf_set(b->Z[j * n + i], b->Z[i * n + j]);
        }
    }
    for (size_t k = 0; k < n * n; k++)
        gc_floats_dot(b->Q[k], b->A + k / n * n, b->Z + k % n * n, n, *b->scratch);
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j <= i; j++) {
            mpf_ptr entry = b->H[i * n + j];
            gc_floats_dot(entry, b->A + i * n, b->Q + j * n, n, *b->scratch);
            mpf_mul(entry, entry, b->Z[i * n + j]);
            mpf_mul(*b->scratch, b->Q[i * n + j], b->Q[j * n + i]);
            mpf_add(entry, entry, *b->scratch);
            mpf_div_2exp(entry, entry, 1);
        }
    }
    return factor(b, b->H);
}

/* Damped Newton steps, until the decrement is below 2^goal. Gives up if it is above 2^limit. */
static bool reach_path(struct barrier *b, double goal, double limit)
{
    while (may_go_on(b) && is_definite(b, b->g, 1) && factor_hessian(b)) {
        b->work += step_cost(b->component, b->floats->bits);
        for (size_t i = 0; i < b->n; i++)
            mpf_sub(b->step[i], b->Q[i * (b->n + 1)], *b->c);
        double decrement = solve_hessian(b, b->step);
        if (decrement < goal || decrement > limit)
            return decrement < goal;
        mpf_set_d(*b->sum, decrement < -1 ? 1 : 1 / (1 + exp2(decrement)));
        for (size_t i = 0; i < b->n; i++) {
            mpf_mul(b->step[i], b->step[i], *b->sum);
            mpf_add(b->g[i], b->g[i], b->step[i]);
        }
    }
    return false;
}

/* Moves from c = 2^-level by `stride` more bits, extrapolating g linearly in 1/c. */
static bool advance(struct barrier *b, long level, long stride, bool extrapolate)
{
    long bits = BASE_BITS + 3 * (b->size + level + 2 * stride);
    if (bits > b->floats->bits) {
        gc_floats_set_precision(b->floats, bits + bits / 4);
        gc_scaled_floats(b->A, b->component, true);
    }
    mpf_set_ui(*b->c, 1);
    mpf_div_2exp(*b->c, *b->c, (mp_bitcnt_t)(level + stride));
    for (size_t i = 0; i < b->n; i++) {
        mpf_mul_2exp(b->g[i], b->slope[i], extrapolate ? (mp_bitcnt_t)stride : 0);
        mpf_sub(b->g[i], b->g[i], b->slope[i]);
        mpf_add(b->g[i], b->g[i], b->centre[i]);
    }
    return reach_path(b, -2.0 * stride - 4, extrapolate ? 1 : FAR);
}

/* Rounds Gamma to the first length that proves B. */
static bool accept_gamma(struct barrier *b)
{
    GC_SCOPED(gc_vector) exact = gc_precise_gamma(b->component, b->g);
    GC_SCOPED(gc_number) x = {0};
    for (int digits = 1; digits < b->floats->bits / 3; digits += 1 + digits / 4) {
        GC_SCOPED(gc_vector) gamma = gc_vector_rounded(&exact, digits);
        for (size_t i = 0; i < b->n; i++) {
            gc_number_divide(&x, &gamma.at[i], &exact.at[i]);
            gc_float_of_number(b->step[i], &x);
            mpf_mul(b->step[i], b->step[i], b->g[i]);
        }
        if (is_definite(b, b->step, LENIENCE) && gc_accept_precise_gamma(b->component, &gamma))
            return true;
    }
    return false;
}

/* At a point on the path: keeps it and its slope, and tries each of the three endings. */
static bool conclude(struct barrier *b, long level)
{
    for (size_t i = 0; i < b->n; i++) {
        mpf_set(b->centre[i], b->g[i]);
        mpf_set(b->slope[i], *b->c);
    }
    if (solve_hessian(b, b->slope) < -2) { /* then the point of -c is within Newton's reach */
        mpf_neg(*b->c, *b->c);
        return reach_path(b, -8.0 - level - b->size, 1) &&
               gc_accept_precise_witness(b->component, b->V, b->n, b->floats->bits);
    }
    if (is_definite(b, b->g, -1) && accept_gamma(b))
        return true;
    return level > RECOVER_LEVEL && gc_recover_witness(b->component, b->Z, b->g, level);
}

bool gc_decide_by_path_following(struct gc_scaled_component *component)
{
    size_t n = component->n;
    if (FEWEST_STEPS * step_cost(component, 2L * BASE_BITS) > MAX_WORK)
        return false;
    GC_SCOPED(gc_floats) floats = {BASE_BITS / 2};
    struct barrier b = {component, n, &floats};
    mpf_t **matrices[] = {&b.A, &b.L, &b.V, &b.Z, &b.Q, &b.H};
    mpf_t **vectors[] = {&b.g, &b.centre, &b.slope, &b.step};
    for (size_t k = 0; k < GC_COUNT(matrices); k++)
        *matrices[k] = gc_floats_add(&floats, n * n);
    for (size_t k = 0; k < GC_COUNT(vectors); k++)
        *vectors[k] = gc_floats_add(&floats, n);
    b.c = gc_floats_add(&floats, 1);
    b.sum = gc_floats_add(&floats, 1);
    b.scratch = gc_floats_add(&floats, 1);
    gc_scaled_floats(b.A, component, true);
    b.size = lround(gc_floats_size(b.A, n * n)) + 1;

    for (long level = 0, stride = 0; level + stride + b.size < MAX_LEVEL && may_go_on(&b);) {
        gc_effort_report(&component->search->effort, "barrier method of order %zu, at %ld bits", n,
                         floats.bits);
        if (advance(&b, level, stride, true) || (stride == 1 && advance(&b, level, 1, false))) {
            level += stride;
            stride += stride ? stride : 1;
            if (conclude(&b, level))
                return true;
        } else if (stride > 1) {
            stride = (stride + 3) / 4;
        } else {
            break;
        }
    }
    return false;
}
