/*
 * The only file that knows CSDP, which minimises a'y subject to Z = sum of y_i A_i - C >= 0.
 * After the program's blocks comes a diagonal one, which holds each diagonal entry of the unknowns
 * and then the bound on their sum. CSDP counts blocks and the entries of vectors from 1.
 *
 * Four of its functions are replaced at link time. They must stay in the file that calls CSDP, and
 * keep default visibility, or the linker silently takes the library's own.
 */
#include "solvers/sdp/sdp.h"

#include "solvers/sdp/program.h"

#include <csdp/declarations.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* CSDP fixes the parameters of the replacements, and they need few of them. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
#define REPLACEMENT __attribute__((visibility("default")))

#define FIRST_SHIFT (1.0 / 64) /* the least -t to start from, for entries near 1 */

enum { OP_A = 1, OP_AT = 2, OP_O = 4, USER_EXIT = 8, ALL_REPLACEMENTS = 15 };

struct solve {
    const struct gc_real_pencil *pencil;
    gc_sdp_watch *watch;
    void *data;
    const struct gc_effort *effort;
    struct gc_program program;
    int iterations, replacements_run;
    bool ended;
};

/* CSDP's callbacks take no argument of ours. */
static struct solve *current;
static pthread_mutex_t current_lock = PTHREAD_MUTEX_INITIALIZER;

/*
 * Unperturbed, and run until the gap is as small as doubles allow. CSDP refuses a step whose
 * infeasibility passes both its tolerance and 100 times the best so far, which is rounding error
 * from a feasible start; so those two tolerances are loose.
 */
