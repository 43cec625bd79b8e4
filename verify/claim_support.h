/* What the claims' files share with each other, and with the search. */
#ifndef GC_CLAIM_SUPPORT_H
#define GC_CLAIM_SUPPORT_H

#include "claim_algebra.h"
#include "claim_models.h"

/* The part with this keyword; if there is none, an empty one, or a new one that never moves. */
const struct gc_part *gc_part(const struct gc_parts *parts, const char *keyword);
struct gc_part *gc_part_add(struct gc_parts *parts, const char *keyword);
/* The first, marked as used. */
const struct gc_part *gc_take(struct gc_check *check, const struct gc_proof *proof,
                              const char *keyword);
/* Whether the condition has one of these names. */
#define GC_IS_ONE_OF(condition, ...)                                                               \
    (gc_name_index((const char *[]){__VA_ARGS__, NULL}, (condition)->name) >= 0)

extern const struct gc_activations gc_box;
#define GC_FEW GC_BIT(GC_FINITELY_MANY), "finitely many equilibria, at most 3^n for n neurons"

/* The W of the equation; B = -W; and B = +-(A/L - W), with the sign that makes b_11 >= 0. */
void gc_build_effective(struct gc_matrix *out, const struct gc_network *net);
void gc_build_negated(struct gc_goal *goal), gc_build_signed(struct gc_goal *goal);

/* The claim's input, or none if it is about every input; and its full length. */
const struct gc_vector *gc_input(const struct gc_claim *claim);
size_t gc_input_length(const struct gc_network *net);

/* A has this shape, which an absent matrix has not. */
bool gc_has_shape(const struct gc_matrix *A, size_t rows, size_t columns, const char *name,
                  struct gc_reason *why);

/* claim_product.c. Initialises `out` to A B, if that is within the limits. */
bool gc_matrix_product(struct gc_check *check, struct gc_matrix *out, const struct gc_matrix *A,
                       const struct gc_matrix *B);
/* claim_positive.c. The square matrix M is symmetric; it is also positive definite. */
bool gc_check_symmetric(struct gc_check *check, const struct gc_matrix *M, const char *name);
bool gc_check_positive(struct gc_check *check, const struct gc_matrix *M, const char *name);

/* The proof has exactly one block. Several show only that some Gamma exists. */
bool gc_check_one_block(struct gc_check *check, const struct gc_proof *proof);
/* The proof's vectors make trace(sym(Gamma B) X) <= 0, or < 0 if strict. */
bool gc_check_trace(struct gc_check *check, const struct gc_matrix *B, const struct gc_proof *proof,
                    const struct gc_vector *gamma, bool strict);

/* The tests of claim_dominant.c, claim_semidefinite.c, claim_identity.c and claim_minors.c. */
extern const struct gc_test gc_dominant_test, gc_semidefinite_test, gc_identity_test,
    gc_minors_test;
/* The blocks make B block triangular, and each of their sym(Gamma B) is semidefinite. */
gc_checker gc_check_semidefinite_blocks;
/* No principal minor of B is 0. Otherwise `singular`, if not NULL, gets the rows of one. */
bool gc_check_minors(struct gc_check *check, const struct gc_matrix *B,
                     struct gc_indices *singular);

/* claim_rows.c. xi passes one of these tests; or the Farkas vector y shows that none does. */
extern const struct gc_test gc_rows_test, gc_weak_rows_test, gc_rows_and_columns_test,
    gc_m_matrix_test;
bool gc_is_row_test(const struct gc_test *test);
bool gc_check_rows(struct gc_check *check, const struct gc_matrix *B, const struct gc_vector *xi,
                   const struct gc_test *test);
bool gc_check_farkas(struct gc_check *check, const struct gc_matrix *B, const struct gc_vector *y,
                     const struct gc_test *test);

/* claim_equivalents.c. Whether the condition means "one of D1 to D8". */
bool gc_is_any_of(const struct gc_condition *condition);

/* claim_symmetric.c. The condition also needs a symmetric Gamma W; this Gamma > 0 gives one. */
bool gc_needs_symmetry(const struct gc_condition *condition);
bool gc_check_symmetry(struct gc_check *check, const struct gc_network *net,
                       const struct gc_vector *gamma);

/* claim_via.c. The condition whose test the proof carries out. */
const struct gc_condition *gc_certificate_tested(const struct gc_certificate *cert);

