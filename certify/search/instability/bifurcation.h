/* The search for slopes at which a network is unstable, and the proofs that are made from them. */
#ifndef GC_BIFURCATION_H
#define GC_BIFURCATION_H

#include "certify/search/instability/loop.h"

enum gc_bifurcation_kind { GC_NO_BIFURCATION, GC_FOLD, GC_FLIP, GC_ANY_EIGENVALUE };

enum { GC_MOST_LYAPUNOV_ORDER = 1200 }; /* a Schur form of this order takes seconds */
#define GC_LEAST_GAIN 1e-9              /* below which no search goes on */

/* The best slopes so far. Each search replaces them only by some that need less gain. */
struct gc_bifurcation {
    struct gc_search *search;
    const struct gc_network *network;
    bool first;      /* stop at the first find, and prefer few neurons */
    double patience; /* a factor on the work that is spent */
    double gain;     /* a factor on the network's gains; just above it, the slopes are unstable */
    double enough;   /* a find that needs no more gain than this ends the search */
    enum gc_bifurcation_kind kind;
    struct gc_loop loop; /* of the whole network; empty for a Lur'e system */
    double *slope, *v;   /* for all neurons; v is that of a fold or flip, in the loop's scale */
};

/* bifurcation.c. Nothing is found yet, and `gain` is the most that is of interest. */
struct gc_bifurcation gc_bifurcation_of(struct gc_search *search, const struct gc_network *network,
                                        double gain);
void gc_bifurcation_clear(struct gc_bifurcation *best);
/* Runs the searches below. The hint is as for gc_search_instability. */
void gc_find_bifurcation(struct gc_bifurcation *best, const struct gc_proof *hint);
/* Proposes a proof for `scaled`, the network with its gains times `gain`, which is above the best.
 */
bool gc_prove_bifurcation(struct gc_proof *out, const struct gc_bifurcation *best,
                          const struct gc_network *scaled, double gain);
/* The last n entries of a witness's vector: for a doubled matrix, those of the outputs. */
struct gc_vector gc_witness_vector(const struct gc_proof *witness, size_t row, size_t n);

/* record.c. Whether the search is over; and a find on part of the loop, or for NULL on all. */
bool gc_is_finished(const struct gc_bifurcation *best);
void gc_record(struct gc_bifurcation *best, enum gc_bifurcation_kind kind, double gain,
               const struct gc_loop *part, const double *slope, const double *v);

/*
 * vector.c. For a flip, the part has been flipped. Improves v towards a real eigenvector of SK,
 * where S has the slopes at the ends of their range that suit it, and records it if it is better.
 */
void gc_try_vector(struct gc_bifurcation *best, enum gc_bifurcation_kind kind,
                   const struct gc_loop *part, const double *slope, const double *v);
void gc_shrink_vector(struct gc_bifurcation *best);
bool gc_prove_vector(struct gc_proof *out, const struct gc_bifurcation *best, double gain);
/* Steps v towards the eigenvector of SK with the greatest real part, until its residual is small.
 */
struct gc_eigenvalue {
    double value, residual; /* the residual is relative to the value */
};
struct gc_eigenvalue gc_power_steps(double *v, const struct gc_sparse *K, const double *slope,
                                    size_t steps, double residual);

/* real_ascent.c. `seeds` are vectors of the whole loop's length, which follow each other. */
void gc_ascend_real(struct gc_bifurcation *best, enum gc_bifurcation_kind kind,
                    const struct gc_loop *part, const double *seeds, size_t seed_count);

/* eigenvalue_ascent.c. On part of the loop, or for NULL on a Lur'e system. */
void gc_ascend_eigenvalue(struct gc_bifurcation *best, const struct gc_loop *part, double share);
/* Of the whole network. Positive if an eigenvalue is unstable beyond doubt. */
double gc_growth_at_greatest_slopes(struct gc_bifurcation *best);

/* lyapunov_proof.c */
bool gc_prove_by_lyapunov(struct gc_search *search, struct gc_proof *out,
                          const struct gc_network *network, const double *slope);

enum { GC_SLOPE_DIGITS = 3 }; /* of a slope that is not at an end of its range */

#endif
