/* Network files and certificates, as docs/certificate-format.md defines them. */
#ifndef GC_WRITE_CERTIFICATE_H
#define GC_WRITE_CERTIFICATE_H

#include "formats/exact.h"

/* Each writes through gc_output_open, and equal contents alike. */
bool gc_network_save(const struct gc_network *network, const char *path, struct gc_reason *why);
bool gc_certificate_save(const struct gc_certificate *certificate, const char *path,
                         struct gc_reason *why);

#endif
