/*
 * Each claim here holds up to a critical value and no further. Probes at short decimals close in on
 * it, starting from an estimate where there is one, and the two last ones are verified.
 */
#include "certify/search/margins/margins.h"

#include "certify/search/given/given.h"
#include "certify/search/pencil/pencil.h"
#include "certify/search/prove.h"
#include "formats/real.h"

#include <math.h>

/* Distances between values are in bits: log2 of their ratio. */
#define MAX_STRIDE 4096      /* in looking for the two ends */
#define MAX_STABLE_STRIDE 32 /* the same, where full matrices make each probe costly */
#define MAX_BEYOND 16        /* in looking for a refutation past an undecided value */
#define TOLERANCE_GAP 1e-3   /* the first such stride for a tolerance, whose test has a gap */

/* Each probe is at the shortest decimal in a window: these shares of a stride from a known value.
 */
struct window {
    double from, to;
};
static const struct window STRIDE_UP = {0.75, 1}, STRIDE_DOWN = {-1, -0.75}, MIDDLE = {0.45, 0.55};
static const struct window BELOW_ESTIMATE = {-0.35, -0.15}, ACROSS_ESTIMATE = {0.85, 0.98};
static const struct window BEYOND = {0.5, 1}, WIDER = {0.8, 0.98};

#define ESTIMATE_SHARE 0.4  /* of the precision, that the estimate of a gain or rate gets, */
#define TOLERANCE_SHARE 0.1 /* and that of a tolerance */
#define WIDTH_SHARE 0.99    /* of the precision, that the bracket may take */

enum {
    PATIENCE = 6,    /* undecided probes, before the search stops */
    MAX_DIGITS = 20, /* of a probe */
    SPARSE = 20,     /* a network is sparse with one weight in so many */
};

struct bisection {
    struct gc_search *search;
    struct gc_bracket *bracket;
    const struct gc_certificate *original;
    enum gc_quantity quantity;
    double precision, goal;     /* the relative width, and a little less in bits */
    struct gc_number stop, cap; /* the least value not proved, and the largest allowed; or 0 */
    int undecided;
    struct gc_proof witness; /* from the estimate */
    unsigned tags;           /* if not 0, any test that concludes these may prove a probe */
};

static enum gc_parameter scaled_parameter(const struct gc_network *network)
{
    return network->activation == GC_DECLARED ? GC_ALPHA : GC_GAIN;
}

void gc_end_clear(struct gc_end *end)
{
    struct gc_certificate *certificate = &end->certificate;
    gc_vector_clear(&certificate->network.parameter[scaled_parameter(&certificate->network)]);
    gc_claim_clear(&certificate->claim);
    gc_proof_clear(&certificate->proof);
    gc_number_clear(&end->value);
    *end = (struct gc_end){0};
}

void gc_bracket_clear(struct gc_bracket *bracket)
{
    gc_end_clear(&bracket->lower);
    gc_end_clear(&bracket->upper);
}

void gc_end_init(struct gc_end *end, const struct gc_certificate *given, enum gc_quantity quantity,
                 const struct gc_number *value)
{
    const struct gc_network *network = &given->network;
    const struct gc_claim *original = &given->claim;
    *end = (struct gc_end){true, .certificate = {*network, {original->condition}}};
    gc_number_copy(&end->value, value);
    struct gc_vector factor = {1, &end->value};
    enum gc_parameter p = scaled_parameter(network);
    struct gc_claim *claim = &end->certificate.claim;

    end->certificate.network.parameter[p] = gc_ones;
    gc_vector_combine(&end->certificate.network.parameter[p], &network->parameter[p],
                      p == GC_ALPHA ? gc_number_divide : gc_number_multiply,
                      quantity == GC_OF_GAIN ? &factor : &gc_ones);
    gc_parts_copy(&claim->parts, &original->parts);
    gc_part_remove(&claim->parts, "constant");
    if (quantity == GC_OF_GAIN)
        return;
    const char *keyword = quantity == GC_OF_RATE ? "rate" : "tolerance";
    struct gc_part *part = gc_part_add(&claim->parts, keyword);
    if (gc_number_sign(value) == 0)
        gc_part_remove(&claim->parts, keyword);
    else if (part->matrix.rows)
        gc_matrix_scale(&part->matrix, &factor, NULL);
    else
        gc_vector_copy(&part->numbers, &factor);
}

