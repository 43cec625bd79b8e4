/* From floating-point vectors to short integer ones that still refute. */
#include "certify/search/common/scaled_component.h"

#include "formats/real.h"
#include "solvers/linalg/witness.h"

#include <cblas.h>
#include <float.h>
#include <limits.h>
#include <math.h>

#define NEGLIGIBLE 1e-150 /* a smaller row is dropped, since its square is about to underflow */
#define FAITHFUL 1e20     /* with entries below this, none of A was cut to fit a double */
#define ROUNDING 1e-15    /* bounds the error of the slack, for each term of its sums */

/* Above this order, no precision is tried that falls short of the slack by more than these bits. */
enum { FEW_ROWS = 30, LUCKY_BITS = 6 };

static const int precisions[] = {1, 2, 4, 8, 12, 18, 26, 38, DBL_MANT_DIG - 1}; /* bits */

/*
 * Rounds C V to a grid `bits` below size[i] in row i. `grid` gets the result without the powers of
 * two of C, and `rounded` the same as a vector for A.
 */
static void round_rows(double *grid, double *rounded, const struct gc_scaled_component *component,
                       const double *V, size_t rank, const double *size, int bits)
{
    for (size_t i = 0; i < component->n; i++) {
        double fine = component->column.fine[i];
        double step = size[i] > NEGLIGIBLE ? ldexp(1, ilogb(size[i] * fine) - bits) : 0;
        for (size_t k = i; k < rank * component->n; k += component->n) {
            grid[k] = step > 0 ? step * rint(V[k] * fine / step) : 0;
            rounded[k] = grid[k] / fine;
        }
    }
}

/* The largest k for which x != 0 is a multiple of 2^k. */
static int lowest_bit(double x)
{
    int exponent;
    uint64_t digits = (uint64_t)ldexp(frexp(fabs(x), &exponent), DBL_MANT_DIG);
    return exponent - DBL_MANT_DIG + (digits ? __builtin_ctzll(digits) : 0);
}

/* Appends each column as the shortest integers that a power of two makes of it. */
static void add_vectors(const struct gc_scaled_component *component, const double *grid,
                        size_t rank)
{
    size_t n = component->n;
    const long *power = component->column.power;
    GC_SCOPED(gc_vector) v = gc_vector_filled(n, &gc_zero);
    for (size_t c = 0; c < rank; c++) {
        const double *column = grid + c * n;
        long lowest = LONG_MAX;
        for (size_t i = 0; i < n; i++) {
            if (column[i] != 0 && lowest_bit(column[i]) + power[i] < lowest)
                lowest = lowest_bit(column[i]) + power[i];
        }
        if (lowest == LONG_MAX)
            continue;
        for (size_t i = 0; i < n; i++)
            v.at[i] = gc_number_ldexp(column[i], power[i] - lowest);
        struct gc_number d = gc_number_ldexp(1, 2 * lowest);
        gc_proof_add_vector(component->out, n, rank > 1 ? &d : NULL, &v, NULL);
    }
}

static bool all_finite(const double *x, size_t count)
{
    return isfinite(cblas_dasum((int)count, x, 1));
}

bool gc_accept_witness(const struct gc_scaled_component *component, const double *V, size_t rank)
{
    size_t n = component->n;
    double slack = all_finite(V, n * rank) ? gc_witness_slack(&component->A, V, rank) : -1;
    if (slack <= 0)
        return false;
    GC_FREED double *size = gc_reals(n, 0), *grid = gc_reals(n * rank, 0),
                    *rounded = gc_reals(n * rank, 0);
    for (size_t i = 0; i < n; i++)
        size[i] = cblas_dnrm2((int)rank, V + i, (int)n);
    bool faithful = gc_sparse_largest(&component->A) < FAITHFUL;
    for (size_t k = 0; k < GC_COUNT(precisions); k++) {
        if (n > FEW_ROWS && precisions[k] < fmin(-log2(slack) - LUCKY_BITS, DBL_MANT_DIG - 1))
            continue;
        round_rows(grid, rounded, component, V, rank, size, precisions[k]);
        double left = gc_witness_slack(&component->A, rounded, rank);
        if (left <= 0)
            continue;
        add_vectors(component, grid, rank);
        if ((faithful && left > ROUNDING * (double)(n + rank)) || gc_keep_candidate(component))
            return true;
    }
    return false;
}

bool gc_accept_vector(const struct gc_scaled_component *component, double *v)
{
    return gc_witness_prune(v, &component->A) && gc_accept_witness(component, v, 1);
}

bool gc_accept_counterexample(const struct gc_scaled_component *component, const double *v,
                              const struct gc_vector *gamma, const struct gc_test *test)
{
    int n = (int)component->n;
    if (!all_finite(v, component->n))
        return false;
    GC_FREED double *size = gc_reals(n, fabs(v[cblas_idamax(n, v, 1)]));
    GC_FREED double *grid = gc_reals(n, 0), *rounded = gc_reals(n, 0), *product = gc_reals(n, 0);
    for (size_t k = 0; k < GC_COUNT(precisions); k++) {
        round_rows(grid, rounded, component, v, 1, size, precisions[k]);
        gc_sparse_multiply(product, &component->A, rounded, 1);
        if (cblas_ddot(n, rounded, 1, product, 1) >
            gc_scaled_noise(component) * cblas_ddot(n, rounded, 1, rounded, 1))
            continue;
        add_vectors(component, grid, 1);
        if (gc_keep_vectors(component->search, component->out, component->B, test, gamma))
            return true;
    }
    return false;
}
