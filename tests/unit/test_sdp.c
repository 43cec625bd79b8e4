/* The operators of a pencil against their definitions, and whole solves with known answers. */
#include "certify/search/pencil/pencil.h"
#include "solvers/linalg/witness.h"
#include "solvers/sdp/program.h"
#include "solvers/sdp/sdp.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static double draw(void)
{
    static unsigned short seed[3] = {1, 2, 3};
    return 2 * erand48(seed) - 1;
}

static double *random_matrix(size_t n, bool symmetric)
{
    double *M = gc_reals(n * n, 0);
    for (size_t j = 0; j < n; j++) {
        for (size_t i = 0; i < n; i++)
            M[i + j * n] = symmetric && i < j ? M[j + i * n] : draw();
    }
    return M;
}

static size_t below(size_t bound)
{
    return (size_t)((draw() + 1) / 2 * bound);
}

/* From entries by rows; if there are none, they are random, and about a quarter are 0. */
static struct gc_sparse sparse(size_t rows, size_t columns, const double *entries)
{
    struct gc_sparse M;
    gc_sparse_init(&M, rows, rows * columns);
    for (size_t i = 0, k = 0; i < rows; M.start[++i] = k) {
        for (uint32_t j = 0; j < columns; j++) {
            M.index[k] = j;
            M.value[k] = entries ? entries[i * columns + j] : !j || below(4) ? 3 * draw() : 0;
            k += M.value[k] != 0;
        }
    }
    return M;
}

static double entry(const struct gc_sparse *M, size_t i, size_t j, double identity)
{
    if (M->n == 0)
        return i == j ? identity : 0;
    size_t k = gc_sparse_find(M, i, j);
    return k == SIZE_MAX ? 0 : M->value[k];
}

static struct gc_sparse copy(const struct gc_sparse *M, size_t columns, bool symmetrize)
{
    double entries[64];
    for (size_t k = 0; k < M->n * columns; k++) {
        size_t i = k / columns, j = k % columns;
        entries[k] = entry(M, i, j, 0) + (symmetrize ? entry(M, j, i, 0) : 0);
    }
    return sparse(M->n, columns, entries);
}

static struct gc_real_pencil random_pencil(void)
{
    struct gc_real_pencil p = {1 + below(GC_SDP_UNKNOWNS), 1 + below(GC_SDP_INEQUALITIES),
                               1 + below(GC_SDP_TERMS)};
    for (size_t u = 0; u < p.unknown_count; u++)
        p.unknown[u] = (struct gc_real_unknown){below(3), 1 + below(4)};
    for (size_t k = 0; k < p.inequality_count; k++) {
        /* CSDP's Lanczos line search can break down if one scalar inequality is all there is. */
        size_t n = p.inequality[k].order = (k == 0 ? 2 : 1) + below(4);
        struct gc_sparse half = sparse(n, n, NULL);
        if (below(2))
            p.inequality[k].F0 = copy(&half, n, true);
        gc_sparse_clear(&half);
    }
    for (struct gc_real_term *t = p.term; t < p.term + p.term_count; t++) {
        *t = (struct gc_real_term){below(p.inequality_count), below(p.unknown_count), draw()};
        size_t rows = p.unknown[t->unknown].order, n = p.inequality[t->inequality].order;
        if (rows != n || below(2))
            t->L = sparse(rows, n, NULL);
        if (t->L.n && below(3) == 0)
            t->R = copy(&t->L, n, false);
        else if (rows != n || below(2))
            t->R = sparse(rows, n, NULL);
    }
    return p;
}

static double unknown_entry(const struct gc_real_unknown *unknown, const double *Y, size_t i,
                            size_t j)
{
    if (unknown->cone == GC_SDP_DIAGONAL)
        return i == j ? Y[i] : 0;
    return i <= j ? Y[i + j * (j + 1) / 2] : Y[j + i * (i + 1) / 2];
}

