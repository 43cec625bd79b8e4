/* A square matrix as a picture, in SVG of bounded size. */
#ifndef GC_WRITE_HEATMAP_H
#define GC_WRITE_HEATMAP_H

#include "formats/exact.h"

enum { GC_MOST_CELLS = 80 }; /* on a side; beyond that, a cell stands for many entries */

/* Row k is neuron members[k], or neuron k if that is NULL. The labels, by neuron, may be NULL. */
void gc_heatmap_write(FILE *file, const char *title, const struct gc_matrix *A,
                      const uint32_t *members, char *const *labels);

#endif
