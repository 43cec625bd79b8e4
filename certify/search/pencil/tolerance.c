/*
 * Every matrix within the bounds E. For Gamma and a spread s > 0, the reserve
 * d_i = sum over j of (gamma_i e_ij + gamma_j e_ji) s_j / (2 gamma_i s_i) makes D - E dominant,
 * and what remains is the usual test of B - D, or in discrete time B - DK.
 * If none is found, vertices of the box are tried.
 */
#include "certify/search/pencil/pencil.h"

#include "certify/search/given/given.h"
#include "certify/search/pencil/interval_matrix.h"
#include "formats/real.h"
#include "solvers/linalg/comparison.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    ASCENT_ORDER = 60,   /* above this, the low-rank search is tried before the pencil, */
    ASCENT_STEPS = 1500, /* for so many steps */
    PLAIN_ORDER = 200,   /* above this, plain searches on B - D are too, */
    PLAIN_ROUNDS = 4,    /* and so many of them */
    INVERSE_STEPS = 4,   /* of the inverse iteration that estimates a margin */
    EARLY_ITERATES = 5,  /* after these, X shows the direction in which the test is tightest */
};

#define RESERVE_EXCESS 1.1 /* allows for the reserve's change with Gamma */

static struct gc_vector find_reserve(const struct gc_interval_component *interval,
                                     const struct gc_vector *gamma, const struct gc_vector *s,
                                     int digits)
{
    const struct gc_matrix *E = &interval->E;
    struct gc_check unlimited = {.max_work = UINT64_MAX};
    GC_SCOPED(gc_number) term = {0}, scratch = {0};
    struct gc_vector d = gc_vector_filled(E->rows, &gc_zero);
    for (size_t i = 0; i < E->rows; i++) {
        for (size_t k = E->start[i]; k < E->start[i + 1]; k++) {
            gc_number_multiply(&term, &gamma->at[i], &E->value[k]);
            gc_add_product(&unlimited, &d.at[i], &term, &s->at[E->index[k]], &scratch);
            gc_add_product(&unlimited, &d.at[E->index[k]], &term, &s->at[i], &scratch);
        }
    }
    gc_reserve_for_load(&d, &interval->B, &interval->K, gamma, s, digits);
    return d;
}

/* Rounds a pair whose floating-point margin is about `margin`. */
static bool accept(struct gc_interval_component *interval, const double *g, const double *s,
                   double margin)
{
    static const int guard_digits[] = {2, 5, 8}; /* beyond those that the margin needs */
    struct gc_scaled_component *component = &interval->component;
    GC_SCOPED(gc_vector) exact_gamma = gc_exact_gamma(component, g);
    GC_SCOPED(gc_vector) exact_s = gc_scale_to_exact(s, &component->column, NULL);
    bool usable = margin > 0 && gc_vector_first_nonpositive(&exact_gamma) == component->n &&
                  gc_vector_first_nonpositive(&exact_s) == component->n;
    for (size_t k = 0; usable && k < GC_COUNT(guard_digits); k++) {
        int digits = (int)fmin(guard_digits[k] - log10(fmin(margin, 1)), DBL_DECIMAL_DIG);
        GC_SCOPED(gc_vector) gamma = gc_vector_rounded(&exact_gamma, digits);
        GC_SCOPED(gc_vector) spread = gc_vector_rounded(&exact_s, digits);
        GC_SCOPED(gc_vector) d = find_reserve(interval, &gamma, &spread, digits);
        GC_SCOPED(gc_matrix) reduced = gc_less_reserve(&interval->B, &interval->K, &d);
        if (gc_gamma_passes(interval->search, interval->out, &reduced, &gamma, &gc_diagonal_test)) {
            gc_vector_copy(gc_part_numbers(&interval->out->parts, "reserve"), &d);
            gc_vector_copy(gc_part_numbers(&interval->out->parts, "spread"), &spread);
            return true;
        }
    }
    return false;
}

/* The caller frees it. */
static double *estimate_reserve(const struct gc_interval_form *form, const double *g,
                                const double *s)
{
    const struct gc_sparse *F = form->F;
    double *d = gc_reals(F->n, 0);
    for (size_t i = 0; i < F->n; i++) {
        for (size_t k = F->start[i]; k < F->start[i + 1]; k++) {
            size_t j = F->index[k];
            d[i] += F->value[k] * s[j] / (2 * s[i]);
            d[j] += g[i] * F->value[k] * s[i] / (2 * g[j] * s[j]);
        }
    }
    for (size_t p = 0, q = form->pairs; p < form->pairs; p++, q++)
        d[q] += pow(form->alpha[p], 2) * d[p] * g[p] / g[q];
    return d;
}

