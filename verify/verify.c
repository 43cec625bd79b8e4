/* From a certificate to a verdict: which checks each kind of claim needs. */
#include "build.h"
#include "check.h"
#include "theorem.h"

/* The parts of a proof, as bits; the lists come first. */
enum { CYCLE = GC_LIST_COUNT, SHIFT, BLOCKS, TRANSPOSED, VECTORS };

struct task {
    struct gc_check *check;
    const struct gc_certificate *certificate;
    const struct gc_claim *claim;
    const struct gc_proof *proof;
    enum gc_test test;
    unsigned unused; /* the parts present that no check has taken yet */
    struct gc_matrix B;
};

static unsigned parts_present(const struct gc_proof *proof)
{
    unsigned parts =
        (proof->cycle.n ? GC_BIT(CYCLE) : 0) | (proof->shift.rows ? GC_BIT(SHIFT) : 0) |
        (proof->block_count ? GC_BIT(BLOCKS) : 0) | (proof->transposed ? GC_BIT(TRANSPOSED) : 0) |
        (proof->d.n ? GC_BIT(VECTORS) : 0);
    for (int k = 0; k < GC_LIST_COUNT; k++)
        parts |= proof->list[k].n ? GC_BIT(k) : 0;
    return parts;
}

/* Marks a part as used, and tells whether it is present. */
static bool take(struct task *t, int part)
{
    t->unused &= ~GC_BIT(part);
    return parts_present(t->proof) & GC_BIT(part);
}

static const struct gc_vector *take_list(struct task *t, enum gc_list list)
{
    take(t, (int)list);
    return &t->proof->list[list];
}

static bool is_row_test(enum gc_test test)
{
    return test >= GC_TEST_ROWS && test <= GC_TEST_M_MATRIX;
}

/* Takes floor / gamma_i from the diagonal of B, so that M > 0 comes to mean M > floor I. */
static bool constant_holds(struct task *t, const struct gc_matrix *E)
{
    const struct gc_block *block = t->proof->blocks;
    const struct gc_vector *floor = take_list(t, GC_FLOOR);
    size_t n = t->B.rows;
    if (!gc_check_positive(t->check, floor, 1, "the floor") ||
        !gc_check_positive(t->check, &block->gamma, n, "Γ"))
        return false;
    for (size_t i = 0; i < n; i++) {
        if (block->members.n != n || block->members.at[i] >= n)
            return gc_fail(&t->check->why, "the block does not cover the matrix");
    }
    struct gc_vector gamma = {0};
    gc_vector_copy(&gamma, &block->gamma);
    for (size_t p = 0; p < n; p++) /* gc_check_blocks shows later that this is a permutation */
        gc_number_copy(&gamma.at[block->members.at[p]], &block->gamma.at[p]);

    const struct gc_number *offset;
    struct gc_number square = {0}, excess = {0};
    bool ok = gc_constant_bound(t->check, &offset, &square, t->certificate, E, &gamma, floor->at);
    gc_number_difference(&excess, t->claim->constant.at, offset);
    bool above_offset = gc_number_sign(&excess) >= 0;
    gc_number_multiply(&excess, &excess, &excess);
    ok = ok && ((above_offset && gc_number_compare(&excess, &square) >= 0) ||
                gc_fail(&t->check->why, "the constant is smaller than the proof allows"));
    gc_vector_combine(&gamma, floor, gc_number_divide, &gamma);
    gc_matrix_add_diagonal(&t->B, -1, &gamma);
    gc_vector_clear(&gamma);
    gc_number_clear(&square);
    gc_number_clear(&excess);
    return ok;
}

/*
 * With a reserve D, if sym(Gamma(B - D)) and sym(Gamma(D - E)) are positive definite, so is
 * sym(Gamma(B - Delta)) for all |Delta| <= E, since x' Gamma Delta x <= |x|' Gamma E |x|.
 */
