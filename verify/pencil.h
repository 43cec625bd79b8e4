/*
 * A pencil: matrix inequalities F(Y) = F0 + sum of sign sym(L' Y R) > 0 in shared unknowns Y, each
 * in its cone. A claim builds it once, exactly; the search rounds the same pencil to doubles.
 */
#ifndef GC_PENCIL_H
#define GC_PENCIL_H

#include "certificate.h"

enum gc_cone { GC_POSITIVE_DIAGONAL, GC_NONNEGATIVE_DIAGONAL, GC_DEFINITE, GC_FREE_SYMMETRIC };
enum { GC_MAX_UNKNOWNS = 4, GC_MAX_INEQUALITIES = 4, GC_MAX_TERMS = 12 };

/* Every matrix is borrowed. A zeroed L or R stands for I, and a zeroed F0 for 0. */
struct gc_pencil {
    size_t unknown_count, inequality_count, term_count;
    struct gc_unknown {
        enum gc_cone cone;
        size_t order;
        const char *name;
    } unknown[GC_MAX_UNKNOWNS];
    struct gc_inequality {
        size_t order;
        struct gc_matrix F0;
    } inequality[GC_MAX_INEQUALITIES];
    struct gc_term {
        size_t inequality, unknown;
        int sign;
        struct gc_matrix L, R; /* a row for each of Y, and a column for each of F */
    } term[GC_MAX_TERMS];
};

/* pencil.c. The proof's blocks list each row once, and make R block triangular. */
gc_checker gc_check_triangular;
/*
 * For positive diagonal unknowns Y, without F0 or L: the blocks make each R of inequality k block
 * triangular, and each diagonal block of F(Y) is definite, or semidefinite if that is enough.
 */
bool gc_check_pencil(struct gc_check *check, const struct gc_pencil *pencil, size_t k,
                     const struct gc_vector *Y, const struct gc_proof *proof, bool semidefinite);

/* A symmetric matrix M that is never stored, but gives one sparse row at a time. */
struct gc_symmetric {
    size_t order;
    /* Makes row i, as far as the columns before `end`; with no check, only its columns. */
    bool (*make)(struct gc_check *check, struct gc_symmetric *M, size_t i, size_t end);
    size_t count; /* value.at[p] is in column[p], for p < count, in no order */
    uint32_t *column;
    struct gc_vector value;
};

/* definite.c and rounded.c. M is positive definite, by the block's method. */
bool gc_check_definite(struct gc_check *check, struct gc_symmetric *M, const struct gc_block *block,
                       bool semidefinite);
bool gc_check_rounded(struct gc_check *check, struct gc_symmetric *M);

/* An array of integers, all 0. */
struct gc_integers {
    size_t n;
    mpz_t *at;
};
struct gc_integers gc_integers_new(size_t n);
void gc_integers_clear(struct gc_integers *integers);
/*
 * Puts c x_k at out[place[k]], or at out[k], with one c > 0 that makes them all integers. Returns
 * the bits of the longest, at least 1; or 0 past the limits.
 */
uint64_t gc_scale_to_integers(struct gc_check *check, mpz_t *out, struct gc_number *c,
                              struct gc_vector x, const uint32_t *place);
void gc_bareiss_step(mpz_t *out, mpz_t *A, size_t n, size_t k, mpz_srcptr previous);
/* Accounts for so many entries of such steps, on a matrix whose rows have `bits` in all. */
bool gc_afford_bareiss(struct gc_check *check, uint64_t entries, uint64_t bits);

#endif
