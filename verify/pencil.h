/*
 * A pencil: matrix inequalities F(Y) = F0 + sum of sign sym(L' Y R) > 0 in shared unknowns Y, each
 * in its cone. A claim builds it once, exactly; the search rounds the same pencil to doubles.
 * It stays factored, since a list of constraint matrices would cost n times as much.
 */
#ifndef GC_PENCIL_H
#define GC_PENCIL_H

#include "matrix.h"

enum gc_cone { GC_POSITIVE_DIAGONAL, GC_NONNEGATIVE_DIAGONAL, GC_DEFINITE, GC_FREE_SYMMETRIC };

enum { GC_MAX_UNKNOWNS = 4, GC_MAX_INEQUALITIES = 4, GC_MAX_TERMS = 12 };

/* Every matrix is borrowed. A zeroed L or R stands for I, and a zeroed F0 for 0. */
struct gc_pencil {
    size_t unknown_count, inequality_count, term_count;
    struct gc_unknown {
        enum gc_cone cone;
        size_t order;
    } unknown[GC_MAX_UNKNOWNS];
    struct gc_inequality {
        size_t order;
        struct gc_matrix F0;
    } inequality[GC_MAX_INEQUALITIES];
    struct gc_term {
        size_t inequality, unknown;
        int sign;              /* 1 or -1 */
        struct gc_matrix L, R; /* a row for each of Y, and a column for each of F */
    } term[GC_MAX_TERMS];
};

/* sym(Gamma B) > 0. */
struct gc_pencil gc_diagonal_pencil(const struct gc_matrix *B);

/* sym(Gamma B) - Delta > 0 and Delta - sym(Gamma E) > 0, in the unknowns Gamma and Delta. */
struct gc_pencil gc_tolerance_pencil(const struct gc_matrix *B, const struct gc_matrix *E);

#endif
