/* One given Gamma on the whole matrix: a block that proves it, or a vector with v'Mv <= 0. */
#include "certify/search/given/given.h"

#include "certify/search/common/scaled_component.h"
#include "formats/real.h"
#include "solvers/linalg/comparison.h"

#include <assert.h>
#include <math.h>

#define ABOVE_ONE 1.001 /* beyond the doubt of rounding errors */

enum {
    DENSE_ROW = 400,   /* the entries a row from which the first rows are examined alone */
    INVERSE_STEPS = 8, /* of inverse iteration, for a counterexample */
    FIRST_SHIFT = 4,   /* exact elimination shifts M by 2^-bits, from these bits */
    LAST_SHIFT = 1 << 14,
};

struct exam {
    struct gc_search *search;
    struct gc_proof *out;
    const struct gc_matrix *B;
    const struct gc_vector *gamma;
    const struct gc_test *test;
    struct gc_scaled_component *component; /* these two only in floating point */
    double *v;
};

static bool method_passes(struct exam *e, enum gc_method method, const uint32_t *order)
{
    gc_proof_add_ordered(e->out, method, e->B->rows, order, e->gamma,
                         method == GC_DOMINANCE ? &gc_ones : NULL);
    return gc_keep_block(e->search, e->out, e->B, e->test);
}

static bool vector_refutes(struct exam *e)
{
    return gc_accept_counterexample(e->component, e->v, e->gamma, e->test);
}

/* With a unit diagonal, an entry above 1 in size refutes, at no cost of a factor. */
static bool refute_by_entry(struct exam *e)
{
    const struct gc_sparse *M = &e->component->A;
    for (size_t i = 0; i < M->n; i++) {
        for (size_t k = M->start[i]; k < M->start[i + 1]; k++) {
            if (fabs(M->value[k]) > ABOVE_ONE) {
                e->v[i] = 1;
                e->v[M->index[k]] = M->value[k] > 0 ? -1 : 1;
                return vector_refutes(e);
            }
        }
    }
    return false;
}

static bool by_comparison(struct exam *e)
{
    enum gc_m_matrix answer =
        gc_comparison_solve(e->v, &e->component->A, false, &e->search->effort);
    if (answer == GC_M_MATRIX_YES)
        return gc_accept_dominance(e->component, NULL, e->gamma, e->v);
    return answer == GC_M_MATRIX_NO && vector_refutes(e);
}

static bool by_factor(struct exam *e)
{
    struct gc_cholesky *c = gc_scaled_cholesky(e->component);
    if (!c)
        return false;
    double noise = gc_scaled_noise(e->component);
    enum gc_method method = c->n <= GC_EXACT_ORDER ? GC_EXACT : GC_ROUNDED;
    if (gc_cholesky_factor(c, &e->component->A, NULL, -noise)) {
        e->search->margin = gc_cholesky_least(c, NULL, GC_MARGIN_STEPS) + noise;
        gc_proof_add_ordered(e->out, method, c->n, c->order, e->gamma, NULL);
        return true;
    }
    gc_cholesky_failure(c, e->v);
    if (vector_refutes(e))
        return true;
    /* The least eigenvalue, or that of the leading rows, is within the noise. */
    if (gc_cholesky_factor(c, &e->component->A, NULL, noise))
        gc_cholesky_least(c, e->v, INVERSE_STEPS);
    else
        gc_cholesky_failure(c, e->v);
    if (vector_refutes(e))
        return true;
    e->search->margin = 0;
    return method_passes(e, method, c->order);
}

/* Whether doubles decide, either way. */
static bool in_floating_point(struct exam e, bool only_dominance)
{
    GC_SCOPED(gc_scaled_component) component = gc_scaled_form(e.search, e.out, e.B, e.gamma);
    GC_FREED double *v = gc_reals(component.n, 0);
    e.component = &component;
    e.v = v;
    e.search->margin = INFINITY;
    if (only_dominance)
        return refute_by_entry(&e) || by_comparison(&e);
    return refute_by_entry(&e) || (component.n > GC_SMALL_ORDER && by_comparison(&e)) ||
           by_factor(&e);
}

/*
 * The vector of a pivot <= 0 of 2M + sI has v'Mv <= 0 for s = 0, and < 0 for s > 0. If M is not
 * semidefinite, a small enough s finds one.
 */
static bool refute_by_pivots(struct exam *e)
{
    GC_SCOPED(gc_matrix) product = {0};
    gc_matrix_copy(&product, e->B);
    gc_matrix_scale(&product, e->gamma, NULL);
    GC_SCOPED(gc_matrix) transpose = gc_transposed(&product);
    GC_SCOPED(gc_vector) x = {0};
    size_t n = e->B->rows, stop = n;
    bool shifted = e->test == &gc_semidefinite_test;
    for (int bits = FIRST_SHIFT; stop == n && bits <= (shifted ? LAST_SHIFT : FIRST_SHIFT);
         bits *= 4) {
        GC_SCOPED(gc_matrix) M = {0};
        gc_matrix_sum(&M, &product, 1, &transpose);
        struct gc_number s = gc_number_ldexp(shifted, -bits);
        gc_matrix_add_diagonal(&M, 1, &(struct gc_vector){1, &s});
        stop = gc_exact_pivots(&x, &M, false, &e->search->effort);
    }
    if (stop < n)
        gc_proof_add_vector(e->out, n, NULL, &x, NULL);
    return stop < n;
}

