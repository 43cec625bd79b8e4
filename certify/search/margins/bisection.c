#include "certify/search/margins/bisection.h"

#include "certify/search/common/proof.h"
#include "certify/search/prove.h"
#include "formats/real.h"

#include <math.h>

#define MAX_STRIDE 4096      /* in looking for the two ends */
#define MAX_STABLE_STRIDE 32 /* the same, where full matrices make each probe costly */
#define MAX_BEYOND 16        /* in looking for a refutation past an undecided value */
#define TOLERANCE_GAP 1e-3   /* the first such stride for a tolerance, whose test has a gap */
#define GAP_SHARE 1e-3       /* of a gap, to which the upper end is placed beyond it */
#define TOLERANCE_GAP_SHARE 0.02
#define WIDTH_SHARE 0.99 /* of the precision, that the bracket may take */
#define NARROW 1e-3      /* in a narrower interval an undecided probe is likely to be slow, */
enum { PATIENCE = 6 };   /* and so many of them end the search on one side */

static const struct gc_window STRIDE_UP = {0.75, 1}, STRIDE_DOWN = {-1, -0.75};
static const struct gc_window MIDDLE = {0.45, 0.55}, BEYOND = {0.5, 1};

static struct gc_reason end_text(const struct gc_end *end)
{
    return end->found ? gc_number_brief(&end->value) : (struct gc_reason){"?"};
}

static void show_bracket(void *data, const char *text)
{
    const struct gc_bisection *b = data;
    const char *name = b->tags ? "stability" : b->original.claim.condition->name;
    gc_effort_report(&b->outer, "%s [%s, %s]: %s", name, end_text(&b->bracket->lower).text,
                     end_text(&b->bracket->upper).text, text);
}

void gc_bisection_init(struct gc_bisection *b, struct gc_search *search, struct gc_bracket *bracket,
                       const struct gc_certificate *original, enum gc_quantity quantity)
{
    *b = (struct gc_bisection){search,
                               bracket,
                               {original->network, original->claim},
                               .quantity = quantity,
                               .outer = search->effort};
    if (search->effort.progress) {
        search->effort.progress = show_bracket;
        search->effort.data = b;
    }
}

double gc_precision_bits(double precision)
{
    return log1p(WIDTH_SHARE * precision) / M_LN2;
}

void gc_bisection_set_precision(struct gc_bisection *b, struct gc_resolution precision)
{
    b->precision = precision;
    b->goal = gc_precision_bits(precision.width);
}

void gc_widen_slopes(struct gc_bisection *b)
{
    struct gc_network *network = &b->original.network;
    GC_SCOPED(gc_vector) low = {0};
    gc_network_slopes(&low, &b->high, network);
    if (gc_number_sign(low.at) <= 0)
        return;
    network->activation = GC_MONOTONE;
    network->shape = (struct gc_vector){0};
    network->parameter[GC_GAIN] = b->high;
}

void gc_bisection_clear(struct gc_bisection *b)
{
    b->search->effort = b->outer;
    gc_vector_clear(&b->high);
    gc_number_clear(&b->cap);
    gc_number_clear(&b->stop);
    gc_number_clear(&b->doubt);
    gc_proof_clear(&b->estimate.witness);
}

/* The estimate's witness gets one try. */
static bool witness_refutes(struct gc_bisection *b, struct gc_end *end)
{
    if (b->estimate.witness.d.n == 0 || gc_number_to_double(&end->value, 0) < b->estimate.refuted)
        return false;
    end->certificate.proof = b->estimate.witness;
    b->estimate.witness = (struct gc_proof){0};
    return end->verified = gc_submit(b->search, &end->certificate, GC_REFUTED) == GC_REFUTED;
}

