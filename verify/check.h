/*
 * The checks. Each returns true only when its statement is established exactly; otherwise it
 * leaves the reason in check->why. Throughout, M = sym(Gamma B) = (Gamma B + B' Gamma) / 2.
 */
#ifndef GC_CHECK_H
#define GC_CHECK_H

#include "certificate.h"

#define GC_DEFAULT_MAX_WORK 200000000000ULL
#define GC_DEFAULT_MAX_MEGABYTES 4096ULL

/* One verification's settings and state. A zeroed one has the default limits. */
struct gc_check {
    bool exact;                       /* use exact elimination, whatever method a block names */
    uint64_t max_work, max_megabytes; /* in products of words; of one table */
    uint64_t work;
    bool over_limit;     /* a check stopped at a limit, so its failure shows nothing */
    bool counterexample; /* the certificate is rejected because it rightly says so itself */
    struct gc_reason why;
};

/* a b, saturating. */
uint64_t gc_times(uint64_t a, uint64_t b);

/* Account for work, or for a table of `bytes`; false past the limit. */
bool gc_afford(struct gc_check *check, uint64_t work);
bool gc_afford_table(struct gc_check *check, uint64_t bytes);

/* Accounts for the long numbers that building the certificate's matrices would make. */
bool gc_afford_long_numbers(struct gc_check *check, const struct gc_certificate *certificate);

/* sum += a b, with its work accounted. `scratch` is overwritten. */
bool gc_add_product(struct gc_check *check, struct gc_number *sum, const struct gc_number *a,
                    const struct gc_number *b, struct gc_number *scratch);

/* out = the stored entries of row i of A, times one c > 0 that makes them all integers. */
bool gc_integer_row(struct gc_check *check, mpz_t *out, struct gc_number *c,
                    const struct gc_matrix *A, size_t i);

/* v has exactly n entries, all positive. */
bool gc_check_positive(struct gc_check *check, const struct gc_vector *v, size_t n,
                       const char *name);

/* M for one block: B and its transpose, and Gamma > 0 as a parameter. */
struct gc_form {
    const struct gc_matrix *B, *transpose;
    const struct gc_vector *gamma;
    bool semidefinite; /* M >= 0 is enough */
};

/* out = 2 M_ij, where `pair` runs over row i of B and its transpose. */
bool gc_form_entry(struct gc_check *check, struct gc_number *out, const struct gc_form *form,
                   const struct gc_row_pair *pair, struct gc_number *scratch);

/* M is positive definite, or semidefinite if that is enough, by each of three methods. */
bool gc_check_exact(struct gc_check *check, const struct gc_form *form);
bool gc_check_rounded(struct gc_check *check, const struct gc_form *form);
bool gc_check_dominance(struct gc_check *check, const struct gc_form *form,
                        const struct gc_vector *u);

/* No principal minor of B is 0. Otherwise `singular`, if not NULL, gets the rows of one. */
bool gc_check_minors(struct gc_check *check, const struct gc_matrix *B,
                     struct gc_indices *singular);

/* The block's method succeeds on B, which is already cut down to its members, in their order. */
bool gc_check_block(struct gc_check *check, const struct gc_matrix *B, const struct gc_block *block,
                    enum gc_test test);

/*
 * The proof's blocks make B block triangular, and each passes. With `second`, the same blocks make
 * it block triangular too, and each block of sym(Gamma second) is dominant for the proof's spread.
 */
bool gc_check_blocks(struct gc_check *check, const struct gc_matrix *B,
                     const struct gc_matrix *second, const struct gc_proof *proof,
                     enum gc_test test);

/* The proof's vectors show that the test fails: for every Gamma, or for `gamma` if not NULL. */
bool gc_check_refutation(struct gc_check *check, const struct gc_matrix *B,
                         const struct gc_proof *proof, enum gc_test test,
                         const struct gc_vector *gamma);

/* xi passes a test of rows; or y is a Farkas vector, which shows that no xi does. */
bool gc_check_rows(struct gc_check *check, const struct gc_matrix *B, const struct gc_vector *xi,
                   enum gc_test test);
bool gc_check_farkas(struct gc_check *check, const struct gc_matrix *B, const struct gc_vector *y,
                     enum gc_test test);
bool gc_has_positive_off_diagonal(const struct gc_matrix *B);

/* Gamma W is symmetric for this Gamma > 0; or the cycle shows that it is for none. */
bool gc_check_symmetry(struct gc_check *check, const struct gc_matrix *W,
                       const struct gc_vector *gamma);
bool gc_check_cycle(struct gc_check *check, const struct gc_matrix *W,
                    const struct gc_indices *cycle);

/* Initialises E to the bounds of a tolerance around W; false past the limits. */
bool gc_tolerance_bounds(struct gc_check *check, struct gc_matrix *E,
                         const struct gc_tolerance *tolerance, const struct gc_matrix *W);
/* The same for the matrix in the equation, which bcop and bsb scale by their steps. */
bool gc_effective_bounds(struct gc_check *check, struct gc_matrix *E,
                         const struct gc_certificate *certificate);
/* |A_ij| <= E_ij everywhere. */
bool gc_check_within(struct gc_check *check, const struct gc_matrix *A, const struct gc_matrix *E);

/*
 * If M >= m I for the claim's rate and `gamma`, on every matrix within the bounds E, then the
 * decay bound holds for each K >= offset + sqrt(square).
 */
bool gc_constant_bound(struct gc_check *check, const struct gc_number **offset,
                       struct gc_number *square, const struct gc_certificate *certificate,
                       const struct gc_matrix *E, const struct gc_vector *gamma,
                       const struct gc_number *m);

/* The one way to a verdict on a certificate. All but proved and refuted come with a reason. */
enum gc_verdict gc_verify(struct gc_check *check, const struct gc_certificate *certificate);

#endif
