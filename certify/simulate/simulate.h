/* Simulation: evidence from floating point, which never changes a verdict. */
#ifndef GC_SIMULATE_H
#define GC_SIMULATE_H

#include "certify/handle.h"
#include "formats/write/plot.h"
#include "solvers/flow/equilibrium.h"

#define GC_LARGEST_VALUE 1e100 /* of a weight, parameter, input or start */

/* model.c: a network in floating point. It borrows from the exact one. */
struct gc_model_in_doubles {
    const struct gc_network *network;
    struct gc_dynamics dynamics;
    struct gc_matrix effective; /* the dynamics' W, where that is not the network's */
    const char *stand_in;       /* which activation represents a whole class; or NULL */
    double fastest, slowest;    /* time constants */
};

/*
 * The input is 0, and growth rates are 1. `by_beta` picks the class where both are declared. Delays
 * are taken to be 0, which leaves the equilibria as they are.
 */
bool gc_model_init(struct gc_model_in_doubles *model, const struct gc_network *network,
                   bool by_beta, struct gc_reason *why);
void gc_model_clear(struct gc_model_in_doubles *model);
/* The W of the equation, with every delay 0: the weights, or a matrix in the empty `room`. */
const struct gc_matrix *gc_acting_weights(struct gc_matrix *room, const struct gc_network *network);
/* The n entries of a parameter, which the caller frees. */
double *gc_vector_in_doubles(const struct gc_vector *v, size_t n);
/* A borrows the pattern; the caller frees A->value. False if a value is out of range. */
bool gc_matrix_in_doubles(struct gc_sparse *A, const struct gc_matrix *exact);

enum { GC_DEFAULT_SEED = 1 };

struct gc_plan {
    const double *start; /* the one start, or NULL for random ones */
    size_t starts, seed;
    size_t leads;     /* so many of the first starts are those that a certificate suggests */
    bool every_start; /* otherwise costly runs make for fewer starts */
    double spread;    /* of random starts */
    double horizon;   /* or 0, to go on until the fate is clear */
    size_t samples;   /* even intervals up to the horizon; or 0 for the integrator's own steps */
    struct gc_accuracy accuracy;
    bool patient; /* convergence is claimed, so only a limit ends a run that has not settled */
    FILE *csv;    /* gets the trajectories; or NULL */
    struct gc_effort effort;
};

/* run.c: one trajectory. */
enum gc_fate { GC_SETTLED, GC_MOVING, GC_OSCILLATING, GC_DIVERGED, GC_BROKEN, GC_FATE_COUNT };

struct gc_run {
    enum gc_fate fate;
    size_t n, count, capacity, steps;
    double *t, *x;         /* sample k is x + k n */
    double *limit;         /* the equilibrium, if it settled */
    double *centre, swing; /* of the box that held the last stretch of the run */
    double cost;           /* as a share of what one run may take */
    bool stiff, exhausted; /* it met the limit on steps */
};

struct gc_run gc_run(const struct gc_model_in_doubles *model, const double *start,
                     const struct gc_plan *plan);
void gc_run_clear(struct gc_run *run);

/* lyapunov.c: the function that a certificate's theorem says cannot grow. */
enum gc_lyapunov_kind {
    GC_NO_FUNCTION,
    GC_INTEGRALS,   /* of the activation, from the equilibrium */
    GC_SQUARES,     /* of the distance from it */
    GC_QUADRATIC,   /* a full form in that difference */
    GC_POPULATIONS, /* Volterra's */
    GC_ENERGY,      /* of a symmetric network; the only one that needs no equilibrium */
};

struct gc_lyapunov {
    enum gc_lyapunov_kind kind;
    const struct gc_dynamics *dynamics;
    double *weight, *work;
    struct gc_sparse P; /* of the full form, with the pattern of the certificate's */
    double *reach;      /* how far an error of 1 in each x_j can move term i's argument */
    double slope;       /* bounds that of the activation at gain 1 */
};

void gc_lyapunov_init(struct gc_lyapunov *V, const struct gc_certificate *certificate,
                      const struct gc_dynamics *dynamics);
void gc_lyapunov_clear(struct gc_lyapunov *V);
/* V(x), or NAN where it says nothing. `slack` bounds the effect of an `error` in each entry. */
double gc_lyapunov_value(double *slack, const struct gc_lyapunov *V, const double *x,
                         const double *equilibrium, double error);

enum { GC_SHOWN_NEURONS = 6, GC_SHOWN_STARTS = 8 };

/* What is kept of a run. Only the first few keep their curves. */
struct gc_outcome_of_start {
    enum gc_fate fate;
    double end, rate, swing;                   /* the rate of decay is NAN unless one was seen */
    size_t equilibrium;                        /* where it settled */
    struct gc_points distance, lyapunov, path; /* the last in the plane, or over time */
};

