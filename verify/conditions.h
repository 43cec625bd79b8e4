/* The table of conditions: where each applies, what it tests and what follows from it. */
#ifndef GC_CONDITIONS_H
#define GC_CONDITIONS_H

#include "network.h"

/* What is asked of the condition's matrix B, with M = sym(Gamma B) for a diagonal Gamma > 0. */
enum gc_test {
    GC_TEST_DIAGONAL,         /* some Gamma makes M positive definite */
    GC_TEST_IDENTITY,         /* Gamma = I does */
    GC_TEST_DOMINANT,         /* some Gamma makes M strictly diagonally dominant */
    GC_TEST_SEMIDEFINITE,     /* some Gamma makes M positive semidefinite */
    GC_TEST_ROWS,             /* some xi > 0 has B xi > 0 */
    GC_TEST_WEAK_ROWS,        /* some xi > 0 has B xi >= 0 */
    GC_TEST_ROWS_AND_COLUMNS, /* some xi > 0 has B xi > 0 and B' (1 / xi) > 0 */
    GC_TEST_M_MATRIX,         /* no positive entry off the diagonal, and B xi > 0 */
    GC_TEST_MINORS,           /* no principal minor is 0 */
};

/* How B is made; build.c and build_variants.c give each formula. */
enum gc_recipe {
    GC_B_SLOPES,
    GC_B_BETA,
    GC_B_NEGATED,
    GC_B_LEAST_SLOPE,
    GC_B_SIGNED,
    GC_B_ROWS,
    GC_B_COLUMNS,
    GC_B_ABSOLUTE,
    GC_B_D7,
    GC_B_D8,
    GC_B_E3,
    GC_B_BOTH_SIGNS, /* this and the rest have order 2n */
    GC_B_DISCRETE,
    GC_B_TWO_SIDED,
};

enum gc_tag {
    GC_EXPONENTIAL,
    GC_ASYMPTOTIC,
    GC_CONVERGENT,
    GC_UNIQUE,
    GC_AT_MOST_ONE,
    GC_FINITELY_MANY,
    GC_CONTRACTION,
    GC_ECHO_STATE,
    GC_POSITIVE_ATTRACTOR,
};
extern const char *const gc_tag_names[];

enum gc_condition_flag {
    GC_QUANTIFIED = 1, /* takes a rate and a tolerance */
    GC_BY_GAIN = 2,    /* survives smaller gains, and may be claimed for every gain */
    GC_SYMMETRIC = 4,  /* also needs a diagonal Gamma > 0 that makes Gamma W symmetric */
    GC_ANY_OF = 8,     /* means "one of D1 to D8", which D4 makes equivalent to P1 */
};

struct gc_condition {
    const char *name;
    enum gc_test test;
    enum gc_recipe recipe;
    unsigned models, activations, tags, flags; /* sets of bits */
    const char *implies[3];                    /* on any network to which both apply */
    const char *statement;
};

extern const struct gc_condition gc_conditions[]; /* ends with a NULL name */

/* The first row of that name, whatever the network; or NULL. */
const struct gc_condition *gc_condition_named(const char *name);

/*
 * The first row of that name, or of any name for NULL, that applies to the network. Otherwise
 * NULL, with the reason.
 */
const struct gc_condition *gc_condition_find(const char *name, const struct gc_network *network,
                                             struct gc_reason *why);

/* Both must apply to the same network. A condition implies itself. */
bool gc_condition_implies(const struct gc_condition *a, const struct gc_condition *b);

/* The tags, and all that follow from them. */
unsigned gc_tags_closure(unsigned tags);

#endif