/* Inequality k without its constant, entry by entry from the definition. The caller frees it. */
static double *evaluate(const struct gc_real_pencil *p, size_t k, const double *const *Y)
{
    size_t n = p->inequality[k].order;
    double *F = gc_reals(n * n, 0);
    for (const struct gc_real_term *t = p->term; t < p->term + p->term_count; t++) {
        const struct gc_real_unknown *unknown = &p->unknown[t->unknown];
        for (size_t e = 0; t->inequality == k && e < unknown->order * unknown->order; e++) {
            size_t a = e / unknown->order, b = e % unknown->order;
            double y = t->coefficient * unknown_entry(unknown, Y[t->unknown], a, b);
            for (size_t f = 0; y != 0 && f < n * n; f++) {
                double half = entry(&t->L, a, f / n, 1) * y * entry(&t->R, b, f % n, 1) / 2;
                F[f] += half;
                F[f / n + f % n * n] += half;
            }
        }
    }
    return F;
}

/* The matrix of variable v in block b. The caller frees it. */
static double *constraint(const struct gc_real_pencil *p, const struct gc_program *program,
                          size_t b, size_t v)
{
    size_t n = program->block[b].order;
    double *y = gc_reals(program->variable_count, 0), *A;
    const double *Y[GC_SDP_UNKNOWNS];
    y[v] = 1;
    for (size_t u = 0; u < p->unknown_count; u++)
        Y[u] = y + program->first_variable[u];
    if (b < p->inequality_count) {
        A = evaluate(p, b, Y);
        for (size_t k = 0; k < n * n; k++)
            A[k] = program->scale * A[k] - (k % (n + 1) ? 0 : y[program->variable_count - 1]);
    } else {
        A = gc_reals(n * n, 0);
        for (size_t u = 0, block = p->inequality_count; u < p->unknown_count; u++) {
            bool own = p->unknown[u].cone != GC_SDP_DIAGONAL && block++ == b;
            for (size_t k = 0; own && k < n * n; k++)
                A[k] = unknown_entry(&p->unknown[u], Y[u], k / n, k % n);
        }
    }
    free(y);
    return A;
}

/* AM for a symmetric A, which it frees. */
static double *times(double *A, const double *M, size_t n)
{
    double *out = gc_reals(n * n, 0);
    for (size_t e = 0; e < n * n; e++) {
        for (size_t j = 0; A[e] != 0 && j < n; j++)
            out[e % n + j * n] += A[e] * M[e / n + j * n];
    }
    free(A);
    return out;
}

static double trace_of_product(const double *A, const double *B, size_t n)
{
    double trace = 0;
    for (size_t k = 0; k < n * n; k++)
        trace += A[k] * B[k / n + k % n * n];
    return trace;
}

static void assert_near(double actual, double expected, double error)
{
    if (!(fabs(actual - expected) <= error))
        fail_msg("%.17g is not %.17g", actual, expected);
}

/* Checks every `step`-th variable, counting back from t. Each operator must add to its output. */
static void assert_block_matches(const struct gc_real_pencil *p, const struct gc_program *program,
                                 size_t b, size_t step)
{
    const struct gc_sdp_block *block = &program->block[b];
    size_t n = block->order, count = program->variable_count, stride = count + 1;
    double *X = random_matrix(n, true), *Z = random_matrix(n, true), *M = random_matrix(n, false);
    double *O = gc_reals(stride * count, 7), *adjoint = gc_reals(count, 7);
    gc_sdp_schur(O, stride, block, Z, X);
    gc_sdp_adjoint(adjoint, block, M);
    for (size_t i = (count - 1) % step; i < count; i += step) {
        double *A = constraint(p, program, b, i), *F = gc_reals(n * n, 7), *y = gc_reals(count, 0);
        y[i] = 1;
        gc_sdp_apply(F, block, y);
        for (size_t k = 0; k < n * n; k++)
            assert_near((F[k] + F[k / n + k % n * n]) / 2 - 7, A[k], 1e-12);
        assert_near(adjoint[i] - 7, trace_of_product(A, M, n), 1e-11);
        double *AZ = times(A, Z, n);
        for (size_t j = i; j < count; j += step) {
            double *AX = times(constraint(p, program, b, j), X, n);
            assert_near(O[i + j * stride] - 7, trace_of_product(AZ, AX, n), 1e-10);
            free(AX);
        }
        free(AZ), free(F), free(y);
    }
    free(X), free(Z), free(M), free(O), free(adjoint);
}

