/* The enclosure of an equilibrium in a box, in its steps. docs/equilibria.md has the theorem. */
#ifndef GC_CLAIM_EQUILIBRIA_H
#define GC_CLAIM_EQUILIBRIA_H

#include "claim_decision.h"
#include "claim_interval.h"

enum {
    GC_LEAST_PRECISION = 16,
    GC_MOST_PRECISION = 4096,
    GC_FORM_BITS = 53, /* the entries of P are integers below 2^GC_FORM_BITS in size */
};

/*
 * claim_cell.c. Every model is x' or x+ = F(x) = Ax + B phi(Cx + q) + r. The function phi acts on
 * each of N units alone: unit i turns the arguments kN + i into the results oN + i.
 */
struct gc_system {
    const struct gc_network *network; /* borrowed */
    bool discrete;
    struct gc_matrix A, B, C;
    struct gc_vector q, r;
};
/* Whether the network is one whose equilibria can be enclosed. */
bool gc_has_system(const struct gc_network *net, struct gc_reason *why);
void gc_system_of(struct gc_system *out, const struct gc_network *net,
                  const struct gc_vector *input);
void gc_system_clear(struct gc_system *system);

enum { GC_MOST_ARGUMENTS = 5, GC_MOST_RESULTS = 2 };
struct gc_unit {
    struct gc_interval argument[GC_MOST_ARGUMENTS], result[GC_MOST_RESULTS];
    struct gc_interval slope[GC_MOST_RESULTS][GC_MOST_ARGUMENTS];
};
void gc_unit_clear(struct gc_unit *unit);
/* Encloses the results of unit i on its arguments; or else their partial derivatives. */
void gc_enclose_unit(const struct gc_precision *p, struct gc_unit *unit,
                     const struct gc_network *net, size_t i, bool slopes);

/* claim_equilibrium_box.c. The box |x_i - centre_i| <= radius_i = 2^exponent_i. */
struct gc_state_box {
    struct gc_vector centre, radius;
    long *exponent;
};
void gc_state_box_clear(struct gc_state_box *box);
bool gc_boxes_are_disjoint(struct gc_check *check, const struct gc_state_box *a,
                           const struct gc_state_box *b);

/* These initialise `out`. The first encloses F(x), less x in discrete time. */
void gc_enclose_imbalance(const struct gc_precision *p, struct gc_intervals *out,
                          const struct gc_system *system, const struct gc_vector *x);
/* Cx + q on the box: for all but the cells, the argument of g. */
void gc_enclose_arguments(const struct gc_precision *p, struct gc_intervals *out,
                          const struct gc_system *system, const struct gc_state_box *box);

/*
 * In the coordinates z_i = (x_i - centre_i)/radius_i, every difference of F on the box is
 * (J + Delta) z with |Delta| <= delta, and the imbalance at the centre is at most epsilon long.
 */
struct gc_linearisation {
    size_t n;
    bool discrete;
    int64_t *entry; /* J = entry 2^-shift, by columns; n |entry| <= 2^63 */
    long shift;
    struct gc_number delta, epsilon;
};
/* These two are false past the limits. The first is for the whole proof of one equilibrium. */
bool gc_afford_equilibrium(struct gc_check *check, const struct gc_network *net);
bool gc_linearise(const struct gc_precision *p, struct gc_linearisation *out,
                  const struct gc_system *system, const struct gc_state_box *box);
void gc_linearisation_clear(struct gc_linearisation *linear);

/* claim_equilibrium_form.c. P is symmetric, n x n and full, with entries as above. */
/* The decrease of z'Pz must exceed this multiple of |z|^2. */
void gc_needed_decrease(struct gc_number *out, const struct gc_linearisation *linear,
                        const int64_t *P);
bool gc_check_decrease(struct gc_check *check, const struct gc_linearisation *linear,
                       const int64_t *P);
/* P is positive definite; or, if the n entries of v are not all 0, v'Pv < 0. */
bool gc_check_inertia(struct gc_check *check, const int64_t *P, const int64_t *v, size_t n);

/* claim_equilibria.c, for a proof that passes gc_check_equilibria. The count is 0 without one. */
size_t gc_equilibrium_count(const struct gc_proof *proof);
bool gc_equilibrium_is_stable(const struct gc_proof *proof, size_t k);
/* These initialise `out`: box k; the argument of each g_i on the first. False past the limits. */
void gc_equilibrium_box(struct gc_state_box *out, const struct gc_proof *proof, size_t k);
bool gc_equilibrium_arguments(struct gc_check *check, struct gc_intervals *out,
                              const struct gc_certificate *cert);

#endif
