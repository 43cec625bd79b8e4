/* What the commands that simulate share. */
#ifndef GC_SIMULATED_H
#define GC_SIMULATED_H

#include "certify/commands/command.h"

/* The n entries of an option's VECTOR, which the caller frees whatever the result. */
bool gc_option_in_doubles(double **out, const char *option, const struct gc_vector *exact, size_t n,
                          struct gc_reason *why);
/*
 * The same for the constant term that --input makes, which may be random. Without that option it is
 * a layer's biases; or *out stays NULL.
 */
bool gc_read_constant_term(double **out, const struct gc_call *call, size_t seed,
                           const struct gammacert *handle, struct gc_reason *why);
/* A simulation with the default settings and the input q, or NULL. A time limit cuts it short. */
bool gc_simulate_verdict(struct gc_simulation *simulation, const struct gc_call *call,
                         const struct gammacert *handle, const double *q, struct gc_reason *why);
/* Each of these returns the exit code, which is 4 after a contradiction. */
int gc_simulated_exit_code(const struct gammacert *handle, const struct gc_simulation *simulation);
int gc_report_simulation(const struct gc_call *call, const struct gammacert *handle,
                         const struct gc_simulation *simulation, bool silent);

#endif
