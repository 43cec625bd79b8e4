/*
 * The only file that knows CSDP. It minimises a'y subject to sum of y_i A_i - C >= 0; here y is
 * (g, r, t), and a last, diagonal block holds g >= 0 and n - sum of g >= 0.
 *
 * Three of CSDP's functions are replaced at link time. They must stay in the file that calls
 * CSDP, and keep default visibility, or the linker silently takes the library's own.
 */
#include "solvers/sdp/sdp.h"

#include "solvers/linalg/cholesky.h"
#include "solvers/sdp/schur.h"

#include <csdp/declarations.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define REPLACEMENT __attribute__((visibility("default")))

struct program {
    struct gc_sdp *sdp;
    size_t n;
    int sides, variables; /* the matrix blocks, 1 or 2; the length of y */
    double scale;         /* a power of two that brings the largest entry near 1 */
    double *dense[2];     /* scale A and -scale E */
    double *scratch, *r;
    int iterations;
    bool ended;
};

/* CSDP's callbacks take no argument of ours. */
static struct program *current;
static pthread_mutex_t current_lock = PTHREAD_MUTEX_INITIALIZER;

/* The coefficient of R in a matrix block. */
static double reserve_sign(int side)
{
    return side ? 1 : -1;
}

/*
 * Silent, blind to any param.csdp, unperturbed, and run until the gap is as small as doubles allow.
 * CSDP refuses a step whose infeasibility passes both its tolerance and 100 times the best so far,
 * which is rounding error from a feasible start; so those two tolerances are loose.
 */
REPLACEMENT void initparams(struct paramstruc *params, int *printlevel)
{
    *params = (struct paramstruc){.axtol = 1e-8,
                                  .atytol = 1e-8,
                                  .objtol = 1e-16,
                                  .pinftol = 1e30,
                                  .dinftol = 1e30,
                                  .maxiter = 80,
                                  .minstepfrac = 0.9,
                                  .maxstepfrac = 0.97,
                                  .minstepp = 1e-8,
                                  .minstepd = 1e-8,
                                  .usexzgap = 1,
                                  .fastmode = 1};
    *printlevel = 0;
}

REPLACEMENT int user_exit(int n, int k, struct blockmatrix C, double *a, double dobj, double pobj,
                          double constant_offset, struct constraintmatrix *constraints,
                          struct blockmatrix X, double *y, struct blockmatrix Z,
                          struct paramstruc params)
{
    (void)n, (void)C, (void)a, (void)dobj, (void)constant_offset, (void)constraints, (void)Z,
        (void)params;
    struct program *p = current;
    for (size_t i = 0; p->r && i < p->n; i++)
        p->r[i] = y[1 + p->n + i] / p->scale;
    struct gc_iterate iterate = {p->iterations++,      y + 1,           p->r,
                                 X.blocks[1].data.mat, y[k] / p->scale, -pobj / p->scale};
    gc_effort_report(p->sdp->effort, "semidefinite program of order %zu, iteration %d, gap %.1e",
                     p->n, iterate.number, iterate.bound - iterate.t);
    if (!isfinite(iterate.t + iterate.bound))
        return 1;
    p->ended = p->sdp->watch(p->sdp->data, &iterate);
    return p->ended || gc_effort_expired(p->sdp->effort);
}

/* The entries for r and t, whose matrices are sums of e_j e_j', from what gc_schur_add left. */
static void add_diagonal_variables(double *O, size_t stride, const struct gc_schur_block *b,
                                   int side)
{
    size_t n = b->n;
    double *t = O + (size_t)(current->variables - 1) * stride, sign = reserve_sign(side);
    for (size_t j = 0; j < n; j++) {
        double *r = O + (n + j) * stride, sum = 0;
        for (size_t i = 0; i < n; i++) {
            t[i] -= b->T[i + j * n];
            sum += b->X[i + j * n] * b->Z[i + j * n];
        }
        t[current->variables - 1] += sum;
        for (size_t i = 0; current->r && i < n; i++) {
            r[i] += sign * b->T[i + j * n];
            r[n + i] += b->X[i + j * n] * b->Z[i + j * n];
        }
        if (current->r)
            t[n + j] -= sign * sum;
    }
}