/* Once the lower end has needed the last of the tests, the others fail at every larger gain. */
static enum gc_verdict prove_stable(struct gc_bisection *b, struct gc_certificate *certificate)
{
    const struct gc_condition *needed = b->bracket->lower.certificate.claim.condition;
    if (!needed || !GC_IS_ONE_OF(needed, "popov", "zames-falb", "delay-common"))
        return gc_prove_stable(b->search, certificate, b->tags);
    certificate->claim.condition = needed;
    return gc_propose(b->search, certificate) == GC_PROVED &&
                   gc_submit(b->search, certificate, GC_PROVED) == GC_PROVED
               ? GC_PROVED
               : GC_UNDECIDED;
}

static enum gc_verdict search_at(struct gc_bisection *b, const struct gc_number *value)
{
    struct gc_end end;
    gc_end_init(&end, &b->original, b->quantity, value);
    gc_effort_report(&b->search->effort, "trying %s", gc_number_brief(value).text);
    enum gc_verdict verdict = b->tags                    ? prove_stable(b, &end.certificate)
                              : witness_refutes(b, &end) ? GC_REFUTED
                                                         : gc_propose(b->search, &end.certificate);
    if (verdict != GC_PROVED &&
        (gc_number_sign(&b->stop) == 0 || gc_number_compare(value, &b->stop) < 0))
        gc_number_copy(&b->stop, value);
    if (verdict == GC_PROVED && gc_number_compare(value, &b->stop) > 0) /* that probe misled */
        gc_number_copy(&b->stop, &b->bracket->upper.value);
    if (verdict == GC_PROVED && b->quantity != GC_OF_TOLERANCE && !b->tags &&
        !end.certificate.claim.condition->decide && end.certificate.proof.block_count > 0)
        gc_proof_gamma(&b->search->hint, &end.certificate.proof,
                       gc_certificate_order(&end.certificate));
    if (verdict == GC_PROVED || verdict == GC_REFUTED) {
        struct gc_end *kept = verdict == GC_PROVED ? &b->bracket->lower : &b->bracket->upper;
        gc_end_clear(kept);
        *kept = end;
        return verdict;
    }
    if (gc_number_compare(value, &b->doubt) > 0 && !gc_effort_expired(&b->search->effort))
        gc_number_copy(&b->doubt, value);
    gc_end_clear(&end);
    return verdict;
}

enum gc_verdict gc_probe(struct gc_bisection *b, const struct gc_number *value)
{
    const struct gc_end *lower = &b->bracket->lower, *upper = &b->bracket->upper;
    if (lower->found && gc_number_compare(value, &lower->value) <= 0)
        return GC_PROVED;
    if (upper->found && gc_number_compare(value, &upper->value) >= 0 && gc_number_sign(&b->stop))
        return GC_REFUTED;
    return search_at(b, value);
}

enum gc_verdict gc_probe_in(struct gc_bisection *b, const struct gc_number *x,
                            struct gc_window window, double stride)
{
    GC_SCOPED(gc_number) value = {0};
    gc_short_multiple(&value, x, window.from * stride, window.to * stride);
    bool capped = gc_number_sign(&b->cap) > 0 && gc_number_compare(&value, &b->cap) > 0;
    enum gc_verdict verdict = gc_probe(b, capped ? &b->cap : &value);
    b->undecided += verdict == GC_UNDECIDED && stride < NARROW;
    return verdict;
}

/* Accurate also where they are close. */
double gc_bits_between(const struct gc_number *from, const struct gc_number *to)
{
    GC_SCOPED(gc_number) excess = {0};
    gc_number_difference(&excess, to, from);
    gc_number_divide(&excess, &excess, from);
    double small = gc_number_to_double(&excess, 0);
    return fabs(small) < 0.5 ? log1p(small) / M_LN2 : gc_real_log2(to) - gc_real_log2(from);
}

static bool has_tolerance(const struct gc_bisection *b)
{
    return gc_tolerance(&b->original.claim.parts) != GC_RIGID;
}

