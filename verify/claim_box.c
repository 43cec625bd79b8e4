/*
 * `lower` and `upper`: a condition with the slopes that one input leaves. The argument of g enters
 * each box that holds the image of the one before, so only the last box matters.
 */
#include "claim_box.h"
#include "claim_equilibria.h"

enum { SMOOTH = GC_BIT(GC_TANH) | GC_BIT(GC_LOGISTIC) | GC_BIT(GC_SOFTSIGN) };
const struct gc_activations gc_bounded = {SMOOTH | GC_BIT(GC_SAT) | GC_BIT(GC_CLAMP),
                                          "tanh, logistic, softsign, sat or clamp"};

struct gc_interval gc_range_of(const struct gc_network *net)
{
    bool logistic = net->activation == GC_LOGISTIC;
    if (net->activation == GC_CLAMP)
        return (struct gc_interval){net->shape.at[0], net->shape.at[1]};
    return (struct gc_interval){logistic ? gc_zero : gc_number_of(true, 1, 0, 0), gc_one};
}

bool gc_takes_box(const struct gc_condition *condition)
{
    return GC_IS_ONE_OF(condition, "P1", "P3", "C4", "C5", "contraction", "circle", "popov");
}

static const struct gc_activations rising = {
    SMOOTH | GC_BIT(GC_DECLARED), /* for the message: with a beta, the kernel's row comes first */
    "slopes bounded away from 0 (leaky-relu with A > 0), a declared beta, or one --input", GC_BETA};
static const struct gc_condition conditions[] = {{"C5", GC_PLAIN, &rising, gc_build_beta,
                                                  &gc_diagonal_test, GC_DEFINITE_WORDS("W - Aβ"),
                                                  GC_ONE_AT_MOST}};

static const struct gc_vector *bound(const struct gc_certificate *cert, const char *keyword)
{
    return &gc_part(&cert->claim.parts, keyword)->numbers;
}

static bool made(const struct gc_certificate *cert)
{
    return bound(cert, "lower")->n || bound(cert, "upper")->n ||
           cert->claim.condition == conditions;
}

static bool validate_bounds(const struct gc_certificate *cert, struct gc_reason *why)
{
    const struct gc_vector *lower = bound(cert, "lower"), *upper = bound(cert, "upper");
    size_t n = cert->network.W.rows;
    if (lower->n != n)
        return gc_fail(why, "lower has %zu entries, not %zu", lower->n, n);
    if (cert->claim.condition == conditions && !gc_vector_positive(lower, n, "lower", why))
        return false;
    if (!gc_vector_positive(upper, n, "upper", why))
        return false;
    GC_SCOPED(gc_vector) low = {0}, high = {0};
    gc_network_slopes(&low, &high, &cert->network);
    /* No limit applies yet, so one gain for all neurons, which may be long, is compared once. */
    const struct gc_number *greatest = gc_vector_extreme(upper, 1);
    for (size_t i = 0; i < n; i++) {
        const struct gc_number *l = &lower->at[i], *u = &upper->at[i];
        if (gc_number_sign(l) < 0 || gc_number_compare(l, u) > 0 ||
            ((high.n > 1 || u == greatest) && gc_number_compare(u, gc_vector_entry(&high, i)) > 0))
            return gc_fail(why, "neuron %zu needs 0 ≤ lower ≤ upper ≤ its own slope bound", i + 1);
    }
    return true;
}

static bool validate(const struct gc_certificate *cert, struct gc_reason *why)
{
    const struct gc_network *net = &cert->network;
    const struct gc_condition *condition = cert->claim.condition;
    if (gc_input(&cert->claim)->n == 0 && condition == conditions)
        return gc_fail(why, "C5 does not apply to the activation %s: it needs %s",
                       gc_activation_names[net->activation], rising.words);
    if (gc_input(&cert->claim)->n == 0 || !gc_takes_box(condition))
        return gc_fail(why, "narrower slopes need an input, and a condition that takes them");
    if (!(gc_bounded.members & GC_BIT(net->activation)))
        return gc_fail(why, "narrower slopes need %s", gc_bounded.words);
    if (gc_has_feedthrough(net))
        return gc_fail(why, "narrower slopes do not apply with a feedthrough D");
    return validate_bounds(cert, why);
}

static void build_narrowed(struct gc_goal *goal)
{
    const struct gc_network *net = &goal->network;
    uint64_t words = gc_vector_extra_words(&net->low) + gc_vector_extra_words(&net->high);
    void (*build)(struct gc_goal *) = goal->certificate->claim.condition->build;
    if (gc_afford_entries(goal->check, &net->W, net->W.rows, words) && build)
        build(goal);
}

