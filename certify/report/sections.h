/* The sections of a report that have a file of their own. */
#ifndef GC_REPORT_SECTIONS_H
#define GC_REPORT_SECTIONS_H

#include "certify/handle.h"
#include "formats/write/page.h"
#include "formats/write/plot.h"

/* proof.c: the multiplier or the neurons to blame, enclosed equilibria, and a proof's other parts.
 */
void gc_show_proof(FILE *file, const struct gammacert *handle,
                   const struct gammacert_options *limits);
/* weights.c: the network's matrices, and a spectrum. */
void gc_show_weights(FILE *file, const struct gc_network *network);

#endif
