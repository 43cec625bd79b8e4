/* The gain at which a network stops being stable for every input, between two proofs. */
#ifndef GC_STABILITY_MARGIN_H
#define GC_STABILITY_MARGIN_H

#include "certify/search/margins/margins.h"

/*
 * Every factor on the gains up to `lower` is stable, with the further conclusions `tags`, and the
 * factor `upper` is not stable. Proved if there is a lower end, refuted if there is only an upper
 * end, and otherwise undecided, as also at the time limit; the ends found so far are then still
 * good. Unless it is an error, it also runs gc_decide on `original`, with the verdict `as_given`.
 */
enum gc_verdict gc_bracket_stability(struct gc_search *search, struct gc_bracket *out,
                                     struct gc_certificate *original, enum gc_verdict *as_given,
                                     unsigned tags, struct gc_resolution precision);

/* The same to a few percent, after an undecided gc_decide. False at once for a large network. */
bool gc_rough_stability_bracket(struct gc_search *search, struct gc_bracket *out,
                                const struct gc_certificate *original, unsigned tags);

#endif
