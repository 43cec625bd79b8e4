/* A verified proof or refutation as a page for people. */
#ifndef GC_REPORT_H
#define GC_REPORT_H

#include "certify/simulate/simulate.h"

/* `path` names the certificate. Without a simulation, `missing` says why there is none. */
void gc_write_report(FILE *file, const struct gammacert *handle, const char *path,
                     const struct gc_simulation *simulation, const char *missing,
                     const struct gammacert_options *limits);

#endif
