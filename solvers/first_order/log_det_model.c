/*
 * A sparse model of the barrier's Hessian: a graph Laplacian, plus C C' for the few directions that
 * move the lowest eigenvalues of M, which are far stiffer. For eigenpairs (theta, u) of X, column
 * (a, b) of C is the gradient of sqrt(theta_a theta_b) u_a'(M + sI)u_b.
 */
#include "solvers/first_order/log_det.h"

#include "solvers/linalg/product.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

#define SKEW_POWER 0.6  /* see build_laplacian */
#define LEAST_EDGE 1e-3 /* with GROUNDING, keeps that Laplacian definite */
#define GROUNDING (1 + 1e-6)

enum { STIFF_RANK = 8, STIFF = STIFF_RANK * (STIFF_RANK + 1) / 2 /* columns of C, at most */ };

/*
 * An edge weighs the curvature along it alone. The skew terms of a row partly cancel near the
 * centre, so they count with a power below 1.
 */
static bool build_laplacian(struct gc_log_det *f)
{
    size_t size = f->plan->table_size;
    f->laplacian = f->laplacian ? memset(f->laplacian, 0, size * sizeof *f->laplacian)
                                : gc_pool_reals(&f->pool, size, 0);
    GC_FREED double *power = gc_reals(f->n, 0);
    for (size_t i = 0; i < f->n; i++)
        power[i] = pow(f->weight[i] * (f->diagonal[i] + f->shift), SKEW_POWER) /
                   (f->diagonal[i] + f->shift);
    for (const struct gc_edge *e = f->edge; e < f->edge + f->count; e++) {
        double skew = gc_edge_part(f, e, -1);
        double edge = 2 * skew * skew * power[e->i] * power[e->j] +
                      2 * fabs(gc_edge_part(f, e, 1) * f->X[e->slot]) + LEAST_EDGE;
        f->laplacian[e->slot] = -edge;
        f->laplacian[f->diagonal_slot[e->i]] += edge * GROUNDING;
        f->laplacian[f->diagonal_slot[e->j]] += edge * GROUNDING;
    }
    return isfinite(gc_supernodal_factor(f->plan, f->laplacian));
}

static void fill_stiff(double *C, const struct gc_log_det *f, const struct gc_lowest *lowest,
                       size_t rank)
{
    GC_SCOPED(gc_sparse) K = gc_log_det_skew(f);
    GC_FREED double *KU = gc_reals(f->n * lowest->width, 0);
    gc_sparse_multiply_rows(KU, &K, lowest->U, lowest->width);
    for (size_t a = 0, column = 0; a < rank; a++) {
        for (size_t b = 0; b <= a; b++, column++) {
            double size = sqrt((a == b ? 1 : 2) * lowest->theta[a] * lowest->theta[b]);
            for (size_t i = 0; i < f->n; i++) {
                const double *u = lowest->U + i * lowest->width, *ku = KU + i * lowest->width;
                C[i * f->stiff + column] = size * (u[a] * ku[b] + u[b] * ku[a]);
            }
            C[f->n * f->stiff + column] = a == b ? size : 0;
        }
    }
}

/* By Woodbury, the inverse is L^-1 - Z Z', where Z = L^-1 C R^-1 and R'R = I + C'L^-1 C. */
bool gc_log_det_model(struct gc_log_det *f, const struct gc_lowest *lowest)
{
    size_t n = f->n, rank = lowest->width < STIFF_RANK ? lowest->width : STIFF_RANK;
    if (!build_laplacian(f))
        return false;
    f->stiff = rank * (rank + 1) / 2;
    f->Z = f->Z ? f->Z : gc_pool_reals(&f->pool, (n + 1) * STIFF, 0);
    f->square = 0;
    for (size_t i = 0; i < n; i++)
        f->square += f->weight[i] * fmin(lowest->theta[rank - 1], 1 / (f->diagonal[i] + f->shift));
    int k = (int)f->stiff, order = (int)n + 1;
    GC_FREED double *C = gc_reals((n + 1) * f->stiff, 0), *R = gc_reals(f->stiff * f->stiff, 0);
    fill_stiff(C, f, lowest, rank);
    memcpy(f->Z, C, (n + 1) * f->stiff * sizeof *C);
    gc_supernodal_solve_rows(f->plan, f->laplacian, f->Z, f->stiff);
    cblas_dscal(k, 1 / f->square, f->Z + n * f->stiff, 1);
    for (size_t c = 0; c < f->stiff; c++)
        R[c * (f->stiff + 1)] = 1;
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, k, k, order, 1, C, k, f->Z, k, 1, R, k);
    if (LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', k, R, k) != 0)
        return false;
    cblas_dtrsm(CblasColMajor, CblasLeft, CblasUpper, CblasTrans, CblasNonUnit, k, order, 1, R, k,
                f->Z, k);
    return true;
}

void gc_log_det_solve_model(const struct gc_log_det *f, double *v)
{
    int k = (int)f->stiff, order = (int)f->n + 1;
    double share[STIFF];
    cblas_dgemv(CblasColMajor, CblasNoTrans, k, order, 1, f->Z, k, v, 1, 0, share, 1);
    gc_supernodal_solve(f->plan, f->laplacian, v);
    v[f->n] /= f->square;
    cblas_dgemv(CblasColMajor, CblasTrans, k, order, -1, f->Z, k, share, 1, 1, v, 1);
}
