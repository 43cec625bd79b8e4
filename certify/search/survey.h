/* Every condition on one network. */
#ifndef GC_SURVEY_H
#define GC_SURVEY_H

#include "certify/search/search.h"

struct gc_finding {
    struct gc_certificate certificate; /* borrows the network */
    enum gc_verdict verdict;           /* an error where the condition does not apply */
    const struct gc_finding *source;   /* the finding that settles this one, or NULL */
    struct gc_reason why;
};

struct gc_survey {
    size_t count;
    struct gc_finding *findings; /* one for each name, in the order of the table */
    struct gc_reason left_out; /* the names of the full-matrix tests that apply, but have no row */
};

enum gc_survey_option {
    /* A condition that another one's certificate settles gets a proof of its own too. */
    GC_SURVEY_CERTIFICATES = 1,
    /* The full-matrix tests run beside the others, and at any size. */
    GC_SURVEY_FULL = 2,
};

void gc_survey_run(struct gc_search *search, struct gc_survey *out,
                   const struct gc_network *network, unsigned options);
void gc_survey_clear(struct gc_survey *survey);

/* The first proved finding whose conclusions no other one goes beyond; or NULL. */
const struct gc_finding *gc_survey_strongest(const struct gc_survey *survey);

#endif
