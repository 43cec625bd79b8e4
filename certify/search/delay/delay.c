#include "certify/search/delay/delay.h"

#include "certify/search/common/proof.h"
#include "certify/search/delay/delay_component.h"
#include "certify/search/paper/paper.h"
#include "formats/common.h"

enum {
    SMALL_ORDER = 100, /* up to here, a full Q is cheap */
    SPARSE = 2,        /* pairs of neurons for each weight */
};

/* A vector v against B - zW1, for z = r or -r, gives (v, 0) or (v, 2v) against the whole. */
static bool refute_per_neuron_at_ratio(struct gc_search *search, struct gc_certificate *certificate)
{
    struct gc_certificate common = {certificate->network, certificate->claim}; /* borrowed */
    bool found = gc_refute_at_real_ratio(search, &common, NULL);
    GC_SCOPED(gc_proof) witness = common.proof;
    if (!found || witness.transposed)
        return false;
    const struct gc_matrix *V = &witness.V;
    size_t halves = gc_number_sign(gc_numbers(&witness.parts, "ratio")->at) > 0 ? 1 : 2;
    struct gc_proof *proof = &certificate->proof;
    GC_SCOPED(gc_number) entry = {0};
    gc_vector_copy(&proof->d, &witness.d);
    for (gc_matrix_init(&proof->V, 2 * V->columns); proof->V.rows < V->rows;
         gc_matrix_end_row(&proof->V)) {
        for (size_t half = 0; half < halves; half++) {
            for (size_t k = V->start[proof->V.rows]; k < V->start[proof->V.rows + 1]; k++) {
                gc_number_copy(&entry, &V->value[k]);
                gc_number_shift(&entry, (long)half, 0);
                gc_matrix_push(&proof->V, half * V->columns + V->index[k], &entry);
            }
        }
    }
    return true;
}

/* A refutation is of the matrix with r rounded the other way, which the witness may just miss. */
static enum gc_verdict search_per_neuron(struct gc_search *search,
                                         struct gc_certificate *certificate,
                                         const struct gc_matrix *B)
{
    struct gc_proof *proof = &certificate->proof;
    enum gc_verdict verdict = gc_search_diagonal(search, proof, B);
    if (verdict == GC_UNDECIDED && refute_per_neuron_at_ratio(search, certificate))
        return GC_REFUTED;
    if (verdict != GC_REFUTED)
        return verdict;
    struct gc_certificate refutation = {certificate->network, certificate->claim}; /* borrowed */
    GC_SCOPED(gc_matrix) easier = {0};
    size_t i, j;
    refutation.claim.outcome = GC_FAILS;
    gc_build(&easier, &refutation);
    if (!gc_matrix_differ(&i, &j, B, &easier) ||
        gc_keep_vectors(search, proof, &easier, &gc_diagonal_test, NULL) ||
        gc_search_diagonal(search, proof, &easier) == GC_REFUTED)
        return GC_REFUTED;
    gc_fail(&search->why, "the network is on the boundary of the test, or nearer to it than the "
                          "search can tell");
    return GC_UNDECIDED;
}

static bool is_large_and_sparse(const struct gc_network *network)
{
    size_t n = network->W.rows;
    return n > SMALL_ORDER &&
           SPARSE * (network->W.nonzeros + gc_delayed_weights(network)->nonzeros) < n * n;
}

static enum gc_verdict search_test(struct gc_search *search, struct gc_certificate *certificate)
{
    const struct gc_claim *claim = &certificate->claim;
    GC_SCOPED(gc_matrix) B = {0};
    gc_build(&B, certificate);
    if (gc_every_gain(claim))
        return gc_search_semidefinite_blocks(search, &certificate->proof, &B);
    if (claim->condition->test == &gc_rows_test)
        return gc_search_rows(search, &certificate->proof, &B, &gc_rows_test);
    if (claim->condition->test == &gc_diagonal_test)
        return search_per_neuron(search, certificate, &B);
    return gc_search_common_delay(search, certificate, NULL);
}

/* The tests of the wider classes are as sparse as the weights, and the first takes linear time. */
static bool prove_by_wider_test(struct gc_search *search, struct gc_certificate *certificate,
                                enum gc_delays kind)
{
    struct gc_certificate wider = {certificate->network, certificate->claim}; /* borrowed */
    struct gc_search own = {search->effort,    search->limits,      search->only_sdp,
                            search->max_order, .unexplained = true, .skip_elimination = true};
    wider.claim.condition = gc_condition_named(gc_delay_tests[kind]);
    gc_proof_set_via(&certificate->proof, wider.claim.condition);
    bool proved =
        gc_claim_validate(certificate, &own.why) && search_test(&own, &wider) == GC_PROVED;
    gc_proof_clear(&certificate->proof);
    if (!proved) {
        gc_proof_clear(&wider.proof);
        return false;
    }
    certificate->proof = wider.proof;
    gc_proof_set_via(&certificate->proof, wider.claim.condition);
    search->margin = 0;
    return true;
}

enum gc_verdict gc_search_delay(struct gc_search *search, struct gc_certificate *certificate)
{
    int own = gc_name_index(gc_delay_tests, certificate->claim.condition->name);
    for (int kind = 0; kind < own && is_large_and_sparse(&certificate->network); kind++) {
        if (prove_by_wider_test(search, certificate, kind))
            return GC_PROVED;
    }
    return search_test(search, certificate);
}

enum gc_verdict gc_prove_with_delays(struct gc_search *search, struct gc_certificate *certificate)
{
    struct gc_claim *claim = &certificate->claim;
    struct gc_reason attempts = {""};
    for (size_t k = 0; k <= gc_delays(&claim->parts) && !gc_effort_expired(&search->effort); k++) {
        claim->condition = gc_condition_named(gc_delay_tests[k]);
        gc_vector_clear(&search->hint); /* the tests differ in their order */
        enum gc_verdict verdict = gc_begin(search, certificate, GC_HOLDS)
                                      ? search_test(search, certificate)
                                      : GC_UNDECIDED;
        if (verdict == GC_PROVED && gc_submit(search, certificate, verdict) == GC_PROVED)
            return GC_PROVED;
        gc_append_item(&attempts, ", ", "%s %s%s", gc_delay_tests[k],
                       verdict == GC_REFUTED ? "fails" : "is open, since ",
                       verdict == GC_REFUTED ? "" : search->why.text);
    }
    search->why = attempts;
    return GC_UNDECIDED;
}

void gc_add_own_delays(struct gc_claim *claim)
{
    int own = gc_name_index(gc_delay_tests, claim->condition->name);
    if (own >= 0)
        gc_parse_delays(&claim->parts, gc_delay_names[own], NULL, &(struct gc_reason){""});
}