static void assert_operators_match(struct gc_real_pencil p, size_t step)
{
    struct gc_program program;
    assert_true(gc_program_init(&program, &p));
    for (size_t b = 0; b < program.block_count; b++)
        assert_block_matches(&p, &program, b, step);
    gc_program_clear(&program);
    gc_rounded_pencil_clear(&p);
}

static void operators_match_their_definitions(void **state)
{
    (void)state;
    for (int k = 0; k < 200; k++)
        assert_operators_match(random_pencil(), 1);
    struct gc_sparse B = sparse(145, 145, NULL); /* more than one panel */
    assert_operators_match(gc_real_diagonal_pencil(&B), 14);
}

struct record {
    const struct gc_real_pencil *pencil;
    double t, Y[3]; /* the first entries of the first unknown */
    int iterations;
};

static bool is_definite(double *M, size_t n)
{
    for (size_t k = 0; k < n; k++) {
        if (!(M[k * (n + 1)] > 0))
            return false;
        for (size_t e = (k + 1) * n; e < n * n; e++)
            M[e] -= e % n > k ? M[e % n + k * n] * M[e / n + k * n] / M[k * (n + 1)] : 0;
    }
    return true;
}

/* Every iterate, the first included, is feasible on both sides. */
static bool watch_until_solved(void *data, const struct gc_iterate *iterate)
{
    struct record *record = data;
    const struct gc_real_pencil *p = record->pencil;
    double trace = 0, pairing = 0;
    for (size_t k = 0; k < p->inequality_count; k++) {
        size_t n = p->inequality[k].order;
        double *F = evaluate(p, k, iterate->Y);
        for (size_t e = 0; e < n * n; e++) {
            bool diagonal = e % (n + 1) == 0;
            F[e] += entry(&p->inequality[k].F0, e / n, e % n, 0) - diagonal * iterate->t;
            pairing += F[e] * iterate->X[k][e];
            F[e] += diagonal * 1e-11;
            trace += diagonal * iterate->X[k][e];
        }
        assert_true(is_definite(F, n));
        free(F);
    }
    assert_near(trace, 1, 1e-7);
    assert_true(pairing <= iterate->bound - iterate->t + 1e-6);
    for (size_t u = 0; u < p->unknown_count; u++) {
        size_t n = p->unknown[u].order;
        double *Y = gc_reals(n * n, 0);
        for (size_t e = 0; e < n * n; e++)
            Y[e] = unknown_entry(&p->unknown[u], iterate->Y[u], e / n, e % n) +
                   (p->unknown[u].cone == GC_SDP_FREE && e % (n + 1) == 0);
        assert_true(is_definite(Y, n));
        free(Y);
    }
    record->t = iterate->t;
    record->iterations = iterate->number;
    if (p->unknown[0].cone != GC_SDP_DIAGONAL && p->unknown[0].order > 1)
        memcpy(record->Y, iterate->Y[0], sizeof record->Y);
    return iterate->bound - iterate->t < 1e-6;
}

/* Solves to within 1e-6, and clears the pencil. */
static struct record solve(struct gc_real_pencil p)
{
    struct record record = {&p};
    assert_true(gc_sdp_solve(&p, watch_until_solved, &record, &(struct gc_effort){0}));
    assert_in_range(record.iterations, 1, 25);
    gc_rounded_pencil_clear(&p);
    record.pencil = NULL;
    return record;
}

static void random_pencils_are_solved_from_inside(void **state)
{
    (void)state;
    for (int k = 0; k < 200; k++)
        solve(random_pencil());
}

static struct gc_matrix exact(size_t rows, size_t columns, const int *entries)
{
    struct gc_matrix M;
    gc_matrix_init(&M, columns);
    for (size_t k = 0; k < rows * columns; k++) {
        struct gc_number x = gc_number_of(entries[k] < 0, abs(entries[k]), 0, 0);
        if (entries[k] != 0)
            gc_matrix_push(&M, k % columns, &x);
        if ((k + 1) % columns == 0)
            gc_matrix_end_row(&M);
        gc_number_clear(&x);
    }
    return M;
}

