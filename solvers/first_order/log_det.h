/*
 * The barrier -log det(M + sI), where M and K are the symmetric and skew parts of G^1/2 A G^-1/2
 * and G = exp(2x). It is convex in the point (x, s). With X = (M + sI)^-1, its gradient in x is
 * -2 diag(KX), which needs X only on the pattern of A.
 */
#ifndef GC_LOG_DET_H
#define GC_LOG_DET_H

#include "solvers/first_order/ascent.h"
#include "solvers/linalg/lowest.h"

struct gc_log_det {
    size_t n, count;
    const struct gc_supernodal *plan;
    struct gc_edge {
        uint32_t i, j;
        size_t slot;
        double forth, back; /* halves of a_ij and a_ji */
    } * edge;
    double *diagonal;       /* of A, */
    size_t *diagonal_slot;  /* and where that belongs */
    double *root, *inverse; /* G^1/2 and G^-1/2 at the last point, */
    double shift;           /* and s */
    double *factor, *X;     /* tables */
    double *weight;         /* the diagonal of X */

    double *hessian, *dense; /* its factor, and scratch; these and the next come on first use */
    double *laplacian, *Z;   /* the model's factor, and its correction of `stiff` columns */
    size_t stiff;
    double square; /* the model's curvature in s, before that correction */
    struct gc_pool pool;
};

/* The plan is laid out for A, whose diagonal is all stored. */
struct gc_log_det gc_log_det_of(const struct gc_sparse *A, const struct gc_supernodal *plan);
void gc_log_det_clear(struct gc_log_det *f);

/* The entry (i, j) of M for the sign 1, and of K for -1. */
static inline double gc_edge_part(const struct gc_log_det *f, const struct gc_edge *e, int sign)
{
    return e->forth * (f->root[e->i] * f->inverse[e->j]) +
           sign * e->back * (f->root[e->j] * f->inverse[e->i]);
}

/* Sets the factor. NAN unless M + sI is definite. A point has n + 1 entries, and s is the last. */
double gc_log_det_value(struct gc_log_det *f, const double *point);

/* At the point of the last value. Sets X and the weights. */
void gc_log_det_gradient(struct gc_log_det *f, double *gradient);

/* K at that point, with rows that are not sorted. The caller clears it. */
struct gc_sparse gc_log_det_skew(const struct gc_log_det *f);

/*
 * log_det_hessian.c and log_det_model.c. At the point of the last gradient, these factor the
 * Hessian, which is dense, or a sparse model of it; false if that fails. The others solve with it.
 */
bool gc_log_det_hessian(struct gc_log_det *f);
bool gc_log_det_model(struct gc_log_det *f, const struct gc_lowest *lowest);
void gc_log_det_solve_hessian(const struct gc_log_det *f, double *v);
void gc_log_det_solve_model(const struct gc_log_det *f, double *v);

/* Of the Hessian: the time in products of dense algebra, and the memory. */
double gc_log_det_hessian_cost(const struct gc_log_det *f);
double gc_log_det_hessian_bytes(size_t n);

/* centre_witness.c. At the centre for mu: whether the ascent's callback took a witness. */
bool gc_propose_from_centre(const struct gc_ascent *ascent, const struct gc_log_det *f,
                            struct gc_lowest *lowest, double mu, double budget);

#endif
