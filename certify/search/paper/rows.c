/*
 * Row inequalities B xi > 0 or B xi >= 0, where no entry of B off the diagonal is positive. Each
 * component gets its own xi, scaled up until it outweighs what flows in from earlier ones.
 */
#include "certify/search/paper/paper.h"

#include "certify/search/common/scaled_component.h"
#include "formats/real.h"
#include "solvers/linalg/comparison.h"

#include <math.h>

#define LOG_ERROR 1e-6 /* bounds the error in the logarithm of a ratio */

enum {
    SCALE_DIGITS = 3,
    MIXED_DIGITS = 9
}; /* of a component's scale; of xi for rows and columns */

struct rows {
    struct gc_search *search;
    const struct gc_matrix *B, *K; /* the whole, and the current component */
    struct gc_indices members;
    const struct gc_test *test; /* of the whole: &gc_rows_test or &gc_weak_rows_test */
    struct gc_vector *xi;       /* 0 where not yet known */
    struct gc_vector inflow, x; /* on the component */
};

static void multiply_row(struct gc_number *out, const struct gc_matrix *A, size_t i,
                         const struct gc_vector *x)
{
    struct gc_check unlimited = {.max_work = UINT64_MAX};
    GC_SCOPED(gc_number) scratch = {0};
    gc_number_clear(out);
    for (size_t k = A->start[i]; k < A->start[i + 1]; k++)
        gc_add_product(&unlimited, out, &A->value[k], &x->at[A->index[k]], &scratch);
}

/* Whether x passes on the component. Equality is allowed only where nothing flows in. */
static bool passes(struct rows *r)
{
    struct gc_check check = r->search->limits;
    bool fed = gc_number_sign(gc_vector_extreme(&r->inflow, -1)) < 0;
    return gc_check_rows(&check, r->K, &r->x, fed ? &gc_rows_test : r->test);
}

/* Whether x is a Farkas vector for the whole; if so it replaces xi. */
static bool refutes(struct rows *r)
{
    struct gc_check check = r->search->limits;
    if (!gc_check_farkas(&check, r->K, &r->x, &gc_rows_test))
        return false;
    GC_SCOPED(gc_vector) y = gc_vector_filled(r->B->rows, &gc_zero);
    for (size_t p = 0; p < r->members.n; p++)
        gc_number_copy(&y.at[r->members.at[p]], &r->x.at[p]);
    if (r->test != &gc_rows_test && !gc_check_farkas(&check, r->B, &y, r->test))
        return false;
    gc_vector_copy(r->xi, &y);
    return true;
}

/* One solve with K gives xi if it is an M-matrix; if not, one with K' gives a Farkas vector. */
static enum gc_verdict in_floating_point(struct rows *r)
{
    GC_SCOPED(gc_scaled_component) component = gc_scaled_of(r->search, NULL, r->K);
    GC_FREED double *u = gc_reals(component.n, 0);
    const struct gc_effort *effort = &r->search->effort;
    bool yes = gc_comparison_solve(u, &component.A, false, effort) == GC_M_MATRIX_YES;
    if (!yes && gc_comparison_solve(u, &component.A, true, effort) != GC_M_MATRIX_NO)
        return GC_UNDECIDED;
    GC_SCOPED(gc_vector) exact =
        gc_scale_to_exact(u, yes ? &component.column : &component.row, NULL);
    for (int digits = 1; digits; digits = gc_next_digits(digits)) {
        gc_vector_clear(&r->x);
        r->x = gc_vector_rounded(&exact, digits);
        if (yes ? passes(r) : refutes(r))
            return yes ? GC_PROVED : GC_REFUTED;
    }
    return GC_UNDECIDED;
}

/* If K is singular, its null vector passes weak rows, and that of K' refutes the other cases. */
static enum gc_verdict by_null_vector(struct rows *r)
{
    const struct gc_effort *effort = &r->search->effort;
    if (r->test == &gc_weak_rows_test && gc_dixon_null_vector(&r->x, r->K, effort) && passes(r))
        return GC_PROVED;
    GC_SCOPED(gc_matrix) transpose = gc_transposed(r->K);
    bool refuted = gc_dixon_null_vector(&r->x, &transpose, effort) && refutes(r);
    return refuted ? GC_REFUTED : GC_UNDECIDED;
}

/* For margins too thin for doubles: elimination solves Kx = 1, and on K' finds a Farkas vector. */
static enum gc_verdict by_elimination(struct rows *r)
{
    const struct gc_effort *effort = &r->search->effort;
    size_t stop = gc_exact_pivots(&r->x, r->K, false, effort);
    if (stop != SIZE_MAX && passes(r))
        return GC_PROVED;
    GC_SCOPED(gc_matrix) transpose = gc_transposed(r->K);
    bool refuted = stop < r->K->rows &&
                   gc_exact_pivots(&r->x, &transpose, false, effort) != SIZE_MAX && refutes(r);
    return refuted ? GC_REFUTED : GC_UNDECIDED;
}

