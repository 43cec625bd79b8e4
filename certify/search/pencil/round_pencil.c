#include "certify/search/pencil/pencil.h"

#include <assert.h>

static_assert((int)GC_MAX_UNKNOWNS <= GC_SDP_UNKNOWNS && (int)GC_MAX_TERMS <= GC_SDP_TERMS &&
                  (int)GC_MAX_INEQUALITIES <= GC_SDP_INEQUALITIES,
              "the solver holds every pencil");

struct gc_real_pencil gc_round_pencil(const struct gc_pencil *exact,
                                      const struct gc_scaled_component *balance)
{
    /* Interior iterates are strictly inside their cones, so they serve the open cones too. */
    static const enum gc_sdp_cone cones[] = {[GC_POSITIVE_DIAGONAL] = GC_SDP_DIAGONAL,
                                             [GC_NONNEGATIVE_DIAGONAL] = GC_SDP_DIAGONAL,
                                             [GC_DEFINITE] = GC_SDP_DEFINITE,
                                             [GC_FREE_SYMMETRIC] = GC_SDP_FREE};
    struct gc_real_pencil out = {exact->unknown_count, exact->inequality_count, exact->term_count};
    for (size_t u = 0; u < exact->unknown_count; u++) {
        const struct gc_unknown *Y = &exact->unknown[u];
        assert(!balance || cones[Y->cone] == GC_SDP_DIAGONAL);
        out.unknown[u] = (struct gc_real_unknown){cones[Y->cone], Y->order};
    }
    for (size_t k = 0; k < exact->inequality_count; k++) {
        const struct gc_inequality *F = &exact->inequality[k];
        assert(!balance || F->F0.rows == 0);
        out.inequality[k] = (struct gc_real_inequality){F->order, gc_scaled_image(balance, &F->F0)};
    }
    for (size_t k = 0; k < exact->term_count; k++) {
        const struct gc_term *t = &exact->term[k];
        assert(!balance || t->L.rows == 0);
        out.term[k] =
            (struct gc_real_term){t->inequality, t->unknown, t->sign,
                                  gc_scaled_image(balance, &t->L), gc_scaled_image(balance, &t->R)};
    }
    return out;
}

void gc_rounded_pencil_clear(struct gc_real_pencil *pencil)
{
    for (size_t k = 0; k < pencil->inequality_count; k++)
        gc_sparse_clear(&pencil->inequality[k].F0);
    for (size_t k = 0; k < pencil->term_count; k++) {
        gc_sparse_clear(&pencil->term[k].L);
        gc_sparse_clear(&pencil->term[k].R);
    }
}
