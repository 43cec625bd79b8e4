/* One strongly connected component of `delay-common`: its image in doubles, and the way back. */
#ifndef GC_DELAY_COMPONENT_H
#define GC_DELAY_COMPONENT_H

#include "certify/search/common/scaled_component.h"
#include "solvers/first_order/delay_form.h"

struct gc_delay_component {
    struct gc_search *search;
    const struct gc_certificate *certificate;
    struct gc_indices members;     /* borrowed */
    const struct gc_vector *given; /* the Gamma that is to be judged, or NULL */
    struct gc_scaled_component scaled;
    struct gc_delay_form form;
    double ratio; /* 1/sqrt(1 - M) */
    struct gc_pool pool;

    struct gc_vector gamma; /* a proof on the members, */
    struct gc_matrix Q;
    struct gc_proof witness; /* or a refutation on all neurons, which the verifier has passed */
};

/*
 * Fills in all after `given`. The three matrices are those on the members: K = |B| + |W1|, which
 * must outlive the component, B = A/L - W0 and W1. G = I then stands for `start`, unless it is
 * empty. The form's dense arrays are left to the caller, who knows whether they fit.
 */
void gc_delay_component_init(struct gc_delay_component *c, const struct gc_matrix *K,
                             const struct gc_matrix *B, const struct gc_matrix *W1,
                             const struct gc_vector *start);
void gc_delay_component_clear(struct gc_delay_component *c);

/*
 * delay_ratio.c. Both replace the certificate's proof by a refutation, of the `given` Gamma unless
 * that is NULL. The first tries the two real ratios, and the second those at which the component
 * fails. Each is tried on the whole network, so the bits of `tried` keep any from a second try.
 */
bool gc_refute_at_real_ratio(struct gc_search *search, struct gc_certificate *certificate,
                             const struct gc_vector *given);
bool gc_refute_at_worst_ratio(const struct gc_delay_component *c,
                              struct gc_certificate *certificate, unsigned *tried);

#endif
