/* The steps of the search for equilibria: from starts to points in doubles, and from a point to its
 * proof. */
#ifndef GC_EQUILIBRIA_STEPS_H
#define GC_EQUILIBRIA_STEPS_H

#include "certify/search/equilibria/equilibria.h"
#include "solvers/flow/dynamics.h"
#include "verify/claim_equilibria.h"

/* root.c: Newton's method on the velocity, with dense factors. */
struct gc_root_finder {
    const struct gc_dynamics *dynamics;
    size_t n;
    double unit; /* a change of the state by this much bends the activations */
    double work; /* so far, in multiplications; and that of one velocity and one factor */
    double velocity_work, factor_work;
    double *at_zero; /* the velocity there */
    double *noise;   /* the rounding error of the velocity, near the point of the last factor */
    double *LU;
    int *pivots;
    struct gc_jacobian J;
    struct gc_pool pool;
};
void gc_root_finder_init(struct gc_root_finder *finder, const struct gc_dynamics *dynamics,
                         double unit);
void gc_root_finder_clear(struct gc_root_finder *finder);
/* A cell has no equilibrium with h outside [-1, 1], though its gates shut there in doubles. */
void gc_root_confine(double *x, const struct gc_root_finder *finder);
bool gc_root_velocity(double *out, struct gc_root_finder *finder, const double *x);
/* Whether the velocity at x is within `slack` times that noise. */
bool gc_root_is_at_rest(struct gc_root_finder *finder, const double *x, double slack);
/* Factors the Jacobian at x, unless it is singular; and then replaces b with J^-1 b. */
bool gc_root_factor(struct gc_root_finder *finder, const double *x);
void gc_root_solve(double *b, const struct gc_root_finder *finder);
/* Moves x to an equilibrium. On failure x is spoiled. */
bool gc_root_find(double *x, struct gc_root_finder *finder);
/* Moves x along a slow trajectory, in few long steps. Returns whether it seems to come to rest. */
bool gc_root_settle(double *x, struct gc_root_finder *finder);

/* locate.c: reports each new equilibrium that it finds, until `found` returns false. */
struct gc_listener {
    bool (*found)(void *data, const double *x);
    void *data;
};
/* `start` may be NULL. A thorough search goes on for longer after a single equilibrium. */
void gc_locate_equilibria(struct gc_root_finder *finder, const double *start,
                          struct gc_listener listener, const struct gc_effort *effort,
                          bool thorough);

/* inertia.c: a form x'Px that decreases along x' = Jx, or along x+ = Jx. Arrays are by columns. */
struct gc_decreasing_form {
    double *P;
    double *escape;  /* x'Px < 0 here; or NULL if J is stable */
    double decrease; /* at least this times |x|^2 */
    double gap;      /* from the eigenvalues to the boundary of stability, relative to J */
};
bool gc_find_decreasing_form(struct gc_decreasing_form *out, const double *J, size_t n,
                             bool discrete);
/* For a map that is clearly stable, and with no gap. On failure `out` is left as it was. */
bool gc_sum_decreasing_form(struct gc_decreasing_form *out, const double *J, size_t order);
void gc_decreasing_form_clear(struct gc_decreasing_form *form);

/* enclose.c: the proof of one equilibrium, as the verifier takes it. */
struct gc_enclosed_equilibrium {
    struct gc_state_box box;
    long precision;
    int64_t *P, *escape; /* the second is NULL if it is stable */
};
/* `out` starts zeroed. A hasty proof may fail the verifier, and so may any past the limits. */
enum gc_obstacle gc_enclose_equilibrium(struct gc_check *check, struct gc_enclosed_equilibrium *out,
                                        struct gc_root_finder *finder,
                                        const struct gc_system *system, const double *x,
                                        bool hasty);
void gc_enclosed_equilibrium_clear(struct gc_enclosed_equilibrium *enclosed);

#endif