/* The upper triangle of trace(A_i Zi A_j X), in columns whose distance is odd. */
REPLACEMENT void op_o(int k, struct constraintmatrix *constraints, struct sparseblock **byblocks,
                      struct blockmatrix Zi, struct blockmatrix X, double *O,
                      struct blockmatrix work1, struct blockmatrix work2)
{
    (void)constraints, (void)byblocks;
    size_t n = current->n, stride = (size_t)k | 1;
    memset(O, 0, stride * (size_t)k * sizeof *O);
    for (int side = 0; side < current->sides; side++) {
        struct gc_schur_block block = {n,
                                       current->dense[side],
                                       X.blocks[side + 1].data.mat,
                                       Zi.blocks[side + 1].data.mat,
                                       work1.blocks[1].data.mat,
                                       work2.blocks[1].data.mat,
                                       current->scratch};
        gc_schur_add(O, stride, &block);
        add_diagonal_variables(O, stride, &block, side);
    }
    const double *x = X.blocks[X.nblocks].data.vec + 1, *z = Zi.blocks[X.nblocks].data.vec + 1;
    for (size_t j = 0; j < n; j++) {
        for (size_t i = 0; i <= j; i++)
            O[i + j * stride] += x[n] * z[n];
        O[j + j * stride] += x[j] * z[j];
    }
    current->sdp->schur_count++;
}

static struct blockmatrix new_matrix(const struct program *p)
{
    struct blockmatrix M = {p->sides + 1, gc_workspace((size_t)p->sides + 2, sizeof *M.blocks)};
    for (int b = 1; b <= p->sides; b++)
        M.blocks[b] = (struct blockrec){{.mat = gc_reals(p->n * p->n, 0)}, MATRIX, (int)p->n};
    M.blocks[M.nblocks] = (struct blockrec){{.vec = gc_reals(p->n + 2, 0)}, DIAG, (int)p->n + 1};
    return M;
}

/* Puts an empty part in front of a constraint's list, so blocks are added last first. */
static struct sparseblock *new_part(struct constraintmatrix *constraints, size_t variable,
                                    int block, size_t size, size_t capacity)
{
    struct sparseblock *part = gc_workspace(1, sizeof *part);
    *part = (struct sparseblock){.next = constraints[variable + 1].blocks,
                                 .entries = gc_reals(capacity + 1, 0),
                                 .iindices = gc_workspace(capacity + 1, sizeof(int)),
                                 .jindices = gc_workspace(capacity + 1, sizeof(int)),
                                 .blocknum = block,
                                 .blocksize = (int)size,
                                 .constraintnum = (int)variable + 1};
    return constraints[variable + 1].blocks = part;
}

static void add_entry(struct sparseblock *part, size_t i, size_t j, double value)
{
    int k = ++part->numentries;
    part->iindices[k] = (int)(i < j ? i : j) + 1;
    part->jindices[k] = (int)(i < j ? j : i) + 1;
    part->entries[k] = value;
}

static struct constraintmatrix *new_constraints(const struct program *p)
{
    size_t n = p->n, t = (size_t)p->variables - 1;
    struct constraintmatrix *constraints = gc_workspace(t + 2, sizeof *constraints);
    for (size_t i = 0; i < n; i++) {
        struct sparseblock *bounds = new_part(constraints, i, p->sides + 1, n + 1, 2);
        add_entry(bounds, i, i, 1);
        add_entry(bounds, n, n, -1);
    }
    for (int side = p->sides - 1; side >= 0; side--) {
        const struct gc_sparse *A = side ? p->sdp->E : p->sdp->A;
        struct sparseblock *identity = new_part(constraints, t, side + 1, n, n);
        for (size_t i = 0; i < n; i++) {
            add_entry(identity, i, i, -1);
            if (p->r)
                add_entry(new_part(constraints, n + i, side + 1, n, 1), i, i, reserve_sign(side));
            size_t count = A->start[i + 1] - A->start[i];
            if (count == 0)
                continue;
            struct sparseblock *row = new_part(constraints, i, side + 1, n, count);
            for (size_t k = A->start[i]; k < A->start[i + 1]; k++) {
                size_t j = A->index[k];
                add_entry(row, i, j,
                          (i == j ? 1 : 0.5) * (side ? -p->scale : p->scale) * A->value[k]);
            }
        }
    }
    return constraints;
}