static bool blocks_hold(struct task *t)
{
    const struct gc_claim *claim = t->claim;
    bool tolerant = claim->tolerance.kind != GC_RIGID, constant = claim->constant.n > 0;
    bool any_gamma = t->test == GC_TEST_DIAGONAL || t->test == GC_TEST_MINORS || claim->every_gain;
    bool given = claim->outcome == GC_GAMMA_HOLDS && !(claim->condition->flags & GC_SYMMETRIC);
    if (!take(t, BLOCKS))
        return gc_fail(&t->check->why, "the proof has no blocks");
    if ((!any_gamma || given || constant) && t->proof->block_count != 1)
        return gc_fail(&t->check->why, "blocks show only that some Γ exists; this claim needs one "
                                       "block for the whole matrix");
    struct gc_matrix E = {0};
    bool ok = !(tolerant || constant) || gc_effective_bounds(t->check, &E, t->certificate);
    ok = ok && (!constant || constant_holds(t, &E));
    if (ok && tolerant) {
        const struct gc_vector *reserve = take_list(t, GC_RESERVE);
        ok = gc_check_positive(t->check, reserve, t->B.rows, "the reserve") &&
             gc_check_positive(t->check, take_list(t, GC_SPREAD), t->B.rows, "the spread");
        if (ok) {
            gc_matrix_add_diagonal(&t->B, -1, reserve);
            gc_matrix_negate(&E);
            gc_matrix_add_diagonal(&E, 1, reserve);
        }
    }
    ok = ok && gc_check_blocks(t->check, &t->B, tolerant ? &E : NULL, t->proof, t->test);
    gc_matrix_clear(&E);
    return ok;
}

static bool test_holds(struct task *t)
{
    if (is_row_test(t->test))
        return gc_check_rows(t->check, &t->B, take_list(t, GC_MULTIPLIER), t->test);
    return blocks_hold(t);
}

static bool shift_is_allowed(struct task *t)
{
    const struct gc_matrix *shift = &t->proof->shift;
    struct gc_matrix E;
    bool ok = gc_tolerance_bounds(t->check, &E, &t->claim->tolerance, &t->certificate->network.W) &&
              gc_check_within(t->check, shift, &E);
    gc_matrix_clear(&E);
    return ok;
}

static bool test_fails(struct task *t)
{
    if (t->claim->tolerance.kind != GC_RIGID && take(t, SHIFT) && !shift_is_allowed(t))
        return false;
    if (t->test == GC_TEST_M_MATRIX && gc_has_positive_off_diagonal(&t->B))
        return true;
    if (is_row_test(t->test))
        return gc_check_farkas(t->check, &t->B, take_list(t, GC_MULTIPLIER), t->test);
    take(t, VECTORS);
    if (t->test == GC_TEST_DIAGONAL)
        take(t, TRANSPOSED);
    return gc_check_refutation(t->check, &t->B, t->proof, t->test,
                               t->test == GC_TEST_IDENTITY ? &(struct gc_vector){0} : NULL);
}

/* A check that was expected to fail: true if it did so on its merits. */
static bool failed(struct task *t, bool passed)
{
    return passed ? gc_fail(&t->check->why, "the multiplier passes the test")
                  : !t->check->over_limit;
}

/* The multiplier listed is no proof; check->why says where it fails. */
static bool multiplier_fails(struct task *t, const struct gc_matrix *W)
{
    const struct gc_vector *gamma = take_list(t, GC_MULTIPLIER);
    bool symmetric = t->claim->condition->flags & GC_SYMMETRIC;
    size_t n = symmetric ? W->rows : t->B.rows;
    if (gamma->n != n)
        return gc_fail(&t->check->why, "the multiplier has %zu entries, not %zu", gamma->n, n);
    if (!gc_check_positive(t->check, gamma, n, "the multiplier"))
        return true;
    if (symmetric)
        return failed(t, gc_check_symmetry(t->check, W, gamma));
    if (is_row_test(t->test))
        return failed(t, gc_check_rows(t->check, &t->B, gamma, t->test));
    if (t->test == GC_TEST_DOMINANT) {
        struct gc_matrix transpose;
        gc_matrix_transpose(&transpose, &t->B);
        struct gc_form form = {&t->B, &transpose, gamma};
        bool passed = gc_check_dominance(t->check, &form, &(struct gc_vector){0});
        gc_matrix_clear(&transpose);
        return failed(t, passed);
    }
    take(t, VECTORS);
    if (!gc_check_refutation(t->check, &t->B, t->proof, t->test, gamma))
        return false;
    gc_fail(&t->check->why, "an exact vector v has v'Mv %s 0",
            t->test == GC_TEST_DIAGONAL ? "<=" : "<");
    return true;
}