/* A semidefinite M has a zero row wherever its diagonal is 0; an M_ij != 0 there refutes it. */
static void refute_by_zero_row(struct exam *e, size_t i, const struct gc_matrix *transpose)
{
    struct gc_check check = e->search->limits;
    GC_SCOPED(gc_number) entry = {0}, diagonal = {0};
    struct gc_row_pair pair = gc_row_pair(e->B, transpose, i);
    while (e->out->d.n == 0 && gc_row_pair_next(&pair) &&
           gc_form_entry(&check, &entry, e->gamma, &pair, &diagonal)) {
        if (gc_number_sign(&entry) == 0)
            continue;
        gc_number_multiply(&diagonal, gc_vector_entry(e->gamma, pair.j),
                           gc_matrix_entry(e->B, pair.j, pair.j));
        gc_proof_add_outweighing(e->out, e->B->rows, i, pair.j, &diagonal, &entry);
    }
}

/* Refutes by a diagonal entry that is too small. Sets `positive` if all are above 0. */
static bool refute_by_diagonal(struct exam *e, bool *positive)
{
    GC_SCOPED(gc_matrix) transpose = {0};
    *positive = true;
    for (size_t i = 0; i < e->B->rows && e->out->d.n == 0; i++) {
        int sign = gc_number_sign(gc_matrix_entry(e->B, i, i));
        *positive = *positive && sign > 0;
        if (sign < 0 || (sign == 0 && e->test != &gc_semidefinite_test)) {
            gc_proof_add_pair(e->out, e->B->rows, i, &gc_one, i, &gc_zero);
        } else if (sign == 0) {
            if (!transpose.start)
                gc_matrix_transpose(&transpose, e->B);
            refute_by_zero_row(e, i, &transpose);
        }
    }
    return e->out->d.n > 0;
}

/* A Gamma that is far off fails already on the first rows of a dense B, at a small cost. */
static bool refute_on_first_rows(struct exam *e)
{
    if (e->B->nonzeros < DENSE_ROW * e->B->rows)
        return false;
    GC_SCOPED(gc_indices) first = gc_first_indices(GC_SMALL_ORDER);
    GC_SCOPED(gc_matrix) submatrix = gc_submatrix(e->B, &first);
    GC_SCOPED(gc_vector) gamma = gc_subvector(e->gamma, &first);
    GC_SCOPED(gc_proof) local = {0};
    in_floating_point((struct exam){e->search, &local, &submatrix, &gamma, e->test}, false);
    if (local.d.n > 0)
        gc_proof_lift(e->out, &local, &first, e->B->rows);
    return local.d.n > 0;
}

enum gc_verdict gc_examine(struct gc_search *search, struct gc_proof *out,
                           const struct gc_matrix *B, const struct gc_vector *gamma,
                           const struct gc_test *test)
{
    assert(test == &gc_diagonal_test || test == &gc_semidefinite_test);
    struct exam e = {search, out, B, gamma, test};
    gc_fail(&search->why, "M is too near to singular, for its size, to decide within the limits");
    bool positive;
    if (refute_by_diagonal(&e, &positive) || (positive && refute_on_first_rows(&e)))
        return GC_REFUTED;
    if (positive && in_floating_point(e, false))
        return gc_proof_verdict(out);
    search->margin = 0;
    if (method_passes(&e, GC_DOMINANCE, NULL) || method_passes(&e, GC_EXACT, NULL))
        return GC_PROVED;
    return refute_by_pivots(&e) ? GC_REFUTED : GC_UNDECIDED;
}

bool gc_gamma_passes(struct gc_search *search, struct gc_proof *out, const struct gc_matrix *B,
                     const struct gc_vector *gamma, const struct gc_test *test)
{
    if (test == &gc_dominant_test)
        return method_passes(&(struct exam){search, out, B, gamma, test}, GC_DOMINANCE, NULL);
    if (gc_examine(search, out, B, gamma, test) != GC_PROVED)
        gc_proof_clear(out);
    return out->block_count > 0;
}

bool gc_find_dominance(struct gc_search *search, struct gc_proof *out, const struct gc_matrix *B,
                       const struct gc_vector *gamma)
{
    struct exam e = {search, out, B, gamma, &gc_diagonal_test};
    bool positive;
    return !refute_by_diagonal(&e, &positive) && in_floating_point(e, true) && out->block_count > 0;
}