/* The skew part of B cancels at Gamma = I; bounds of 1 cost 2, and Delta splits the remaining 6. */
static void the_claims_pencils_have_their_known_optima(void **state)
{
    (void)state;
    struct gc_matrix B = exact(2, 2, (int[]){8, 16, -16, 8}), E = exact(2, 2, (int[]){1, 1, 1, 1});
    struct gc_pencil plain = gc_diagonal_pencil(&B), tolerance = gc_tolerance_pencil(&B, &E);
    assert_near(solve(gc_round_pencil(&plain, NULL)).t, 8, 1e-6);
    /* Gamma = g I and Delta = 5 g I, where g + 5 g = 2. */
    assert_near(solve(gc_round_pencil(&tolerance, NULL)).t, 1, 1e-6);
    gc_matrix_clear(&B);
    gc_matrix_clear(&E);
}

/* The least trace with -sym(PA) >= I is that of the solution of the equation, here [1 1; 1 3]. */
static void a_lyapunov_inequality_needs_a_full_matrix(void **state)
{
    (void)state;
    struct gc_real_pencil p = {1, 1, 1, {{GC_SDP_DEFINITE, 2}}, {{2}}, {{.coefficient = -1}}};
    p.term[0].R = sparse(2, 2, (double[]){-1, 2, 0, -1});
    struct record record = solve(p);
    assert_near(record.t, 0.5, 1e-6);
    for (int k = 0; k < 3; k++)
        assert_near(record.Y[k], k < 2 ? 0.5 : 1.5, 1e-3);
}

/* P - A'PA = I has the solution diag(1, 1 + a^2) for the nilpotent A = [0 a; 0 0]. */
static void a_stein_inequality_has_its_known_optimum(void **state)
{
    (void)state;
    struct gc_real_pencil p = {1, 1, 2, {{GC_SDP_DEFINITE, 2}}, {{2}}, {{0, 0, 1}, {0, 0, -1}}};
    p.term[1].L = sparse(2, 2, (double[]){0, 3, 0, 0});
    p.term[1].R = sparse(2, 2, (double[]){0, 3, 0, 0});
    assert_near(solve(p).t, 2.0 / 11, 1e-6);
}

/* For the saddle diag(1, -1), only an indefinite P has -sym(PA) > 0. */
static void a_free_unknown_may_be_indefinite(void **state)
{
    (void)state;
    for (enum gc_sdp_cone cone = GC_SDP_DEFINITE; cone <= GC_SDP_FREE; cone++) {
        struct gc_real_pencil p = {1, 1, 1, {{cone, 2}}, {{2}}, {{.coefficient = -1}}};
        p.term[0].R = sparse(2, 2, (double[]){1, 0, 0, -1});
        assert_near(solve(p).t, cone == GC_SDP_FREE ? 1 : 0, 1e-6);
    }
}

/* [4y 2; 2 4y] >= tI and 1 - y >= t meet at y = 3/5. */
static void constants_enter_each_inequality(void **state)
{
    (void)state;
    struct gc_matrix swap = exact(2, 2, (int[]){0, 2, 2, 0}), one = exact(1, 1, (int[]){1});
    struct gc_matrix first = exact(1, 2, (int[]){2, 0}), second = exact(1, 2, (int[]){0, 2});
    struct gc_pencil p = {1,
                          2,
                          3,
                          {{GC_NONNEGATIVE_DIAGONAL, 1}},
                          {{2, swap}, {1, one}},
                          {{0, 0, 1, first, first}, {0, 0, 1, second, second}, {1, 0, -1}}};
    assert_near(solve(gc_round_pencil(&p, NULL)).t, 0.4, 1e-6);
    gc_matrix_clear(&swap);
    gc_matrix_clear(&one);
    gc_matrix_clear(&first);
    gc_matrix_clear(&second);
}