/* Tests sym(GA) - GD for the reserve of g and s, in floating point first. */
static bool try_pair(void *data, const double *g, const double *s)
{
    struct gc_interval_component *interval = data;
    const struct gc_interval_form *form = &interval->form;
    const struct gc_sparse *A = form->A;
    struct gc_cholesky *c = gc_scaled_cholesky(&interval->component);
    if (!c)
        return false;
    GC_FREED double *value = gc_reals(A->start[A->n], 0), *d = estimate_reserve(form, g, s);
    for (size_t i = 0; i < A->n; i++) {
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++)
            value[k] = A->value[k] - (A->index[k] == i ? d[i] : 0);
    }
    for (size_t p = 0; p < form->pairs; p++)
        value[gc_sparse_find(A, p, form->pairs + p)] += 2 * form->alpha[p] * d[p];
    return gc_cholesky_factor(c, &(struct gc_sparse){A->n, A->start, A->index, value}, g, 0) &&
           accept(interval, g, s, gc_cholesky_least(c, NULL, INVERSE_STEPS));
}

/* A g for B less a little more than the reserve of g and s; or NULL. */
static double *search_with_reserve(struct gc_interval_component *interval, const double *g,
                                   const double *s)
{
    const struct gc_scaled_component *component = &interval->component;
    GC_FREED double *d = estimate_reserve(&interval->form, g, s);
    GC_SCOPED(gc_vector) reserve = gc_vector_filled(component->n, &gc_zero), gamma = {0};
    /* d is in units of the worst case's diagonal; the cap only keeps it finite. */
    for (size_t i = 0; i < component->n; i++) {
        struct gc_number share = gc_number_of_double(fmin(RESERVE_EXCESS * d[i], 2));
        gc_number_multiply(&reserve.at[i], &share, gc_matrix_entry(component->B, i, i));
    }
    bool found =
        gc_gamma_for_reserve(interval->search, &gamma, &interval->B, &interval->K, &reserve);
    return found ? gc_real_gamma(component, &gamma) : NULL;
}

/* From g and s of all ones. The reserve depends on g, so it may take a few rounds. */
static bool alternate(struct gc_interval_component *interval)
{
    size_t n = interval->component.n;
    GC_FREED double *g = gc_reals(n, 1), *s = gc_reals(n, 1);
    for (int round = 0; round < PLAIN_ROUNDS; round++) {
        GC_FREED double *next = search_with_reserve(interval, g, s);
        if (!next)
            return false;
        for (size_t i = 0; i < n; i++) {
            g[i] = next[i];
            s[i] = 1 / sqrt(g[i]);
        }
        if (try_pair(interval, g, s))
            return true;
    }
    return false;
}

/* Delta - sym(GF) > 0 has no positive entry off its diagonal, so one solve gives its spread. */
static bool watch(void *data, const struct gc_iterate *iterate)
{
    struct gc_interval_component *interval = data;
    const double *g = iterate->Y[GC_GAMMA_UNKNOWN], *X = iterate->X[0];
    size_t n = interval->component.n, heaviest = 0;
    for (size_t i = 0; i < n; i++)
        heaviest = X[i * (n + 1)] > X[heaviest * (n + 1)] ? i : heaviest;
    for (size_t k = 0; k < n * GC_DIRECTION_RANK; k++)
        interval->direction[k] = X[heaviest * n + k / GC_DIRECTION_RANK];
    gc_interval_errors(interval->direction, &interval->form, GC_DIRECTION_RANK);
    if (iterate->t <= 0)
        return iterate->number > EARLY_ITERATES && gc_interval_is_hopeless(interval, iterate);
    GC_FREED double *s = gc_reals(n, 0),
                    *budget = gc_interval_budget(interval, iterate->Y[GC_DELTA_UNKNOWN]);
    return gc_spread_solve(s, &interval->F, g, budget) && try_pair(interval, g, s);
}

/* The balanced Gamma, and the Gamma that makes the worst case dominant. */
static bool prove_directly(struct gc_interval_component *interval)
{
    const struct gc_sparse *worst = &interval->component.A;
    size_t n = worst->n;
    GC_FREED double *g = gc_reals(n, 1), *s = gc_reals(n, 1), *ones = gc_reals(n, 1);
    if (n <= PLAIN_ORDER && try_pair(interval, ones, ones))
        return true;
    if (interval->form.pairs == 0 &&
        gc_dominant_multiplier(g, s, worst, &interval->search->effort) == GC_M_MATRIX_YES &&
        accept(interval, g, s, gc_dominance_slack(worst, g, s)))
        return true;
    return n > PLAIN_ORDER && try_pair(interval, ones, ones);
}

