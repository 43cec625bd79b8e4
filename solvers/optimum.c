#include "solvers/optimum.h"

#include "solvers/sdp.h"

#include <arpack.h>
#include <lapacke.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

double gc_leftmost_eigenvalue(const struct gc_sparse *A, double precision,
                              const struct gc_effort *effort)
{
    enum { BASIS = 16, WORK = 3 * BASIS * BASIS + 6 * BASIS };
    a_int n = (a_int)A->n, request = 0, status = 1, settings[11] = {1, 0, 300, 1, 0, 0, 1},
          where[14];
    double *start = gc_reals(A->n, 1), *basis = gc_reals(A->n * BASIS, 0),
           *vectors = gc_reals(3 * A->n, 0);
    double work[WORK], value = NAN;
    for (size_t i = 0; i < A->n; i++)
        start[i] += 1e-9 * sin((double)i);
    do {
        dnaupd_c(&request, "I", n, "SR", 1, precision, start, BASIS, basis, n, settings, where,
                 vectors, work, WORK, &status);
        if (abs(request) == 1)
            gc_sparse_multiply(vectors + where[1] - 1, A, vectors + where[0] - 1, 1);
    } while (abs(request) == 1 && !gc_effort_expired(effort));
    for (int k = 0; request == 99 && status == 0 && k < BASIS; k++)
        value = fmin(value, work[where[5] - 1 + k]); /* the real parts of the Ritz values */
    free(start);
    free(basis);
    free(vectors);
    return value;
}

/* For these, the best margin is the leftmost eigenvalue. */
static bool is_symmetric_or_cooperative(const struct gc_sparse *A)
{
    bool symmetric = true, cooperative = true;
    for (size_t i = 0; i < A->n && (symmetric || cooperative); i++) {
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++) {
            size_t mirror = symmetric ? gc_sparse_find(A, A->index[k], i) : SIZE_MAX;
            symmetric = mirror != SIZE_MAX &&
                        fabs(A->value[mirror] - A->value[k]) <= 1e-9 * fabs(A->value[k]);
            cooperative = cooperative && (A->index[k] == i || A->value[k] <= 0);
        }
    }
    return symmetric || cooperative;
}

/* Sets S = G^1/2 A G^-1/2 - mu I for the least eigenvalue mu of its symmetric part. */
static double shift_to_boundary(struct gc_sparse *S, const struct gc_sparse *A, const double *g)
{
    size_t n = A->n;
    double *M = gc_reals(n * n, 0), *eigenvalues = gc_reals(n, 0);
    for (size_t i = 0; i < n; i++) {
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++) {
            size_t j = A->index[k];
            S->value[k] = A->value[k] * sqrt(g[i] / g[j]);
            M[i < j ? i * n + j : j * n + i] += S->value[k] / (i == j ? 1 : 2);
        }
    }
    double least = LAPACKE_dsyevd(LAPACK_COL_MAJOR, 'N', 'L', (int)n, M, (int)n, eigenvalues)
                       ? NAN
                       : eigenvalues[0];
    for (size_t i = 0; i < n; i++)
        S->value[gc_sparse_find(S, i, i)] -= least;
    free(M);
    free(eigenvalues);
    return least;
}

struct round {
    size_t n;
    double *step;            /* the iterate's G */
    double share, tolerance; /* the gap may be this share of t, or this small */
    double bound;            /* on how much the margin can still gain */
};

static bool watch(void *data, const struct gc_iterate *iterate)
{
    struct round *round = data;
    memcpy(round->step, iterate->g, round->n * sizeof *round->step);
    round->bound = iterate->bound;
    return iterate->bound - iterate->t < fmax(round->share * iterate->t, round->tolerance);
}

/* Dinkelbach's iteration: shift to the margin so far, solve, rescale by the new G, and repeat. */
double gc_best_margin(double *g, const struct gc_sparse *A, double precision, double ceiling,
                      const struct gc_effort *effort)
{
    size_t n = A->n;
    for (size_t i = 0; i < n; i++)
        g[i] = 1;
    if (n > 30 && is_symmetric_or_cooperative(A))
        return gc_leftmost_eigenvalue(A, precision / 100, effort);
    struct gc_sparse S = {n, A->start, A->index, NULL};
    struct round round = {n, .share = 0.2};
    struct gc_sdp sdp = {&S, NULL, watch, &round, effort};
    if (gc_sdp_bytes(&sdp) > effort->bytes)
        return NAN;
    S.value = gc_reals(A->start[n], 0);
    round.step = gc_reals(n, 1);
    double margin = shift_to_boundary(&S, A, g), floor = 1e-15 * gc_sparse_largest(A);
    for (int count = 0; count < 30 && margin < ceiling && !gc_effort_expired(effort); count++) {
        round.tolerance = fmax(precision * fabs(margin) / 4, floor);
        gc_sdp_solve(&sdp);
        double moved = 0;
        for (size_t i = 0; i < n; i++) {
            round.step[i] = fmax(round.step[i], 1e-6);
            moved = fmax(moved, fabs(log(round.step[i])));
            round.step[i] *= g[i];
        }
        double next = shift_to_boundary(&S, A, round.step), gain = next - margin;
        if (!(gain > 0))
            break;
        memcpy(g, round.step, n * sizeof *g);
        margin = next;
        if (fmax(gain * moved, round.bound - gain) < 4 * round.tolerance)
            break;
        round.share = fmin(0.2, moved * moved / 10);
    }
    free(S.value);
    free(round.step);
    return margin;
}
