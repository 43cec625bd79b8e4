/*
 * A quadratic form in the variables z of a Lur'e system: the sum of terms (Lz)' Y (Rz), where each
 * unknown Y is a part of the proof. A claim builds its form once, exactly. The verifier checks the
 * cones of the unknowns and that the form is positive definite; the search rounds the same form.
 */
#ifndef GC_CLAIM_FORM_H
#define GC_CLAIM_FORM_H

#include "claim_support.h"

/* The claim that uses one of the last three cones checks its linear inequalities. */
enum gc_form_cone {
    GC_FORM_DIAGONAL, /* and not negative */
    GC_FORM_DEFINITE,
    GC_FORM_SYMMETRIC,
    GC_FORM_DOMINANT,        /* by rows and by columns, and not positive off the diagonal */
    GC_FORM_SIGNED_DOMINANT, /* the same with any signs */
    GC_FORM_COMPLEMENTARY    /* not negative, except at (i, N + i) and (N + i, i) for i < N */
};

/* Every form begins with the decrease of P, and then has the term that bounds the activation. */
enum { GC_STORAGE_TERM, GC_SECTOR_TERM, GC_FORM_TERMS = 4, GC_MAX_LAGS = 32 };

/* A signal is a linear function of z, with a row for each of its entries. The form owns it. */
typedef const struct gc_matrix *gc_signal;

/* z is a state and then f, or for several steps one f for each. */
struct gc_form {
    struct gc_check *check; /* once past a limit, every new signal is empty */
    struct gc_lure system;
    size_t states, neurons, order, term_count;
    struct gc_form_term {
        const char *keyword;
        enum gc_form_cone cone;
        gc_signal L, R;
    } term[GC_FORM_TERMS];
    struct gc_owned_signal *signals;
    uint64_t words; /* of all the signals */
};

/* claim_form_signals.c. Starts a form in a state and so many values of f. */
void gc_form_init(struct gc_form *form, struct gc_check *check, const struct gc_network *net,
                  size_t steps);
void gc_form_clear(struct gc_form *form);
/* Takes 0 for the least slopes. */
void gc_form_widen_slopes(struct gc_form *form);

/* The state in z, and its value of f at a step. */
gc_signal gc_signal_state(struct gc_form *form), gc_signal_input(struct gc_form *form, size_t step);
/* diag(a) u + sign diag(b) v; u + sign v; and u above v, where u may be NULL. */
gc_signal gc_signal_mix(struct gc_form *form, const struct gc_vector *a, gc_signal u, int sign,
                        const struct gc_vector *b, gc_signal v);
gc_signal gc_signal_sum(struct gc_form *form, gc_signal u, int sign, gc_signal v);
gc_signal gc_signal_stack(struct gc_form *form, gc_signal u, gc_signal v);
gc_signal gc_signal_negated(struct gc_form *form, gc_signal u);
/* Ax + Bf, which is x' or x+; and y = Cx + Df. */
gc_signal gc_signal_motion(struct gc_form *form, gc_signal x, gc_signal f);
gc_signal gc_signal_argument(struct gc_form *form, gc_signal x, gc_signal f);
/* f - ly, and f - Ly. Their product is not positive on true signals. */
gc_signal gc_signal_past_low(struct gc_form *form, gc_signal f, gc_signal y);
gc_signal gc_signal_past_high(struct gc_form *form, gc_signal f, gc_signal y);

/* claim_form.c */
void gc_form_add(struct gc_form *form, const char *keyword, enum gc_form_cone cone, gc_signal L,
                 gc_signal R);
/* Adds the decrease of the unknown `storage`, for a state whose derivative or successor is given.
 */
void gc_form_add_decrease(struct gc_form *form, enum gc_form_cone cone, gc_signal state,
                          gc_signal motion);
/* The proof has the term's unknown, in the right shape; `out` is initialised to a copy. */
bool gc_form_unknown(const struct gc_form *form, struct gc_matrix *out, size_t term,
                     const struct gc_proof *proof);
/* Initialises `out` to L' Y R. */
bool gc_form_multiply(const struct gc_form *form, struct gc_matrix *out, size_t term,
                      const struct gc_matrix *Y);
/* Y lies in the term's cone, if that is one of the first three. */
bool gc_check_cone(const struct gc_form *form, size_t term, const struct gc_matrix *Y);
/* So does each unknown of the proof, and they make the form positive definite. */
bool gc_check_form(const struct gc_form *form, const struct gc_proof *proof);
/* The claim is that its condition holds: a form has no refutation. */
bool gc_validate_holds(const struct gc_certificate *cert, struct gc_reason *why);

/* claim_product.c. gc_add_product, but quick where a factor is 0 or 1, as most are in a form. */
void gc_accumulate(struct gc_check *check, struct gc_number *sum, const struct gc_number *a,
                   const struct gc_number *b, struct gc_number *scratch);

/* claim_positive.c. gc_check_positive, for a matrix that is given row by row. */
bool gc_check_positive_rows(struct gc_check *check, struct gc_symmetric *M, const char *name);

/* The forms of the claims, each in its own file. They are complete unless a limit was passed. */
void gc_circle_form(struct gc_form *form, struct gc_check *check, const struct gc_network *net);
void gc_popov_form(struct gc_form *form, struct gc_check *check, const struct gc_network *net);
void gc_zames_falb_form(struct gc_form *form, struct gc_check *check, const struct gc_network *net,
                        size_t lags);
void gc_zero_input_form(struct gc_form *form, struct gc_check *check,
                        const struct gc_certificate *cert);

/* claim_popov.c. Adds its two terms to a form in (x, f), in continuous time without D. */
void gc_form_add_integrals(struct gc_form *form, gc_signal f, gc_signal y, gc_signal motion);

/* claim_circle.c. The proof's P and Lambda are none, and check->why says where they fail. */
bool gc_circle_fails(const struct gc_goal *goal);

#endif