/* All that is cheaper than the semidefinite program. */
static enum gc_interval_answer search_cheaply(struct gc_interval_component *interval)
{
    size_t n = interval->component.n;
    struct gc_interval_ascent ascent = {&interval->form, try_pair, interval,
                                        &interval->search->effort, interval->direction};
    if (prove_directly(interval))
        return GC_INTERVAL_PASSED;
    /* The worst case is then within the bounds, and it has failed. */
    if (interval->form.pairs == 0 && !gc_has_positive_off_diagonal(&interval->B))
        return GC_INTERVAL_HOPELESS;
    enum gc_interval_answer answer = n > ASCENT_ORDER && gc_scaled_cholesky(&interval->component)
                                         ? gc_ascend_interval(&ascent, ASCENT_STEPS)
                                         : GC_INTERVAL_OPEN;
    bool passed = answer == GC_INTERVAL_OPEN && n > PLAIN_ORDER && alternate(interval);
    return passed ? GC_INTERVAL_PASSED : answer;
}

static bool prove_interval(struct gc_interval_component *interval)
{
    enum gc_interval_answer answer =
        interval->search->only_sdp ? GC_INTERVAL_OPEN : search_cheaply(interval);
    if (answer != GC_INTERVAL_OPEN)
        return answer == GC_INTERVAL_PASSED;
    return gc_interval_solve(interval, watch, interval) && interval->out->block_count > 0;
}

/* Appends the block of component c to `out`, and fills in its reserve, spread and direction. */
static bool prove_component(struct gc_search *search, struct gc_proof *out,
                            struct gc_interval_matrix *whole, size_t c, double *direction)
{
    struct gc_indices members = gc_scc_members(&whole->scc, c);
    GC_SCOPED(gc_proof) local = {0};
    GC_SCOPED(gc_interval_component) interval = {search, &local};
    gc_interval_init(&interval, whole, c);
    bool proved = prove_interval(&interval);
    size_t row = GC_DIRECTION_RANK;
    gc_proof_lift(out, &local, &members, whole->B->rows);
    for (size_t p = 0; p < members.n; p++)
        memcpy(direction + members.at[p] * row, interval.direction + p * row,
               row * sizeof *direction);
    for (size_t k = 0; proved && k < local.parts.n; k++) {
        struct gc_vector *list = gc_part_numbers(&out->parts, local.parts.at[k].keyword);
        for (size_t p = 0; p < members.n; p++)
            gc_number_copy(&list->at[members.at[p]], &local.parts.at[k].numbers.at[p]);
    }
    return proved;
}

/*
 * In discrete time, the reserve of row i < n also takes from row n + i. Where row i is a block
 * alone, both have gamma = 1, and half of the reserve of row n + i is a safe limit.
 */
static void limit_spill(struct gc_proof *proof, size_t n)
{
    struct gc_number *reserve = gc_part_numbers(&proof->parts, "reserve")->at;
    GC_SCOPED(gc_number) half = {0};
    for (size_t b = 0; b < proof->block_count; b++) {
        size_t i = proof->blocks[b].members.at[0];
        if (proof->blocks[b].members.n > 1 || i >= n)
            continue;
        gc_number_copy(&half, &reserve[n + i]);
        gc_number_shift(&half, -1, 0);
        if (gc_number_compare(&half, &reserve[i]) < 0)
            gc_number_copy(&reserve[i], &half);
    }
}

static bool prove_all(struct gc_search *search, struct gc_proof *out, const struct gc_matrix *B,
                      const struct gc_matrix *E, const struct gc_matrix *K, double *direction)
{
    GC_SCOPED(gc_interval_matrix) whole = {0};
    bool proved = gc_interval_matrix_init(&whole, B, E, K);
    gc_vector_fill(gc_part_numbers(&out->parts, "reserve"), B->rows, &gc_one);
    gc_vector_fill(gc_part_numbers(&out->parts, "spread"), B->rows, &gc_one);
    for (size_t c = 0; proved && c < whole.scc.count; c++)
        proved = prove_component(search, out, &whole, c, direction);
    if (proved && K->rows > 0)
        limit_spill(out, K->rows / 2);
    return proved;
}

enum gc_verdict gc_search_tolerance(struct gc_search *search, struct gc_proof *out,
                                    const struct gc_certificate *certificate,
                                    const struct gc_matrix *B)
{
    struct gc_check check = search->limits;
    GC_SCOPED(gc_matrix) E = {0}, K = {0};
    enum gc_verdict verdict = gc_search_uniform_tolerance(search, out, certificate, B);
    if (verdict != GC_UNDECIDED)
        return verdict;
    if (!gc_reserve_terms(&check, &E, &K, certificate)) {
        gc_fail(&search->why, "%s; --keep-zeros keeps the bounds sparse", check.why.text);
        return GC_UNDECIDED;
    }
    GC_FREED double *direction = gc_reals(B->rows * GC_DIRECTION_RANK, 1);
    verdict = GC_PROVED;
    if (!prove_all(search, out, B, &E, &K, direction)) {
        gc_proof_clear(out);
        verdict =
            gc_refute_at_vertex(search, out, certificate, B, direction) ? GC_REFUTED : GC_UNDECIDED;
        gc_fail(&search->why,
                "the test for this tolerance, which is only sufficient, was not passed; "
                "but no matrix within the tolerance was refuted");
    }
    search->margin = 0;
    return verdict;
}