/* An equilibrium lies within the radius of the centre, in each entry, says the certificate. */
struct gc_enclosed {
    double *centre, radius;
    bool stable;
};

struct gc_equilibrium {
    double *x, doubt;              /* NAN until it is needed */
    size_t reached;                /* by so many starts */
    const struct gc_enclosed *box; /* or NULL */
};

enum gc_input_source {
    GC_INPUT_BY_DEFAULT,
    GC_INPUT_OF_BIASES, /* a layer's, at its own input 0 */
    GC_INPUT_OF_OPTION,
    GC_INPUT_OF_CLAIM,
    GC_INPUT_OF_FAILURE, /* one at which a proof of instability shows */
};

struct gc_simulation {
    struct gc_model_in_doubles model;
    struct gc_plan plan;
    enum gc_input_source source;
    double *leads; /* one start after the other */
    struct gc_outcome_of_start *outcome;
    size_t fates[GC_FATE_COUNT], steps;
    bool stiff, exhausted;
    size_t equilibrium_count;
    struct gc_equilibrium *equilibria;
    size_t shown_count, shown[GC_SHOWN_NEURONS]; /* the liveliest neurons of the first start */
    struct gc_points states[GC_SHOWN_NEURONS];
    size_t plane[2];
    struct gc_reason axis[2]; /* the names of those two states */

    /* The cross-check. */
    const struct gc_certificate *certificate; /* or NULL */
    unsigned tags;                            /* its conclusions */
    double rate, constant;                    /* 0 where it states none */
    bool beside_claim; /* it is about another input than this, so nothing is checked */
    size_t enclosed_count;
    struct gc_enclosed *enclosed;
    struct gc_lyapunov lyapunov;
    bool saw_lyapunov, saw_envelope, contradicted;
    struct gc_reason contradiction;

    /* Both models. */
    double twin_gap, twin_size; /* the greatest |Wx + q - u| and |u|; 0 if they were not run */
    struct gc_points twin_static, twin_field;
};

/* setting.c */
bool gc_can_simulate(struct gc_reason *why);
/*
 * Sets the defaults, which the caller may then change in the plan. The certificate may be NULL; its
 * claim is taken on trust.
 */
bool gc_simulation_init(struct gc_simulation *simulation, const struct gc_network *network,
                        const struct gc_certificate *certificate, struct gc_reason *why);
/*
 * Copies the constant input, or the growth rates; NULL leaves the default. An input that the user
 * has not chosen gives way to the certificate's.
 */
void gc_simulation_set_input(struct gc_simulation *simulation, const double *q, bool chosen);
void gc_simulation_clear(struct gc_simulation *simulation);

/* experiment.c */
void gc_simulate(struct gc_simulation *simulation);
void gc_simulation_forget_runs(struct gc_simulation *simulation);
void gc_simulation_start(double *out, const struct gc_simulation *simulation, size_t k);

/* linearised.c. Larger states are not looked at. */
enum { GC_MOST_LINEARISED = 256 };
enum gc_local_look { GC_LOOKS_UNCLEAR, GC_LOOKS_STABLE, GC_LOOKS_UNSTABLE };
/* What the eigenvalues say of an equilibrium within `doubt` of x, beyond their own error. */
enum gc_local_look gc_look_at(const struct gc_dynamics *dynamics, const double *x, double doubt);
/* False if the state moves far too fast at x for an equilibrium to lie so near. */
bool gc_may_rest_within(const struct gc_model_in_doubles *model, const double *x, double distance);

/* crosscheck.c: a run against the certificate, around an equilibrium or NULL; then all runs. */
void gc_check_run(struct gc_simulation *simulation, size_t k, const struct gc_run *run,
                  const double *equilibrium);
void gc_check_fates(struct gc_simulation *simulation);

/* twin.c: the static model from the first start x, beside the local-field one from Wx + q. */
bool gc_twin_applies(const struct gc_simulation *simulation, struct gc_reason *why);
bool gc_simulate_twin(struct gc_simulation *simulation, struct gc_reason *why);

/* summary.c */
struct gc_summary {
    size_t count;
    struct {
        const char *heading;
        struct gc_reason words;
    } line[24];
};

void gc_simulation_summary(struct gc_summary *out, const struct gc_simulation *simulation);
json_t *gc_simulation_json(const struct gc_simulation *simulation);

/* figures.c: the plots; and the rows of run k for the CSV file, after a header if k is 0. */
struct gc_figure gc_simulation_figure(const struct gc_simulation *simulation);
struct gc_reason gc_state_name(const struct gc_network *network, size_t i);
void gc_write_run(FILE *csv, size_t k, const struct gc_run *run, const struct gc_network *network);

#endif