/* claim_every_gain.c. The condition survives smaller gains; the claim is made for all gains. */
bool gc_scales_with_gain(const struct gc_condition *condition);
bool gc_every_gain(const struct gc_claim *claim);

/* claim_rate.c. Whether the condition takes a rate or a tolerance, and if not, why. */
bool gc_takes_quantities(const struct gc_condition *condition);
bool gc_require_quantities(const struct gc_condition *condition, struct gc_reason *why);
/* The rate, as one number or none. */
const struct gc_vector *gc_rate(const struct gc_claim *claim);
const struct gc_number *gc_rate_or_zero(const struct gc_claim *claim);
bool gc_parse_rate(struct gc_parts *parts, const char *text, struct gc_reason *why);
/* No larger rate follows from the conditions: min a_i / 2c_i, or in discrete time min a_i. */
void gc_rate_cap(struct gc_number *out, const struct gc_network *net);
/* A - rate C, and the condition's B at the rate. The claim need not have a rate. */
void gc_leak_at_rate(struct gc_vector *out, const struct gc_certificate *cert);
void gc_build_at_rate(struct gc_goal *goal);

/* claim_tolerance.c. How far each weight may move; GC_RIGID is no tolerance. */
enum gc_tolerance { GC_RIGID, GC_RELATIVE, GC_ABSOLUTE, GC_NONZERO, GC_BOUNDS };
enum gc_tolerance gc_tolerance(const struct gc_parts *parts);
/* Adds the part, or returns the one that is there, with this kind. */
struct gc_part *gc_tolerance_add(struct gc_parts *parts, enum gc_tolerance kind);
/* "1%" or "0.01". False if the text is neither, and so must name a file of bounds. */
bool gc_parse_tolerance(struct gc_parts *parts, const char *text, bool keep_zeros);
bool gc_tolerance_validate(const struct gc_parts *parts, size_t n, struct gc_reason *why);
/* Initialises E to the bounds on the weights, or on the equation's W; false past the limits. */
bool gc_tolerance_bounds(struct gc_check *check, struct gc_matrix *E, const struct gc_parts *parts,
                         const struct gc_matrix *W);
bool gc_effective_bounds(struct gc_check *check, struct gc_matrix *E,
                         const struct gc_certificate *cert);
/* |A_ij| <= E_ij everywhere, for the bounds E of these parts. */
bool gc_check_within(struct gc_check *check, const struct gc_matrix *A,
                     const struct gc_parts *parts, const struct gc_network *net);
/* sym(Gamma B) - Delta > 0 and Delta - sym(Gamma E) > 0, in the unknowns Gamma and Delta. */
struct gc_pencil gc_tolerance_pencil(const struct gc_matrix *B, const struct gc_matrix *E);

/*
 * claim_constant.c. If M >= m I for the claim's rate and `gamma`, on every matrix within the bounds
 * E, then the decay bound holds for each K >= offset + sqrt(square).
 */
bool gc_constant_bound(struct gc_check *check, const struct gc_number **offset,
                       struct gc_number *square, const struct gc_certificate *cert,
                       const struct gc_matrix *E, const struct gc_vector *gamma,
                       const struct gc_number *m);

/* claim_version.c. The oldest format that can hold a certificate, or a network without a claim. */
int gc_version_needed(const struct gc_certificate *cert);

/* claim_theorem.c. Only for a certificate that gc_verify found proved or refuted. */
enum gc_heading { GC_EQUATION, GC_ASSUMPTION, GC_CONDITION, GC_CONCLUSION, GC_TRANSFER };
struct gc_theorem {
    struct gc_reason headline, condition;
    unsigned tags; /* none for a refutation */
    size_t count;
    struct {
        enum gc_heading heading;
        struct gc_reason words;
    } line[20];
};
extern const char *const gc_heading_names[];
void gc_theorem_state(struct gc_theorem *out, const struct gc_certificate *cert);
struct gc_reason *gc_theorem_add(struct gc_theorem *theorem, enum gc_heading heading);
void gc_theorem_print(FILE *file, const struct gc_theorem *theorem);

/* claim_transfer.c. The other continuous model for which the conclusion holds too, or NULL. */
const char *gc_theorem_transfer(const struct gc_certificate *cert);

#endif
