/* Files of kinds that are not read. The reason names the kind, and how to convert it. */
#ifndef GC_FOREIGN_H
#define GC_FOREIGN_H

#include "formats/read/reading.h"

/* Kinds known by their first bytes, and kinds known by their decoded text. */
bool gc_check_not_foreign(struct gc_bytes bytes, struct gc_reason *why);
bool gc_check_not_foreign_text(const char *text, struct gc_reason *why);
/* Zip archives of other kinds, known by the name of a member. */
bool gc_check_not_foreign_member(const char *name, struct gc_reason *why);

#endif