/* The estimate's witness gets one try, at the first value above a proved one. */
static bool witness_refutes(struct bisection *b, struct gc_end *end)
{
    if (b->witness.d.n == 0 || !b->bracket->lower.found)
        return false;
    end->certificate.proof = b->witness;
    b->witness = (struct gc_proof){0};
    return end->verified = gc_submit(b->search, &end->certificate, GC_REFUTED) == GC_REFUTED;
}

static enum gc_verdict probe(struct bisection *b, const struct gc_number *value)
{
    struct gc_end end;
    gc_end_init(&end, b->original, b->quantity, value);
    gc_effort_report(&b->search->effort, "trying %s", gc_number_brief(value).text);
    enum gc_verdict verdict = b->tags ? gc_prove_stable(b->search, &end.certificate, b->tags)
                              : witness_refutes(b, &end) ? GC_REFUTED
                                                         : gc_propose(b->search, &end.certificate);
    if (verdict != GC_PROVED &&
        (gc_number_sign(&b->stop) == 0 || gc_number_compare(value, &b->stop) < 0))
        gc_number_copy(&b->stop, value);
    if (verdict == GC_PROVED && b->quantity != GC_OF_TOLERANCE && !b->tags)
        gc_proof_gamma(&b->search->hint, &end.certificate.proof,
                       gc_certificate_order(&end.certificate));
    if (verdict == GC_PROVED || verdict == GC_REFUTED) {
        struct gc_end *kept = verdict == GC_PROVED ? &b->bracket->lower : &b->bracket->upper;
        gc_end_clear(kept);
        *kept = end;
    } else {
        b->undecided++;
        gc_end_clear(&end);
    }
    return verdict;
}

void gc_short_multiple(struct gc_number *out, const struct gc_number *x, double from, double to)
{
    GC_SCOPED(gc_number) least = gc_number_of_power(from), most = gc_number_of_power(to);
    gc_number_multiply(&least, &least, x);
    gc_number_multiply(&most, &most, x);
    for (int digits = 1; digits == 1 || gc_number_compare(out, &least) < 0; digits++) {
        gc_number_round(out, &most, digits, GC_ROUND_DOWN);
        if (digits > MAX_DIGITS)
            break;
    }
}

/* Probes in a window of the stride from x, or at the cap if that is smaller. */
static enum gc_verdict probe_in(struct bisection *b, const struct gc_number *x,
                                struct window window, double stride)
{
    GC_SCOPED(gc_number) value = {0};
    gc_short_multiple(&value, x, window.from * stride, window.to * stride);
    bool capped = gc_number_sign(&b->cap) > 0 && gc_number_compare(&value, &b->cap) > 0;
    return probe(b, capped ? &b->cap : &value);
}

/* log2(b / a), accurate also where they are close. */
static double distance(const struct gc_number *a, const struct gc_number *b)
{
    GC_SCOPED(gc_number) excess = {0};
    gc_number_difference(&excess, b, a);
    gc_number_divide(&excess, &excess, a);
    double small = gc_number_to_double(&excess, 0);
    return fabs(small) < 0.5 ? log1p(small) / M_LN2 : gc_real_log2(b) - gc_real_log2(a);
}

static bool may_go_on(const struct bisection *b)
{
    return !gc_effort_expired(&b->search->effort) &&
           (b->quantity == GC_OF_TOLERANCE || b->tags || b->undecided < PATIENCE);
}

static bool at_cap(const struct bisection *b)
{
    return b->bracket->lower.found && gc_number_compare(&b->bracket->lower.value, &b->cap) == 0;
}

