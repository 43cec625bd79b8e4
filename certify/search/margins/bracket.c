/* Where the probes of a margin begin: at an estimate, if there is one. The ends are verified. */
#include "certify/search/margins/bisection.h"

#include "certify/search/given/given.h"
#include "certify/search/pencil/pencil.h"
#include "certify/search/prove.h"
#include "formats/real.h"

#include <math.h>

static const struct gc_window BELOW_ESTIMATE = {-0.35, -0.15}, ACROSS_ESTIMATE = {0.85, 0.98};
static const struct gc_window WIDER = {0.8, 0.98}, INTO_GAP = {0.4, 0.48};

#define ESTIMATE_SHARE 0.4    /* of the precision, that the estimate of a gain or rate gets, */
#define TOLERANCE_SHARE 0.1   /* and that of a tolerance */
#define COARSE_TOLERANCE 1e-4 /* to this precision, bisection needs no semidefinite program */
#define FIRST_PRECISION 0.01  /* of an early bracket, under a time limit or a progress line */

enum {
    SPARSE = 20,         /* a network is sparse with one weight in so many */
    EARLY_ORDER = 500,   /* from here, an early bracket is worth its time */
    DIRECT_ORDER = 2000, /* and from here, even that may come too late for a time limit */
    LAST_STEP = 2,       /* the time of a step that cannot be stopped, over that of verifying */
};

static void verify_end(struct gc_search *search, struct gc_end *end, enum gc_verdict proposed)
{
    if (!end->found || end->verified)
        return;
    if (proposed == GC_PROVED && gc_rate(&end->certificate.claim)->n > 0) {
        GC_SCOPED(gc_matrix) B = {0};
        gc_build(&B, &end->certificate);
        gc_add_constant(search, &end->certificate, &B);
    }
    end->verified = gc_submit(search, &end->certificate, proposed) == proposed;
    if (!end->verified)
        gc_end_clear(end);
}

/*
 * Verifies the ends while there is time. The deadline then moves forward, to leave room for a last
 * step that cannot be stopped.
 */
static void secure_ends(struct gc_bisection *b)
{
    double begun = gc_clock();
    verify_end(b->search, &b->bracket->lower, GC_PROVED);
    verify_end(b->search, &b->bracket->upper, GC_REFUTED);
    b->search->effort.deadline -= LAST_STEP * (gc_clock() - begun);
}

static bool prove_every_gain(struct gc_bisection *b)
{
    struct gc_end end;
    const struct gc_claim *claim = &b->original.claim;
    if (b->quantity != GC_OF_GAIN || gc_rate(claim)->n > 0 ||
        gc_tolerance(&claim->parts) != GC_RIGID)
        return false;
    gc_end_init(&end, &b->original, b->quantity, &gc_one);
    gc_part_add(&end.certificate.claim.parts, "every-gain");
    b->bracket->unbounded = gc_propose(b->search, &end.certificate) == GC_PROVED;
    gc_end_clear(b->bracket->unbounded ? &b->bracket->lower : &end);
    if (b->bracket->unbounded)
        b->bracket->lower = end;
    return b->bracket->unbounded;
}

/* Probes just below and above the estimate of the largest tolerance, and beyond if it is off. */
static void widen_tolerance(struct gc_bisection *b)
{
    double goal = b->goal;
    struct gc_end *lower = &b->bracket->lower;
    double bits = log2(
        gc_max_tolerance(b->search, &lower->certificate, TOLERANCE_SHARE * b->precision.width));
    if (!(bits > goal && bits < gc_bits_between(&lower->value, &b->stop) + goal))
        return;
    struct gc_window just_below = {bits - 0.2 * goal, bits - 0.1 * goal};
    bool proved = gc_probe_in(b, &lower->value, just_below, 1) == GC_PROVED;
    for (double stride = goal / 2; proved && stride < gc_bits_between(&lower->value, &b->stop);
         stride *= 8)
        proved = gc_probe_in(b, &lower->value, WIDER, stride) == GC_PROVED;
}

/*
 * On a large sparse network, each semidefinite program for a tolerance takes minutes. So if the
 * direct stages prove the claim without a tolerance, the first bisection gets only those too.
 */
static bool holds_cheaply(struct gc_bisection *b)
{
    const struct gc_matrix *W = &b->original.network.W;
    if (b->quantity != GC_OF_TOLERANCE || b->search->only_sdp ||
        gc_certificate_order(&b->original) <= GC_QUICK_ORDER ||
        W->nonzeros > W->rows * W->rows / SPARSE)
        return false;
    b->search->max_order = GC_QUICK_ORDER;
    if (gc_probe(b, &gc_zero) == GC_PROVED)
        return true;
    b->search->max_order = 0;
    return false;
}

/* Bisects with the direct stages. Their failures prove nothing, so the full search then goes on. */
static void bisect_cheaply_first(struct gc_bisection *b)
{
    const struct gc_end *upper = &b->bracket->upper;
    gc_bisect(b);
    b->search->max_order = 0;
    if (!gc_is_enclosed(b) || (upper->found && gc_number_compare(&upper->value, &b->stop) == 0))
        return;
    if (b->search->effort.deadline > 0)
        secure_ends(b);
    gc_number_copy(&b->stop, &gc_zero);
    gc_number_copy(&b->doubt, &gc_zero);
    gc_enclose(b, gc_precision_bits(b->precision.open));
    gc_refute_beyond(b);
}

