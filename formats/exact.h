/*
 * What the rest of the program needs of the verifier's types, and the verifier does not. It checks
 * one certificate and exits, so none of this is trusted. Each _clear leaves a zeroed struct.
 */
#ifndef GC_EXACT_H
#define GC_EXACT_H

#include "verify/claim_support.h"

char *gc_copy_text(const char *text);

void gc_number_subtract(struct gc_number *sum, const struct gc_number *x);
/* Multiplies x by 2^two 5^five. */
void gc_number_shift(struct gc_number *x, long two, long five);
/* Moves all factors 2 and 5 into the exponents, so that equal numbers are stored alike. */
void gc_number_reduce(struct gc_number *x);

/* The first entry that is not positive, or v->n. */
size_t gc_vector_first_nonpositive(const struct gc_vector *v);

/* out = entry (i, j) of 2 sym(Gamma B), where `pair` runs over B and its transpose. */
bool gc_form_entry(struct gc_check *check, struct gc_number *out, const struct gc_vector *gamma,
                   const struct gc_row_pair *pair, struct gc_number *scratch);

/* The name of each condition, once, in the order of the manual; the list ends with NULL. */
void gc_condition_names(const char *names[GC_MAX_CONDITIONS + 1]);
/* The same without the claims that are no sufficient condition for every input. */
void gc_sufficient_condition_names(const char *names[GC_MAX_CONDITIONS + 1]);

/* B for a valid claim, as the verifier builds it but without limits; and its order. */
void gc_build(struct gc_matrix *B, const struct gc_certificate *certificate);
size_t gc_certificate_order(const struct gc_certificate *certificate);

/* The numbers of a part, perhaps none. */
const struct gc_vector *gc_numbers(const struct gc_parts *parts, const char *keyword);
/* The same, to be filled in: the part is added if it is absent. */
struct gc_vector *gc_part_numbers(struct gc_parts *parts, const char *keyword);
struct gc_matrix *gc_part_matrix(struct gc_parts *parts, const char *keyword);
void gc_part_remove(struct gc_parts *parts, const char *keyword);
void gc_parts_copy(struct gc_parts *out, const struct gc_parts *parts);
/* The same, but keeps what `out` has, which must be other parts. */
void gc_parts_merge(struct gc_parts *out, const struct gc_parts *parts);
/* Makes the proof one by way of this condition, or for NULL a direct one. */
void gc_proof_set_via(struct gc_proof *proof, const struct gc_condition *via);
/* Appends a zeroed block. */
struct gc_block *gc_proof_add_block(struct gc_proof *proof);

void gc_network_clear(struct gc_network *network);
void gc_parts_clear(struct gc_parts *parts);
void gc_block_clear(struct gc_block *block);
void gc_proof_clear(struct gc_proof *proof);
void gc_claim_clear(struct gc_claim *claim);
void gc_certificate_clear(struct gc_certificate *certificate);

#endif
