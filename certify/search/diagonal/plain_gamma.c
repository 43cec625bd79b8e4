/* The guesses at Gamma that need no search. They pay on networks with room to spare. */
#include "certify/search/diagonal/diagonal.h"

#include "certify/search/given/given.h"

#include <math.h>

#define MAX_SPREAD 1e100       /* of a g that doubles can test */
#define MIN_SPREAD (1 + 1e-13) /* of a g that differs from all ones */

/* Opposite weights cancel in sym(B), which may then be dominant although B is not. */
bool gc_prove_by_cancelling(struct gc_scaled_component *component)
{
    struct gc_search trial = {component->search->effort, component->search->limits};
    if (!gc_find_dominance(&trial, component->out, component->B, &gc_ones)) {
        gc_proof_clear(component->out);
        return false;
    }
    component->search->margin = fmin(component->search->margin, trial.margin);
    return true;
}

/* In doubles: Gamma = I, and then the balanced Gamma, which is g = 1, unless that is the same. */
bool gc_prove_by_plain_gamma(struct gc_scaled_component *component)
{
    GC_FREED double *g = gc_real_gamma(component, &gc_ones), *ones = gc_reals(component->n, 1);
    double spread = 1;
    for (size_t i = 0; i < component->n; i++)
        spread = fmax(spread, fmax(g[i] / g[0], g[0] / g[i]));
    return (spread < MAX_SPREAD && gc_accept_gamma(component, g)) ||
           (spread > MIN_SPREAD && gc_accept_gamma(component, ones));
}

bool gc_plain_gamma_passes(struct gc_search *search, struct gc_proof *out,
                           const struct gc_matrix *B, const struct gc_test *test)
{
    GC_SCOPED(gc_vector) gamma = {0};
    return gc_gamma_passes(search, out, B, &gamma, test) ||
           (gc_tree_multiplier(&gamma, NULL, B) && !gc_vector_is_ones(&gamma) &&
            gc_gamma_passes(search, out, B, &gamma, test));
}

/* Pays where doubles lose the margin: it is tiny, or a huge skew part has to cancel exactly. */
bool gc_prove_by_exact_plain_gamma(struct gc_scaled_component *component)
{
    return gc_plain_gamma_passes(component->search, component->out, component->B,
                                 &gc_diagonal_test);
}
