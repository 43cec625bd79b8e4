/* PyTorch's checkpoints, in gammacert-read-zip. */
#ifndef GC_HELPERS_TORCH_H
#define GC_HELPERS_TORCH_H

#include "formats/helpers/archive.h"

/* The name of the checkpoint's pickle, or NULL if the archive is no checkpoint. */
const char *gc_torch_pickle_name(zip_t *archive);
/* For the legacy format, `archive` is NULL. */
bool gc_torch_list(struct gc_members *members, zip_t *archive, struct gc_span bytes,
                   struct gc_reason *why);
bool gc_torch_load(struct gc_message *out, const struct gc_member *member, struct gc_reason *why);

#endif
