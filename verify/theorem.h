/* A verified certificate's theorem, in words. */
#ifndef GC_THEOREM_H
#define GC_THEOREM_H

#include "certificate.h"

enum gc_heading { GC_EQUATION, GC_ASSUMPTION, GC_CONDITION, GC_CONCLUSION, GC_TRANSFER };
extern const char *const gc_heading_names[];

struct gc_theorem {
    struct gc_reason headline;
    unsigned tags; /* the conclusions, as bits; none for a refutation */
    size_t count;
    struct {
        enum gc_heading heading;
        struct gc_reason words;
    } line[20];
};

/* The whole claim, such as "P1 at rate 0.1 with tolerance 5%" or "the contraction test". */
struct gc_reason gc_claim_name(const struct gc_claim *claim);

/* "continuous time" or "discrete time". */
const char *gc_model_time(enum gc_model model);

/* Only for a certificate that gc_verify found proved or refuted. */
void gc_theorem_state(struct gc_theorem *out, const struct gc_certificate *certificate);
void gc_theorem_print(FILE *file, const struct gc_theorem *theorem);

/* The other continuous model for which the conclusion holds too, or NULL. */
const char *gc_theorem_transfer(const struct gc_certificate *certificate);

#endif
