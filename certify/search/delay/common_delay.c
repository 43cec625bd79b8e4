/*
 * `delay-common`, one strongly connected component at a time. Cheapest first: the balanced Gamma;
 * the diagonal test at a few ratios; the barrier search; the semidefinite program.
 */
#include "certify/search/delay/delay.h"

#include "certify/search/delay/delay_component.h"

#include <math.h>
#include <stdlib.h>

/* The limit on the verifier's work also bounds that in doubles, by these factors. */
#define FLOPS_PER_WORK 5.0 /* for all cyclic reductions of a component */
#define SDP_SHARE 0.025    /* for one iteration of the semidefinite program */

enum {
    LEAST_REDUCTIONS = 8, /* that one Gamma may need */
    MOST_REDUCTIONS = 600,
    SDP_FIRST_ORDER = 12, /* up to here, the semidefinite program is as quick as the barrier */
    DOUBLES = GC_REDUCTION_ARRAYS + 40, /* times n^2: the arrays, Q and the verifier's copies */
};

struct common {
    struct gc_search *search;
    struct gc_certificate *certificate;
    const struct gc_vector *given;
    struct gc_matrix B, K; /* A/L - W0, and |B| + |W1| */
    struct gc_scc scc;
    struct gc_matrix *Q; /* of each component */
    unsigned ratios_tried;
};

static void common_clear(struct common *s)
{
    for (size_t c = 0; s->Q && c < s->scc.count; c++)
        gc_matrix_clear(&s->Q[c]);
    free(s->Q);
    gc_scc_clear(&s->scc);
    gc_matrix_clear(&s->B);
    gc_matrix_clear(&s->K);
}

/* How many cyclic reductions of order n the limits allow; 0, with the reason, if too few. */
static int affordable_reductions(struct gc_search *search, size_t n)
{
    double flops = GC_REDUCTION_FLOPS * pow((double)n, 3),
           bytes = 8.0 * DOUBLES * pow((double)n, 2);
    double count = FLOPS_PER_WORK * gc_work_limit(search) / flops;
    if (search->max_order && n > search->max_order)
        return gc_fail(&search->why, "a component of %zu neurons needs the full search", n);
    if (count < LEAST_REDUCTIONS || bytes > search->effort.bytes)
        return gc_fail(
            &search->why,
            "a full matrix on %zu neurons would take %.0f MB and %.1e units of work; see "
            "--max-memory and --max-work",
            n, bytes / 1e6, LEAST_REDUCTIONS * flops / FLOPS_PER_WORK);
    return (int)fmin(count, MOST_REDUCTIONS);
}

/* What follows when the first Gamma has failed. */
static bool search_further(struct gc_delay_component *c, int reductions)
{
    size_t n = c->members.n;
    bool found = c->given ? gc_delay_counterexample(&c->form)
                          : (n > SDP_FIRST_ORDER && !c->search->only_sdp &&
                             gc_delay_barrier(&c->form, reductions)) ||
                                gc_delay_sdp(&c->form, SDP_SHARE * gc_work_limit(c->search));
    return found || gc_fail(&c->search->why,
                            "a component of %zu neurons is on the boundary of the test, or nearer "
                            "to it than the search can tell within --max-work",
                            n);
}

