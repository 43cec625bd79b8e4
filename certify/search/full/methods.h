/* The two ways to the unknowns of a form. They fill the proof, or else give the search a reason. */
#ifndef GC_FULL_METHODS_H
#define GC_FULL_METHODS_H

#include "certify/search/full/scaled_form.h"

enum gc_form_result {
    GC_FORM_FOUND,
    GC_FORM_NONE,   /* floating point shows that no unknowns pass */
    GC_FORM_UNKNOWN /* the method gave up */
};

/* whole.c. The semidefinite program in all the unknowns, which suits only small forms. */
enum gc_form_result gc_solve_whole(struct gc_search *search, struct gc_proof *out,
                                   const struct gc_scaled_form *form);

/*
 * frequency.c. The diagonal multipliers by themselves, and then P from a Riccati equation. `circle`
 * is the circle criterion's form of the same system and slopes, which may be the form itself.
 */
enum gc_form_result gc_solve_by_frequency(struct gc_search *search, struct gc_proof *out,
                                          const struct gc_scaled_form *form,
                                          const struct gc_scaled_form *circle, const double *units);

#endif