static void restate(struct gc_goal *goal)
{
    goal->network.low = *bound(goal->certificate, "lower");
    goal->network.high = *bound(goal->certificate, "upper");
    goal->tested.build = build_narrowed;
    if (gc_tags_closure(goal->tags) & GC_BIT(GC_ASYMPTOTIC))
        goal->tags = GC_BIT(GC_ASYMPTOTIC) | GC_BIT(GC_UNIQUE);
}

/* Borrows the ends. */
static struct gc_interval box_at(const struct gc_matrix *boxes, size_t k, size_t i)
{
    return (struct gc_interval){*gc_matrix_entry(boxes, 2 * k, i),
                                *gc_matrix_entry(boxes, 2 * k + 1, i)};
}

/* Column k gets the sum, and the difference, of the ends of g on the box before box k. */
static bool enclose_outputs(const struct gc_precision *p, struct gc_matrix *sums,
                            struct gc_matrix *widths, const struct gc_network *net,
                            const struct gc_matrix *boxes)
{
    struct gc_interval range = gc_range_of(net);
    GC_SCOPED(gc_interval) values = {0};
    GC_SCOPED(gc_number) x = {0};
    gc_matrix_init(sums, boxes->rows / 2);
    gc_matrix_init(widths, boxes->rows / 2);
    for (size_t i = 0; i < net->W.rows && !p->check->over_limit; i++) {
        struct gc_neuron g = gc_neuron_of(net, i);
        gc_interval_multiply(p, &values, &range, GC_POINT(&gc_one));
        for (size_t k = 0; k < boxes->rows / 2 && !p->check->over_limit; k++) {
            struct gc_interval box = box_at(boxes, k, i);
            if (gc_number_compare(&box.low, &box.high) >= 0)
                return gc_fail(&p->check->why, "box %zu is empty at neuron %zu", k + 1, i + 1);
            gc_number_difference(&x, &values.high, &values.low);
            gc_matrix_push(widths, k, &x);
            gc_number_add(&values.low, &values.high);
            gc_matrix_push(sums, k, &values.low);
            gc_enclose_values(p, &values, &g, &box);
        }
        gc_matrix_end_row(sums);
        gc_matrix_end_row(widths);
    }
    return !p->check->over_limit;
}

/* Twice the image of a box is W (sum of the ends) +- |W| (their difference) + 2q, over a. */
static bool check_boxes(const struct gc_precision *p, const struct gc_certificate *cert,
                        const struct gc_matrix *boxes)
{
    const struct gc_network *net = &cert->network;
    const struct gc_vector *a = net->model == GC_LOCAL_FIELD ? &net->parameter[GC_LEAK] : &gc_ones;
    struct gc_check *check = p->check;
    struct gc_number half = gc_number_of(false, 1, -1, 0);
    size_t ends = boxes->rows * boxes->columns; /* g at each may be as long as a clamp's limits */
    GC_SCOPED(gc_matrix) sums = {0}, widths = {0}, W = {0}, centre = {0}, reach = {0};
    GC_SCOPED(gc_interval) image = {0};
    if (GC_BIT(net->model) & GC_LURE_SYSTEMS)
        return gc_fail(&check->why, "a Lur'e system has no box");
    if (!gc_has_shape(boxes, boxes->rows + boxes->rows % 2, net->W.rows, "box", &check->why) ||
        !gc_afford_table(check, ends, 200) ||
        !gc_afford_entries(check, boxes, ends, gc_vector_extra_words(&net->shape)) ||
        !enclose_outputs(p, &sums, &widths, net, boxes))
        return false;
    gc_build_effective(&W, net);
    if (!gc_matrix_product(check, &centre, &W, &sums))
        return false;
    gc_matrix_abs(&W);
    if (!gc_matrix_product(check, &reach, &W, &widths))
        return false;
    for (size_t place = 0; place < W.rows * sums.columns; place++) {
        size_t k = place / W.rows, i = place % W.rows;
        struct gc_interval box = box_at(boxes, k, i);
        gc_interval_copy(&image, GC_POINT(gc_matrix_entry(&reach, i, k)));
        gc_number_negate(&image.low);
        gc_interval_add(p, &image, &image, GC_POINT(gc_matrix_entry(&centre, i, k)));
        gc_interval_multiply(p, &image, &image, GC_POINT(&half));
        gc_interval_add(p, &image, &image, GC_POINT(gc_vector_entry(gc_input(&cert->claim), i)));
        gc_interval_divide(p, &image, &image, GC_POINT(gc_vector_entry(a, i)));
        if (check->over_limit)
            return false;
        if (gc_number_compare(&box.low, &image.low) >= 0 ||
            gc_number_compare(&image.high, &box.high) >= 0)
            return gc_fail(&check->why,
                           "box %zu does not hold the image of the one before, at neuron %zu",
                           k + 1, i + 1);
    }
    return true;
}