/* Adds block c to the proof, or replaces the proof by a refutation. */
static enum gc_verdict decide_component(struct common *s, size_t index, struct gc_indices members)
{
    struct gc_proof *proof = &s->certificate->proof;
    int reductions = affordable_reductions(s->search, members.n);
    const struct gc_vector *guess = s->given ? s->given : &s->search->hint;
    GC_SCOPED(gc_vector) start = guess->n > 0 ? gc_subvector(guess, &members) : gc_ones;
    GC_SCOPED(gc_matrix) K = {0}, B = {0}, W1 = {0};
    gc_matrix_select(&K, &s->K, &members, s->scc.place);
    gc_matrix_select(&B, &s->B, &members, s->scc.place);
    gc_matrix_select(&W1, gc_delayed_weights(&s->certificate->network), &members, s->scc.place);
    GC_SCOPED(gc_delay_component) c = {s->search, s->certificate, members, s->given};
    GC_FREED double *ones = gc_reals(members.n, 1);
    gc_delay_component_init(&c, &K, &B, &W1, &start);
    if (reductions == 0)
        return gc_refute_at_worst_ratio(&c, s->certificate, &s->ratios_tried) ? GC_REFUTED
                                                                              : GC_UNDECIDED;
    c.form.reduction = gc_reduction_new(members.n, &c.pool);
    if (!c.form.try_gamma(&c, ones)) {
        if (gc_refute_at_worst_ratio(&c, s->certificate, &s->ratios_tried))
            return GC_REFUTED;
        if (!search_further(&c, reductions))
            return GC_UNDECIDED;
    }
    if (c.witness.d.n > 0) {
        gc_proof_clear(proof);
        gc_proof_lift(proof, &c.witness, NULL, 2 * s->B.rows);
        return GC_REFUTED;
    }
    GC_SCOPED(gc_proof) block = {0};
    gc_proof_add_ordered(&block, GC_ROUNDED, members.n, NULL, &c.gamma, NULL);
    gc_proof_lift(proof, &block, &members, s->B.rows);
    s->Q[index] = c.Q;
    c.Q = (struct gc_matrix){0};
    return GC_PROVED;
}

/* Q is block diagonal, with one block for each of the proof's. */
static void gather_history(struct common *s)
{
    struct gc_proof *proof = &s->certificate->proof;
    struct gc_matrix *Q = gc_part_matrix(&proof->parts, "history");
    size_t n = s->B.rows;
    GC_FREED size_t *block = gc_allocate(n, sizeof *block), *row = gc_allocate(n, sizeof *row);
    for (size_t b = 0; b < proof->block_count; b++) {
        for (size_t p = 0; p < proof->blocks[b].members.n; p++) {
            block[proof->blocks[b].members.at[p]] = b;
            row[proof->blocks[b].members.at[p]] = p;
        }
    }
    for (gc_matrix_init(Q, n); Q->rows < n; gc_matrix_end_row(Q)) {
        const struct gc_matrix *local = &s->Q[block[Q->rows]];
        const uint32_t *member = proof->blocks[block[Q->rows]].members.at;
        for (size_t k = local->start[row[Q->rows]]; k < local->start[row[Q->rows] + 1]; k++)
            gc_matrix_push(Q, member[local->index[k]], &local->value[k]);
    }
}

static bool has_positive_diagonal(const struct gc_matrix *B)
{
    size_t i = 0;
    while (i < B->rows && gc_number_sign(gc_matrix_entry(B, i, i)) > 0)
        i++;
    return i == B->rows;
}

enum gc_verdict gc_search_common_delay(struct gc_search *search, struct gc_certificate *certificate,
                                       const struct gc_vector *given)
{
    GC_SCOPED(common) s = {search, certificate, given};
    GC_SCOPED(gc_matrix) present = {0}, past = {0};
    gc_build_at_ratio(&s.B, &certificate->network, &gc_zero);
    if (!has_positive_diagonal(&s.B)) /* then one of the ratios has no positive diagonal either */
        return gc_refute_at_real_ratio(search, certificate, given) ? GC_REFUTED : GC_UNDECIDED;
    gc_matrix_copy(&present, &s.B);
    gc_matrix_copy(&past, gc_delayed_weights(&certificate->network));
    gc_matrix_abs(&present);
    gc_matrix_abs(&past);
    gc_matrix_sum(&s.K, &present, 1, &past);
    s.scc = gc_scc_of(&s.K);
    s.Q = gc_allocate(s.scc.count, sizeof *s.Q);
    /* A given Gamma is judged on the whole network. */
    GC_SCOPED(gc_indices) all = gc_first_indices(given ? s.B.rows : 0);
    enum gc_verdict verdict = GC_PROVED;
    for (size_t c = 0; c < (given ? 1 : s.scc.count) && verdict != GC_REFUTED; c++) {
        enum gc_verdict found =
            gc_effort_expired(&search->effort)
                ? GC_UNDECIDED
                : decide_component(&s, c, given ? all : gc_scc_members(&s.scc, c));
        verdict = found == GC_PROVED ? verdict : found;
    }
    if (verdict == GC_PROVED)
        gather_history(&s);
    if (verdict == GC_UNDECIDED)
        gc_proof_clear(&certificate->proof);
    search->margin = 0;
    return verdict;
}
