/* The auditor's question, and whether a certificate settles it. */
#ifndef GC_AUDIT_H
#define GC_AUDIT_H

#include "check.h"

/* Each member is optional; a zeroed question asks nothing. */
struct gc_question {
    const struct gc_network *network; /* valid, and borrowed */
    const char *condition;
    unsigned tags; /* conclusions, as bits */
    struct gc_vector rate;
    struct gc_tolerance tolerance;
};

/* Verifies the certificate, and rejects it unless it settles the question. */
enum gc_verdict gc_audit(struct gc_check *check, const struct gc_certificate *certificate,
                         const struct gc_question *question);

/* The options that both programs share, from their text. */
bool gc_parse_tag(unsigned *tags, const char *text, struct gc_reason *why);
bool gc_parse_rate(struct gc_vector *rate, const char *text, struct gc_reason *why);
bool gc_parse_limit(uint64_t *limit, const char *text, struct gc_reason *why);
/* "1%" or "0.01". False if the text is neither, and so must name a file of bounds. */
bool gc_parse_tolerance(struct gc_tolerance *tolerance, const char *text, bool keep_zeros);

#endif