/* A bound holds on the whole line, or for all slopes on the box, or for the secants from `rest`. */
static bool check_sector(const struct gc_precision *p, const struct gc_sector *sector,
                         const struct gc_number *steepest, const struct gc_interval *rest,
                         const struct gc_matrix *tangents, size_t i)
{
    GC_SCOPED(gc_interval) slopes = {0};
    if (sector->box)
        gc_enclose_slopes(p, &slopes, &sector->g, sector->box);
    bool above = gc_number_sign(sector->lower) == 0 ||
                 gc_number_compare(sector->lower, &slopes.low) <= 0 ||
                 (rest && gc_secants_above(p, sector, rest));
    bool below = gc_number_compare(sector->upper, steepest) == 0 ||
                 (sector->box && gc_number_compare(&slopes.high, sector->upper) <= 0) ||
                 (rest && gc_secants_below(p, sector, rest, gc_matrix_entry(tangents, 0, i),
                                           gc_matrix_entry(tangents, 1, i)));
    if (p->check->over_limit)
        return false;
    if (!above || !below)
        return gc_fail(&p->check->why, "the %s slope bound of neuron %zu is not shown",
                       above ? "upper" : "lower", i + 1);
    return true;
}

/* Gives the arguments of g at the proof's first equilibrium. */
static bool check_rest(const struct gc_goal *goal, struct gc_intervals *rest,
                       const struct gc_matrix *tangents)
{
    const struct gc_certificate *cert = goal->certificate;
    struct gc_goal plain = {cert, cert->network, .check = goal->check};
    if (cert->claim.outcome != GC_HOLDS || !gc_takes_secants(cert->claim.condition, &cert->network))
        return gc_fail(&goal->check->why, "this claim cannot rest on secants");
    return gc_has_shape(tangents, 2, cert->network.W.rows, "tangents", &goal->check->why) &&
           gc_afford_entries(goal->check, tangents, 0, 0) && gc_check_equilibria(&plain) &&
           gc_equilibrium_arguments(goal->check, rest, cert);
}

static bool check(struct gc_goal *goal)
{
    const struct gc_certificate *cert = goal->certificate;
    const struct gc_precision p = {goal->check, GC_BOX_BITS};
    const struct gc_matrix *boxes = &gc_take(goal->check, &cert->proof, "box")->matrix,
                           *tangents = &gc_take(goal->check, &cert->proof, "tangents")->matrix;
    GC_SCOPED(gc_intervals) rest = {0};
    GC_SCOPED(gc_vector) low = {0}, high = {0};
    if ((boxes->rows && !check_boxes(&p, cert, boxes)) ||
        (tangents->rows && !check_rest(goal, &rest, tangents)))
        return false;
    gc_network_slopes(&low, &high, &cert->network);
    for (size_t i = 0; i < cert->network.W.rows; i++) {
        struct gc_interval box =
            boxes->rows ? box_at(boxes, boxes->rows / 2 - 1, i) : (struct gc_interval){0};
        struct gc_sector sector = {gc_neuron_of(&cert->network, i), boxes->rows ? &box : NULL,
                                   &goal->network.low.at[i], &goal->network.high.at[i]};
        if (!check_sector(&p, &sector, gc_vector_entry(&high, i), rest.n ? &rest.at[i] : NULL,
                          tangents, i))
            return false;
    }
    return true;
}

/* Narrower bounds may pass where these fail, so a refutation is of these alone. */
static void name(struct gc_reason *name, const struct gc_claim *claim)
{
    if (claim->outcome == GC_FAILS && gc_part(&claim->parts, "upper")->keyword)
        gc_say(name, "%s with the listed slopes", name->text);
}

static void state(struct gc_theorem *theorem, const struct gc_certificate *cert)
{
    bool secants = gc_part(&cert->proof.parts, "tangents")->keyword;
    gc_say(&theorem->condition, "%s, with the listed bounds on the %s", theorem->condition.text,
           secants ? "secants from the equilibrium"
                   : "slopes within a box that every trajectory enters");
    if (theorem->tags & GC_BIT(GC_ASYMPTOTIC))
        gc_say(gc_theorem_add(theorem, GC_CONCLUSION),
               "for this input, exactly one equilibrium, and it is globally asymptotically stable");
}

const struct gc_claim_kind gc_claim_box = {conditions,
                                           GC_COUNT(conditions),
                                           .syntax[GC_OF_CLAIM][8] = {"lower", GC_NUMBERS},
                                           .syntax[GC_OF_CLAIM][9] = {"upper", GC_NUMBERS},
                                           .syntax[GC_OF_PROOF][50] = {"box", GC_SHAPED},
                                           .syntax[GC_OF_PROOF][51] = {"tangents", GC_SHAPED},
                                           .made = made,
                                           .validate = validate,
                                           .restate = restate,
                                           .check = check,
                                           .name = name,
                                           .state = state};