static bool is_enclosed(const struct bisection *b)
{
    return b->bracket->lower.found && gc_number_sign(&b->stop) != 0;
}

/* Strides, of growing length in bits, until one value is proved and a larger one is not. */
static void enclose(struct bisection *b, double stride)
{
    const struct gc_end *lower = &b->bracket->lower;
    while (stride <= (b->tags ? MAX_STABLE_STRIDE : MAX_STRIDE) && may_go_on(b) && !at_cap(b) &&
           !is_enclosed(b)) {
        if (lower->found)
            probe_in(b, &lower->value, STRIDE_UP, stride);
        else
            probe_in(b, &b->stop, STRIDE_DOWN, stride);
        stride *= stride < 1 ? 8 : 2;
    }
}

static void bisect(struct bisection *b)
{
    const struct gc_end *lower = &b->bracket->lower, *upper = &b->bracket->upper;
    while (is_enclosed(b) && may_go_on(b)) {
        double width = distance(&lower->value, &b->stop);
        bool closed = upper->found && gc_number_compare(&upper->value, &b->stop) == 0;
        if (width <= (closed ? b->goal : b->goal / 2))
            break;
        probe_in(b, &lower->value, MIDDLE, width);
    }
}

/* Where the value next above the lower end is undecided, looks further for a refutation. */
static void refute_beyond(struct bisection *b)
{
    const struct gc_end *upper = &b->bracket->upper;
    double stride = b->quantity == GC_OF_TOLERANCE ? TOLERANCE_GAP : b->goal / 2;
    for (; is_enclosed(b) && stride < MAX_BEYOND && !gc_effort_expired(&b->search->effort);
         stride *= stride < 0.02 ? 30 : 2) {
        if (upper->found && distance(&b->stop, &upper->value) <= stride)
            break;
        probe_in(b, &b->stop, BEYOND, stride);
    }
}

static bool prove_every_gain(struct bisection *b)
{
    struct gc_end end;
    const struct gc_claim *claim = &b->original->claim;
    if (b->quantity != GC_OF_GAIN || gc_rate(claim)->n > 0 ||
        gc_tolerance(&claim->parts) != GC_RIGID)
        return false;
    gc_end_init(&end, b->original, b->quantity, &gc_one);
    gc_part_add(&end.certificate.claim.parts, "every-gain");
    b->bracket->unbounded = gc_propose(b->search, &end.certificate) == GC_PROVED;
    gc_end_clear(b->bracket->unbounded ? &b->bracket->lower : &end);
    if (b->bracket->unbounded)
        b->bracket->lower = end;
    return b->bracket->unbounded;
}

/* Probes just below and above the estimate of the largest tolerance, and beyond if it is off. */
static void widen_tolerance(struct bisection *b)
{
    double goal = b->goal;
    struct gc_end *lower = &b->bracket->lower;
    double bits =
        log2(gc_max_tolerance(b->search, &lower->certificate, TOLERANCE_SHARE * b->precision));
    if (!(bits > goal && bits < distance(&lower->value, &b->stop) + goal))
        return;
    struct window just_below = {bits - 0.2 * goal, bits - 0.1 * goal};
    bool proved = probe_in(b, &lower->value, just_below, 1) == GC_PROVED;
    for (double stride = goal / 2; proved && stride < distance(&lower->value, &b->stop);
         stride *= 8)
        proved = probe_in(b, &lower->value, WIDER, stride) == GC_PROVED;
}

/*
 * On a large sparse network, semidefinite programs for a tolerance would take minutes. So if the
 * claim without a tolerance is proved by the direct stages, later probes get only those too.
 */
static bool holds_cheaply(struct bisection *b)
{
    const struct gc_matrix *W = &b->original->network.W;
    if (b->quantity != GC_OF_TOLERANCE || b->search->only_sdp ||
        W->nonzeros > W->rows * W->rows / SPARSE)
        return false;
    b->search->max_order = GC_QUICK_ORDER;
    if (probe(b, &gc_zero) == GC_PROVED)
        return true;
    b->search->max_order = 0;
    return false;
}