/* A shift, within a factor of two of the least, that makes sym(sign A) positive definite. */
static double definite_shift(const struct gc_sparse *A, double sign, double unit)
{
    size_t count = A->start[A->n];
    struct gc_sparse signed_A = {A->n, A->start, A->index, gc_reals(count, 0)};
    for (size_t k = 0; k < count; k++)
        signed_A.value[k] = sign * A->value[k];
    struct gc_cholesky test;
    gc_cholesky_plan(&test, A);
    double shift = unit / 32;
    while (!gc_cholesky_factor(&test, &signed_A, NULL, shift) && shift < 4 * unit * A->n)
        shift *= 2;
    gc_cholesky_clear(&test);
    free(signed_A.value);
    return shift;
}

/* A point strictly inside both programs: G = I/2, R = 0, t below every eigenvalue, X = cI. */
static void start_inside(const struct program *p, struct blockmatrix X, double *y,
                         struct blockmatrix Z)
{
    size_t n = p->n;
    double shift = definite_shift(p->sdp->A, 1, 1 / p->scale), c = 1.0 / (n * p->sides);
    if (p->sdp->E)
        shift = fmax(shift, definite_shift(p->sdp->E, -1, 1 / p->scale));
    double t = y[p->variables] = -0.75 * shift * p->scale, largest = 0, mean = 0;
    double *x = X.blocks[X.nblocks].data.vec + 1, *z = Z.blocks[X.nblocks].data.vec + 1;
    for (int side = 0; side < p->sides; side++) {
        const double *B = p->dense[side];
        for (size_t j = 0; j < n; j++) {
            for (size_t i = 0; i < n; i++)
                Z.blocks[side + 1].data.mat[i + j * n] = (B[i + j * n] + B[j + i * n]) / 4;
            mean += c * c * (Z.blocks[side + 1].data.mat[j + j * n] -= t);
            X.blocks[side + 1].data.mat[j + j * n] = c;
            x[j] -= c * B[j + j * n];
        }
    }
    for (size_t i = 0; i < n; i++)
        largest = fmax(largest, -x[i]);
    x[n] = largest + 2 * mean; /* x_i z_i is then near the mean product of the matrix blocks */
    z[n] = n / 2.0;
    for (size_t i = 0; i < n; i++) {
        x[i] += x[n];
        y[i + 1] = z[i] = 0.5;
    }
}

double gc_sdp_bytes(const struct gc_sdp *sdp)
{
    double n = sdp->A->n, sides = sdp->E ? 2 : 1;
    return 8 * n * n * sides * (15 + sides) + 40 * sides * sdp->A->start[sdp->A->n];
}

bool gc_sdp_solve(struct gc_sdp *sdp)
{
    size_t n = sdp->A->n;
    double largest = fmax(gc_sparse_largest(sdp->A), sdp->E ? gc_sparse_largest(sdp->E) : 0);
    if (!(largest > 1e-200 && largest < 1e200)) /* CSDP can loop for ever on such input */
        return false;
    struct program p = {sdp,
                        n,
                        .sides = sdp->E ? 2 : 1,
                        .scale = ldexp(1, -ilogb(1.4 * largest)),
                        .scratch = gc_reals(n * n, 0),
                        .r = sdp->E ? gc_reals(n, 0) : NULL};
    p.variables = p.sides * (int)n + 1;
    for (int side = 0; side < p.sides; side++) {
        p.dense[side] = gc_sparse_to_dense(side ? sdp->E : sdp->A);
        for (size_t k = 0; k < n * n; k++)
            p.dense[side][k] *= side ? -p.scale : p.scale;
    }
    struct blockmatrix C = new_matrix(&p), X = new_matrix(&p), Z = new_matrix(&p);
    struct constraintmatrix *constraints = new_constraints(&p);
    double *a = gc_reals((size_t)p.variables + 1, 0), *y = gc_reals((size_t)p.variables + 1, 0);
    double primal, dual;
    a[p.variables] = -1;
    C.blocks[C.nblocks].data.vec[n + 1] = -(double)n;
    start_inside(&p, X, y, Z);

    int order = p.variables + (int)n;
    pthread_mutex_lock(&current_lock);
    current = &p;
    easy_sdp(order, p.variables, C, a, constraints, 0, &X, &y, &Z, &primal, &dual);
    current = NULL;
    pthread_mutex_unlock(&current_lock);

    free_prob(order, p.variables, C, a, constraints, X, y, Z);
    free(p.dense[0]);
    free(p.dense[1]);
    free(p.scratch);
    free(p.r);
    return p.ended;
}
