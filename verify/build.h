/* The matrices that conditions are about, rebuilt from the network. Outputs are initialised. */
#ifndef GC_BUILD_H
#define GC_BUILD_H

#include "certificate.h"

/* The matrix in the equation: I - SW for bcop, I + SW for bsb, and otherwise W. */
void gc_build_effective(struct gc_matrix *out, const struct gc_network *network,
                        const struct gc_matrix *W);

/* The parameter (a_i - rate c_i) / L_i, or a_i alpha_i where alpha is declared. */
void gc_build_diagonal(struct gc_vector *out, const struct gc_network *network,
                       const struct gc_vector *rate);

/* B for the certificate's claim and tested condition, with the proof's shift if it has one. */
void gc_build(struct gc_matrix *B, const struct gc_certificate *certificate);

/* B for any recipe but GC_B_SLOPES, from the effective matrix W. */
void gc_build_variant(struct gc_matrix *B, enum gc_recipe recipe, const struct gc_network *network,
                      const struct gc_matrix *W);

#endif
