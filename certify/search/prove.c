/* Which search each kind of claim needs. The diagonal test has its stages in stages.c. */
#include "certify/search/prove.h"

#include "certify/search/delay/delay.h"
#include "certify/search/full/full.h"
#include "certify/search/given/given.h"
#include "certify/search/paper/paper.h"
#include "certify/search/pencil/pencil.h"

static enum gc_verdict search_shared(struct gc_search *search, struct gc_proof *out,
                                     const struct gc_matrix *B)
{
    if (search->shared_verdict == GC_ERROR)
        search->shared_verdict = gc_search_diagonal(search, &search->shared_proof, B);
    else
        gc_fail(&search->why, "the search for P1, which has the same matrix, was undecided");
    gc_proof_lift(out, &search->shared_proof, NULL, B->rows);
    return search->shared_verdict;
}

static enum gc_verdict search_test(struct gc_search *search, struct gc_proof *out,
                                   const struct gc_certificate *certificate,
                                   const struct gc_matrix *B)
{
    const struct gc_claim *claim = &certificate->claim;
    const struct gc_test *test = claim->condition->test;
    search->related = gc_search_condition;
    if (gc_every_gain(claim))
        return gc_search_semidefinite_blocks(search, out, B);
    if (gc_tolerance(&claim->parts) != GC_RIGID)
        return gc_search_tolerance(search, out, certificate, B);
    if (test == &gc_diagonal_test && search->sharing && claim->condition->build == gc_build_slopes)
        return search_shared(search, out, B);
    if (test == &gc_diagonal_test)
        return gc_search_diagonal(search, out, B);
    if (test == &gc_identity_test)
        return gc_examine(search, out, B, &gc_ones, &gc_diagonal_test);
    if (test == &gc_dominant_test)
        return gc_search_dominant(search, out, certificate, B);
    if (test == &gc_semidefinite_test)
        return gc_search_semidefinite(search, out, B);
    if (test == &gc_minors_test)
        return gc_search_minors(search, out, certificate, B);
    return gc_search_rows(search, out, B, test);
}

static enum gc_verdict search_claim(struct gc_search *search, struct gc_certificate *certificate)
{
    GC_SCOPED(gc_matrix) B = {0};
    gc_build(&B, certificate);
    enum gc_verdict verdict = search_test(search, &certificate->proof, certificate, &B);
    if (verdict == GC_PROVED && gc_rate(&certificate->claim)->n > 0 && !search->unexplained)
        gc_add_constant(search, certificate, &B);
    return verdict;
}

enum gc_verdict gc_search_condition(struct gc_search *search, struct gc_proof *out,
                                    const struct gc_certificate *certificate, const char *name)
{
    struct gc_certificate other = {certificate->network, {gc_condition_named(name)}}; /* borrowed */
    enum gc_verdict verdict = search_claim(search, &other);
    *out = other.proof;
    return verdict;
}

enum gc_verdict gc_search_with_symmetry(struct gc_search *search,
                                        struct gc_certificate *certificate,
                                        const struct gc_vector *symmetrizer)
{
    enum gc_verdict verdict = search_claim(search, certificate);
    if (verdict == GC_PROVED || certificate->claim.condition->test == &gc_diagonal_test)
        gc_vector_copy(gc_part_numbers(&certificate->proof.parts, "symmetrizer"), symmetrizer);
    return verdict;
}

/* Without symmetry `convergence` fails, while H1, as the papers state it, is not covered. */
static enum gc_verdict search_symmetric(struct gc_search *search,
                                        struct gc_certificate *certificate)
{
    GC_SCOPED(gc_proof) symmetry = {0};
    enum gc_verdict verdict = gc_search_symmetry(search, &symmetry, &certificate->network);
    if (verdict == GC_PROVED)
        return gc_search_with_symmetry(search, certificate,
                                       gc_numbers(&symmetry.parts, "symmetrizer"));
    if (verdict == GC_REFUTED && certificate->claim.condition->test != &gc_minors_test) {
        gc_fail(&search->why, "H1 does not apply: no positive diagonal Γ makes ΓW symmetric");
        return GC_ERROR;
    }
    if (verdict == GC_REFUTED)
        gc_parts_copy(&certificate->proof.parts, &symmetry.parts);
    return verdict;
}

/*
 * D1, D2 and D6 hold together, and D7 and D8 fail with them. A tie may have a short Farkas vector
 * for only one of these, so each is tried in floating point before any is eliminated exactly.
 */
static enum gc_verdict search_with_twins(struct gc_search *search,
                                         struct gc_certificate *certificate)
{
    const struct gc_condition *own = certificate->claim.condition;
    const char *names[] = {own->name, "D2", "D1"};
    enum gc_verdict verdict = GC_UNDECIDED;
    for (size_t k = 0; k < 2 * GC_COUNT(names) && verdict == GC_UNDECIDED; k++) {
        const struct gc_condition *tested = gc_condition_named(names[k % GC_COUNT(names)]);
        if (k % GC_COUNT(names) > 0 && tested->build == own->build)
            continue;
        search->skip_elimination = k < GC_COUNT(names);
        gc_proof_clear(&certificate->proof);
        verdict = gc_search_condition(search, &certificate->proof, certificate, tested->name);
        gc_proof_set_via(&certificate->proof, tested == own ? NULL : tested);
        if (verdict == GC_PROVED && !gc_condition_implies(tested, own))
            verdict = GC_UNDECIDED;
    }
    search->skip_elimination = false;
    return verdict;
}

enum gc_verdict gc_propose(struct gc_search *search, struct gc_certificate *certificate)
{
    const struct gc_condition *condition = certificate->claim.condition;
    if (GC_IS_ONE_OF(condition, "equilibria")) {
        gc_fail(&search->why, "`gammacert equilibria` lists the equilibria");
        return GC_ERROR;
    }
    if (!gc_begin(search, certificate, GC_HOLDS))
        return GC_ERROR;
    search->related = gc_search_condition;
    if (certificate->network.model == GC_DELAYED_FIELD)
        return gc_search_delay(search, certificate);
    if (condition->decide)
        return gc_search_full(search, certificate);
    if (gc_needs_symmetry(condition))
        return search_symmetric(search, certificate);
    return condition->test == &gc_rows_test ? search_with_twins(search, certificate)
                                            : search_claim(search, certificate);
}

enum gc_verdict gc_prove(struct gc_search *search, struct gc_certificate *certificate)
{
    return gc_submit(search, certificate, gc_propose(search, certificate));
}
