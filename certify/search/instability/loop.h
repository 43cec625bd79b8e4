/* A network's feedback loop in floating point, balanced so that no neuron's scale matters. */
#ifndef GC_LOOP_H
#define GC_LOOP_H

#include "certify/search/search.h"
#include "solvers/linalg/sparse.h"
#include "verify/claim_unstable.h"

/* The verifier's usable slopes, in doubles. */
struct gc_slope_range {
    double least, unbroken, also, most;
};
struct gc_slope_range gc_slope_range_of(const struct gc_network *network);
double gc_nearest_usable(const struct gc_slope_range *range, double slope);
/* The usable slope nearest to 0. Neurons that have it take no part, if it is 0. */
double gc_resting_slope(const struct gc_slope_range *range);

/*
 * With slopes S, the Jacobian of x', or of x+ - x, has the eigenvalues of diag(rate)(SK - I). Row i
 * is neuron member[i], and x_i stands for x_i 2^power[i].
 */
struct gc_loop {
    size_t n;
    bool discrete;
    struct gc_slope_range range;
    struct gc_sparse K;
    uint32_t *member;
    long *power;
    double *rate; /* in continuous time, relative to the greatest */
    struct gc_pool pool;
};

/* Not for a Lur'e system. */
struct gc_loop gc_loop_of(const struct gc_network *network);
/* The loop through the ascending `rows` alone. */
struct gc_loop gc_loop_select(const struct gc_loop *loop, const struct gc_indices *rows);
/* Makes K that for signals which change their sign at each step. */
void gc_loop_flip(struct gc_loop *loop);
void gc_loop_clear(struct gc_loop *loop);

/* The rows of the `count` entries of x that are largest in size, ascending; none that is 0. */
struct gc_indices gc_largest_rows(const double *x, size_t n, size_t count);

/*
 * Sets powers that make the entries c_i m_ij 2^(power_j - power_i) even in size; c may be empty.
 * Returns about log2 of the largest.
 */
long gc_balancing_powers(long *power, const struct gc_matrix *M, const struct gc_vector *c);
/* Fills zeroed columns with m_ij 2^(shift + column_j - row_i). */
void gc_balanced_dense(double *out, const struct gc_matrix *M, const long *row, const long *column,
                       long shift);
/* out_i = v_i 2^(sign power_i), in proportion: the largest is about 1. `power` may be NULL. */
void gc_scaled_doubles(double *out, const struct gc_vector *v, const long *power, int sign);

#endif