/* W is the effective matrix where symmetry matters, and otherwise empty. */
static bool claim_is_true(struct task *t, const struct gc_matrix *W)
{
    enum gc_outcome outcome = t->claim->outcome;
    const struct gc_condition *tested = gc_certificate_tested(t->certificate);
    if (outcome == GC_GAMMA_FAILS)
        return multiplier_fails(t, W);
    /* Symmetry is a part of `convergence`, but for H1 a hypothesis of either outcome. */
    bool convergence = (tested->flags & GC_SYMMETRIC) && tested->test == GC_TEST_MINORS;
    if (outcome == GC_FAILS && convergence && take(t, CYCLE))
        return gc_check_cycle(t->check, W, &t->proof->cycle);
    bool needs_symmetry =
        W->rows > 0 && (outcome != GC_FAILS || t->claim->condition->recipe == GC_B_BOTH_SIGNS);
    if (needs_symmetry && !gc_check_symmetry(t->check, W, take_list(t, GC_SYMMETRIZER)))
        return false;
    return outcome == GC_FAILS ? test_fails(t) : test_holds(t);
}

/* A proof may test a stronger condition than the claimed one, and a refutation a weaker one. */
static bool via_is_allowed(const struct gc_certificate *certificate, struct gc_reason *why)
{
    const struct gc_claim *claim = &certificate->claim;
    const struct gc_condition *via = certificate->proof.via, *goal = claim->condition;
    if (gc_condition_find(via->name, &certificate->network, why) != via)
        return false;
    bool convergence = (goal->flags & GC_SYMMETRIC) && goal->test == GC_TEST_MINORS;
    bool plain = !claim->every_gain && !claim->rate.n && claim->tolerance.kind == GC_RIGID &&
                 !(via->flags & GC_SYMMETRIC);
    bool follows = false;
    if (claim->outcome == GC_FAILS)
        follows = gc_condition_implies(goal, via);
    else if (claim->outcome == GC_HOLDS ||
             (claim->outcome == GC_GAMMA_HOLDS && (convergence || (goal->flags & GC_ANY_OF))))
        follows = gc_condition_implies(via, convergence ? gc_condition_named("H") : goal);
    return (plain && follows) ||
           gc_fail(why, "this claim about %s cannot go via %s", goal->name, via->name);
}

enum gc_verdict gc_verify(struct gc_check *check, const struct gc_certificate *certificate)
{
    const struct gc_network *network = &certificate->network;
    const struct gc_claim *claim = &certificate->claim;
    const struct gc_proof *proof = &certificate->proof;
    if (!gc_network_validate(network, &check->why) ||
        !gc_claim_validate(claim, network, &check->why) ||
        (proof->via && !via_is_allowed(certificate, &check->why)))
        return GC_ERROR;
    if (!gc_afford_long_numbers(check, certificate))
        return GC_UNDECIDED;

    struct task t = {check,
                     certificate,
                     claim,
                     proof,
                     gc_certificate_tested(certificate)->test,
                     parts_present(proof)};
    if (claim->every_gain)
        t.test = GC_TEST_SEMIDEFINITE;
    struct gc_matrix W = {0};
    if (claim->condition->flags & GC_SYMMETRIC)
        gc_build_effective(&W, network, &network->W);
    gc_build(&t.B, certificate);
    bool established = claim_is_true(&t, &W);
    gc_matrix_clear(&t.B);
    gc_matrix_clear(&W);

    /* A stray shift or transposition would have changed what was checked. */
    if (established && t.unused)
        established = gc_fail(&check->why, "the proof has a part that this claim does not use");
    if (check->over_limit)
        return GC_UNDECIDED;
    if (!established) {
        gc_fail(&check->why, "the certificate does not show its claim: %s", check->why.text);
        return GC_REJECTED;
    }
    if (claim->outcome == GC_GAMMA_FAILS) {
        check->counterexample = true;
        gc_fail(&check->why, "the given multiplier is no proof of %s: %s",
                gc_claim_name(claim).text, check->why.text);
        return GC_REJECTED;
    }
    return claim->outcome == GC_FAILS ? GC_REFUTED : GC_PROVED;
}