static void find_ends(struct bisection *b)
{
    double estimate = gc_estimate_critical(b->search, &b->witness, b->original, b->quantity,
                                           ESTIMATE_SHARE * b->precision);
    double goal = b->goal;
    if (estimate > 0 && isfinite(estimate)) {
        /* With a good estimate, a probe a quarter of the width below it and one above are all. */
        struct gc_number centre = gc_number_of_double(estimate);
        probe_in(b, &centre, BELOW_ESTIMATE, goal);
        if (b->bracket->lower.found && !at_cap(b))
            probe_in(b, &b->bracket->lower.value, ACROSS_ESTIMATE, goal);
        /* A margin of exactly 0, as of a skew matrix, may be estimated as a large gain. */
        if (!b->bracket->upper.found && prove_every_gain(b))
            return;
        enclose(b, goal * 4);
    } else if (!prove_every_gain(b)) {
        /* A rate or tolerance has a lower end only if the claim holds without it. */
        if (b->quantity != GC_OF_GAIN && !holds_cheaply(b) && probe(b, &gc_zero) != GC_PROVED)
            return;
        gc_end_clear(&b->bracket->lower);
        probe(b, b->quantity == GC_OF_RATE ? &b->cap : &gc_one);
        enclose(b, 2);
        if (b->quantity == GC_OF_TOLERANCE && is_enclosed(b))
            widen_tolerance(b);
    }
    bisect(b);
    refute_beyond(b);
}

static void verify_end(struct gc_search *search, struct gc_end *end, enum gc_verdict proposed)
{
    if (!end->found || end->verified)
        return;
    if (proposed == GC_PROVED && gc_rate(&end->certificate.claim)->n > 0) {
        GC_SCOPED(gc_matrix) B = {0};
        gc_build(&B, &end->certificate);
        gc_add_constant(search, &end->certificate, &B);
    }
    if (gc_submit(search, &end->certificate, proposed) != proposed)
        gc_end_clear(end);
}

enum gc_verdict gc_find_bracket(struct gc_search *search, struct gc_bracket *out,
                                const struct gc_certificate *original, enum gc_quantity quantity,
                                double precision)
{
    struct bisection b = {search,   out,       original,
                          quantity, precision, log1p(WIDTH_SHARE * precision) / M_LN2};
    if (quantity == GC_OF_RATE)
        gc_rate_cap(&b.cap, &original->network);
    search->unexplained = true;
    find_ends(&b);
    bool expired = gc_effort_expired(&search->effort);
    verify_end(search, &out->lower, GC_PROVED);
    verify_end(search, &out->upper, GC_REFUTED);
    out->at_cap = at_cap(&b);
    out->unbounded = out->unbounded && out->lower.found;
    gc_number_clear(&b.stop);
    gc_number_clear(&b.cap);
    gc_proof_clear(&b.witness);
    if (out->upper.found && gc_number_sign(&out->upper.value) == 0)
        return GC_REFUTED;
    if (expired)
        gc_fail(&search->why, "the time limit was reached");
    return out->lower.found && !expired ? GC_PROVED : GC_UNDECIDED;
}

void gc_raise_stable_gain(struct gc_search *search, struct gc_bracket *bracket,
                          const struct gc_certificate *original, unsigned tags, double precision)
{
    struct bisection b = {search,     bracket,   original,
                          GC_OF_GAIN, precision, log1p(WIDTH_SHARE * precision) / M_LN2};
    b.tags = tags | GC_BIT(GC_ASYMPTOTIC);
    gc_number_copy(&b.stop, &bracket->upper.value);
    if (bracket->upper.found) /* the best test is often tight */
        probe_in(&b, &bracket->upper.value, STRIDE_DOWN, b.goal);
    else if (!bracket->lower.found)
        probe(&b, &gc_one);
    enclose(&b, 2);
    bisect(&b);
    gc_number_clear(&b.stop);
}