/*
 * x' = Ax + Bf and y = -x_1, with the transfer function -1/(s + 1)^2 and slopes in [0, L]. The
 * least real part of 1/(iw + 1)^2 is -1/8, so the circle criterion holds exactly for L < 8.
 */
static double circle_margin(double L)
{
    struct gc_real_pencil p = {2, 1, 2, {{GC_SDP_DEFINITE, 2}, {GC_SDP_DIAGONAL, 1}}, {{3}}};
    p.term[0] = (struct gc_real_term){0, 0, -2, sparse(2, 3, (double[]){1, 0, 0, 0, 1, 0}),
                                      sparse(2, 3, (double[]){-1, 1, 0, 0, -1, 1})};
    p.term[1] = (struct gc_real_term){0, 1, -1, sparse(1, 3, (double[]){0, 0, 1}),
                                      sparse(1, 3, (double[]){-L, 0, -1})};
    return solve(p).t;
}

static void the_circle_criterion_holds_up_to_its_known_slope(void **state)
{
    (void)state;
    assert_true(circle_margin(7.99) > 1e-5);
    assert_true(circle_margin(8.01) <= 0);
}

static void the_cost_is_cubic_only_for_diagonal_unknowns(void **state)
{
    (void)state;
    struct gc_real_pencil small = gc_real_diagonal_pencil(&(struct gc_sparse){1000});
    struct gc_real_pencil large = gc_real_diagonal_pencil(&(struct gc_sparse){2000});
    assert_near(gc_sdp_cost(&large).flops / gc_sdp_cost(&small).flops, 8, 0.1);
    assert_near(gc_sdp_cost(&large).bytes / gc_sdp_cost(&small).bytes, 4, 0.1);
    small.unknown[0].cone = large.unknown[0].cone = GC_SDP_DEFINITE;
    assert_near(gc_sdp_cost(&large).flops / gc_sdp_cost(&small).flops, 64, 1);
    assert_near(gc_sdp_cost(&large).bytes / gc_sdp_cost(&small).bytes, 16, 0.1);
}

/* A = K - I/100, with K skew, has witnesses of every rank; this X is not one, but is repaired. */
static void a_cut_witness_is_repaired(void **state)
{
    (void)state;
    enum { N = 60, HEAVY = 6 };
    double *X = gc_reals((size_t)N * N, 0), *U = random_matrix(N, false),
           *K = random_matrix(N, false);
    struct gc_sparse A;
    gc_sparse_init(&A, N, (size_t)N * N);
    for (size_t i = 0; i < N; i++) {
        A.start[i + 1] = (i + 1) * N;
        for (size_t j = 0; j < N; j++) {
            A.index[i * N + j] = (uint32_t)j;
            A.value[i * N + j] = (K[i + j * N] - K[j + i * N]) / 20 - (i == j ? 0.01 : 0);
            for (size_t k = 0; k < HEAVY; k++)
                X[i + j * N] += U[i + k * N] * U[j + k * N] + (i == j ? 0.01 : 0);
        }
    }
    size_t rank = 0;
    double *V = gc_witness_extract(&rank, &A, X);
    assert_non_null(V);
    assert_in_range(rank, 1, N / 4);
    assert_true(gc_witness_slack(&A, V, rank) > 0);
    free(V);
    free(X);
    free(U);
    free(K);
    gc_sparse_clear(&A);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operators_match_their_definitions),
        cmocka_unit_test(random_pencils_are_solved_from_inside),
        cmocka_unit_test(the_claims_pencils_have_their_known_optima),
        cmocka_unit_test(a_lyapunov_inequality_needs_a_full_matrix),
        cmocka_unit_test(a_stein_inequality_has_its_known_optimum),
        cmocka_unit_test(a_free_unknown_may_be_indefinite),
        cmocka_unit_test(constants_enter_each_inequality),
        cmocka_unit_test(the_circle_criterion_holds_up_to_its_known_slope),
        cmocka_unit_test(the_cost_is_cubic_only_for_diagonal_unknowns),
        cmocka_unit_test(a_cut_witness_is_repaired),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