/* With a good estimate, a probe a quarter of the width below it and one above are all. */
static bool probe_estimate(struct gc_bisection *b)
{
    struct gc_estimate *e = &b->estimate;
    gc_proof_clear(&e->witness);
    *e = gc_estimate_critical(b->search, &b->original, b->quantity,
                              ESTIMATE_SHARE * b->precision.width);
    b->bracket->estimate = e->critical;
    bool gap = e->provable < e->critical * exp2(-b->goal); /* in which no probe can be decided */
    if (!(e->provable > 0 && isfinite(e->provable)))
        return false;
    struct gc_number centre = gc_number_of_double(e->provable);
    if (gc_effort_expired(&b->search->effort))
        return true;
    if (gc_probe_in(b, &centre, BELOW_ESTIMATE, b->goal) == GC_PROVED && !gc_is_at_cap(b))
        gc_probe_in(b, &b->bracket->lower.value, gap ? INTO_GAP : ACROSS_ESTIMATE, b->goal);
    if (gap && isfinite(e->critical)) {
        double start = isfinite(e->refuted) ? e->refuted * exp2(-b->goal / 8) : e->critical;
        gc_number_clear(&b->doubt);
        b->doubt = gc_number_of_double(start);
    }
    return true;
}

/* Without an estimate. False if there is no lower end to look for. */
static bool probe_blindly(struct gc_bisection *b)
{
    bool cheaply = holds_cheaply(b);
    /* A rate or tolerance has a lower end only if the claim holds without it. */
    if (b->quantity != GC_OF_GAIN && !cheaply && gc_probe(b, &gc_zero) != GC_PROVED)
        return false;
    gc_end_clear(&b->bracket->lower);
    gc_probe(b, b->quantity == GC_OF_RATE ? &b->cap : &gc_one);
    gc_enclose(b, 2);
    if (cheaply)
        bisect_cheaply_first(b);
    if (b->quantity == GC_OF_TOLERANCE && gc_is_enclosed(b) &&
        (b->original.network.W.rows <= GC_FINE_ORDER || b->precision.open < COARSE_TOLERANCE))
        widen_tolerance(b);
    return true;
}

static void find_ends(struct gc_bisection *b, bool begun)
{
    bool estimated = probe_estimate(b);
    /* A margin of exactly 0, as of a skew matrix, may be estimated as a large gain. */
    if (!b->bracket->upper.found && !gc_effort_expired(&b->search->effort) && prove_every_gain(b))
        return;
    if (!estimated && !begun && !probe_blindly(b))
        return;
    if (estimated || begun)
        gc_enclose(b, b->goal * 4);
    GC_SCOPED(gc_number) settled = {0};
    for (;;) {
        gc_bisect(b);
        gc_number_copy(&settled, &b->bracket->lower.value);
        gc_refute_beyond(b);
        if (gc_number_compare(&settled, &b->bracket->lower.value) == 0)
            return;
        gc_enclose(b, b->goal * 4); /* the search for a refutation has met a proof */
    }
}

/* Some gain that the direct stages prove. Their failures say nothing about the full search. */
static void find_direct_end(struct gc_bisection *b)
{
    size_t max_order = b->search->max_order;
    b->search->max_order = GC_QUICK_ORDER;
    if (gc_probe(b, &gc_one) != GC_PROVED)
        gc_enclose(b, 1);
    b->search->max_order = max_order;
    gc_number_copy(&b->stop, &b->bracket->upper.value);
    gc_number_copy(&b->doubt, &gc_zero);
    secure_ends(b);
}

/* A fine estimate gives no bracket until it is finished, so coarser ones may come first. */
static bool find_early_ends(struct gc_bisection *b, struct gc_resolution precision)
{
    size_t n = b->original.network.W.rows;
    bool limited = b->search->effort.deadline > 0;
    if (n < EARLY_ORDER || (!limited && !b->search->effort.progress))
        return false;
    gc_bisection_set_precision(b, (struct gc_resolution){FIRST_PRECISION, FIRST_PRECISION});
    if (limited && n >= DIRECT_ORDER && b->quantity == GC_OF_GAIN)
        find_direct_end(b);
    if (precision.width <= FIRST_PRECISION / 2 && probe_estimate(b)) {
        gc_refute_beyond(b);
        if (limited)
            secure_ends(b);
    }
    return b->bracket->lower.found;
}

enum gc_verdict gc_find_bracket(struct gc_search *search, struct gc_bracket *out,
                                const struct gc_certificate *original, enum gc_quantity quantity,
                                struct gc_resolution precision)
{
    GC_SCOPED(gc_bisection) b;
    gc_bisection_init(&b, search, out, original, quantity);
    if (quantity == GC_OF_RATE)
        gc_rate_cap(&b.cap, &original->network);
    if (original->claim.condition->decide)
        gc_widen_slopes(&b);
    search->unexplained = true;
    bool begun = find_early_ends(&b, precision);
    gc_bisection_set_precision(&b, precision);
    if (!gc_effort_expired(&search->effort))
        find_ends(&b, begun);
    bool expired = gc_effort_expired(&search->effort);
    verify_end(search, &out->lower, GC_PROVED);
    verify_end(search, &out->upper, GC_REFUTED);
    out->at_cap = gc_is_at_cap(&b);
    out->unbounded = out->unbounded && out->lower.found;
    if (out->upper.found && gc_number_sign(&out->upper.value) == 0)
        return GC_REFUTED;
    if (expired)
        gc_fail(&search->why, "the time limit was reached");
    return out->lower.found && !expired ? GC_PROVED : GC_UNDECIDED;
}
