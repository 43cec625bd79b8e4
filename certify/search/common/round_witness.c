/* From floating-point vectors to short integer ones that still refute. */
#include "certify/search/common/round.h"

#include "certify/search/common/proof.h"
#include "formats/real.h"
#include "solvers/linalg/witness.h"

#include <cblas.h>
#include <math.h>
#include <stdlib.h>

static const int precisions[] = {1, 2, 4, 8, 12, 18, 26, 38, 52}; /* bits */

/*
 * Rounds C V to a grid `bits` below size[i] in row i. `grid` gets the result without the powers of
 * two of C, and `rounded` the same as a vector for A.
 */
static void round_rows(double *grid, double *rounded, const struct gc_scaled_component *component,
                       const double *V, size_t rank, const double *size, int bits)
{
    for (size_t i = 0; i < component->n; i++) {
        double fine = component->column.fine[i];
        double step = size[i] > 1e-150 ? ldexp(1, ilogb(size[i] * fine) - bits) : 0;
        for (size_t k = i; k < rank * component->n; k += component->n) {
            grid[k] = step > 0 ? step * rint(V[k] * fine / step) : 0;
            rounded[k] = grid[k] / fine;
        }
    }
}

static void add_vectors(struct gc_proof *out, const struct gc_scaled_component *component,
                        const double *grid, size_t rank)
{
    struct gc_vector v = {0};
    gc_vector_fill(&v, component->n, &gc_zero);
    for (size_t c = 0; c < rank; c++) {
        int lowest = INT32_MAX;
        for (size_t i = 0; i < component->n; i++) {
            v.at[i] = gc_number_of_double(grid[c * component->n + i]);
            v.at[i].two += v.at[i].word ? (int)component->column.power[i] : 0;
            lowest = v.at[i].word && v.at[i].two < lowest ? v.at[i].two : lowest;
        }
        for (size_t i = 0; i < component->n; i++)
            v.at[i].two -= v.at[i].word ? lowest : 0;
        if (lowest < INT32_MAX)
            gc_proof_add_vector(out, component->n,
                                rank > 1 ? &(struct gc_number){.word = 1, .two = 2 * lowest} : NULL,
                                &v, NULL);
    }
    gc_vector_clear(&v);
}

static bool all_finite(const double *x, size_t count)
{
    return isfinite(cblas_dasum((int)count, x, 1));
}

bool gc_accept_witness(struct gc_search *search, struct gc_proof *out,
                       const struct gc_scaled_component *component, const double *V, size_t rank)
{
    size_t n = component->n;
    double slack = all_finite(V, n * rank) ? gc_witness_slack(&component->A, V, rank) : -1;
    if (slack <= 0)
        return false;
    double *size = gc_reals(n * (1 + 2 * rank), 0), *grid = size + n, *rounded = grid + n * rank;
    for (size_t i = 0; i < n; i++)
        size[i] = cblas_dnrm2((int)rank, V + i, (int)n);
    bool faithful = gc_sparse_largest(&component->A) < 1e20; /* no entry was cut to fit a double */
    bool accepted = false;
    for (size_t k = 0; k < GC_COUNT(precisions) && !accepted; k++) {
        if (n > 30 && precisions[k] < fmin(-log2(slack) - 6, 52))
            continue; /* too coarse to be worth a try */
        round_rows(grid, rounded, component, V, rank, size, precisions[k]);
        double left = gc_witness_slack(&component->A, rounded, rank);
        if (left <= 0)
            continue;
        add_vectors(out, component, grid, rank);
        accepted = (faithful && left > 1e-15 * (double)(n + rank)) ||
                   gc_vectors_pass(search, component->B, out, GC_TEST_DIAGONAL, NULL);
        if (!accepted)
            gc_proof_clear(out);
    }
    free(size);
    return accepted;
}

bool gc_accept_counterexample(struct gc_search *search, struct gc_proof *out,
                              const struct gc_scaled_component *component, const double *v,
                              const struct gc_vector *gamma, enum gc_test test)
{
    int n = (int)component->n;
    if (!all_finite(v, component->n))
        return false;
    double *size = gc_reals(4 * component->n, fabs(v[cblas_idamax(n, v, 1)]));
    double *grid = size + n, *rounded = grid + n, *product = rounded + n;
    bool accepted = false;
    for (size_t k = 0; k < GC_COUNT(precisions) && !accepted; k++) {
        round_rows(grid, rounded, component, v, 1, size, precisions[k]);
        gc_sparse_multiply(product, &component->A, rounded, 1);
        if (cblas_ddot(n, rounded, 1, product, 1) >
            gc_scaled_noise(component) * cblas_ddot(n, rounded, 1, rounded, 1))
            continue;
        add_vectors(out, component, grid, 1);
        accepted = gc_vectors_pass(search, component->B, out, test, gamma);
        if (!accepted)
            gc_proof_clear(out);
    }
    free(size);
    return accepted;
}