static enum gc_verdict decide_component(struct rows *r)
{
    size_t n = r->K->rows;
    gc_vector_fill(&r->x, n, &gc_one);
    if (passes(r))
        return GC_PROVED;
    if (refutes(r))
        return GC_REFUTED;
    for (size_t p = 0; p < n; p++) {
        if (gc_number_sign(gc_matrix_entry(r->K, p, p)) <= 0) {
            gc_vector_fill(&r->x, n, &gc_zero);
            r->x.at[p] = gc_one;
            return refutes(r) ? GC_REFUTED : GC_UNDECIDED;
        }
    }
    enum gc_verdict verdict = in_floating_point(r);
    if (verdict != GC_UNDECIDED || r->search->skip_elimination)
        return verdict;
    verdict = by_null_vector(r);
    return verdict == GC_UNDECIDED ? by_elimination(r) : verdict;
}

/* Stores c x in xi, for a short c >= 1 with c (Kx)_i above the inflow; false if c is too large. */
static bool store_scaled(struct rows *r)
{
    GC_SCOPED(gc_number) surplus = {0};
    double decades = 0;
    for (size_t p = 0; p < r->members.n; p++) {
        if (gc_number_sign(&r->inflow.at[p]) == 0)
            continue;
        multiply_row(&surplus, r->K, p, &r->x);
        double ratio = gc_real_log2(&r->inflow.at[p]) - gc_real_log2(&surplus);
        decades = fmax(decades, (ratio + LOG_ERROR) * log10(2));
    }
    int last = (int)decades + 1 - SCALE_DIGITS;
    struct gc_number c = gc_number_of(false, (uint64_t)ceil(pow(10, decades - last)), last, last);
    for (size_t p = 0; p < r->members.n; p++)
        gc_number_multiply(&r->xi->at[r->members.at[p]], decades > 0 ? &c : &gc_one, &r->x.at[p]);
    return decades < GC_MOST_DECADES ||
           gc_fail(&r->search->why, "the multiplier would pass the size limit of numbers");
}

static enum gc_verdict search_rows(struct gc_search *search, struct gc_vector *xi,
                                   const struct gc_matrix *B, const struct gc_test *test)
{
    struct rows r = {search, B, .test = test, .xi = xi};
    GC_SCOPED(gc_scc) scc = gc_scc_of(B);
    gc_vector_fill(xi, B->rows, &gc_zero);
    gc_fail(&search->why,
            "a large component is at a tie, or nearer to one than the search can tell");
    enum gc_verdict verdict = GC_PROVED;
    for (size_t c = 0; c < scc.count && verdict != GC_REFUTED; c++) {
        r.members = gc_scc_members(&scc, c);
        r.K = gc_scc_matrix(&scc, c);
        gc_vector_fill(&r.inflow, r.members.n, &gc_zero);
        for (size_t p = 0; c > 0 && p < r.members.n; p++)
            multiply_row(&r.inflow.at[p], B, r.members.at[p], xi);
        enum gc_verdict found = decide_component(&r);
        if (found == GC_PROVED && verdict == GC_PROVED && store_scaled(&r))
            continue;
        verdict = found == GC_REFUTED ? found : GC_UNDECIDED;
        for (size_t p = 0; found != GC_REFUTED && p < r.members.n; p++)
            gc_number_copy(&xi->at[r.members.at[p]], &gc_one); /* it still feeds later components */
    }
    gc_vector_clear(&r.inflow);
    gc_vector_clear(&r.x);
    return verdict;
}

/* With Bu > 0 and B'v > 0, tries xi = u^s / v^(1 - s) for a few s, after all ones. */
static bool pass_rows_and_columns(struct gc_search *search, struct gc_vector *u,
                                  const struct gc_matrix *B)
{
    static const double shares[] = {0.5, 1, 0, 0.25, 0.75};
    GC_SCOPED(gc_matrix) transpose = gc_transposed(B);
    GC_SCOPED(gc_vector) v = {0}, xi = gc_vector_filled(B->rows, &gc_one);
    struct gc_check check = search->limits;
    bool found = gc_check_rows(&check, B, &xi, &gc_rows_and_columns_test);
    bool both = !found && search_rows(search, &v, &transpose, &gc_rows_test) == GC_PROVED;
    for (size_t k = 0; both && !found && k < GC_COUNT(shares); k++) {
        for (size_t i = 0; i < B->rows; i++) {
            double size =
                shares[k] * gc_real_log2(&u->at[i]) - (1 - shares[k]) * gc_real_log2(&v.at[i]);
            struct gc_number entry = gc_number_of_power(size);
            gc_number_round(&xi.at[i], &entry, MIXED_DIGITS, GC_ROUND_NEAREST);
        }
        found = gc_check_rows(&check, B, &xi, &gc_rows_and_columns_test);
    }
    gc_vector_copy(u, &xi);
    return found || gc_fail(&search->why,
                            "the multipliers tried pass the rows or the columns, but not both");
}

enum gc_verdict gc_search_rows(struct gc_search *search, struct gc_proof *out,
                               const struct gc_matrix *B, const struct gc_test *test)
{
    if (gc_has_positive_off_diagonal(B)) /* as only H3's matrix can */
        return GC_REFUTED;
    struct gc_vector *xi = gc_part_numbers(&out->parts, "multiplier");
    enum gc_verdict verdict =
        search_rows(search, xi, B, test == &gc_weak_rows_test ? test : &gc_rows_test);
    if (verdict == GC_PROVED && test == &gc_rows_and_columns_test &&
        !pass_rows_and_columns(search, xi, B))
        verdict = GC_UNDECIDED;
    return verdict;
}