static const struct paramstruc parameters = {.axtol = 1e-8,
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

static double *diagonal_block(struct blockmatrix M)
{
    return M.blocks[M.nblocks].data.vec + 1;
}

REPLACEMENT void op_at(int k, double *y, struct constraintmatrix *constraints,
                       struct blockmatrix result)
{
    const struct gc_program *p = &current->program;
    zero_mat(result);
    for (size_t b = 0; b < p->block_count; b++)
        gc_sdp_apply(result.blocks[b + 1].data.mat, &p->block[b], y + 1);
    sym_mat(result);
    double *z = diagonal_block(result);
    for (size_t i = 0; i < p->diagonal_count; i++) {
        z[i] = y[p->diagonal[i] + 1];
        z[p->diagonal_count] -= z[i];
    }
    current->replacements_run |= OP_AT;
}

REPLACEMENT void op_a(int k, struct constraintmatrix *constraints, struct blockmatrix X,
                      double *result)
{
    const struct gc_program *p = &current->program;
    memset(result + 1, 0, (size_t)k * sizeof *result);
    for (size_t b = 0; b < p->block_count; b++)
        gc_sdp_adjoint(result + 1, &p->block[b], X.blocks[b + 1].data.mat);
    const double *x = diagonal_block(X);
    for (size_t i = 0; i < p->diagonal_count; i++)
        result[p->diagonal[i] + 1] += x[i] - x[p->diagonal_count];
    current->replacements_run |= OP_A;
}

/* The upper triangle of the Schur complement, in columns whose distance is odd. */
REPLACEMENT void op_o(int k, struct constraintmatrix *constraints, struct sparseblock **byblocks,
                      struct blockmatrix Zi, struct blockmatrix X, double *O,
                      struct blockmatrix work1, struct blockmatrix work2)
{
    const struct gc_program *p = &current->program;
    size_t n = p->diagonal_count, stride = (size_t)k | 1;
    memset(O, 0, stride * (size_t)k * sizeof *O);
    for (size_t b = 0; b < p->block_count; b++)
        gc_sdp_schur(O, stride, &p->block[b], Zi.blocks[b + 1].data.mat, X.blocks[b + 1].data.mat);
    const double *x = diagonal_block(X), *z = diagonal_block(Zi);
    for (size_t j = 0; j < n; j++) {
        double *column = O + p->diagonal[j] * stride, shared = x[n] * z[n];
        for (size_t i = 0; i <= j; i++)
            column[p->diagonal[i]] += shared;
        column[p->diagonal[j]] += x[j] * z[j];
    }
    current->replacements_run |= OP_O;
}

/* Whether the solve should stop. `dual` is CSDP's objective for X. */
static bool show_iterate(struct solve *s, const double *y, struct blockmatrix X, double dual)
{
    const struct gc_program *p = &s->program;
    struct gc_iterate iterate = {s->iterations++, .t = y[p->variable_count] / p->scale,
                                 .bound = -dual / p->scale};
    for (size_t u = 0; u < s->pencil->unknown_count; u++)
        iterate.Y[u] = y + 1 + p->first_variable[u];
    for (size_t b = 0; b < s->pencil->inequality_count; b++)
        iterate.X[b] = X.blocks[b + 1].data.mat;
    gc_effort_report(s->effort, "semidefinite program of order %zu, iteration %d, gap %.1e",
                     p->block[0].order, iterate.number, iterate.bound - iterate.t);
    if (!isfinite(iterate.t + iterate.bound))
        return true;
    s->ended = s->watch(s->data, &iterate);
    return s->ended || gc_effort_expired(s->effort);
}

REPLACEMENT int user_exit(int n, int k, struct blockmatrix C, double *a, double dobj, double pobj,
                          double constant_offset, struct constraintmatrix *constraints,
                          struct blockmatrix X, double *y, struct blockmatrix Z,
                          struct paramstruc params)
{
    current->replacements_run |= USER_EXIT;
    return show_iterate(current, y, X, pobj);
}

static double *new_vector(struct gc_program *p, size_t length)
{
    return gc_pool_array(&p->pool, length + 1, sizeof(double));
}

static struct blockmatrix new_matrix(struct gc_program *p, enum blockcat category)
{
    struct blockmatrix M = {p->block_count + 1,
                            gc_pool_array(&p->pool, p->block_count + 2, sizeof *M.blocks)};
    for (size_t b = 0; b < p->block_count; b++) {
        size_t n = p->block[b].order, length = category == MATRIX ? n * n : n * (n + 1) / 2;
        M.blocks[b + 1] = (struct blockrec){{new_vector(p, length)}, category, n};
    }
    size_t n = p->diagonal_count + 1;
    M.blocks[M.nblocks] = (struct blockrec){{new_vector(p, n)}, DIAG, n};
    return M;
}

/* C holds -F0, the lower bounds of the free unknowns, and the bound on the sum. */
static struct blockmatrix new_constant(struct gc_program *p, const struct gc_real_pencil *pencil)
{
    struct blockmatrix C = new_matrix(p, MATRIX);
    struct blockrec *block = C.blocks + 1;
    for (size_t b = 0; b < pencil->inequality_count; b++, block++) {
        const struct gc_sparse *F0 = &pencil->inequality[b].F0;
        for (size_t i = 0; i < F0->n; i++) {
            for (size_t k = F0->start[i]; k < F0->start[i + 1]; k++)
                block->data.mat[F0->index[k] + i * F0->n] = -p->scale * F0->value[k];
        }
    }
    sym_mat(C); /* rounding may have left F0 slightly asymmetric */
    double *bound = diagonal_block(C);
    for (size_t u = 0; u < pencil->unknown_count; u++) {
        const struct gc_real_unknown *Y = &pencil->unknown[u];
        for (size_t i = 0; Y->cone == GC_SDP_FREE && i < Y->order; i++)
            bound[i] = block->data.mat[i * (Y->order + 1)] = -1;
        bound += Y->order;
        block += Y->cone != GC_SDP_DIAGONAL;
    }
    *bound = -fmax(p->diagonal_count, 1);
    return C;
}

/* Each Y = I/2. Doubles -t until Z > 0, and then adds half as much again, to be well inside. */
static void start_slack(const struct gc_program *p, double *y, struct blockmatrix Z,
                        struct blockmatrix C)
{
    int k = p->variable_count;
    for (size_t i = 0; i < p->diagonal_count; i++)
        y[p->diagonal[i] + 1] = 0.5;
    y[k] = -FIRST_SHIFT / 2;
    do {
        y[k] *= 2;
        op_at(k, y, NULL, Z);
        addscaledmat(Z, -1, C, Z);
    } while (chol(Z) != 0 && isfinite(y[k]));
    y[k] *= 1.5;
    op_at(k, y, NULL, Z);
    addscaledmat(Z, -1, C, Z);
}

/*
 * An X > 0 with trace(A_i X) = a_i. It is cI on the inequalities. The block of a full unknown
 * cancels what that leaves off the unknown's diagonal, and the diagonal block cancels the rest.
 */
static void start_dual(const struct gc_program *p, size_t inequalities, struct blockmatrix X,
                       struct blockmatrix Z, double *residual)
{
    size_t rows = 0;
    for (size_t b = 0; b < inequalities; b++)
        rows += p->block[b].order;
    for (size_t b = 0; b < inequalities; b++) {
        for (size_t i = 0, n = p->block[b].order; i < n; i++)
            X.blocks[b + 1].data.mat[i * (n + 1)] = 1.0 / rows;
    }
    double room = 2 * trace_prod(X, Z) / rows; /* so that XZ is about the same in every block */
    op_a(p->variable_count, NULL, X, residual);
    for (size_t b = inequalities; b < p->block_count; b++) {
        const struct gc_sdp_term *Y = p->block[b].term;
        double *S = X.blocks[b + 1].data.mat; /* diagonally dominant */
        for (const struct gc_sdp_entry *e = Y->entry; e < Y->entry + Y->entry_count; e++) {
            double entry = e->row == e->column ? 0 : -residual[e->variable + 1] / 2;
            S[e->row + e->column * Y->order] += entry;
            S[e->row * (Y->order + 1)] += e->row == e->column ? room : fabs(entry);
        }
    }
    op_a(p->variable_count, NULL, X, residual);
    size_t n = p->diagonal_count;
    double *x = diagonal_block(X);
    for (size_t i = 0; i < n; i++)
        x[n] = fmax(x[n], residual[p->diagonal[i] + 1]);
    x[n] += room;
    for (size_t i = 0; i < n; i++)
        x[i] = x[n] - residual[p->diagonal[i] + 1];
}

/* The entries that Z can have, by which CSDP shortens products: those it has at a generic y. */
static struct constraintmatrix new_fill(const struct gc_program *p, struct blockmatrix C, double *y,
                                        struct blockmatrix Z, struct blockmatrix work)
{
    for (size_t i = 1; i <= p->variable_count; i++)
        y[i] = gc_scatter(i);
    op_at(p->variable_count, y, NULL, Z);
    addscaledmat(Z, -1, C, Z);
    struct constraintmatrix fill;
    makefill(0, Z, NULL, &fill, work, 0);
    return fill;
}

static void free_fill(struct sparseblock *part)
{
    for (struct sparseblock *next; part; part = next) {
        next = part->next;
        free(part->entries);
        free(part->iindices);
        free(part->jindices);
        free(part);
    }
}

/* Only CSDP's own operators read the lists of the A_i, so a solve passes none. */
static void run(struct solve *s, struct constraintmatrix *constraints,
                struct sparseblock **byblocks)
{
    struct gc_program *p = &s->program;
    if (!gc_program_init(p, s->pencil))
        return;
    current = s;
    size_t k = p->variable_count, order = p->diagonal_count + 1;
    for (size_t b = 0; b < p->block_count; b++)
        order += p->block[b].order;
    struct blockmatrix C = new_constant(p, s->pencil), X = new_matrix(p, MATRIX),
                       Z = new_matrix(p, MATRIX), M[6], packed[4];
    double *a = new_vector(p, k), *y = new_vector(p, k), *O = new_vector(p, (k | 1) * (k | 1));
    double *v[14], dual, primal;
    for (int i = 0; i < 6; i++)
        M[i] = new_matrix(p, MATRIX);
    for (int i = 0; i < 4; i++)
        packed[i] = new_matrix(p, PACKEDMATRIX);
    for (int i = 0; i < 14; i++)
        v[i] = new_vector(p, order + k);
    a[k] = -1;
    struct constraintmatrix fill = new_fill(p, C, v[0], M[0], M[1]);
    start_slack(p, y, Z, C);
    start_dual(p, s->pencil->inequality_count, X, Z, v[0]);
    s->replacements_run = 0;
    int status = sdp(order, k, C, a, 0, constraints, byblocks, fill, X, y, Z, packed[0], packed[1],
                     &dual, &primal, M[0], M[1], M[2], v[0], v[1], v[2], v[3], v[4], v[5], v[6],
                     v[7], v[8], packed[2], v[9], packed[3], M[3], O, v[10], M[4], M[5], v[11],
                     v[12], v[13], 0, parameters);
    if (status == 0) /* CSDP does not call user_exit on an iterate that meets its tolerances */
        show_iterate(s, y, X, dual);
    current = NULL;
    free_fill(fill.blocks);
    gc_program_clear(p);
}

static bool after_one_step(void *data, const struct gc_iterate *iterate)
{
    return iterate->number > 0;
}

/* Solves 1 - t >= 0, listed so that CSDP's own operators can solve it too, and sees which ran. */
static void check_replacements(void)
{
    struct gc_sparse one = {1, (size_t[]){0, 1}, (uint32_t[]){0}, (double[]){1}};
    struct gc_real_pencil pencil = {.inequality_count = 1, .inequality = {{1, one}}};
    struct sparseblock A = {NULL, NULL, (double[]){0, -1}, (int[]){0, 1}, (int[]){0, 1}, 1, 1, 1,
                            1,    1};
    struct solve s = {&pencil, after_one_step, NULL, &(struct gc_effort){0}};
    run(&s, (struct constraintmatrix[]){{NULL}, {&A}}, (struct sparseblock *[]){NULL, &A, NULL});
    if (s.replacements_run != ALL_REPLACEMENTS)
        gc_broken_build("CSDP ignores gammacert's replacements of its functions; link libsdp.a "
                        "(see docs/library.md)");
}

bool gc_sdp_solve(const struct gc_real_pencil *pencil, gc_sdp_watch *watch, void *data,
                  const struct gc_effort *effort)
{
    static pthread_once_t checked = PTHREAD_ONCE_INIT;
    struct solve s = {pencil, watch, data, effort};
    pthread_mutex_lock(&current_lock);
    pthread_once(&checked, check_replacements);
    run(&s, NULL, NULL);
    pthread_mutex_unlock(&current_lock);
    return s.ended;
}

/* What CSDP spends on a block of order n: so many n^2 doubles, and n^3 flops an iteration. */
enum { BLOCK_DOUBLES = 13, BLOCK_FLOPS = 22 };

struct gc_sdp_cost gc_sdp_cost(const struct gc_real_pencil *pencil)
{
    double doubles = 0, flops = 0, variables = 1, widest = 0;
    for (size_t k = 0; k < pencil->inequality_count; k++) {
        double n = pencil->inequality[k].order, rows = 0, entries = n;
        for (size_t t = 0; t < pencil->term_count; t++) {
            const struct gc_real_term *term = &pencil->term[t];
            const struct gc_real_unknown *Y = &pencil->unknown[term->unknown];
            if (term->inequality == k) {
                rows += term->L.n + term->R.n;
                entries += pow(Y->order, Y->cone == GC_SDP_DIAGONAL ? 1 : 2);
            }
        }
        doubles += BLOCK_DOUBLES * n * n + 3 * rows * n;
        flops += BLOCK_FLOPS * n * n * n + 4 * rows * n * (n + rows) + 6 * entries * entries;
        widest = fmax(widest, n);
    }
    for (size_t u = 0; u < pencil->unknown_count; u++) {
        double n = pencil->unknown[u].order;
        bool full = pencil->unknown[u].cone != GC_SDP_DIAGONAL;
        variables += full ? n * (n + 1) / 2 : n;
        doubles += full * BLOCK_DOUBLES * n * n;
        widest = fmax(widest, n);
    }
    doubles += variables * variables + 2 * widest * widest;
    return (struct gc_sdp_cost){doubles * sizeof(double), flops + pow(variables, 3) / 3};
}