/* Where the test has no refutations next to its limit, undecided probes are the rule. */
static bool may_go_on(const struct gc_bisection *b)
{
    return !gc_effort_expired(&b->search->effort) &&
           (has_tolerance(b) || b->tags || b->original.claim.condition->decide ||
            b->undecided < PATIENCE);
}

bool gc_is_at_cap(const struct gc_bisection *b)
{
    return b->bracket->lower.found && gc_number_compare(&b->bracket->lower.value, &b->cap) == 0;
}

bool gc_is_enclosed(const struct gc_bisection *b)
{
    return b->bracket->lower.found && gc_number_sign(&b->stop) != 0;
}

void gc_enclose(struct gc_bisection *b, double stride)
{
    const struct gc_end *lower = &b->bracket->lower;
    while (stride <= (b->tags ? MAX_STABLE_STRIDE : MAX_STRIDE) && may_go_on(b) &&
           !gc_is_at_cap(b) && !gc_is_enclosed(b)) {
        if (lower->found)
            gc_probe_in(b, &lower->value, STRIDE_UP, stride);
        else
            gc_probe_in(b, &b->stop, STRIDE_DOWN, stride);
        stride *= stride < 1 ? 8 : 2;
    }
}

/*
 * How near the lower end must come to `stop`. If that is undecided, half of the width is left for a
 * refutation beyond it, unless the undecided values already span too much for the bracket to close.
 */
static double lower_goal(const struct gc_bisection *b)
{
    const struct gc_end *upper = &b->bracket->upper;
    const struct gc_condition *test = b->bracket->lower.certificate.claim.condition;
    bool dear = b->original.network.W.rows > GC_FINE_ORDER || GC_IS_ONE_OF(test, "zames-falb");
    double open = dear ? gc_precision_bits(b->precision.open) : b->goal;
    if (upper->found && gc_number_compare(&upper->value, &b->stop) == 0)
        return b->goal;
    bool hopeless = gc_number_sign(&b->doubt) > 0 && gc_bits_between(&b->stop, &b->doubt) > open;
    return hopeless ? open : b->goal / 2;
}

void gc_bisect(struct gc_bisection *b)
{
    const struct gc_end *lower = &b->bracket->lower;
    while (gc_is_enclosed(b) && may_go_on(b)) {
        double width = gc_bits_between(&lower->value, &b->stop);
        if (width <= lower_goal(b))
            break;
        gc_probe_in(b, &lower->value, MIDDLE, width);
    }
}

/* Across a gap that no probe can close, the upper end needs only a small share of that gap. */
static double upper_goal(const struct gc_bisection *b)
{
    double gap = gc_bits_between(&b->bracket->lower.value, &b->doubt);
    return fmax(b->goal, gap * (has_tolerance(b) ? TOLERANCE_GAP_SHARE : GAP_SHARE));
}

static bool is_in_doubt(const struct gc_bisection *b)
{
    return gc_is_enclosed(b) && gc_number_compare(&b->doubt, &b->bracket->lower.value) > 0 &&
           !gc_effort_expired(&b->search->effort);
}

void gc_refute_beyond(struct gc_bisection *b)
{
    const struct gc_end *upper = &b->bracket->upper;
    if (!is_in_doubt(b) || GC_IS_ONE_OF(b->original.claim.condition, "circle")) /* irrefutable */
        return;
    double stride = fmax(upper_goal(b) / 2, has_tolerance(b) ? TOLERANCE_GAP : 0);
    for (; stride < MAX_BEYOND && is_in_doubt(b); stride *= stride < 0.02 ? 30 : 2) {
        if (upper->found && gc_bits_between(&b->doubt, &upper->value) <= stride)
            break;
        gc_probe_in(b, &b->doubt, BEYOND, stride);
    }
    b->undecided = 0;
    while (upper->found && is_in_doubt(b) && may_go_on(b) &&
           gc_bits_between(&b->doubt, &upper->value) > upper_goal(b))
        gc_probe_in(b, &b->doubt, MIDDLE, gc_bits_between(&b->doubt, &upper->value));
}
