/* The floating-point test of sym(G^1/2 A G^-1/2) + shift I, in an order that suits the verifier. */
#ifndef GC_CHOLESKY_H
#define GC_CHOLESKY_H

#include "solvers/linalg/supernodal_cholesky.h"

enum gc_layout { GC_BANDED, GC_SQUARE /* for LAPACK */, GC_SUPERNODAL };

/* Row order[p] is eliminated p-th. In a band, its factor row runs from position first[p] to p. */
struct gc_cholesky {
    size_t n;
    enum gc_layout layout;
    uint32_t *order, *place, *first; /* place is the inverse of order */
    double entries, products;        /* the size of the verifier's factor, and its work */
    double stored, cost; /* the same of this one, in reals and in products of dense algebra */
    size_t *start;       /* row p of a band or square is L[start[p] + q], for q >= first[p] */
    double *L;
    struct gc_supernodal supernodal; /* ordered only if that was worth a try */
    size_t pivots;                   /* how many were positive in the last factorisation */
    struct gc_pool pool;
};

/* Chooses a narrow band or minimum degree. This allocates nothing of the factor's size. */
void gc_cholesky_plan(struct gc_cholesky *c, const struct gc_sparse *A);
void gc_cholesky_clear(struct gc_cholesky *c);

/* Whether the matrix, whose diagonal is stored, looks positive definite. A NULL g is all ones. */
bool gc_cholesky_factor(struct gc_cholesky *c, const struct gc_sparse *A, const double *g,
                        double shift);

/* After a success: an estimate of the least eigenvalue, and of its vector unless v is NULL. */
double gc_cholesky_least(const struct gc_cholesky *c, double *v, int steps);

/* After a failure: a vector on which the form takes the value of the failed pivot. */
void gc_cholesky_failure(const struct gc_cholesky *c, double *v);

#endif
