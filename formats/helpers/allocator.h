#ifndef GC_HELPERS_ALLOCATOR_H
#define GC_HELPERS_ALLOCATOR_H

#include <stddef.h>

/*
 * From now on, one request for more than so many bytes just fails. A library makes such a request
 * when it trusts a damaged length, and then reports the damage, where memory did not run out.
 */
void gc_limit_requests(size_t bytes);

#endif
